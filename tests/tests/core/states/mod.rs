//! States: their systems, their changes and their rows.

mod model;
mod pausing;
mod saving;

use mangle_core::Error;
use mangle_core::prelude::*;

#[state]
#[derive(Copy)]
enum Screen {
    Title,
    Level(u8),
    #[state(pauses)]
    Paused,
    Confirm,
}

use Screen::{Confirm, Level, Paused, Title};

#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
struct Log(Vec<String>);

#[data]
struct Thing {
    state: InState<Screen>,
}

#[data]
struct Holder {
    things: Vec<Thing>,
}

#[data]
#[mangle(transient)]
struct Button(InState<Screen>);

#[system(on_enter = Screen::Title | Screen::Level(_) | Screen::Paused | Screen::Confirm)]
fn entered(#[extra] screen: &States<Screen>, #[extra] log: &mut Log, mut cx: Context<Game>) {
    log.0.push(format!("+{:?}", screen.current()));
    cx.append_deferred(Thing { state: InState(*screen.current()) });
}

#[system(on_exit = Screen::Title | Screen::Level(_) | Screen::Paused | Screen::Confirm)]
fn exited(#[extra] screen: &States<Screen>, #[extra] log: &mut Log) {
    log.0.push(format!("-{:?}", screen.current()));
}

#[system(when = Screen::Level(1..))]
fn play(#[extra] log: &mut Log) {
    log.0.push("play".into());
}

#[system(stage = Render)]
fn hud(#[extra] log: &mut Log) {
    log.0.push("hud".into());
}

#[system]
fn menu(#[extra] log: &mut Log) {
    log.0.push("menu".into());
}

#[derive(Schema)]
#[mangle(types(Thing, Holder, Button), extra(Log), states(Screen), systems(entered, exited, play))]
#[mangle(systems(during(Screen::Level(_) => hud), when(Screen::Paused | Screen::Confirm => menu)))]
struct Game;

fn screen(registry: &mut AnyRegistry) -> &mut States<Screen> {
    registry.extra_of_mut().unwrap()
}

/// Runs a frame, and returns what was logged since the last.
fn frame<R: Schema>(registry: &mut Registry<R>, seconds: f32) -> String {
    registry.process(seconds).unwrap();
    std::mem::take(&mut registry.extra_of_mut::<Log>().unwrap().0).join(" ")
}

fn in_level<R: Schema<Extra: Default>>() -> Registry<R> {
    let mut registry = Registry::default();
    screen(&mut registry).set(Level(1));
    assert!(frame(&mut registry, 0.0).starts_with("+Level(1)"));
    registry
}

#[test]
fn a_state_takes_its_rows_children_and_parts_with_it() {
    let mut registry = in_level::<Game>();
    let things = [Level(1), Level(2)].map(|state| Thing { state: InState(state) });
    let [parent, later] = things.clone().map(|thing| registry.add(thing));
    let [child, holder] = [(); 2].map(|()| registry.add(Holder { things: things.to_vec() }));
    registry.set_parent(child, parent).unwrap();

    screen(&mut registry).set(Title);
    assert_eq!(frame(&mut registry, 0.0), "-Level(1) +Title");
    assert!(!registry.contains(parent) && !registry.contains(child) && registry.contains(later));
    assert!(registry.get(holder).unwrap().things.iter().map(|it| it.state.0).eq([Level(2)]));
}

#[test]
fn a_restart_leaves_nothing_that_receivers_of_dropped_make() {
    #[system(when = Screen::Level(_))]
    fn score(#[event] _: &Dropped, #[extra] log: &mut Log) {
        log.0.push("kill".into());
    }
    #[system]
    fn burst(#[event] _: &Dropped, _: &Fragile, mut cx: Context<Game>) {
        cx.append_deferred(Button(InState(Level(1))));
    }
    #[derive(Mangle)]
    struct Fragile;
    #[derive(Mangle)]
    struct Barrel(Fragile, InState<Screen>);
    #[derive(Schema)]
    #[mangle(plugins(Game), types(Barrel), systems(score, burst))]
    struct Bursting;

    let mut registry = in_level::<Bursting>();
    registry.add(Barrel(Fragile, InState(Level(1))));
    screen(&mut registry).set(Level(1));
    assert_eq!(frame(&mut registry, 0.0), "-Level(1) +Level(1) play hud");
    assert_eq!((registry.len::<Barrel>(), registry.len::<Button>()), (0, 0));
}

