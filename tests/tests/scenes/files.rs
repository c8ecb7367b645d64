//! Files on a disk, as people save them.

use std::fs;

use mangle_core::Scene;

use crate::game::{Game, Level, file, refusal, sizes};

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let text = format!(
        "// é\n#![enable(implicit_some)]\n{} // no line end",
        file("(name: \"é\", object: Ship(title: \"a\nb\")), // one\nRock(size: 1),")
    );
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let variants = [
        text.clone().into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.clone().into_bytes(),
    ];
    let read = |bytes: Vec<u8>| Scene::read_with("a", |_| Ok::<_, String>(bytes.clone()));
    for scene in variants.map(read).into_iter().chain([Scene::parse("a", &marked)]) {
        let level = Level::new(&scene.unwrap());
        assert_eq!((level.ship("é").title.as_str(), sizes(&level.registry)), ("a\nb", vec![1]));
    }
    let latin = read(b"(version: 1,\r\n// \xE9\r\nobjects: [])".to_vec()).unwrap_err();
    assert!(latin.to_string().starts_with("a:2:4: this is not valid UTF-8"), "{latin}");
}

#[test]
fn includes_are_found_beside_their_file_in_any_case() {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, objects| {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, file(objects)).unwrap();
        path
    };
    write("My Parts/Big Rock.ron", r#"Rock(size: 9), (include: "chip.ron")"#);
    write("My Parts/chip.ron", "Rock(size: 1)");
    let level = write("levels/1.ron", r#"(include: "..\\my parts\\BIG ROCK.RON")"#);
    assert_eq!(sizes(&Level::new(&Scene::read(level).unwrap()).registry), [9, 1]);

    let level = write("levels/2.ron", r#"(include: "../My Parts")"#);
    let error = refusal::<Game>(Scene::read(&level));
    assert_eq!((error.file(), error.line()), (level.to_str(), Some(2)));
    assert!(error.message().ends_with("it is not a file"), "{error}");

    let level = write("levels/3.ron", r#"(include: "../levels/3.ron")"#);
    assert!(refusal::<Game>(Scene::read(level)).message().contains("cycle"));

    let missing = folder.path().join("gone.ron");
    assert_eq!(refusal::<Game>(Scene::read(&missing)).file(), missing.to_str());
}

#[test]
fn scenes_are_equal_if_all_their_files_are() {
    let with = |part| crate::game::read(&[("a", r#"(include: "b")"#), ("b", part)]).unwrap();
    assert_eq!(with("Rock(size: 1)"), with("Rock(size: 1)"));
    assert_ne!(with("Rock(size: 1)"), with("Rock(size: 2)"));
}

#[test]
fn a_scene_can_be_read_on_another_thread() {
    let scene = crate::game::scene("Rock(size: 4)");
    let copy = std::thread::scope(|scope| scope.spawn(|| scene.clone()).join().unwrap());
    assert_eq!(sizes(&Level::new(&copy).registry), [4]);
}
