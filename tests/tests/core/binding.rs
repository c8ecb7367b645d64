//! Which field each entry of a signature binds.

use crate::support::*;

#[derive(Alias)]
struct HomePort(u32);

#[test]
fn matching_is_by_type_and_not_by_spelling() {
    mod other {
        #[derive(mangle_core::Alias)]
        pub(super) struct Health(pub(super) i32);
    }
    type Hp = Health;
    #[derive(Mangle)]
    struct Renamed(Hp);
    #[derive(Mangle)]
    struct Qualified(crate::support::Health);
    #[derive(Mangle)]
    struct Namesake(other::Health);
    #[system]
    fn note(hp: &Hp, #[extra] log: &mut Log) {
        log.note(hp);
    }
    game!(types(Renamed, Qualified, Namesake), systems(note));

    let mut registry = Registry::<Game>::default();
    registry.add(Renamed(Health(1)));
    registry.add(Qualified(Health(2)));
    registry.add(Namesake(other::Health(3)));
    assert_eq!(frame(&mut registry), "1 2");
    assert_eq!(all::<other::Health>(&registry), [3]);
}

#[test]
fn each_entry_needs_a_field_of_its_own() {
    #[derive(Mangle)]
    struct Pair(Id, Id);
    #[system]
    fn swap(a: &mut Id, b: &mut Id) {
        std::mem::swap(a, b);
    }
    game!(types(Thing, Pair), systems(swap));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(9));
    registry.add(Pair(Id(1), Id(2)));
    frame(&mut registry);
    assert!(registry.iter::<(&Id, &Id)>().eq([(&2, &1)]));
}

#[test]
fn required_entries_bind_before_optional_ones() {
    #[system]
    fn note(id: Option<&Id>, needed: &Id, #[extra] log: &mut Log) {
        log.note(format!("{id:?} {needed}"));
    }
    game!(types(Thing), systems(note));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    assert_eq!(frame(&mut registry), "None 1");
}

#[test]
fn an_exact_type_binds_before_a_stand_in_even_one_with_the_right_name() {
    #[derive(Mangle)]
    struct Both {
        id: Option<Id>,
        exact: Id,
    }
    game!(types(Both), systems(note_id));

    let mut registry = Registry::<Game>::default();
    registry.add(Both { id: Some(Id(1)), exact: Id(2) });
    assert_eq!(frame(&mut registry), "2");
    assert!(registry.iter::<(&Id, &Id)>().eq([(&2, &1)]));
}

#[test]
fn the_name_of_the_entry_wins_and_then_the_name_of_the_type() {
    #[derive(Mangle)]
    struct Ferry {
        last: HomePort,
        home_port: HomePort,
        next: HomePort,
    }
    #[system]
    fn by_entry(next: &HomePort, #[extra] log: &mut Log) {
        log.note(next);
    }
    #[system]
    fn by_type(port: &HomePort, #[extra] log: &mut Log) {
        log.note(port);
    }
    #[system]
    fn named_entry_first(port: &HomePort, home_port: &HomePort, next: &HomePort) {
        assert_eq!((*port, *home_port, *next), (1, 2, 3));
    }
    game!(types(Ferry), systems(by_entry, by_type, named_entry_first));

    let mut registry = Registry::<Game>::default();
    registry.add(Ferry { last: HomePort(1), home_port: HomePort(2), next: HomePort(3) });
    assert_eq!(frame(&mut registry), "3 2");
}

#[test]
fn entries_and_fields_that_are_left_pair_up_in_order() {
    #[derive(Mangle)]
    struct Route {
        first: Id,
        named: Id,
        last: Id,
    }
    #[system]
    fn note(named: &Id, a: &Id, b: &Id, #[extra] log: &mut Log) {
        log.note(format!("{named} {a} {b}"));
    }
    game!(types(Route), systems(note));

    let mut registry = Registry::<Game>::default();
    registry.add(Route { first: Id(1), named: Id(2), last: Id(3) });
    assert_eq!(frame(&mut registry), "2 1 3");
}

#[test]
fn a_match_never_spans_an_owner_and_its_part_but_both_can_match() {
    #[derive(Mangle)]
    struct Ship(Id, Health, Thing);
    #[derive(Mangle)]
    struct Raft(Health, Thing);
    game!(types(Ship, Raft));

    let mut registry = Registry::<Game>::default();
    registry.add(Ship(Id(1), Health(10), thing(2)));
    registry.add(Raft(Health(20), thing(3)));
    assert!(registry.iter::<(&Id, &Health)>().eq([(&1, &10)]));
    assert_eq!(ids(&registry), [1, 2, 3]);
}
