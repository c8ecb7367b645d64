//! Draws in points from the screen's top left, over everything else.

use std::fmt::{self, Display};

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::layout::{Card, LINE, PADDING};
use crate::base::color::Color;
use crate::base::geometry::Anchor;
use crate::canvas::Canvas;
use crate::d2::drawables::{Draw, Rectangle};
use crate::d2::text::Text;

const TEXT_SIZE: f32 = 12.0;
/// The built-in font's lines are 2384 of its 2048 units apart.
const LINE_SPACING: f32 = LINE / (TEXT_SIZE * 2384.0 / 2048.0);

pub(super) struct Painter<'a> {
    canvas: &'a mut Canvas,
    points: Placement2d,
    /// The screen's size in points.
    pub(super) size: Vec2,
}

impl<'a> Painter<'a> {
    /// A point is a pixel, or more on a large display. The game's own units don't count, so one of
    /// 320 by 180 gets no giant letters.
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

    pub(super) fn fill(&mut self, corner: Vec2, size: Vec2, color: Color) {
        self.draw(Rectangle::new(size, color).with_anchor(Anchor::TOP_LEFT), corner);
    }

    /// Draws a card's back, and gives its first line.
    pub(super) fn card(&mut self, card: Card) -> Row {
        let back = Rectangle::new(card.size(), Color::hex(0x141821).with_alpha(0.9));
        self.draw(back.with_corner_radius(5.0).with_anchor(Anchor::TOP_LEFT), card.corner);
        Row { corner: card.corner + PADDING, width: card.width - 2.0 * PADDING.x }
    }

    /// A label on the left, cut short if need be, and a value on the right.
    pub(super) fn pair(&mut self, row: Row, label: &str, value: impl Display, colors: [Color; 2]) {
        const BETWEEN: f32 = 6.0;
        let value = text(value, colors[1]).with_anchor(Anchor::TOP_RIGHT);
        let room = row.width - self.canvas.measure(&value).x - BETWEEN;
        self.draw(value, row.corner + vec2(row.width, 0.0));
        let mut label = text(Shortened { kept: label, is_cut: false }, colors[0]);
        loop {
            let (kept, width) = (label.string.kept, self.canvas.measure(&label).x);
            if width <= room || kept.is_empty() {
                return self.draw(label, row.corner);
            }
            let guess = ((kept.len() as f32 * room / width) as usize).min(kept.len() - 1);
            label.string =
                Shortened { kept: &kept[..kept.floor_char_boundary(guess)], is_cut: true };
        }
    }

    /// Small text on a dark patch, which can be read over anything.
    pub(super) fn tag(&mut self, corner: Vec2, string: impl Display, color: Color) {
        let (tag, margin) = (text(string, color).with_size(TEXT_SIZE * 0.8), vec2(2.0, 0.0));
        self.fill(corner, self.canvas.measure(&tag) + 2.0 * margin, Color::BLACK.with_alpha(0.75));
        self.draw(tag, corner + margin);
    }

    /// How many lines a paragraph takes.
    pub(super) fn lines_of(&self, paragraph: &str, width: f32) -> usize {
        (self.canvas.measure(&text(paragraph, Color::WHITE).with_wrap(width)).y / LINE).round()
            as usize
    }

    pub(super) fn paragraph(&mut self, row: Row, paragraph: impl Display, color: Color) {
        self.draw(text(paragraph, color).with_wrap(row.width), row.corner);
    }
}

fn text<S: Display>(string: S, color: Color) -> Text<S> {
    let text = Text::formatted(string).with_size(TEXT_SIZE).with_line_spacing(LINE_SPACING);
    text.with_color(color).with_anchor(Anchor::TOP_LEFT)
}

/// A line of a card.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) corner: Vec2,
    pub(super) width: f32,
}

impl Row {
    pub(super) fn down(self, lines: usize) -> Self {
        Self { corner: self.corner + vec2(0.0, lines as f32 * LINE), ..self }
    }
}

struct Shortened<'a> {
    kept: &'a str,
    is_cut: bool,
}

impl Display for Shortened<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.kept, if self.is_cut { "…" } else { "" })
    }
}
