//! What is heard after a load.

use crate::listen::*;

/// Whether `low` and `high` sound, once any fade is over.
fn playing(studio: &mut Studio) -> [bool; 2] {
    let heard = studio.skip(0.6).hear(0.1);
    [LOW, HIGH].map(|pitch| heard.sides(pitch)[0] > 0.1)
}

#[test]
fn a_load_or_a_restore_brings_back_the_music_or_the_silence() {
    let mut studio = Studio::new();
    let silent = studio.skip(0.1).registry.snapshot().unwrap();
    let calm = studio.send(PlayMusic::new("low")).registry.save().unwrap();
    assert_eq!(playing(studio.send(PlayMusic::new("high"))), [false, true]);
    studio.registry.load(&calm).unwrap();
    assert_eq!(playing(&mut studio), [true, false]);
    studio.registry.restore(&silent).unwrap();
    assert_eq!(playing(&mut studio), [false, false]);

    let mut fresh = Studio::new();
    fresh.registry.load(&calm).unwrap();
    assert_eq!(playing(&mut fresh), [true, false]);
}

#[test]
fn music_that_the_save_has_too_plays_on_without_a_break() {
    let [mut loaded, mut straight] = [(); 2].map(|()| Studio::new());
    straight.send(PlayMusic::new("low")).skip(0.123);
    let save = loaded.send(PlayMusic::new("low")).skip(0.123).registry.save().unwrap();
    loaded.registry.load(&save).unwrap();
    assert!(loaded.hear(0.2).0 == straight.hear(0.2).0);
}

#[test]
fn a_save_that_says_nothing_of_music_leaves_it_playing() {
    let mut studio = Studio::new();
    let mut old = studio.skip(0.1).registry.save().unwrap();
    old.remove_type("SavedMusic");
    studio.send(PlayMusic::new("low")).registry.load(&old).unwrap();
    assert_eq!(playing(&mut studio), [true, false]);
    let new = studio.registry.save().unwrap();
    studio.send(StopMusic::new()).registry.load(&new).unwrap();
    assert_eq!(playing(&mut studio), [true, false]);
}
