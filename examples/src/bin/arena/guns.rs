//! Guns and bullets, the same for both teams.

use mangle_core::prelude::*;

use crate::combat::{Attack, Team};
use crate::game::Arena;
use crate::motion::{Body, FIELD, Position, Radius, Velocity};

#[derive(Mangle, Clone, Copy)]
pub(crate) struct Gun {
    /// The direction to fire in, or `None` to hold fire.
    pub(crate) aim: Option<Vec2>,
    pub(crate) barrels: u8,
    /// Radians between neighbouring barrels.
    pub(crate) spread: f32,
    pub(crate) bullet_speed: f32,
    pub(crate) damage: f32,
    /// Seconds between volleys.
    pub(crate) period: f32,
    /// Seconds until the next volley.
    pub(crate) cooldown: f32,
}

impl Gun {
    /// What other guns are variations of: one slow bullet a second.
    pub(crate) const PLAIN: Self = Self {
        aim: None,
        barrels: 1,
        spread: 0.22,
        bullet_speed: 220.0,
        damage: 12.0,
        period: 1.0,
        cooldown: 1.0,
    };
}

#[derive(Alias)]
pub(crate) struct Damage(f32);

#[derive(Mangle)]
pub(crate) struct Bullet {
    #[mangle(compose)]
    body: Body,
    team: Team,
    // The other way to give a field an alias: it stays a plain `f32` here.
    #[mangle(alias = Damage)]
    damage: f32,
}

#[system]
pub(crate) fn fire(
    gun: &mut Gun,
    team: &Team,
    position: &Position,
    radius: &Radius,
    delta: Delta,
    mut cx: Context<Arena>,
) {
    let Some(aim) = gun.aim else { return };
    gun.cooldown -= delta.seconds();
    if gun.cooldown > 0.0 {
        return;
    }
    gun.cooldown += gun.period;
    for barrel in 0..gun.barrels {
        let from_middle = f32::from(barrel) - f32::from(gun.barrels - 1) / 2.0;
        let direction = Vec2::from_angle(from_middle * gun.spread).rotate(aim);
        let body = Body::new(*position + direction * *radius, direction * gun.bullet_speed, 4.0);
        cx.append_deferred(Bullet { body, team: *team, damage: gun.damage });
    }
}

#[system]
pub(crate) fn strike(
    damage: &Damage,
    team: &Team,
    position: &Position,
    velocity: &Velocity,
    radius: &Radius,
    delta: Delta,
    mut cx: Context<Arena>,
) {
    if position.abs().cmpgt(FIELD).any() {
        cx.drop_deferred(cx.handle());
        return;
    }
    // The whole of this frame's path, so that a slow frame can't carry it through a ship.
    let from = *position - *velocity * delta.seconds();
    let spends = Some(cx.handle());
    cx.post(Attack { from, spends, ..Attack::around(*position, *radius, *team, *damage) });
}
