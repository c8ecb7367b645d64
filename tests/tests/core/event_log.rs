//! The log of events.

use mangle_core::inspect::EventLog;
use mangle_core::{Error, MAX_EVENT_DEPTH};

use crate::support::*;

#[derive(serde::Serialize)]
struct Hit(u8);
struct Echo;

#[system]
fn shout(_: &Id, mut cx: Context<Game>) {
    cx.post_up(cx.handle(), Hit(3));
    cx.post_after(0.0, "late");
}

#[system]
fn absorb(#[event] _: &Hit, _: &Id, mut cx: Context<Game>) {
    cx.stop_event();
}

#[system]
fn echo(#[event] _: &Echo, mut world: World<Game>) -> Result<(), Error> {
    world.emit(Echo)
}

game!(types(Thing), systems(shout, absorb, echo));

fn logging() -> Registry<Game> {
    let mut registry = Registry::<Game>::default();
    registry.set_logging_events(true);
    registry
}

#[test]
fn events_are_logged_however_they_are_sent_and_whether_or_not_they_are_heard() {
    let mut registry = logging();
    let row = AnyHandle::from(registry.add(thing(1)));
    registry.process(0.1).unwrap();
    registry.emit_to(AnyHandle::default(), Hit(4)).unwrap();
    registry.process(0.1).unwrap();
    registry.set_logging_events(false);
    registry.process(0.1).unwrap();

    let log = &*registry.event_log_mut();
    let lines = log.events().map(|event| {
        let value = event.value.as_ref().and_then(|value| value.as_i64());
        (event.frame, &*log.kinds()[event.kind].name, event.target, value)
    });
    let expected = [
        (1, "Hit", Some(row), Some(3)),
        (1, "Hit", Some(AnyHandle::default()), Some(4)),
        (2, "&str", None, None),
        (2, "Hit", Some(row), Some(3)),
    ];
    assert_eq!(lines.collect::<Vec<_>>(), expected);
}

#[test]
fn the_oldest_go_first_and_a_muted_kind_is_only_counted() {
    let mut registry = logging();
    registry.emit(Ping).unwrap();
    (0..EventLog::CAPACITY).for_each(|_| registry.emit(Hit(0)).unwrap());
    assert!(registry.event_log().events().map(|it| it.kind).eq([1; EventLog::CAPACITY]));

    registry.event_log_mut().clear();
    registry.event_log_mut().set_muted(1, true);
    registry.emit(Hit(0)).unwrap();
    let log = registry.event_log_mut();
    assert_eq!((log.events().len(), log.kinds()[1].count), (0, 1));
}

#[test]
fn logging_leaves_the_limit_of_depth_as_it_is() {
    let mut registry = logging();
    assert!(matches!(registry.emit(Echo), Err(Error::EventDepth { .. })));
    assert_eq!(registry.event_log().events().len(), MAX_EVENT_DEPTH + 1);
    assert!(registry.is_logging_events());
}
