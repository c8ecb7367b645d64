//! Turns the rules' events into fire and debris. The rules don't know that this file exists.

use super::camera::Jolt;
use super::looks::{GOLD, ORANGE, RED, glow};
use super::particles::{Caption, Explosion, Particle, Swell};
use super::parts::Jet;
use crate::combat::Burning;
use crate::level::Ricochet;
use crate::missiles::Blast;
use crate::player::Dashed;
use crate::prelude::*;
use crate::score::Scored;

/// A flash, and sparks that fly about as far as `reach`.
fn burst(cx: &mut Context<Arena>, dice: &mut Dice, position: Vec2, reach: f32, color: Color) {
    let flash = glow(5.0 * reach, 5.0 * reach, color);
    cx.append_deferred(Particle::new(flash, position, Vec2::ZERO, 0.1 + reach.min(60.0) / 160.0));
    for _ in 0..(reach * 0.35) as u32 {
        let speed = dice.between(1.5, 7.0) * reach.clamp(35.0, 130.0);
        let streak = glow(18.0 + speed / 7.0, 11.0, color.mix(Color::WHITE, 0.45));
        let velocity = dice.direction() * speed;
        cx.append_deferred(Particle::new(streak, position, velocity, dice.between(0.25, 0.8)));
    }
}

fn shockwave(position: Vec2, reach: f32, color: Color) -> Particle {
    let ring = looks::light("images/ring.png", 2.0 * reach, color.with_alpha(0.6));
    let mut wave = Particle::new(ring, position, Vec2::ZERO, 0.3 + reach / 600.0);
    wave.swell = Swell { from: 0.1, to: 1.0 };
    wave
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
    cx.append_deferred(Particle::new(glow(44.0, 44.0, color), muzzle, Vec2::ZERO, 0.1));
}

#[system]
pub fn spark(#[event] hit: &Hit, #[extra] glitter: &mut Dice, mut cx: Context<Arena>) {
    if hit.team == Team::Player {
        burst(&mut cx, glitter, hit.position, 70.0, RED);
        cx.append_deferred(shockwave(hit.position, 100.0, RED));
        cx.post(Jolt(0.7));
    } else {
        burst(&mut cx, glitter, hit.position, 13.0, hit.color.mix(GOLD, 0.5));
    }
}

#[system]
pub fn glance(#[event] ricochet: &Ricochet, #[extra] glitter: &mut Dice, mut cx: Context<Arena>) {
    burst(&mut cx, glitter, ricochet.0, 9.0, looks::PILLAR.color);
}

#[system]
pub fn explode(#[event] wreck: &Destroyed, #[extra] glitter: &mut Dice, mut cx: Context<Arena>) {
    let Destroyed { position, color, .. } = *wreck;
    let reach = if wreck.team == Team::Player { 220.0 } else { wreck.radius.powf(1.5) };
    burst(&mut cx, glitter, position, reach, ORANGE);
    cx.append_deferred(shockwave(position, 1.8 * reach, color.mix(ORANGE, 0.35)));
    cx.post(Jolt(reach / 190.0));
    for index in 0..=(reach / 30.0) as u32 {
        let offset = glitter.direction() * glitter.between(0.1, 0.45) * reach * index.min(1) as f32;
        let size = (glitter.between(1.0, 1.8) * reach + 45.0).min(300.0);
        cx.append_deferred(Explosion::new(position + offset, size, glitter));
    }
    for _ in 0..(reach / 7.0) as u32 {
        let sprite =
            Sprite::new("images/shard.png").with_scale(glitter.between(0.3, 0.5)).with_color(color);
        let velocity = glitter.direction() * glitter.between(2.0, 6.0) * reach.min(130.0);
        let mut shard = Particle::new(sprite, position, velocity, glitter.between(1.0, 1.6));
        shard.spin = Spin(glitter.between(-12.0, 12.0));
        cx.append_deferred(shard);
    }
}

#[system]
pub fn flare(#[event] blast: &Blast, #[extra] glitter: &mut Dice, mut cx: Context<Arena>) {
    burst(&mut cx, glitter, blast.position, 0.7 * blast.radius, ORANGE);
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
fn this_frame(per_second: f32, delta: Delta, dice: &mut Dice) -> u32 {
    (per_second * delta.seconds() + dice.fraction()) as u32
}

/// Every flame of every ship and missile.
#[system]
pub fn leave_trail(
    _: &Jet,
    transform: &Transform2d,
    sprite: &Sprite,
    #[owner] velocity: &Velocity,
    #[extra] glitter: &mut Dice,
    delta: Delta,
    mut cx: Context<Arena>,
) {
    let speed = velocity.length();
    for _ in 0..this_frame(speed / 9.0, delta, glitter) {
        let position =
            transform.world_position() - *velocity * delta.seconds() * glitter.fraction();
        let color = (sprite.color * sprite.color).with_alpha(speed / 800.0);
        let streak = glow(64.0, 17.0, color);
        let mut puff = Particle::new(streak, position, *velocity * -0.05, 0.5);
        puff.body.transform.depth = depth::SHIPS - 0.5;
        cx.append_deferred(puff);
    }
}

#[system]
pub fn shed_flames(
    _: &Burning,
    transform: &Transform2d,
    radius: &Radius,
    #[extra] glitter: &mut Dice,
    delta: Delta,
    mut cx: Context<Arena>,
) {
    for _ in 0..this_frame(*radius * 0.4, delta, glitter) {
        let position = transform.world_position() + glitter.point(Vec2::splat(*radius));
        cx.append_deferred(Explosion::new(position, glitter.between(28.0, 48.0), glitter));
    }
}
