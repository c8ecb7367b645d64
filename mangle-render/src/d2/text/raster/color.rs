//! Paints a glyph of a `COLR` table, of version 0 or 1.

use mangle_core::prelude::*;
use read_fonts::model::Font;
use read_fonts::model::glyph::color::{Brush, ColorGlyph, CompositeMode, PaintSink};
use read_fonts::model::glyph::outline::{DrawMemory, DrawOptions, PathSink};
use read_fonts::types::{BoundingBox, GlyphId, Matrix};

use super::brush::Shader;
use super::composite::composite;
use super::{Flattener, straighten};
use crate::base::Image;

/// How many pixels one glyph's operations may touch. The rest of a damaged glyph is left out.
const MAX_WORK: usize = 1 << 26;

/// Sends a glyph's outline to a sink, in font units.
pub(crate) fn trace(font: &Font, glyph: GlyphId, sink: &mut dyn PathSink) -> Option<()> {
    let outline = font.outline_glyphs().get(glyph)?;
    outline.draw(&DrawOptions::new(), DrawMemory::Scratch, sink).ok().map(drop)
}

/// `to_pixels` maps font units to the image.
pub(crate) fn paint(font: &Font, glyph: &ColorGlyph<'_>, to_pixels: Affine2, size: UVec2) -> Image {
    let length = size.element_product() as usize;
    let mut painter = Painter {
        font,
        size,
        transform: to_pixels,
        outer_transforms: Vec::new(),
        clips: Vec::new(),
        layers: vec![vec![Vec4::ZERO; length]],
        work: 0,
    };
    // A damaged glyph shows what was painted before the fault.
    let _ = glyph.paint(&mut painter);
    Image::from_fn(size.x, size.y, |x, y| straighten(painter.layers[0][(y * size.x + x) as usize]))
}

struct Painter<'a> {
    font: &'a Font,
    size: UVec2,
    transform: Affine2,
    outer_transforms: Vec<Affine2>,
    /// Each pixel's coverage by a clip and all the clips before it.
    clips: Vec<Vec<f32>>,
    /// Premultiplied pixels. The first layer is the result.
    layers: Vec<Vec<Vec4>>,
    work: usize,
}

impl Painter<'_> {
    /// Counts one operation, and returns how many pixels it may touch: all or none.
    fn spend(&mut self) -> usize {
        /// Stands for the cost of an outline, however small the image.
        const MIN_COST: usize = 1 << 14;
        let length = self.size.element_product() as usize;
        self.work = self.work.saturating_add(length.max(MIN_COST));
        if self.work > MAX_WORK { 0 } else { length }
    }

    fn clip(&mut self, trace: impl FnOnce(&mut Flattener)) {
        let mut mask = vec![0.0; self.spend()];
        if !mask.is_empty() {
            let mut path = Flattener::new(self.transform);
            trace(&mut path);
            path.fill(self.size, |x, y, cover| {
                mask[(y * self.size.x + x) as usize] = cover.min(1.0)
            });
        }
        if let Some(outer) = self.clips.last() {
            mask.iter_mut().zip(outer).for_each(|(cover, outer)| *cover *= outer);
        }
        self.clips.push(mask);
    }
}

impl PaintSink for Painter<'_> {
    fn push_transform(&mut self, Matrix { xx, yx, xy, yy, dx, dy }: Matrix<f32>) {
        self.outer_transforms.push(self.transform);
        self.transform *= Affine2::from_cols_array(&[xx, yx, xy, yy, dx, dy]);
    }

    fn pop_transform(&mut self) {
        self.transform = self.outer_transforms.pop().unwrap_or(self.transform);
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        let font = self.font;
        self.clip(|path| _ = trace(font, glyph, path));
    }

    fn push_clip_box(&mut self, area: BoundingBox<f32>) {
        self.clip(|path| {
            path.move_to(area.x_min, area.y_min);
            path.line_to(area.x_max, area.y_min);
            path.line_to(area.x_max, area.y_max);
            path.line_to(area.x_min, area.y_max);
            path.close();
        });
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush<'_>) {
        let length = self.spend();
        let Some(layer) = self.layers.last_mut().filter(|_| length > 0) else { return };
        let Some(to_font) = crate::base::invert(self.transform) else { return };
        let palette = self.font.palettes().get(0).map_or(&[][..], |palette| palette.colors());
        let shader = Shader::new(brush, palette);
        for (index, pixel) in (0..).zip(layer) {
            let cover = self.clips.last().map_or(1.0, |clip| clip[index as usize]);
            if cover > 1e-3 {
                let at = uvec2(index % self.size.x, index / self.size.x).as_vec2() + 0.5;
                let color = shader.at(to_font.transform_point2(at)) * cover;
                *pixel = color + *pixel * (1.0 - color.w);
            }
        }
    }

    fn push_layer(&mut self, _: CompositeMode) {
        let length = self.spend();
        self.layers.push(vec![Vec4::ZERO; length]);
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        if let [.., below, above] = &mut self.layers[..] {
            below.iter_mut().zip(above).for_each(|(it, above)| *it = composite(mode, *above, *it));
            self.layers.pop();
        }
    }
}
