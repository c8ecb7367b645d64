//! The player's ship.

use mangle_core::prelude::*;
use mangle_render::{Key, Keys};

use crate::combat::{Attack, Hit, Hull, Shield, Ship, Team};
use crate::enemies::Enemy;
use crate::game::Arena;
use crate::guns::Gun;
use crate::missiles::Launcher;
use crate::motion::{Engine, Heading, Position, Velocity};
use crate::view::looks;

const GUN_RANGE: f32 = 480.0;
const DASH_SPEED: f32 = 1150.0;
const DASH_SECONDS: f32 = 0.17;
const DASH_RECHARGE: f32 = 1.4;
const MERCY_SECONDS: f32 = 0.9;

/// What the keyboard or the autopilot asks of the ship.
#[derive(Mangle, Default)]
pub(crate) struct Controls {
    pub(crate) course: Vec2,
    pub(crate) launch: bool,
    pub(crate) dash: bool,
}

/// Where the player was last seen: extra data, so that enemies needn't look it up.
#[derive(Alias, Default)]
pub(crate) struct PlayerPosition(Vec2);

#[derive(Mangle)]
pub(crate) struct Pilot {
    since_dash: f32,
}

impl Pilot {
    /// Reaches 1 when the next dash is ready.
    pub(crate) fn dash_charge(&self) -> f32 {
        (self.since_dash / DASH_RECHARGE).min(1.0)
    }
}

#[derive(Mangle)]
pub(crate) struct Player {
    #[mangle(compose)]
    ship: Ship,
    pilot: Pilot,
    gun: Gun,
    launcher: Launcher,
}

impl Player {
    pub(crate) fn new() -> Self {
        let hull = Hull::new(Team::Player, looks::PLAYER, 100.0);
        Self {
            ship: Ship::new(Vec2::ZERO, 12.0, hull, Engine::new(320.0, 11.0)),
            pilot: Pilot { since_dash: DASH_RECHARGE },
            gun: Gun {
                spread: 0.07,
                bullet_speed: 860.0,
                damage: 8.0,
                period: 0.16,
                cooldown: 0.0,
                ..Gun::PLAIN
            },
            launcher: Launcher::default(),
        }
    }
}

#[system]
pub(crate) fn read_keys(#[extra] keys: &Keys, #[extra] controls: &mut Controls) {
    // A tap can begin and end between two frames.
    let down = |key| keys.is_held(key) || keys.just_pressed(key);
    let letters = Vec2::new(keys.axis(Key::A, Key::D), keys.axis(Key::S, Key::W));
    let arrows = Vec2::new(keys.axis(Key::Left, Key::Right), keys.axis(Key::Down, Key::Up));
    *controls = Controls {
        course: (letters + arrows).normalize_or_zero(),
        launch: down(Key::Space),
        dash: [Key::LeftShift, Key::RightShift, Key::X].into_iter().any(down),
    };
}

/// A dash is shielded, and sets fire to whatever it passes through.
#[system]
pub(crate) fn fly(
    pilot: &mut Pilot,
    engine: &mut Engine,
    position: &Position,
    velocity: &mut Velocity,
    heading: &mut Heading,
    shield: &mut Option<Shield>,
    #[extra] controls: &Controls,
    delta: Delta,
    mut cx: Context<Arena>,
) {
    pilot.since_dash += delta.seconds();
    engine.course = controls.course;
    if controls.dash && pilot.dash_charge() >= 1.0 {
        pilot.since_dash = 0.0;
        *heading = controls.course.normalize_or(*heading);
        let shield = shield.get_or_insert(Shield { seconds: 0.0 });
        shield.seconds = shield.seconds.max(DASH_SECONDS + 0.25);
    }
    if pilot.since_dash < DASH_SECONDS {
        *velocity = *heading * DASH_SPEED;
        let to = *position + *velocity * delta.seconds();
        cx.post(Attack { to, ignites: true, ..Attack::around(*position, 26.0, Team::Player, 0.0) });
    }
}

/// A `Match` can look at other rows. It lends its own fields, so the two can never overlap.
#[system]
pub(crate) fn aim(mut it: Match<(&Pilot, &Position, &mut Gun), Arena>) {
    let Some((_, &position, _)) = it.fields() else { return };
    let nearest = it
        .iter::<(&Enemy, &Position, Option<&Velocity>, Without<Shield>)>()
        .map(|(_, &target, velocity, _)| (target - position, velocity.copied().unwrap_or_default()))
        .filter(|(offset, _)| offset.length() < GUN_RANGE)
        .min_by(|(a, _), (b, _)| a.length().total_cmp(&b.length()));

    let Some((_, _, gun)) = it.fields() else { return };
    gun.aim = nearest.and_then(|(offset, velocity)| {
        let flight_time = offset.length() / gun.bullet_speed;
        (offset + velocity * flight_time).try_normalize()
    });
}

#[system]
pub(crate) fn report_position(
    _: &Pilot,
    position: &Position,
    #[extra] player: &mut PlayerPosition,
) {
    *player = *position;
}

/// Without a moment's shield after each hit, one touch would kill within a few frames.
#[system]
pub(crate) fn grant_mercy(#[event] hit: &Hit, _: &Pilot, shield: &mut Option<Shield>) {
    if hit.team == Team::Player {
        *shield = Some(Shield { seconds: MERCY_SECONDS });
    }
}
