//! A game that is saved and loaded goes on as one that never was.

use crate::game::{Game, new_game, observe, play};
use crate::support::*;

/// Calls `check` with a game at a random frame, and a test of any that should now be the same.
fn at_random_frames(check: impl Fn(usize, Registry<Game>, &dyn Fn(&mut Registry<Game>))) {
    for seed in 0..15 {
        // Some stop before the first frame, so that the init stages are still to come.
        let stop = if seed % 12 == 0 { 0 } else { roll(&mut (seed as u64), 200) };
        let straight = play(&mut new_game(seed as u64), 0..stop + 100);
        let mut game = new_game(seed as u64);
        play(&mut game, 0..stop);
        let then = observe(&game);
        check(seed, game, &|game| {
            assert_eq!(observe(game), then, "seed {seed}");
            for (frame, seen) in (stop..).zip(play(game, stop..stop + 100)) {
                assert_eq!(seen, straight[frame], "seed {seed}, saved at {stop}, frame {frame}");
            }
        });
    }
}

fn diverged(seed: usize) -> Registry<Game> {
    let mut game = new_game(1001 + seed as u64);
    play(&mut game, 0..30 + seed);
    game
}

#[test]
fn save_load_and_100_frames_equal_100_frames() {
    at_random_frames(|seed, mut game, goes_on_the_same| {
        let save = Format::ALL[seed % 5].carry(&game.save().unwrap());
        goes_on_the_same(&mut game);
        for mut other in [Registry::default(), diverged(seed), game] {
            other.load(&save).unwrap();
            assert_eq!(other.save().unwrap(), save);
            goes_on_the_same(&mut other);
        }
    });
}

#[test]
fn snapshot_restore_and_100_frames_equal_100_frames() {
    at_random_frames(|seed, mut game, goes_on_the_same| {
        let snapshot = game.snapshot().unwrap();
        goes_on_the_same(&mut game);
        for mut other in [Registry::default(), diverged(seed), game] {
            other.restore(&snapshot).unwrap();
            goes_on_the_same(&mut other);
        }
    });
}

#[test]
fn the_game_uses_what_it_is_meant_to_test() {
    let seen = play(&mut new_game(1), 0..200).concat();
    for sign in ["Turret", " hit ", " has ", "Ok(())", "Err(", "v3)", ", Some(AnyHandle"] {
        assert!(seen.contains(sign), "no {sign}");
    }
}
