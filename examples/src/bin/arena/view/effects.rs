//! Turns the rules' events into fire and debris. The rules don't know that this file exists.

use super::camera::Jolt;
use super::looks::{GOLD, ORANGE, RED};
use super::particles::{Caption, Effect, Explosion, embers};
use super::parts::Jet;
use crate::combat::Burning;
use crate::level::Ricochet;
use crate::missiles::Blast;
use crate::player::Dashed;
use crate::prelude::*;
use crate::score::Scored;

fn flash(position: Vec2, size: f32, seconds: f32, color: Color) -> Effect {
    Effect::new(position, embers(Emitter2d::one_shot(1), color).with_size(size).with_life(seconds))
}

/// A flash, and sparks that fly about as far as `reach`.
fn burst(cx: &mut Context<Arena>, position: Vec2, reach: f32, color: Color) {
    cx.append_deferred(flash(position, 5.0 * reach, 0.1 + reach.min(60.0) / 160.0, color));
    let speed = reach.clamp(35.0, 130.0);
    let sparks = embers(Emitter2d::one_shot((reach * 0.35) as u32), color.mix(Color::WHITE, 0.45))
        .with_speed(1.5 * speed..7.0 * speed)
        .with_life(0.25..0.8)
        .with_size(11.0)
        .with_aspect(2.0)
        .with_streak(0.14);
    cx.append_deferred(Effect::new(position, sparks));
}

fn shockwave(position: Vec2, reach: f32, color: Color) -> Effect {
    let ring = embers(Emitter2d::one_shot(1), color.with_alpha(0.7))
        .with_image("images/ring.png")
        .with_size(2.0 * reach)
        .with_life(0.3 + reach / 600.0)
        .with_size_over_life([0.1, 0.48, 0.73, 0.89, 0.97, 1.0, 1.0]);
    Effect::new(position, ring)
}

#[system]
pub fn flash_muzzle(
    #[event] _: &Added,
    _: &Damage,
    team: &Team,
    transform: &Transform2d,
    mut cx: Context<Arena>,
) {
    let color = if *team == Team::Player { looks::CYAN } else { ORANGE };
    let muzzle = transform.world().point(Vec2::X * 12.0);
    cx.append_deferred(flash(muzzle, 44.0, 0.1, color));
}

#[system]
pub fn spark(#[event] hit: &Hit, mut cx: Context<Arena>) {
    if hit.team == Team::Player {
        burst(&mut cx, hit.position, 70.0, RED);
        cx.append_deferred(shockwave(hit.position, 100.0, RED));
        cx.post(Jolt(0.7));
    } else {
        burst(&mut cx, hit.position, 13.0, hit.color.mix(GOLD, 0.5));
    }
}

#[system]
pub fn glance(#[event] ricochet: &Ricochet, mut cx: Context<Arena>) {
    burst(&mut cx, ricochet.0, 9.0, looks::PILLAR.color);
}

#[system]
pub fn explode(#[event] wreck: &Destroyed, #[extra] glitter: &mut Random, mut cx: Context<Arena>) {
    let Destroyed { position, color, .. } = *wreck;
    let reach = if wreck.team == Team::Player { 220.0 } else { wreck.radius.powf(1.5) };
    burst(&mut cx, position, reach, ORANGE);
    cx.append_deferred(shockwave(position, 1.8 * reach, color.mix(ORANGE, 0.35)));
    cx.post(Jolt(reach / 190.0));
    for index in 0..=(reach / 30.0) as u32 {
        let offset = glitter.direction() * glitter.range(0.1..0.45) * reach * index.min(1) as f32;
        let size = (glitter.range(1.0..1.8) * reach + 45.0).min(300.0);
        cx.append_deferred(Explosion::new(position + offset, size, glitter));
    }
    let shards = embers(Emitter2d::one_shot((reach / 7.0) as u32), color)
        .with_image("images/shard.png")
        .with_blend(Blend::Alpha)
        .with_size(10.0..16.0)
        .with_speed(2.0 * reach.min(130.0)..6.0 * reach.min(130.0))
        .with_life(1.0..1.6)
        .with_rotation(-3.0..3.0)
        .with_spin(-12.0..12.0);
    cx.append_deferred(Effect::new(position, shards));
}

#[system]
pub fn flare(#[event] blast: &Blast, #[extra] glitter: &mut Random, mut cx: Context<Arena>) {
    burst(&mut cx, blast.position, 0.7 * blast.radius, ORANGE);
    cx.append_deferred(shockwave(blast.position, blast.radius, ORANGE));
    cx.append_deferred(Explosion::new(blast.position, 90.0, glitter));
    cx.post(Jolt(0.2));
}

#[system]
pub fn ripple(#[event] dashed: &Dashed, mut cx: Context<Arena>) {
    cx.append_deferred(shockwave(dashed.0, 60.0, looks::CYAN));
}

#[system]
pub fn announce_points(#[event] scored: &Scored, mut cx: Context<Arena>) {
    cx.append_deferred(Caption::new(scored.position, format!("+{}", scored.points), Color::WHITE));
}

#[system]
pub fn announce_pickup(#[event] collected: &Collected, mut cx: Context<Arena>) {
    let words = match collected.gift {
        Gift::Repair => "Repair",
        Gift::Firepower => "Firepower",
    };
    let color = collected.gift.look().color;
    cx.append_deferred(Caption::new(collected.position, words.into(), color));
    cx.append_deferred(shockwave(collected.position, 60.0, color));
}

/// How many of something that happens `per_second` fall in this frame.
fn this_frame(per_second: f32, delta: Delta, random: &mut Random) -> u32 {
    (per_second * delta.seconds() + random.fraction()) as u32
}

/// Every flame of every ship and missile.
#[system]
pub fn leave_trail(_: &Jet, wake: &mut Emitter2d, sprite: &Sprite, #[owner] velocity: &Velocity) {
    wake.rate = velocity.length() / 9.0;
    wake.color = (sprite.color * sprite.color).with_alpha(velocity.length() / 800.0);
}

#[system]
pub fn shed_flames(
    _: &Burning,
    transform: &Transform2d,
    radius: &Radius,
    #[extra] glitter: &mut Random,
    delta: Delta,
    mut cx: Context<Arena>,
) {
    for _ in 0..this_frame(*radius * 0.4, delta, glitter) {
        let position = transform.world_position() + glitter.in_disc() * *radius;
        cx.append_deferred(Explosion::new(position, glitter.range(28.0..48.0), glitter));
    }
}
