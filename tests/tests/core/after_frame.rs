//! Work that waits for the whole registry, and what `AnyRegistry` does for it.

use std::ops::ControlFlow;

use mangle_core::Error;

use crate::support::*;

fn note(word: &'static str) -> impl FnOnce(&mut AnyRegistry) -> SystemResult + Send {
    move |registry| {
        let rows: usize = registry.row_counts().map(|(_, rows)| rows).sum();
        registry.extra_of_mut::<Log>().unwrap().note(format!("{word}{rows}"));
        Ok(())
    }
}

#[system]
fn ask<R: Schema>(#[event] word: &&'static str, mut cx: Context<R>) {
    cx.after_frame(note(word));
}

#[test]
fn it_runs_in_order_after_the_last_stage_and_after_each_init_and_shutdown_stage() {
    #[system(stage = PreInit)]
    fn early(mut cx: Context<Game>) {
        cx.post("init");
    }
    #[system(stage = Init)]
    fn spawn(mut cx: Context<Game>) {
        cx.append_deferred(thing(1));
        cx.post("a");
    }
    #[system(stage = First)]
    fn first(mut world: World<Game>) {
        world.after_frame(note("b"));
        world.after_frame(note("c"));
    }
    #[system(stage = Last)]
    fn last(mut cx: Context<Game>) {
        cx.append_deferred(thing(2));
        cx.exit();
    }
    #[system(stage = Shutdown)]
    fn end(mut cx: Context<Game>) {
        cx.post("end");
    }
    game!(types(Thing), systems(ask, early, spawn, first, note_id, last, end));

    assert_eq!(frame(&mut Registry::<Game>::default()), "init0 a1 1 b2 c2 end2");
}

#[test]
fn it_runs_when_a_call_from_outside_ends() {
    #[system(stage = Render)]
    fn draw(mut cx: Context<Game>) {
        cx.post("run");
    }
    game!(types(Thing), systems(ask, draw));

    let mut registry = Registry::<Game>::default();
    let row = registry.add(thing(1));
    registry.emit("emit").unwrap();
    registry.emit_up(row, "up").unwrap();
    registry.run(Stage::Render, 0.0).unwrap();
    assert_eq!(registry.extra_mut().take(), "emit1 up1 run1");
    let log = log_of(&mut registry, |registry| {
        registry.walk::<&Id>(|_, mut cx| {
            cx.after_frame(note("walk"));
            ControlFlow::Continue(())
        })
    });
    assert_eq!(log, "walk1");
}

#[test]
fn emit_runs_it_whether_or_not_the_schema_is_known() {
    game!(types(Thing), systems(ask));

    let mut registry = Registry::<Game>::default();
    let row = registry.add(thing(1));
    let erased: &mut AnyRegistry = &mut registry;
    erased.emit("all").unwrap();
    erased.emit_to(row, "one").unwrap();
    assert_eq!(registry.extra_mut().take(), "all1 one1");
}

#[test]
fn a_panic_in_it_leaves_later_work_running() {
    #[system]
    fn fail(#[event] _: &Ping, mut cx: Context<Game>) {
        cx.after_frame(|_| panic!("as planned"));
    }
    game!(systems(ask, fail));

    let mut registry = Registry::<Game>::default();
    let erased: &mut AnyRegistry = &mut registry;
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| erased.emit(Ping))).is_err());
    erased.emit("later").unwrap();
    assert_eq!(registry.extra_mut().take(), "later0");
}

#[test]
fn work_that_asks_for_more_gets_it_next_time() {
    #[system]
    fn again(#[event] _: &Ping, #[extra] log: &mut Log, mut cx: Context<Game>) {
        log.note("ping");
        cx.after_frame(|registry| Ok(registry.emit(Ping)?));
    }
    game!(systems(again));

    let mut registry = Registry::<Game>::default();
    assert_eq!(heard(&mut registry, Ping), "ping ping");
    assert_eq!(heard(&mut registry, ()), "ping");
}

#[test]
fn an_error_names_the_system_and_later_work_waits() {
    #[system]
    fn load(#[event] _: &Ping, mut cx: Context<Game>) {
        cx.after_frame(|_| Err("no such level".into()));
        cx.after_frame(|_| panic!("nor this one"));
        cx.post("later");
    }
    struct Saver;
    impl System<Game> for Saver {
        type Signature = ();
        type Event = u8;
        const STAGE: Option<Stage> = None;

        fn receive(_: &u8, mut it: Match<(), Game>) -> SystemResult {
            it.after_frame(|_| Err("no room".into()));
            Ok(())
        }
    }
    game!(systems(ask, load, Saver));

    let mut registry = Registry::<Game>::default();
    assert_eq!(registry.emit(Ping).unwrap_err().to_string(), "system `load` failed: no such level");
    assert_eq!(panic_of(|| registry.emit(())), "nor this one");
    assert_eq!(heard(&mut registry, ()), "later0");
    assert_eq!(registry.emit(1_u8).unwrap_err().to_string(), "system `Saver` failed: no room");
}

