//! A pyramid and a tower, which stand until something hits them.

use crate::prelude::*;

const CRATE: f32 = 30.0;
const COLUMN: Vec2 = vec2(12.0, 50.0);
const SLAB: Vec2 = vec2(76.0, 10.0);

pub(crate) fn build(world: &mut World<Yard>) {
    pyramid(world, -190.0, 7);
    tower(world, -25.0, 5);
    // It keeps the rubble off the seesaw.
    world.append_deferred(Prop::wall(vec2(150.0, GROUND + 55.0), vec2(14.0, 110.0)));
}

fn pyramid(world: &mut World<Yard>, middle: f32, levels: u8) {
    for level in 0..levels {
        let (count, level) = (levels - level, f32::from(level));
        let color = Color::hex(0xf2784b).mix(Color::hex(0xffd97d), level / f32::from(levels - 1));
        for place in 0..count {
            let x = middle + (f32::from(place) - f32::from(count - 1) / 2.0) * (CRATE + 2.0);
            let position = vec2(x, GROUND + (level + 0.5) * CRATE);
            let collider = Collider2d::cuboid(Vec2::splat(CRATE));
            world.append_deferred(Prop::dynamic(position, collider, Paint(color)));
        }
    }
}

fn tower(world: &mut World<Yard>, middle: f32, floors: u8) {
    for floor in 0..floors {
        let base = vec2(middle, GROUND + f32::from(floor) * (COLUMN.y + SLAB.y));
        for (offset, size, color) in [
            (vec2(-26.0, COLUMN.y / 2.0), COLUMN, 0x4ecdc4),
            (vec2(26.0, COLUMN.y / 2.0), COLUMN, 0x4ecdc4),
            (vec2(0.0, COLUMN.y + SLAB.y / 2.0), SLAB, 0xd8f3f0),
        ] {
            let paint = Paint(Color::hex(color));
            world.append_deferred(Prop::dynamic(base + offset, Collider2d::cuboid(size), paint));
        }
    }
}
