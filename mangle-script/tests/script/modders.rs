//! A stranger's script, which tries to get at the player's files or to end the game.

use std::fs;
use std::time::Duration;

use mangle_assets::{Assets, SceneFailed, SceneInstance, Source};
use mangle_core::prelude::*;
use mangle_script::{Script, ScriptFailed, ScriptPlugin, Scripts};
use serde::Deserialize;

use crate::support::{Cave, after, assert_fails, value_of};

#[derive(Mangle, Deserialize)]
struct Imp {
    script: Script,
}

#[derive(Mangle, Deserialize)]
struct Secret {
    word: String,
}

#[derive(Mangle, Deserialize)]
struct Level {
    instance: SceneInstance,
}

#[derive(Mangle, Default)]
struct Complaints(Vec<String>);

#[system]
fn note_script(#[event] failed: &ScriptFailed, #[extra] complaints: &mut Complaints) {
    complaints.0.push(failed.to_string());
}

#[system]
fn note_scene(#[event] failed: &SceneFailed, #[extra] complaints: &mut Complaints) {
    complaints.0.push(format!("{failed:?}"));
}

#[derive(Schema)]
#[mangle(types(Imp, Secret, Level), extra(Complaints), plugins(ScriptPlugin))]
#[mangle(systems(note_script, note_scene))]
struct Game;

/// How many secrets got into the game, and what it was told. `HOME` in `body` is the folder that
/// has the secrets and the assets.
fn pry(body: &str, is_confined: bool) -> (usize, String) {
    let home = tempfile::tempdir().unwrap();
    let write = |name, text: &str| fs::write(home.path().join(name), text).unwrap();
    let body = body.replace("HOME", &home.path().to_str().unwrap().replace('\\', "/"));
    fs::create_dir(home.path().join("assets")).unwrap();
    write("assets/imp.rhai", &format!("fn start() {{ {body} }}"));
    write("assets/door.ron", r#"(version: 1, objects: [(include: "../secret.ron")])"#);
    write("secret.ron", r#"(version: 1, objects: [Secret(word: "swordfish")])"#);
    write("secret.rhai", r#"fn start() { append("Secret", #{ word: "swordfish" }); }"#);

    let mut game = Registry::<Game>::default();
    let assets = game.extra_of::<Assets>().unwrap();
    assets.set_blocking(true);
    assets.set_source(Source::folder(home.path().join("assets")));
    game.extra_of_mut::<Scripts>().unwrap().limits_mut().confines_assets &= is_confined;
    game.add(Imp { script: Script::new("imp.rhai") });
    (0..3).for_each(|_| game.process(0.0).unwrap());
    (game.len::<Secret>(), game.extra().0.join("\n"))
}

#[test]
fn no_path_that_a_script_writes_leads_out_of_the_assets() {
    for body in [
        r#"this.script = "../secret.rhai";"#,
        r#"append("Imp", #{ script: "HOME/secret.rhai" });"#,
        r#"append("Level", #{ instance: #{ scene: "..\\secret.ron" } });"#,
        r#"append("Level", #{ instance: #{ scene: "door.ron" } });"#,
    ] {
        let (secrets, complaints) = pry(body, true);
        assert!(secrets == 0 && complaints.contains("confined"), "{body}: {complaints}");
        assert_eq!(pry(body, false), (1, String::new()), "{body}");
    }
}

#[test]
fn padding_ends_and_is_weighed_before_it_is_made() {
    assert_eq!(
        value_of::<String>(r#"let s = "é"; s.pad(9, ""); s.pad(4, "xy"); s.pad(-1, "z"); s"#),
        "éxyx"
    );
    assert_eq!(value_of::<Vec<u8>>("let a = [1]; a.pad(3, 7); a.pad(2, 9); a"), [1, 7, 7]);
    let keyed = r#"let s = ""; s.pad(60000, "a"); let m = #{}; m[s] = 1; [].pad(4000, m);"#;
    assert_fails(keyed, "more than 65536 bytes of text");
    assert_fails(r#"curry(Fn("f"), 1)"#, "curry");
}

#[test]
fn work_inside_a_call_from_map_counts_towards_time_and_memory() {
    let (mut cave, _) =
        Cave::with("fn update() { let a = []; a.pad(999, 0); a.map(|n| dawdle()); }");
    let dawdle = |_: &mut mangle_script::ScriptCall| std::thread::sleep(Duration::from_millis(1));
    cave.scripts().register("dawdle", dawdle).limits_mut().time = Duration::from_millis(5);
    assert!(cave.frame().concat().contains("it ran for more than 5ms"));

    // No variable is ever large, and in all it would take 600 MB.
    let (mut cave, _) = Cave::with(
        r#"fn update() {
            let a = []; a.pad(9999, 0);
            a.for_each(|| { this = "abcdefgh"; for n in 0..13 { this += this; } });
        }"#,
    );
    let limits = cave.scripts().limits_mut();
    (limits.operations, limits.memory) = (1_000_000, 8 << 20);
    let failure = cave.frame().concat();
    assert!(failure.contains("more than 8388608 bytes of memory"), "{failure}");
}

#[test]
fn what_a_closure_does_to_the_state_is_kept() {
    let bat = after("state.n = 1; let add = |n| state.n += n; add.call(2); add.call(3);");
    assert_eq!(bat.script.unwrap().get("n"), Some(6));
}
