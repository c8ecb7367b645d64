//! Random games, in which a load, a restore or another order of types must change nothing.

use fastrand::Rng;

use super::all::*;
use super::sandbox::*;

const SEEDS: u64 = 3;
const FRAMES: u32 = 70;
const ALL: [Type; 3] = [Type::Debris, Type::Anvil, Type::Barrel];

/// Its floor is of the first of the types.
fn begin<R: Sandbox>(types: &[Type]) -> Registry<R> {
    let mut game = R::empty();
    R::add(&mut game, types[0], floor());
    game
}

/// Edits the game, lets `interrupt` at it, and plays a frame of zero to two steps.
fn frame<R: Sandbox>(
    game: &mut Registry<R>,
    types: &[Type],
    dice: &mut Rng,
    interrupt: impl FnOnce(&mut Registry<R>),
) -> String {
    (0..dice.u8(..3)).for_each(|_| edit(game, types, dice));
    interrupt(game);
    game.process(STEP * [0.4, 1.0, 1.9][dice.usize(..3)]).unwrap();
    observe(game)
}

#[test]
fn a_load_or_a_restore_at_any_frame_changes_nothing_among_transient_bodies() {
    for seed in 0..SEEDS {
        let (mut straight, mut rewound) = (begin::<Listed>(&ALL), begin::<Listed>(&ALL));
        let (mut dice, mut choices, mut all) =
            (Rng::with_seed(seed), Rng::with_seed(!seed), String::new());
        for number in 0..FRAMES {
            let (is_paused, choice) = (choices.u8(..8) == 0, choices.u8(..4));
            let mut same_dice = dice.clone();
            let expected = frame(&mut straight, &ALL, &mut dice, |_| {});
            let found = frame(&mut rewound, &ALL, &mut same_dice, |game| {
                session(game).is_paused = is_paused;
                match choice {
                    0 => game.save().and_then(|save| game.load(&save)).unwrap(),
                    1 => game.snapshot().and_then(|snapshot| game.restore(&snapshot)).unwrap(),
                    _ => {}
                }
                session(game).is_paused = false;
            });
            assert_eq!(found, expected, "seed {seed}, frame {number}");
            all += &found;
        }
        assert!(all.lines().any(|it| it.contains("Debris") && it.contains("Exit")), "seed {seed}");
    }
}

#[test]
fn the_order_of_types_changes_nothing() {
    for seed in 0..SEEDS {
        let (mut listed, mut reordered) = (begin::<Listed>(&ALL), begin::<Reordered>(&ALL));
        let mut dice = Rng::with_seed(seed);
        for number in 0..FRAMES {
            let found = frame(&mut reordered, &ALL, &mut dice.clone(), |_| {});
            assert_eq!(
                found,
                frame(&mut listed, &ALL, &mut dice, |_| {}),
                "seed {seed}, frame {number}"
            );
        }
    }
}

#[test]
fn a_reordered_schema_goes_on_from_a_save_of_any_frame() {
    let saved = &ALL[1..];
    for seed in 0..SEEDS {
        let (mut original, mut reordered) = (begin::<Listed>(saved), begin::<Reordered>(saved));
        let (mut dice, mut choices) = (Rng::with_seed(seed), Rng::with_seed(!seed));
        for number in 0..FRAMES {
            let (mut same_dice, mut save) = (dice.clone(), None);
            let expected = frame(&mut original, saved, &mut dice, |game| {
                save = (choices.u8(..8) == 0).then(|| game.save().unwrap());
            });
            let found = frame(&mut reordered, saved, &mut same_dice, |game| {
                if let Some(save) = save {
                    *game = Registry::default();
                    game.load(&save).unwrap();
                }
            });
            assert_eq!(found, expected, "seed {seed}, frame {number}");
        }
    }
}

/// The game's receiver checks that no collision begins or ends twice.
#[test]
fn going_back_leaves_no_body_and_no_collision_too_many_or_too_few() {
    for seed in 0..SEEDS {
        let (mut game, mut dice) = (begin::<Listed>(&ALL), Rng::with_seed(seed));
        let (mut save, mut snapshot) = (game.save().unwrap(), game.snapshot().unwrap());
        for number in 0..FRAMES {
            (0..3).for_each(|_| edit(&mut game, &ALL, &mut dice));
            session(&mut game).is_paused = dice.bool();
            match dice.u8(..16) {
                0 | 1 => (save, snapshot) = (game.save().unwrap(), game.snapshot().unwrap()),
                2 => game.load(&save).unwrap(),
                3 => game.restore(&snapshot).unwrap(),
                4 => {
                    game = begin(&ALL);
                    game.load(&save).unwrap();
                    (save, snapshot) = (game.save().unwrap(), game.snapshot().unwrap());
                }
                _ => {}
            }
            *session(&mut game) = Session::default();
            game.run(Stage::PostFixedUpdate, STEP).unwrap();

            let physics = game.extra_of::<Physics>().unwrap();
            let joints = game.iter::<&Vec<Joint>>().flatten().filter(|joint| !joint.broken).count();
            let open: usize = game.iter::<&Open>().map(|open| open.len()).sum();
            let touching =
                game.extra().heard.iter().filter(|it| it.1.phase != CollisionPhase::Exit);
            assert_eq!(
                [physics.body_count(), physics.joint_count(), touching.count()],
                [game.iter::<&Body>().count(), joints, open],
                "seed {seed}, frame {number}"
            );
        }
    }
}
