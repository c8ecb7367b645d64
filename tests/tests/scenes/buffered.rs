//! Mistakes under `flatten`, and in tagged and untagged enums. No type here has `Serialize`.

#![expect(dead_code, reason = "only what reading refuses is tested")]

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mangle_core::prelude::*;
use mangle_core::{Scene, Value};
use serde::{Deserialize, Deserializer};

use crate::game::assert_refused;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stats {
    #[serde(alias = "hp")]
    health: u32,
    speed: f32,
    mass: f64,
    inner: Option<Box<Stats>>,
    notes: Option<ron::Value>,
}

#[derive(Deserialize)]
#[serde(tag = "kind")]
enum Ai {
    Idle,
    Guard {
        #[serde(default)]
        range: f32,
    },
    Copy(Stats),
}

#[derive(Deserialize)]
#[serde(tag = "kind", content = "value")]
enum Adjacent {
    Guard {
        #[serde(default)]
        range: f32,
    },
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Outline {
    Radius(f32),
    Rectangle { width: f32, height: f32 },
    Square { width: f32 },
}

#[derive(Deserialize)]
struct Open {
    #[serde(flatten)]
    stats: Stats,
    #[serde(flatten)]
    rest: HashMap<String, ron::Value>,
}

static TICKS: AtomicUsize = AtomicUsize::new(0);

/// Counts how often it is read.
struct Tick;

impl<'de> Deserialize<'de> for Tick {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        TICKS.fetch_add(1, Relaxed);
        u8::deserialize(from).map(|_| Self)
    }
}

