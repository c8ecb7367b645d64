//! A stranger's script, which tries to get at the player's files or to end the game.

use std::fs;

use mangle_assets::{Assets, SceneFailed, SceneInstance, Source};
use mangle_core::prelude::*;
use mangle_script::{Script, ScriptFailed, ScriptPlugin, Scripts};
use serde::Deserialize;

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
