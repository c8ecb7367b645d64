//! Which types can be stored and asked for, and that no two are confused.

use std::collections::{BTreeMap, HashSet, VecDeque};

use crate::support::*;

#[test]
fn a_field_may_be_of_any_static_type() {
    struct Plain(u8);
    #[derive(Mangle)]
    struct Odd(Id, Plain, Vec<Plain>, Box<dyn Fn(u8) -> u8>, fn(&str) -> usize);
    game!(types(Odd), systems(note_id));

    let mut registry = Registry::<Game>::default();
    let odd = registry.add(Odd(Id(1), Plain(2), vec![Plain(3)], Box::new(|n| n * 2), str::len));
    assert_eq!(frame(&mut registry), "1");
    let Odd(_, plain, list, double, measure) = registry.remove(odd).unwrap();
    assert_eq!((double(plain.0), list[0].0, measure("ab")), (4, 3, 2));
}

#[test]
fn known_types_can_each_be_asked_for_and_are_told_apart() {
    macro_rules! check {
        ($($type:ty = $value:expr),*) => {
            #[derive(Mangle)]
            struct Row($($type),*);
            game!(types(Row));
            let mut registry = Registry::<Game>::default();
            let row = registry.add(Row($($value),*));
            $(assert_eq!(registry.peek::<&$type>(row), Some(&$value), stringify!($type));)*
        };
    }
    check!(
        u8 = 1, i8 = 2, u32 = 3, i32 = 4, usize = 5, u64 = 6, f32 = 7.0, f64 = 8.0, bool = true,
        char = 'c', String = String::from("owned"), &'static str = "borrowed", Vec2 = Vec2::X,
        IVec2 = IVec2::Y, Vec3 = Vec3::Z, Quat = Quat::IDENTITY, Mat4 = Mat4::IDENTITY,
        AnyHandle = AnyHandle::default(), Handle<Thing> = Handle::default(),
        Handle<Bag> = Handle::default(), Vec<u8> = vec![1], Vec<i8> = vec![2],
        Vec<Id> = vec![Id(3)], [u8; 2] = [1; 2], [u8; 3] = [2; 3], (u8, i8) = (1, 2),
        (i8, u8) = (3, 4), Box<u16> = Box::new(9), VecDeque<u8> = VecDeque::from([1]),
        HashSet<u8> = HashSet::from([2]), BTreeMap<u8, i8> = BTreeMap::from([(1, 2)])
    );
}

#[test]
fn an_alias_gives_a_foreign_type_an_identity() {
    #[derive(Alias)]
    struct Rank(std::cmp::Ordering);
    #[derive(Mangle)]
    struct Entry(Rank);
    game!(types(Entry));

    let mut registry = Registry::<Game>::default();
    registry.add(Entry(Rank(std::cmp::Ordering::Less)));
    assert_eq!(all::<Rank>(&registry), [std::cmp::Ordering::Less]);
}

#[test]
fn namesakes_in_two_blocks_of_one_module_are_different_types() {
    #[derive(Alias)]
    struct Twin(u8);
    type Outer = Twin;
    {
        #[derive(Alias)]
        struct Twin(u64);
        #[derive(Mangle)]
        struct Row(Outer, Twin);
        game!(types(Row));

        let mut registry = Registry::<Game>::default();
        registry.add(Row(1.into(), Twin(2)));
        assert_eq!((all::<Outer>(&registry), all::<Twin>(&registry)), (vec![1], vec![2]));
    }
}

#[test]
fn two_calls_of_a_macro_make_two_types() {
    trait Owner {
        type State;
    }
    macro_rules! state_of {
        ($owner:ty) => {
            const _: () = {
                #[derive(Mangle, Default)]
                struct State(u8);
                impl Owner for $owner {
                    type State = State;
                }
            };
        };
    }
    state_of!(bool);
    state_of!(char);
    type First = <bool as Owner>::State;
    type Second = <char as Owner>::State;
    game!(types(First, Second));

    let mut registry = Registry::<Game>::default();
    registry.add(Second::default());
    assert_eq!((registry.len::<First>(), registry.len::<Second>()), (0, 1));
}

