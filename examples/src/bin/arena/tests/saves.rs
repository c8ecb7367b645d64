use std::fs;
use std::path::Path;

use mangle_core::Value;

use super::support::Game;
use crate::prelude::*;
use crate::saves::SaveFile;
use crate::view::notices::Notice;

impl Game {
    fn saving_to(mut self, path: &Path) -> Self {
        *self.0.extra_of_mut().unwrap() = SaveFile(path.into());
        self
    }

    fn notice_after(&mut self, key: Key) -> String {
        self.tap(key);
        self.0.extra_of::<Notice>().unwrap().words.clone()
    }

    fn state(&mut self) -> String {
        ron::to_string(&self.0.save().unwrap()).unwrap()
    }

    fn picture(&mut self) -> Vec<u8> {
        let mut runner = App::new("").size(1280, 720).headless().start(&mut self.0).unwrap();
        runner.next_frame().unwrap();
        runner.screenshot().unwrap().pixels().concat()
    }
}

#[test]
fn a_loaded_game_goes_on_bit_for_bit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/save.ron");
    let mut straight = Game::demo(1).saving_to(&path);
    // It has another seed, and from the second round a past of its own.
    let mut loaded = Game::demo(2).saving_to(&path);
    // In the lull, with a turret yet to rise; then in battle.
    for frames in [30, 200, 200] {
        straight.play(frames);
        assert_eq!(straight.notice_after(Key::F5), "Saved");
        assert_eq!(loaded.notice_after(Key::F9), "Loaded");
        straight.play(100);
        loaded.play(100);
        assert!(straight.state() == loaded.state(), "they differ after {frames} more frames");
    }
    assert_ne!(loaded.0.extra().score.points, 0);
    // They first drew things in another order, and a texture's place can tip a pixel's rounding.
    let pairs = straight.picture().into_iter().zip(loaded.picture());
    assert!(pairs.map(|(a, b)| a.abs_diff(b)).max() <= Some(1));
}

#[test]
fn a_save_that_is_missing_or_damaged_gives_a_message_and_the_game_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save.ron");
    let mut game = Game::calm().saving_to(&path);
    let player = game.player();
    let refuses = |game: &mut Game| {
        let notice = game.notice_after(Key::F9);
        assert!(notice.starts_with("Can't load: ") && notice.contains("save.ron"), "{notice}");
        assert_eq!((game.player(), game.phase()), (player, Phase::Playing));
    };
    assert_eq!(game.notice_after(Key::F9), "There is no save yet");
    game.tap(Key::F5);
    let text = fs::read_to_string(&path).unwrap();
    for damaged in ["", &text[..text.len() / 2], &text.replace("Playing", "Dancing")] {
        fs::write(&path, damaged).unwrap();
        refuses(&mut game);
    }

    let mut game = game.saving_to(folder.path());
    assert!(game.notice_after(Key::F5).starts_with("Can't save: "));
}

#[test]
fn a_lost_game_is_not_saved_over_the_one_that_can_be_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::calm().saving_to(&folder.path().join("save.ron"));
    game.tap(Key::F5);
    game.attack(Team::Enemies, Vec2::ZERO, 100.0);
    game.play(1);
    assert_eq!(game.notice_after(Key::F5), "There is no battle to save");
    game.tap(Key::F9);
    assert_eq!((game.phase(), game.health(game.player())), (Phase::Playing, 100.0));
}

#[test]
fn a_save_from_when_sparks_were_rows_still_loads() {
    /// A flame had no emitter, and a flash was a number.
    fn remove_wakes(value: &mut Value) {
        let Value::Struct(fields) = value else { return };
        for (name, field) in fields {
            if name == "flash" {
                *field = Value::F32(0.5);
            }
            match field.as_list_mut().filter(|_| name == "flames") {
                Some(flames) => {
                    flames.iter_mut().for_each(|it| it.as_list_mut().unwrap().truncate(3))
                }
                None => remove_wakes(field),
            }
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save.ron");
    let mut game = Game::calm().saving_to(&path);
    game.attack(Team::Enemies, Vec2::ZERO, 1.0);
    let mut save = game.0.save().unwrap();
    assert_ne!(save.rows("Effect").count(), 0);
    save.rename_type("Effect", "Particle");
    save.rows_mut("Player").for_each(remove_wakes);
    save.set_game_version(0);
    save.write(&path).unwrap();
    assert!(!save.rows("Player").any(|player| player.to_string().contains("glow.png")));
    assert_eq!(game.notice_after(Key::F9), "Loaded");
    assert_eq!(game.0.iter::<&Emitter2d>().filter(|it| it.image.is_some()).count(), 2);
}

/// The game wrote this file when `Session` held its phase.
#[test]
fn a_paused_save_of_version_1_goes_on_with_its_battle() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/bin/arena/tests/paused-version-1.ron");
    let mut game = Game::calm().saving_to(path.as_ref());
    assert_eq!(game.notice_after(Key::F9), "Loaded");
    game.play(2);
    assert_eq!((game.phase(), game.0.len::<Player>()), (Phase::Paused, 1));
    let paused_at = game.0.game_time();
    game.tap(Key::Escape);
    game.play(2);
    assert_eq!((game.phase(), game.0.len::<Player>()), (Phase::Playing, 1));
    assert!(game.0.game_time() > paused_at && paused_at > 1.0);
    assert_eq!(game.0.extra_of::<AnimationSpeed>().map(|it| it.0), Some(1.0));
}
