//! What `own`, `compose`, `leaf` and `alias` make a field match as, and how each is stored.

use crate::support::*;

#[derive(Mangle)]
struct Body {
    id: Id,
    health: Health,
}

fn body(id: u32) -> Body {
    Body { id: Id(id), health: Health(10) }
}

/// The bytes from the first `T` to the second.
fn stride<T: mangle_core::Identity>(registry: &Registry<impl Schema>) -> usize {
    let places: Vec<_> = registry.iter::<&T>().map(|at| std::ptr::from_ref(at).addr()).collect();
    places[1] - places[0]
}

#[test]
fn an_owned_field_matches_as_its_type_and_is_entered_to_any_depth() {
    #[derive(Mangle)]
    struct Inner(Thing);
    #[derive(Mangle)]
    struct Outer(#[mangle(own)] Inner, Thing);
    game!(types(Outer), systems(note_id));

    let mut registry = Registry::<Game>::default();
    let outer = registry.add(Outer(Inner(thing(1)), thing(2)));
    assert_eq!(frame(&mut registry), "1 2");
    assert_eq!(registry.peek::<&Inner>(outer).unwrap().0, thing(1));
}

#[test]
fn a_composed_field_gives_its_fields_to_the_parent_and_matches_as_nothing() {
    #[derive(Mangle)]
    struct Middle(#[mangle(compose)] Body, u8);
    #[derive(Mangle)]
    struct Ship(#[mangle(compose)] Middle, f32);
    game!(types(Ship));

    let mut registry = Registry::<Game>::default();
    let ship = registry.add(Ship(Middle(body(1), 2), 3.0));
    assert_eq!(registry.peek::<(&Id, &u8, &f32)>(ship), Some((&1, &2, &3.0)));
    assert_eq!(ids(&registry), [1]);
    assert_eq!(registry.iter::<&Body>().count() + registry.iter::<&Middle>().count(), 0);
}

#[test]
fn compose_works_in_owned_parts_and_variants() {
    #[derive(Mangle)]
    struct Part(u8, #[mangle(compose)] Body);
    #[derive(Mangle)]
    enum Slot {
        Full(u8, #[mangle(compose)] Body),
    }
    #[derive(Mangle)]
    struct Ship(Vec<Part>, Slot);
    game!(types(Ship));

    let mut registry = Registry::<Game>::default();
    registry.add(Ship(vec![Part(7, body(1))], Slot::Full(8, body(2))));
    let found: Vec<_> = registry.iter::<(&u8, &Id, &Health)>().collect();
    assert_eq!(found, [(&7, &1, &10), (&8, &2, &10)]);
}

#[test]
fn a_leaf_field_matches_as_its_type_and_is_never_entered() {
    #[derive(Mangle)]
    struct Shelf(#[mangle(leaf)] Thing, #[mangle(leaf)] Vec<Thing>, Bag);
    game!(types(Shelf));

    let mut registry = Registry::<Game>::default();
    let shelf = registry.add(Shelf(thing(1), things([2]), bag([3])));
    assert_eq!(ids(&registry), [3]);
    assert_eq!(registry.peek::<(&Thing, &Vec<Thing>)>(shelf), Some((&thing(1), &things([2]))));
}

#[test]
fn a_leaf_type_is_never_entered_wherever_it_is_used() {
    #[derive(Mangle)]
    #[mangle(leaf)]
    struct Sealed(Id);
    #[derive(Mangle)]
    struct Shelf(Sealed, Vec<Sealed>);
    game!(types(Shelf, Sealed));

    let mut registry = Registry::<Game>::default();
    registry.add(Shelf(Sealed(Id(1)), vec![Sealed(Id(2))]));
    let whole = registry.add(Sealed(Id(3)));
    assert_eq!(ids(&registry), []);
    assert!(registry.iter::<&Sealed>().map(|sealed| sealed.0).eq([Id(1), Id(3)]));
    assert_eq!(registry.get(whole).unwrap().0, Id(3));
}

#[test]
fn an_alias_matches_only_as_itself_and_arrives_unwrapped() {
    #[derive(Mangle)]
    struct Flagged(#[mangle(alias = Health)] i32);
    #[derive(Mangle)]
    struct Wrapped(Health);
    #[derive(Mangle)]
    struct Plain(i32);
    #[system]
    fn heal(health: &mut Health) {
        let inner: &mut i32 = health;
        *inner += 10;
    }
    game!(types(Flagged, Wrapped, Plain), systems(heal));

    let mut registry = Registry::<Game>::default();
    registry.add(Flagged(1));
    registry.add(Wrapped(Health(2)));
    registry.add(Plain(3));
    frame(&mut registry);
    assert_eq!(all::<Health>(&registry), [11, 12]);
    assert_eq!(all::<i32>(&registry), [3]);
}

#[test]
fn an_alias_is_never_entered() {
    #[derive(Alias)]
    struct Cargo(Thing);
    #[derive(Mangle)]
    struct Truck(Cargo, #[mangle(alias = Cargo)] Thing);
    game!(types(Truck));

    let mut registry = Registry::<Game>::default();
    let truck = registry.add(Truck(Cargo(thing(1)), thing(2)));
    assert_eq!(ids(&registry), []);
    assert_eq!(registry.peek::<(&Cargo, &Cargo)>(truck), Some((&thing(1), &thing(2))));
}

#[test]
fn each_field_is_a_dense_column_and_only_compose_splits_further() {
    #[derive(Mangle)]
    struct Hull(u16, u64);
    #[derive(Mangle)]
    struct Ship(#[mangle(compose)] Hull, Body, #[mangle(leaf)] Thing, #[mangle(alias = Id)] u32);
    game!(types(Ship));

    let mut registry = Registry::<Game>::default();
    registry.extend([1, 2].map(|id| Ship(Hull(0, 0), body(id), thing(id), id)));
    assert_eq!((stride::<u16>(&registry), stride::<u64>(&registry)), (2, 8));
    assert_eq!(stride::<Body>(&registry), size_of::<Body>());
    assert_eq!(stride::<Health>(&registry), size_of::<Body>());
    assert_eq!((stride::<Thing>(&registry), stride::<Id>(&registry)), (4, 4));
}
