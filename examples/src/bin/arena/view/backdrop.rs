//! The floor, the stars beneath it, and the walls.

use mangle_core::prelude::*;
use mangle_render::{Canvas, Color};

use super::quad::{Quad, Quads};

use super::{layer, shapes};
use crate::dice::Dice;
use crate::motion::FIELD;
use crate::player::PlayerPosition;

const CELL: f32 = 78.0;

#[system(stage = Render)]
pub(crate) fn draw(#[extra] player: &PlayerPosition, #[extra] canvas: &mut Canvas) {
    canvas.set_background(Color::hex(0x0a0d1c));

    // The same seed every frame gives the same sky. Nearer stars are brighter and shift more.
    let mut sky = Dice::new(1);
    for _ in 0..170 {
        let nearness = sky.between(0.0, 1.0).powi(2);
        let position = sky.point(FIELD + 30.0) - *player * (0.01 + 0.05 * nearness);
        let color = Color::hex(0xaec4ff).with_alpha(0.12 + 0.45 * nearness);
        let star = shapes::square(position, 1.2 + 1.4 * nearness, color);
        canvas.quad(star.rotated(0.8).on_layer(layer::BACKDROP));
    }

    let outside = canvas.size() / 2.0 - FIELD;
    for (axis, across) in [(Vec2::X, Vec2::Y), (Vec2::Y, Vec2::X)] {
        let strip = |distance: f32, width: f32, length: Vec2, color| {
            Quad::new(axis * distance, axis * width + across * length, color)
        };
        let edge = FIELD.dot(axis);
        let cells = (edge / CELL) as i16;
        for cell in -cells..=cells {
            let grid = strip(f32::from(cell) * CELL, 2.0, FIELD * 2.0, Color::hex(0x10162d));
            canvas.quad(grid.on_layer(layer::BACKDROP));
        }
        // The margin covers whatever flies past the walls.
        let margin = outside.dot(axis);
        for side in [-1.0, 1.0] {
            let middle = side * (edge + 2.0 + margin / 2.0);
            let cover = strip(middle, margin, canvas.size(), Color::hex(0x05060f));
            canvas.quad(cover.on_layer(layer::HUD));
            let wall = strip(side * (edge + 1.0), 2.0, FIELD * 2.0 + 4.0, Color::hex(0x2f4a94));
            canvas.quad(wall.on_layer(layer::HUD));
        }
    }
}
