//! A game with one of everything.

pub(crate) use mangle_core::prelude::*;
pub(crate) use mangle_transform::{Transform2d, Transform3d};
pub(crate) use mangle_tween::prelude::*;

pub(crate) const STEP: f32 = 1.0 / 60.0;

#[data(alias)]
#[derive(Default)]
pub(crate) struct Heat(pub(crate) f32);

#[data]
#[derive(Default)]
#[serde(default)]
pub(crate) struct Thing {
    pub(crate) transform: Transform2d,
    pub(crate) slide: Tween<Position2d>,
    pub(crate) heat: Heat,
    pub(crate) warm: Option<Tween<Heat>>,
    pub(crate) parts: Vec<Thing>,
    pub(crate) timer: Timer,
    pub(crate) other_timer: Timer,
    pub(crate) timers: Vec<Timer>,
}

#[data]
pub(crate) struct Top(pub(crate) Transform3d, pub(crate) Tween<Rotation3d>);

#[data]
#[derive(Default)]
pub(crate) struct Log {
    /// The kind of each event, and its tag.
    pub(crate) events: Vec<(char, u32)>,
    /// The first thing's heat in the last `Render`.
    pub(crate) drawn: f32,
    /// How often a fixed step, and an `Update`, saw that a `timer` had just finished.
    pub(crate) seen: [u32; 2],
}

#[system]
fn slid(#[event] event: &TweenFinished<Position2d>, #[extra] log: &mut Log) {
    log.events.push(('p', event.tag));
}

#[system]
fn warmed(#[event] event: &TweenFinished<Heat>, #[extra] log: &mut Log) {
    log.events.push(('h', event.tag));
}

#[system]
fn rang(#[event] event: &TimerFinished, #[extra] log: &mut Log) {
    log.events.push(('t', event.tag));
}

#[system(stage = Render)]
fn draw(heats: Query<&Heat>, #[extra] log: &mut Log) -> SystemResult {
    log.drawn = heats.first().copied().unwrap_or_default();
    if log.drawn < -100.0 { Err("too cold to draw".into()) } else { Ok(()) }
}

#[system(stage = FixedUpdate | Update)]
fn watch(timer: &Timer, #[extra] log: &mut Log, cx: Context<Game>) {
    log.seen[usize::from(cx.stage() == Stage::Update)] += u32::from(timer.just_finished());
}

#[derive(Schema)]
#[mangle(types(Thing, Top), extra(Log), plugins(TweenPlugin))]
#[mangle(systems(tween::<Heat>, slid, warmed, rang, draw, watch))]
pub(crate) struct Game;

pub(crate) fn game_of(thing: Thing) -> (Registry<Game>, Handle<Thing>) {
    let mut registry = Registry::<Game>::default();
    let row = registry.add(thing);
    (registry, row)
}

/// A game whose one thing has a heat of 10.
pub(crate) fn warming(tween: Tween<Heat>) -> Registry<Game> {
    game_of(Thing { heat: Heat(10.0), warm: Some(tween), ..Thing::default() }).0
}

pub(crate) fn run(registry: &mut Registry<Game>, steps: u32) {
    (0..steps).for_each(|_| registry.process(STEP).unwrap());
}

pub(crate) fn heat(registry: &Registry<Game>) -> f32 {
    *registry.iter::<&Heat>().next().unwrap()
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
}
