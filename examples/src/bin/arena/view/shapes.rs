//! Lines, rings, glows and bars, out of quads.

use std::f32::consts::{FRAC_PI_2, TAU};

use mangle_core::prelude::Vec2;
use mangle_render::{Canvas, Color};

use super::quad::{Quad, Quads};

use super::layer;

pub(super) fn line(from: Vec2, to: Vec2, width: f32, color: Color) -> Quad {
    let size = Vec2::new(from.distance(to), width);
    Quad::new(from.midpoint(to), size, color).rotated((to - from).to_angle())
}

pub(super) fn square(centre: Vec2, side: f32, color: Color) -> Quad {
    Quad::new(centre, Vec2::splat(side), color)
}

/// The outline of a regular polygon with a corner at `centre + spoke`, as light.
pub(super) fn ring(canvas: &mut Canvas, centre: Vec2, spoke: Vec2, sides: u8, color: Color) {
    let corner = |index: u8| {
        centre + Vec2::from_angle(TAU * f32::from(index) / f32::from(sides)).rotate(spoke)
    };
    for side in 0..sides {
        let edge = line(corner(side), corner(side + 1), 2.5, color);
        canvas.quad(edge.additive().on_layer(layer::SPARKS));
    }
}

/// Faint squares of many sizes and angles add up to a soft, round light.
pub(super) fn glow(canvas: &mut Canvas, centre: Vec2, radius: f32, color: Color) {
    const STEPS: u8 = 9;
    for step in 0..STEPS {
        let side = radius * (0.7 + f32::from(step) / f32::from(STEPS));
        let angle = 0.2 + FRAC_PI_2 * 0.382 * f32::from(step);
        let quad = square(centre, side, color.with_alpha(color.a / f32::from(STEPS)));
        canvas.quad(quad.rotated(angle).additive().on_layer(layer::GLOW));
    }
}

/// Draws `frame` as a dark track, and in its own colour from the left up to `fraction`.
pub(super) fn bar(canvas: &mut Canvas, frame: Quad, fraction: f32) {
    let mut track = frame;
    track.color = frame.color.mix(Color::BLACK, 0.75);
    let mut fill = frame;
    fill.size.x *= fraction.clamp(0.0, 1.0);
    fill.position.x -= (frame.size.x - fill.size.x) / 2.0;
    canvas.quad(track);
    canvas.quad(fill);
}
