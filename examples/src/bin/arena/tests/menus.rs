use super::support::{CALM, Game};
use crate::boss::Boss;
use crate::menu::button;
use crate::prelude::*;
use crate::session::Phase::{Lost, Paused, Playing, Title};

fn at_the_title() -> Game {
    Game::in_level(CALM, "")
}

#[test]
fn the_keys_lead_through_every_menu_and_escape_quits_only_from_the_title() {
    use Key::{Down, Enter, Escape, Up};
    let mut game = at_the_title();
    let route = [(Enter, Playing), (Escape, Paused), (Down, Paused), (Escape, Playing)];
    let back = [(Escape, Paused), (Up, Paused), (Enter, Title), (Enter, Playing)];
    for (key, phase) in route.into_iter().chain(back) {
        game.tap(key);
        assert_eq!((game.phase(), game.0.len::<Player>()), (phase, 1), "after {key:?}");
        assert_eq!(game.0.len::<Boss>(), usize::from(phase == Title));
    }
    game.attack(Team::Enemies, Vec2::ZERO, 100.0);
    game.tap(Key::Space);
    game.tap(Down);
    assert_eq!((game.phase(), game.0.extra().cursor.0), (Lost, 0), "keys meant for the battle");
    game.tap(Escape);
    assert!(game.phase() == Title && game.0.is_running());
    game.tap(Escape);
    assert!(!game.0.is_running());
}

#[test]
fn the_mouse_points_at_a_choice_and_takes_it() {
    let mut game = at_the_title();
    let watch = button(Title, 1).center();
    game.0.extra_of_mut::<Mouse>().unwrap().move_to(watch);
    game.play(1);
    assert_eq!(game.0.extra().cursor.0, 1);
    for (point, phase) in [(Vec2::splat(300.0), Title), (watch, Playing)] {
        let mouse = game.0.extra_of_mut::<Mouse>().unwrap();
        mouse.move_to(point);
        mouse.press(MouseButton::Left);
        mouse.release(MouseButton::Left);
        game.play(20);
        assert_eq!(game.phase(), phase);
    }
    assert_ne!(game.position(game.player()), Vec2::ZERO, "the autopilot flies");
}

#[test]
fn a_gamepad_works_the_menus_and_flies() {
    let mut game = at_the_title();
    let pad = game.0.extra_of_mut::<Gamepads>().unwrap().connect("Pad");
    game.0.extra_of_mut::<Gamepads>().unwrap().set_axis(pad, GamepadAxis::LeftY, -1.0);
    game.play(9);
    assert_eq!(game.0.extra().cursor.0, 1, "a held stick is one step");
    use GamepadButton::{DpadUp, South, Start};
    for (button, phase) in [(DpadUp, Title), (South, Playing), (Start, Paused)] {
        game.0.extra_of_mut::<Gamepads>().unwrap().press(pad, button);
        game.play(30);
        assert_eq!(game.phase(), phase);
    }
    assert!(game.position(game.player()).y < -100.0);
}
