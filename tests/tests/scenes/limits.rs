//! The largest scenes that load, and the refusal of larger ones.

use std::collections::BTreeMap;

use mangle_core::prelude::*;
use mangle_core::{FileError, Scene};
use serde::Deserialize;

use crate::game::{Game, Level, file, refusal};

#[track_caller]
fn assert_over(scene: Result<Scene, FileError>, words: &str) {
    let error = refusal::<Game>(scene);
    assert!(error.message().contains(words) && error.column().is_some(), "{error}");
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

fn family(depth: usize, last: &str) -> String {
    nested("(object: Ship(), children: [", last, "])", depth)
}

/// Files `0`, `1`, ... of which each but the last has the objects that `link` gives for the next.
fn chain(length: usize, link: impl Fn(String) -> String, last: &str) -> Result<Scene, FileError> {
    Scene::read_with("0", |path| {
        path.parse().map(|number: usize| match number + 1 {
            next if next <= length => file(&link(format!("include: \"{next}\""))),
            _ => file(last),
        })
    })
}

/// The main thread's stack on Windows with Microsoft's linker, and a browser's by default.
fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn ten_thousand_brackets_are_refused() {
    on_a_small_stack(|| {
        for (open, close) in [("(", ")"), ("[", "]"), ("Some(", ")"), ("{1:", "}")] {
            let ship = format!("Ship(gun: {})", nested(open, "1", close, 10_000));
            assert_over(Scene::parse("a", &file(&ship)), "over 64 deep");
            assert_over(Scene::parse("a", &open.repeat(10_000)), "expected");
        }
        assert_over(Scene::parse("a", &file(&family(10_000, ""))), "over 256 deep");
    });
}

#[test]
fn the_deepest_family_loads_and_unloads() {
    on_a_small_stack(|| {
        let scene = chain(32, |include| family(256, &format!("({include})")), &family(256, "Ship"));
        let Level { mut registry, loaded } = Level::new(&scene.unwrap());
        assert_eq!(registry.ancestors(*loaded.rows().last().unwrap()).count(), 33 * 256);
        registry.unload_scene(&loaded);
        assert_eq!(registry.iter::<AnyHandle>().count(), 0);
        assert_over(Scene::parse("a", &file(&family(257, "Ship"))), "over 256 deep");
    });
}

#[test]
fn the_deepest_value_loads_and_merges() {
    #[derive(Mangle, Deserialize, Default)]
    #[mangle(leaf)]
    #[serde(default)]
    struct Node {
        next: Option<Link>,
        tree: Option<Tree>,
        number: u8,
    }

    #[derive(Deserialize)]
    struct Link(Box<Node>);

    #[derive(Deserialize)]
    #[expect(dead_code, reason = "it only has to load")]
    enum Tree {
        Leaf,
        Branch { next: Option<Box<Tree>> },
        Map(BTreeMap<u8, Tree>),
    }

    #[derive(Schema)]
    #[mangle(types(Node))]
    struct Nodes;

    on_a_small_stack(|| {
        let deep = |last| nested("(next: ", last, ")", 63);
        let objects = [
            format!("(name: \"a\", object: Node{})", deep("(number: 1)")),
            format!("Node(next: {})", nested("Link(next: ", "None", ")", 63)),
            format!("Node(tree: {})", nested("Branch(next: ", "Leaf", ")", 63)),
            format!("Node(tree: {})", nested("Map({1: ", "Leaf", "})", 31)),
        ];
        let link = |include| format!("({include}, overrides: {{\"a\": {}}})", deep("(number: 2)"));
        let mut registry = Registry::<Nodes>::default();
        let loaded = registry.load_scene(&chain(1, link, &objects.join(",")).unwrap()).unwrap();
        let nodes = std::iter::successors(registry.peek::<&Node>(loaded.rows()[0]), |node| {
            node.next.as_ref().map(|link| &*link.0)
        });
        assert_eq!(nodes.map(|node| node.number).enumerate().last(), Some((63, 2)));
        assert_over(Scene::parse("a", &file(&format!("Node{}", deep("(a: ())")))), "over 64 deep");
    });
}

#[test]
fn includes_nest_only_so_deep() {
    assert_over(chain(33, |include| format!("({include})"), ""), "over 32 deep");
    // Here the chain is first reached by a short way.
    let scene = Scene::read_with("top", |path| {
        Ok::<_, String>(file(&match path.parse::<u8>() {
            Err(_) => r#"(include: "10"), (include: "1")"#.to_owned(),
            Ok(33) => String::new(),
            Ok(number) => format!("(include: \"{}\")", number + 1),
        }))
    });
    assert_over(scene, "over 32 deep");
}

#[test]
fn a_billion_laughs_are_refused() {
    let ten = |include| format!("({include}),").repeat(10);
    assert_over(chain(9, ten, "Ship"), "over 1000000 objects");
    assert_over(chain(9, ten, ""), "over 1000000 objects");
    assert_over(
        chain(4, ten, &format!("Ship(title: \"{}\")", "ha".repeat(20_000))),
        "over 256 MiB",
    );
}

#[test]
fn long_files_and_names_are_refused() {
    let error = Scene::read_with("big", |_| Ok::<_, String>(vec![0; (64 << 20) + 1])).unwrap_err();
    assert_eq!(error.to_string(), "big: the file is over 64 MiB");
    let named = |length| file(&format!("(name: \"{}\", object: Ship())", "n".repeat(length)));
    assert!(Scene::parse("a", &named(256)).is_ok());
    assert_over(Scene::parse("a", &named(257)), "over 256 bytes");
}

#[test]
fn a_message_quotes_little_of_a_long_word() {
    let long = "x".repeat(100_000);
    for object in ["X()", "Ship(X: 1)", "Ship(health: X)", "Ship(target: \"X\")", "Ship(gun: X())"]
    {
        let error = refusal::<Game>(Scene::parse("a", &file(&object.replace('X', &long))));
        assert!(error.message().len() < 1000, "{object}");
    }
}
