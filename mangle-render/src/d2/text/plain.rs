//! The engine's own text, for the overlay and the banner. It places a built-in font's glyphs by
//! their advances alone, so that a game with no `Text` links neither the shaper nor the parsers
//! for other kinds of font.

use std::borrow::Cow;
use std::fmt::Display;

use mangle_core::prelude::*;
use mangle_transform::Placement2d;
use read_fonts::model::glyph::outline::PathSink;
use read_fonts::tables::cmap::Cmap;
use read_fonts::tables::glyf::{self, CurvePoint, Glyf};
use read_fonts::tables::hmtx::Hmtx;
use read_fonts::tables::loca::Loca;
use read_fonts::types::GlyphId;
use read_fonts::{FontRef, TableProvider};

use super::TextCache;
use super::font::built_in_bytes;
use super::pixel_grid::PixelGrid;
use super::raster::{Flattener, Glyph, Look, RasterParams};
use super::style::rewrite;
use crate::base::{Blend, Color, Filter, Rect};
use crate::canvas::Canvas;
use crate::d2::drawables::Draw;

/// The metrics that DejaVu Sans and DejaVu Sans Mono share. The last two are in ems.
const UNITS_PER_EM: f32 = 2048.0;
const ASCENT: f32 = 1901.0 / UNITS_PER_EM;
const HEIGHT: f32 = 2384.0 / UNITS_PER_EM;
/// Stands for the font in the glyph cache.
const FACE: usize = usize::MAX;

/// A text whose top left is at its position.
pub(crate) struct PlainText<'a> {
    pub(crate) string: &'a dyn Display,
    pub(crate) size: f32,
    pub(crate) color: Color,
    pub(crate) wrap: f32,
    /// The distance between baselines.
    pub(crate) line_height: f32,
}

#[derive(Default)]
pub(crate) struct PlainFont {
    /// `None` until the built-in font is needed.
    pub(crate) bytes: Option<Cow<'static, [u8]>>,
    string: String,
    #[cfg(target_family = "wasm")]
    whole_font: super::font::web_font::WholeFont,
}

impl PlainFont {
    #[cfg(target_family = "wasm")]
    pub(super) fn refresh(&mut self, on_removal: &mut dyn FnMut(usize)) {
        if self.whole_font.just_arrived() {
            self.bytes = None;
            on_removal(FACE);
        }
    }

    pub(crate) fn measure(&mut self, text: &PlainText<'_>) -> Vec2 {
        self.lay_out(text, &mut |_, _, _| ()).unwrap_or_default()
    }

    /// Calls `place` with each glyph and its pen in ems, and returns the size of the text's box.
    fn lay_out(
        &mut self,
        text: &PlainText<'_>,
        place: &mut dyn FnMut(&Tables<'_>, GlyphId, Vec2),
    ) -> Option<Vec2> {
        rewrite(&mut self.string, text.string);
        let tables = Tables::new(self.bytes.get_or_insert_with(built_in_bytes))?;
        let (wrap, step) = (text.wrap / text.size, text.line_height / text.size);
        let (mut pen, mut width) = (vec2(0.0, -ASCENT), 0.0_f32);
        for word in self.string.split_inclusive([' ', '\n', '/']) {
            let length: f32 = tables.glyphs(word.trim_end()).map(|(_, advance)| advance).sum();
            // A word starts a line if it doesn't fit, and is broken if it still doesn't.
            let mut needed = length;
            for (id, advance) in tables.glyphs(word.trim_end()) {
                if pen.x > 0.0 && pen.x + std::mem::take(&mut needed).max(advance) > wrap {
                    pen = vec2(0.0, pen.y - step);
                }
                #[cfg(target_family = "wasm")]
                if id == GlyphId::NOTDEF {
                    self.whole_font.request();
                }
                place(&tables, id, pen);
                (pen.x, needed) = (pen.x + advance, 0.0);
                width = width.max(pen.x);
            }
            let spaces = tables.glyphs(&word[word.trim_end().len()..]).map(|(_, advance)| advance);
            pen.x += spaces.sum::<f32>();
            if word.ends_with('\n') {
                pen = vec2(0.0, pen.y - step);
            }
        }
        Some(vec2(width, HEIGHT - ASCENT - pen.y) * text.size)
    }
}

impl Draw for PlainText<'_> {
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        let ems =
            Placement2d { x_axis: at.x_axis * self.size, y_axis: at.y_axis * self.size, ..at };
        let Some(grid) = PixelGrid::new(self.size, Filter::Linear, ems, canvas.to_pixels()) else {
            return;
        };
        let TextCache { plain, glyph_cache, quads, .. } = &mut canvas.text;
        let color = self.color.pack(Blend::Alpha);
        plain.lay_out(self, &mut |tables, id, pen| {
            let Some(ink) = tables.ink(id) else { return };
            let glyph = Glyph { face: FACE, id: id.to_u32(), ink, look: Look::Outline };
            let rasterise = |params: RasterParams, area: Rect| {
                let to_ems = Affine2::from_scale(Vec2::splat(1.0 / UNITS_PER_EM));
                let mut path = Flattener::new(params.to_pixels(area) * to_ems);
                tables.trace(id, Vec2::ZERO, &mut path);
                path.image(area.size().as_uvec2(), 0.0, params.filter)
            };
            let caches = (&mut *glyph_cache, &mut canvas.images.atlas);
            quads.extend(grid.glyph((&glyph, pen), (0.0, color), &rasterise, caches));
        });
        canvas.push_text_quads(at.depth);
    }
}

