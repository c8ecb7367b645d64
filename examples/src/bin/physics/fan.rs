//! A blade that a motor turns.

use crate::prelude::*;

const HUB: Vec2 = vec2(-230.0, 285.0);

#[derive(Mangle)]
pub(crate) struct Fan {
    #[mangle(compose)]
    blade: Prop,
    hinge: Joint2d,
}

pub(crate) fn build(world: &mut World<Yard>) {
    let blade = Prop::dynamic(HUB, Collider2d::cuboid(vec2(120.0, 12.0)), Paint::WOOD);
    let hinge = Joint2d::hinge().to_world(HUB).with_motor(Motor::speed(3.0, 2e4));
    world.append_deferred(Fan { blade, hinge });
}
