//! The kinds of item that `Mangle` and `Alias` take.

use crate::support::*;

#[test]
fn a_unit_struct_is_a_marker_that_filters() {
    #[derive(Mangle)]
    struct Hostile;
    #[derive(Mangle)]
    struct Wolf(Id, Hostile);
    #[system]
    fn note(id: &Id, _: &Hostile, #[extra] log: &mut Log) {
        log.note(id);
    }
    game!(types(Thing, Wolf), systems(note));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    registry.add(Wolf(Id(2), Hostile));
    assert_eq!(frame(&mut registry), "2");
}

#[test]
fn generics_match_for_each_concrete_type() {
    #[derive(Mangle)]
    struct Pack<T = Id, const N: usize = 1>
    where
        T: Send,
    {
        top: T,
        rest: [T; N],
    }
    game!(types(Pack, Pack<Health>, Pack<Thing, 2>, Pack<Id, 2>));

    let mut registry = Registry::<Game>::default();
    registry.add(Pack { top: Id(1), rest: [Id(0)] });
    registry.add(Pack { top: Health(2), rest: [Health(0)] });
    registry.add(Pack { top: thing(3), rest: [thing(4), thing(5)] });
    registry.add(Pack { top: Id(6), rest: [Id(7); 2] });
    assert_eq!(ids(&registry), [1, 3, 4, 5, 6]);
    assert_eq!(all::<Health>(&registry), [2]);
    assert_eq!(all::<[Id; 2]>(&registry), [[Id(7); 2]]);
    assert_eq!(registry.len::<Pack>(), 1);
}

#[test]
fn a_type_parameter_can_be_composed_or_held_in_a_variant() {
    #[derive(Mangle)]
    enum Either<A, B> {
        Left(A),
        Right { value: B },
    }
    #[derive(Mangle)]
    struct Tagged<T>(#[mangle(compose)] T, Either<Health, T>);
    game!(types(Tagged<Thing>));

    let mut registry = Registry::<Game>::default();
    let first = registry.add(Tagged(thing(1), Either::Left(Health(5))));
    registry.add(Tagged(thing(2), Either::Right { value: thing(3) }));
    assert_eq!(registry.peek::<&Id>(first), Some(&1));
    assert_eq!((ids(&registry), all::<Health>(&registry)), (vec![1, 2, 3], vec![5]));
}

#[test]
fn private_fields_are_open_to_every_system() {
    mod vault {
        #[derive(mangle_core::Mangle, Default)]
        pub(super) struct Vault {
            secret: super::Id,
        }
    }
    game!(types(vault::Vault), systems(note_id));

    let mut registry = Registry::<Game>::default();
    registry.add(vault::Vault::default());
    assert_eq!(frame(&mut registry), "0");
}

#[test]
fn an_alias_converts_and_dereferences_whatever_its_form() {
    #[derive(Alias)]
    struct Name {
        text: String,
    }
    #[derive(Alias)]
    struct Last<T>(T);
    #[derive(Mangle)]
    struct Person(Name, Last<u8>, Last<u16>);
    game!(types(Person));

    let mut name = Name::from("A".to_owned());
    name.push('b');
    assert_eq!(*name, "Ab");
    let mut registry = Registry::<Game>::default();
    registry.add(Person(name, Last::from(1), Last(2)));
    let (name, last) = registry.iter::<(&Name, &Last<u16>)>().next().unwrap();
    assert_eq!((name.as_str(), *last), ("Ab", 2));
}

#[test]
fn raw_names_and_fields_that_are_configured_out_are_handled() {
    #[derive(Mangle)]
    struct Row {
        #[cfg(not(test))]
        absent: Missing,
        other: Id,
        r#type: Id,
    }
    #[system]
    fn r#loop(r#type: &Id, #[extra] log: &mut Log) {
        log.note(r#type);
    }
    game!(types(Row), systems(r#loop));

    let mut registry = Registry::<Game>::default();
    registry.add(Row { other: Id(1), r#type: Id(2) });
    assert_eq!(frame(&mut registry), "2");
}

#[test]
fn types_and_systems_can_come_from_a_macro() {
    macro_rules! define {
        ($row:ident, $system:ident, $field:ty, $parameter:ty) => {
            #[derive(Mangle)]
            struct $row($field);
            #[system]
            fn $system(value: $parameter) {
                *value += 1;
            }
        };
    }
    define!(Row, bump, Option<Id>, &mut Id);
    game!(types(Row), systems(bump));

    let mut registry = Registry::<Game>::default();
    registry.add(Row(Some(Id(1))));
    frame(&mut registry);
    assert_eq!(ids(&registry), [2]);
}
