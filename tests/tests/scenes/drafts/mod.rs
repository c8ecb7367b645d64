//! Scenes that a program edits.

mod fields;
mod files;
mod model;
mod structure;

use std::collections::{BTreeMap, HashSet};

use mangle_core::prelude::*;
use mangle_core::tools::{FieldEdit, SceneChange, SceneDraft, SceneEdit};
use mangle_core::{FileError, LoadedScene, Value};
use serde::{Deserialize, Serialize};

#[derive(Alias, Serialize, Deserialize)]
struct Health(i32);

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
struct Gun {
    range: f32,
    barrels: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    sight: Option<String>,
}

impl Default for Gun {
    fn default() -> Self {
        Self { range: 5.0, barrels: 1, sight: None }
    }
}

#[derive(Serialize, Deserialize, Default)]
enum Order {
    #[default]
    Wait,
    Go(Vec2),
    Turn(f32, f32),
    Guard {
        radius: f32,
        laps: u8,
    },
}

#[derive(Mangle, Deserialize, Default)]
#[serde(default)]
struct Rock {
    at: Vec2,
    size: u32,
    friend: AnyHandle,
    note: String,
    secret: Secret,
}

/// It can be read but not written.
#[derive(Deserialize, Default)]
struct Secret(#[expect(dead_code)] u8);

fn cannon() -> Gun {
    Gun { range: 90.0, ..Gun::default() }
}

#[derive(Mangle, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tower {
    #[serde(default = "cannon")]
    main_gun: Gun,
    #[serde(default)]
    spare: Option<Gun>,
    #[serde(default, rename = "hp")]
    health: Option<Health>,
    #[serde(default)]
    orders: Vec<Order>,
    #[serde(default)]
    stock: BTreeMap<String, u8>,
    #[serde(default)]
    tags: HashSet<u8>,
    #[serde(skip)]
    heat: f32,
}

#[derive(Mangle, Deserialize)]
struct Body {
    mass: f32,
    drag: f32,
}

fn heavy() -> Body {
    Body { mass: 10.0, drag: 1.0 }
}

#[derive(Mangle, Deserialize)]
struct Cart {
    #[mangle(compose)]
    #[serde(default = "heavy")]
    body: Body,
}

#[derive(Mangle, Deserialize)]
struct Pair(u8, Vec2);

#[derive(Mangle, Serialize, Deserialize)]
enum Weather {
    Dry,
    Rain { amount: f32 },
}

#[derive(Mangle, Deserialize)]
struct Crate<T: mangle_core::Identity> {
    #[mangle(leaf)]
    item: T,
}

#[derive(Schema)]
#[mangle(types(Rock, Tower, Cart, Pair, Weather, Crate<u8>, Crate<bool>))]
struct Game;

const FORT: &str = r#"(version: 1, objects: [
    (name: "keep", object: Rock(size: 9), children: [
        (name: "gun", object: Tower(mainGun: (sight: "iron"), orders: [Wait])),
        Rock(friend: "keep"),
    ]),
])"#;

fn read(path: &str) -> Result<Vec<u8>, mangle_core::BoxError> {
    (path == "parts/fort.ron").then(|| FORT.into()).ok_or_else(|| "no such file".into())
}

/// A draft, with the rows that it loads as.
struct Bench {
    registry: Registry<Game>,
    draft: SceneDraft,
    loaded: LoadedScene,
}

impl Bench {
    fn of_file(bytes: impl AsRef<[u8]>) -> Self {
        let reader =
            |path: &str| if path == "a.ron" { Ok(bytes.as_ref().into()) } else { read(path) };
        let draft = SceneDraft::read_with("a.ron", reader).unwrap();
        let mut registry = Registry::default();
        Self { loaded: registry.load_scene(&draft.scene()).unwrap(), registry, draft }
    }

    fn new(objects: &str) -> Self {
        Self::of_file(format!("(version: 1, objects: [{objects}])"))
    }

    fn objects(&self) -> &str {
        let text = self.draft.text().strip_prefix("(version: 1, objects: [").unwrap();
        text.strip_suffix("])").unwrap()
    }

    fn reload(&mut self) {
        self.registry.swap_scene(&mut self.loaded, &self.draft.scene()).unwrap();
    }

    /// It also checks that the edit can be undone and redone, or else has changed nothing.
    fn edit(&mut self, edit: SceneEdit) -> Result<SceneChange, FileError> {
        let before = self.draft.text().to_owned();
        let outcome = self.draft.edit(&self.registry, self.loaded.rows(), edit);
        let after = self.draft.text().to_owned();
        if let Ok(change) = &outcome {
            self.draft.undo(change).unwrap();
            assert_eq!(self.draft.text(), before);
            self.draft.redo(change).unwrap();
        }
        assert_eq!(self.draft.text(), if outcome.is_ok() { after } else { before });
        self.reload();
        outcome
    }

    fn field(&mut self, object: usize, name: &str) -> Value {
        let row = self.loaded.rows()[object];
        let read = |mut world: World<Game>| world.reflect().field(row, name).unwrap();
        self.registry.with_world(read).unwrap()
    }

    fn set(
        &mut self,
        object: usize,
        field: &str,
        new: impl Serialize,
    ) -> Result<SceneChange, FileError> {
        let (old, new) = (&self.field(object, field), &Value::of(&new).unwrap());
        self.edit(SceneEdit::Set(&[FieldEdit { object, field, old, new }]))
    }
}
