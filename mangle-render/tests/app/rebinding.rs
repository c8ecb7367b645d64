//! What a screen for rebinding is built on.

use mangle_render::bind::Direction;
use mangle_render::{Binding, Bindings, DeviceClass, Input, Rebound, Slot};

use crate::actions::{Act, Game, actions, events, key_slot};
use crate::fed;
use crate::support::*;

fn started() -> Registry<Game> {
    let mut game = Registry::<Game>::default();
    game.process(0.0).unwrap();
    game
}

#[test]
fn rows_have_readable_names() {
    let mut game = started();
    let bindings = actions(&mut game).bindings();
    let labels: Vec<_> =
        (0..bindings.row_count()).map(|it| bindings.row_label(it).to_string()).collect();
    let expected = "Fly up,Fly down,Fly left,Fly right,Fire,Drop bomb 2,\
        Aim up,Aim down,Aim left,Aim right,Zoom -,Zoom +,Toggle HUD,Accept";
    assert_eq!(labels.join(","), expected);
}

#[test]
fn keys_are_labelled_by_the_layout() {
    let mut game = Registry::<Game>::default();
    let mut runner = start(&mut game);
    for (key, label) in [(Key::W, 'z'), (Key::Minus, 'ß'), (Key::Keypad4, '4'), (Key::Space, ' ')]
    {
        runner.simulate(WindowSignal::KeyLabeled(key, label));
    }
    let window = runner.registry().extra_of::<Window>().unwrap();
    use Key::{Apostrophe, Digit9, F10, Keypad4, Minus, PageUp, S, Slash, Space, W};
    let keys =
        [W, Minus, S, Digit9, Apostrophe, Slash, Keypad4, Space, F10, PageUp].map(Binding::Key);
    let labels = keys.map(|key| key.label(window).to_string());
    assert_eq!(labels.join(","), "Z,ß,S,9,',/,Keypad 4,Space,F10,Page up");
    let others =
        [MouseButton::Left.into(), GamepadButton::South.into(), GamepadButton::LeftStick.into()];
    let labels = others.map(|it: Binding| it.label(window).to_string());
    assert_eq!(labels, ["Left mouse button", "A", "Left stick click"]);
}

#[test]
fn only_a_deliberate_input_is_a_binding() {
    let stick =
        |value| Binding::from_input(Input::GamepadMoved(GamepadId(0), GamepadAxis::RightY, value));
    assert_eq!([stick(-0.3), stick(-0.9)], [None, Some(Binding::RightStick(Direction::Down))]);
    let wheel = |x, y| Binding::from_input(Input::MouseScrolled(vec2(x, y)));
    assert_eq!([wheel(0.0, 0.0), wheel(-0.4, 0.1)], [None, Some(Binding::Wheel(Direction::Left))]);
    assert_eq!(Binding::from_input(Input::MouseMoved(Vec2::ONE)), None);
}

#[test]
fn a_clash_swaps_and_takes_effect() {
    let mut game = started();
    let bindings = actions(&mut game).bindings_mut();
    let (up, fire, hud) = (key_slot(0, 0), key_slot(4, 0), key_slot(12, 0));
    assert_eq!(bindings.set(up, GamepadButton::South.into()), Rebound::Unfit);
    assert_eq!(bindings.set(key_slot(0, usize::MAX), Key::Q.into()), Rebound::Unfit);
    assert_eq!(bindings.set(hud, Binding::Wheel(Direction::Up)), Rebound::Needed(key_slot(5, 0)));
    assert_eq!(bindings.set(up, Key::Space.into()), Rebound::Swapped(fire));
    assert_eq!(bindings.get(key_slot(13, 0)), Some(Key::Space.into()), "another enum");
    fed(&mut game, |keys: &mut Keys| keys.press(Key::W));
    assert_eq!(events(&mut game), [(Act::Fire, 0, true)]);
    actions(&mut game).bindings_mut().clear(fire);
    game.process(STEP).unwrap();
    assert_eq!(events(&mut game), [(Act::Fire, 0, false)]);
}

#[test]
fn no_rebinding_leaves_a_row_unbound_or_a_key_on_two_rows() {
    let (mut game, mut random) = (started(), fastrand::Rng::with_seed(3));
    actions(&mut game).set_player_count(2);
    let bindings = actions(&mut game).bindings_mut();
    let rows = |bindings: &Bindings| -> Vec<Vec<Binding>> {
        let slots = |player, row| (0..2).map(move |index| Slot { player, ..key_slot(row, index) });
        let row = |at: usize| slots(at / 5, at % 5).filter_map(|slot| bindings.get(slot)).collect();
        (0..10).map(row).collect()
    };
    let (defaults, keys) =
        (rows(bindings), [Key::W, Key::S, Key::Up, Key::Enter, Key::Space, Key::Q]);
    for round in 1..3000 {
        let (player, row, index) = (random.usize(..2), random.usize(..5), random.usize(..2));
        let (slot, key) =
            (Slot { player, row, class: DeviceClass::Keyboard, index }, keys[random.usize(..6)]);
        let before = rows(bindings);
        if round % 20 == 0 {
            bindings.reset(player);
            assert_eq!(rows(bindings)[player * 5..][..5], defaults[player * 5..][..5]);
        } else {
            match bindings.set(slot, key.into()) {
                Rebound::Needed(_) => assert_eq!(rows(bindings), before),
                _ => assert_eq!(bindings.get(slot), Some(key.into())),
            }
            assert!(
                before
                    .iter()
                    .zip(rows(bindings))
                    .all(|(old, new)| old.is_empty() || !new.is_empty())
            );
        }
        let all = rows(bindings).concat();
        assert!(all.iter().all(|key| all.iter().filter(|other| *other == key).count() == 1));
    }
}
