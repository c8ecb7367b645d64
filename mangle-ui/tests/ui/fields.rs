//! Text fields.

use Key::{Backspace, Delete, End, Home, Left, LeftControl, LeftShift, Right};

use crate::stage::*;

fn typing(text: &str) -> Player {
    let mut player = play(|ui, model| _ = ui.text_field("Name", &mut model.name));
    player.model().name = text.into();
    player.get::<Ui>().press("Name").unwrap();
    player.frame();
    player
}

#[test]
fn the_caret_moves_and_erases_by_whole_letters_and_words() {
    let mut player = typing("one e\u{301}👨‍👩‍👧 three");
    player.chord(&[LeftControl, Backspace]);
    player.tap(&[Left, Backspace, Left, Delete]);
    player.write("2\n\t");
    assert_eq!(player.model().name, "one 2 ");
    player.tap(&[Home]);
    player.chord(&[LeftControl, LeftShift, Right]);
    player.write("1");
    player.tap(&[End, Delete, Backspace]);
    assert_eq!((player.model().name.clone(), player.leaked()), ("1 2".into(), 0));
}

#[test]
fn a_selection_is_copied_cut_and_pasted() {
    let mut player = typing("ab");
    player.chord(&[LeftShift, Left]);
    for key in [Key::X, Key::V, Key::V, Key::A, Key::C] {
        player.chord(&[LeftControl, key]);
    }
    assert_eq!(player.get::<Window>().clipboard(), "abb");
    player.get::<Window>().set_clipboard("x\r\ny".repeat(1_000_000));
    (0..3).for_each(|_| player.chord(&[LeftControl, Key::V]));
    assert_eq!(player.model().name, "xy".repeat(2048));
}

#[test]
fn the_mouse_places_the_caret_and_selects() {
    let mut player = typing("wwwww");
    let (field, width) =
        (player.rect("wwwww"), Canvas::default().measure(&Text::new("w").with_size(22.0)).x);
    let after = |letters: f32| field.point(Anchor::LEFT) + Vec2::X * (10.0 + letters * width);
    player.drag(&[after(1.2), after(3.9)]);
    player.write("-");
    assert_eq!(player.model().name, "w-w");
}

#[test]
fn the_game_may_change_the_string_under_the_caret() {
    let mut player = typing("");
    player.write("abcd");
    player.chord(&[LeftShift, Left]);
    player.model().name = "aé€".into();
    player.write("!");
    assert_eq!(player.model().name, "aé!€");
}

#[test]
fn a_field_outside_a_menu_gives_the_keyboard_back() {
    let mut player = typing("");
    player.tap(&[Key::W, Key::Space, Key::Escape]);
    assert_eq!(player.leaked(), 0);
    player.tap(&[Key::W]);
    player.click("Name");
    player.drag(&[vec2(0.0, 300.0)]);
    player.write("w");
    assert_eq!((player.leaked(), player.model().name.as_str()), (3, ""));
}

#[test]
fn the_letter_that_moves_the_focus_into_a_field_isnt_typed() {
    let mut player = play(form);
    for _ in 0..5 {
        player.get::<Keys>().press(Key::S);
        player.write("s");
        player.get::<Keys>().release(Key::S);
    }
    assert_eq!((player.model().name.clone(), player.focus()), ("ss".into(), "Name"));
}
