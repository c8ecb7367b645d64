//! Types with a `&'static str` in them, which have only half of serde's traits.

use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Alias, Clone, Serialize, Deserialize)]
struct Name(&'static str);

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Sign {
    text: &'static str,
}

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Tagged<T>(T);

#[derive(Mangle, Clone)]
struct Pet {
    name: Name,
}

#[derive(Mangle, Clone, Default)]
struct Heard(Vec<&'static str>);

#[system]
fn greet(#[changed] name: &Name, #[extra] heard: &mut Heard) {
    heard.0.push(name);
}

#[system]
fn read(#[changed] text: &&'static str, #[extra] heard: &mut Heard) {
    heard.0.push(text);
}

#[system]
fn listen(#[event] word: &&'static str, #[extra] heard: &mut Heard) {
    heard.0.push(word);
}

#[derive(Schema)]
#[mangle(types(Sign, Pet, Tagged<&'static str>), systems(greet, read, listen), extra(Heard))]
struct Game;

#[test]
fn they_are_watched_delayed_and_kept_in_snapshots() {
    let mut registry = Registry::<Game>::default();
    registry.add(Sign { text: "exit" });
    registry.add(Pet { name: Name("Rex") });
    registry.add(Tagged("tag"));
    registry.post_after(0.5, "late");
    let snapshot = registry.snapshot().unwrap();
    for _ in 0..2 {
        registry.restore(&snapshot).unwrap();
        registry.process(0.3).unwrap();
        registry.process(0.3).unwrap();
        assert_eq!(registry.extra().0, ["Rex", "exit", "tag", "late"]);
    }
}
