//! Damaged files load whole, or change nothing.

use mangle_core::Scene;
use mangle_core::prelude::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::game::{Game, Rock, Ship, file, scene, sizes};

const LEVEL: &str = r##"
    Rock(size: 1, body: (position: [1, 2e3])), // é
    (name: "hero", object: Ship(
        title: r#"a"b"#, health: Health(3), target: "left/gun", leader: Some("hero"),
        grudges: {"left/base": 1}, order: Guard(post: "hero", radius: 1.5),
    ), children: [(type: "Rock", object: (size: 2)), (include: "tower.ron")]),
    /* a /* b */ */ (name: "left", include: "tower.ron", overrides: {
        "gun": (spare: Some((mount: (angle: 2))), target: "hero", order: Pose((angle: 1))),
    }),
"##;

const TOWER: &str = r#"
    (name: "base", object: Rock(size: 3, body: Body(position: Position(1, 2)))),
    (name: "gun", object: Ship(cargo: ["base", ""], spare: (range: 1), order: Pose((angle: 0)))),
"#;

const SCRAPS: &[&str] = &[
    "",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    "\"",
    "'",
    "\\",
    "/",
    "//",
    "/*",
    "*/",
    "r#",
    "r#\"",
    "b'",
    "#!",
    "\n",
    " ",
    "é",
    "\u{2028}",
    "\u{0}",
    "-",
    ".",
    "..",
    "9",
    "1e99",
    "()",
    "None",
    "Some(",
    "Some",
    "Ship",
    "Rock()",
    "\"hero\"",
    "\"\"",
    "name: \"x\",",
    "(include: \"level.ron\"),",
];

#[derive(Clone, Debug)]
enum Edit {
    Replace(Index, usize, &'static str),
    Copy(Index, usize, Index),
    Byte(Index, u8),
}

impl Edit {
    fn apply(&self, bytes: &mut Vec<u8>) {
        let span = |at: &Index, length: usize| {
            let start = at.index(bytes.len());
            start..bytes.len().min(start + length)
        };
        let (span, new) = match self {
            Self::Replace(at, length, scrap) => (span(at, *length), scrap.as_bytes().to_vec()),
            Self::Copy(from, length, to) => (span(to, 0), bytes[span(from, *length)].to_vec()),
            Self::Byte(at, byte) => (span(at, 1), vec![*byte]),
        };
        bytes.splice(span, new);
    }
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        4 => (any::<Index>(), 0..4_usize, select(SCRAPS)).prop_map(|(a, b, c)| Edit::Replace(a, b, c)),
        2 => (any::<Index>(), 1..30_usize, any::<Index>()).prop_map(|(a, b, c)| Edit::Copy(a, b, c)),
        1 => any::<(Index, u8)>().prop_map(|(at, byte)| Edit::Byte(at, byte)),
    ]
}

/// The rows, and the handles that the next rows get.
fn contents(mut registry: Registry<Game>) -> impl PartialEq + std::fmt::Debug {
    let ships: Vec<Ship> = registry.iter::<&Ship>().cloned().collect();
    let rows: Vec<_> = registry.iter::<AnyHandle>().collect();
    let parents: Vec<_> = rows.iter().map(|&row| registry.parent(row)).collect();
    let next = [(); 3].map(|()| {
        (registry.add(Ship::default()), registry.add(Rock { size: 0, body: Default::default() }))
    });
    (sizes(&registry), ships, rows, parents, next)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::with_cases(std::env::var("PROPTEST_CASES").map_or(3000, |n| n.parse().unwrap()))
    })]

    #[test]
    fn a_mutated_scene_loads_whole_or_not_at_all(
        edits in prop::collection::vec((any::<bool>(), edit()), 0..3),
        swaps: bool,
    ) {
        let mut files = [LEVEL, TOWER].map(|objects| file(objects).into_bytes());
        for (in_tower, edit) in &edits {
            edit.apply(&mut files[usize::from(*in_tower)]);
        }
        let old = scene("Rock(size: 7), (object: Ship(), children: [Rock(size: 8)]), Ship()");
        let [(mut registry, mut loaded), (untouched, before)] = [(); 2].map(|()| {
            let mut registry = Registry::<Game>::default();
            let loaded = registry.load_scene(&old).unwrap();
            registry.remove(loaded.rows()[0].downcast::<Rock>().unwrap());
            (registry, loaded)
        });

        let scene = Scene::read_with("level.ron", |path| match path {
            "level.ron" => Ok(files[0].clone()),
            "tower.ron" => Ok(files[1].clone()),
            _ => Err("no such file"),
        });
        let verdict = scene.clone().and_then(|scene| registry.check_scene(&scene));
        let outcome = scene.and_then(|scene| match swaps {
            true => registry.swap_scene(&mut loaded, &scene),
            false => registry.load_scene(&scene).map(|new| loaded = new),
        });
        prop_assert_eq!(&verdict, &outcome);
        match outcome {
            Ok(()) => {
                prop_assert!(loaded.rows().iter().all(|&row| registry.contains(row)));
                let old_rows = before.rows().iter().filter(|&&row| registry.contains(row)).count();
                prop_assert_eq!(old_rows, if swaps { 0 } else { 3 });
            }
            Err(error) => {
                prop_assert!(!edits.is_empty() && !error.message().contains("panicked"), "{error}");
                prop_assert!(error.file().is_some() && error.column().is_some(), "{error}");
                prop_assert_eq!(loaded, before);
                prop_assert_eq!(contents(registry), contents(untouched));
            }
        }
    }
}
