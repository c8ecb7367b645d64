//! `each`, `iter` and `walk`.

use std::ops::ControlFlow::{Break, Continue};

use crate::support::*;

#[test]
fn every_kind_of_walk_has_the_order_of_a_system() {
    game!(types(Node, Thing), systems(note_id));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(6));
    registry.extend([node(1, [node(3, [node(4, [])])]), node(2, [node(5, [])])]);
    let (mut each, mut walk) = (Vec::new(), Vec::new());
    registry.each::<&Id>(|id| each.push(*id));
    let stopped = registry.walk::<&Id>(|id, _| {
        walk.push(*id);
        Continue(())
    });
    assert!(!stopped.unwrap());
    assert_eq!(frame(&mut registry), "1 2 3 4 5 6");
    assert_eq!([each, walk, ids(&registry)], [[1, 2, 3, 4, 5, 6]; 3]);
}

#[test]
fn an_iterator_can_be_folded_after_any_number_of_steps() {
    game!(types(Node, Bag));

    let mut registry = Registry::<Game>::default();
    registry.extend([node(1, [node(3, [])]), node(2, [])]);
    registry.add(bag([4, 5]));
    for taken in 0..=5 {
        let (mut iterator, mut seen) = (registry.iter::<&Id>(), Vec::new());
        seen.extend((0..taken).map(|_| *iterator.next().unwrap()));
        let (least, most) = iterator.size_hint();
        assert!((least..=most.unwrap_or(usize::MAX)).contains(&(5 - taken)));
        iterator.for_each(|id| seen.push(*id));
        assert_eq!(seen, [1, 2, 3, 4, 5]);
    }
}

#[test]
fn a_walk_queues_posts_uses_extra_data_and_stops_early() {
    game!(types(Thing), systems(note_ping));

    let mut registry = Registry::<Game>::default();
    registry.extend(things(1..=3));
    let stopped = registry.walk::<&mut Id>(|id, mut cx| {
        cx.extra_mut().note(*id);
        if *id == 1 {
            *id = 10;
            cx.post(Ping);
            return Continue(());
        }
        cx.drop_deferred(cx.handle());
        cx.append_deferred(thing(4));
        Break(())
    });
    assert!(stopped.unwrap());
    assert_eq!(registry.extra_mut().take(), "1 2 ping10 ping2 ping3");
    assert_eq!(ids(&registry), [10, 3, 4]);
}

#[test]
fn what_a_walk_in_a_system_queues_and_posts_waits_for_the_usual_time() {
    #[system]
    fn sweep(mut world: World<Game>) {
        let stopped = world.walk::<&Id>(|_, mut cx| {
            cx.drop_deferred(cx.handle());
            cx.post_to(cx.handle(), Ping);
            Break(())
        });
        world.extra_mut().note(stopped);
    }
    game!(types(Thing), systems(sweep, note_ping, note_id));

    let mut registry = Registry::<Game>::default();
    registry.extend(things([1, 2]));
    assert_eq!(frame(&mut registry), "true ping1 1 2");
    assert_eq!(ids(&registry), [2]);
}
