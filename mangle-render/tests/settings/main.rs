//! The settings file. These tests read the log, so they have a program of their own.

#[path = "../support/logs.rs"]
mod logs;

use std::fs;
use std::path::{Path, PathBuf};

use mangle_core::prelude::*;
use mangle_render::bind::Direction;
use mangle_render::prelude::*;
use mangle_render::{Binding, DeviceClass, Options, SettingsFile, Slot};
use serde::{Deserialize, Serialize};

use crate::logs::logged;

const SAMPLE: &str = include_str!("format_1.ron");

#[derive(Action)]
enum Act {
    #[bind(WASD, ARROWS)]
    Fly,
    #[bind(GamepadButton::South)]
    #[action(name = "Fire")]
    Shoot,
}

const FLY_UP: Slot = Slot { player: 0, row: 0, class: DeviceClass::Keyboard, index: 0 };

#[derive(Mangle, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[mangle(leaf, transient)]
struct Own {
    #[serde(alias = "nickname")]
    name: String,
    camera: View,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct View {
    speed: f32,
    inverted: bool,
}

impl Default for View {
    fn default() -> Self {
        Self { speed: 1.0, inverted: false }
    }
}

#[derive(Schema)]
#[mangle(extra(Own), plugins(ActionsPlugin<Act>))]
struct Game;

fn app(frames: Option<u64>) -> App {
    // Installs the tests' logger before the app can install its own.
    logged(|| ());
    let mut options = Options::default();
    options.frames = frames;
    App::new("Settings").size(8, 8).options(options).headless()
}

fn folder_with(bytes: impl AsRef<[u8]>) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.ron");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

/// Runs a frame, then `play`, and shuts down. Returns the game and the warnings.
fn run(path: &Path, play: impl FnOnce(&mut Runner<'_, Game>)) -> (Registry<Game>, Vec<String>) {
    logged(|| {
        let mut game = Registry::<Game>::default();
        let app = app(None).settings(SettingsFile::at(path).with::<Own>());
        let mut runner = app.start(&mut game).unwrap();
        runner.next_frame().unwrap();
        play(&mut runner);
        runner.shutdown().unwrap();
        game
    })
}

fn first_key(game: &Registry<Game>) -> Option<Binding> {
    game.extra_of::<Actions>().unwrap().bindings().get(FLY_UP)
}

fn fill_the_monitor(runner: &mut Runner<'_, Game>) {
    let window = runner.registry_mut().extra_of_mut::<Window>().unwrap();
    window.set_fullscreen(!window.is_fullscreen());
}

#[test]
fn the_sample_is_read_however_it_was_saved() {
    let windows = format!("\u{feff}// Mine\r\n{}", SAMPLE.replace('\n', "\r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [SAMPLE.as_bytes().to_vec(), windows.into_bytes(), wide] {
        let (_folder, path) = folder_with(&bytes);
        let (mut game, warnings) = run(&path, |_| {});
        assert_eq!(warnings, [""; 0]);
        let camera = View { speed: 2.5, inverted: true };
        assert_eq!(*game.extra(), Own { name: "Zoë".into(), camera });
        assert!(game.extra_of::<Window>().unwrap().is_fullscreen());
        #[cfg(feature = "sound")]
        assert_eq!(game.extra_of::<Audio>().unwrap().music_volume, 0.25);
        assert_eq!(first_key(&game), Some(Key::I.into()));
        let actions = game.extra_of_mut::<Actions>().unwrap();
        actions.set_player_count(2);
        let slot = Slot { player: 1, row: 4, class: DeviceClass::Gamepad, index: 1 };
        assert_eq!(actions.bindings().get(slot), Some(Binding::RightStick(Direction::Down)));
        assert_eq!(fs::read(&path).unwrap(), bytes, "nothing changed, so nothing is written");
    }
}

#[test]
fn only_what_was_changed_is_written_and_a_save_does_not_undo_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/settings.ron");
    run(&path, |_| {});
    assert!(!path.exists());
    run(&path, |runner| {
        let game = runner.registry_mut();
        let (save, snapshot) = (game.save().unwrap(), game.snapshot().unwrap());
        game.extra_of_mut::<Actions>().unwrap().bindings_mut().set(FLY_UP, Key::I.into());
        game.extra_mut().name = "A\nB".into();
        game.load(&save).unwrap();
        game.restore(&snapshot).unwrap();
    });
    let expected = r#"(
    format: 1,
    bindings: [
        (action: "Act.Fly.up", player: 0, class: Keyboard, slots: [Key(I), Key(Up)]),
    ],
    game: (
        name: "A\nB",
        camera: (
            speed: 1.0,
            inverted: false,
        ),
    ),
)
"#;
    assert_eq!(fs::read_to_string(&path).unwrap(), expected);
    let (game, _) = run(&path, |runner| *runner.registry_mut() = Registry::default());
    assert_eq!(fs::read_to_string(&path).unwrap(), expected);
    assert_eq!(game.extra().name, "");
    let (game, _) = run(&path, |runner| {
        *runner.registry_mut() = Registry::default();
        runner.next_frame().unwrap();
    });
    assert_eq!((first_key(&game), &*game.extra().name), (Some(Key::I.into()), "A\nB"));
}

#[test]
fn a_drag_is_written_once_it_has_ended() {
    let (_folder, path) = folder_with(SAMPLE);
    run(&path, |runner| {
        for _ in 0..30 {
            runner.registry_mut().extra_mut().camera.speed += 1.0;
            runner.step(0.1).unwrap();
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), SAMPLE);
        (0..12).for_each(|_| runner.step(0.1).unwrap());
        assert!(fs::read_to_string(&path).unwrap().contains("speed: 32.5"));
    });
}

