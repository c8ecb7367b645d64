//! The device output, in a copy of this program with an ALSA configuration of its own. So these
//! tests hold on a machine with speakers, and never reach them.

use std::process::Command;
use std::{env, fs};

use crate::listen::*;

const CHILD: &str = "MANGLE_SOUND_TEST_CHILD";
const NO_LIBRARY: &str = "# There is no ALSA to read this.";

/// In the parent, runs `test` again as a child and gives its stderr. In the child, runs `play`.
fn with_alsa(test: &str, configuration: &str, play: impl FnOnce(&mut Studio)) -> Option<String> {
    if env::var_os(CHILD).is_some() {
        env_logger::builder().filter_level(log::LevelFilter::Warn).init();
        let mut studio = Studio::new();
        studio.audio().output = Audio::default().output;
        play(&mut studio);
        return None;
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("alsa.conf");
    fs::write(&file, configuration).unwrap();
    if configuration == NO_LIBRARY {
        // An empty file comes before the real library, and can't be loaded.
        fs::write(folder.path().join("libasound.so.2"), "").unwrap();
    }
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", &format!("device::{test}"), "--nocapture"])
        .current_dir(&folder)
        .env(CHILD, "1")
        .env("ALSA_CONFIG_PATH", file)
        .env("LD_LIBRARY_PATH", folder.path())
        .env_remove("RUST_LOG")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    Some(String::from_utf8(output.stderr).unwrap())
}

fn make_noise(studio: &mut Studio) {
    for _ in 0..5 {
        studio.send(PlaySound::new("low")).send(PlayMusic::new("high")).skip(0.01);
    }
}

#[test]
fn no_device_is_one_warning_at_the_first_sound() {
    let play = |studio: &mut Studio| {
        studio.audio().master_volume = 0.5;
        studio.send(StopMusic::new()).skip(0.01).skip(0.01);
        eprintln!("so far silent");
        make_noise(studio);
    };
    let Some(stderr) = with_alsa("no_device_is_one_warning_at_the_first_sound", "", play) else {
        return;
    };
    let ["so far silent", warning] = stderr.lines().collect::<Vec<_>>()[..] else {
        panic!("{stderr}");
    };
    assert!(warning.contains("WARN") && warning.contains("no sound device"), "{warning}");
}

#[test]
fn an_avoided_device_is_not_looked_for() {
    let play = |studio: &mut Studio| {
        studio.audio().avoid_device();
        make_noise(studio);
    };
    if let Some(stderr) = with_alsa("an_avoided_device_is_not_looked_for", "", play) {
        assert_eq!(stderr, "");
    }
}

#[test]
fn a_headless_app_avoids_the_device() {
    let play = |studio: &mut Studio| {
        drop(App::new("Test").size(8, 8).headless().start(&mut studio.registry).unwrap());
        make_noise(studio);
    };
    if let Some(stderr) = with_alsa("a_headless_app_avoids_the_device", "", play) {
        assert!(!stderr.contains("no sound device"), "{stderr}");
    }
}

#[test]
fn a_game_starts_and_plays_on_without_the_library() {
    let name = "a_game_starts_and_plays_on_without_the_library";
    if let Some(stderr) = with_alsa(name, NO_LIBRARY, make_noise) {
        let [warning] = stderr.lines().collect::<Vec<_>>()[..] else { panic!("{stderr}") };
        assert!(warning.contains("no sound device") && warning.contains("libasound"), "{warning}");
    }
}

/// A device that writes its samples to a file, or to a command if `file` starts with `|`.
fn recorder(file: &str) -> String {
    format!(r#"pcm.default {{ type file file "{file}" slave.pcm {{ type null }} }}"#)
}

fn play_a_level(studio: &mut Studio) {
    studio.assets.insert("level", Sound::from_fn(0.1, |_| 0.25));
    studio.send(PlayMusic::new("level").with_fade(0.0)).skip(0.01);
}

fn wait_for_the_level_in(file: &str) {
    let level = 0.25_f32.to_ne_bytes();
    wait_until(|| fs::read(file).is_ok_and(|it| it.as_chunks().0.contains(&level)));
}

#[test]
fn a_device_gets_the_samples() {
    let play = |studio: &mut Studio| {
        play_a_level(studio);
        wait_for_the_level_in("heard.raw");
    };
    if let Some(stderr) = with_alsa("a_device_gets_the_samples", &recorder("heard.raw"), play) {
        assert_eq!(stderr, "");
    }
}

#[test]
fn the_music_returns_each_time_that_the_device_does() {
    let play = |studio: &mut Studio| {
        play_a_level(studio);
        for _ in 0..2 {
            wait_for_the_level_in("heard.raw");
            fs::remove_file("heard.raw").unwrap();
        }
    };
    let failing = recorder("|head -c 400000 >heard.raw");
    let name = "the_music_returns_each_time_that_the_device_does";
    if let Some(stderr) = with_alsa(name, &failing, play) {
        assert_eq!(stderr.matches("no sound device").count(), 1, "{stderr}");
    }
}
