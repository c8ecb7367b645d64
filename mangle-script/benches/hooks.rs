//! What a hook costs for each row: `cargo bench -p mangle-script`.

use std::time::Instant;

use mangle_assets::Assets;
use mangle_core::prelude::*;
use mangle_script::{Script, ScriptFile, ScriptPlugin};
use serde::{Deserialize, Serialize};

const ROWS: u32 = 10_000;

#[derive(Mangle, Default, Serialize, Deserialize)]
#[mangle(leaf)]
struct Transform {
    position: Vec2,
    rotation: f32,
    scale: Vec2,
    depth: f32,
}

#[derive(Mangle)]
struct Mote {
    transform: Transform,
    age: f32,
    script: Script,
}

#[derive(Schema)]
#[mangle(types(Mote), plugins(ScriptPlugin))]
struct Game;

/// The median of 31 frames, each with one fixed step.
fn nanoseconds_a_row(source: &str) -> u128 {
    let mut registry = Registry::<Game>::default();
    let file = registry.extra_of::<Assets>().unwrap().insert("mote", ScriptFile::new(source));
    let script = Script::new(file);
    let mote = |_| Mote { transform: Transform::default(), age: 0.0, script: script.clone() };
    registry.extend((0..ROWS).map(mote));
    let mut times = [(); 31].map(|()| {
        let began = Instant::now();
        registry.process(1.0 / 60.0).unwrap();
        began.elapsed()
    });
    assert!(registry.iter::<&Script>().all(|script| script.error().is_none()));
    times.sort();
    (times[times.len() / 2] / ROWS).as_nanos()
}

fn main() {
    for source in [
        "fn start() {}",
        "fn update(seconds) {}",
        "fn update(seconds) { this.age += seconds; }",
        "let state = #{ age: 0.0 }; fn update(seconds) { state.age += seconds; }",
        "fn update(seconds) { this.transform.position.x += seconds; }",
    ] {
        println!("{:>6} ns  {source}", nanoseconds_a_row(source));
    }
}