#[test]
fn any_registry_reaches_rows_events_and_extra_data() {
    game!(types(Thing), systems(note_ping, note_dropped));

    let mut typed = Registry::<Game>::default();
    let [first, second] = chain(&mut typed, [1, 2]);
    let registry: &mut AnyRegistry = &mut typed;
    registry.emit(Ping).unwrap();
    registry.emit_to(second, Ping).unwrap();
    assert_eq!(registry.parent(second), Some(first.into()));
    assert_eq!(format!("{registry:?}"), "Registry { Thing: 2 }");
    assert!(registry.extra_of::<Log>().is_some() && registry.extra_of::<u8>().is_none());
    registry.clear();
    assert!(!registry.contains(first));
    assert_eq!(typed.extra_mut().take(), "ping1 ping2 ping2 -1 -2");
}

#[test]
fn a_world_is_lent_for_the_schema_or_a_plugin_and_no_other() {
    #[derive(Schema)]
    #[mangle(plugin, types(Thing))]
    struct Things;
    #[derive(Schema)]
    #[mangle(types(Thing))]
    struct Other;
    game!(types(Bag), plugins(Things), systems(note_ping));

    let mut registry = Registry::<Game>::default();
    registry.add(bag([1]));
    let added = registry.with_world(|mut world: World<Things>| {
        world.post(Ping);
        world.append_deferred(thing(2))
    });
    assert!(registry.contains(added.unwrap()));
    assert_eq!(registry.extra_mut().take(), "ping1");
    let error = registry.with_world(|_: World<Other>| panic!("it isn't lent")).unwrap_err();
    assert!(matches!(error, Error::WrongSchema { expected: "Game", found: "Other", .. }));
}

#[test]
fn what_a_receiver_of_restored_asks_for_is_done_at_once_but_not_without_end() {
    #[system]
    fn rewind_again(#[event] _: &mangle_core::Restored, mut cx: Context<Game>) {
        cx.after_frame(|registry| {
            registry.extra_of_mut::<Log>().unwrap().note("again");
            let snapshot = registry.snapshot()?;
            Ok(registry.restore(&snapshot)?)
        });
    }
    game!(systems(rewind_again));

    let mut registry = Registry::<Game>::default();
    let snapshot = registry.snapshot().unwrap();
    registry.restore(&snapshot).unwrap();
    assert_eq!(registry.extra_mut().take(), "again");
}

#[test]
fn a_snapshot_from_between_the_init_stages_has_each_run_once() {
    #[derive(Mangle, Default)]
    #[mangle(transient)]
    struct Outside {
        snapshot: mangle_core::Snapshot,
        runs: [u8; 2],
    }
    #[system(stage = Init)]
    fn begin(#[extra] runs: &mut [u8; 2], mut cx: Context<Game>) {
        runs[0] += 1;
        cx.after_frame(|registry| {
            let snapshot = registry.snapshot()?;
            registry.extra_of_mut::<Outside>().unwrap().snapshot = snapshot;
            Ok(())
        });
    }
    #[system(stage = PostInit)]
    fn finish(#[extra] runs: &mut [u8; 2]) {
        runs[1] += 1;
    }
    #[derive(Schema)]
    #[mangle(systems(begin, finish), extra(Outside))]
    struct Game;

    let (mut first, mut fresh) = (Registry::<Game>::default(), Registry::<Game>::default());
    first.process(0.1).unwrap();
    fresh.restore(&first.extra().snapshot).unwrap();
    fresh.process(0.1).unwrap();
    assert_eq!(fresh.extra().runs, [1, 1]);
}

#[test]
fn an_errand_can_take_back_an_exit() {
    #[system]
    fn quit(mut cx: Context<Game>) {
        cx.exit();
        cx.after_frame(|registry| {
            assert!(registry.cancel_exit() && !registry.cancel_exit());
            Ok(())
        });
    }
    game!(systems(quit));

    let mut registry = Registry::<Game>::default();
    registry.process(0.1).unwrap();
    assert!(registry.is_running());
    registry.shutdown().unwrap();
    assert!(!registry.is_running() && !registry.cancel_exit());
}
