//! What everything in the yard is made of. A unit is a pixel, and 100 of them are a metre.

use crate::prelude::*;

/// The height of the ground's top.
pub(crate) const GROUND: f32 = -280.0;

/// The colour in which `view` draws the collider beside it.
#[derive(Alias, Clone, Copy)]
pub(crate) struct Paint(pub Color);

impl Paint {
    pub(crate) const CONCRETE: Self = Self(Color::hex(0x55668c));
    pub(crate) const IRON: Self = Self(Color::hex(0x9aa7bd));
    pub(crate) const WOOD: Self = Self(Color::hex(0xd9a066));
    pub(crate) const RUBBER: Self = Self(Color::hex(0xff6b6b));
}

/// A transform, a body and a collider are all that it takes to be simulated.
#[derive(Mangle)]
pub(crate) struct Prop {
    pub transform: Transform2d,
    pub body: Body2d,
    pub collider: Collider2d,
    pub paint: Paint,
}

impl Prop {
    pub(crate) fn dynamic(position: Vec2, collider: Collider2d, paint: Paint) -> Self {
        Self { transform: Transform2d::at(position), body: Body2d::dynamic(), collider, paint }
    }

    pub(crate) fn fixed(position: Vec2, collider: Collider2d, paint: Paint) -> Self {
        Self { body: Body2d::fixed(), ..Self::dynamic(position, collider, paint) }
    }

    pub(crate) fn wall(centre: Vec2, size: Vec2) -> Self {
        Self::fixed(centre, Collider2d::cuboid(size), Paint::CONCRETE)
    }

    pub(crate) fn rubber_ball(position: Vec2) -> Self {
        let collider = Collider2d::ball(14.0).with_restitution(0.4);
        let body = Body2d::dynamic().with_angular_damping(1.0);
        Self { body, ..Self::dynamic(position, collider, Paint::RUBBER) }
    }
}

/// Seconds until a fixed body is let go.
#[derive(Alias)]
pub(crate) struct Countdown(pub f32);

#[system(stage = FixedUpdate)]
pub(crate) fn release(countdown: &mut Countdown, body: &mut Body2d, delta: Delta) {
    *countdown -= delta.seconds();
    if *countdown <= 0.0 {
        body.kind = BodyKind::Dynamic;
    }
}

/// The ground, and three walls just out of sight.
pub(crate) fn build_walls(world: &mut World<Yard>) {
    let ground = Collider2d::cuboid(vec2(1680.0, 200.0)).with_friction(0.8);
    world.append_deferred(Prop::fixed(
        vec2(0.0, GROUND - 100.0),
        ground,
        Paint(Color::hex(0x1a2136)),
    ));
    world.append_deferred(Prop::wall(vec2(0.0, 460.0), vec2(1680.0, 200.0)));
    for x in [-740.0, 740.0] {
        world.append_deferred(Prop::wall(vec2(x, 0.0), vec2(200.0, 720.0)));
    }
}
