//! A game with no renderer, in a process of its own, driven through `--console`.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use mangle_assets::Source;

use super::*;

/// Where it is set, a test is the game, and its value is the folder of assets.
const ASSETS: &str = "MANGLE_TEST_CONSOLE_ASSETS";

struct Player {
    child: Child,
    screen: Receiver<String>,
    folder: tempfile::TempDir,
}

impl Player {
    /// Runs the calling test again in another process, where this plays the game and never returns.
    fn start() -> Self {
        if let Some(folder) = env::var_os(ASSETS) {
            play(folder.as_ref());
        }
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("ship.rhai"), "fn update() { this.health += 1; }").unwrap();
        // The test harness would refuse the flag, but takes it as the name of a test to skip.
        let flags = ["--exact", "--no-capture", "--quiet", "--skip", "--console"];
        let mut child = Command::new(env::current_exe().unwrap())
            .args(flags)
            .arg(thread::current().name().unwrap())
            .env(ASSETS, folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let screen = lines_of(child.stdout.take().unwrap());
        while screen.recv_timeout(DEADLINE).unwrap() != "starting" {}
        Self { child, screen, folder }
    }

    fn ask(&mut self, command: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{command}").unwrap();
        self.screen.recv_timeout(DEADLINE).unwrap()
    }

    /// Asks until the answer has `wanted` in it.
    fn after_editing(
        &mut self,
        source: &str,
        mut ask: impl FnMut(&mut Self) -> String,
        wanted: &str,
    ) {
        fs::write(self.folder.path().join("ship.rhai"), source).unwrap();
        let start = Instant::now();
        while let answer = ask(self)
            && !answer.contains(wanted)
        {
            assert!(start.elapsed() < DEADLINE, "the last answer was {answer}");
        }
    }

    /// What else it says before it ends well.
    fn last_words(&mut self) -> Vec<String> {
        let lines = std::iter::from_fn(|| self.screen.recv_timeout(DEADLINE).ok()).collect();
        let start = Instant::now();
        while self.child.try_wait().unwrap().is_none() {
            assert!(start.elapsed() < DEADLINE, "the game goes on");
            thread::sleep(Duration::from_millis(1));
        }
        assert!(self.child.wait().unwrap().success());
        lines
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn play(folder: &Path) -> ! {
    let mut game = harbour();
    game.extra_of::<Assets>().unwrap().set_source(Source::folder(folder));
    println!("starting");
    while game.is_running() {
        game.process(0.25).unwrap();
        if cfg!(unix) {
            println!("a game's own chatter");
        }
        Console::of(&mut game).unwrap().wait(Duration::from_millis(10));
    }
    std::process::exit(0)
}

#[test]
#[cfg(feature = "hot-reload")]
fn a_person_sees_an_edited_script_take_effect() {
    let mut player = Player::start();
    assert_eq!(player.ask(r#"add Ship(script: "ship.rhai")"#), "Ship:2v1");
    assert_eq!(player.ask("step 3"), "paused at 0.750 s");
    assert_eq!(player.ask("get Ship:2v1 health"), "3");
    let health = |player: &mut Player| {
        player.ask("step");
        player.ask("get Ship:2v1 health")
    };
    player.after_editing("fn update() { this.health = -77; }", health, "-77");
    assert_eq!(player.ask("quit"), "ok");
    assert_eq!(player.last_words(), [""; 0]);
}

#[test]
#[cfg(feature = "hot-reload")]
fn an_editor_is_told_of_a_broken_script_and_its_going_ends_the_game() {
    let mut player = Player::start();
    let added =
        player.ask(r#"{"id":1,"command":"add","type":"Ship","value":{"script":"ship.rhai"}}"#);
    assert_eq!(added, r#"{"id":1,"result":{"row":"Ship:2v1"}}"#);
    let step = |player: &mut Player| player.ask(r#"{"id":2,"command":"step"}"#);
    assert_eq!(step(&mut player), r#"{"id":2,"result":{"paused":true,"time":0.25}}"#);
    player.after_editing("fn update() {\n let = 1; }", step, r#""file":"ship.rhai","line":2"#);
    drop(player.child.stdin.take());
    let lines = player.last_words();
    assert!(lines[0].starts_with(r#"{"id":2,"result""#), "{lines:?}");
    assert_eq!(lines[1..], [r#"{"notice":"exit"}"#]);
}

#[test]
fn a_game_whose_output_is_closed_ends_cleanly() {
    let mut player = Player::start();
    // The thread that reads the pipe closes it at the next line.
    player.screen = mpsc::channel().1;
    let (mut keyboard, start) = (player.child.stdin.take().unwrap(), Instant::now());
    while writeln!(keyboard, "status").is_ok() {
        assert!(start.elapsed() < DEADLINE, "the game goes on");
    }
    assert_eq!(player.last_words(), [""; 0]);
}