/// One macro call gives both `Twin`s the same name, module and place.
mod colliding {
    use crate::support::*;

    trait Pick<const N: usize> {
        type Twin;
    }
    macro_rules! twins {
        ($($number:literal: $inner:ty),*) => {$(
            const _: () = {
                #[derive(Mangle, Default)]
                pub(crate) struct Twin($inner);
                impl Pick<$number> for () {
                    type Twin = Twin;
                }
            };
        )*};
    }
    twins!(0: u8, 1: String);
    type Small = <() as Pick<0>>::Twin;
    type Large = <() as Pick<1>>::Twin;

    #[derive(Mangle, Default)]
    struct Row(Small);

    #[track_caller]
    fn assert_refused<T>(action: impl FnOnce() -> T) {
        let message = panic_of(action);
        assert!(message.contains("compile-time identity"), "{message}");
    }

    #[test]
    fn two_fields_with_one_identity_are_refused() {
        #[derive(Mangle)]
        struct Other(Large);
        game!(types(Row, Other));
        assert_refused(Registry::<Game>::default);
    }

    macro_rules! plugins {
        ($($number:literal)*) => {$(
            const _: () = {
                #[derive(Schema)]
                pub(crate) struct Plugin;
                impl Pick<$number> for () {
                    type Twin = Plugin;
                }
            };
        )*};
    }
    plugins!(100 101);

    #[test]
    fn two_plugins_with_one_identity_are_refused() {
        #[derive(Schema)]
        #[mangle(plugins(<() as Pick<100>>::Twin, <() as Pick<101>>::Twin))]
        struct Game;
        let panic = std::panic::catch_unwind(|| drop(Registry::<Game>::default())).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains("the same compile-time identity"));
    }

    #[test]
    fn a_query_that_would_bind_the_wrong_type_is_refused() {
        #[system]
        fn read(_: Query<&Large>) {}
        game!(types(Row), systems(read));
        assert_refused(Registry::<Game>::default);
    }

    #[test]
    fn a_system_that_would_bind_the_wrong_type_is_refused() {
        #[system]
        fn read(_: &Large) {}
        game!(types(Row), systems(read));
        assert_refused(Registry::<Game>::default);
    }

    #[test]
    fn extra_data_of_the_wrong_type_is_refused() {
        #[system]
        fn read(#[extra] _: &Large) {}
        #[derive(Schema)]
        #[mangle(systems(read), extra(Row))]
        struct Game;
        assert_refused(Registry::<Game>::default);
    }

    #[test]
    fn a_look_up_that_would_bind_the_wrong_type_is_refused() {
        game!(types(Row));
        let mut registry = Registry::<Game>::default();
        let row = registry.add(Row::default());
        assert_refused(|| registry.peek::<&Large>(row).is_some());
        assert_refused(|| registry.iter::<&Large>().count());
        assert_refused(|| registry.each::<&mut Large>(|_| ()));
    }

    #[test]
    fn a_handle_cast_to_the_wrong_type_reaches_nothing() {
        game!(types(Small));
        let mut registry = Registry::<Game>::default();
        let small = AnyHandle::from(registry.add(Small::default()));
        let large = small.downcast::<Large>().unwrap_or_default();
        assert!(registry.get(large).is_none() && registry.remove(large).is_none());
        assert!(registry.contains(small));
    }
}

#[test]
#[should_panic = "takes the event for another type"]
fn a_parameter_that_is_disguised_as_an_event_is_refused() {
    trait Disguise {
        type As;
    }
    impl Disguise for &Id {
        type As = mangle_core::__private::EventParam<String>;
    }
    impl<'a> Disguise for &'a <Id as mangle_core::Identity>::Value {
        type As = &'a String;
    }
    type Option<T> = <T as Disguise>::As;

    #[system]
    fn hear(#[event] _: &u8, text: Option<&Id>) {
        assert_ne!(text.len(), 0);
    }
    game!(systems(hear));
    _ = Registry::<Game>::default().emit(7_u8);
}