#[derive(Deserialize)]
#[serde(tag = "kind")]
enum Counted {
    One { tick: Tick },
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Picture {
    Pixels { rows: [[u8; 8]; 8], scale: f32 },
    Blank {},
}

static LEAVES: AtomicUsize = AtomicUsize::new(0);

fn count_leaf<'de, D: Deserializer<'de>>(from: D) -> Result<(), D::Error> {
    LEAVES.fetch_add(1, Relaxed);
    <[u8; 2]>::deserialize(from).map(drop)
}

#[derive(Deserialize)]
enum Tree {
    Fork(Box<Tree>, Box<Tree>),
    Leaf(Leaf),
}

#[derive(Deserialize)]
#[serde(tag = "kind")]
enum Leaf {
    At {
        #[serde(deserialize_with = "count_leaf")]
        at: (),
    },
}

#[derive(Mangle, Deserialize)]
struct Elf {
    #[serde(default)]
    friend: AnyHandle,
    #[serde(flatten)]
    stats: Stats,
}

#[derive(Mangle, Default, Deserialize)]
#[serde(default)]
struct Orc {
    ai: Option<Ai>,
    crowd: Vec<Ai>,
    adjacent: Option<Adjacent>,
    outline: Option<Outline>,
    open: Option<Open>,
    counted: Vec<Counted>,
    picture: Option<Picture>,
    tree: Option<Tree>,
    range: Range<f32>,
    wide_range: Range<f64>,
}

#[derive(Schema)]
#[mangle(types(Elf, Orc))]
struct Game;

fn load(objects: &str) -> Result<(), String> {
    let scene = Scene::parse("level.ron", &format!("(version: 1, objects: [{objects}])")).unwrap();
    Registry::<Game>::default().load_scene(&scene).map(drop).map_err(|error| error.to_string())
}

#[test]
fn valid_objects_load() {
    for object in [
        r#"(name: "elf", object: Elf(friend: "elf", hp: 9, mass: 1e40, inner: (speed: inf)))"#,
        "Elf(notes: (anything: (at: [(all: 1e40)])))",
        r#"Orc(ai: (kind: "Guard", range: 9), crowd: [(kind: "Idle"), (health: 1, kind: "Copy")])"#,
        "Orc(adjacent: (value: (range: 1), kind: Guard))",
        "Orc(outline: 3), Orc(outline: (width: 1, height: 2)), Orc(outline: (width: 1))",
        "Orc(open: (health: 1, colour: (red: 1), size: 2), wide_range: 0.0..1e40)",
    ] {
        assert_eq!(load(object), Ok(()), "{object}");
    }
}

#[test]
fn a_misspelt_field_is_an_error_at_its_place() {
    for (object, at, words) in [
        ("Elf(helth: 9)", "helth", "there is no field `helth`; did you mean `health`?"),
        ("Elf(freind: \"\")", "freind", "did you mean `friend`?"),
        ("Elf(inner: (inner: (sped: 1)))", "sped", "did you mean `speed`?"),
        ("Elf(armour: 1)", "armour", "there is no field `armour`"),
        (r#"Orc(ai: (kind: "Guard", rnage: 9))"#, "rnage", "did you mean `range`?"),
        (r#"Orc(ai: (kind: "Idle", range: 9))"#, "range", "there is no field `range`"),
        (r#"Orc(ai: (kind: "Copy", mas: 9))"#, "mas", "did you mean `mass`?"),
        ("Orc(adjacent: (kind: Guard, value: (rang: 1)))", "rang", "did you mean `range`?"),
        ("Orc(adjacent: (value: (rang: 1), kind: Guard))", "rang", "did you mean `range`?"),
        ("Orc(outline: (width: 1, heigth: 2))", "heigth", "did you mean `height`?"),
        ("Orc(open: (inner: (helth: 1)))", "helth", "did you mean `health`?"),
    ] {
        assert_refused::<Game>(object, at, words);
    }
}

#[test]
fn so_is_a_number_that_overflows() {
    for (object, at) in [
        ("Elf(speed: 1e40)", "1e40"),
        (r#"Orc(ai: (kind: "Guard", range: -1e40))"#, "-1e40"),
        ("Orc(outline: 1e40)", "1e40"),
        ("Orc(range: 0.0..1e40)", "0.0"),
    ] {
        assert_refused::<Game>(object, at, "too large for an `f32`");
    }
}

#[test]
fn a_long_list_is_checked_to_its_end_in_linear_time() {
    let items = r#"(kind: "One", tick: 1),"#.repeat(1000);
    assert_eq!(load(&format!("Orc(counted: [{items}])")), Ok(()));
    assert!(TICKS.load(Relaxed) < 5 * 1000, "{TICKS:?}");
    let error = load(&format!(r#"Orc(counted: [{items} (kind: "One", tick: 1, tock: 1)])"#));
    assert!(error.unwrap_err().contains("no field `tock`"));
}

#[test]
fn a_tree_is_not_read_again_for_each_leaf() {
    let leaf = r#"Leaf((kind: "At", at: [1, 2]))"#.to_owned();
    let tree = (0..11).fold(leaf, |tree, _| format!("Fork({tree}, {tree})"));
    assert_eq!(load(&format!("Orc(tree: {tree})")), Ok(()));
    assert!(LEAVES.load(Relaxed) < 2048 * 1024, "{LEAVES:?}");
}

#[test]
fn a_field_after_a_long_array_in_an_untagged_enum_is_accepted() {
    let rows = "[0, 0, 0, 0, 0, 0, 0, 0],".repeat(8);
    assert_eq!(load(&format!("Orc(picture: (rows: [{rows}], scale: 2))")), Ok(()));
}

#[test]
fn values_given_by_name_are_checked_alike() {
    let fields = |name: &'static str, value: Value| Value::Struct(vec![(name.into(), value)]);
    let append = |type_name, value: Value| {
        let append = |mut world: World<Game>| world.reflect().append_deferred(type_name, &value);
        let appended = Registry::<Game>::default().with_world(append).unwrap();
        appended.err().map(|error| error.to_string())
    };
    assert_eq!(append("Elf", fields("hp", 1.into())), None);
    let misspelt = "Elf.helth: unknown field `helth`; did you mean `health`?";
    assert_eq!(append("Elf", fields("helth", 1.into())).unwrap(), misspelt);
    assert_eq!(append("Elf", Value::Map(vec![("helth".into(), 1.into())])).unwrap(), misspelt);
    assert!(append("Orc", fields("crwod", 1.into())).unwrap().ends_with("did you mean `crowd`?"));
    let error = append("Orc", fields("outline", 1e40.into())).unwrap();
    assert_eq!(error, "Orc.outline: 1e40 is out of range for `f32`");
}
