//! Scenes in scenes.

use mangle_core::Scene;

use crate::game::{Game, Level, assert_blames, file, read, refusal, sizes};

const TOWER: (&str, &str) = (
    "prefabs/tower.ron",
    r#"(name: "base", object: Rock(size: 2), children: [(name: "gun", object: Ship(target: "base"))]),
    Rock(size: 3)"#,
);

#[test]
fn each_copy_has_names_of_its_own() {
    let objects = r#"
        (name: "base", object: Rock(size: 1)),
        (name: "left", include: "prefabs/tower.ron"),
        (name: "right", include: "prefabs\\tower.ron"),
        (include: "./prefabs/tower.ron"),
        (name: "hero", object: Ship(target: "right/gun")),
        Rock(size: 4),
    "#;
    let level = Level::new(&read(&[("level.ron", objects), TOWER]).unwrap());
    assert_eq!(sizes(&level.registry), [1, 2, 3, 2, 3, 2, 3, 4]);
    assert_eq!(level.ship("left/gun").target, level.row("left/base"));
    assert_eq!(level.ship("right/gun").target, level.row("right/base"));
    assert_eq!(level.ship("hero").target, level.row("right/gun"));
    let rows = level.loaded.rows();
    assert_eq!(level.registry.peek::<&crate::game::Ship>(rows[8]).unwrap().target, rows[7]);
    for hidden in ["gun", "left", "left/", "/3/gun"] {
        assert_eq!(level.loaded.get(hidden), None);
    }
}

#[test]
fn an_include_among_children_hangs_its_top_objects_there() {
    let objects =
        r#"(name: "hill", object: Rock(size: 1), children: [(include: "prefabs/tower.ron")])"#;
    let level = Level::new(&read(&[("level.ron", objects), TOWER]).unwrap());
    let rows = level.loaded.rows();
    let parents: Vec<_> = rows.iter().map(|&row| level.registry.parent(row)).collect();
    assert_eq!(parents, [None, Some(rows[0]), Some(rows[1]), Some(rows[0])]);
}

#[test]
fn paths_are_relative_to_their_file_and_each_file_is_read_once() {
    let mut asked = Vec::new();
    let scene = Scene::read_with("levels\\1.ron", |path| {
        asked.push(path.to_owned());
        Ok::<_, String>(file(match path {
            "levels\\1.ron" => r#"(include: "../my parts/a.ron"), (include: "../my parts/b.ron")"#,
            "my parts/a.ron" => {
                r#"(include: "b.ron"), (include: "../../up.ron"), (include: "/c.ron")"#
            }
            _ => "Rock(size: 1)",
        }))
    });
    assert_eq!(asked, ["levels\\1.ron", "my parts/a.ron", "my parts/b.ron", "../up.ron", "/c.ron"]);
    assert_eq!(Level::new(&scene.unwrap()).loaded.rows().len(), 4);
}

#[test]
fn an_error_says_who_included_its_file() {
    let chain = "\n  included from b.ron:2:11\n  included from a.ron:2:19";
    for bad in ["Rock(size: no)", "Rock(size: ,)"] {
        let (a, b) = (r#"Ship(), (include: "b.ron")"#, r#"(include: "c.ron")"#);
        let error =
            refusal::<Game>(read(&[("a.ron", a), ("b.ron", b), ("c.ron", bad)])).to_string();
        assert!(error.starts_with("c.ron:2:12: expected") && error.ends_with(chain), "{error}");
    }
}

#[test]
fn bad_includes() {
    let refuses = |line, at, words| {
        assert_blames(&refusal::<Game>(read(&[("level.ron", line), TOWER])), line, at, words);
    };
    refuses(r#"(include: "gone.ron")"#, "\"gone", "can't include `gone.ron`: no such file");
    refuses(r#"(include: "x/../level.ron")"#, "\"x", "cycle: level.ron includes level.ron");
    let line = r#"(name: "a", include: "prefabs/tower.ron"), Ship(target: "a")"#;
    refuses(line, "\"a\"", "`a` is an include; name an object in it, such as `a/base`");
    let line = r#"(name: "a", include: "prefabs/tower.ron"), (name: "a", object: Ship())"#;
    refuses(line, "\"a\"", "is taken");
}

#[test]
fn a_prefab_cannot_name_what_is_outside_it() {
    let level = r#"(name: "hero", object: Ship()), (name: "b", include: "b.ron")"#;
    let error = refusal::<Game>(read(&[("a.ron", level), ("b.ron", r#"Ship(target: "hero")"#)]));
    assert!(
        error.to_string().starts_with("b.ron:2:14: there is no object named `hero`"),
        "{error}"
    );
}

#[test]
fn a_cycle_is_spelt_out() {
    let files =
        [("a", r#"(include: "b")"#), ("b", r#"(include: "c")"#), ("c", r#"(include: "b")"#)];
    let error = refusal::<Game>(read(&files)).to_string();
    assert!(
        error.starts_with("c:2:11: the includes form a cycle: b includes c includes b"),
        "{error}"
    );
}
