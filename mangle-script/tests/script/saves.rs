//! Scripts in scenes, saves and snapshots.

use mangle_core::prelude::*;
use mangle_core::{Save, Scene};
use mangle_script::Script;

use crate::support::*;

const WANDER: &str = r##"
    let state = #{ trail: [], pair: [0.5, 1.5], home: vec2(0.1, 0.2), whole: 2.0, nothing: () };
    fn start() {
        extra.score += 1;
        state.rock = append("Rock", #{ mass: 1 });
        state.odd = #{ "#key": '!', "": [[], #{}], least: -9223372036854775807 - 1 };
    }
    fn update() {
        state.home += from_angle(random(0, 6));
        state.trail.push(state.home);
        if state.rock.exists() { state.rock.mass += state.whole / 4; }
        extra.notes.push(`${state}`);
    }"##;

fn play(cave: &mut Cave) -> (Vec<String>, u32, Vec<f32>) {
    cave.run(3);
    (cave.notes(), cave.0.extra().score, cave.0.iter::<&f32>().copied().collect())
}

#[test]
fn a_loaded_game_goes_on_exactly_and_does_not_start_again() {
    let (mut cave, _) = Cave::with(WANDER);
    play(&mut cave);
    let folder = tempfile::tempdir().unwrap();
    cave.0.save().unwrap().write(folder.path().join("save.ron")).unwrap();

    let mut loaded = Cave::new();
    loaded.write("bat.rhai", WANDER);
    loaded.0.load(&Save::read(folder.path().join("save.ron")).unwrap()).unwrap();
    let original = play(&mut cave);
    assert_eq!((original.1, &original.2[..]), (1, &[3.5][..]));
    assert_eq!(play(&mut loaded), original);
}

#[test]
fn a_snapshot_rewinds_the_state() {
    let (mut cave, _) = Cave::with(WANDER);
    play(&mut cave);
    let snapshot = cave.0.snapshot().unwrap();
    let first = play(&mut cave);
    cave.0.restore(&snapshot).unwrap();
    assert_eq!(play(&mut cave), first);
}

#[test]
fn the_deepest_state_can_be_saved() {
    let source =
        "fn start() { state.a = vec2(1, 2); for n in 1..32 { state.a = #{ a: state.a }; } }";
    let (mut cave, _) = Cave::with(source);
    cave.run(1);
    let (save, folder) = (cave.0.save().unwrap(), tempfile::tempdir().unwrap());
    save.write(folder.path().join("save.ron")).unwrap();
    cave.0.load(&Save::read(folder.path().join("save.ron")).unwrap()).unwrap();
    assert!(cave.0.save().unwrap() == save);
}

fn load(cave: &mut Cave, objects: &str) -> Result<Vec<AnyHandle>, String> {
    let scene = Scene::parse("cave.ron", &format!("(version: 1, objects: [{objects}])")).unwrap();
    let loaded = cave.0.load_scene(&scene).map_err(|error| error.to_string())?;
    Ok(loaded.rows().to_vec())
}

const HUNT: &str = "
    let state = #{ speed: 1.0, home: vec2(0, 0), odds: [], prey: (), cry: #{} };
    fn start() { extra.notes.push(`${state.values()}`); }";

#[test]
fn a_scene_gives_state_in_the_types_that_the_script_declares() {
    let mut cave = Cave::new();
    cave.write("hunt.rhai", HUNT);
    let objects = r#"
        Bat(script: "hunt.rhai"),
        Bat(script: (
            file: "hunt.rhai",
            state: (speed: 3, home: (1, 2.5), odds: [0.5, 0.25], cry: {"pitch": 0.1}),
            rows: {"prey": "boulder"},
        )),
        (name: "boulder", object: Rock(mass: 1)),"#;
    load(&mut cave, objects).unwrap();
    cave.run(1);
    let given = r#"[#{"pitch": 0.1}, vec2(1, 2.5), [0.5, 0.25], Rock:0v1, 3.0]"#;
    assert_eq!(cave.notes(), ["[#{}, vec2(0, 0), [], (), 1.0]", given]);
}

#[test]
fn mistakes_in_a_scene_are_named() {
    let mut cave = Cave::new();
    cave.write("hunt.rhai", HUNT);
    for (script, cause) in [
        (r#"(file: "hunt.rhai", stat: ())"#, "did you mean `state`?"),
        (r#"(file: "hunt.rhai", state: 3)"#, "a set of named entries"),
        (r#"(file: "hunt.rhai", rows: {"prey": "nobody"})"#, "nobody"),
        ("3", "a `Script`: its path"),
    ] {
        let error = load(&mut cave, &format!("Bat(script: {script})")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    load(&mut cave, r#"Bat(script: (file: "hunt.rhai", state: (sped: 3)))"#).unwrap();
    assert!(cave.frame()[0].contains("unknown entry of state `sped`; did you mean `speed`?"));
}

#[test]
fn the_game_reads_and_writes_state() {
    let (mut cave, bat) = Cave::with("fn update() { if \"goal\" in state { state.goal *= 2; } }");
    cave.run(1);
    cave.0.find::<&mut Script>(bat).unwrap().set("goal", vec3(1.0, 2.0, 3.0)).unwrap();
    cave.run(1);
    let script = cave.bat(bat).script.unwrap();
    assert_eq!(script.get("goal"), Some(vec3(2.0, 4.0, 6.0)));
    assert_eq!((script.get::<String>("goal"), script.get::<i32>("other")), (None, None));
}
