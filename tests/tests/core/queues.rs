//! Deferred appends and drops.

use crate::support::*;

/// Has [`obey`] run a piece of a test as a system would.
struct Script(fn(&mut World<Game>));

#[system]
fn obey(#[event] script: &Script, mut world: World<Game>) {
    script.0(&mut world);
}

game!(types(Thing, Node), systems(obey, note_added, note_dropped));

fn with_things(ids: std::ops::Range<u32>) -> Registry<Game> {
    let mut registry = Registry::<Game>::default();
    registry.extend(things(ids));
    registry.extra_mut().take();
    registry
}

#[test]
fn an_append_gives_its_handle_at_once_and_its_row_after_the_flush() {
    game!(types(Thing));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    let mut handles = Vec::new();
    let walk = registry.walk::<&Id>(|_, mut cx| {
        handles.extend((10..60).map(|id| (id, cx.append_deferred(thing(id)))));
        std::ops::ControlFlow::Continue(())
    });
    walk.unwrap();
    assert_eq!(registry.len::<Thing>(), 51);
    assert!(handles.iter().all(|(id, handle)| registry.peek::<&Id>(*handle) == Some(id)));
}

#[test]
fn a_pending_row_cannot_be_seen() {
    let mut registry = with_things(0..0);
    let script = Script(|world| {
        let pending = world.append_deferred(thing(1));
        assert!(!world.contains(pending) && !world.is_dropping(pending));
        assert!(world.get(pending).is_none() && world.peek::<&Id>(pending).is_none());
        assert_eq!((world.len::<Thing>(), world.iter::<&Id>().count()), (0, 0));
    });
    assert_eq!(heard(&mut registry, script), "+1");
}

#[test]
fn drop_deferred_is_true_only_the_first_time_for_a_live_or_pending_row() {
    let mut registry = with_things(0..1);
    let script = Script(|world| {
        let live = world.handles::<Thing>().next().unwrap();
        for row in [live, world.append_deferred(thing(1))] {
            assert!(!world.is_dropping(row));
            assert!(world.drop_deferred(row) && world.is_dropping(row));
            assert!(!world.drop_deferred(row));
        }
        assert!(world.contains(live));
        assert!(!world.drop_deferred(AnyHandle::default()));
    });
    assert_eq!(heard(&mut registry, script), "+1 -0 -1");
    assert_eq!(ids(&registry), []);
}

#[test]
fn queued_work_takes_effect_in_the_order_recorded() {
    let mut registry = with_things(0..3);
    let script = Script(|world| {
        let a = world.append_deferred(thing(10));
        world.drop_deferred(a);
        world.append_deferred(thing(11));
        world.append_deferred(node(20, []));
        let c = world.handles::<Thing>().next().unwrap();
        world.drop_deferred(c);
        world.append_deferred(thing(12));
    });
    assert_eq!(heard(&mut registry, script), "+10 -10 +11 +20 -0 +12");
    assert_eq!(ids(&registry), [11, 1, 2, 12, 20]);
}

#[test]
fn work_takes_effect_at_the_end_of_the_stage_and_not_before() {
    #[system]
    fn replace(id: &Id, mut cx: Context<Game>) {
        cx.drop_deferred(cx.handle());
        cx.append_deferred(thing(id + 10));
    }
    #[system]
    fn interrupt(mut world: World<Game>) -> SystemResult {
        Ok(world.emit(Ping)?)
    }
    #[system(stage = PostUpdate)]
    fn later(id: &Id, #[extra] log: &mut Log) {
        log.note(format!("later{id}"));
    }
    game!(types(Thing), systems(replace, interrupt, note_ping, note_id, later));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    assert_eq!(frame(&mut registry), "ping1 1 later11");
}

#[test]
fn each_fixed_step_sees_the_rows_of_the_one_before() {
    #[system(stage = FixedUpdate)]
    fn breed(id: &Id, mut cx: Context<Game>) {
        cx.append_deferred(thing(id + 1));
    }
    game!(types(Thing), systems(breed));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(0));
    registry.process(2.0 / 60.0).unwrap();
    assert_eq!(ids(&registry), [0, 1, 1, 2]);
}

#[test]
fn a_row_that_two_systems_and_two_of_its_parts_drop_goes_once() {
    #[derive(Mangle)]
    struct Ship(Token, Vec<Thing>);
    #[system]
    fn sink<const N: u8>(id: &Id, #[extra] log: &mut Log, mut cx: Context<Game>) {
        if *id == 2 {
            log.note(cx.drop_deferred(cx.handle()));
        }
    }
    game!(types(Ship), systems(sink<1>, sink<2>));

    let ledger = Ledger::default();
    let mut registry = Registry::<Game>::default();
    let ships = [1, 2, 3].map(|id| registry.add(Ship(ledger.token(id), things([id, id]))));
    assert_eq!(frame(&mut registry), "true false false false");
    assert!(registry.remove(ships[1]).is_none());
    assert_eq!((ledger.destroyed(), ids(&registry)), (vec![2], vec![1, 1, 3, 3]));
}
