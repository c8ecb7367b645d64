//! A block font of capitals, five dots by seven.

use mangle_core::prelude::Vec2;
use mangle_render::{Canvas, Color};

use super::quad::{Quad, Quads};

use super::layer;

/// Dots from one letter to the next.
const ADVANCE: f32 = 6.0;
const HEIGHT: f32 = 7.0;

/// Where and how to draw a line of text.
pub(super) struct Label {
    anchor: Vec2,
    /// How much of the text lies left of the anchor.
    alignment: f32,
    /// The side of one dot.
    scale: f32,
    color: Color,
    layer: i32,
}

impl Label {
    pub(super) fn left(anchor: Vec2, scale: f32, color: Color) -> Self {
        Self { anchor, alignment: 0.0, scale, color, layer: layer::HUD }
    }

    pub(super) fn centred(anchor: Vec2, scale: f32, color: Color) -> Self {
        Self { alignment: 0.5, ..Self::left(anchor, scale, color) }
    }

    pub(super) fn right(anchor: Vec2, scale: f32, color: Color) -> Self {
        Self { alignment: 1.0, ..Self::left(anchor, scale, color) }
    }

    pub(super) fn on_layer(self, layer: i32) -> Self {
        Self { layer, ..self }
    }

    /// Returns the x at which the text ends.
    pub(super) fn draw(&self, canvas: &mut Canvas, text: &str) -> f32 {
        let width = (text.chars().count() as f32 * ADVANCE - 1.0) * self.scale;
        let to_top_left = Vec2::new(-width * self.alignment, HEIGHT * self.scale / 2.0);
        let top_left = (self.anchor + to_top_left).round();

        for (index, letter) in text.chars().enumerate() {
            for (y, row) in glyph(letter).unwrap_or_default().split(' ').enumerate() {
                let mut x = index as f32 * ADVANCE;
                // One quad for each run of dots.
                for run in row.split('.').map(|run| run.len() as f32) {
                    if run > 0.0 {
                        let centre = Vec2::new(x + run / 2.0, -0.5 - y as f32) * self.scale;
                        let size = Vec2::new(run, 1.0) * self.scale;
                        let dots = Quad::new(top_left + centre, size, self.color);
                        canvas.quad(dots.on_layer(self.layer));
                    }
                    x += run + 1.0;
                }
            }
        }
        top_left.x + width
    }
}

pub(crate) fn has_glyph(letter: char) -> bool {
    glyph(letter).is_some()
}

/// A letter's seven rows, from the top.
fn glyph(letter: char) -> Option<&'static str> {
    Some(match letter.to_ascii_uppercase() {
        'A' => ".###. #...# #...# ##### #...# #...# #...#",
        'B' => "####. #...# #...# ####. #...# #...# ####.",
        'C' => ".#### #.... #.... #.... #.... #.... .####",
        'D' => "####. #...# #...# #...# #...# #...# ####.",
        'E' => "##### #.... #.... ####. #.... #.... #####",
        'F' => "##### #.... #.... ####. #.... #.... #....",
        'G' => ".#### #.... #.... #..## #...# #...# .####",
        'H' => "#...# #...# #...# ##### #...# #...# #...#",
        'I' => "##### ..#.. ..#.. ..#.. ..#.. ..#.. #####",
        'J' => "..### ....# ....# ....# ....# #...# .###.",
        'K' => "#...# #...# #..#. ###.. #..#. #...# #...#",
        'L' => "#.... #.... #.... #.... #.... #.... #####",
        'M' => "#...# ##.## #.#.# #.#.# #...# #...# #...#",
        'N' => "#...# ##..# #.#.# #..## #...# #...# #...#",
        'O' => ".###. #...# #...# #...# #...# #...# .###.",
        'P' => "####. #...# #...# ####. #.... #.... #....",
        'Q' => ".###. #...# #...# #...# #.#.# #..#. .##.#",
        'R' => "####. #...# #...# ####. #..#. #...# #...#",
        'S' => ".#### #.... #.... .###. ....# ....# ####.",
        'T' => "##### ..#.. ..#.. ..#.. ..#.. ..#.. ..#..",
        'U' => "#...# #...# #...# #...# #...# #...# .###.",
        'V' => "#...# #...# #...# #...# .#.#. .#.#. ..#..",
        'W' => "#...# #...# #...# #.#.# #.#.# ##.## #...#",
        'X' => "#...# #...# .#.#. ..#.. .#.#. #...# #...#",
        'Y' => "#...# #...# #...# .###. ..#.. ..#.. ..#..",
        'Z' => "##### ....# ...#. ..#.. .#... #.... #####",
        '0' => ".###. #...# #...# #.#.# #...# #...# .###.",
        '1' => "..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###.",
        '2' => "####. ....# ....# .###. #.... #.... #####",
        '3' => "####. ....# ....# .###. ....# ....# ####.",
        '4' => "#...# #...# #...# .#### ....# ....# ....#",
        '5' => "##### #.... #.... ####. ....# ....# ####.",
        '6' => ".###. #.... #.... ####. #...# #...# .###.",
        '7' => "##### ....# ....# ...#. ..#.. ..#.. ..#..",
        '8' => ".###. #...# #...# .###. #...# #...# .###.",
        '9' => ".###. #...# #...# .#### ....# ....# .###.",
        ' ' => "..... ..... ..... ..... ..... ..... .....",
        '.' => "..... ..... ..... ..... ..... ..... .#...",
        ',' => "..... ..... ..... ..... ..... ..#.. .#...",
        ':' => "..... ..... .#... ..... ..... .#... .....",
        '!' => "..#.. ..#.. ..#.. ..#.. ..#.. ..... ..#..",
        '?' => "####. ....# ....# ..##. ..#.. ..... ..#..",
        '\'' => "..#.. ..#.. ..... ..... ..... ..... .....",
        '-' => "..... ..... ..... .###. ..... ..... .....",
        '+' => "..... ..#.. ..#.. ##### ..#.. ..#.. .....",
        '/' => "....# ....# ...#. ..#.. .#... #.... #....",
        _ => return None,
    })
}
