//! The parts that put a thing somewhere and move it. No system here names a type of ship: each
//! runs on whatever has the fields that it asks for.

use crate::prelude::*;

/// The corner of the playing field, whose centre is the origin.
pub const FIELD: Vec2 = Vec2::new(624.0, 308.0);

// An alias tells two fields of one type apart. Systems get the inner value.
#[data(alias)]
pub struct Velocity(pub Vec2);

#[data(alias)]
pub struct Radius(pub f32);

/// Radians a second.
#[data(alias)]
pub struct Spin(pub f32);

#[data]
pub struct Body {
    pub transform: Transform2d,
    velocity: Velocity,
    radius: Radius,
}

impl Body {
    /// It faces the way that it moves.
    pub fn new(position: Vec2, velocity: Vec2, radius: f32, depth: f32) -> Self {
        let rotation = velocity.normalize_or(Vec2::Y).to_angle();
        let transform = Transform2d::at(position).with_rotation(rotation).with_depth(depth);
        Self { transform, velocity: Velocity(velocity), radius: Radius(radius) }
    }
}

/// Pilots of every kind only set the `course`; `drive` does the flying.
#[data]
pub struct Engine {
    /// Where to go. A length of 1 is cruising speed.
    pub course: Vec2,
    pub speed: f32,
    /// How quickly the velocity follows the course, per second.
    agility: f32,
}

impl Engine {
    pub fn new(speed: f32, agility: f32) -> Self {
        Self { course: Vec2::ZERO, speed, agility }
    }
}

/// Drops its row when the time is up.
#[data]
pub struct Lifetime {
    pub left: f32,
    total: f32,
}

impl Lifetime {
    pub fn new(seconds: f32) -> Self {
        Self { left: seconds, total: seconds }
    }

    /// Falls from 1 to 0.
    pub fn fraction(&self) -> f32 {
        (self.left / self.total).max(0.0)
    }
}

/// A marker: the walls hold whatever has it.
#[data]
pub struct Fenced;

/// How much of a gap to close this frame, so that it shrinks alike at any frame rate.
pub fn easing(rate: f32, delta: Delta) -> f32 {
    1.0 - (-rate * delta.seconds()).exp()
}

#[system]
pub fn drive(engine: &Engine, velocity: &mut Velocity, delta: Delta) {
    *velocity = velocity.lerp(engine.course * engine.speed, easing(engine.agility, delta));
}

#[system]
pub fn turn(engine: &Engine, transform: &mut Transform2d, _: Without<Spin>, delta: Delta) {
    if let Some(course) = engine.course.try_normalize() {
        let gap = transform.forward().angle_to(course);
        transform.rotation += gap * easing(2.0 * engine.agility, delta);
    }
}

#[system]
pub fn spin(transform: &mut Transform2d, spin: &Spin, delta: Delta) {
    transform.rotation += *spin * delta.seconds();
}

#[system]
pub fn integrate(transform: &mut Transform2d, velocity: &Velocity, delta: Delta) {
    transform.position += *velocity * delta.seconds();
}

#[system]
pub fn stay_inside(transform: &mut Transform2d, radius: &Radius, _: &Fenced) {
    let limit = FIELD - *radius;
    transform.position = transform.position.clamp(-limit, limit);
}

#[system]
pub fn expire(lifetime: &mut Lifetime, delta: Delta, mut cx: Context<Arena>) {
    lifetime.left -= delta.seconds();
    if lifetime.left <= 0.0 {
        cx.drop_deferred(cx.handle());
    }
}
