//! Draws the visible glyphs of a text in 2D.

use std::fmt::Display;

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::layout::Typeset;
use super::pixel_grid::PixelGrid;
use super::raster::Look;
use super::style::AnyText;
use super::{Text, TextCache};
use crate::base::{Anchor, Blend, Color, Rect, invert};
use crate::canvas::Canvas;
use crate::canvas::quad::{Corners, Paint};
use crate::d2::drawables::Draw;

/// The limits of an outline's width, in ems.
const MIN_OUTLINE: f32 = 1.0 / 512.0;
pub(super) const MAX_OUTLINE: f32 = 0.25;

impl<S: Display> Draw for Text<S> {
    #[inline]
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        canvas.blended(self.blend, |canvas| _ = draw_text(&self.erased(), canvas, at));
    }
}

impl Typeset<'_> {
    /// The colour of a piece's glyphs, which is magenta if its font is broken.
    pub(super) fn color(&self, text: &AnyText<'_>, piece: u32) -> (Color, Blend) {
        match self.source.pieces[piece as usize].has_broken_font {
            true => (Color::hex(0xff00ff), Blend::Alpha),
            false => (text.color_of(piece), text.blend),
        }
    }

    /// The box's top left, in ems from the anchor. For a bitmap font, it is whole pixels away.
    pub(super) fn corner(&self, anchor: Anchor) -> Vec2 {
        let corner = (Anchor::TOP_LEFT.0 - anchor.0) * self.layout.size;
        let bitmap = self.faces.all[self.source.pieces[0].face].bitmap();
        bitmap.map_or(corner, |font| (corner * font.size + 0.25).floor() / font.size)
    }
}

fn draw_text(text: &AnyText<'_>, canvas: &mut Canvas, at: Placement2d) -> Option<()> {
    if let Some(hints) = canvas.picking.hints() {
        let size = canvas.text.measure(text, &canvas.assets);
        hints.hit_boxes.push(Corners::of_box(&at, size, text.anchor));
    }
    let (visible, to_pixels) = (canvas.visible(), canvas.to_pixels());
    let TextCache { typesetter, glyph_cache, quads, .. } = &mut canvas.text;
    let typesetter = typesetter.get_mut();
    let reach = typesetter.prepare(text, &canvas.assets)?;
    // The placement whose unit is one em, as the layout's is.
    let mut ems =
        Placement2d { x_axis: at.x_axis * text.size, y_axis: at.y_axis * text.size, ..at };
    let visible = visible.mapped(invert(ems.to_affine())?);
    let reach = (text.anchor.0.abs() + 0.5).max(Vec2::ONE) * reach;
    if !overlap(Rect::new(-reach, reach), visible) {
        return None;
    }

    let typeset = typesetter.typeset(text, &canvas.assets);
    let corner = typeset.corner(text.anchor);
    let visible = visible.translated(-corner);
    ems.position = ems.point(corner);
    let grid = PixelGrid::new(text.size, text.filter, ems, to_pixels)?;
    let stroke = text.outline.map(|width| width / text.size).filter(|&stroke| stroke > 0.0);
    // All outlines are drawn first, so that no outline covers a neighbouring glyph.
    for stroke in stroke.map(|it| it.clamp(MIN_OUTLINE, MAX_OUTLINE)).into_iter().chain([0.0]) {
        let colors = |piece| {
            let (color, blend) = typeset.color(text, piece);
            let faded = Color::WHITE.with_alpha(color.a);
            [if stroke > 0.0 { text.outline_color * faded } else { color }, faded]
                .map(|it| it.pack(blend))
        };
        for &(area, piece) in &typeset.layout.underlines {
            let area = Rect::new(area.min - stroke, area.max + stroke);
            if overlap(area, visible) {
                quads.push((grid.underline(area), canvas.images.solid_paint(colors(piece)[0])));
            }
        }
        for run in typeset.layout.glyphs.chunk_by(|a, b| a.piece == b.piece) {
            let ([color, untinted], scale) = (colors(run[0].piece), run[0].scale);
            let (grid, stroke) = (grid.scaled(scale), (stroke / scale).min(MAX_OUTLINE));
            let margin = grid.margin() + stroke;
            let visible = Rect::new(visible.min / scale - margin, visible.max / scale + margin);
            for placed in run {
                let (glyph, position) = (&placed.glyph, placed.position / scale);
                let has_color = glyph.look == Look::Color;
                if overlap(glyph.ink.translated(position), visible) && !(has_color && stroke > 0.0)
                {
                    quads.extend(grid.glyph(
                        (glyph, position),
                        (stroke, if has_color { untinted } else { color }),
                        &|params, area| {
                            typeset.faces.all[glyph.face].rasterise(glyph.id, params, area)
                        },
                        (glyph_cache, &mut canvas.images.atlas),
                    ));
                }
            }
        }
    }
    canvas.push_text_quads(at.depth);
    Some(())
}

/// A text's quads, which wait until its layout is no longer borrowed from the canvas.
pub(super) type Quads = Vec<(Corners, Paint)>;

impl Canvas {
    pub(super) fn push_text_quads(&mut self, depth: f32) {
        let mut quads = std::mem::take(&mut self.text.quads);
        quads.drain(..).for_each(|(corners, paint)| self.push(corners, paint, depth));
        self.text.quads = quads;
    }
}

fn overlap(a: Rect, b: Rect) -> bool {
    (a.min.cmple(b.max) & a.max.cmpge(b.min)).all()
}
