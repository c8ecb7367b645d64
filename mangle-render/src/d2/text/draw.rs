//! Draws the visible glyphs of a text in 2D.

use std::fmt::Display;

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::Text;
use super::pixel_grid::PixelGrid;
use super::style::AnyText;
use crate::base::{Anchor, Blend, Color, Rect, invert};
use crate::canvas::Canvas;
use crate::canvas::quad::Corners;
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

fn draw_text(text: &AnyText<'_>, canvas: &mut Canvas, at: Placement2d) -> Option<()> {
    if let Some(hints) = canvas.picking.hints() {
        let size = canvas.text.measure(text, &canvas.assets);
        hints.hit_boxes.push(Corners::of_box(&at, size, text.anchor));
    }
    let (visible, to_pixels) = (canvas.visible(), canvas.to_pixels());
    let typesetter = canvas.text.typesetter.get_mut();
    let prepared = typesetter.prepare(text, &canvas.assets)?;
    // The placement whose unit is one em, as the layout's is.
    let mut ems =
        Placement2d { x_axis: at.x_axis * text.size, y_axis: at.y_axis * text.size, ..at };
    let visible = visible.mapped(invert(ems.to_affine())?);
    let reach = (text.anchor.0.abs() + 0.5).max(Vec2::ONE) * prepared.reach;
    if !overlap(Rect::new(-reach, reach), visible) {
        return None;
    }

    let corner = (Anchor::TOP_LEFT.0 - text.anchor.0) * typesetter.layout(prepared, text);
    ems.position = ems.point(corner);
    let grid = PixelGrid::new(text, ems, to_pixels)?;
    let (color, blend) = match prepared.has_broken_font {
        true => (Color::hex(0xff00ff), Blend::Alpha),
        false => (text.color, text.blend),
    };
    let stroke = text.outline.map(|width| width / text.size).filter(|&stroke| stroke > 0.0);
    let border = text.outline_color * Color::WHITE.with_alpha(color.a);
    let border = stroke.map(|stroke| (stroke.clamp(MIN_OUTLINE, MAX_OUTLINE), border));
    let glyphs = std::mem::take(&mut typesetter.glyphs);
    // All outlines are drawn first, so that no outline covers a neighbouring glyph.
    for (stroke, color) in border.into_iter().chain([(0.0, color)]) {
        let (margin, color) = (grid.margin() + stroke, color.pack(blend));
        for shaped in &glyphs {
            let place = corner + shaped.position;
            let visible = Rect::new(visible.min - place - margin, visible.max - place + margin);
            if shaped.glyph.ink.is_some_and(|ink| overlap(ink, visible)) {
                grid.draw(shaped, stroke, color, canvas);
            }
        }
    }
    canvas.text.typesetter.get_mut().glyphs = glyphs;
    Some(())
}

fn overlap(a: Rect, b: Rect) -> bool {
    (a.min.cmple(b.max) & a.max.cmpge(b.min)).all()
}
