//! Maps across saves and snapshots.

use super::files::{folder, game_in, tmx};
use super::*;

fn saved(game: &mut Registry<Game>) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    game.save().unwrap().write(&file).unwrap();
    std::fs::read(file).unwrap()
}

fn load(game: &mut Registry<Game>, bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&file, bytes).unwrap();
    game.load(&mangle_core::Save::read(&file).unwrap()).unwrap();
}

/// Paints and steps, and returns all that happens.
fn play(game: &mut Registry<Game>, steps: std::ops::Range<i32>) -> Vec<String> {
    let level = game.iter::<(&Tilemap, AnyHandle)>().next().unwrap().1;
    let step = |step: i32| {
        if step % 7 == 0 {
            paint(game, level, ivec2(step / 3 % 40, 3), (step % 2 == 0).then_some(Tile::new(0, 1)));
        }
        game.extra_mut().changes.clear();
        run(game, 1);
        let bodies =
            Vec::from_iter(game.iter::<(&Transform2d, &Body2d)>().map(|it| (it.0.local(), it.1)));
        format!("{bodies:?} {:?} {:?}", game.extra().changes, below(game, step as f32 * 5.0))
    };
    steps.map(step).collect()
}

#[test]
fn a_game_goes_on_bit_for_bit() {
    let floor = "##-#".repeat(10);
    let (mut game, _) = game_of(drawn(&["", "", "   /\\  ~~  --", &floor, &"#".repeat(40)]));
    for index in 0..6 {
        let mut thing = block(20.0 + 50.0 * index as f32, 0.0);
        thing.body.velocity.x = 70.0 * index as f32;
        if index % 2 == 1 {
            thing.collider = Collider2d::ball(5.0);
        }
        game.add(thing);
    }
    play(&mut game, 0..35);
    let (snapshot, save) = (game.snapshot().unwrap(), saved(&mut game));
    let expected = play(&mut game, 35..90);

    game.restore(&snapshot).unwrap();
    assert!(play(&mut game, 35..90) == expected);
    let mut other = Registry::<Game>::default();
    load(&mut other, &save);
    assert!(play(&mut other, 35..90) == expected);
}

#[test]
fn a_load_has_the_colliders_of_the_file_as_it_is_now() {
    let before = folder(&[("1.tmx", &tmx(&[["", "", "1,0,1,0,0,0"]]))]);
    let mut game = game_in(&before);
    game.add(level(Tilemap::from_asset("1.tmx")));
    let [kept, undermined] = [8.0, 40.0].map(|x| game.add(block(x, 4.0)));
    run(&mut game, 45);
    let save = saved(&mut game);

    let after = folder(&[("1.tmx", &tmx(&[["", "", "1,0,0,0,1,0"]]))]);
    let mut game = game_in(&after);
    load(&mut game, &save);
    assert_eq!([8.0, 40.0, 72.0].map(|x| ground_at(&game, x)), [Some(0.0), None, Some(0.0)]);
    run(&mut game, 20);
    assert!(is_asleep(&game, kept) && position(&game, undermined).y < -20.0);
}

#[test]
fn a_transient_map_keeps_its_paint_and_its_sleepers() {
    let start = || {
        let mut game = Registry::<Game>::default();
        let stage = Stage(Transform2d::IDENTITY, Tilemap::new(drawn(&["# #"])), Body2d::fixed());
        let stage = game.add(stage);
        (game, stage)
    };
    let (mut game, stage) = start();
    let [kept, undermined] = [8.0, 40.0].map(|x| game.add(block(x, 4.0)));
    run(&mut game, 45);
    let save = saved(&mut game);
    paint(&mut game, stage, ivec2(2, 0), None);
    run(&mut game, 1);
    load(&mut game, &save);
    run(&mut game, 20);
    assert!(is_asleep(&game, kept) && position(&game, undermined).y < -20.0);

    let (mut game, _) = start();
    load(&mut game, &save);
    run(&mut game, 2);
    assert!(is_asleep(&game, kept) && is_asleep(&game, undermined));
    assert!(game.extra().changes.iter().all(|it| it.0 != kept));
}

#[test]
fn a_save_doesnt_grow_with_the_map() {
    let [small, large] = [16, 100].map(|side| {
        let row = "#/ ".repeat(side);
        let mut game = Registry::<Game>::default();
        let tilemap = Tilemap::new(drawn(&vec![&*row; side]));
        game.add(Stage(Transform2d::IDENTITY, tilemap, Body2d::fixed()));
        game.add(block(8.0, 4.0));
        run(&mut game, 5);
        saved(&mut game).len()
    });
    assert!(large < small + 100 && small < 40_000, "{small} {large}");
}
