//! The widgets, each by the text that it leads to.

use crate::desk::*;
use crate::game::*;

const CHEST: &str = "gems: [(carats: 3)]";

fn at_the_chest() -> Desk {
    let mut desk = Desk::new(LEVEL);
    desk.click(&["chest"]);
    desk
}

/// Checks what the chest has gained, and that one undo takes it away.
#[track_caller]
fn assert_gains(desk: &mut Desk, field: &str) {
    assert_edit(desk, LEVEL, CHEST, &format!("{CHEST}, {field}"));
    desk.control(Key::Z);
    assert_eq!(desk.text(), LEVEL);
}

#[test]
fn numbers_are_typed_or_dragged() {
    let mut desk = at_the_chest();
    desk.fill("position", "-12.5");
    desk.fill("rotation", "90");
    assert_edit(&mut desk, LEVEL, "(0, 150))", "(-12.5, 150), rotation: 1.5707964)");
    let from = desk.field("position");
    desk.drag(from, from + vec2(60.0, 0.0));
    assert!(place(desk.game(), "chest").x > 10.0);
    (0..3).for_each(|_| desk.control(Key::Z));
    assert_eq!(desk.text(), LEVEL);
    desk.fill("coins", "3");
    desk.assert_shows("coins come in pairs");
}

#[test]
fn flags_texts_colours_and_variants() {
    let mut desk = at_the_chest();
    desk.click_field("is_locked");
    assert_gains(&mut desk, "is_locked: true");
    desk.click_field("motto");
    ["Keep ", "\"out\""].into_iter().for_each(|text| desk.write(text));
    desk.press(&[Key::Enter]);
    assert_gains(&mut desk, r#"motto: "Keep \"out\"""#);
    desk.click(&["#ffffff"]);
    desk.enter("80ff00");
    assert_gains(&mut desk, "paint: \"#80ff00\"");
    desk.click(&["Safe", "Darts"]);
    desk.fill("count", "999");
    assert_edit(&mut desk, LEVEL, CHEST, &format!("{CHEST}, trap: Darts(count: 255)"));
}

#[test]
fn lists_and_maps_grow_and_shrink() {
    let mut desk = at_the_chest();
    let add = desk.find_all("+")[1].center();
    desk.click_at(add);
    assert_gains(&mut desk, r#"prices: {"key 1": 0}"#);
    desk.click(&["⋮", "Copy"]);
    assert_edit(&mut desk, LEVEL, CHEST, "gems: [(carats: 3), (carats: 3)]");
    desk.click(&["⋮", "Remove", "⋮", "Remove"]);
    assert_edit(&mut desk, LEVEL, CHEST, "gems: []");
}

#[test]
fn handles_and_assets_are_chosen_or_dropped() {
    let mut desk = at_the_chest();
    desk.click_field("key");
    assert_eq!(desk.find_all("chest").len(), 2, "it is no `Block`, so the list lacks it");
    let choice = desk.find_all("cart")[1].center();
    desk.click_at(choice);
    assert_gains(&mut desk, r#"key: "cart""#);
    let (knob, key) = (desk.find("knob"), desk.field("key"));
    desk.drag(knob, key);
    assert_gains(&mut desk, r#"key: "knob""#);

    desk.click_field("picture");
    let (file, field) = (desk.find("sheet.png"), desk.field("picture") + vec2(100.0, 0.0));
    desk.drag(file, field);
    assert_edit(&mut desk, LEVEL, CHEST, &format!(r#"{CHEST}, picture: "sheet.png""#));
}

#[test]
fn an_edit_reaches_all_that_are_selected() {
    let mut desk = Desk::new(LEVEL);
    let rows = ["chest", "fort/keep", "cart"].map(|name| named(&mut desk.editor(), name));
    desk.editor().select(rows);
    desk.frames(2);
    desk.fill("position", "7");
    assert_eq!(
        ["chest", "fort/keep", "cart"].map(|it| place(desk.game(), it)),
        [150.0, -150.0, 0.0].map(|y| vec2(7.0, y))
    );
}

#[test]
fn a_new_name_is_followed_by_handles_and_can_be_pasted() {
    let mut desk = Desk::new(LEVEL);
    desk.game().extra_of_mut::<Window>().unwrap().set_clipboard("rampart");
    desk.click(&["wall"]);
    desk.click_field("name");
    [Key::A, Key::V].into_iter().for_each(|key| desk.control(key));
    desk.press(&[Key::Enter]);
    assert_eq!(desk.text(), LEVEL.replace("\"wall\"", "\"rampart\""));
}

#[test]
fn a_text_that_is_left_by_a_click_goes_to_the_row_that_it_was_typed_for() {
    let mut desk = at_the_chest();
    desk.click_field("coins");
    desk.control(Key::A);
    desk.write("4");
    desk.click(&["cart"]);
    assert_edit(&mut desk, LEVEL, CHEST, &format!("{CHEST}, coins: 4"));
    assert_eq!(desk.selected(), ["cart"]);
    let before = desk.text();
    desk.click_field("position");
    desk.control(Key::A);
    desk.write("9");
    desk.click(&["wall"]);
    assert_edit(&mut desk, &before, "(200, 0)", "(9, 0)");
}

#[test]
fn extra_data_is_edited_but_not_saved() {
    let mut desk = Desk::new(LEVEL);
    desk.click(&["Tally"]);
    desk.fill("frames", "41");
    assert_eq!((desk.game().extra().frames, desk.editor().is_modified()), (41, false));
    desk.control(Key::Z);
    assert_eq!(desk.game().extra().frames, 0);
}
