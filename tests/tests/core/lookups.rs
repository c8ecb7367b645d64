//! Storing rows, and finding them by handle.

use crate::support::*;

#[derive(Mangle, Debug, PartialEq)]
struct Ship {
    #[mangle(compose)]
    base: Thing,
    #[mangle(alias = Health)]
    hull: i32,
    name: String,
}

fn ship(id: u32) -> Ship {
    Ship { base: thing(id), hull: 10, name: format!("ship {id}") }
}

game!(types(Ship, Thing, Bag));

#[test]
fn remove_gives_the_whole_value_once_and_the_last_row_takes_its_place() {
    let mut registry = Registry::<Game>::default();
    let [a, b, c] = [1, 2, 3].map(|id| registry.add(ship(id)));
    assert_eq!(registry.remove(a), Some(ship(1)));
    assert_eq!(registry.remove(a), None);
    assert_eq!(ids(&registry), [3, 2]);
    assert!(registry.handles::<Ship>().eq([c, b]));
}

#[test]
fn len_counts_rows_of_one_type_and_no_parts() {
    let mut registry = Registry::<Game>::default();
    registry.extend((1..=4).filter(|id| id % 2 == 0).map(thing));
    registry.add(bag(5..9));
    assert_eq!([registry.len::<Ship>(), registry.len::<Thing>(), registry.len::<Bag>()], [0, 2, 1]);
    assert_eq!(format!("{registry:?}"), "Registry { Ship: 0, Thing: 2, Bag: 1 }");
}

#[test]
fn clear_drops_every_row_and_keeps_the_extra_data() {
    let mut registry = Registry::<Game>::default();
    registry.add(ship(1));
    registry.add(bag([2]));
    registry.extra_mut().note("kept");
    registry.clear();
    assert_eq!((ids(&registry), frame(&mut registry).as_str()), (vec![], "kept"));
}

#[test]
fn a_view_has_the_declared_names_and_types() {
    let mut registry = Registry::<Game>::default();
    registry.add(ship(1));
    let handle = registry.add(ship(2));
    let view = registry.get_mut(handle).unwrap();
    *view.base.id = Id(7);
    *view.hull -= 1;
    view.name.push('!');
    let view = registry.get(handle).unwrap();
    assert_eq!((view.base.id, view.hull, view.name.as_str()), (&Id(7), &9, "ship 2!"));
}

#[test]
fn with_mut_lends_the_whole_value_and_puts_it_back_even_after_a_panic() {
    let mut registry = Registry::<Game>::default();
    let handle = registry.add(ship(1));
    assert_eq!(registry.with_mut(handle, |whole| std::mem::replace(whole, ship(2))), Some(ship(1)));
    panic_of(|| {
        registry.with_mut(handle, |whole| {
            *whole = ship(3);
            panic!("midway");
        })
    });
    assert_eq!(registry.remove(handle), Some(ship(3)));
}

#[test]
fn find_and_peek_see_the_row_itself_and_not_what_it_owns() {
    let mut registry = Registry::<Game>::default();
    let (ship, bag) = (registry.add(ship(1)), registry.add(bag([2])));
    *registry.find::<&mut Health>(ship).unwrap() += 1;
    assert_eq!(registry.peek::<(&Id, &Health)>(ship), Some((&1, &11)));
    assert_eq!(registry.find::<&Id>(bag), None);
    assert_eq!(registry.peek::<&Id>(bag), None);
}

#[test]
fn find_pair_lends_two_different_rows_that_both_match() {
    let mut registry = Registry::<Game>::default();
    let (a, b) = (registry.add(ship(1)), registry.add(thing(2)));
    let (first, second) = registry.find_pair::<&mut Id, &mut Id>(a, b).unwrap();
    std::mem::swap(first, second);
    assert_eq!(ids(&registry), [2, 1]);
    assert!(registry.find_pair::<&mut Id, &mut Id>(a, AnyHandle::from(a)).is_none());
    assert!(registry.find_pair::<&Id, &Health>(a, b).is_none());
    registry.remove(b);
    assert!(registry.find_pair::<&Id, &Id>(a, b).is_none());
}

#[test]
fn after_reserve_that_many_adds_move_no_row() {
    let mut registry = Registry::<Game>::default();
    let first = registry.add(thing(0));
    registry.reserve::<Thing>(300);
    let place = std::ptr::from_ref(registry.get(first).unwrap().id);
    (1..=300).for_each(|id| _ = registry.add(thing(id)));
    assert!(std::ptr::eq(registry.get(first).unwrap().id, place));
}

#[test]
fn reserving_more_than_a_type_can_hold_panics_and_changes_nothing() {
    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    for additional in [(1 << 30) - 1, usize::MAX] {
        assert!(panic_of(|| registry.reserve::<Thing>(additional)).contains("at most"));
    }
    assert_eq!(ids(&registry), [1]);
}

#[test]
fn shrink_to_fit_keeps_rows_and_handles() {
    let mut registry = Registry::<Game>::default();
    let handles: Vec<_> = (0..50).map(|id| registry.add(ship(id))).collect();
    handles[..49].iter().for_each(|&handle| _ = registry.remove(handle));
    registry.shrink_to_fit();
    registry.add(ship(50));
    assert_eq!(registry.remove(handles[49]), Some(ship(49)));
    assert_eq!(ids(&registry), [50]);
}
