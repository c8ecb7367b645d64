//! A small game for scripts to run in.

use std::collections::BTreeMap;

use mangle_assets::Assets;
use mangle_core::prelude::*;
use mangle_script::{Script, ScriptFailed, ScriptFile, ScriptPlugin, ScriptPrinted, Scripts};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Alias, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Health(pub(crate) i32);

#[derive(Mangle, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[mangle(leaf)]
#[serde(default)]
pub(crate) struct Place {
    pub(crate) position: Vec2,
    pub(crate) rotation: f32,
    #[serde(skip)]
    pub(crate) cache: u8,
}

#[derive(Mangle, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[mangle(leaf)]
pub(crate) enum Order {
    #[default]
    Rest,
    Flee,
    Guard {
        post: Vec2,
    },
}

#[derive(Mangle, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[mangle(leaf)]
#[serde(default)]
pub(crate) struct Bag {
    pub(crate) slots: BTreeMap<u8, String>,
    pub(crate) serial: u64,
    pub(crate) cell: IVec2,
}

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Bat {
    pub(crate) transform: Place,
    pub(crate) health: Health,
    pub(crate) order: Order,
    pub(crate) target: Option<AnyHandle>,
    pub(crate) weights: Vec<f32>,
    pub(crate) bag: Bag,
    pub(crate) tag: String,
    pub(crate) script: Option<Script>,
}

#[derive(Mangle, Clone, Serialize, Deserialize)]
pub(crate) struct Rock {
    pub(crate) mass: f32,
}

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Session {
    pub(crate) score: u32,
    pub(crate) notes: Vec<String>,
    #[serde(skip)]
    pub(crate) failures: Vec<ScriptFailed>,
    #[serde(skip)]
    pub(crate) printed: Vec<ScriptPrinted>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Hit {
    pub(crate) damage: i32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct DoorOpened;

#[system]
fn suffer(#[event] hit: &Hit, health: &mut Health) {
    *health -= hit.damage;
}

#[system]
fn note_failure(#[event] failure: &ScriptFailed, #[extra] session: &mut Session) {
    session.failures.push(failure.clone());
}

#[system]
fn note_print(#[event] printed: &ScriptPrinted, #[extra] session: &mut Session) {
    session.printed.push(printed.clone());
}

#[derive(Schema)]
#[mangle(types(Bat, Rock), extra(Session), events(DoorOpened), plugins(ScriptPlugin))]
#[mangle(systems(suffer, note_failure, note_print))]
pub(crate) struct Game;

/// Too short for a fixed step.
pub(crate) const FRAME: f32 = 1.0 / 1024.0;

pub(crate) struct Cave(pub(crate) Registry<Game>);

impl Cave {
    pub(crate) fn new() -> Self {
        let mut cave = Self(Registry::default());
        cave.scripts().limits_mut().operations = 20_000;
        cave
    }

    /// With one bat, which runs `source` as `bat.rhai`.
    pub(crate) fn with(source: &str) -> (Self, Handle<Bat>) {
        let mut cave = Self::new();
        cave.write("bat.rhai", source);
        let bat = cave.add(Script::new("bat.rhai"));
        (cave, bat)
    }

    pub(crate) fn scripts(&mut self) -> &mut Scripts {
        self.0.extra_of_mut().unwrap()
    }

    pub(crate) fn assets(&self) -> &Assets {
        self.0.extra_of().unwrap()
    }

    pub(crate) fn write(&self, file: &'static str, source: &str) {
        self.assets().insert(file, ScriptFile::new(source));
    }

    pub(crate) fn add(&mut self, script: Script) -> Handle<Bat> {
        self.0.add(Bat { script: Some(script), ..Bat::default() })
    }

    /// Gives the failures since the last call.
    pub(crate) fn frame(&mut self) -> Vec<String> {
        self.0.process(FRAME).unwrap();
        self.0.extra_mut().failures.drain(..).map(|failure| failure.to_string()).collect()
    }

    #[track_caller]
    pub(crate) fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            assert_eq!(self.frame(), [""; 0]);
        }
    }

    pub(crate) fn bat(&mut self, bat: Handle<Bat>) -> Bat {
        self.0.with_mut(bat, |bat| bat.clone()).unwrap()
    }

    pub(crate) fn health(&self, bat: Handle<Bat>) -> i32 {
        *self.0.peek::<&Health>(bat).unwrap()
    }

    #[track_caller]
    pub(crate) fn state<T: DeserializeOwned>(&self, bat: Handle<Bat>, name: &str) -> T {
        self.0.peek::<&Script>(bat).unwrap().get(name).unwrap()
    }

    pub(crate) fn notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.0.extra_mut().notes)
    }
}

/// The bat after `body` has been its `start`.
#[track_caller]
pub(crate) fn after(body: &str) -> Bat {
    let (mut cave, bat) = Cave::with(&format!("fn start() {{ {body} }}"));
    cave.run(1);
    cave.bat(bat)
}

#[track_caller]
pub(crate) fn value_of<T: DeserializeOwned>(expression: &str) -> T {
    after(&format!("state.value = {{ {expression} }};")).script.unwrap().get("value").unwrap()
}

/// The only failure of a script in its first frames.
#[track_caller]
pub(crate) fn failure_of(source: &str) -> String {
    let (mut cave, _) = Cave::with(source);
    let failures = [cave.frame(), cave.frame()].concat();
    let [failure] = &failures[..] else { panic!("{source} gave {failures:?}") };
    failure.clone()
}

#[track_caller]
pub(crate) fn assert_fails(body: &str, cause: &str) {
    let failure = failure_of(&format!("fn update() {{\n{body}\n}}"));
    assert!(failure.contains(cause), "{body:.200} gave {failure}");
}
