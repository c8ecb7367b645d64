//! A scene read and loaded, beside ron's own parse of the same text.

use std::fmt::Write;

use mangle_core::Scene;
use mangle_core::prelude::*;
use ron::extensions::Extensions;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::parts::sum;
use crate::{Engine, Workload};

#[derive(Alias, Deserialize)]
struct Position(Vec3);

#[derive(Mangle, Deserialize)]
struct Rock {
    position: Position,
    mass: f32,
}

#[derive(Mangle, Deserialize)]
struct Ship {
    position: Position,
    velocity: Vec3,
    health: i32,
    #[serde(default)]
    target: AnyHandle,
}

#[derive(Schema)]
#[mangle(types(Rock, Ship))]
struct Game;

/// What ron alone makes of an object. A name stays a string.
#[derive(Deserialize)]
#[expect(dead_code, reason = "it is only parsed")]
enum Object {
    Rock {
        position: Position,
        mass: f32,
    },
    Ship {
        position: Position,
        velocity: Vec3,
        health: i32,
        #[serde(default)]
        target: String,
    },
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "it is only parsed")]
struct Named {
    name: String,
    object: Object,
}

#[derive(Deserialize)]
struct File<T> {
    objects: Vec<T>,
}

/// Rocks and ships in turn.
pub(super) fn plain(objects: usize) -> Workload {
    workload::<Object>("scene/plain", text(objects, false), |object| object)
}

/// The same, with a name for each, and with each ship aimed at another object.
pub(super) fn named(objects: usize) -> Workload {
    workload::<Named>("scene/named", text(objects, true), |named| &named.object)
}

fn workload<T: DeserializeOwned + 'static>(
    name: &str,
    text: String,
    object: fn(&T) -> &Object,
) -> Workload {
    let load = |(text, registry): &mut (String, Registry<Game>)| {
        *registry = Registry::default();
        let scene = Scene::parse("bench.ron", text).expect("the scene is well formed");
        registry.load_scene(&scene).expect("the objects fit their types");
    };
    let parse = |(text, objects): &mut (String, Vec<T>)| {
        let extensions = Extensions::IMPLICIT_SOME | Extensions::UNWRAP_NEWTYPES;
        let file = ron::Options::default().with_default_extension(extensions).from_str(text);
        File { objects: *objects } = file.expect("the scene is well formed");
    };
    let position = move |parsed: &T| match object(parsed) {
        Object::Rock { position, .. } | Object::Ship { position, .. } => position.0,
    };
    let same_text = text.clone();
    Workload::new(name)
        .with(
            Engine::Mangle,
            move || (text.clone(), Registry::default()),
            load,
            |(_, registry)| sum(registry.iter::<&Position>().copied()),
        )
        .with(
            Engine::Peer("ron"),
            move || (same_text.clone(), Vec::new()),
            parse,
            move |(_, objects)| sum(objects.iter().map(position)),
        )
}

fn text(objects: usize, named: bool) -> String {
    let mut text = "(\n    version: 1,\n    objects: [\n".to_owned();
    for index in 0..objects {
        let at = format!("position: ({:?}, {:?}, 0.0)", index as f32 * 0.25, (index % 977) as f32);
        let target = format!(", target: \"object{}\"", index * 7919 % objects);
        let target = if named { &target } else { "" };
        let object = match index % 2 {
            0 => format!("Rock({at}, mass: 2.5)"),
            _ => format!("Ship({at}, velocity: (1.0, -0.5, 0.0), health: 100{target})"),
        };
        _ = match named {
            true => writeln!(text, "        (name: \"object{index}\", object: {object}),"),
            false => writeln!(text, "        {object},"),
        };
    }
    text + "    ],\n)\n"
}
