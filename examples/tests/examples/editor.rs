//! The editor in a real window, with a real mouse and keyboard. Its panels are tested in
//! `mangle-editor`.

use std::fs;
use std::process::Command;

use crate::xvfb::{Running, Xvfb, run, screen, wait_until};

const LEVEL: &str = include_str!("../../assets/arena.ron");

/// Where the default layout has things in a window of 1280 by 720.
const LONE_PILLAR: (usize, usize) = (796, 211);
const EMPTY_SPACE: (usize, usize) = (700, 110);
const RADIUS_FIELD: (usize, usize) = (1105, 275);

/// The selection's outline.
const ORANGE: u32 = 0xffa73c;

struct User(Xvfb);

impl User {
    fn does(&self, words: &str) {
        run(self.0.command("xdotool").args(words.split(' ')));
    }

    fn clicks(&self, (x, y): (usize, usize)) {
        self.does(&format!("mousemove {x} {y} click 1"));
    }

    #[track_caller]
    fn sees_title(&self, start: &str) {
        let title = || run(self.0.command("xdotool").args(["getactivewindow", "getwindowname"]));
        wait_until(&format!("the title is {start}"), || {
            title() == format!("{start} - Mangle Arena")
        });
    }

    /// The left edge of the outline in the viewport, if there is one.
    fn outline(&self) -> Option<usize> {
        let (width, pixels) = screen(self.0.folder());
        let is_orange = |pixel: u32| {
            pixel.to_be_bytes().iter().zip(ORANGE.to_be_bytes()).all(|(a, b)| a.abs_diff(b) < 6)
        };
        (230..940).find(|x| (60..480).filter(|y| is_orange(pixels[y * width + x])).count() > 20)
    }
}

#[test]
fn a_level_is_edited_played_and_saved_by_clicks_and_keys() {
    let user = User(Xvfb::start().with_manager());
    let (assets, file) = (user.0.folder().join("assets"), user.0.folder().join("assets/arena.ron"));
    fs::create_dir(&assets).unwrap();
    fs::write(&file, LEVEL).unwrap();
    let mut command = user.0.command(env!("CARGO_BIN_EXE_arena"));
    let command = command.arg("--edit").env("CARGO_MANIFEST_DIR", user.0.folder());
    let mut editor = Running(command.spawn().unwrap());
    user.does("search --sync --onlyvisible --name ^arena.ron windowactivate --sync %1");

    // The view frames the level once its pictures have loaded.
    wait_until("a click selects the pillar", || {
        user.clicks(LONE_PILLAR);
        user.does("sleep 0.7");
        user.outline().is_some_and(|left| left.abs_diff(LONE_PILLAR.0 - 28) < 5)
    });
    let (before, (x, y)) = (user.outline().unwrap(), LONE_PILLAR);
    user.does(&format!("mousemove {x} {y} mousedown 1"));
    wait_until("the pillar follows the mouse", || {
        user.does(&format!("mousemove {} {y} sleep 0.1 mousemove {} {y}", x - 99, x - 100));
        user.outline().is_some_and(|left| left < before - 90)
    });
    user.does("mouseup 1");
    user.sees_title("arena.ron*");
    user.does("key ctrl+z");
    user.sees_title("arena.ron");
    wait_until("the pillar is back", || user.outline() == Some(before));

    let (x, y) = RADIUS_FIELD;
    let field = || {
        let (width, pixels) = screen(user.0.folder());
        pixels[y * width + x + 25]
    };
    user.clicks(RADIUS_FIELD);
    wait_until("the field takes text", || field() == 0x13151a);
    user.does("key ctrl+a 6 0 Return");
    user.sees_title("arena.ron*");

    user.does("key ctrl+p");
    user.sees_title("arena.ron* (playing)");
    wait_until("the game has the view", || user.outline().is_none());
    user.clicks(EMPTY_SPACE);
    user.does("key ctrl+p");
    user.sees_title("arena.ron*");
    wait_until("the larger pillar is selected again", || {
        user.outline().is_some_and(|left| left < before - 5)
    });

    user.does("key ctrl+s");
    user.sees_title("arena.ron");
    assert_eq!(fs::read_to_string(&file).unwrap(), LEVEL.replace("radius: 42", "radius: 60"));
    user.does("key alt+F4");
    wait_until("it quits", || editor.0.try_wait().unwrap().is_some());
    assert!(editor.0.wait().unwrap().success());
    assert_eq!(fs::read_dir(assets).unwrap().count(), 1);
}

#[test]
fn the_examples_with_scenes_open_in_it_without_a_complaint() {
    let folder = tempfile::tempdir().unwrap();
    for program in [env!("CARGO_BIN_EXE_showcase"), env!("CARGO_BIN_EXE_scripted")] {
        let mut command = Command::new(program);
        command.args("--edit --headless --frames 4 --size 800x500 --screenshot a.png".split(' '));
        let output = crate::output(command.current_dir(&folder));
        let complaints = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !complaints.contains("mangle_"), "{complaints}");
        let picture = std::io::Cursor::new(fs::read(folder.path().join("a.png")).unwrap());
        let mut reader = png::Decoder::new(picture).read_info().unwrap();
        let first_line = reader.next_row().unwrap().unwrap();
        assert_eq!(first_line.data()[..3], [0x1e, 0x21, 0x28], "the menu bar is there");
    }
}
