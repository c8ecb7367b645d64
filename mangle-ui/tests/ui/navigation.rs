//! The keyboard and gamepads.

use GamepadButton::{DpadDown, DpadRight, East, South};
use Key::{Down, Enter, Escape, Left, Right, Space, Tab, Up};

use crate::stage::*;

#[test]
fn keys_work_every_control_and_none_reaches_the_game() {
    let mut player = play(form);
    player.tap(&[Space, Down, Right, Right, Right, Left, Down, Right, Down]);
    player.write("Bo");
    player.tap(&[Enter, Down, Right, Enter, Escape]);
    assert_eq!(player.log(), "entered No back");
    let expected = Model { is_on: true, level: 0.1, number: 1, name: "Bo".into(), log: Vec::new() };
    assert_eq!((player.model().clone(), player.leaked()), (expected, 0));
    player.tap(&[Key::F5, Key::Q]);
    assert_eq!(player.leaked(), 2);
}

#[test]
fn a_gamepad_opens_a_drop_down_at_its_choice_and_comes_back_to_it() {
    let mut player = play(form);
    player.push(&[DpadDown, DpadDown, DpadRight, South]);
    assert_eq!(player.focus(), "Pear");
    player.push(&[DpadDown, South]);
    player.frame();
    assert_eq!((player.model().number, player.focus()), (2, "Fruit"));
    player.push(&[South, DpadDown, East]);
    player.frame();
    assert_eq!((player.model().number, player.log(), player.leaked()), (2, String::new(), 0));
    assert!(player.ui().find("Apple").is_none());
}

#[test]
fn a_held_stick_repeats_and_doesnt_steer_the_game() {
    let mut player = catalogue_of(100);
    let pad = player.pad;
    player.get::<Gamepads>().set_axis(pad, GamepadAxis::LeftY, -1.0);
    (0..20).for_each(|_| player.frame());
    assert_eq!(player.focus(), "1");
    assert_eq!(player.get::<Gamepads>().first().unwrap().left_stick(), Vec2::ZERO);
    (0..60).for_each(|_| player.frame());
    let reached: u32 = player.focus().parse().unwrap();
    assert!((10..15).contains(&reached), "{reached}");
    player.get::<Gamepads>().set_axis(pad, GamepadAxis::LeftY, 0.0);
    (0..60).for_each(|_| player.frame());
    assert!(player.focus().parse::<u32>().unwrap() <= reached + 1);
}

#[test]
fn the_focus_moves_by_direction_skips_what_is_disabled_and_wraps_vertically() {
    let mut player = play(|ui, model| {
        let cells = |ui: &mut Ui| (1..=9).for_each(|it| _ = model.button(ui, it).enabled(it != 5));
        ui.menu(|ui| _ = ui.grid(3, cells));
    });
    let path = [Right, Down, Down, Up, Right, Right, Up, Left, Key::S, Key::D, Tab, Tab];
    let visited = path.map(|key| {
        player.tap(&[key]);
        player.focus().to_owned()
    });
    assert_eq!(visited.concat(), "282899647891");
    player.chord(&[Key::LeftShift, Tab]);
    assert_eq!(player.focus(), "9");
}

#[test]
fn the_focus_goes_through_a_whole_list_before_leaving_it() {
    let mut player = catalogue_of(30);
    for row in 1..30 {
        player.tap(&[Down]);
        assert_eq!(player.focus(), row.to_string());
        assert!(player.rect(&row.to_string()).min.y > player.rect("Close").max.y);
    }
    player.tap(&[Down, Enter, Up, Enter]);
    assert_eq!(player.log(), "Close 29");
}

#[test]
fn widgets_outside_a_menu_leave_the_keyboard_to_the_game() {
    let mut player = play(|ui, model| _ = model.button(ui, "Map"));
    player.click("Map");
    player.tap(&[Space, Down, Enter, Escape]);
    player.push(&[South]);
    assert_eq!((player.log(), player.leaked()), ("Map".into(), 5));
}

#[test]
fn escape_reaches_the_game_unless_the_menu_asks_for_it() {
    let mut player = catalogue_of(1);
    player.tap(&[Escape]);
    player.push(&[East]);
    assert_eq!(player.leaked(), 2);
}

