//! How `own` reaches through containers, enums and recursive types.

use std::collections::VecDeque;

use crate::support::*;

#[system]
fn scale_id(id: &mut Id) {
    *id *= 10;
}

#[test]
fn own_reaches_through_vecs_arrays_boxes_and_options() {
    #[derive(Mangle)]
    struct Store {
        vec: Vec<Thing>,
        array: [Thing; 2],
        empty: [Thing; 0],
        boxed: Box<Thing>,
        slice: Box<[Thing]>,
        some: Option<Thing>,
        none: Option<Thing>,
        nested: Vec<Option<Box<[Thing; 1]>>>,
    }
    game!(types(Store), systems(scale_id));

    let mut registry = Registry::<Game>::default();
    registry.add(Store {
        vec: things([1, 2]),
        array: [thing(3), thing(4)],
        empty: [],
        boxed: Box::new(thing(5)),
        slice: things([6]).into(),
        some: Some(thing(7)),
        none: None,
        nested: vec![None, Some(Box::new([thing(8)]))],
    });
    frame(&mut registry);
    assert_eq!(ids(&registry), [10, 20, 30, 40, 50, 60, 70, 80]);
}

#[test]
fn other_containers_are_not_entered() {
    #[derive(Mangle)]
    struct Store(VecDeque<Thing>, std::rc::Rc<Thing>, (Thing,), Thing);
    game!(types(Store));

    let mut registry = Registry::<Game>::default();
    registry.add(Store(things([1]).into(), thing(2).into(), (thing(3),), thing(4)));
    assert_eq!(ids(&registry), [4]);
}

#[derive(Mangle)]
enum Mount {
    Empty,
    Direct { charge: u8, id: Id },
    Holding(u64, Vec<Thing>),
}

#[test]
fn own_reaches_the_active_variant_and_follows_a_switch() {
    #[derive(Mangle)]
    struct Ship(Mount);
    game!(types(Ship), systems(scale_id));

    let mut registry = Registry::<Game>::default();
    let ship = registry.add(Ship(Mount::Empty));
    registry.add(Ship(Mount::Direct { charge: 0, id: Id(1) }));
    registry.add(Ship(Mount::Holding(0, things([2, 3]))));
    frame(&mut registry);
    assert_eq!(ids(&registry), [10, 20, 30]);
    *registry.find::<&mut Mount>(ship).unwrap() = Mount::Direct { charge: 0, id: Id(4) };
    assert_eq!(ids(&registry), [4, 10, 20, 30]);
}

#[test]
fn an_enum_can_be_a_row() {
    game!(types(Mount), systems(scale_id));

    let mut registry = Registry::<Game>::default();
    let direct = registry.add(Mount::Direct { charge: 5, id: Id(1) });
    registry.extend([Mount::Empty, Mount::Holding(0, things([2]))]);
    frame(&mut registry);
    assert_eq!(ids(&registry), [10, 20]);
    assert_eq!(registry.iter::<&Mount>().count(), 3);
    assert!(matches!(registry.remove(direct), Some(Mount::Direct { charge: 5, id: Id(10) })));
}

#[test]
fn a_type_can_own_itself_also_through_a_type_alias_or_self() {
    type Kids = Vec<Tree>;
    #[derive(Mangle)]
    struct Tree(Id, Kids, Option<Box<Self>>);
    game!(types(Tree), systems(note_id));

    let tip = |id| Tree(Id(id), vec![], None);
    let mut registry = Registry::<Game>::default();
    registry.add(Tree(Id(1), vec![Tree(Id(2), vec![tip(3)], None)], Some(Box::new(tip(4)))));
    assert_eq!(frame(&mut registry), "1 2 3 4");
}

#[test]
fn types_can_own_each_other() {
    #[derive(Mangle)]
    struct Room(Id, Vec<Door>);
    #[derive(Mangle)]
    enum Door {
        To(Health, Box<Room>),
    }
    game!(types(Room), systems(note_id));

    let room = |id, next| Room(Id(id), vec![Door::To(Health(id as i32), Box::new(next))]);
    let mut registry = Registry::<Game>::default();
    registry.add(room(1, room(2, Room(Id(3), vec![]))));
    assert_eq!(frame(&mut registry), "1 2 3");
    assert_eq!(all::<Health>(&registry), [1, 2]);
}

#[test]
fn parts_that_an_owner_adds_are_visited_by_the_same_system() {
    #[system]
    fn sprout(id: &Id, children: &mut Vec<Node>) {
        if *id < 4 {
            children.extend([node(id * 2, []), node(id * 2 + 1, [])]);
        }
    }
    game!(types(Node), systems(sprout));

    let mut registry = Registry::<Game>::default();
    registry.add(node(1, []));
    frame(&mut registry);
    assert_eq!(ids(&registry), [1, 2, 4, 5, 3, 6, 7]);
}

#[test]
fn a_type_can_own_itself_in_many_places() {
    #[derive(Mangle)]
    enum Formula {
        Number(Id),
        Sum(Box<Formula>, Box<Formula>),
        Choice(Box<Formula>, Box<Formula>, Option<Box<Formula>>),
    }
    game!(types(Formula), systems(note_id));

    let number = |id| Box::new(Formula::Number(Id(id)));
    let sum = Box::new(Formula::Sum(number(2), number(3)));
    let mut registry = Registry::<Game>::default();
    registry.add(Formula::Choice(number(1), sum, Some(number(4))));
    assert_eq!(frame(&mut registry), "1 2 3 4");
}
