//! The device output, in a copy of this program with an ALSA configuration of its own. So these
//! tests hold on a machine with speakers, and never reach them.

use std::process::Command;
use std::{env, fs};

use crate::listen::*;

const CHILD: &str = "MANGLE_SOUND_TEST_CHILD";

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
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", &format!("device::{test}"), "--nocapture"])
        .current_dir(&folder)
        .env(CHILD, "1")
        .env("ALSA_CONFIG_PATH", file)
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
fn a_device_gets_the_samples() {
    let recorder = r#"pcm.default { type file file "heard.raw" slave.pcm { type null } }"#;
    let play = |studio: &mut Studio| {
        studio.assets.insert("level", Sound::from_fn(0.1, |_| 0.25));
        studio.send(PlayMusic::new("level").with_fade(0.0)).skip(0.01);
        let level = 0.25_f32.to_ne_bytes();
        wait_until(|| fs::read("heard.raw").is_ok_and(|it| it.as_chunks().0.contains(&level)));
    };
    if let Some(stderr) = with_alsa("a_device_gets_the_samples", recorder, play) {
        assert_eq!(stderr, "");
    }
}