#[test]
fn a_key_that_was_held_when_a_menu_opened_is_still_released() {
    let mut player = play(|ui, model| _ = model.is_on.then(|| form(ui, model)));
    player.get::<Keys>().press(Down);
    player.frame();
    player.model().is_on = true;
    player.frame();
    player.get::<Keys>().release(Down);
    player.frame();
    assert!(!player.get::<Keys>().is_held(Down));
}

fn pages(ui: &mut Ui, model: &mut Model) {
    match model.number {
        0 => ui.dialog("Main", |ui| {
            ui.button("Play");
            model.number += usize::from(ui.button("Options").clicked());
        }),
        1 => ui.dialog("Options", |ui| {
            ui.button("Sound");
            model.is_on |= ui.button("Erase").autofocus().clicked();
            model.number -= usize::from(ui.back());
            if model.is_on {
                ui.dialog("Sure?", |ui| model.is_on = !(ui.button("No").clicked() | ui.back()));
            }
        }),
        _ => ui.label("playing"),
    };
}

#[test]
fn going_back_to_a_menu_restores_its_focus_but_opening_it_anew_doesnt() {
    let mut player = play(pages);
    let mut after = |keys: &[Key]| {
        player.tap(keys);
        player.focus().to_owned()
    };
    assert_eq!(after(&[Down, Enter]), "Erase");
    assert_eq!(after(&[Enter]), "No");
    assert_eq!(after(&[Escape]), "Erase");
    assert_eq!(after(&[Up, Escape]), "Options");
    assert_eq!(after(&[Enter]), "Erase");
    for number in [2, 0] {
        player.model().number = number;
        player.frame();
    }
    assert_eq!(player.focus(), "Play");
}

#[test]
fn the_focus_stays_with_a_key_or_a_changing_label_and_else_goes_to_a_neighbour() {
    let mut player = play(|ui, model| {
        ui.menu(|ui| {
            model.number += 1;
            for item in model.name.chars() {
                ui.keyed(item, |ui| _ = ui.button(format_args!("{item}{}", model.number % 2)));
            }
        });
    });
    let mut with = |items: &str, keys: &[Key]| {
        player.model().name = items.into();
        player.frame();
        player.tap(keys);
        player.focus()[..1].to_owned()
    };
    assert_eq!(with("abcde", &[Down]), "b");
    assert_eq!(with("edcab", &[]), "b");
    assert_eq!(with("edca", &[]), "a");
}

#[test]
fn keys_scroll_a_text_that_has_no_controls() {
    let mut player =
        play(|ui, _| _ = ui.dialog("Credits", |ui| (0..99).for_each(|it| _ = ui.label(it))));
    let top = player.rect("5").max.y;
    player.tap(&[Down]);
    assert_eq!(player.rect("5").max.y, top + 44.0);
    player.tap(&[Key::PageDown; 6]);
    assert_eq!(player.texts().last(), Some(&"98"));
}

#[test]
fn a_whole_number_moves_by_ones_and_stops_at_its_ends() {
    let mut player =
        play(|ui, model| _ = ui.menu(|ui| _ = ui.slider("Lives", &mut model.number, 2..=5)));
    assert_eq!(player.texts(), ["Lives", "0"]);
    player.tap(&[Right, Right]);
    assert_eq!(player.model().number, 3);
    player.tap(&[Right; 4]);
    assert_eq!(player.model().number, 5);
}

#[test]
fn a_test_presses_by_label_and_is_told_what_it_could_press() {
    let mut player = play(pages);
    for label in ["Options", "Erase"] {
        player.get::<Ui>().press(label).unwrap();
        (0..2).for_each(|_| player.frame());
    }
    let error = player.get::<Ui>().press("Sound").unwrap_err().to_string();
    assert_eq!(error, r#"no control "Sound" can be pressed; these can: ["No"]"#);
}

#[test]
fn a_frozen_game_keeps_its_menu_and_ignores_the_player() {
    let mut player = play(form);
    let texts = player.texts().join(" ");
    player.game.set_frozen(true);
    player.tap(&[Space, Down]);
    player.click("Yes");
    assert_eq!(player.texts().join(" "), texts);
    player.game.set_frozen(false);
    player.frame();
    assert_eq!((player.model().clone(), player.focus()), (Model::default(), "Ripe"));
}
