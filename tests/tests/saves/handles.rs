//! Handles across a load, and types that a save leaves out.

use mangle_core::Restored;

use crate::later_fields::old;
use crate::support::*;

#[derive(Mangle, Serialize, Deserialize, Default)]
struct Node {
    next: Handle<Node>,
    others: Vec<AnyHandle>,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Jar<T> {
    holds: T,
}

#[derive(Mangle)]
#[mangle(transient)]
struct Spark;

#[derive(Mangle, Default)]
#[mangle(transient)]
struct Heard {
    events: String,
}

#[system]
fn hear(#[event] event: &AnyEvent, #[extra] events: &mut String) {
    *events += if event.is::<Restored>() { "restored " } else { "other " };
}

#[derive(Schema)]
#[mangle(types(Spark, Jar<u8>, Jar<bool>, Node), extra(Heard), systems(hear))]
struct Game;

#[derive(Schema)]
#[mangle(types(Node, Jar<bool>, Jar<u8>))]
struct Reordered;

#[test]
fn handles_follow_their_types_to_other_places_in_the_schema() {
    let mut game = Registry::<Game>::default();
    let (first, gone) = (game.add(Node::default()), game.add(Jar { holds: 1u8 }));
    game.remove(gone);
    let (byte, flag) = (game.add(Jar { holds: 2u8 }), game.add(Jar { holds: true }));
    let none = Handle::<Jar<bool>>::default();
    let others = vec![byte.into(), flag.into(), gone.into(), none.into(), AnyHandle::default()];
    let second = game.add(Node { next: first, others });
    *game.get_mut(first).unwrap().next = second;

    let game = loaded::<Reordered>(&Format::File.carry(&game.save().unwrap()));
    let nodes: Vec<_> = game.handles::<Node>().collect();
    let [first, second] = [0, 1].map(|index| game.get(nodes[index]).unwrap());
    assert_eq!([*second.next, *first.next], nodes[..]);
    let [byte, flag, gone, typed, plain] = second.others[..] else { panic!("five were saved") };
    assert_eq!((game.peek::<&u8>(byte), game.peek::<&bool>(flag)), (Some(&2), Some(&true)));
    assert!(byte.is::<Jar<u8>>() && flag.is::<Jar<bool>>());
    assert!(gone.is::<Jar<u8>>() && !game.contains(gone));
    assert_eq!((typed, plain), (AnyHandle::from(none), AnyHandle::default()));
}

#[test]
fn a_handle_that_was_dead_in_the_save_stays_dead() {
    let mut game = Registry::<Game>::default();
    let cleared = game.add(Node::default());
    game.clear();
    let mut game = loaded::<Game>(&Format::Postcard.carry(&game.save().unwrap()));
    let reused = game.add(Node::default());
    assert_eq!(AnyHandle::from(reused).rank(), AnyHandle::from(cleared).rank());
    assert!(game.get(cleared).is_none() && game.remove(cleared).is_none() && game.contains(reused));
}

#[test]
fn what_is_transient_is_neither_held_nor_touched() {
    let mut game = Registry::<Game>::default();
    let spark = game.add(Spark);
    let node = game.add(Node { next: Handle::default(), others: vec![spark.into()] });
    let save = game.save().unwrap();
    assert!(!text_of(&save).contains("Spark") && !text_of(&save).contains("Heard"));

    let later = game.add(Spark);
    game.extra_mut().events = "before ".into();
    game.load(&save).unwrap();
    assert!(game.contains(spark) && game.contains(later));
    assert_eq!(*game.get(node).unwrap().others, [AnyHandle::from(spark)]);
    assert_eq!(game.extra().events, "before restored ");

    // Another registry's row in the same slot is another row.
    let mut other = Registry::<Game>::default();
    assert_eq!(other.add(Spark), spark);
    other.load(&save).unwrap();
    assert_eq!(*other.get(node).unwrap().others, [AnyHandle::default()]);
}

#[test]
fn a_type_that_has_become_transient_is_passed_over() {
    #[derive(Mangle)]
    #[mangle(transient)]
    struct Rock;
    #[derive(Schema)]
    #[mangle(types(Rock, old::Ship), extra(old::Session))]
    struct Game;

    let mut save = old::save(2);
    save.remove_type("Bonus");
    let game = loaded::<Game>(&save);
    assert_eq!((game.len::<Rock>(), game.len::<old::Ship>(), game.parents().count()), (0, 2, 0));
}
