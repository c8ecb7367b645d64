//! Plays the game when nobody else does, through the same `Controls` as the keyboard.

use crate::level::Solid;
use crate::prelude::*;
use crate::session::Aftermath;

const WARY_DISTANCE: f32 = 130.0;
const LOOK_AHEAD_SECONDS: f32 = 0.2;
const ENCORE_SECONDS: f32 = 3.0;

/// Circles the field, pushed by threats and pillars, and pulled by pickups.
#[system]
pub fn steer(mut world: World<Arena>) {
    let here = *world.extra().player;
    let mut course =
        here.perp().normalize_or(Vec2::X) * 0.5 - (here / FIELD).map(|it| it.powi(3)) * 3.0;
    let mut in_danger = false;

    let things = world.iter::<(&Team, &Transform2d, &Radius, Option<&Velocity>)>();
    for (_, transform, &radius, velocity) in things.filter(|thing| *thing.0 == Team::Enemies) {
        let position = transform.world_position();
        let soon = position + velocity.copied().unwrap_or_default() * LOOK_AHEAD_SECONDS;
        let (away, distance) = (here - soon).normalize_and_length();
        course += away * 4.0 * (1.0 - (distance - radius) / WARY_DISTANCE).max(0.0).powi(2);
        in_danger |= here.distance(position) - radius < 30.0;
    }
    for (_, pillar, &radius) in world.iter::<(&Solid, &Transform2d, &Radius)>() {
        let (away, distance) = (here - pillar.world_position()).normalize_and_length();
        course += away * (1.0 - (distance - radius) / 50.0).max(0.0);
    }
    for (_, transform) in world.iter::<(&Gift, &Transform2d)>() {
        course += (transform.position - here).normalize_or_zero();
    }

    let launch = world.iter::<&Enemy>().next().is_some();
    world.extra_mut().controls =
        Controls { course: course.normalize_or_zero(), launch, dash: in_danger };
}

#[system(when = Phase::Lost | Phase::Won)]
pub fn play_again(#[extra] aftermath: &Aftermath, mut cx: Context<Arena>) {
    if *aftermath > ENCORE_SECONDS {
        cx.post(NewGame);
    }
}
