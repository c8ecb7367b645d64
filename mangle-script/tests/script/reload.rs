//! Files that change, are missing, or are saved in odd ways.

use std::fs;
use std::time::{Duration, Instant};

use mangle_assets::{Asset, Source};
use mangle_script::Script;

use crate::support::*;

#[test]
fn an_edit_keeps_the_state_and_adds_what_is_newly_declared() {
    let (mut cave, bat) = Cave::with("fn start() { state.n = 1; } fn update() { state.n += 1; }");
    cave.run(2);
    cave.write(
        "bat.rhai",
        "let state = #{ n: 0, step: 10 };
         fn start() { state.n = -1; } fn update() { state.n += state.step; }",
    );
    cave.run(1);
    assert_eq!(cave.state::<i32>(bat, "n"), 13);
}

#[test]
fn an_edit_that_does_not_compile_leaves_the_last_good_version() {
    let (mut cave, bat) = Cave::with("fn update() { this.health += 1; }");
    let file = Asset::new("bat.rhai");
    cave.run(1);
    cave.write("bat.rhai", "fn update() {\n this.health += ;\n}");
    assert_eq!(cave.frame(), ["bat.rhai:2:17: Unexpected ';'"]);
    cave.write("other.rhai", "");
    cave.run(1);
    assert_eq!((cave.health(bat), cave.scripts().error(&file).unwrap().line), (3, Some(2)));

    cave.write("bat.rhai", "fn update() { this.health += 100; }");
    cave.run(1);
    assert_eq!((cave.health(bat), cave.scripts().error(&file)), (103, None));
}

#[test]
fn a_stopped_script_goes_on_when_its_file_is_mended() {
    let source = "fn start() { this.health += 1; } fn update() { this.health += STEP; }";
    let (mut cave, bat) = Cave::with(source);
    assert!(cave.frame()[0].contains("Variable not found: STEP"));
    cave.write("bat.rhai", source);
    cave.run(2);
    cave.write("bat.rhai", &format!("const STEP = 10; {source}"));
    cave.run(1);
    assert_eq!((cave.health(bat), cave.bat(bat).script.unwrap().error()), (11, None));
}

#[test]
fn a_start_that_failed_is_tried_again() {
    let (mut cave, bat) = Cave::with(r#"fn start() { throw "not yet"; }"#);
    assert_eq!(cave.frame(), ["bat.rhai:1:14: not yet (in Bat:0v1)"]);
    cave.write("bat.rhai", "fn start() { this.health = 4; }");
    cave.run(1);
    assert_eq!(cave.health(bat), 4);
}

#[test]
fn files_as_editors_save_them_give_the_same_place() {
    let source = "// Café\nfn start() { this.tag = `a\nb`; }\nfn update() { throw this.tag; }\n";
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = tempfile::tempdir().unwrap();
    for bytes in [
        source.into(),
        format!("\u{feff}{}", source.replace('\n', "\r\n")).into_bytes(),
        source.replace('\n', "\r").into_bytes(),
        utf16(format!("\u{feff}{source}")),
    ] {
        fs::write(folder.path().join("My Bat.RHAI"), bytes).unwrap();
        let mut cave = Cave::new();
        cave.assets().set_source(Source::folder(folder.path()));
        cave.add(Script::new("my bat.rhai"));
        assert_eq!(cave.frame(), ["my bat.rhai:4:15: a\nb (in Bat:0v1)"]);
    }
}

#[test]
#[cfg(feature = "hot-reload")]
fn a_file_on_disk_appears_changes_and_goes() {
    let (folder, mut cave) = (tempfile::tempdir().unwrap(), Cave::new());
    let path = folder.path().join("bat.rhai");
    cave.assets().set_source(Source::folder(folder.path()));
    let bat = cave.add(Script::new("bat.rhai"));
    let until = |cave: &mut Cave, is_done: &dyn Fn(&Cave, &[String]) -> bool| {
        let began = Instant::now();
        while !{
            let failures = cave.frame();
            is_done(cave, &failures)
        } {
            assert!(began.elapsed() < Duration::from_secs(30), "the change wasn't noticed");
            std::thread::sleep(Duration::from_millis(5));
        }
    };
    assert!(cave.frame()[0].contains("there is no such file"));
    cave.run(2);
    for health in [1, 2] {
        fs::write(&path, format!("fn update() {{ this.health = {health}; }}")).unwrap();
        until(&mut cave, &|cave, _| cave.health(bat) == health);
    }
    fs::remove_file(&path).unwrap();
    until(&mut cave, &|_, failures| failures.iter().any(|it| it.contains("no such file")));
    *cave.0.find::<&mut Health>(bat).unwrap() = 0;
    cave.run(1);
    assert_eq!(cave.health(bat), 2);
}
