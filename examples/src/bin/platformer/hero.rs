//! Running, jumping, swimming and getting hurt.

use mangle_physics::CollisionPhase::{Enter, Exit};

use crate::prelude::*;

/// The colliders' tags, which the maps give.
const SPIKES: u32 = 1;
const ENEMY: u32 = 2;
const WATER: u32 = 3;
const FIRE: u32 = 4;

#[data]
pub struct Hero(#[mangle(compose)] Actor, Character2d, Journey, Followed, Flash, Option<Light2d>);

#[data]
#[derive(Default)]
pub struct Journey {
    /// Where the hero starts again: at the last fire, or else at the start.
    camp: Option<Vec2>,
    is_swimming: bool,
}

#[system(stage = FixedUpdate)]
pub fn run(
    character: &mut Character2d,
    journey: &mut Journey,
    transform: &Transform2d,
    #[extra] actions: &Actions,
    delta: Delta,
    mut cx: Context<Game>,
) {
    journey.camp.get_or_insert(transform.position);
    let (top_speed, gravity_scale, max_fall_speed) =
        if journey.is_swimming { (70.0, 0.25, 50.0) } else { (110.0, 1.0, 380.0) };
    (character.gravity_scale, character.max_fall_speed) = (gravity_scale, max_fall_speed);

    // A diagonal push runs as fast as a level one.
    let push = (actions.vector(Act::Move) * 1.5).clamp(Vec2::NEG_ONE, Vec2::ONE);
    let grip = if character.is_grounded() { 1100.0 } else { 750.0 } * delta.seconds();
    character.velocity.x += (push.x * top_speed - character.velocity.x).clamp(-grip, grip);

    match (actions.just_pressed(Act::Jump), journey.is_swimming) {
        (true, true) => character.velocity.y = 150.0,
        (true, false) => character.jump(330.0),
        _ if push.y < -0.9 => character.drop_through(),
        _ => {}
    }
    if !actions.is_held(Act::Jump) {
        character.cut_jump();
    }
    if character.just_jumped() {
        cx.post(sound("jump").with_volume(0.4));
    }
}

#[system]
pub fn touch(
    #[event] hit: &Collision2d,
    character: &mut Character2d,
    journey: &mut Journey,
    transform: &mut Transform2d,
    flash: &mut Flash,
    others: Query<(&Transform2d, Without<Journey>)>,
    mut cameras: Query<&mut Follow2d>,
    #[extra] score: &mut Score,
    mut cx: Context<Game>,
) {
    let other = others.get(hit.other).map_or(transform.position, |(it, _)| it.position);
    match (hit.other_tag, hit.phase) {
        (WATER, Enter | Exit) => {
            journey.is_swimming = hit.phase == Enter;
            cx.post(sound("splash").with_volume(0.3));
        }
        (FIRE, Enter) => journey.camp = Some(other),
        (ENEMY, Enter) if transform.position.y > other.y + 5.0 => {
            character.velocity.y = 240.0;
            cx.drop_deferred(hit.other);
            cx.post(sound("stomp"));
        }
        (ENEMY | SPIKES, Enter) => {
            (transform.position, character.velocity) = (journey.camp.unwrap_or(other), Vec2::ZERO);
            *flash = Flash::new(Color::WHITE, 0.8);
            cameras.each(|camera| camera.shake(4.0));
            score.falls += 1;
            cx.post(sound("hurt"));
        }
        _ => {}
    }
}

#[system]
pub fn pose(it: &Character2d, journey: &Journey, sprite: &mut Sprite, animation: &mut Animation) {
    let is_running = it.velocity.x.abs() > 5.0;
    let clip = match (it.is_grounded(), is_running) {
        (true, true) => "run",
        (true, false) => "idle",
        _ if journey.is_swimming => "swim",
        _ if it.velocity.y > 0.0 => "jump",
        _ => "fall",
    };
    animation.play(clip, LoopMode::Loop);
    if is_running {
        sprite.flip_x = it.velocity.x < 0.0;
    }
}
