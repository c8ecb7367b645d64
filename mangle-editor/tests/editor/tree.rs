//! The hierarchy.

use crate::desk::*;
use crate::game::*;

fn unfold(desk: &mut Desk, label: &str) {
    let left = desk.find_all(label)[0].point(Anchor::LEFT);
    desk.click_at(left - vec2(8.0, 0.0));
}

#[test]
fn it_shows_children_prefabs_and_parts() {
    let mut desk = Desk::new(LEVEL);
    assert!(desk.find_all("knob")[0].min.x > desk.find_all("wall")[0].min.x);
    assert!(desk.find_all("fort/gun").is_empty());
    unfold(&mut desk, "fort/keep");
    desk.click(&["fort/gun"]);
    assert_eq!(desk.selected(), ["fort/gun"]);
    unfold(&mut desk, "chest");
    desk.click(&[".gems[0]"]);
    desk.fill("carats", "8");
    assert_edit(&mut desk, LEVEL, "carats: 3", "carats: 8");
}

#[test]
fn shift_and_control_select_several_to_copy_or_delete() {
    let mut desk = Desk::new(LEVEL);
    desk.click(&["wall"]);
    desk.signal(&[WindowSignal::KeyPressed(Key::LeftShift)]);
    desk.click(&["cart"]);
    desk.signal(&[WindowSignal::KeyReleased(Key::LeftShift)]);
    assert_eq!(desk.selected(), ["wall", "knob", "cart"]);
    desk.control(Key::D);
    assert_eq!(desk.selected(), ["wall 2", "cart 2"]);
    desk.assert_shows("knob 2");
    desk.press(&[Key::Delete]);
    assert_eq!(desk.text(), LEVEL);
}

#[test]
fn a_row_is_dragged_to_another_parent_and_gets_a_child_by_its_menu() {
    let mut desk = Desk::new(LEVEL);
    let [chest, cart] = ["chest", "cart"].map(|label| desk.find(label));
    desk.drag(chest, cart);
    let [chest, cart] = ["chest", "cart"].map(|name| named(&mut desk.editor(), name));
    assert_eq!(desk.game().parent(chest), Some(cart));

    let knob = desk.find("knob");
    desk.click_with(MouseButton::Right, knob);
    desk.click(&["Add a child", "Ground"]);
    let knob = named(&mut desk.editor(), "knob");
    let child = desk.editor().selection()[0];
    assert_eq!(desk.game().parent(child), Some(knob));
}

#[test]
fn of_many_rows_only_those_in_view_are_laid_out_and_search_finds_any() {
    let mut desk = Desk::new(&scene(&format!(
        "{} (name: \"Needle\", object: Chest())",
        "Chest(),".repeat(3000)
    )));
    assert!(desk.find_all("Chest").len() < 50 && desk.find_all("Needle").is_empty());
    let needle = named(&mut desk.editor(), "Needle");
    desk.editor().select([needle]);
    desk.frames(2);
    assert!(
        desk.find_all("Needle").iter().any(|rect| rect.min.x < 200.0),
        "it was scrolled into view"
    );
    desk.editor().select([]);
    desk.click(&["Search"]);
    desk.write("need");
    assert_eq!((desk.find_all("Needle").len(), desk.find_all("Chest").len()), (1, 1));
}
