//! The player's ship.

use crate::missiles::Launcher;
use crate::prelude::*;

const GUN_RANGE: f32 = 480.0;
const DASH_SPEED: f32 = 1150.0;
const DASH_SECONDS: f32 = 0.17;
const DASH_RECHARGE: f32 = 1.4;
const MERCY_SECONDS: f32 = 0.9;

/// What the player can do, with the default bindings.
#[derive(Action)]
pub enum Act {
    #[bind(WASD, ARROWS, LeftStick, TouchStick)]
    Fly,
    #[bind(Key::Space, GamepadButton::RightTrigger, GamepadButton::RightBumper, TouchButton)]
    Missiles,
    #[bind(
        Key::LeftShift,
        Key::X,
        GamepadButton::LeftTrigger,
        GamepadButton::LeftBumper,
        TouchButton
    )]
    Dash,
    #[bind(Key::Escape, Key::P, GamepadButton::Start, TouchButton.at(0.88, 0.68))]
    Pause,
    #[bind(Key::R)]
    Restart,
}

/// What the player or the autopilot asks of the ship.
#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
pub struct Controls {
    pub course: Vec2,
    pub launch: bool,
    pub dash: bool,
}

/// Where the player was last seen: extra data, so that enemies needn't look it up.
#[derive(Alias, Clone, Default, Serialize, Deserialize)]
pub struct PlayerPosition(pub Vec2);

#[data]
pub struct Pilot {
    since_dash: f32,
}

impl Pilot {
    /// Reaches 1 when the next dash is ready.
    pub fn dash_charge(&self) -> f32 {
        (self.since_dash / DASH_RECHARGE).min(1.0)
    }
}

#[data]
pub struct Player {
    #[mangle(compose)]
    pub ship: Ship,
    pilot: Pilot,
    gun: Gun,
    launcher: Launcher,
    barrel: Barrel,
    bubble: Bubble,
}

impl Player {
    pub fn new(position: Vec2) -> Self {
        Self {
            ship: Ship::new(position, Team::Player, looks::PLAYER, 100.0, Engine::new(320.0, 11.0)),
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
            barrel: Barrel::new("images/barrel.png", 0.35, -7.0),
            bubble: Bubble::new(80.0),
        }
    }
}

#[system]
pub fn read_controls(#[extra] actions: &Actions, #[extra] controls: &mut Controls) {
    // A tap can begin and end between two frames.
    let [launch, dash] =
        [Act::Missiles, Act::Dash].map(|it| actions.is_held(it) || actions.just_pressed(it));
    *controls = Controls { course: actions.vector(Act::Fly), launch, dash };
}

/// An event: the player has begun a dash.
pub struct Dashed(pub Vec2);

/// A dash is shielded, and sets fire to whatever it passes through.
#[system]
pub fn fly(
    pilot: &mut Pilot,
    engine: &mut Engine,
    transform: &mut Transform2d,
    velocity: &mut Velocity,
    shield: &mut Option<Shield>,
    #[extra] controls: &Controls,
    delta: Delta,
    mut cx: Context<Arena>,
) {
    pilot.since_dash += delta.seconds();
    engine.course = controls.course;
    if controls.dash && pilot.dash_charge() >= 1.0 {
        pilot.since_dash = 0.0;
        transform.rotation =
            controls.course.try_normalize().map_or(transform.rotation, Vec2::to_angle);
        cx.post(Dashed(transform.position));
        let shield = shield.get_or_insert(Shield { seconds: 0.0 });
        shield.seconds = shield.seconds.max(DASH_SECONDS + 0.25);
    }
    if pilot.since_dash < DASH_SECONDS {
        *velocity = transform.forward() * DASH_SPEED;
        let (from, to) = (transform.position, transform.position + *velocity * delta.seconds());
        cx.post(Attack { to, ignites: true, ..Attack::around(from, 26.0, Team::Player, 0.0) });
    }
}

/// The compiler checks that a `Query` can't reach what the system writes.
#[system]
pub fn aim(
    _: &Pilot,
    transform: &Transform2d,
    gun: &mut Gun,
    targets: Query<(&Enemy, &Transform2d, Option<&Velocity>, Without<Shield>)>,
) {
    let nearest = targets
        .iter()
        .map(|(_, target, velocity, _)| {
            (target.world_position() - transform.position, velocity.copied().unwrap_or_default())
        })
        .filter(|(offset, _)| offset.length() < GUN_RANGE)
        .min_by(|(a, _), (b, _)| a.length().total_cmp(&b.length()));
    gun.aim = nearest.and_then(|(offset, velocity)| {
        let flight_time = offset.length() / gun.bullet_speed;
        (offset + velocity * flight_time).try_normalize()
    });
}

#[system]
pub fn report_position(_: &Pilot, transform: &Transform2d, #[extra] player: &mut PlayerPosition) {
    *player = transform.position;
}

/// Without a moment's shield after each hit, one touch would kill within a few frames.
#[system]
pub fn grant_mercy(#[event] hit: &Hit, _: &Pilot, shield: &mut Option<Shield>) {
    if hit.team == Team::Player {
        *shield = Some(Shield { seconds: MERCY_SECONDS });
    }
}
