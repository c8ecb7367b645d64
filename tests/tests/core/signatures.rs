//! The forms that a signature takes.

use crate::support::*;

#[derive(Mangle)]
struct Courier {
    goal: Id,
    id: Id,
    health: Option<Health>,
}

game!(types(Courier, Thing));

fn couriers() -> Registry<Game> {
    let mut registry = Registry::<Game>::default();
    registry.add(Courier { goal: Id(10), id: Id(1), health: Some(Health(5)) });
    registry.add(Courier { goal: Id(20), id: Id(2), health: None });
    registry.add(thing(3));
    registry
}

#[test]
fn a_single_entry_of_each_kind_is_a_signature() {
    let registry = couriers();
    assert!(registry.iter::<&Id>().eq(&[1, 2, 3]));
    assert!(registry.iter::<Option<&Health>>().eq([Some(&5), None, None]));
    assert_eq!(registry.iter::<Without<Health>>().count(), 2);
    assert_eq!((registry.iter::<Root>().count(), registry.iter::<Live>().count()), (3, 3));
    assert_eq!(registry.iter::<AnyHandle>().filter(|row| row.is::<Courier>()).count(), 2);
}

#[test]
fn a_struct_gives_names_and_marks_what_it_writes() {
    #[derive(Signature)]
    struct Travel {
        #[mangle(mut)]
        id: Id,
        goal: Id,
        #[mangle(mut)]
        health: Option<Health>,
    }

    let mut registry = couriers();
    registry.each::<Travel>(|travel| {
        *travel.id += *travel.goal;
        travel.health.into_iter().for_each(|health| *health -= 1);
    });
    assert_eq!((ids(&registry), all::<Health>(&registry)), (vec![11, 22, 3], vec![4]));
}

#[test]
fn a_struct_without_mut_is_read_only_and_takes_filters_and_references() {
    #[derive(Signature)]
    struct Unhurt<'a> {
        goal: &'a Id,
        row: AnyHandle,
        _health: Without<Health>,
        _root: Root,
    }

    let registry = couriers();
    let found = registry.iter::<Unhurt>().map(|it| (*it.goal, it.row.is::<Thing>()));
    assert!(found.eq([(20, false), (3, true)]));
}

#[test]
fn a_generic_struct_serves_a_match() {
    #[derive(Signature)]
    struct Goal<T> {
        goal: T,
    }
    #[system]
    fn note(mut it: Match<Goal<Id>, Named>) {
        let goal = *it.fields().unwrap().goal;
        it.extra_mut().note(goal);
    }
    #[derive(Schema)]
    #[mangle(types(Courier), systems(note), extra(Log))]
    struct Named;

    let mut registry = Registry::<Named>::default();
    registry.add(Courier { goal: Id(10), id: Id(1), health: None });
    assert_eq!(frame(&mut registry), "10");
}
