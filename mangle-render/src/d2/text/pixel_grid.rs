//! From placed letters to quads that line up with the pixels.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::TextCache;
use super::glyph_cache::{Cut, Raster};
use super::shaping::Letter;
use super::style::AnyText;
use crate::base::geometry::Anchor;
use crate::base::geometry::invert;
use crate::base::image::Filter;
use crate::canvas::Canvas;
use crate::canvas::quad::{Corners, Paint};

/// Up to this many pixels to the em, a texel of upright text is exactly a pixel.
const LARGEST_EXACT: f32 = 128.0;
/// Up to this many, a glyph can start at any quarter of a pixel, or the gaps would look uneven.
const LARGEST_SHIFTED: f32 = 32.0;
/// Text outside these sizes is stretched from them.
const SMALLEST: f32 = 3.0;
const LARGEST: f32 = 512.0;

/// The cells that a text's glyphs are laid on. Each is as large as one of their texels.
pub(super) struct Grid {
    /// From cells, counted from the text's top left, to the layer.
    at: Placement2d,
    cells_in_em: f32,
    /// Into how many steps a cell's width is split, if glyphs keep to the cells at all.
    steps: Option<f32>,
    cut: Cut,
}

impl Grid {
    pub(super) fn new(
        text: &AnyText<'_>,
        mut ems: Placement2d,
        to_pixels: Affine2,
    ) -> Option<Self> {
        let shown = to_pixels * ems.to_affine();
        let axes = [shown.matrix2.x_axis, shown.matrix2.y_axis].map(Vec2::abs);
        let [wide, high] = axes.map(Vec2::length);
        let pixels = wide.max(high);
        let is_upright = axes.iter().all(|axis| axis.min_element() < pixels * 1e-5);
        if is_upright {
            let to_whole_pixel = (shown.translation + 0.5).floor() - shown.translation;
            ems.position += invert(to_pixels)?.transform_vector2(to_whole_pixel);
        }

        let is_even = (wide - high).abs() < pixels * 1e-4;
        let (size, cells_in_em, steps) = if text.filter == Filter::Nearest {
            let size = round_to_bits(text.size.clamp(SMALLEST, LARGEST), 6);
            (size, size, Some(1.0))
        } else if is_upright && is_even && (SMALLEST..=LARGEST_EXACT).contains(&pixels) {
            // The glyphs may be 1.6% off in size, but they are where they should be.
            let size = round_to_bits(pixels, 5);
            (size, pixels, Some(if size <= LARGEST_SHIFTED { 4.0 } else { 1.0 }))
        } else {
            // Four sizes to each doubling, and rather too fine than too coarse.
            let size = round_to_bits((pixels * 1.06).clamp(SMALLEST, LARGEST), 2);
            (size, size, None)
        };
        let (x_axis, y_axis) = (ems.x_axis / cells_in_em, ems.y_axis / cells_in_em);
        let cut = Cut { size, shift: 0.0, swell: 0.0, filter: text.filter };
        let at = Placement2d { x_axis, y_axis, ..ems };
        let is_finite = pixels.is_finite() && at.position.is_finite();
        is_finite.then_some(Self { at, cells_in_em, steps, cut })
    }

    /// How many ems a quad may reach past its ink, by its clear border and by snapping.
    pub(super) fn slack(&self) -> f32 {
        2.0 / self.cut.size
    }

    pub(super) fn draw(
        &self,
        letter: &Letter,
        swell: f32,
        color: u32,
        canvas: &mut Canvas,
    ) -> Option<()> {
        let mut pen = letter.position * self.cells_in_em;
        let mut wanted = Cut { swell: round_to_bits(swell, 3), ..self.cut };
        if let Some(steps) = self.steps {
            pen = vec2((pen.x * steps).round() / steps, pen.y.round());
            wanted.shift = pen.x - pen.x.floor();
        }
        let TextCache { typesetter, rasters, .. } = &mut canvas.text;
        let faces = &typesetter.get_mut().faces;
        let font = &faces.get(letter.glyph.face).font;
        let Raster { slot, cut, area, .. } =
            rasters.get(font, &letter.glyph, wanted, canvas.images.atlas_mut())?;
        let scale = wanted.size / cut.size;
        let corner = pen + (area.min - vec2(cut.shift, 0.0)) * scale;
        let at = Placement2d { position: self.at.point(corner), ..self.at };
        let corners = Corners::of_box(&at, area.size() * scale, Anchor::BOTTOM_LEFT);
        canvas.push(corners, Paint::image(&slot, slot.whole(), color, cut.filter), at.depth);
        Some(())
    }
}

/// The nearest of the sizes that split each doubling into `2^bits` steps.
fn round_to_bits(size: f32, bits: u32) -> f32 {
    let step = 1 << (f32::MANTISSA_DIGITS - 1 - bits);
    f32::from_bits(size.to_bits().saturating_add(step / 2) & !(step - 1))
}
