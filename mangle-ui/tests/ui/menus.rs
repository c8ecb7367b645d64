//! Menus and dialogs beside one another, and frames that go wrong.

use crate::stage::*;

#[test]
fn a_long_text_opens_at_its_start_whatever_has_the_focus() {
    let player = play(|ui, _| {
        ui.dialog("", |ui| {
            (0..99).for_each(|it| _ = ui.label(it));
            ui.button("OK");
        });
    });
    assert_eq!((player.texts()[0], player.focus()), ("0", "OK"));
}

#[test]
fn the_dialog_that_opened_last_is_in_front() {
    let mut player = play(|ui, model| {
        if model.is_on {
            ui.dialog("Sure?", |ui| _ = model.button(ui, "Yes"));
        }
        ui.dialog("Options", |ui| model.is_on |= ui.button("Erase").clicked());
    });
    player.tap(&[Key::Enter, Key::Enter]);
    assert_eq!(player.log(), "Yes");
}

#[test]
fn a_menu_in_a_dialog_shares_its_focus_and_back_may_be_asked_afterwards() {
    let mut player = play(|ui, model| {
        ui.dialog("", |ui| {
            ui.menu(|ui| _ = ui.button("Inner"));
            ui.button("Close");
        });
        model.is_on |= ui.back();
    });
    player.tap(&[Key::Down, Key::Escape]);
    assert_eq!((player.model().is_on, player.leaked(), player.focus()), (true, 0, "Close"));
}

#[test]
fn a_field_beside_a_menu_takes_typing_when_clicked_or_asked() {
    let mut player = play(|ui, model| {
        let field = ui.text_field("Name", &mut model.name);
        _ = if std::mem::take(&mut model.is_on) { field.focus() } else { field };
        ui.menu(|ui| _ = ui.button("Play"));
    });
    player.click("Name");
    player.write("a");
    player.tap(&[Key::Down]);
    player.write("b");
    player.model().is_on = true;
    player.frame();
    player.write("c");
    assert_eq!(player.model().name, "ac");
}

#[test]
fn capturing_the_cursor_ends_a_press() {
    let mut player = play(|ui, model| {
        ui.control("Map", Sense::Click, |_, player| model.is_on = player.is_held);
    });
    player.get::<Mouse>().press(MouseButton::Left);
    player.frame();
    assert!(player.model().is_on);
    player.get::<Window>().set_cursor_captured(true);
    player.frame();
    assert!(!player.model().is_on);
}

#[test]
fn a_click_that_led_to_an_error_isnt_heard_again() {
    #[system]
    fn load(#[extra] ui: &mut Ui) -> SystemResult {
        if ui.button("Load").clicked() { Err("no such file".into()) } else { Ok(()) }
    }
    #[derive(Schema)]
    #[mangle(systems(load), plugins(UiPlugin))]
    struct Failing;

    let mut player = Player::of(Registry::<Failing>::default());
    player.get::<Ui>().press("Load").unwrap();
    assert!(player.game.process(STEP).is_err());
    player.frame();
    assert_eq!(player.texts(), ["Load"]);
}

#[test]
fn a_frozen_game_keeps_the_widgets_of_every_stage_once() {
    #[system(stage = First)]
    fn early(#[extra] ui: &mut Ui) {
        ui.label("early");
    }
    #[system]
    fn usual(#[extra] ui: &mut Ui) {
        ui.label("usual");
    }
    #[system(stage = Render)]
    fn late(#[extra] ui: &mut Ui) {
        ui.label("late");
    }
    #[derive(Schema)]
    #[mangle(systems(early, usual, late), plugins(UiPlugin))]
    struct Staged;

    let mut player = Player::of(Registry::<Staged>::default());
    player.game.set_frozen(true);
    (0..2).for_each(|_| player.frame());
    assert_eq!(player.texts(), ["early", "usual", "late"]);
}

#[test]
fn rows_in_a_menu_that_is_too_high_dont_overlap() {
    let player = play(|ui, _| {
        ui.menu(|ui| (0..9).for_each(|it| _ = ui.row(|ui| _ = ui.button(it)))).height(100.0);
    });
    assert!(player.rect("1").max.y < player.rect("0").min.y);
}
