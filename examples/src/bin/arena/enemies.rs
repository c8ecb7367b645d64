//! The small enemies. Each is a `Ship` and a few more fields, and those fields alone decide which
//! systems fly it: give a `Dart` a `Gun`, and it shoots.

use std::f32::consts::TAU;

use crate::prelude::*;

const RAM_DAMAGE: f32 = 15.0;

/// Whatever has this is shot at, hurts to touch, and must die before the wave ends.
#[data]
pub struct Enemy {
    pub bounty: u32,
}

/// Flies straight at the player.
#[data]
pub struct Chase;

/// Circles the player at this distance.
#[data(alias)]
pub struct Orbit(f32);

/// Takes aim, then rushes along a line that no longer follows the player.
#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
pub struct Charge {
    pub direction: Vec2,
    clock: f32,
}

impl Charge {
    const LOCKED_AT: f32 = 0.8;
    const RUSHES_AT: f32 = 1.2;
    const RESTS_AT: f32 = 2.1;

    /// Rises from 0 to 1 while it takes aim.
    pub fn wind_up(&self) -> Option<f32> {
        (self.clock < Self::RUSHES_AT).then_some(self.clock / Self::RUSHES_AT)
    }
}

/// This many chasers burst out when it dies.
#[data(alias)]
pub struct Brood(u8);

#[data]
pub struct Chaser {
    #[mangle(compose)]
    ship: Ship,
    enemy: Enemy,
    chase: Chase,
}

#[data]
pub struct Dart {
    #[mangle(compose)]
    ship: Ship,
    enemy: Enemy,
    charge: Charge,
}

#[data]
pub struct Gunner {
    #[mangle(compose)]
    ship: Ship,
    enemy: Enemy,
    orbit: Orbit,
    gun: Gun,
    barrel: Barrel,
}

#[data]
pub struct Carrier {
    #[mangle(compose)]
    ship: Ship,
    enemy: Enemy,
    chase: Chase,
    brood: Brood,
}

impl Chaser {
    pub fn new(position: Vec2) -> Self {
        let ship = Ship::new(position, Team::Enemies, looks::CHASER, 22.0, Engine::new(185.0, 2.2));
        Self { ship, enemy: Enemy { bounty: 10 }, chase: Chase }
    }
}

impl Dart {
    pub fn new(position: Vec2) -> Self {
        let ship = Ship::new(position, Team::Enemies, looks::DART, 40.0, Engine::new(680.0, 6.0));
        Self { ship, enemy: Enemy { bounty: 20 }, charge: Charge::default() }
    }
}

impl Gunner {
    pub fn new(position: Vec2) -> Self {
        let ship = Ship::new(position, Team::Enemies, looks::GUNNER, 64.0, Engine::new(110.0, 2.0));
        let gun = Gun { barrels: 3, period: 1.7, ..Gun::PLAIN };
        Self {
            ship,
            enemy: Enemy { bounty: 30 },
            orbit: Orbit(320.0),
            gun,
            barrel: Barrel::new("images/barrel.png", 0.5, 0.0),
        }
    }
}

impl Carrier {
    pub fn new(position: Vec2) -> Self {
        let ship =
            Ship::new(position, Team::Enemies, looks::CARRIER, 190.0, Engine::new(75.0, 1.2));
        Self { ship, enemy: Enemy { bounty: 50 }, chase: Chase, brood: Brood(5) }
    }
}

#[system]
pub fn chase(
    _: &Chase,
    engine: &mut Engine,
    transform: &Transform2d,
    #[extra] player: &PlayerPosition,
) {
    engine.course = (*player - transform.position).normalize_or_zero();
}

#[system]
pub fn circle(
    orbit: &Orbit,
    engine: &mut Engine,
    transform: &Transform2d,
    #[extra] player: &PlayerPosition,
) {
    let (inward, distance) = (*player - transform.position).normalize_and_length();
    engine.course = (inward.perp() + inward * (distance - *orbit) / 60.0).normalize_or_zero();
}

#[system]
pub fn charge(
    charge: &mut Charge,
    engine: &mut Engine,
    transform: &Transform2d,
    #[extra] player: &PlayerPosition,
    delta: Delta,
) {
    charge.clock = (charge.clock + delta.seconds()) % Charge::RESTS_AT;
    if charge.clock < Charge::LOCKED_AT {
        charge.direction = (*player - transform.position).normalize_or(Vec2::X);
    }
    // A crawl is enough to turn it towards its line.
    engine.course = charge.direction * if charge.wind_up().is_some() { 0.02 } else { 1.0 };
}

/// Gunners, the boss, and each of the boss's turrets.
#[system]
pub fn aim(_: &Enemy, gun: &mut Gun, transform: &Transform2d, #[extra] player: &PlayerPosition) {
    gun.aim = (*player - transform.world_position()).try_normalize();
}

#[system]
pub fn ram(_: &Enemy, transform: &Transform2d, radius: &Radius, mut cx: Context<Arena>) {
    cx.post(Attack::around(transform.world_position(), *radius, Team::Enemies, RAM_DAMAGE));
}

/// An event: an enemy takes up this room. It keeps a swarm from merging into one dot.
pub struct Crowding {
    position: Vec2,
    radius: f32,
}

#[system]
pub fn crowd(_: &Enemy, transform: &Transform2d, radius: &Radius, mut cx: Context<Arena>) {
    cx.post(Crowding { position: transform.world_position(), radius: *radius });
}

#[system]
pub fn make_room(
    #[event] other: &Crowding,
    _: &Enemy,
    transform: &Transform2d,
    radius: &Radius,
    velocity: &mut Velocity,
    delta: Delta,
) {
    let away = transform.position - other.position;
    if *radius <= other.radius && away.length() < 1.3 * (*radius + other.radius) {
        *velocity += away.normalize_or_zero() * 900.0 * delta.seconds();
    }
}

/// Every row hears `Dropped` just before it goes, whatever the reason.
#[system]
pub fn release_brood(
    #[event] _: &Dropped,
    brood: &Brood,
    health: &Health,
    transform: &Transform2d,
    mut cx: Context<Arena>,
) {
    if *health > 0.0 {
        return; // Swept away by a restart, not killed.
    }
    for index in 0..*brood {
        let outward = Vec2::from_angle(TAU * f32::from(index) / f32::from(*brood));
        cx.append_deferred(Chaser::new(transform.position + outward * 24.0));
    }
}
