use super::support::{FAR, Game};
use crate::enemies::Carrier;
use crate::prelude::*;
use crate::view::particles::{Effect, Explosion};

#[test]
fn a_wreck_burns_and_shakes_the_camera_and_a_pause_holds_all_of_it_still() {
    let mut game = Game::calm();
    game.0.add(Carrier::new(FAR));
    game.attack(Team::Player, FAR, 1000.0);
    game.tap(Key::P);
    let picture = |game: &Game| {
        let places = Vec::from_iter(game.0.iter::<&Transform2d>().copied());
        let emitters = Vec::from_iter(game.0.iter::<&Emitter2d>().cloned());
        (places, Vec::from_iter(game.0.iter::<&Sprite>().cloned()), emitters)
    };
    let shaken = |game: &Game| {
        game.0.extra_of::<Canvas>().unwrap().world_to_screen(Vec2::ZERO) != Vec2::ZERO
    };
    let before = picture(&game);
    game.play(90);
    assert!(picture(&game) == before && shaken(&game) && !game.0.is_empty::<Explosion>());
    assert!(!game.0.is_empty::<Effect>());

    game.tap(Key::P);
    game.play(600);
    assert_eq!((game.0.len::<Explosion>(), game.0.len::<Effect>()), (0, 0));
    assert!(!shaken(&game));
}

#[test]
fn every_picture_and_sound_is_built_in() {
    let assets = Assets::default();
    assets.set_source(crate::files::built_in());
    assets.set_blocking(true);
    for folder in ["images", "sounds"] {
        for file in std::fs::read_dir(format!("assets/{folder}")).unwrap() {
            let path = format!("{folder}/{}", file.unwrap().file_name().display());
            assert!(assets.get(&Asset::<Vec<u8>>::from(path.clone())).is_some(), "{path}");
        }
    }
}

#[cfg(feature = "sound")]
#[test]
fn the_music_plays_and_a_wreck_is_heard_over_it_on_its_own_side() {
    let mut game = Game::calm();
    let assets = game.0.extra_of::<Assets>().unwrap();
    assets.set_source(crate::files::built_in());
    assets.set_blocking(true);
    assets.reload(&Asset::<Sound>::new("sounds/music.ogg"));
    game.0.extra_of_mut::<Audio>().unwrap().output = AudioOutput::Offline;
    let listen = |game: &mut Game| {
        game.play(2);
        let mut heard = vec![[0.0; 2]; 24_000];
        game.0.extra_of_mut::<Audio>().unwrap().mix(&mut heard);
        [0, 1].map(|side| heard.iter().map(|it: &[f32; 2]| it[side].powi(2)).sum::<f32>())
    };
    let [music, _] = listen(&mut game);
    game.0.add(Carrier::new(FAR));
    game.attack(Team::Player, FAR, 1000.0);
    let [left, right] = listen(&mut game);
    assert!(0.0 < music && music < left && 1.2 * left < right, "{music} {left} {right}");
}
