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
fn a_name_binds_before_an_exact_type_and_that_before_a_stand_in() {
    #[derive(Mangle)]
    struct Both {
        id: Option<Id>,
        exact: Id,
    }
    #[system]
    fn note_other(other: &Id, id: Option<&Id>, #[extra] log: &mut Log) {
        log.note(format!("{other}:{id:?}"));
    }
    game!(types(Both), systems(note_id, note_other));

    let mut registry = Registry::<Game>::default();
    registry.add(Both { id: Some(Id(1)), exact: Id(2) });
    registry.add(Both { id: None, exact: Id(3) });
    assert_eq!(frame(&mut registry), "1 2:Some(1) 3:None");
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
    fn named_entry_first(port: &HomePort, last: &HomePort, next: &HomePort) {
        assert_eq!((*last, *port, *next), (1, 2, 3));
    }
    game!(types(Ferry), systems(by_entry, by_type, named_entry_first));

    let mut registry = Registry::<Game>::default();
    registry.add(Ferry { last: HomePort(1), home_port: HomePort(2), next: HomePort(3) });
    assert_eq!(frame(&mut registry), "3 2");
}

#[test]
fn order_decides_where_the_entries_or_the_fields_have_no_names() {
    #[derive(Mangle)]
    struct Route {
        first: Id,
        named: Id,
        last: Id,
    }
    #[derive(Mangle)]
    struct Unnamed(Health, Health);
    #[system]
    fn note(_: &Id, _: &Id, named: &Id, #[extra] log: &mut Log) {
        log.note(named);
    }
    #[system]
    fn note_unnamed(b: &Health, a: Option<&Health>, #[extra] log: &mut Log) {
        log.note(format!("{b} {a:?}"));
    }
    game!(types(Route, Unnamed), systems(note, note_unnamed));

    let mut registry = Registry::<Game>::default();
    registry.add(Route { first: Id(1), named: Id(2), last: Id(3) });
    registry.add(Unnamed(Health(4), Health(5)));
    assert_eq!(frame(&mut registry), "2 4 Some(5)");
    assert!(registry.iter::<(&Id, &Id, &Id)>().eq([(&1, &2, &3)]));
}

#[test]
fn a_composed_field_is_named_by_the_way_to_it() {
    #[derive(Mangle)]
    struct Tether {
        #[mangle(compose)]
        head: Thing,
        #[mangle(compose)]
        tail: Thing,
    }
    #[system]
    fn by_outer(tail: &Id, head: &Id, #[extra] log: &mut Log) {
        log.note(format!("{head}-{tail}"));
    }
    #[system]
    fn by_both(tail_id: &Id, #[extra] log: &mut Log) {
        log.note(tail_id);
    }
    game!(types(Tether), systems(by_outer, by_both));

    let mut registry = Registry::<Game>::default();
    registry.add(Tether { head: thing(1), tail: thing(2) });
    assert_eq!(frame(&mut registry), "1-2 2");
    let explained = Registry::<Game>::explain().to_string();
    assert!(explained.contains("tail = tail.id, head = head.id"), "{explained}");
}

#[test]
fn an_owner_entry_that_names_the_way_to_its_match_gets_no_sibling() {
    #[derive(Mangle)]
    struct Plane {
        left: Thing,
        right: Thing,
    }
    #[system]
    fn note(id: &Id, #[owner] left: Option<&Thing>, #[extra] log: &mut Log) {
        log.note(format!("{id}:{:?}", left.map(|left| left.id.0)));
    }
    game!(types(Plane), systems(note));

    let mut registry = Registry::<Game>::default();
    registry.add(Plane { left: thing(1), right: thing(2) });
    assert_eq!(frame(&mut registry), "1:None 2:Some(1)");
}

#[test]
fn look_ups_and_owners_need_no_dimension_in_a_name() {
    #[derive(Alias)]
    struct Place2d(u32);
    #[derive(Mangle)]
    struct Cart {
        previous: Place2d,
        place: Place2d,
        load: Thing,
    }
    #[system]
    fn note(_: &Id, #[owner] owner: &Place2d, #[extra] log: &mut Log) {
        log.note(owner);
    }
    game!(types(Cart), systems(note));

    let mut registry = Registry::<Game>::default();
    let cart = registry.add(Cart { previous: Place2d(1), place: Place2d(2), load: thing(3) });
    assert_eq!(frame(&mut registry), "2");
    assert_eq!(registry.peek::<&Place2d>(cart), Some(&2));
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

#[test]
fn exhaustive_parameters_share_a_type_and_pass_over_what_is_set_aside() {
    #[derive(Mangle)]
    struct Hidden;
    #[derive(Alias)]
    struct Spare(Id);
    #[derive(Mangle)]
    struct Healthy(Id, Health, Spare, #[mangle(leaf)] Vec<Id>);
    #[derive(Mangle)]
    struct Counted(Option<Id>, u8);
    #[derive(Mangle)]
    struct Unseen(Id, Hidden);
    #[system]
    fn by_health(#[exhaustive] id: &Id, _: &Health, _: Without<Hidden>, #[extra] log: &mut Log) {
        log.note(id);
    }
    #[system]
    fn by_count(#[exhaustive] id: &Id, _: &u8, _: Without<Hidden>, #[extra] log: &mut Log) {
        log.note(id);
    }
    game!(types(Healthy, Counted, Unseen), systems(by_health, by_count));

    let mut registry = Registry::<Game>::default();
    registry.add(Healthy(Id(1), Health(0), Spare(Id(7)), vec![Id(8)]));
    registry.add(Counted(Some(Id(2)), 0));
    registry.add(Unseen(Id(9), Hidden));
    assert_eq!(frame(&mut registry), "1 2");
}
