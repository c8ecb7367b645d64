//! The parts that put a thing somewhere and move it. No system here names a type of ship: each
//! runs on whatever has the fields that it asks for.

use mangle_core::prelude::*;

use crate::game::Arena;

/// The corner of the playing field, whose centre is the origin.
pub(crate) const FIELD: Vec2 = Vec2::new(624.0, 308.0);

// An alias tells two fields of one type apart. Systems get the inner value.
#[derive(Alias)]
pub(crate) struct Position(pub(crate) Vec2);

#[derive(Alias)]
pub(crate) struct Velocity(pub(crate) Vec2);

#[derive(Alias)]
pub(crate) struct Radius(pub(crate) f32);

/// The way a thing faces, as a unit vector.
#[derive(Alias)]
pub(crate) struct Heading(pub(crate) Vec2);

#[derive(Mangle)]
pub(crate) struct Body {
    position: Position,
    velocity: Velocity,
    radius: Radius,
    heading: Heading,
}

impl Body {
    pub(crate) fn new(position: Vec2, velocity: Vec2, radius: f32) -> Self {
        Self {
            position: position.into(),
            velocity: velocity.into(),
            radius: radius.into(),
            heading: velocity.normalize_or(Vec2::Y).into(),
        }
    }
}

/// Pilots of every kind only set the `course`; `drive` does the flying.
#[derive(Mangle)]
pub(crate) struct Engine {
    /// Where to go. A length of 1 is cruising speed.
    pub(crate) course: Vec2,
    pub(crate) speed: f32,
    /// How quickly the velocity follows the course, per second.
    agility: f32,
}

impl Engine {
    pub(crate) fn new(speed: f32, agility: f32) -> Self {
        Self { course: Vec2::ZERO, speed, agility }
    }
}

/// Drops its row when the time is up.
#[derive(Mangle)]
pub(crate) struct Lifetime {
    pub(crate) left: f32,
    total: f32,
}

impl Lifetime {
    pub(crate) fn new(seconds: f32) -> Self {
        Self { left: seconds, total: seconds }
    }

    /// Falls from 1 to 0.
    pub(crate) fn fraction(&self) -> f32 {
        (self.left / self.total).max(0.0)
    }
}

/// A marker: the walls hold whatever has it.
#[derive(Mangle)]
pub(crate) struct Fenced;

/// How much of a gap to close this frame, so that it shrinks alike at any frame rate.
pub(crate) fn easing(rate: f32, delta: Delta) -> f32 {
    1.0 - (-rate * delta.seconds()).exp()
}

#[system]
pub(crate) fn drive(engine: &Engine, velocity: &mut Velocity, heading: &mut Heading, delta: Delta) {
    *velocity = velocity.lerp(engine.course * engine.speed, easing(engine.agility, delta));
    if let Some(course) = engine.course.try_normalize() {
        let turn = heading.angle_to(course) * easing(2.0 * engine.agility, delta);
        *heading = Vec2::from_angle(heading.to_angle() + turn);
    }
}

#[system]
pub(crate) fn integrate(position: &mut Position, velocity: &Velocity, delta: Delta) {
    *position += *velocity * delta.seconds();
}

#[system]
pub(crate) fn stay_inside(position: &mut Position, radius: &Radius, _: &Fenced) {
    let limit = FIELD - *radius;
    *position = position.clamp(-limit, limit);
}

#[system]
pub(crate) fn expire(lifetime: &mut Lifetime, delta: Delta, mut cx: Context<Arena>) {
    lifetime.left -= delta.seconds();
    if lifetime.left <= 0.0 {
        cx.drop_deferred(cx.handle());
    }
}
