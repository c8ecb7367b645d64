//! Hulls, and what wears them down. Bullets, blasts and rams all post the same `Attack`, and one
//! receiver applies it to every ship and every turret.

use mangle_core::prelude::*;
use mangle_render::Color;

use crate::enemies::Enemy;
use crate::game::Arena;
use crate::motion::{Body, Engine, Fenced, Position, Radius};
use crate::view::looks::Look;

const BURN_SECONDS: f32 = 3.0;
const BURN_DAMAGE_PER_SECOND: f32 = 14.0;

#[derive(Mangle, Clone, Copy, PartialEq)]
pub(crate) enum Team {
    Player,
    Enemies,
}

#[derive(Alias)]
pub(crate) struct Health(pub(crate) f32);

#[derive(Alias)]
pub(crate) struct MaxHealth(f32);

/// 1 just after a hit, fading to 0.
#[derive(Alias)]
pub(crate) struct Flash(f32);

#[derive(Mangle)]
pub(crate) struct Burning {
    seconds: f32,
}

#[derive(Mangle)]
pub(crate) struct Shield {
    pub(crate) seconds: f32,
}

/// A status is an `Option`. Systems that ask for `&Burning` see only the hulls that are on fire,
/// and those that ask for `&mut Option<Burning>` can light one or put it out.
#[derive(Mangle)]
pub(crate) struct Hull {
    team: Team,
    look: Look,
    health: Health,
    max_health: MaxHealth,
    flash: Flash,
    burning: Option<Burning>,
    shield: Option<Shield>,
}

impl Hull {
    pub(crate) fn new(team: Team, look: Look, health: f32) -> Self {
        let (max_health, flash) = (MaxHealth(health), Flash(0.0));
        Self { team, look, health: Health(health), max_health, flash, burning: None, shield: None }
    }
}

/// What the player and every enemy have in common. `compose` makes the fields of a part count as
/// the ship's own, to any depth: a `Chaser` composes this, and so has a `Position`.
#[derive(Mangle)]
pub(crate) struct Ship {
    #[mangle(compose)]
    body: Body,
    #[mangle(compose)]
    hull: Hull,
    engine: Engine,
    fenced: Fenced,
}

impl Ship {
    pub(crate) fn new(position: Vec2, radius: f32, hull: Hull, engine: Engine) -> Self {
        Self { body: Body::new(position, Vec2::ZERO, radius), hull, engine, fenced: Fenced }
    }
}

/// An event: harm to the other team's hulls within `radius` of the line `from`..`to`.
pub(crate) struct Attack {
    pub(crate) team: Team,
    pub(crate) from: Vec2,
    pub(crate) to: Vec2,
    pub(crate) radius: f32,
    pub(crate) damage: f32,
    pub(crate) ignites: bool,
    /// The row that the first hit uses up.
    pub(crate) spends: Option<AnyHandle>,
}

impl Attack {
    pub(crate) fn around(centre: Vec2, radius: f32, team: Team, damage: f32) -> Self {
        Self { team, from: centre, to: centre, radius, damage, ignites: false, spends: None }
    }

    fn nearest_point(&self, position: Vec2) -> Vec2 {
        let path = self.to - self.from;
        let along = (position - self.from).dot(path) / path.length_squared().max(f32::EPSILON);
        self.from + path * along.clamp(0.0, 1.0)
    }
}

/// An event: an attack has landed on one of `team`.
pub(crate) struct Hit {
    pub(crate) team: Team,
    pub(crate) position: Vec2,
    pub(crate) color: Color,
}

/// An event: a ship or turret of `team` is gone.
pub(crate) struct Destroyed {
    pub(crate) team: Team,
    pub(crate) position: Vec2,
    pub(crate) radius: f32,
    pub(crate) color: Color,
    pub(crate) bounty: u32,
}

#[system]
pub(crate) fn suffer(
    #[event] attack: &Attack,
    team: &Team,
    position: &Position,
    radius: &Radius,
    look: &Look,
    health: &mut Health,
    flash: &mut Flash,
    burning: &mut Option<Burning>,
    _: Without<Shield>,
    mut cx: Context<Arena>,
) {
    if *team == attack.team {
        return;
    }
    let offset = attack.nearest_point(*position) - *position;
    let in_reach = offset.length() <= *radius + attack.radius;
    // `drop_deferred` is true only the first time, so a bullet never hits twice.
    if in_reach && attack.spends.is_none_or(|bullet| cx.drop_deferred(bullet)) {
        *health -= attack.damage;
        *flash = 1.0;
        if attack.ignites {
            *burning = Some(Burning { seconds: BURN_SECONDS });
        }
        let position = *position + offset.clamp_length_max(*radius);
        cx.post(Hit { team: *team, position, color: look.color });
    }
}

#[system]
pub(crate) fn burn(health: &mut Health, _: &Burning, delta: Delta) {
    *health -= BURN_DAMAGE_PER_SECOND * delta.seconds();
}

#[system]
pub(crate) fn recover(
    flash: &mut Flash,
    burning: &mut Option<Burning>,
    shield: &mut Option<Shield>,
    delta: Delta,
) {
    let runs_out = |seconds: &mut f32| {
        *seconds -= delta.seconds();
        *seconds <= 0.0
    };
    *flash = (*flash - 10.0 * delta.seconds()).max(0.0);
    burning.take_if(|burning| runs_out(&mut burning.seconds));
    shield.take_if(|shield| runs_out(&mut shield.seconds));
}

#[system]
pub(crate) fn die(
    health: &Health,
    team: &Team,
    position: &Position,
    radius: &Radius,
    look: &Look,
    enemy: Option<&Enemy>,
    mut cx: Context<Arena>,
) {
    if *health <= 0.0 {
        // Takes a turret off its boss. A ship is in no container, so its row is dropped.
        cx.detach();
        cx.post(Destroyed {
            team: *team,
            position: *position,
            radius: *radius,
            color: look.color,
            bounty: enemy.map_or(0, |enemy| enemy.bounty),
        });
    }
}
