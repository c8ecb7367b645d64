//! Where transient rows meet saved ones, and the delayed events that a save holds.

use mangle_core::{Error, Reparented, Snapshot};

use crate::support::*;

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Hero;

#[derive(Mangle)]
#[mangle(transient)]
struct Lift;

#[derive(Serialize, Deserialize)]
struct Ring(char);

/// Lacks serde's traits.
struct Fizzle;

#[derive(Mangle, Default)]
#[mangle(transient)]
struct Log {
    heard: String,
    reparented: Vec<AnyHandle>,
    is_playing: bool,
}

fn playing(is_playing: &bool) -> bool {
    *is_playing
}

#[system]
fn ring(#[event] ring: &Ring, #[extra] heard: &mut String) {
    heard.push(ring.0);
}

#[system]
fn ring_in_play(#[event] ring: &Ring, #[extra] heard: &mut String) {
    heard.push(ring.0.to_ascii_uppercase());
}

#[system]
fn fizzle(#[event] _: &Fizzle, #[extra] heard: &mut String) {
    heard.push('*');
}

#[system]
fn note(#[event] _: &Reparented, _: &Hero, row: AnyHandle, #[extra] log: &mut Log) {
    log.reparented.push(row);
}

#[derive(Schema)]
#[mangle(types(Hero, Lift), extra(Log))]
#[mangle(systems(ring, when(playing => ring_in_play), fizzle, note))]
struct Game;

/// Both ways of going back must agree.
enum Checkpoint {
    Save(Save),
    Snapshot(Snapshot),
}

impl Checkpoint {
    const WAYS: [fn(&mut Registry<Game>) -> Self; 3] = [
        |game| Self::Save(Format::File.carry(&game.save().unwrap())),
        |game| Self::Save(Format::Postcard.carry(&game.save().unwrap())),
        |game| Self::Snapshot(game.snapshot().unwrap()),
    ];

    /// Returns the rows that heard `Reparented`.
    fn restore(&self, game: &mut Registry<Game>) -> Vec<AnyHandle> {
        match self {
            Self::Save(save) => game.load(save).unwrap(),
            Self::Snapshot(snapshot) => game.restore(snapshot).unwrap(),
        }
        std::mem::take(&mut game.extra_mut().reparented)
    }
}

/// A hero for each `h` and a lift for each `l`.
fn rows<const N: usize>(game: &mut Registry<Game>, kinds: &[u8; N]) -> [AnyHandle; N] {
    kinds.map(|kind| if kind == b'h' { game.add(Hero).into() } else { game.add(Lift).into() })
}

fn heard_after(game: &mut Registry<Game>, seconds: f32) -> String {
    game.process(seconds).unwrap();
    std::mem::take(&mut game.extra_mut().heard)
}

#[test]
fn links_and_the_order_of_siblings_hold_while_the_transient_rows_are_there() {
    for take in Checkpoint::WAYS {
        let game = &mut Registry::default();
        let [root, first, rider, second, last, walker] = rows(game, b"hlhhlh");
        for (child, parent) in [(first, root), (rider, first), (second, root), (last, root)] {
            game.set_parent(child, parent).unwrap();
        }
        let checkpoint = take(game);
        game.remove_parent(rider);
        game.set_parent(walker, last).unwrap();
        assert!(checkpoint.restore(game).is_empty());
        assert_eq!(Vec::from_iter(game.descendants(root)), [first, rider, second, last]);
    }
}

#[test]
fn a_saved_row_whose_transient_parent_is_gone_passes_to_the_nearest_ancestor() {
    for take in Checkpoint::WAYS {
        let game = &mut Registry::default();
        let [root, upper, lower, rider, other_lift] = rows(game, b"hllhl");
        for (child, parent) in [(upper, root), (lower, upper), (rider, lower)] {
            game.set_parent(child, parent).unwrap();
        }
        let checkpoint = take(game);
        game.set_parent(rider, other_lift).unwrap();
        game.remove(upper.downcast::<Lift>().unwrap());

        let stranger = &mut Registry::default();
        rows(stranger, b"lll");
        for game in [game, stranger] {
            assert_eq!(checkpoint.restore(game), [rider]);
            assert_eq!(Vec::from_iter(game.descendants(root)), [rider]);
        }
    }
}

#[test]
fn a_registry_that_was_set_up_alike_keeps_the_rider_on_its_own_lift() {
    let set_up = || {
        let mut game = Registry::default();
        let [rider, lift] = rows(&mut game, b"hl");
        game.set_parent(rider, lift).unwrap();
        (game, rider, lift)
    };
    for take in Checkpoint::WAYS {
        let (mut game, rider, lift) = set_up();
        assert_eq!(take(&mut set_up().0).restore(&mut game), [rider]);
        assert_eq!(game.parent(rider), Some(lift));
    }
}

#[test]
fn a_transient_rows_timer_keeps_the_time_that_it_has_left() {
    for take in Checkpoint::WAYS {
        let game = &mut Registry::default();
        let [lift] = rows(game, b"l");
        game.post_to_after(lift, 1.0, Fizzle);
        game.post_after(2.5, Ring('a'));
        let checkpoint = take(game);
        assert_eq!(heard_after(game, 10.0), "*a");
        game.post_to_after(lift, 2.0, Ring('b'));
        let cancelled = game.post_to_after(lift, 2.0, Ring('c'));

        checkpoint.restore(game);
        assert!(game.cancel_post(cancelled));
        assert_eq!([1.5, 1.5, 99.0].map(|step| heard_after(game, step)), ["", "ba", ""]);
    }
}

#[test]
fn transient_and_saved_events_that_are_due_together_arrive_as_posted() {
    let game = &mut Registry::default();
    let [hero, lift] = rows(game, b"hl");
    for (row, letter) in [(lift, 'a'), (hero, 'b'), (lift, 'c'), (lift, 'd'), (hero, 'e')] {
        game.post_to_after(row, 1.0, Ring(letter));
    }
    assert_eq!(heard_after(game, 1.0), "abcde");
}

#[test]
fn an_event_that_is_held_for_one_receiver_is_saved_for_that_receiver_alone() {
    for take in Checkpoint::WAYS {
        let game = &mut Registry::default();
        game.post_after(1.0, Ring('a'));
        assert_eq!(heard_after(game, 2.0), "a");
        let checkpoint = take(game);
        for game in [game, &mut Registry::default()] {
            checkpoint.restore(game);
            assert_eq!(heard_after(game, 1.0), "");
            game.extra_mut().is_playing = true;
            assert_eq!([1.0, 1.0].map(|step| heard_after(game, step)), ["A", ""]);
        }
    }
}

#[test]
fn an_event_that_a_save_could_not_hold_is_reported_at_its_first_post() {
    let game = &mut Registry::default();
    game.post_after(1.0, Fizzle);
    let error = game.process(0.0).unwrap_err();
    assert!(matches!(&error, Error::UnsavedEvent { event, .. } if event == "Fizzle"), "{error}");
    assert_eq!(heard_after(game, 1.0), "*");
}

#[test]
fn an_event_that_nobody_can_hear_stops_neither_a_frame_nor_a_save() {
    struct Unheard;
    let game = &mut Registry::<Game>::default();
    let gone = game.add(Hero);
    game.remove(gone);
    game.post_after(1.0, Unheard);
    game.post_to_after(gone, 1.0, Fizzle);
    assert_eq!(heard_after(game, 0.0), "");
    assert_eq!(heard_after(&mut loaded(&game.save().unwrap()), 2.0), "");
}
