//! Rebinding, and widgets beside actions and a pause.

use crate::stage::*;

#[derive(Action)]
enum Act {
    #[bind(Key::Space, GamepadButton::South, TouchButton.at(0.0, 0.0))]
    Jump,
    #[bind(Key::Y, GamepadButton::North)]
    Yell,
}

#[state]
enum Screen {
    #[state(pauses)]
    Controls,
    Playing,
}

/// The jumps that fixed steps have seen.
#[data(alias)]
#[derive(Default)]
struct Jumps(u32);

#[system(when = Screen::Controls)]
fn controls(
    #[extra] ui: &mut Ui,
    #[extra] actions: &mut Actions,
    #[extra] window: &Window,
    #[extra] screen: &mut States<Screen>,
) {
    ui.dialog("", |ui| {
        ui.bindings(actions.bindings_mut(), 0, window);
        if ui.button("Play").clicked() || ui.back() {
            screen.set(Screen::Playing);
        }
    });
}

#[system(stage = FixedUpdate)]
fn jump(#[extra] actions: &Actions, #[extra] jumps: &mut Jumps) {
    *jumps += u32::from(actions.is_held(Act::Jump) || actions.just_pressed(Act::Jump));
}

#[derive(Schema)]
#[mangle(states(Screen), extra(Jumps), systems(controls, jump))]
#[mangle(plugins(ActionsPlugin<Act>, UiPlugin))]
struct Rebinding;

fn rebinding() -> Player<Rebinding> {
    let mut player = Player::of(Registry::default());
    player.frame();
    player
}

fn slots(player: &Player<Rebinding>) -> String {
    player.texts()[2..8].join(" ")
}

#[test]
fn a_slot_takes_even_a_key_that_works_the_menu_and_swaps_on_a_clash() {
    let mut player = rebinding();
    assert_eq!(slots(&player), "Jump Space - Yell Y -");
    player.click("Jump 2");
    player.tap(&[Key::Down]);
    assert_eq!((slots(&player), player.focus()), ("Jump Space Down Yell Y -".into(), "Jump 2"));
    player.tap(&[Key::Left, Key::Enter, Key::Y]);
    assert_eq!(slots(&player), "Jump Y Down Yell Space -");
    player.tap(&[Key::Delete]);
    player.click("Yell 2");
    player.click("Play");
    assert_eq!(slots(&player), "Jump - Down Yell Space Left mouse button");
    player.click("Reset controls");
    player.frame();
    assert_eq!(slots(&player), "Jump Space - Yell Y -");
}

#[test]
fn escape_another_device_or_waiting_leaves_a_slot_as_it_was() {
    let mut player = rebinding();
    let endings: [fn(&mut Player<Rebinding>); 3] = [
        |player| player.tap(&[Key::Escape]),
        |player| player.push(&[GamepadButton::East]),
        |player| (0..310).for_each(|_| player.frame()),
    ];
    for end in endings {
        player.click("Jump 1");
        assert_eq!(player.texts()[3], "Press one: 5");
        end(&mut player);
        assert_eq!(slots(&player), "Jump Space - Yell Y -");
    }
}

#[test]
fn a_gamepad_rebinds_its_own_buttons() {
    use GamepadButton::{DpadDown, DpadLeft, DpadRight, East, South};
    let mut player = rebinding();
    player.push(&[DpadRight, DpadDown, DpadLeft, South, East]);
    assert_eq!(slots(&player), "Jump B - Yell Y -");
}

#[test]
fn the_press_that_leaves_a_menu_is_no_action() {
    let leavings: [fn(&mut Player<Rebinding>); 3] = [
        |player| player.get::<Keys>().press(Key::Space),
        |player| {
            let pad = player.pad;
            player.get::<Gamepads>().press(pad, GamepadButton::South);
        },
        |player| {
            player.get::<Fingers>().move_to(FingerId(0), Vec2::ZERO);
            player.frame();
            player.tap(&[Key::Escape]);
        },
    ];
    for leave in leavings {
        let mut player = rebinding();
        player.tap(&[Key::Up]);
        leave(&mut player);
        (0..5).for_each(|_| player.frame());
        assert_eq!((player.texts().len(), player.game.extra().0), (0, 0));
    }
}

#[test]
fn a_key_is_shown_by_the_players_layout() {
    let mut game = Registry::<Rebinding>::default();
    let mut runner = App::new("").size(640, 480).headless().start(&mut game).unwrap();
    runner.simulate(WindowSignal::KeyLabeled(Key::Y, 'z'));
    (0..2).for_each(|_| runner.step(STEP).unwrap());
    assert!(runner.registry_mut().extra_of::<Ui>().unwrap().find("Z").is_some());
}

#[test]
fn a_button_that_another_action_needs_is_refused_with_that_actions_name() {
    let mut player = rebinding();
    player.click("Jump 1");
    player.tap(&[Key::Escape, Key::Delete, Key::Enter, Key::Y]);
    assert_eq!(slots(&player), "Jump Yell needs it - Yell Y -");
    player.tap(&[Key::Down]);
    assert_eq!(slots(&player), "Jump - - Yell Y -");
}
