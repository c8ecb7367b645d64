//! Systems that return `Err`.

use mangle_core::Error;

use crate::support::*;

#[system]
fn refuse_ping(#[event] _: &Ping) -> Result<(), &'static str> {
    Err("no")
}

#[track_caller]
fn failed_system<T: std::fmt::Debug>(result: Result<T, Error>) -> &'static str {
    match result.unwrap_err() {
        Error::System { system, .. } => system,
        other => panic!("{other}"),
    }
}

#[test]
fn an_error_stops_the_frame_and_comes_back_with_the_name_and_the_cause() {
    #[system]
    fn check(id: &Id, #[extra] log: &mut Log) -> Result<(), std::num::TryFromIntError> {
        log.note(id);
        u8::try_from(*id).map(drop)
    }
    #[system(stage = Last)]
    fn last(#[extra] log: &mut Log) {
        log.note("last");
    }
    game!(types(Thing), systems(check, note_id, last));

    let mut registry = Registry::<Game>::default();
    let [_, bad, _] = [1, 300, 3].map(|id| registry.add(thing(id)));
    let error = registry.process(0.0).unwrap_err();
    assert!(error.to_string().starts_with("system `check` failed: "), "{error}");
    assert!(std::error::Error::source(&error).unwrap().is::<std::num::TryFromIntError>());
    assert_eq!(registry.extra_mut().take(), "1 300");
    registry.remove(bad);
    assert_eq!(frame(&mut registry), "1 3 1 3 last");
}

#[test]
fn an_error_that_cannot_cross_threads_keeps_its_message() {
    #[system]
    fn fail() -> Result<(), Box<dyn std::error::Error>> {
        Err("local".into())
    }
    game!(systems(fail));

    let error = Registry::<Game>::default().process(0.0).unwrap_err();
    assert_eq!(error.to_string(), "system `fail` failed: local");
}

#[test]
fn an_error_passed_on_from_emit_names_the_receiver() {
    #[system]
    fn relay(mut world: World<Game>) -> SystemResult {
        Ok(world.emit(Ping)?)
    }
    game!(types(Thing), systems(relay, refuse_ping, note_ping));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    assert_eq!(failed_system(registry.process(0.0)), "refuse_ping");
    assert_eq!(registry.extra_mut().take(), "", "later receivers are skipped");
}

#[test]
fn an_emitter_can_handle_the_error_of_a_receiver_and_go_on() {
    #[system]
    fn try_it(mut world: World<Game>) {
        world.post(1_u8);
        let name = failed_system(world.emit(Ping));
        world.extra_mut().note(name);
    }
    #[system]
    fn hear(#[event] number: &u8, #[extra] log: &mut Log) {
        log.note(number);
    }
    game!(systems(try_it, refuse_ping, hear));

    assert_eq!(frame(&mut Registry::<Game>::default()), "refuse_ping 1");
}

#[system]
fn queue_and_fail<R: Stores<Thing>>(
    #[event] ledger: &Ledger,
    id: &Id,
    mut cx: Context<R>,
) -> SystemResult {
    cx.drop_deferred(cx.handle());
    cx.append_deferred(thing(id + 10));
    cx.post(Ping);
    cx.post(ledger.token(*id));
    Err("no".into())
}

#[test]
fn after_an_error_queued_work_waits_for_the_next_call_and_posts_are_discarded() {
    game!(types(Thing), systems(queue_and_fail, note_id, note_ping));

    let ledger = Ledger::default();
    let mut registry = Registry::<Game>::default();
    registry.extend(things([1, 2]));
    registry.emit(ledger.clone()).unwrap_err();
    assert_eq!(ids(&registry), [1, 2]);
    assert_eq!(frame(&mut registry), "2 11");
    assert_eq!(ledger.destroyed(), [1]);
}

#[test]
fn work_left_by_an_error_survives_adds_removes_and_shrinking_but_not_clear() {
    game!(types(Thing), systems(queue_and_fail, note_id));

    let mut registry = Registry::<Game>::default();
    let doomed = registry.add(thing(1));
    registry.emit(Ledger::default()).unwrap_err();
    assert_eq!(registry.remove(doomed), Some(thing(1)));
    registry.shrink_to_fit();
    registry.add(thing(2));
    assert_eq!(frame(&mut registry), "2 11");

    registry.emit(Ledger::default()).unwrap_err();
    registry.clear();
    registry.add(thing(3));
    assert_eq!(frame(&mut registry), "3");
}

#[system]
fn refuse_odd(#[event] _: &AnyEvent, id: &Id) -> Result<(), &'static str> {
    if id % 2 == 1 { Err("odd") } else { Ok(()) }
}

#[test]
fn add_remove_and_clear_do_their_job_and_hold_an_error_for_the_next_call() {
    game!(types(Thing), systems(refuse_odd, note_id));

    let mut registry = Registry::<Game>::default();
    let first = registry.add(thing(1));
    registry.extend(things([3, 4]));
    assert_eq!(failed_system(registry.process(0.0)), "refuse_odd");
    assert_eq!(frame(&mut registry), "1 3 4");

    assert_eq!(registry.remove(first), Some(thing(1)));
    assert_eq!(failed_system(registry.run(Stage::Update, 0.0)), "refuse_odd");
    registry.clear();
    assert_eq!(failed_system(registry.emit(Ping)), "refuse_odd");
    assert_eq!(frame(&mut registry), "");
}

#[test]
fn an_error_in_the_middle_of_a_flush_loses_no_work() {
    #[system(stage = Init)]
    fn populate(mut cx: Context<Game>) {
        let rows = [2, 3, 4].map(|id| cx.append_deferred(thing(id)));
        cx.drop_deferred(rows[1]);
    }
    game!(types(Thing), systems(populate, refuse_odd, note_id));

    let mut registry = Registry::<Game>::default();
    for _added_then_dropped in 0..2 {
        assert_eq!(failed_system(registry.process(0.0)), "refuse_odd");
    }
    assert_eq!(frame(&mut registry), "2 4");
}
