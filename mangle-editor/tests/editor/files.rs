//! Opening and saving, and the questions that go with them.

use crate::desk::*;
use crate::game::*;

fn moved() -> String {
    LEVEL.replace("(200, 0)", "(1, 1)")
}

fn with_an_edit() -> Desk {
    let mut desk = Desk::new(LEVEL);
    move_to(&mut desk.editor(), "cart", Vec2::ONE);
    desk
}

#[test]
fn a_save_keeps_the_mark_and_the_line_ends() {
    let windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let (folder, mut game) = opened(&windows(LEVEL));
    let mut editor = editor(&mut game);
    move_to(&mut editor, "cart", Vec2::ONE);
    editor.save().unwrap();
    assert_eq!((folder.read("level.ron"), editor.is_modified()), (windows(&moved()), false));
    editor.undo().unwrap();
    assert!(editor.is_modified());
}

#[test]
fn a_failed_save_or_open_loses_nothing() {
    let (folder, mut game) = opened(LEVEL);
    let mut editor = editor(&mut game);
    move_to(&mut editor, "cart", Vec2::ONE);
    folder.write("bad.ron", scene("Blok()"));
    assert_eq!(
        editor.open("bad.ron").unwrap_err().to_string(),
        "bad.ron:2:5: there is no type `Blok`; did you mean `Block`?"
    );
    assert!(editor.open("absent.ron").is_err());
    for path in ["level.ron/inner.ron", "parts", "../outside.ron", "parts/fort.ron"] {
        assert!(editor.save_as(path).is_err(), "{path}");
    }
    assert_eq!((folder.read("level.ron"), editor.text()), (LEVEL.into(), &*moved()));
    assert!(editor.is_modified() && editor.path() == Some("level.ron"));
}

#[test]
fn leaving_unsaved_work_asks_first() {
    let mut desk = with_an_edit();
    desk.signal(&[WindowSignal::CloseRequested]);
    desk.assert_shows("level.ron has unsaved edits.");
    desk.click(&["Cancel", "File", "New", "Save"]);
    assert_eq!((desk.folder.read("level.ron"), desk.editor().path()), (moved(), None));

    desk.click(&["Add", "Block", "File", "Open…", "parts/fort.ron", "Open", "Discard"]);
    assert_eq!(desk.editor().path(), Some("parts/fort.ron"));
    desk.signal(&[WindowSignal::CloseRequested]);
    assert!(!desk.runner.is_running());
}

#[test]
fn save_as_completes_the_name_and_asks_before_replacing() {
    let mut desk = with_an_edit();
    desk.folder.write("more/old.ron", "precious");
    desk.click(&["File", "Save as…"]);
    desk.enter("more/old");
    desk.click(&["Cancel"]);
    assert_eq!(desk.folder.read("more/old.ron"), "precious");
    desk.click(&["File", "Save as…"]);
    desk.enter(r"more\old");
    desk.click(&["Replace it"]);
    assert_eq!(desk.folder.read("more/old.ron"), moved().replace("\"parts/", "\"../parts/"));
    assert_eq!(desk.folder.read("level.ron"), LEVEL);
}

#[test]
fn it_follows_other_programs_unless_that_would_lose_an_edit() {
    let mut desk = Desk::new(LEVEL);
    desk.folder.write("level.ron", moved());
    desk.frames(22);
    assert_eq!(place(desk.game(), "cart"), Vec2::ONE);

    move_to(&mut desk.editor(), "wall", Vec2::ZERO);
    desk.folder.write("parts/fort.ron", desk.folder.read("parts/fort.ron").replace("-150", "-7"));
    desk.frames(22);
    assert_eq!((place(desk.game(), "fort/keep").y, place(desk.game(), "wall")), (-7.0, Vec2::ZERO));

    desk.folder.write("level.ron", LEVEL);
    desk.frames(22);
    desk.click(&["Decide later"]);
    assert!(matches!(desk.editor().save(), Err(Error::ChangedOnDisk(_))));
    desk.control(Key::S);
    desk.click(&["Save mine over it"]);
    assert_eq!(desk.folder.read("level.ron"), moved().replace("(-200, 0)", "(0, 0)"));
}

#[test]
fn edits_outlive_a_game_that_fails() {
    let (folder, mut game) = opened(LEVEL);
    move_to(&mut editor(&mut game), "cart", Vec2::ONE);
    editor(&mut game).play().unwrap();
    let mut runner = App::new("Test").size(640, 480).headless().start(&mut game).unwrap();
    runner.next_frame().unwrap();
    runner.simulate(WindowSignal::KeyPressed(Key::X));
    assert!(runner.next_frame().unwrap_err().to_string().contains("the game has broken"));
    drop(runner);
    drop(game);
    assert_eq!(
        (folder.read("level.ron"), folder.read("level.ron.unsaved")),
        (LEVEL.into(), moved())
    );

    let mut again = folder.game();
    again.process(0.0).unwrap();
    move_to(&mut editor(&mut again), "cart", vec2(7.0, 7.0));
    again.process(0.0).unwrap();
    drop(again);
    assert_eq!(folder.read("level.ron.unsaved"), moved());
    assert!(folder.read("level.ron.2.unsaved").contains("(7, 7)"));
}

#[test]
fn what_is_still_being_typed_is_saved_or_else_said_to_be_wrong() {
    let mut desk = Desk::new(LEVEL);
    desk.click(&["chest"]);
    desk.click_field("coins");
    for (typed, notice) in [("42", "Saved level.ron"), ("7", "coins come in pairs")] {
        desk.control(Key::A);
        desk.write(typed);
        desk.control(Key::S);
        desk.assert_shows(notice);
        assert!(desk.folder.read("level.ron").contains("coins: 42"));
    }
}

#[test]
fn a_scene_whose_file_is_missing_is_started_or_written_again() {
    let folder = Folder::new("");
    let file = folder.0.path().join("level.ron");
    std::fs::remove_file(&file).unwrap();
    let mut desk = Desk::at(folder);
    desk.click(&["Add", "Block"]);
    desk.control(Key::S);
    std::fs::remove_file(&file).unwrap();
    desk.click(&["File", "New", "Save"]);
    assert!(desk.folder.read("level.ron").contains("Block("));
}

#[test]
fn the_history_outlasts_a_stranger_but_not_a_change_of_folder() {
    let (folder, mut game) = opened(LEVEL);
    folder.write("bad.ron", scene("Blok()"));
    assert!(editor(&mut game).add_prefab("bad.ron", None).is_err());
    let keep = named(&mut editor(&mut game), "fort/keep");
    editor(&mut game).delete(&[keep]).unwrap();
    folder.write("bad.ron", scene("Chest()"));
    (0..22).for_each(|_| game.process(0.0).unwrap());
    let mut editor = editor(&mut game);
    assert!(editor.can_undo());
    editor.save_as("elsewhere/level.ron").unwrap();
    assert!(!editor.can_undo(), "the include would mean another file");
}

#[test]
fn a_scene_outside_the_assets_is_saved_where_it_is() {
    let ((_assets, mut game), outside) = (opened(&scene("")), Folder::new(LEVEL));
    // Scripts have confined them.
    game.extra_of::<Assets>().unwrap().set_confined(false);
    let mut editor = editor(&mut game);
    editor.open(outside.0.path().join("level.ron").to_str().unwrap()).unwrap();
    move_to(&mut editor, "cart", Vec2::ONE);
    editor.save().unwrap();
    assert_eq!(outside.read("level.ron"), moved());
}
