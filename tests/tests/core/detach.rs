//! Removing the part that matched.

use std::ops::ControlFlow;

use crate::support::*;

#[system]
fn detach_even<R: Schema>(id: &Id, mut cx: Context<R>) {
    if id % 2 == 0 {
        cx.detach();
    }
}

#[test]
fn vec_elements_go_before_the_next_system_and_the_rest_keep_their_order() {
    game!(types(Bag), systems(detach_even, note_id));

    let mut registry = Registry::<Game>::default();
    registry.extend([bag([2, 1, 4, 6, 3, 5, 8]), bag([10]), bag([7])]);
    assert_eq!(frame(&mut registry), "1 3 5 7");
    assert_eq!(registry.len::<Bag>(), 3);
}

#[test]
fn only_the_nearest_vec_element_or_option_payload_goes() {
    #[derive(Mangle)]
    struct Rack(Vec<Option<Thing>>, Option<Vec<Thing>>, Vec<[Thing; 2]>);
    game!(types(Rack), systems(detach_even));

    let mut registry = Registry::<Game>::default();
    let pairs = [[3, 6], [5, 7]].map(|ids| ids.map(thing)).into();
    let rack = registry.add(Rack(vec![Some(thing(2)), Some(thing(1))], Some(things([4])), pairs));
    frame(&mut registry);
    let Rack(slots, list, pairs) = registry.remove(rack).unwrap();
    assert_eq!((slots, list), (vec![None, Some(thing(1))], Some(vec![])));
    assert_eq!(pairs, [[thing(5), thing(7)]]);
}

#[test]
fn with_no_such_container_the_row_is_dropped() {
    #[derive(Mangle)]
    struct Fixed(Box<[Thing; 1]>);
    game!(types(Thing, Fixed), systems(detach_even, note_id));

    let mut registry = Registry::<Game>::default();
    registry.extend(things([1, 2]));
    registry.extend([3, 4].map(|id| Fixed(Box::new([thing(id)]))));
    assert_eq!(frame(&mut registry), "1 2 3 4");
    assert_eq!(ids(&registry), [1, 3]);
}

#[test]
fn a_part_stays_until_the_system_has_finished_its_container() {
    #[system]
    fn shed(mut it: Match<&Id, Game>) {
        it.detach();
        it.detach();
        let report = format!("{}/{}", it.fields().copied().unwrap(), it.iter::<&Id>().count());
        it.extra_mut().note(report);
    }
    game!(types(Bag), systems(shed));

    let mut registry = Registry::<Game>::default();
    registry.extend([bag([1, 2]), bag([3])]);
    assert_eq!(frame(&mut registry), "1/3 2/3 3/1");
    assert_eq!(ids(&registry), []);
}

#[test]
fn a_subtree_goes_with_its_root_and_nobody_hears_dropped() {
    game!(types(Node), systems(detach_even, note_dropped));

    let mut registry = Registry::<Game>::default();
    registry
        .add(node(1, [node(2, [node(3, []), node(4, [])]), node(5, [node(6, []), node(7, [])])]));
    assert_eq!(frame(&mut registry), "");
    assert_eq!(ids(&registry), [1, 5, 7]);
}

#[test]
fn a_detached_part_is_destroyed_once() {
    #[derive(Mangle)]
    struct Part(Id, Token);
    #[derive(Mangle)]
    struct Rack(Vec<Part>, Option<Part>);
    game!(types(Rack), systems(detach_even));

    let ledger = Ledger::default();
    let part = |id| Part(Id(id), ledger.token(id));
    let mut registry = Registry::<Game>::default();
    registry.add(Rack((1..=3).map(part).collect(), Some(part(4))));
    frame(&mut registry);
    assert_eq!(ledger.destroyed(), [2, 4]);
    drop(registry);
    assert_eq!(ledger.destroyed(), [1, 2, 3, 4]);
}

#[test]
fn a_detach_that_is_waiting_follows_its_part_when_a_receiver_detaches_others() {
    #[system]
    fn shed_three(mut it: Match<&Id, Game>) -> SystemResult {
        if it.fields() == Some(&3) {
            it.detach();
            it.emit(Ping)?;
        }
        Ok(())
    }
    #[system]
    fn shed_one(#[event] _: &Ping, id: &Id, mut cx: Context<Game>) {
        if *id == 1 {
            cx.detach();
        }
    }
    game!(types(Bag), systems(shed_three, shed_one));

    let mut registry = Registry::<Game>::default();
    registry.add(bag(1..=5));
    frame(&mut registry);
    assert_eq!(ids(&registry), [2, 4, 5]);
}

#[test]
fn a_walk_that_stops_early_still_detaches() {
    game!(types(Bag));

    let mut registry = Registry::<Game>::default();
    registry.add(bag(1..=3));
    let stopped = registry.walk::<&Id>(|_, mut cx| {
        cx.detach();
        ControlFlow::Break(())
    });
    assert!(stopped.unwrap());
    assert_eq!(ids(&registry), [2, 3]);
}
