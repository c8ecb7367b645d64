//! Particles, with the images of the sprites that they are compared with.

use std::f32::consts::TAU;

use mangle_core::prelude::*;
use mangle_render::Error;
use mangle_render::prelude::*;

use crate::in_mangle::{Run, measure, note_ready};
use crate::{Report, swarm};

#[derive(Mangle)]
struct Cloud(Transform2d, Emitter2d);

#[derive(Schema)]
#[mangle(types(Cloud), systems(note_ready), extra(Run), plugins(RenderPlugin))]
struct Game;

/// A steady stream, of which `count` particles are alive and all are in view. If `is_varied`, the
/// particles also spin, fall, slow down, grow and fade, and each has a tint and one of eight cells.
pub(crate) fn particles(count: u32, is_varied: bool) -> Result<Report, Error> {
    const LIFE: f32 = 1.0;
    let mut registry = Registry::<Game>::default();
    let cells = if is_varied { swarm::IMAGES } else { 1 };
    let (pixels, side) = ((0..cells).flat_map(swarm::pixels).collect(), u32::from(swarm::SIDE));
    let image = Image::from_pixels(side, side * cells as u32, pixels).unwrap();
    let mut emitter = Emitter2d::stream(count as f32 / LIFE)
        .with_life(LIFE)
        .with_warm_up(LIFE)
        .with_shape(SpawnShape::Box { size: 2.0 * (swarm::REACH - 60.0) })
        .with_speed(0.0..50.0)
        .with_size(side as f32)
        .with_image(registry.extra_of::<Assets>().unwrap().insert("bugs", image));
    if is_varied {
        let tints =
            swarm::looks().take(16).map(|it| Color::rgb(it.tint[0], it.tint[1], it.tint[2]));
        emitter = emitter
            .with_rotation(0.0..TAU)
            .with_spin(-3.0..3.0)
            .with_gravity(vec2(0.0, -20.0))
            .with_drag(0.5)
            .with_size_over_life([0.8, 1.2])
            .with_color_over_life([Color::WHITE, Color::YELLOW.with_alpha(0.5)])
            .with_palette(Vec::from_iter(tints))
            .with_cells(SpriteSheet::new(swarm::SIDE, swarm::SIDE, 1), 0..cells as u32)
            .with_random_cell(true);
    }
    registry.add(Cloud(Transform2d::IDENTITY, emitter));
    measure(registry)
}
