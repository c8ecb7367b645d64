//! The console, over pipes to a game in this process or another.

mod commands;
mod json;
mod process;
mod streams;
mod values;

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, PipeWriter, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use mangle_assets::Assets;
use mangle_core::prelude::*;
use mangle_script::{Console, ConsolePlugin, Script, ScriptFile};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// Only a test that fails waits this long.
const DEADLINE: Duration = Duration::from_secs(120);

#[derive(Alias, Default, Serialize, Deserialize)]
struct Health(i32);

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Order {
    #[default]
    Rest,
    Follow(AnyHandle),
    Guard {
        post: u8,
    },
    Patrol(u8, u8),
    #[serde(rename = "dead")]
    Sunk,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Gun {
    range: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    aim: Option<Vec2>,
}

#[derive(Mangle, Default, Serialize, Deserialize)]
struct Wing {
    span: f32,
}

#[derive(Mangle, Default, Serialize, Deserialize)]
#[serde(default)]
struct Ship {
    position: Vec2,
    health: Health,
    order: Order,
    guns: Vec<Gun>,
    cargo: BTreeMap<String, u8>,
    #[mangle(compose)]
    left: Wing,
    #[mangle(compose)]
    right: Wing,
    script: Option<Script>,
    #[serde(skip)]
    built: Option<Instant>,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Crate<T> {
    name: String,
    item: T,
}

/// Every kind of value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Tree {
    #[default]
    Leaf,
    Unit(()),
    Flag(bool),
    Wide(i128, u128),
    Floats(f32, f64),
    Text(String, char),
    One((u8,)),
    Maybe(Option<Option<Box<Tree>>>),
    Branches(Vec<Tree>),
    Keyed(BTreeMap<Order, Tree>),
    Named {
        #[serde(rename = "$odd name")]
        inner: Box<Tree>,
    },
}

#[derive(Mangle, Default, Serialize, Deserialize)]
struct Session {
    updates: u32,
    lives: u8,
    tree: Tree,
}

#[derive(Serialize, Deserialize)]
struct Hit {
    damage: i32,
}

#[derive(Serialize, Deserialize)]
struct Jam;

#[system]
fn count(#[extra] updates: &mut u32, #[extra] lives: &u8, mut cx: Context<Game>) {
    *updates += 1;
    if *updates == u32::from(*lives) * 100 {
        cx.exit();
    }
}

#[system]
fn suffer(#[event] hit: &Hit, health: &mut Health) {
    *health -= hit.damage;
}

/// Leaves work queued that fails in its turn.
#[system]
fn jam(#[event] _: &Jam, mut cx: Context<Game>) -> Result<(), &'static str> {
    for _ in 0..3 {
        cx.append_deferred(Crate { name: "cursed".to_owned(), item: 0_u8 });
    }
    Err("jammed")
}

#[system]
fn refuse_curses(#[event] _: &Added, name: &String) -> Result<(), &'static str> {
    if name == "cursed" { Err("it is cursed") } else { Ok(()) }
}

#[derive(Schema)]
#[mangle(types(Ship, Crate<u8>), extra(Session), plugins(ConsolePlugin))]
#[mangle(systems(count, suffer, jam, refuse_curses))]
struct Game;

/// Frozen, with two ships.
fn harbour() -> Registry<Game> {
    let mut game = Registry::<Game>::default();
    let ship = |health| Ship { health: Health(health), ..Ship::default() };
    game.extend([Ship { guns: vec![Gun::default()], ..ship(10) }, ship(20)]);
    game.set_frozen(true);
    game
}

fn lines_of(reader: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    let mut read = BufReader::new(reader).lines();
    thread::spawn(move || read.try_for_each(|line| sender.send(line.unwrap())));
    lines
}

/// Runs frames until `done` gives something.
#[track_caller]
fn play_until<R: Schema, T>(
    game: &mut Registry<R>,
    mut done: impl FnMut(&mut Registry<R>) -> Option<T>,
) -> T {
    let start = Instant::now();
    loop {
        if let Some(result) = done(game) {
            return result;
        }
        assert!(start.elapsed() < DEADLINE, "it never happened");
        Console::of(game).unwrap().wait(Duration::from_micros(200));
        game.process(0.25).unwrap();
    }
}

/// All that a game answers to this input.
fn transcript<R: Schema>(game: &mut Registry<R>, input: impl Read + Send + 'static) -> Vec<String> {
    let (replies, writer) = io::pipe().unwrap();
    let lines = lines_of(replies);
    Console::of(game).unwrap().attach(input, writer).unwrap();
    play_until(game, |game| (!Console::of(game).unwrap().is_attached()).then_some(()));
    lines.iter().collect()
}

/// A game, and the other ends of its console.
struct Desk {
    game: Registry<Game>,
    keyboard: PipeWriter,
    screen: Receiver<String>,
}

impl Desk {
    fn new() -> Self {
        let ((commands, keyboard), (replies, writer)) = (io::pipe().unwrap(), io::pipe().unwrap());
        let mut game = harbour();
        Console::of(&mut game).unwrap().attach(commands, writer).unwrap();
        Self { game, keyboard, screen: lines_of(replies) }
    }

    fn give_script(&mut self, source: &str) {
        self.game.extra_of::<Assets>().unwrap().insert("ship.rhai", ScriptFile::new(source));
        let ship = self.game.handles::<Ship>().next().unwrap();
        *self.game.get_mut(ship).unwrap().script = Some(Script::new("ship.rhai"));
    }

    #[track_caller]
    fn line(&mut self) -> String {
        play_until(&mut self.game, |_| self.screen.try_recv().ok())
    }

    /// The first line that comes back.
    #[track_caller]
    fn ask(&mut self, command: &str) -> String {
        self.keyboard.write_all(format!("{command}\n").as_bytes()).unwrap();
        self.line()
    }

    #[track_caller]
    fn request(&mut self, request: Json) -> Json {
        self.ask(&request.to_string()).parse().unwrap()
    }

    /// Types each line that starts with `>`, and expects the others.
    #[track_caller]
    fn follow(&mut self, dialogue: &str) {
        let mut last = "";
        for line in dialogue.trim().lines().map(str::trim) {
            match line.strip_prefix("> ") {
                Some(command) => {
                    last = command;
                    writeln!(self.keyboard, "{command}").unwrap();
                }
                None => assert_eq!(self.line().trim(), line, "after `{last}`"),
            }
        }
    }
}