struct Tables<'a> {
    cmap: Cmap<'a>,
    hmtx: Hmtx<'a>,
    loca: Loca<'a>,
    glyf: Glyf<'a>,
}

impl<'a> Tables<'a> {
    fn new(bytes: &'a [u8]) -> Option<Self> {
        let font = FontRef::new(bytes).ok()?;
        let (cmap, hmtx) = (font.cmap().ok()?, font.hmtx().ok()?);
        Some(Self { cmap, hmtx, loca: font.loca(None).ok()?, glyf: font.glyf().ok()? })
    }

    /// Each glyph, with its advance in ems.
    fn glyphs(&self, string: &str) -> impl Iterator<Item = (GlyphId, f32)> {
        let characters = string.chars().map(|it| if it == '\t' { ' ' } else { it });
        characters.filter(|it| !it.is_control()).map(|character| {
            let id = self.cmap.map_codepoint(character).unwrap_or(GlyphId::NOTDEF);
            (id, f32::from(self.hmtx.advance(id).unwrap_or(0)) / UNITS_PER_EM)
        })
    }

    fn outline(&self, id: GlyphId) -> Option<glyf::Glyph<'a>> {
        match self.loca.get(id, &self.glyf)? {
            read_fonts::tables::loca::LocaGlyph::Glyph(glyph) => Some(glyph),
            read_fonts::tables::loca::LocaGlyph::Empty => None,
        }
    }

    fn ink(&self, id: GlyphId) -> Option<Rect> {
        let ems = |x: i16, y: i16| vec2(x.into(), y.into()) / UNITS_PER_EM;
        self.outline(id)
            .map(|it| Rect::new(ems(it.x_min(), it.y_min()), ems(it.x_max(), it.y_max())))
    }

    /// The built-in fonts' curves are quadratic, and their components are only moved.
    fn trace(&self, id: GlyphId, offset: Vec2, path: &mut Flattener) {
        match self.outline(id) {
            Some(glyf::Glyph::Simple(glyph)) => {
                let (points, mut start) = (glyph.points().collect::<Vec<_>>(), 0);
                for last in glyph.end_pts_of_contours() {
                    let end = usize::from(last.get()) + 1;
                    trace_contour(points.get(start..end).unwrap_or_default(), offset, path);
                    start = end;
                }
            }
            Some(glyf::Glyph::Composite(glyph)) => {
                for part in glyph.components() {
                    if let glyf::Anchor::Offset { x, y } = part.anchor {
                        self.trace(part.glyph, offset + vec2(x.into(), y.into()), path);
                    }
                }
            }
            None => {}
        }
    }
}

/// Between two control points lies a point on the curve, which the font leaves out.
fn trace_contour(points: &[CurvePoint], offset: Vec2, path: &mut Flattener) {
    let place = |point: &CurvePoint| offset + vec2(point.x.into(), point.y.into());
    let end_of = |index: usize| match (&points[index], &points[(index + 1) % points.len()]) {
        (point, _) | (_, point) if point.on_curve => place(point),
        (point, next) => place(point).midpoint(place(next)),
    };
    let Some(start) = points.len().checked_sub(1).map(end_of) else { return };
    path.move_to(start.x, start.y);
    for (index, point) in points.iter().enumerate() {
        let (control, end) = (place(point), end_of(index));
        match point.on_curve {
            true => path.line_to(end.x, end.y),
            false => path.quad_to(control.x, control.y, end.x, end.y),
        }
    }
}