#[test]
fn a_change_in_a_fixed_step_applies_before_the_next_at_any_frame_rate() {
    #[system(stage = FixedUpdate, when = Screen::Level(_))]
    fn advance(#[extra] screen: &mut States<Screen>, #[extra] log: &mut Log) {
        log.0.push("step".into());
        match *screen.current() {
            Level(3) => screen.push(Paused),
            Level(number) => screen.set(Level(number + 1)),
            _ => unreachable!(),
        }
    }
    #[system(on_enter = Screen::Level(2))]
    fn skip(#[extra] screen: &mut States<Screen>) {
        screen.set(Level(3));
    }
    #[derive(Schema)]
    #[mangle(extra(Log), states(Screen), systems(advance, skip, exited))]
    struct Stepping;

    for frames in [1, 2, 6, 24] {
        let mut registry = Registry::<Stepping>::default();
        screen(&mut registry).set(Level(1));
        (0..frames).for_each(|_| registry.process(0.1 / frames as f32).unwrap());
        assert_eq!(frame(&mut registry, 0.0), "step -Level(1) -Level(2) step");
    }
}

#[test]
fn endless_changes_are_an_error_and_a_failure_completes_its_change() {
    #[system(on_enter = Screen::Confirm)]
    fn again(#[extra] screen: &mut States<Screen>) {
        screen.push(Confirm);
        screen.pop();
    }
    #[system(on_exit = Screen::Level(_))]
    fn fail() -> SystemResult {
        Err("no".into())
    }
    #[derive(Schema)]
    #[mangle(plugins(Game), systems(again, fail))]
    struct Faulty;

    let mut registry = in_level::<Faulty>();
    screen(&mut registry).set(Title);
    assert_eq!(registry.process(0.0).unwrap_err().to_string(), "system `fail` failed: no");
    assert!(registry.iter::<&InState<Screen>>().eq(&[InState(Title)]));
    screen(&mut registry).set(Confirm);
    assert!(matches!(registry.process(0.0), Err(Error::EndlessStateChanges { .. })));
    registry.process(0.0).unwrap();
}

#[test]
fn enums_coexist_and_their_systems_bind_fields() {
    #[state]
    enum Weather {
        Sun,
        #[default]
        Rain,
    }
    #[derive(Mangle)]
    struct Plant(u32);
    #[system(on_enter = Screen::Level(_), when = Weather::Rain)]
    fn water(height: &mut u32) {
        *height += 1;
    }
    #[derive(Schema)]
    #[mangle(plugins(Game), types(Plant), states(Weather), systems(water))]
    struct Garden;

    let mut registry = in_level::<Garden>();
    assert!(registry.extra_of::<States<Weather>>().unwrap().is(Weather::Rain));
    registry.extend((0..100).map(|_| Plant(0)));
    for weather in [Weather::Rain, Weather::Sun] {
        registry.extra_of_mut::<States<Weather>>().unwrap().set(weather);
        registry.process(0.0).unwrap();
        screen(&mut registry).set(Level(1));
        registry.process(0.0).unwrap();
        assert!(registry.iter::<&u32>().all(|&height| height == 1));
    }
}

#[test]
fn a_frozen_game_enters_its_first_state_and_holds_other_changes() {
    let mut registry = Registry::<Game>::default();
    registry.set_frozen(true);
    assert_eq!(frame(&mut registry, 0.1), "+Title");
    screen(&mut registry).set(Level(0));
    assert_eq!(frame(&mut registry, 0.1), "");
    registry.step_frames(1);
    assert_eq!(frame(&mut registry, 0.1), "-Title +Level(0) hud");
}
