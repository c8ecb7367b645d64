//! Events for rows that are waiting for the flush.

use std::rc::Rc;

use mangle_core::Value;

use crate::support::*;

struct Script(fn(&mut World<Game>) -> SystemResult);

#[derive(serde::Serialize, serde::Deserialize)]
struct Give(u32);

#[system]
fn obey(#[event] script: &Script, mut world: World<Game>) -> SystemResult {
    script.0(&mut world)
}

/// A row whose id is 50 or more stops a travelling gift, and one of 40 doubles it.
#[system]
fn take(#[event] give: &Give, id: &Id, #[extra] log: &mut Log, mut cx: Context<Game>) {
    log.note(format!("{id}:{}", give.0));
    match *id {
        40 => _ = cx.replace_event(Give(give.0 * 2)),
        50.. => _ = cx.stop_event(),
        _ => {}
    }
}

#[system]
fn once(#[event] _: &Ping, #[extra] log: &mut Log) {
    log.note("once");
}

#[system]
fn note_token(#[event] token: &Token, id: &Id, #[extra] log: &mut Log) {
    log.note(format!("{id}:token{}", token.number));
}

game!(
    types(Thing, Node),
    events(Give),
    systems(obey, take, once, note_ping, note_token, note_added, note_dropped)
);

/// Runs a script in a registry with a chain of two things, 1 above 2.
#[track_caller]
fn played(script: fn(&mut World<Game>) -> SystemResult) -> String {
    let mut registry = Registry::<Game>::default();
    chain(&mut registry, [1, 2]);
    registry.extra_mut().take();
    heard(&mut registry, Script(script))
}

fn old(world: &World<Game>, index: usize) -> Handle<Thing> {
    world.handles::<Thing>().nth(index).unwrap()
}

#[test]
fn every_kind_of_targeted_event_is_heard_in_order_once_the_rows_are_there() {
    let log = played(|world| {
        let (a, b) =
            (world.append_deferred(thing(10)), world.append_deferred(node(20, [node(21, [])])));
        world.post_to(b, Give(5));
        world.post_up(a, Give(6));
        world.post_down(b, Give(7));
        world.emit_to(a, Give(1))?;
        world.emit_up(b, Give(2))?;
        world.emit_down(a, Give(3))?;
        let four = Value::of(&Give(4))?;
        Ok(world.reflect().emit(Some(a.into()), "Give", &four)?)
    });
    assert_eq!(log, "+10 +20 +21 10:1 20:2 10:3 10:4 20:5 21:5 10:6 20:7 21:7");
}

#[test]
fn a_row_that_is_dropped_in_the_same_flush_hears_its_events_first() {
    let log = played(|world| {
        let [a, b] = [10, 11].map(|id| world.append_deferred(thing(id)));
        world.drop_deferred(b);
        [a, b, a, b].into_iter().zip(1..).for_each(|(row, gift)| world.post_to(row, Give(gift)));
        Ok(())
    });
    assert_eq!(log, "+10 +11 11:2 11:4 -11 10:1 10:3");
}

#[test]
fn an_event_on_its_way_down_goes_on_from_each_new_row_as_it_was_there() {
    let log = played(|world| {
        let [doubler, stopper, below_doubler, below_stopper] =
            [40, 50, 10, 11].map(|id| world.append_deferred(thing(id)));
        world.set_parent(doubler, old(world, 0))?;
        world.set_parent(stopper, old(world, 1))?;
        world.set_parent(below_doubler, doubler)?;
        world.set_parent(below_stopper, stopper)?;
        Ok(world.emit_down(old(world, 0), Give(3))?)
    });
    assert_eq!(log, "1:3 2:3 +40 +50 +10 +11 50:3 40:3 10:6");
}

#[test]
fn receivers_without_fields_hear_an_event_that_waits_on_its_way_once() {
    let log = played(|world| {
        let middle = world.append_deferred(thing(10));
        world.set_parent(middle, old(world, 0))?;
        world.set_parent(old(world, 1), middle)?;
        world.post_up(old(world, 1), Ping);
        world.post_down(old(world, 0), Ping);
        Ok(())
    });
    assert_eq!(log, "ping2 once ping1 +10 ping10 ping1 once ping10 ping2");
}

#[test]
fn a_replacement_waits_in_place_of_the_event() {
    let mut registry = Registry::<Game>::default();
    registry.add(thing(40));
    let script = Script(|world| {
        let [a, b] = [10, 11].map(|id| world.append_deferred(thing(id)));
        [a, b].into_iter().try_for_each(|row| world.set_parent(row, old(world, 0)))?;
        world.post_down(old(world, 0), Give(1));
        Ok(())
    });
    assert_eq!(heard(&mut registry, script), "+40 40:1 +10 +11 10:2 11:2");
}

#[test]
fn posts_from_walks_receivers_of_added_and_delays_are_heard() {
    #[system]
    fn breed(#[event] _: &Added, id: &Id, mut cx: Context<Game>) {
        if *id < 3 {
            let next = cx.append_deferred(thing(id + 1));
            cx.post_to(next, Ping);
            cx.post_to_after(next, 0.0, Ping);
        }
    }
    game!(types(Thing), systems(breed, note_ping));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    assert_eq!(registry.extra_mut().take(), "ping2 ping3");
    assert_eq!(frame(&mut registry), "ping2 ping3");
    let walk = |registry: &mut Registry<Game>| {
        registry.walk::<&Id>(|_, mut cx| {
            let row = cx.append_deferred(thing(9));
            cx.post_to(row, Ping);
            std::ops::ControlFlow::Break(())
        })
    };
    assert_eq!(log_of(&mut registry, walk), "ping9");
}

