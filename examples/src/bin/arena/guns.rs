//! Guns and bullets, the same for both teams.

use crate::checks::within;
use crate::prelude::*;

#[derive(Mangle, Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
pub struct Gun {
    /// The direction to fire in, or `None` to hold fire.
    pub aim: Option<Vec2>,
    #[serde(deserialize_with = "within::<1, 32, _, _>")]
    pub barrels: u8,
    /// Radians between neighbouring barrels.
    #[serde(deserialize_with = "within::<0, 7, _, _>")]
    pub spread: f32,
    #[serde(deserialize_with = "within::<20, 2000, _, _>")]
    pub bullet_speed: f32,
    #[serde(deserialize_with = "within::<0, 1000, _, _>")]
    pub damage: f32,
    /// Seconds between volleys.
    #[serde(deserialize_with = "within::<0, 60, _, _>")]
    pub period: f32,
    /// Seconds until the next volley.
    pub cooldown: f32,
}

impl Gun {
    /// What other guns are variations of: one slow bullet a second.
    pub const PLAIN: Self = Self {
        aim: None,
        barrels: 1,
        spread: 0.22,
        bullet_speed: 220.0,
        damage: 12.0,
        period: 1.0,
        cooldown: 1.0,
    };
}

impl Default for Gun {
    fn default() -> Self {
        Self::PLAIN
    }
}

#[derive(Alias)]
pub struct Damage(f32);

#[data]
pub struct Bullet {
    #[mangle(compose)]
    body: Body,
    team: Team,
    sprite: Sprite,
    // The other way to give a field an alias: it stays a plain `f32` here.
    #[mangle(alias = Damage)]
    damage: f32,
}

#[system]
pub fn fire(
    gun: &mut Gun,
    team: &Team,
    transform: &Transform2d,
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
    let look = if *team == Team::Player { looks::BOLT } else { looks::PLASMA };
    for barrel in 0..gun.barrels {
        let from_middle = f32::from(barrel) - f32::from(gun.barrels - 1) / 2.0;
        let direction = Vec2::from_angle(from_middle * gun.spread).rotate(aim);
        let muzzle = transform.world_position() + direction * *radius;
        let body = Body::new(muzzle, direction * gun.bullet_speed, look.radius, look.depth);
        cx.append_deferred(Bullet { body, team: *team, sprite: look.sprite(), damage: gun.damage });
    }
}

#[system]
pub fn strike(
    damage: &Damage,
    team: &Team,
    transform: &Transform2d,
    velocity: &Velocity,
    radius: &Radius,
    delta: Delta,
    mut cx: Context<Arena>,
) {
    if transform.position.abs().cmpgt(FIELD).any() {
        cx.drop_deferred(cx.handle());
        return;
    }
    // The whole of this frame's path, so that a slow frame can't carry it through a ship.
    let from = transform.position - *velocity * delta.seconds();
    let spends = Some(cx.handle());
    cx.post(Attack { from, spends, ..Attack::around(transform.position, *radius, *team, *damage) });
}
