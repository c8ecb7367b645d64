//! Turns the rules' events into particles. The rules don't know that this file exists.

use mangle_core::prelude::*;
use mangle_render::Color;

use super::looks::{self, Look};
use super::particles::{Caption, Grain, Mote, Particle, Reach, Shockwave, Words};
use crate::combat::{Burning, Destroyed, Hit, Team};
use crate::dice::Dice;
use crate::game::Arena;
use crate::missiles::Blast;
use crate::motion::{Heading, Position, Radius, Velocity};
use crate::pickups::{Collected, Gift};
use crate::score::Scored;

/// Throws debris about as far as `reach`.
fn burst(cx: &mut Context<Arena>, dice: &mut Dice, position: Vec2, reach: f32, color: Color) {
    for _ in 0..(reach * 0.4) as u32 {
        let velocity = dice.direction() * dice.between(1.0, 7.0) * reach.min(130.0);
        let mote = Mote::new(position, velocity, dice.between(0.25, 0.8), color);
        cx.append_deferred(Particle(mote, Grain(dice.between(2.0, 3.0 + reach.sqrt() * 0.4))));
    }
}

fn shockwave(position: Vec2, reach: f32, color: Color) -> Shockwave {
    Shockwave(Mote::new(position, Vec2::ZERO, 0.3 + reach / 500.0, color), Reach(reach))
}

fn caption(position: Vec2, words: String, color: Color) -> Caption {
    Caption(Mote::new(position + Vec2::Y * 20.0, Vec2::Y * 40.0, 0.8, color), Words(words))
}

#[system]
pub(crate) fn spark(#[event] hit: &Hit, #[extra] dice: &mut Dice, mut cx: Context<Arena>) {
    match hit.team {
        Team::Enemies => burst(&mut cx, dice, hit.position, 14.0, hit.color),
        Team::Player => {
            burst(&mut cx, dice, hit.position, 60.0, looks::ENEMY_FIRE);
            cx.append_deferred(shockwave(hit.position, 90.0, looks::ENEMY_FIRE));
        }
    }
}

#[system]
pub(crate) fn explode(
    #[event] wreck: &Destroyed,
    #[extra] dice: &mut Dice,
    mut cx: Context<Arena>,
) {
    let reach = if wreck.team == Team::Player { 260.0 } else { wreck.radius.powf(1.5) };
    burst(&mut cx, dice, wreck.position, reach, wreck.color);
    cx.append_deferred(shockwave(wreck.position, reach, wreck.color));
}

#[system]
pub(crate) fn flare(#[event] blast: &Blast, #[extra] dice: &mut Dice, mut cx: Context<Arena>) {
    burst(&mut cx, dice, blast.position, blast.radius, looks::FIRE);
    cx.append_deferred(shockwave(blast.position, blast.radius, looks::FIRE));
}

#[system]
pub(crate) fn announce_points(#[event] scored: &Scored, mut cx: Context<Arena>) {
    let words = format!("+{}", scored.points);
    cx.append_deferred(caption(scored.position, words, Color::hex(0xffe9a8)));
}

#[system]
pub(crate) fn announce_pickup(#[event] collected: &Collected, mut cx: Context<Arena>) {
    let words = match collected.gift {
        Gift::Repair => "Repair",
        Gift::Firepower => "Firepower",
    };
    let color = collected.gift.look().color;
    cx.append_deferred(caption(collected.position, words.into(), color));
    cx.append_deferred(shockwave(collected.position, 44.0, color));
}

/// How many of something that happens `per_second` fall in this frame.
fn this_frame(per_second: f32, delta: Delta, dice: &mut Dice) -> u32 {
    (per_second * delta.seconds() + dice.between(0.0, 1.0)) as u32
}

#[system]
pub(crate) fn leave_trail(
    look: &Look,
    position: &Position,
    velocity: &Velocity,
    heading: &Heading,
    radius: &Radius,
    #[extra] dice: &mut Dice,
    delta: Delta,
    mut cx: Context<Arena>,
) {
    let Some(color) = look.trail else { return };
    for _ in 0..this_frame(velocity.length() / 5.0, delta, dice) {
        let along = *velocity * delta.seconds() * dice.between(0.0, 1.0);
        let drift = dice.direction() * 14.0 - *heading * 50.0;
        let exhaust = *position - *heading * (*radius + 3.0) - along;
        let mote = Mote::new(exhaust, drift, dice.between(0.2, 0.5), color.with_alpha(0.6));
        cx.append_deferred(Particle(mote, Grain(5.5)));
    }
}

#[system]
pub(crate) fn shed_flames(
    _: &Burning,
    position: &Position,
    radius: &Radius,
    #[extra] dice: &mut Dice,
    delta: Delta,
    mut cx: Context<Arena>,
) {
    for _ in 0..this_frame(*radius * 3.0, delta, dice) {
        let start = *position + dice.direction() * dice.between(0.0, *radius);
        let rise = Vec2::Y * 110.0 + dice.direction() * 45.0;
        let mote = Mote::new(start, rise, dice.between(0.3, 0.6), looks::FIRE);
        cx.append_deferred(Particle(mote, Grain(dice.between(4.0, 9.0))));
    }
}
