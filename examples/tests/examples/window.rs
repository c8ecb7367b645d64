//! `arena` in a real window, played with real key presses and judged by what is on the screen.

use std::fs;
use std::io::read_to_string;
use std::process::Stdio;

use crate::assert_fails;
use crate::xvfb::{Running, Xvfb, wait_until};

const ARENA: &str = env!("CARGO_BIN_EXE_arena");
const WINDOW: &str = "search --onlyvisible --name Arena";

/// The player's hull and the title's letters.
const CYAN: u32 = 0x3fd2ff;
const PAUSED_LETTERS: u32 = 0xb07aff;
const FLOOR: u32 = 0x0a0d1c;

/// The middle of the player's ship, if it shows and the title doesn't.
fn player(x: &Xvfb) -> Option<(usize, usize)> {
    let hull = x.screen().find(CYAN);
    (1..1000).contains(&hull.len()).then(|| hull[hull.len() / 2])
}

fn player_is_near(x: &Xvfb, column: usize, row: usize) -> bool {
    player(x).is_some_and(|at| at.0.abs_diff(column) < 30 && at.1.abs_diff(row) < 30)
}

#[test]
fn the_window_answers_the_keyboard() {
    let folder = tempfile::tempdir().unwrap();
    let calm = r#"[(name: "Calm", groups: [(enemy: Chaser, count: 1, at: 600)])]"#;
    fs::write(folder.path().join("calm.ron"), calm).unwrap();

    let x = Xvfb::start();
    let mut command = x.command(ARENA);
    command.args(["--waves", "calm.ron", "--screenshot", "end.png"]).current_dir(&folder);
    let mut game = Running(command.stdout(Stdio::piped()).spawn().unwrap());
    wait_until("the title shows", || {
        assert_eq!(game.0.try_wait().unwrap(), None, "the game stopped");
        x.screen().find(CYAN).len() > 10_000
    });
    x.xdotool(&format!("{WINDOW} windowmove %1 0 0 windowfocus --sync %1"));

    x.xdotool("key Return");
    wait_until("Enter starts the game", || player_is_near(&x, 640, 360));

    x.xdotool("keydown Left");
    wait_until("Left flies to the left wall", || player_is_near(&x, 28, 360));
    x.xdotool("keyup Left keydown w");
    wait_until("W flies to the top corner", || player_is_near(&x, 28, 64));
    x.xdotool("keyup w key p");
    wait_until("P pauses", || x.screen().find(PAUSED_LETTERS).len() > 10_000);
    x.xdotool("key p");
    wait_until("P resumes", || player_is_near(&x, 28, 64));
    x.xdotool("key r");
    wait_until("R restarts", || player_is_near(&x, 640, 360));

    // At half the width the picture is half the size, between black bars.
    x.xdotool(&format!("{WINDOW} windowsize %1 1 1 windowsize %1 640 720"));
    wait_until("the picture fits the resized window", || {
        let floor = x.screen().find(FLOOR);
        let inside = |&(column, row): &(usize, usize)| column < 640 && (180..540).contains(&row);
        floor.len() > 150_000 && floor.iter().all(inside) && player_is_near(&x, 320, 360)
    });

    x.xdotool("key Escape");
    wait_until("Escape quits", || game.0.try_wait().unwrap().is_some());
    assert!(game.0.wait().unwrap().success());
    let report = read_to_string(game.0.stdout.take().unwrap()).unwrap();
    assert_eq!(report, "Wave 1 of 1 (Calm), score 0, best 0\n");

    let screenshot = fs::read(folder.path().join("end.png")).unwrap();
    let reader = png::Decoder::new(std::io::Cursor::new(screenshot)).read_info().unwrap();
    assert_eq!(reader.info().size(), (1280, 720));
}

#[test]
fn a_window_says_that_the_driver_is_too_old() {
    let x = Xvfb::start();
    let mut command = x.command(ARENA);
    command.args(["--frames", "1"]).env("MESA_GL_VERSION_OVERRIDE", "2.1");
    assert_fails(&mut command, 1, "can't draw with OpenGL 3.3");
}
