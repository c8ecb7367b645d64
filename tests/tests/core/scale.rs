//! Wide structs, many types and deep nesting, all at the default recursion limit.

use crate::support::*;

#[derive(Alias)]
struct Nth<const N: u32>(u32);

macro_rules! with_a_hundred {
    ($then:ident) => {
        $then!(
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
            32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60
            61 62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89
            90 91 92 93 94 95 96 97 98 99
        )
    };
}

macro_rules! check_fields {
    ($($n:literal)*) => {{
        #[derive(Mangle)]
        struct Wide($(Nth<$n>,)* Id);
        game!(types(Wide), systems(note_id));

        let mut registry = Registry::<Game>::default();
        let rows = [0, 1].map(|id| registry.add(Wide($(Nth($n + id),)* Id(id))));
        registry.remove(rows[0]);
        assert_eq!(frame(&mut registry), "1");
        assert_eq!(registry.peek::<(&Nth<15>, &Nth<0>)>(rows[1]), Some((&16, &1)));
        let Wide { 0: first, .. } = registry.remove(rows[1]).unwrap();
        assert_eq!(*first, 1);
    }};
}

#[test]
fn structs_may_have_17_33_and_over_100_fields() {
    check_fields!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    check_fields!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
    with_a_hundred!(check_fields);
}

#[test]
fn a_hundred_types_can_be_registered() {
    #[derive(Mangle)]
    struct Kind<const N: u32>(Id, Nth<N>);
    macro_rules! check_types {
        ($($n:literal)*) => {{
            game!(types($(Kind<$n>),*), systems(note_id));

            let mut registry = Registry::<Game>::default();
            registry.add(Kind::<99>(Id(99), Nth(1)));
            registry.add(Kind::<64>(Id(64), Nth(2)));
            registry.add(Kind::<0>(Id(0), Nth(3)));
            assert_eq!(frame(&mut registry), "0 64 99");
            assert_eq!(all::<Nth<64>>(&registry), [2]);
        }};
    }
    with_a_hundred!(check_types);
}

/// The planner's index has a block for each 128 shapes.
#[test]
fn rows_and_parts_are_visited_in_order_across_200_types() {
    #[derive(Mangle)]
    struct Kind<const N: u32>(Id);
    #[derive(Mangle)]
    struct Owner<const N: u32>(Vec<Node>);
    macro_rules! check_types {
        ($($n:literal)*) => {{
            game!(types($(Kind<$n>, Owner<$n>),*), systems(note_id));

            let mut registry = Registry::<Game>::default();
            registry.add(Owner::<99>(vec![node(9, [])]));
            registry.add(Owner::<64>(vec![node(7, [node(8, [])])]));
            registry.add(Kind::<64>(Id(6)));
            registry.add(Owner::<63>(vec![node(3, [node(4, [])]), node(5, [])]));
            registry.add(Kind::<63>(Id(2)));
            registry.add(Owner::<0>(vec![node(1, [])]));
            assert_eq!(frame(&mut registry), "1 2 3 4 5 6 7 8 9");
        }};
    }
    with_a_hundred!(check_types);
}

#[test]
fn generic_types_nest_eight_deep_by_own_or_compose() {
    #[derive(Mangle)]
    struct Has<T>(T);
    #[derive(Mangle)]
    struct Is<T>(#[mangle(compose)] T);
    type Owned = Has<Has<Has<Has<Has<Has<Has<Has<Thing>>>>>>>>;
    type Composed = Is<Is<Is<Is<Is<Is<Is<Is<Thing>>>>>>>>;
    game!(types(Owned, Composed), systems(note_id));

    let mut registry = Registry::<Game>::default();
    registry.add(Has(Has(Has(Has(Has(Has(Has(Has(thing(1))))))))));
    let composed = registry.add(Is(Is(Is(Is(Is(Is(Is(Is(thing(2))))))))));
    assert_eq!(frame(&mut registry), "1 2");
    assert_eq!(registry.peek::<&Id>(composed), Some(&2));
}

#[test]
fn plain_types_nest_twenty_deep_through_containers() {
    macro_rules! nest {
        ($inner:ident) => {};
        ($outer:ident $inner:ident $($rest:ident)*) => {
            #[derive(Mangle)]
            struct $outer(Vec<$inner>);
            impl From<Thing> for $outer {
                fn from(thing: Thing) -> Self {
                    Self(vec![thing.into()])
                }
            }
            nest!($inner $($rest)*);
        };
    }
    nest!(A B C D E F G H I J K L M N O P Q R S T Thing);
    game!(types(A), systems(note_id));

    let mut registry = Registry::<Game>::default();
    registry.add(A::from(thing(1)));
    assert_eq!(frame(&mut registry), "1");
}

#[test]
fn a_very_deep_tree_is_walked_without_using_the_stack() {
    const DEPTH: u32 = 20_000;
    #[system]
    fn number(id: &mut Id, #[owner] parent: &Id) {
        *id = parent + 1;
    }
    #[system]
    fn bump(#[event] _: &Ping, id: &mut Id, _: Context<Game>) {
        *id += 1;
    }
    game!(types(Node), systems(number, bump));

    let small_stack = std::thread::Builder::new().stack_size(256 * 1024);
    let walk = || {
        let mut registry = Registry::<Game>::default();
        let root = registry.add((1..DEPTH).fold(node(0, []), |below, _| node(0, [below])));
        frame(&mut registry);
        registry.emit(Ping).unwrap();
        let seen = ids(&registry);
        // Rust's own drop of the tree would recurse.
        let mut rest = registry.remove(root);
        while let Some(mut top) = rest {
            rest = top.children.pop();
        }
        seen
    };
    assert!(small_stack.spawn(walk).unwrap().join().unwrap().into_iter().eq(1..=DEPTH));
}
