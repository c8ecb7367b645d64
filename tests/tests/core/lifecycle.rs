//! `Added` and `Dropped`.

use crate::support::*;

#[test]
fn a_row_and_its_parts_hear_of_each_way_it_arrives_and_goes() {
    game!(types(Node), systems(note_added, note_dropped, drop_target));

    let mut registry = Registry::<Game>::default();
    let first = registry.add(node(1, [node(2, [])]));
    let second = registry.add(node(3, []));
    registry.extend([node(4, []), node(5, [])]);
    assert_eq!(registry.extra_mut().take(), "+1 +2 +3 +4 +5");
    registry.remove(first);
    registry.emit(Kill(second.into())).unwrap();
    registry.clear();
    assert_eq!(frame(&mut registry), "-1 -2 -3 -5 -4");
}

#[test]
fn the_row_is_there_while_it_hears_either_and_remove_returns_its_last_state() {
    #[system]
    fn bump(#[event] _: &AnyEvent, mut it: Match<&mut Id, Game>) {
        assert!(it.contains(it.handle()));
        *it.fields().unwrap() += 10;
    }
    game!(types(Thing), systems(bump));

    let mut registry = Registry::<Game>::default();
    let row = registry.add(thing(1));
    assert_eq!(registry.remove(row), Some(thing(21)));
}

#[test]
fn work_that_their_receivers_queue_takes_effect_in_the_same_call() {
    #[system]
    fn split(#[event] _: &Dropped, id: &Id, mut cx: Context<Game>) {
        assert!(!cx.drop_deferred(cx.handle()), "it is going already");
        cx.append_deferred(thing(id * 2));
        cx.append_deferred(thing(id * 2 + 1));
    }
    #[system]
    fn reject_small(#[event] _: &Added, id: &Id, mut cx: Context<Game>) {
        if *id < 4 {
            cx.drop_deferred(cx.handle());
        }
    }
    game!(types(Thing), systems(split, reject_small));

    let mut registry = Registry::<Game>::default();
    let first = registry.add(thing(1));
    assert!(!registry.contains(first));
    assert_eq!(ids(&registry), [4, 5, 6, 7]);
}

#[test]
fn clear_tells_all_rows_before_any_goes_and_calls_off_what_they_queue() {
    #[system]
    fn cling(#[event] _: &Dropped, mut it: Match<&Id, Game>) {
        let rows = it.len::<Thing>();
        it.extra_mut().note(rows);
        it.append_deferred(thing(9));
    }
    game!(types(Thing), systems(cling));

    let mut registry = Registry::<Game>::default();
    registry.extend(things(1..=3));
    registry.clear();
    assert_eq!(frame(&mut registry), "3 3 3");
    assert_eq!(ids(&registry), []);
}

#[test]
fn a_receiver_without_fields_hears_once_for_each_row_of_any_type() {
    #[system]
    fn count(#[event] _: &Added, #[extra] log: &mut Log, cx: Context<Game>) {
        log.note(cx.handle().is::<Bag>());
    }
    game!(types(Thing, Bag), systems(count));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    registry.add(bag([2, 3]));
    assert_eq!(frame(&mut registry), "false true");
}
