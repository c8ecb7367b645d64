//! Receivers that never stop sending or appending.

use mangle_core::{Error, MAX_EVENT_DEPTH};

use crate::support::*;

struct Pong;

#[track_caller]
fn assert_too_deep(result: Result<(), Error>, name: &str) {
    let error = result.unwrap_err();
    assert!(matches!(error, Error::EventDepth { .. }), "{error}");
    assert!(error.to_string().contains(name), "{error}");
}

#[test]
fn events_nest_to_exactly_the_stated_depth() {
    #[system]
    fn descend(#[event] left: &usize, mut it: Match<&Id, Game>) -> Result<(), Error> {
        if *left > 1 { it.emit(left - 1) } else { Ok(()) }
    }
    game!(types(Bag), systems(descend));

    let mut registry = Registry::<Game>::default();
    registry.add(bag([1]));
    assert_too_deep(registry.emit(MAX_EVENT_DEPTH + 1), "usize");
    registry.emit(MAX_EVENT_DEPTH).unwrap();
}

#[test]
fn receivers_that_answer_each_other_for_ever_end_in_an_error() {
    #[system]
    fn ping(#[event] _: &Ping, mut world: World<Game>) -> SystemResult {
        Ok(world.emit(Pong)?)
    }
    #[system]
    fn pong(#[event] _: &Pong, mut cx: Context<Game>) {
        cx.post(Ping);
        cx.post(Ping);
    }
    game!(systems(ping, pong));

    let mut registry = Registry::<Game>::default();
    assert_too_deep(registry.emit(Ping), "Ping");
    registry.process(0.0).unwrap();
}

#[test]
fn swallowing_the_depth_error_neither_hides_it_nor_hangs() {
    #[system]
    fn fork(#[event] _: &Ping, mut world: World<Game>) {
        _ = world.emit(Ping);
        _ = world.emit(Ping);
    }
    #[system]
    fn hear(#[event] _: &Pong, #[extra] log: &mut Log) {
        log.note("pong");
    }
    game!(systems(fork, hear));

    let mut registry = Registry::<Game>::default();
    assert_too_deep(registry.emit(Ping), "Ping");
    assert_eq!(heard(&mut registry, Pong), "pong");
}

#[test]
fn many_posts_side_by_side_are_not_deep() {
    #[system]
    fn flood(mut cx: Context<Game>) {
        (0..MAX_EVENT_DEPTH * 4).for_each(|_| cx.post(Ping));
    }
    #[system]
    fn count(#[event] _: &Ping, id: &mut Id) {
        *id += 1;
    }
    game!(types(Thing), systems(flood, count));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(0));
    frame(&mut registry);
    assert_eq!(ids(&registry), [MAX_EVENT_DEPTH as u32 * 4]);
}

#[test]
fn rows_that_append_a_successor_for_ever_end_in_an_error_and_the_rest_is_called_off() {
    #[system]
    fn breed(#[event] _: &Added, id: &Id, mut cx: Context<Game>) {
        cx.append_deferred(thing(id + 1));
    }
    game!(types(Thing), systems(breed));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(0));
    let error = registry.process(0.0).unwrap_err();
    let Error::EndlessAppends { event, appended, .. } = error else { panic!("{error}") };
    assert!(event.ends_with("Added") && appended.ends_with("Thing"), "{error}");
    let rows = registry.len::<Thing>();
    assert!(rows >= MAX_EVENT_DEPTH);
    frame(&mut registry);
    assert_eq!(registry.len::<Thing>(), rows);
}

#[test]
fn a_long_chain_of_drops_is_not_endless() {
    #[derive(Mangle)]
    struct Link(AnyHandle);
    #[system]
    fn pull(#[event] _: &Dropped, next: &AnyHandle, mut cx: Context<Game>) {
        cx.drop_deferred(*next);
    }
    game!(types(Link), systems(pull, drop_target));

    let mut registry = Registry::<Game>::default();
    let head = (0..1000).fold(AnyHandle::default(), |next, _| registry.add(Link(next)).into());
    registry.emit(Kill(head)).unwrap();
    assert_eq!(registry.len::<Link>(), 0);
}