/// Leaves a queued row with a token waiting for it, by way of a receiver that fails.
fn after_an_error(ledger: &Ledger) -> Registry<Game> {
    let mut registry = Registry::<Game>::default();
    let outcome = registry.with_world(|mut world: World<Game>| {
        let [row, child] = [1, 2].map(|id| world.append_deferred(thing(id)));
        world.set_parent(child, row).unwrap();
        world.post_down(row, ledger.token(7));
        world.post(Script(|_| Err("no".into())));
    });
    assert!(outcome.is_err() && ledger.destroyed().is_empty());
    registry
}

#[test]
fn an_event_stays_with_its_queued_row_through_an_error_and_is_destroyed_once() {
    let ledger = Ledger::default();
    assert_eq!(frame(&mut after_an_error(&ledger)), "+1 +2 1:token7 2:token7");
    assert_eq!(ledger.destroyed(), [7]);

    let ledger = Ledger::default();
    let mut registry = after_an_error(&ledger);
    registry.clear();
    assert_eq!((frame(&mut registry), ledger.destroyed()), (String::new(), vec![7]));

    let ledger = Ledger::default();
    drop(after_an_error(&ledger));
    assert_eq!(ledger.destroyed(), [7]);
}

#[test]
fn an_event_that_waits_is_never_touched_on_another_thread() {
    /// Not `Send`. It owns no memory, so that a memory checker sees no leak.
    struct Local(std::marker::PhantomData<Rc<()>>);
    impl Drop for Local {
        fn drop(&mut self) {
            panic!("it was destroyed on another thread");
        }
    }
    #[system]
    fn send(#[event] _: &Ping, mut world: World<Game>) -> SystemResult {
        let row = world.append_deferred(thing(1));
        world.emit_to(row, Local(std::marker::PhantomData))?;
        Err("no".into())
    }
    #[system]
    fn hear(#[event] _: &Local, _: &Id, #[extra] log: &mut Log) {
        log.note("heard");
    }
    game!(types(Thing), systems(send, hear, note_id));

    let mut registry = Registry::<Game>::default();
    assert!(registry.emit(Ping).is_err());
    assert_eq!(std::thread::spawn(move || frame(&mut registry)).join().unwrap(), "1");
}

#[test]
fn calls_that_keep_failing_with_an_event_waiting_do_not_grow_the_arena() {
    #[system]
    fn fail(#[extra] log: &mut Log, mut cx: Context<Game>) {
        log.note(cx.arena().allocated_bytes());
        let row = cx.append_deferred(thing(1));
        cx.post_to(row, [0_u8; 1000]);
        cx.post(Script(|_| Err("no".into())));
    }
    #[system]
    fn obey(#[event] _: &Script) -> SystemResult {
        Err("no".into())
    }
    game!(types(Thing), systems(fail, obey));

    let mut registry = Registry::<Game>::default();
    (0..200).for_each(|_| assert!(registry.process(0.0).is_err()));
    let log = registry.extra_mut().take();
    assert!(log.split(' ').all(|bytes| bytes.parse::<usize>().unwrap() < 20_000), "{log}");
}

#[test]
fn a_receiver_that_panics_loses_only_its_own_event() {
    #[system]
    fn choke(#[event] _: &Token, id: &Id) {
        assert_ne!(*id, 2, "choked");
    }
    game!(types(Thing), systems(choke, note_token));

    let (mut registry, ledger) = (Registry::<Game>::default(), Ledger::default());
    let top = registry.add(thing(1));
    let send = |mut world: World<Game>| {
        for id in [2, 3] {
            let child = world.append_deferred(thing(id));
            world.set_parent(child, top).unwrap();
        }
        // Both children wait for the same value.
        world.post_down(top, ledger.token(7));
    };
    assert!(panic_of(|| registry.with_world(send)).contains("choked"));
    assert!(ledger.destroyed().is_empty());
    assert_eq!((frame(&mut registry), ledger.destroyed()), ("1:token7 3:token7".into(), vec![7]));
}

#[test]
fn a_waiting_event_is_heard_before_a_snapshot_or_a_restore_and_in_a_frozen_game() {
    #[system]
    fn grow(#[event] give: &Give, id: &mut Id) {
        *id += give.0;
    }
    #[system]
    fn spawn(#[event] _: &Ping, mut world: World<Game>) -> SystemResult {
        let row = world.append_deferred(thing(1));
        world.emit_to(row, Give(10))?;
        Err("no".into())
    }
    game!(types(Thing), systems(grow, spawn));

    let mut registry = Registry::<Game>::default();
    assert!(registry.emit(Ping).is_err());
    let snapshot = registry.snapshot().unwrap();
    assert!(registry.emit(Ping).is_err());
    registry.restore(&snapshot).unwrap();
    assert_eq!(ids(&registry), [11]);

    // The new row has the handle of the one that the restore took away.
    registry.set_frozen(true);
    assert!(registry.emit(Ping).is_err());
    frame(&mut registry);
    assert_eq!(ids(&registry), [11, 11]);
}
