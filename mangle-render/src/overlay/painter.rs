//! Draws the overlay's boxes and text over everything else, in points from the screen's top left.

use std::fmt::Display;

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::layout::{LINE_HEIGHT, PADDING, Panel};
use crate::base::{Anchor, Color};
use crate::canvas::Canvas;
use crate::d2::drawables::{Draw, Rectangle};
use crate::d2::text::plain::PlainText;

const TEXT_SIZE: f32 = 12.0;

pub(super) struct Painter<'a> {
    canvas: &'a mut Canvas,
    points: Placement2d,
    /// The screen's size in points.
    pub(super) size: Vec2,
}

impl<'a> Painter<'a> {
    /// A point is one pixel, or more on a large display. The game's screen units are ignored, so
    /// that a 320 by 180 game doesn't get giant text.
    pub(super) fn new(canvas: &'a mut Canvas) -> Self {
        let pixels_per_unit = canvas.viewport.pixels_per_unit();
        let pixels = (canvas.size() * pixels_per_unit).round();
        let scale = ((pixels.min_element() / 200.0).floor() / 4.0).max(1.0);
        let units = scale / pixels_per_unit;
        let points = Placement2d {
            x_axis: Vec2::X * units,
            y_axis: Vec2::Y * units,
            position: canvas.screen().point(Anchor::TOP_LEFT),
            depth: f32::INFINITY,
        };
        Self { canvas, points, size: pixels / scale }
    }

    fn draw(&mut self, what: impl Draw, at: Vec2) {
        self.canvas.draw_on_screen(what, self.points * Placement2d::from(vec2(at.x, -at.y)));
    }

    fn measure(&mut self, text: &PlainText<'_>) -> Vec2 {
        self.canvas.text.plain.measure(text)
    }

    pub(super) fn fill(&mut self, corner: Vec2, size: Vec2, color: Color) {
        self.draw(Rectangle::new(size, color).with_anchor(Anchor::TOP_LEFT), corner);
    }

    /// Draws a panel's background, and returns its first line.
    pub(super) fn panel(&mut self, panel: Panel) -> LineBox {
        let back = Rectangle::new(panel.size(), Color::hex(0x141821).with_alpha(0.9));
        self.draw(back.with_corner_radius(5.0).with_anchor(Anchor::TOP_LEFT), panel.corner);
        LineBox { corner: panel.corner + PADDING, width: panel.width - 2.0 * PADDING.x }
    }

    /// Draws a label on the left, truncated if necessary, and a value on the right.
    pub(super) fn labeled(
        &mut self,
        line: LineBox,
        label: &str,
        value: impl Display,
        colors: [Color; 2],
    ) {
        const GAP: f32 = 6.0;
        let value = text(&value, colors[1]);
        let left = line.width - self.measure(&value).x;
        let room = left - GAP;
        self.draw(value, line.corner + vec2(left, 0.0));
        let (mut kept, mut ellipsis) = (label, "");
        loop {
            let label = format_args!("{kept}{ellipsis}");
            let label = text(&label, colors[0]);
            let width = self.measure(&label).x;
            if width <= room || kept.is_empty() {
                return self.draw(label, line.corner);
            }
            let guess = ((kept.len() as f32 * room / width) as usize).min(kept.len() - 1);
            (kept, ellipsis) = (&kept[..kept.floor_char_boundary(guess)], "…");
        }
    }

    /// Draws small text on a dark box, so that it is legible over the graph.
    pub(super) fn tag(&mut self, corner: Vec2, string: impl Display, color: Color) {
        let tag = PlainText { size: TEXT_SIZE * 0.8, ..text(&string, color) };
        let (size, margin) = (self.measure(&tag), vec2(2.0, 0.0));
        self.fill(corner, size + 2.0 * margin, Color::BLACK.with_alpha(0.75));
        self.draw(tag, corner + margin);
    }

    /// How many lines a paragraph takes.
    pub(super) fn lines_of(&mut self, paragraph: &str, width: f32) -> usize {
        (self.measure(&PlainText { wrap: width, ..text(&paragraph, Color::WHITE) }).y / LINE_HEIGHT)
            .round() as usize
    }

    pub(super) fn paragraph(&mut self, line: LineBox, paragraph: impl Display, color: Color) {
        self.draw(PlainText { wrap: line.width, ..text(&paragraph, color) }, line.corner);
    }
}

fn text(string: &dyn Display, color: Color) -> PlainText<'_> {
    PlainText { string, size: TEXT_SIZE, color, wrap: f32::INFINITY, line_height: LINE_HEIGHT }
}

/// The position of a line of text in a panel.
#[derive(Clone, Copy)]
pub(super) struct LineBox {
    pub(super) corner: Vec2,
    pub(super) width: f32,
}

impl LineBox {
    pub(super) fn down(self, lines: usize) -> Self {
        Self { corner: self.corner + vec2(0.0, lines as f32 * LINE_HEIGHT), ..self }
    }
}
