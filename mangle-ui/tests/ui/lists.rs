//! Lists in dialogs, and lists whose rows change.

use Key::{Down, Up};

use crate::stage::*;

fn slots(ui: &mut Ui, model: &mut Model) {
    ui.dialog("Load", |ui| {
        model.button(ui, "New");
        model.number = 0;
        let list = ui.list(10_000, 45.0, |ui, index| {
            model.number += 1;
            model.button(ui, index).grow(1.0);
        });
        if std::mem::take(&mut model.is_on) {
            list.scroll_to(f32::INFINITY);
        }
        ui.space().height(model.level);
        model.button(ui, "Close");
    });
}

#[test]
fn a_list_in_a_dialog_stays_small_and_the_focus_goes_through_it() {
    let mut player = play(slots);
    player.tap(&[Down; 12]);
    assert_eq!((player.model().number, player.focus()), (11, "11"));
    player.tap(&[Up; 13]);
    assert_eq!(player.focus(), "Close");
    player.model().is_on = true;
    player.tap(&[Key::F1, Up]);
    assert_eq!(player.focus(), "9999");
}

#[test]
fn at_a_lists_end_the_dialog_around_it_scrolls() {
    let mut player = play(slots);
    (player.model().is_on, player.model().level) = (true, 400.0);
    player.tap(&[Key::F1]);
    assert!(player.ui().find("Close").is_none());
    player.point(player.rect("9999").center());
    player.scroll(-9.0);
    assert!(player.ui().find("Close").is_some());
}

/// Fields for the letters of the name, which log what is typed into them.
fn letters(ui: &mut Ui, model: &mut Model) {
    let letters = Vec::from_iter(model.name.chars());
    let row = |ui: &mut Ui, index: usize| {
        let (letter, mut typed) = (letters[index], String::new());
        ui.keyed(letter, |ui| {
            let field = ui.text_field(letter, &mut typed);
            _ = if letter == 'x' { field.autofocus() } else { field };
        });
        model.log.extend(typed.chars().map(|it| format!("{letter}{it}")));
    };
    ui.menu(|ui| _ = ui.list(letters.len(), 60.0, row).height(180.0));
}

#[test]
fn typing_stays_with_its_item_when_the_list_is_sorted_or_scrolled() {
    let mut game = game_of(letters);
    game.extra_mut().name = ('a'..='z').collect();
    let mut player = Player::of(game);
    player.tap(&[Down]);
    player.model().name.insert(0, '0');
    player.write("1");
    player.point(player.rect("a").center());
    (0..30).for_each(|_| player.scroll(-1.0));
    player.write("2");
    assert_eq!((player.log(), player.texts()[0]), ("b1 b2".into(), "x"));
}
