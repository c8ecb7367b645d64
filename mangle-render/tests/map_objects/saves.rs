//! A load neither repeats a map's rows nor brings back those that were dropped.

use mangle_core::Snapshot;

use crate::game::*;
use crate::logs::logged;

/// Two maps, each with coins and a transient spark over its last coin.
const MAPS: [(&str, &[u32]); 2] = [(MAP, &[1, 2, 3]), ("maps/2.tmx", &[4, 5])];

fn folder() -> Folder {
    let folder = Folder::new("");
    for (path, worths) in MAPS {
        let spark = object(9, "Spark", &[&format!("over:object={}", worths.last().unwrap())]);
        folder.write(path, &tmx(&(spark + &coins(worths.iter().copied()))));
    }
    folder
}

fn add_holder(game: &mut Registry<Game>, is_transient: bool, path: &str) -> AnyHandle {
    match is_transient {
        true => {
            game.add(Backdrop { transform: Transform2d::IDENTITY, tilemap: spawning(path) }).into()
        }
        false => game.add(level(spawning(path))).into(),
    }
}

fn holder(game: &Registry<Game>) -> AnyHandle {
    game.iter::<(&Tilemap, AnyHandle)>().next().unwrap().1
}

enum Kept {
    Save(Save),
    Snapshot(Snapshot),
}

#[test]
fn any_order_of_play_saves_and_loads_keeps_each_object_once() {
    let folder = folder();
    for seed in 0..40 {
        let (mut random, is_transient) = (fastrand::Rng::with_seed(seed), seed % 2 == 1);
        let mut game = folder.empty_game();
        add_holder(&mut game, is_transient, MAP);
        step(&mut game);
        // The model: which map is shown, and its remaining coins.
        let (mut map, mut left) = (0, MAPS[0].1.to_vec());
        let mut kept = vec![(Kept::Save(game.save().unwrap()), map, left.clone())];
        for _ in 0..25 {
            let action = random.u8(..7);
            match action {
                0 | 1 if !left.is_empty() => {
                    collect(&mut game, left.remove(random.usize(..left.len())))
                }
                2 => {
                    map = random.usize(..2);
                    let holder = holder(&game);
                    *tilemap(&mut game, holder) = spawning(MAPS[map].0);
                    left = MAPS[map].1.to_vec();
                }
                3 if random.bool() => {
                    kept.push((Kept::Save(game.save().unwrap()), map, left.clone()))
                }
                3 => kept.push((Kept::Snapshot(game.snapshot().unwrap()), map, left.clone())),
                4 | 5 => {
                    let chosen = &kept[random.usize(..kept.len())];
                    match &chosen.0 {
                        Kept::Save(save) => game.load(save).unwrap(),
                        Kept::Snapshot(snapshot) => game.restore(snapshot).unwrap(),
                    }
                    (map, left) = (chosen.1, chosen.2.clone());
                    assert_eq!(worths(&game), left, "seed {seed}");
                }
                _ => {
                    let save = game.save().unwrap();
                    game = folder.empty_game();
                    let is_early = random.bool();
                    if is_early {
                        add_holder(&mut game, is_transient, MAPS[map].0);
                        (0..random.u8(..2)).for_each(|_| step(&mut game));
                    }
                    game.load(&save).unwrap();
                    if is_transient && !is_early {
                        add_holder(&mut game, true, MAPS[map].0);
                    }
                    step(&mut game);
                    kept = vec![(Kept::Save(game.save().unwrap()), map, left.clone())];
                }
            }
            step(&mut game);
            let shown = game.iter::<&Tilemap>().map(|it| it.asset().unwrap().path());
            assert_eq!(Vec::from_iter(shown), [MAPS[map].0], "seed {seed}, {action}");
            assert_eq!(
                (worths(&game), game.len::<Spark>()),
                (left.clone(), 1),
                "seed {seed}, {action}"
            );
        }
        let holder = holder(&game);
        game.with_world(|mut world: World<Game>| world.drop_deferred(holder)).unwrap();
        assert_eq!((game.len::<Coin>(), game.len::<Spark>()), (0, 0), "seed {seed}");
    }
}

#[test]
fn a_load_makes_transient_rows_at_once_and_links_them_to_saved_ones() {
    let folder = folder();
    let mut loaded = folder.empty_game();
    loaded.load(&folder.game().0.save().unwrap()).unwrap();
    let spark = all::<Spark>(&mut loaded).remove(0);
    assert_eq!(loaded.peek::<&Worth>(spark.over), Some(&3));
    step(&mut loaded);
    assert_eq!((loaded.extra_of::<Heard>().unwrap().0.len(), loaded.len::<Spark>()), (0, 1));
}

#[test]
fn a_save_from_before_the_map_had_loaded_spawns_it_once() {
    let folder = folder();
    let mut game = folder.empty_game();
    assets(&game).set_blocking(false);
    game.add(level(spawning(MAP)));
    assets(&game).load(&Asset::<Map>::new(MAP));
    let save = game.save().unwrap();
    step(&mut game);
    assert_eq!(worths(&game), [1, 2, 3], "the frame waits for the file");
    collect(&mut game, 1);
    for mut game in [game, folder.empty_game()] {
        game.load(&save).unwrap();
        (0..2).for_each(|_| step(&mut game));
        assert_eq!((worths(&game), game.len::<Spark>()), (vec![1, 2, 3], 1));
    }
}

#[test]
fn a_transient_map_that_is_made_again_after_a_load_adopts_the_saved_rows() {
    let folder = folder();
    let mut game = folder.empty_game();
    let old = add_holder(&mut game, true, MAP);
    step(&mut game);
    collect(&mut game, 2);
    let save = game.save().unwrap();
    game.load(&save).unwrap();
    game.with_world(|mut world: World<Game>| world.drop_deferred(old)).unwrap();
    add_holder(&mut game, true, MAP);
    step(&mut game);
    assert_eq!((worths(&game), game.len::<Spark>()), (vec![1, 3], 1));
}

#[test]
fn a_save_outlives_a_missing_or_mistaken_file() {
    let folder = Folder::new(&object(1, "Coin", &["worth=lots"]));
    let failed = logged(|| folder.game()).0.0.save().unwrap();
    folder.write(MAP, &tmx(&coins([1, 2])));
    let mut game = folder.empty_game();
    game.load(&failed).unwrap();
    step(&mut game);
    assert_eq!(worths(&game), [1, 2]);

    collect(&mut game, 1);
    let save = game.save().unwrap();
    folder.write(MAP, "<map");
    let mut game = folder.empty_game();
    logged(|| (game.load(&save).unwrap(), step(&mut game)));
    assert_eq!(worths(&game), [2]);
}
