//! Names, and the handles that they become.

use std::collections::BTreeMap;

use mangle_core::prelude::*;

use crate::game::{Game, Level, Order, Rock, Ship, assert_refused, scene};

const FLEET: &str = r#"
    (name: "hero", object: Ship(
        target: "boss", leader: "hero", cargo: ["ore", "ore"], grudges: {"boss": 2, "ore": 1},
        gun: (aim: "boss"), spare: (aim: "ore"), order: Guard(post: "ore", radius: 1),
    )),
    (name: "boss", object: Ship(target: "hero", leader: Some("h\u{65}ro"), order: Chase(r"hero"))),
    (name: "ore", object: Rock(size: 1)),
"#;

fn assert_points_into_itself(level: &Level) {
    let [hero, boss, ore] = ["hero", "boss", "ore"].map(|name| level.row(name));
    let ship = level.ship("hero");
    assert_eq!((ship.target, ship.leader), (boss, hero.downcast()));
    assert_eq!(ship.cargo, [ore, ore]);
    assert_eq!(ship.grudges, BTreeMap::from([(boss, 2), (ore, 1)]));
    assert_eq!((ship.gun.aim, ship.spare.as_ref().unwrap().aim), (boss, ore));
    assert_eq!(ship.order, Order::Guard { post: ore, radius: 1.0 });
    let ship = level.ship("boss");
    assert_eq!((ship.target, ship.leader), (hero, hero.downcast()));
    assert_eq!(ship.order, Order::Chase(hero));
    assert!(ore.is::<Rock>() && level.registry.contains(ore));
}

#[test]
fn each_loading_points_into_itself_and_leaves_older_rows() {
    let mut registry = Registry::<Game>::default();
    let old = Ship { title: "old".into(), ..Ship::default() };
    let ships = [(); 4].map(|()| registry.add(old.clone()));
    // Some of the new rows reuse slots, and some don't.
    for ship in [ships[2], ships[0], ships[3]] {
        registry.remove(ship);
    }
    let fleet = scene(FLEET);
    let first = registry.load_scene(&fleet).unwrap();
    let second = registry.load_scene(&fleet).unwrap();
    assert!(first.rows().iter().all(|row| !second.rows().contains(row)));
    assert_eq!(registry.peek::<&Ship>(ships[1]), Some(&old));
    assert!(!registry.contains(ships[0]));

    let level = Level { registry, loaded: first };
    assert_points_into_itself(&level);
    assert_points_into_itself(&Level { loaded: second, ..level });
}

#[test]
fn checking_a_scene_uses_up_no_handles() {
    let mut registry = Registry::<Game>::default();
    assert_eq!(registry.check_scene(&scene(FLEET)), Ok(()));
    assert!(registry.check_scene(&scene(&format!(r#"{FLEET} Ship(leader: "ore")"#))).is_err());
    assert_eq!(registry.load_scene(&scene(FLEET)), Ok(Level::new(&scene(FLEET)).loaded));
}

#[test]
fn the_empty_name_is_a_dead_handle() {
    let level = Level::new(&scene(r#"(name: "a", object: Ship(target: "", cargo: [""]))"#));
    assert_eq!(level.ship("a").target, AnyHandle::default());
    assert_eq!(level.ship("a").cargo, [Handle::<Rock>::default()]);
    assert_eq!(level.loaded.get(""), None);
}

#[test]
fn bad_references() {
    let refuses = |ship: &str, at, words| {
        let line = format!("(name: \"granite\", object: Rock(size: 1)), Ship({ship})");
        assert_refused::<Game>(&line, at, words);
    };
    refuses(
        "target: \"granit\"",
        "\"granit\"",
        "no object named `granit`; did you mean `granite`?",
    );
    refuses("leader: \"granite\"", "\"granite", "`granite` is a `Rock`");
    refuses("target: granite", "granite", "an object's name in double quotes");
    refuses("target: (1, 2)", "(1, 2", "an object's name in double quotes");
    refuses("grudges: {\"granite\": 1, \"granite\": 2}", "\"granite", "given twice");
}