#[test]
fn unknown_renamed_and_missing_parts_lose_nothing_else() {
    let text = SAMPLE.replace("Act.Fire", "Act.Gone").replace("name:", "gone: Old(1), nickname:");
    let (_folder, path) = folder_with(text.replace("speed: 2.5,", ""));
    let (game, warnings) = run(&path, fill_the_monitor);
    assert_eq!(warnings, [""; 0]);
    let camera = View { speed: 1.0, inverted: true };
    assert_eq!(*game.extra(), Own { name: "Zoë".into(), camera });
    let written = fs::read_to_string(&path).unwrap();
    assert!(
        ["Act.Gone", "Key(I)", "0.25", "fullscreen: false"].iter().all(|it| written.contains(it))
    );
}

#[test]
fn a_bad_value_is_placed_and_loses_only_itself() {
    let text = SAMPLE.replace("2.5", "\"fast\"").replace("0.25", "25").replace("(Down)", "(In)");
    let (_folder, path) = folder_with(text);
    let (game, warnings) = run(&path, |_| {});
    let places = [":4:19: a volume is from 0 to 1", ":7:9: ", ":12:20: "];
    assert_eq!(warnings.len(), places.len(), "{warnings:?}");
    for (warning, place) in warnings.iter().zip(places) {
        assert!(warning.starts_with(&format!("{}{place}", path.display())), "{warning}");
    }
    assert_eq!(game.extra().camera, View { speed: 1.0, inverted: true });
    assert_eq!(first_key(&game), Some(Key::I.into()));

    // The next write leaves out the bad values.
    run(&path, fill_the_monitor);
    let (game, warnings) = run(&path, |_| {});
    assert_eq!((game.extra().camera.inverted, warnings), (true, Vec::new()));
}

#[test]
fn a_damaged_or_newer_file_is_copied_before_it_is_replaced() {
    let (folder, path) = folder_with("");
    let newer = SAMPLE.replace("format: 1", "format: 2");
    let files: [&[u8]; _] = [newer.as_bytes(), &SAMPLE.as_bytes()[..90], b"(\xE9)", b"", b"[1]"];
    for (number, bytes) in (1..).zip(files) {
        fs::write(&path, bytes).unwrap();
        let (game, warnings) = run(&path, |_| {});
        assert_eq!((warnings.len(), first_key(&game)), (1, Some(Key::W.into())), "{warnings:?}");
        assert_eq!(fs::read(&path).unwrap(), bytes);
        run(&path, fill_the_monitor);
        let copy = folder.path().join(format!("settings.ron.{number}.old"));
        assert_eq!(fs::read(copy).unwrap(), bytes);
        assert_eq!(run(&path, |_| {}).1, [""; 0]);
    }
}

#[test]
fn a_headless_run_leaves_the_players_file_alone() {
    let (folder, path) = folder_with(SAMPLE);
    let mut game = Registry::<Game>::default();
    // An absolute name takes the place of the user's folder.
    let file = SettingsFile::new(folder.path().to_str().unwrap()).with::<Own>();
    game.extra_mut().name = "Test".into();
    app(Some(1)).settings(file).run(&mut game).unwrap();
    assert_eq!(game.extra().name, "Test");
    assert_eq!(fs::read_to_string(path).unwrap(), SAMPLE);
}

#[test]
fn the_flag_for_fullscreen_wins_and_is_not_kept() {
    let (_folder, path) = folder_with("(format: 1, fullscreen: false)");
    let (mut game, mut options) = (Registry::<Game>::default(), Options::default());
    options.fullscreen = true;
    let app = app(None).options(options);
    let mut runner = app.settings(SettingsFile::at(&path).with::<Own>()).start(&mut game).unwrap();
    runner.registry_mut().extra_mut().name = "Full".into();
    runner.shutdown().unwrap();
    assert!(game.extra_of::<Window>().unwrap().is_fullscreen());
    let written = fs::read_to_string(path).unwrap();
    assert!(written.contains("fullscreen: false") && written.contains("Full"));
}
