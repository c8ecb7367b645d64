//! Short-lived rows that are only to be seen. Having a `Position`, a `Velocity` and a `Lifetime`,
//! they move and expire by the same systems as everything else.

use mangle_core::prelude::*;
use mangle_render::{Canvas, Color};

use super::quad::{Quad, Quads};

use super::font::Label;
use super::{layer, shapes};
use crate::motion::{Lifetime, Position, Velocity, easing};

#[derive(Mangle)]
pub(crate) struct Mote {
    position: Position,
    velocity: Velocity,
    lifetime: Lifetime,
    color: Color,
}

impl Mote {
    pub(super) fn new(position: Vec2, velocity: Vec2, seconds: f32, color: Color) -> Self {
        let lifetime = Lifetime::new(seconds);
        Self { position: position.into(), velocity: velocity.into(), lifetime, color }
    }
}

#[derive(Alias)]
pub(crate) struct Grain(pub(super) f32);

#[derive(Alias)]
pub(crate) struct Reach(pub(super) f32);

#[derive(Alias)]
pub(crate) struct Words(pub(super) String);

#[derive(Mangle)]
pub(crate) struct Particle(#[mangle(compose)] pub(super) Mote, pub(super) Grain);

#[derive(Mangle)]
pub(crate) struct Shockwave(#[mangle(compose)] pub(super) Mote, pub(super) Reach);

#[derive(Mangle)]
pub(crate) struct Caption(#[mangle(compose)] pub(super) Mote, pub(super) Words);

#[system]
pub(crate) fn slow_down(_: &Grain, velocity: &mut Velocity, delta: Delta) {
    *velocity *= 1.0 - easing(3.5, delta);
}

/// A particle cools from white, shrinks, and is stretched by its speed.
#[system(stage = Render)]
pub(crate) fn draw_particle(
    grain: &Grain,
    position: &Position,
    velocity: &Velocity,
    lifetime: &Lifetime,
    color: &Color,
    #[extra] canvas: &mut Canvas,
) {
    let left = lifetime.fraction();
    let size = Vec2::splat(*grain * (0.3 + 0.7 * left)) + Vec2::X * velocity.length() * 0.035;
    let color = color.mix(Color::WHITE, 0.4 * left.powi(4)).with_alpha(color.a * left);
    let quad = Quad::new(*position, size, color).rotated(velocity.to_angle());
    canvas.quad(quad.additive().on_layer(layer::SPARKS));
}

#[system(stage = Render)]
pub(crate) fn draw_shockwave(
    reach: &Reach,
    position: &Position,
    lifetime: &Lifetime,
    color: &Color,
    #[extra] canvas: &mut Canvas,
) {
    let left = lifetime.fraction();
    let radius = *reach * (1.0 - left.powi(3));
    shapes::ring(canvas, *position, Vec2::X * radius, 40, color.with_alpha(left));
    shapes::glow(canvas, *position, 0.9 * radius, color.with_alpha(0.45 * left * left));
}

#[system(stage = Render)]
pub(crate) fn draw_caption(
    words: &Words,
    position: &Position,
    lifetime: &Lifetime,
    color: &Color,
    #[extra] canvas: &mut Canvas,
) {
    let color = color.with_alpha((2.0 * lifetime.fraction()).min(1.0));
    Label::centred(*position, 2.0, color).on_layer(layer::LABELS).draw(canvas, words);
}
