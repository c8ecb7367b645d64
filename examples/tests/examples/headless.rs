//! `arena` with no display.

use std::fs;
use std::io::Cursor;
use std::process::Command;

use crate::{assert_fails, stdout};

fn arena(flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
    // Without cargo's variable it finds no assets folder, as when it has been shipped.
    command.env_remove("DISPLAY").env_remove("CARGO_MANIFEST_DIR").args(flags.split_whitespace());
    command
}

/// The PNG file and the report of a ten-second run.
fn battle(seed: &str) -> (Vec<u8>, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = arena("--headless --frames 600 --screenshot a.png");
    let report = stdout(command.args(seed.split_whitespace()).current_dir(&folder));
    (fs::read(folder.path().join("a.png")).unwrap(), report)
}

#[test]
fn draws_the_same_battle_for_the_same_seed() {
    let (picture, report) = battle("");
    assert!(battle("") == (picture.clone(), report.clone()), "two runs differ");
    assert!(battle("--seed 1").0 != picture, "the seed changes nothing");
    assert!(report.starts_with("Wave 1 of 6") && !report.contains("score 0,"), "{report}");

    let mut reader = png::Decoder::new(Cursor::new(picture)).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut rgb).unwrap();
    assert_eq!((frame.width, frame.height), (1280, 720));

    // Leave out the gauges above and below, which have colours of their own.
    let field = &rgb.as_chunks::<3>().0[60 * 1280..660 * 1280];
    let count = |is: fn(&[u8; 3]) -> bool| field.iter().filter(|pixel| is(pixel)).count();
    let player_and_bolts = count(|&[r, g, b]| r < 130 && g > 200 && b > 240);
    let enemies_and_fire = count(|&[r, g, b]| r > 200 && g < 130 && b < 170);
    let sky = count(|&[r, g, b]| b > 40 && b > r && b > g);
    assert!(player_and_bolts > 50, "{player_and_bolts}");
    assert!(enemies_and_fire > 500, "{enemies_and_fire}");
    assert!(sky > field.len() / 2, "{sky}");
}

#[test]
fn a_picture_in_the_assets_folder_replaces_the_built_in_one() {
    let folder = tempfile::tempdir().unwrap();
    let picture = || {
        stdout(arena("--headless --frames 1 --screenshot a.png").current_dir(&folder));
        fs::read(folder.path().join("a.png")).unwrap()
    };
    let built_in = picture();
    fs::create_dir_all(folder.path().join("assets/images")).unwrap();
    let player = folder.path().join("assets/images/player.png");
    for (source, same) in [("assets/images/player.png", true), ("assets/images/dart.png", false)] {
        fs::copy(source, &player).unwrap();
        assert_eq!(picture() == built_in, same, "{source}");
    }
}

#[test]
fn plays_the_waves_it_is_given() {
    let folder = tempfile::tempdir().unwrap();
    let waves = folder.path().join("mine.ron");
    let run = || {
        let mut command = arena("--headless --frames 1 --waves");
        command.arg(&waves);
        command
    };
    assert_fails(&mut run(), 1, "mine.ron");

    fs::write(&waves, "[(name: \"Mine\", groups: [\n(enemy: Dragon, count: 1)])]").unwrap();
    assert_fails(&mut run(), 1, "mine.ron:2:9: ");

    fs::write(&waves, "[(name: \"Mine\", groups: [(enemy: Dart, count: 1)])]").unwrap();
    assert_eq!(stdout(&mut run()), "Wave 1 of 1 (Mine), score 0, best 0\n");

    fs::write(&waves, " ".repeat(2 << 20)).unwrap();
    assert_fails(&mut run(), 1, "mine.ron: a waves file may be at most 1 MiB");
}

#[test]
fn plays_the_level_it_is_given() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("my levels")).unwrap();
    let write = |name, objects: &str| {
        let text = format!("(version: 1, objects: [\n{objects}])");
        fs::write(folder.path().join("my levels").join(name), text).unwrap();
    };
    let run = || {
        let mut command = arena("--headless --frames 130 --scene");
        command.arg("my levels/one.ron").current_dir(&folder);
        command
    };
    assert_fails(&mut run(), 1, "one.ron");
    write("one.ron", "Pillar(,)");
    assert_fails(&mut run(), 1, "one.ron:2:8: ");
    write("one.ron", r#"(include: "a gun.ron")"#);
    write("a gun.ron", "Emplacement(helth: 1)");
    assert_fails(&mut run(), 1, "a gun.ron:2:13: ");

    // No enemy of the waves has arrived yet, so these points are the turret's.
    write("a gun.ron", "Emplacement(health: 1)");
    assert!(stdout(&mut run()).contains("score 100,"));
}

#[test]
fn says_that_a_save_is_missing_or_damaged() {
    assert_fails(&mut arena("--headless --load nowhere.ron"), 1, "nowhere.ron: ");
    assert_fails(&mut arena("--headless --load assets/waves.ron"), 1, "waves.ron:");
}

#[test]
fn explains_its_flags() {
    let help = stdout(&mut arena("--help"));
    for flag in ["--waves FILE", "--headless", "--frames N", "--screenshot FILE.png", "--seed N"] {
        assert!(help.contains(flag), "{help}");
    }
    assert_fails(&mut arena("--frames soon"), 2, "--frames can't be \"soon\"");
}

#[cfg(feature = "window")]
#[test]
fn says_that_there_is_no_display() {
    assert_fails(&mut arena(""), 1, "there is no display");
}

#[test]
fn says_that_there_is_no_driver() {
    let mut command = arena("--headless");
    assert_fails(
        command.env("__EGL_VENDOR_LIBRARY_FILENAMES", ""),
        1,
        "can't draw with OpenGL 3.3",
    );
}

#[test]
fn says_that_the_driver_is_too_old() {
    let mut command = arena("--headless");
    // Only Mesa can pretend to be old, so keep any other driver out.
    command.env("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json");
    command.env("MESA_GL_VERSION_OVERRIDE", "2.1").env("MESA_GLES_VERSION_OVERRIDE", "2.0");
    assert_fails(&mut command, 1, "has no 3.3 core context");
}
