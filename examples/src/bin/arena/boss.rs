//! The boss, which owns its turrets. A `Vec<Turret>` is all it takes: every system that asks for
//! a turret's fields visits each turret as a thing of its own, so they aim, fire, burn and die by
//! the same code as ships.

use std::f32::consts::TAU;

use mangle_core::prelude::*;

use crate::combat::{Hull, Shield, Ship, Team};
use crate::enemies::Enemy;
use crate::guns::Gun;
use crate::motion::{Engine, Heading, Position, Radius};
use crate::view::looks;

const TURRETS: u8 = 5;
const ARM_LENGTH: f32 = 112.0;

/// What the core fires once it is exposed: a full ring.
const CORE_GUN: Gun =
    Gun { barrels: 22, spread: TAU / 22.0, bullet_speed: 190.0, period: 0.85, ..Gun::PLAIN };

/// A turret's angle around its owner, in radians.
#[derive(Alias)]
pub(crate) struct Mount(f32);

/// How far along its figure of eight the boss is, in radians.
#[derive(Alias)]
pub(crate) struct Patrol(f32);

#[derive(Mangle)]
pub(crate) struct Turret {
    #[mangle(compose)]
    hull: Hull,
    position: Position,
    heading: Heading,
    radius: Radius,
    mount: Mount,
    enemy: Enemy,
    gun: Gun,
}

#[derive(Mangle)]
pub(crate) struct Boss {
    #[mangle(compose)]
    ship: Ship,
    enemy: Enemy,
    patrol: Patrol,
    gun: Option<Gun>,
    turrets: Vec<Turret>,
}

impl Boss {
    pub(crate) fn new(position: Vec2) -> Self {
        let turret = |index| {
            let share = f32::from(index) / f32::from(TURRETS);
            Turret {
                hull: Hull::new(Team::Enemies, looks::TURRET, 380.0),
                position: position.into(),
                heading: Vec2::X.into(),
                radius: Radius(19.0),
                mount: Mount(TAU * share),
                enemy: Enemy { bounty: 100 },
                gun: Gun { barrels: 3, period: 1.5, cooldown: 1.0 + 1.5 * share, ..Gun::PLAIN },
            }
        };
        let hull = Hull::new(Team::Enemies, looks::BOSS, 1500.0);
        Self {
            ship: Ship::new(position, 46.0, hull, Engine::new(85.0, 1.0)),
            enemy: Enemy { bounty: 1000 },
            patrol: Patrol(0.0),
            gun: None,
            turrets: (0..TURRETS).map(turret).collect(),
        }
    }
}

#[system]
pub(crate) fn patrol(patrol: &mut Patrol, engine: &mut Engine, position: &Position, delta: Delta) {
    *patrol += 0.22 * delta.seconds();
    let waypoint = Vec2::new(380.0 * patrol.sin(), 130.0 * (2.0 * *patrol).sin());
    engine.course = ((waypoint - *position) / 80.0).clamp_length_max(1.0);
}

/// `#[owner]` reads a field of whatever owns the match.
#[system]
pub(crate) fn carry_turret(
    mount: &mut Mount,
    position: &mut Position,
    heading: &mut Heading,
    #[owner] centre: &Position,
    delta: Delta,
) {
    *mount += 0.55 * delta.seconds();
    *heading = Vec2::from_angle(*mount);
    *position = *centre + *heading * ARM_LENGTH;
}

/// The core can't be hurt while a turret stands, and opens fire when the last one falls.
#[system]
pub(crate) fn guard_core(
    turrets: &Vec<Turret>,
    shield: &mut Option<Shield>,
    gun: &mut Option<Gun>,
) {
    if turrets.is_empty() {
        gun.get_or_insert(CORE_GUN);
    } else {
        *shield = Some(Shield { seconds: 0.5 });
    }
}
