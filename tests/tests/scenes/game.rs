//! The game that most tests load into, and ways to load.

use std::collections::BTreeMap;

use mangle_core::prelude::*;
use mangle_core::{FileError, LoadedScene, Scene};
use serde::Deserialize;

#[derive(Alias, Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(crate) struct Position(pub(crate) Vec2);

#[derive(Alias, Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(crate) struct Health(pub(crate) i32);

#[derive(Mangle, Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct Body {
    pub(crate) position: Position,
    pub(crate) angle: f32,
}

#[derive(Mangle, Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct Rock {
    pub(crate) size: u32,
    #[mangle(compose)]
    #[serde(default)]
    pub(crate) body: Body,
}

#[derive(Mangle, Clone, Debug, Default, PartialEq, Deserialize)]
pub(crate) enum Order {
    #[default]
    Wait,
    Chase(AnyHandle),
    Move(f32, f32),
    Guard {
        #[serde(default)]
        post: AnyHandle,
        radius: f32,
    },
    Pose(Body),
}

#[derive(Mangle, Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct Gun {
    pub(crate) range: f32,
    pub(crate) aim: AnyHandle,
    pub(crate) mount: Body,
}

#[derive(Mangle, Clone, Debug, Default, PartialEq, Deserialize)]
#[mangle(leaf)]
#[serde(default)]
pub(crate) struct Ship {
    pub(crate) title: String,
    pub(crate) health: Health,
    pub(crate) target: AnyHandle,
    pub(crate) leader: Option<Handle<Ship>>,
    pub(crate) cargo: Vec<Handle<Rock>>,
    pub(crate) grudges: BTreeMap<AnyHandle, u8>,
    pub(crate) gun: Gun,
    pub(crate) spare: Option<Gun>,
    pub(crate) order: Order,
}

#[derive(Schema)]
#[mangle(types(Rock, Ship))]
pub(crate) struct Game;

/// A file whose objects begin on line 2, in column 1.
pub(crate) fn file(objects: &str) -> String {
    format!("(version: 1, objects: [\n{objects}\n])")
}

pub(crate) fn scene(objects: &str) -> Scene {
    Scene::parse("test.ron", &file(objects)).unwrap()
}

/// Reads the first of these files, each given as its path and its objects.
pub(crate) fn read(files: &[(&str, &str)]) -> Result<Scene, FileError> {
    Scene::read_with(files[0].0, |path| {
        let found = files.iter().find(|(name, _)| *name == path);
        found.map(|(_, objects)| file(objects)).ok_or("no such file")
    })
}

pub(crate) struct Level {
    pub(crate) registry: Registry<Game>,
    pub(crate) loaded: LoadedScene,
}

impl Level {
    pub(crate) fn new(scene: &Scene) -> Self {
        let mut registry = Registry::default();
        let loaded = registry.load_scene(scene).unwrap();
        Self { registry, loaded }
    }

    pub(crate) fn row(&self, name: &str) -> AnyHandle {
        self.loaded.get(name).unwrap()
    }

    pub(crate) fn ship(&self, name: &str) -> &Ship {
        self.registry.peek::<&Ship>(self.row(name)).unwrap()
    }
}

pub(crate) fn sizes(registry: &Registry<Game>) -> Vec<u32> {
    registry.iter::<&u32>().copied().collect()
}

/// The error that reading or loading gives. The registry must be left as it was.
pub(crate) fn refusal<R: Schema<Extra: Default>>(scene: Result<Scene, FileError>) -> FileError {
    let mut registry = Registry::<R>::default();
    let error = scene.and_then(|scene| registry.load_scene(&scene)).unwrap_err();
    assert_eq!(registry.iter::<AnyHandle>().count(), 0);
    error
}

/// Checks that an error is on line 2, where `line` has `at`, and that its cause has these words.
#[track_caller]
pub(crate) fn assert_blames(error: &FileError, line: &str, at: &str, words: &str) {
    let column = line[..line.rfind(at).unwrap()].chars().count() + 1;
    assert!(error.message().contains(words), "{line} gave {error}");
    assert_eq!((error.line(), error.column()), (Some(2), Some(column)), "{line} gave {error}");
}

#[track_caller]
pub(crate) fn assert_refused<R: Schema<Extra: Default>>(line: &str, at: &str, words: &str) {
    let error = refusal::<R>(Scene::parse("test.ron", &file(line)));
    assert_eq!(error.file(), Some("test.ron"));
    assert_blames(&error, line, at, words);
}
