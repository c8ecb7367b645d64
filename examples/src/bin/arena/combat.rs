//! Hulls, and what wears them down. Bullets, blasts and rams all post the same `Attack`, and one
//! receiver applies it to every ship and every turret.

use crate::prelude::*;
use crate::view::hud::HealthBar;

const BURN_SECONDS: f32 = 3.0;
const BURN_DAMAGE_PER_SECOND: f32 = 14.0;

#[derive(Mangle, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Team {
    Player,
    Enemies,
}

#[data(alias)]
pub struct Health(pub f32);

#[data(alias)]
pub struct MaxHealth(f32);

#[data]
pub struct Burning {
    seconds: f32,
}

#[data]
pub struct Shield {
    pub seconds: f32,
}

/// A status is an `Option`. Systems that ask for `&Burning` see only the hulls that are on fire,
/// and those that ask for `&mut Option<Burning>` can light one or put it out.
#[data]
pub struct Hull {
    team: Team,
    sprite: Sprite,
    color: Color,
    bar: HealthBar,
    pub health: Health,
    max_health: MaxHealth,
    #[serde(default)]
    flash: Flash,
    burning: Option<Burning>,
    shield: Option<Shield>,
}

impl Hull {
    pub fn new(team: Team, look: Look, health: f32) -> Self {
        Self {
            team,
            sprite: look.sprite(),
            color: look.color,
            bar: HealthBar::new(look.radius),
            health: Health(health),
            max_health: MaxHealth(health),
            flash: Flash::default(),
            burning: None,
            shield: None,
        }
    }
}

/// What the player and every enemy have in common. `compose` makes the fields of a part count as
/// the ship's own, to any depth: a `Chaser` composes this, and so has a `Transform2d` and
/// a `Sprite`. That is all it takes to be drawn.
#[data]
pub struct Ship {
    #[mangle(compose)]
    pub body: Body,
    #[mangle(compose)]
    hull: Hull,
    engine: Engine,
    fenced: Fenced,
    flames: Vec<Flame>,
}

impl Ship {
    pub fn new(position: Vec2, team: Team, look: Look, health: f32, engine: Engine) -> Self {
        let body = Body::new(position, Vec2::ZERO, look.radius, look.depth);
        let hull = Hull::new(team, look, health);
        Self { body, hull, engine, fenced: Fenced, flames: Flame::all(look) }
    }
}

/// An event: harm to the other team's hulls within `radius` of the line `from`..`to`.
pub struct Attack {
    pub team: Team,
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f32,
    pub damage: f32,
    pub ignites: bool,
    /// The row that the first hit uses up.
    pub spends: Option<AnyHandle>,
}

impl Attack {
    pub fn around(centre: Vec2, radius: f32, team: Team, damage: f32) -> Self {
        Self { team, from: centre, to: centre, radius, damage, ignites: false, spends: None }
    }

    /// Where it touches a circle, if it does.
    pub fn lands_on(&self, centre: Vec2, radius: f32) -> Option<Vec2> {
        let path = self.to - self.from;
        let along = (centre - self.from).dot(path) / path.length_squared().max(f32::EPSILON);
        let offset = self.from + path * along.clamp(0.0, 1.0) - centre;
        (offset.length() <= radius + self.radius).then(|| centre + offset.clamp_length_max(radius))
    }
}

/// An event: an attack has landed on one of `team`.
pub struct Hit {
    pub team: Team,
    pub position: Vec2,
    pub color: Color,
}

/// An event: a ship or turret of `team` is gone.
pub struct Destroyed {
    pub team: Team,
    pub position: Vec2,
    pub radius: f32,
    pub color: Color,
    pub bounty: u32,
}

#[system]
pub fn suffer(
    #[event] attack: &Attack,
    team: &Team,
    transform: &Transform2d,
    radius: &Radius,
    color: &Color,
    health: &mut Health,
    flash: &mut Flash,
    burning: &mut Option<Burning>,
    _: Without<Shield>,
    mut cx: Context<Arena>,
) {
    if *team == attack.team {
        return;
    }
    // A turret's own position is measured from the boss; `world` says where that is.
    let Some(position) = attack.lands_on(transform.world_position(), *radius) else { return };
    // `drop_deferred` is true only the first time, so a bullet never hits twice.
    if attack.spends.is_none_or(|bullet| cx.drop_deferred(bullet)) {
        *health -= attack.damage;
        *flash = Flash::new(Color::WHITE.with_alpha(0.8), 0.1);
        if attack.ignites {
            *burning = Some(Burning { seconds: BURN_SECONDS });
        }
        cx.post(Hit { team: *team, position, color: *color });
    }
}

#[system]
pub fn burn(health: &mut Health, _: &Burning, delta: Delta) {
    *health -= BURN_DAMAGE_PER_SECOND * delta.seconds();
}

#[system]
pub fn recover(burning: &mut Option<Burning>, shield: &mut Option<Shield>, delta: Delta) {
    let runs_out = |seconds: &mut f32| {
        *seconds -= delta.seconds();
        *seconds <= 0.0
    };
    burning.take_if(|burning| runs_out(&mut burning.seconds));
    shield.take_if(|shield| runs_out(&mut shield.seconds));
}

#[system]
pub fn die(
    health: &Health,
    team: &Team,
    transform: &Transform2d,
    radius: &Radius,
    color: &Color,
    enemy: Option<&Enemy>,
    mut cx: Context<Arena>,
) {
    if *health <= 0.0 {
        // Takes a turret off its boss. A ship is in no container, so its row is dropped.
        cx.detach();
        cx.post(Destroyed {
            team: *team,
            position: transform.world_position(),
            radius: *radius,
            color: *color,
            bounty: enemy.map_or(0, |enemy| enemy.bounty),
        });
    }
}
