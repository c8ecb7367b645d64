//! `#[owner]` parameters.

use crate::support::*;

#[system]
fn note_health(id: &Id, #[owner] health: &Health, #[extra] log: &mut Log) {
    log.note(format!("{id}:{health}"));
}

#[test]
fn the_nearest_owner_that_has_the_field_gives_it() {
    #[derive(Mangle)]
    struct Turret(Health, Thing);
    #[derive(Mangle)]
    struct Ship(Id, Health, Turret, Bag);
    game!(types(Ship, Bag), systems(note_health));

    let mut registry = Registry::<Game>::default();
    registry.add(Ship(Id(1), Health(100), Turret(Health(10), thing(2)), bag([3])));
    registry.add(Ship(Id(4), Health(200), Turret(Health(20), thing(5)), bag([6])));
    registry.add(bag([7]));
    assert_eq!(frame(&mut registry), "2:10 3:100 5:20 6:200");
}

#[test]
fn an_optional_owner_is_none_for_rows_and_sees_what_the_system_wrote_above() {
    #[system]
    fn accumulate(id: &mut Id, #[owner] parent: Option<&Id>) {
        *id += parent.unwrap_or(&1000);
    }
    game!(types(Node), systems(accumulate));

    let mut registry = Registry::<Game>::default();
    registry.add(node(1, [node(10, [node(100, [])]), node(20, [])]));
    frame(&mut registry);
    assert_eq!(ids(&registry), [1001, 1011, 1111, 1021]);
}

#[test]
fn the_field_that_the_match_is_owned_through_is_never_given() {
    #[derive(Mangle)]
    struct Shelf(Vec<Thing>, Bag);
    #[system]
    fn peek(id: &mut Id, #[owner] others: Option<&Vec<Thing>>, #[extra] log: &mut Log) {
        log.note(format!("{id}:{:?}", others.map(|others| others[0].id.0)));
    }
    game!(types(Shelf), systems(peek));

    let mut registry = Registry::<Game>::default();
    registry.add(Shelf(things([1]), bag([2])));
    assert_eq!(frame(&mut registry), "1:None 2:Some(1)");
}

#[test]
fn an_option_that_the_match_is_owned_through_does_not_stand_in() {
    #[derive(Mangle)]
    struct Hand(Option<Thing>);
    #[system]
    fn peek(_: &mut Id, #[owner] held: Option<&Thing>, #[extra] log: &mut Log) {
        log.note(held.is_some());
    }
    game!(types(Hand), systems(peek));

    let mut registry = Registry::<Game>::default();
    registry.add(Hand(Some(thing(1))));
    assert_eq!(frame(&mut registry), "false");
}

#[test]
fn an_owner_whose_option_is_none_is_passed_over() {
    #[derive(Mangle)]
    struct Turret(Option<Health>, Thing);
    #[derive(Mangle)]
    struct Ship(Option<Health>, Vec<Turret>);
    game!(types(Ship), systems(note_health));

    let mut registry = Registry::<Game>::default();
    let turrets = vec![Turret(Some(Health(10)), thing(1)), Turret(None, thing(2))];
    registry.add(Ship(Some(Health(100)), turrets));
    registry.add(Ship(None, vec![Turret(None, thing(3))]));
    assert_eq!(frame(&mut registry), "1:10 2:100");
}

#[test]
fn a_variant_can_be_the_owner() {
    #[derive(Mangle)]
    enum Mount {
        Armed(Health, Vec<Thing>),
        Bare(Thing),
    }
    #[derive(Mangle)]
    struct Ship(Health, [Mount; 2]);
    game!(types(Ship), systems(note_health));

    let mut registry = Registry::<Game>::default();
    registry.add(Ship(Health(100), [Mount::Armed(Health(10), things([1])), Mount::Bare(thing(2))]));
    assert_eq!(frame(&mut registry), "1:10 2:100");
}
