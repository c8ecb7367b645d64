//! The editor across restarts by `cargo mangle watch`. Each test plays the tool's part, and runs
//! itself again in a process for each build of the game.

#![cfg(debug_assertions)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use serde::{Deserialize, Serialize};

use crate::desk::Desk;
use crate::game::*;

/// Calls each function in a process of its own. The first gets `state` from an earlier build.
fn run_builds(state: &str, builds: &[fn()]) {
    if let Ok(number) = env::var("BUILD") {
        return builds[number.parse::<usize>().unwrap()]();
    }
    let folder = Folder::new(&scene(CARTS));
    folder.write("state.ron", state);
    let lock = fs::File::create(folder.0.path().join("lock")).unwrap();
    lock.lock().unwrap();
    for number in 0..builds.len() {
        let mut build = Command::new(env::current_exe().unwrap());
        build.args(["--exact", thread::current().name().unwrap()]).env("BUILD", number.to_string());
        build.env("MANGLE_WATCH", folder.0.path()).env("TMPDIR", folder.0.path());
        let output = build.output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && said.contains("running 1 test"), "{number}: {said}");
        fs::remove_file(folder.0.path().join("linked")).unwrap();
    }
}

fn shared(file: impl AsRef<Path>) -> PathBuf {
    PathBuf::from(env::var_os("MANGLE_WATCH").unwrap()).join(file)
}

fn restart<R: Schema>(mut runner: Runner<R>) {
    fs::write(shared("restart"), "").unwrap();
    runner.next_frame().unwrap();
    panic!("the program has not ended");
}

#[derive(Mangle, Serialize, Deserialize)]
struct Cart {
    transform: Transform2d,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Track(SceneInstance);

#[derive(Mangle, Default, Serialize, Deserialize)]
struct Plays {
    count: u8,
}

#[system]
fn roll(transform: &mut Transform2d) {
    transform.position.x += 1.0;
}

#[system]
fn count_play(#[event] _: &PlayStarted, #[extra] plays: &mut Plays) {
    plays.count += 1;
}

/// Unlike `Game`, a save can hold it.
#[derive(Schema)]
#[mangle(types(Cart, Track), extra(Plays), systems(roll, count_play), plugins(EditorPlugin))]
struct Race;

const CARTS: &str =
    r#"(name: "a", object: Cart(transform: ())), (name: "b", object: Cart(transform: ())),"#;

/// After its first frame.
fn race() -> Runner<'static, Race> {
    let game = Box::leak(Box::new(Registry::<Race>::default()));
    game.add(Track(SceneInstance::new("level.ron")));
    let app = App::new("Race").size(640, 400).assets(Source::folder(shared(""))).headless();
    let mut runner = app.start(game).unwrap();
    runner.next_frame().unwrap();
    runner
}

fn position_of_b(game: &mut Registry<Race>) -> Vec2 {
    let row = named(&mut editor(game), "b");
    game.peek::<&Transform2d>(row).unwrap().position
}

/// Moves and selects a cart without saving, plays three frames, and pauses.
fn edit_and_play() {
    let mut runner = race();
    let mut it = editor(runner.registry_mut());
    move_to(&mut it, "b", vec2(40.0, 7.0));
    let row = named(&mut it, "b");
    it.select([row]);
    it.play().unwrap();
    drop(it);
    (0..3).for_each(|_| runner.next_frame().unwrap());
    editor(runner.registry_mut()).pause();
    restart(runner);
}

fn find_the_play_and_the_edit() {
    let mut runner = race();
    runner.next_frame().unwrap();
    let game = runner.registry_mut();
    assert_eq!(
        (position_of_b(game), game.extra().count, game.len::<Cart>()),
        (vec2(43.0, 7.0), 1, 2)
    );
    let mut it = editor(game);
    let row = named(&mut it, "b");
    assert_eq!((it.mode(), it.selection()), (Mode::Paused, &[row][..]));
    it.stop().unwrap();
    assert!(it.is_modified() && !shared("level.ron.unsaved").exists());
    it.save().unwrap();
    drop(it);
    assert_eq!(
        (position_of_b(game), game.extra().count, game.len::<Cart>()),
        (vec2(40.0, 7.0), 0, 2)
    );
    assert!(fs::read_to_string(shared("level.ron")).unwrap().contains("(40, 7)"));
}

#[test]
fn a_paused_play_goes_on_and_stop_returns_to_the_unsaved_scene() {
    run_builds("", &[edit_and_play, || restart(race()), find_the_play_and_the_edit]);
}

#[test]
fn a_state_in_format_1_is_taken_over() {
    run_builds(include_str!("state_format_1.ron"), &[find_the_play_and_the_edit]);
}

#[test]
fn a_state_in_a_newer_format_is_kept_and_not_loaded() {
    let newer = include_str!("state_format_1.ron").replace("mangle-watch: 1", "mangle-watch: 2");
    run_builds(
        &newer,
        &[|| {
            assert_eq!(position_of_b(race().registry_mut()), Vec2::ZERO);
            assert_eq!(
                fs::read(shared("kept-1.ron")).unwrap(),
                fs::read(shared("state.ron")).unwrap()
            );
        }],
    );
}

#[test]
fn unsaved_edits_stay_in_a_file_if_the_next_build_has_no_use_for_them() {
    run_builds(
        "",
        &[edit_and_play, || {
            let mut desk = Desk::new(LEVEL);
            desk.assert_shows("The editor can't carry on");
            assert_eq!(desk.text(), LEVEL);
            assert!(fs::read_to_string(shared("level.ron.unsaved")).unwrap().contains("(40, 7)"));
            assert!(Save::read(shared("kept-1.ron")).unwrap().types().any(|name| name == "Cart"));
        }],
    );
}

#[test]
fn a_game_with_no_saves_keeps_its_edits_its_scripts_and_its_view() {
    fn desk() -> Desk {
        let walker =
            r#"(name: "a", object: Walker(sprite: (image: "sheet.png"), script: "a.rhai"))"#;
        let folder = Folder::new(&scene(walker));
        folder.write("a.rhai", "// Idle.\n");
        Desk::at(folder)
    }
    run_builds(
        "",
        &[
            || {
                let mut desk = desk();
                desk.runner.next_frame().unwrap();
                desk.click(&["Script", "a", "Open a.rhai"]);
                let below = desk.find("// Idle.\n") + vec2(200.0, 50.0);
                desk.click_at(below);
                desk.write("// Busy.");
                move_to(&mut desk.editor(), "a", vec2(300.0, 20.0));
                desk.frames(2);
                fs::write(shared("view"), desk.in_plane(0.0, 0.0).to_string()).unwrap();
                restart(desk.runner);
            },
            || {
                let mut desk = desk();
                assert_eq!(place(desk.game(), "a"), vec2(300.0, 20.0));
                assert_eq!(
                    (desk.selected(), desk.editor().is_modified()),
                    (vec!["a".into()], true)
                );
                assert_eq!(
                    desk.in_plane(0.0, 0.0).to_string(),
                    fs::read_to_string(shared("view")).unwrap()
                );
                desk.control(Key::S);
                assert_eq!(desk.folder.read("a.rhai"), "// Idle.\n// Busy.");
            },
        ],
    );
}
