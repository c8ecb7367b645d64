//! The kinds of row, and how a scene names them.

use mangle_core::prelude::*;
use serde::Deserialize;

use crate::game::{assert_refused, read, scene};

#[derive(Mangle, Deserialize)]
struct Marker;

#[derive(Mangle, Deserialize)]
struct Score(u16);

#[derive(Mangle, Deserialize)]
struct Pair(u8, String);

#[derive(Mangle, Debug, PartialEq, Deserialize)]
enum Weather {
    Clear,
    Rain { amount: f32, wind: f32 },
}

#[derive(Mangle, Deserialize)]
#[serde(rename = "Other", rename_all = "camelCase")]
struct Renamed {
    top_speed: i16,
}

#[derive(Mangle, Deserialize)]
#[mangle(transient)]
struct Spark {
    glow: i8,
}

#[derive(Mangle, Deserialize)]
struct Crate<T> {
    item: T,
}

#[derive(Mangle, Deserialize)]
struct Jar<T> {
    item: T,
}

#[derive(Mangle)]
struct Mute {
    volume: f64,
}

mod north {
    #[derive(mangle_core::Mangle, serde::Deserialize)]
    pub(super) struct Tree;
}

mod south {
    #[derive(mangle_core::Mangle, serde::Deserialize)]
    pub(super) struct Tree;
}

#[derive(Schema)]
#[mangle(types(Marker, Score, Pair, Weather, Renamed, Spark, Mute, north::Tree, south::Tree))]
#[mangle(types(Crate<u64>, Crate<Vec<bool>>, Jar<char>))]
struct Game;

fn load(objects: &str) -> (Registry<Game>, Vec<AnyHandle>) {
    let mut registry = Registry::default();
    let rows = registry.load_scene(&scene(objects)).unwrap().rows().to_vec();
    (registry, rows)
}

#[test]
fn every_shape_can_be_a_row() {
    let (registry, rows) = load(
        r#"Marker, Marker(), Score(3), Pair(4, "four"), Weather(Clear),
        Weather(Rain(amount: 1, wind: 2)), Renamed(topSpeed: 5), Spark(glow: 6)"#,
    );
    assert!(rows[0].is::<Marker>() && rows[1].is::<Marker>());
    assert_eq!(registry.peek::<&u16>(rows[2]), Some(&3));
    assert_eq!(registry.peek::<(&u8, &String)>(rows[3]), Some((&4, &"four".to_owned())));
    let rain = Weather::Rain { amount: 1.0, wind: 2.0 };
    assert!(registry.iter::<&Weather>().eq(&[Weather::Clear, rain]));
    assert_eq!(registry.peek::<&i16>(rows[6]), Some(&5));
    assert_eq!(registry.peek::<&i8>(rows[7]), Some(&6));
}

#[test]
fn every_shape_can_be_overridden() {
    let level = r#"(include: "p", overrides: {
        "a": (9), "b": (8, "eight"), "c": Weather(Rain(wind: 7)), "d": (Clear), "e": (item: 6),
    })"#;
    let prefab = r#"(name: "a", object: Score(1)), (name: "b", object: Pair(1, "")),
        (name: "c", object: Weather(Rain(amount: 1, wind: 2))),
        (name: "d", object: Weather(Rain(amount: 1, wind: 2))),
        (name: "e", type: "Crate<u64>", object: (item: 1))"#;
    let mut registry = Registry::<Game>::default();
    registry.load_scene(&read(&[("level", level), ("p", prefab)]).unwrap()).unwrap();
    assert!(registry.iter::<&u16>().eq(&[9]) && registry.iter::<&u8>().eq(&[8]));
    let rain = Weather::Rain { amount: 1.0, wind: 7.0 };
    assert!(registry.iter::<&Weather>().eq(&[rain, Weather::Clear]));
    assert!(registry.iter::<&u64>().eq(&[6]));
}

#[test]
fn namesakes_are_told_apart_by_type() {
    let (_, rows) = load(
        r#"Jar(item: 'j'), (type: "Crate<u64>", object: (item: 1)),
        (type: "Crate< Vec<bool> >", object: Crate(item: [true])),
        (type: "north::Tree", object: ()), (type: "scenes::types::south::Tree", object: Tree)"#,
    );
    assert!(rows[0].is::<Jar<char>>());
    assert!(rows[1].is::<Crate<u64>>() && rows[2].is::<Crate<Vec<bool>>>());
    assert!(rows[3].is::<north::Tree>() && rows[4].is::<south::Tree>());
}

#[test]
fn bad_types() {
    let refuses = assert_refused::<Game>;
    refuses("Crate(item: 1)", "Crate", "`Crate<u64>` or `Crate<Vec<bool>>`");
    refuses("Tree", "Tree", "`north::Tree` or `south::Tree`");
    refuses("Crate<u64>(item: 1)", "Crate", "(type: \"Crate<u64>\", object: (..))");
    refuses("(type: \"Crate<u46>\", object: ())", "\"Crate", "did you mean `Crate<u64>`?");
    refuses("(type: \"Crate<u64>\", object: Score(1))", "Score", "the entry's `type`");
    refuses("Mute(volume: 1)", "Mute", "`Mute` doesn't implement `Deserialize`");
    refuses("Marker(a: 1)", "Marker", "no fields");
    refuses("Score", "Score", "`Score(..)`");
    refuses("Score(1.5)", "1.5", "not a value");
    refuses("Pair(1)", "Pair", "invalid length 1");
    refuses("Weather(Rian(amount: 1))", "Rian", "did you mean `Rain`?");
}
