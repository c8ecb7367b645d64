//! The boss, which owns its turrets. A `Vec<Turret>` is all it takes: every system that asks for
//! a turret's fields visits each turret as a thing of its own, so they aim, fire, burn and die by
//! the same code as ships. A part's transform is inside its owner's, so they ride round as it spins.

use std::f32::consts::TAU;

use crate::combat::Hull;
use crate::prelude::*;
use crate::view::parts::Swivel;

const TURRETS: u8 = 5;
const CORE_HEALTH: f32 = 1500.0;
const TURRET_HEALTH: f32 = 380.0;
const ARM_LENGTH: f32 = 112.0;

/// What the core fires once it is exposed: a full ring.
const CORE_GUN: Gun =
    Gun { barrels: 22, spread: TAU / 22.0, bullet_speed: 190.0, period: 0.85, ..Gun::PLAIN };

/// How far along its figure of eight the boss is, in radians.
#[data(alias)]
pub struct Patrol(f32);

/// On the boss it is a part. On an emplacement it is a row.
#[data]
pub struct Turret {
    #[mangle(compose)]
    hull: Hull,
    transform: Transform2d,
    radius: Radius,
    swivel: Swivel,
    enemy: Enemy,
    gun: Gun,
    bubble: Bubble,
}

impl Turret {
    pub fn new(mount: Vec2, health: f32, gun: Gun) -> Self {
        Self {
            hull: Hull::new(Team::Enemies, looks::TURRET, health),
            transform: Transform2d::at(mount).with_depth(looks::TURRET.depth),
            radius: Radius(looks::TURRET.radius),
            swivel: Swivel,
            enemy: Enemy { bounty: 100 },
            gun,
            bubble: Bubble::new(76.0),
        }
    }
}

#[data]
pub struct Boss {
    #[mangle(compose)]
    pub ship: Ship,
    enemy: Enemy,
    patrol: Patrol,
    spin: Spin,
    gun: Option<Gun>,
    eye: Barrel,
    bubble: Bubble,
    turrets: Vec<Turret>,
}

impl Boss {
    pub fn new(position: Vec2) -> Self {
        let turret = |index| {
            let share = f32::from(index) / f32::from(TURRETS);
            let mount = Vec2::from_angle(TAU * share) * ARM_LENGTH;
            let gun = Gun { barrels: 3, period: 1.5, cooldown: 1.0 + 1.5 * share, ..Gun::PLAIN };
            Turret::new(mount, TURRET_HEALTH, gun)
        };
        Self {
            ship: Ship::new(
                position,
                Team::Enemies,
                looks::BOSS,
                CORE_HEALTH,
                Engine::new(85.0, 1.0),
            ),
            enemy: Enemy { bounty: 1000 },
            patrol: Patrol(0.0),
            spin: Spin(0.55),
            gun: None,
            eye: Barrel::new("images/eye.png", 0.5, 0.0),
            bubble: Bubble::new(136.0),
            turrets: (0..TURRETS).map(turret).collect(),
        }
    }

    /// What is left of a core and its turrets together, from 1 to 0.
    pub fn strength(core: f32, turrets: &[Turret]) -> f32 {
        let left = core + turrets.iter().map(|turret| turret.hull.health.0).sum::<f32>();
        left / (CORE_HEALTH + TURRET_HEALTH * f32::from(TURRETS))
    }
}

#[system]
pub fn patrol(patrol: &mut Patrol, engine: &mut Engine, transform: &Transform2d, delta: Delta) {
    *patrol += 0.22 * delta.seconds();
    let waypoint = Vec2::new(380.0 * patrol.sin(), 130.0 * (2.0 * *patrol).sin());
    engine.course = ((waypoint - transform.position) / 80.0).clamp_length_max(1.0);
}

/// The core can't be hurt while a turret stands, and opens fire when the last one falls.
#[system]
pub fn guard_core(turrets: &Vec<Turret>, shield: &mut Option<Shield>, gun: &mut Option<Gun>) {
    if turrets.is_empty() {
        gun.get_or_insert(CORE_GUN);
    } else {
        *shield = Some(Shield { seconds: 0.5 });
    }
}
