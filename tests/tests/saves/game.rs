//! A game of chance in which whatever a save lost would soon show.

use std::fmt::Write;

use crate::support::*;

#[derive(Alias, Serialize, Deserialize, Clone, Debug)]
pub(crate) struct Position(Vec2);

#[derive(Alias, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub(crate) struct Health(i32);

#[derive(Mangle, Serialize, Deserialize, Clone, Debug)]
pub(crate) struct Body {
    position: Position,
    spin: f64,
}

#[derive(Mangle, Serialize, Deserialize, Clone, Debug)]
pub(crate) struct Turret {
    health: Health,
    aim: AnyHandle,
}

#[derive(Mangle, Serialize, Deserialize, Clone, Debug)]
pub(crate) struct Ship {
    #[mangle(compose)]
    body: Body,
    target: Option<Handle<Rock>>,
    turrets: Vec<Turret>,
}

#[derive(Mangle, Serialize, Deserialize, Clone, Debug)]
pub(crate) struct Rock {
    position: Position,
    health: Health,
}

#[derive(Mangle, Serialize, Deserialize, Clone, Debug, Default)]
pub(crate) struct Session {
    seed: Seed,
    /// The latest handles that were given out, dead or alive.
    known: Vec<AnyHandle>,
    /// What happened in this frame.
    log: String,
    steps: u32,
}

#[derive(Serialize, Deserialize, Clone)]
pub(crate) struct Hit {
    damage: i32,
    by: AnyHandle,
}

impl Session {
    fn roll(&mut self, sides: usize) -> usize {
        roll(&mut self.seed.0, sides)
    }

    fn pick(&mut self) -> AnyHandle {
        let index = self.roll(self.known.len() + 1);
        self.known.get(index).copied().unwrap_or_default()
    }

    fn meet(&mut self, handle: impl Into<AnyHandle>) {
        self.known.push(handle.into());
        self.known.drain(..self.known.len().saturating_sub(12));
    }
}

#[system(stage = Init)]
fn begin(#[extra] session: &mut Session, mut cx: Context<Game>) {
    session.meet(cx.append_deferred(Rock { position: Position(Vec2::ONE), health: Health(50) }));
}

#[system(stage = FixedUpdate)]
fn step(#[extra] session: &mut Session) {
    session.steps = session.steps.wrapping_add(1);
}

#[system(stage = FixedUpdate)]
fn drift(position: &mut Position, spin: Option<&mut f64>, delta: Delta) {
    *position += (position.perp() + 0.1) * delta.seconds();
    if let Some(spin) = spin {
        *spin = *spin * 1.001 + f64::from(position.x) / 3.0;
    }
}

#[system]
fn act(#[extra] session: &mut Session, mut cx: Context<Game>) {
    for _ in 0..session.roll(4) {
        let (one, other) = (session.pick(), session.pick());
        let position = Position(vec2(session.roll(99) as f32 / 7.0, -0.0));
        let hit = Hit { damage: session.roll(4) as i32, by: other };
        let delay = session.roll(8) as f32 / 7.0;
        match session.roll(9) {
            0 => session.meet(cx.append_deferred(Rock { position, health: Health(9) })),
            1 => {
                let turrets = vec![Turret { health: Health(6), aim: one }; session.roll(3)];
                let body = Body { position, spin: 0.1 };
                session.meet(cx.append_deferred(Ship { body, target: other.downcast(), turrets }));
            }
            2 => _ = cx.drop_deferred(one),
            3 | 4 => _ = write!(session.log, "{:?} ", cx.set_parent(one, other)),
            5 => _ = cx.remove_parent(one),
            6 => _ = write!(session.log, "{:?} ", cx.post_after(delay, hit)),
            7 => _ = write!(session.log, "{:?} ", cx.post_to_after(one, delay, hit)),
            _ => cx.post_down(one, hit),
        }
    }
}

#[system]
fn suffer(
    #[event] hit: &Hit,
    health: &mut Health,
    #[extra] session: &mut Session,
    mut cx: Context<Game>,
) {
    _ = write!(session.log, "{:?} hit {:?} {} ", hit.by, cx.handle(), hit.by.is::<Ship>());
    *health = health.saturating_sub(hit.damage);
    if *health <= 0 {
        cx.detach();
    }
}

/// It runs before the hits of its frame, so a save holds changes that it has yet to see.
#[system(stage = First)]
fn notice(#[changed] health: &Health, _: Root, row: AnyHandle, #[extra] session: &mut Session) {
    _ = write!(session.log, "{row:?} has {health} ");
}

#[derive(Schema)]
#[mangle(types(Ship, Rock), extra(Session), systems(begin, step, drift, act, suffer, notice))]
pub(crate) struct Game;

pub(crate) fn new_game(seed: u64) -> Registry<Game> {
    let mut game = Registry::new(Session { seed: Seed(seed), ..Session::default() });
    game.set_fixed_step(0.013 + (seed % 5) as f32 / 300.0);
    game
}

/// Plays the frames with these numbers, and returns what could be seen after each.
pub(crate) fn play(game: &mut Registry<Game>, frames: std::ops::Range<usize>) -> Vec<String> {
    let frame = |frame: usize| {
        game.extra_mut().log.clear();
        if frame.is_multiple_of(23) {
            game.set_game_time_paused(frame % 69 == 23);
        }
        game.process(roll(&mut (frame as u64), 50) as f32 / 997.0).unwrap();
        observe(game)
    };
    frames.map(frame).collect()
}

/// All that the ordinary API shows. Floats print so that any two differ.
pub(crate) fn observe(game: &Registry<Game>) -> String {
    let mut seen = format!("{:?} {:?} {:?}\n", game.extra(), game.game_time(), game.fixed_step());
    for handle in game.handles::<Ship>() {
        let ship = game.get(handle).unwrap();
        let body = (ship.body.position, ship.body.spin);
        _ = writeln!(seen, "{handle:?} {body:?} {:?} {:?}", ship.target, ship.turrets);
    }
    for handle in game.handles::<Rock>() {
        let rock = game.get(handle).unwrap();
        _ = writeln!(seen, "{handle:?} {:?} {:?}", rock.position, rock.health);
    }
    for root in game.parents() {
        let family: Vec<_> = game.descendants(root).map(|it| (it, game.parent(it))).collect();
        _ = writeln!(seen, "{root:?} {} {family:?}", root.is::<Ship>());
    }
    let alive: Vec<_> = game.extra().known.iter().map(|&it| game.contains(it)).collect();
    seen + &format!("{alive:?}")
}
