//! Actions, from keys, the mouse, gamepads and the game itself.

use mangle_render::{ActionState, ArrivingInput, DeviceClass, Input, InputArriving, Slot};

use crate::fed;
use crate::support::*;

#[derive(Action, Debug, PartialEq)]
pub(crate) enum Act {
    #[bind(WASD, ARROWS, LeftStick, TouchStick)]
    Fly,
    #[bind(Key::Space, MouseButton::Left, GamepadButton::South, TouchButton)]
    #[bind(player = 1, Key::Enter)]
    Fire,
    #[bind(GamepadButton::RightTrigger, WHEEL_UP, TouchButton.at(0.0, 0.5))]
    DropBomb2,
    #[bind(MouseMotion, RightStick)]
    #[action(dead_zone = 0.5, label = "Aim")]
    Look,
    #[bind(WHEEL, Axis(Key::Minus, Key::Equal))]
    Zoom,
    ToggleHUD,
}

#[derive(Action)]
pub(crate) enum Menu {
    #[bind(Key::Space)]
    Accept,
}

#[derive(Mangle, Default)]
#[mangle(leaf)]
pub(crate) struct Log {
    pub(crate) events: Vec<(Act, usize, bool)>,
    /// What each fixed step saw of `Fire`, and of its key.
    steps: Vec<(ActionState, [bool; 3])>,
    zoomed: f32,
    replay: Vec<ActionState>,
    pub(crate) takes: Option<fn(Input) -> bool>,
}

#[system]
fn pressed(#[event] it: &ActionPressed<Act>, #[extra] log: &mut Log) {
    log.events.push((it.action, it.player, true));
}

#[system]
fn released(#[event] it: &ActionReleased<Act>, #[extra] log: &mut Log) {
    log.events.push((it.action, it.player, false));
}

#[system]
fn take(#[event] _: &InputArriving, #[extra] input: &mut ArrivingInput, #[extra] log: &Log) {
    input.take_if(|input| log.takes.is_some_and(|takes| takes(input)));
}

#[system(stage = FixedUpdate)]
fn step(#[extra] actions: &mut Actions, #[extra] keys: &Keys, #[extra] log: &mut Log) {
    if let Some(state) = log.replay.pop() {
        actions.set_state(Act::Fire, state);
    }
    let key =
        [Keys::is_held, Keys::just_pressed, Keys::just_released].map(|it| it(keys, Key::Space));
    log.steps.push((actions.state(Act::Fire), key));
    log.zoomed += actions.value(Act::Zoom);
}

#[derive(Schema)]
#[mangle(systems(pressed, released, take, step), extra(Log))]
#[mangle(plugins(ActionsPlugin<Act>, ActionsPlugin<Menu>))]
pub(crate) struct Game;

pub(crate) fn key_slot(row: usize, index: usize) -> Slot {
    Slot { player: 0, row, class: DeviceClass::Keyboard, index }
}

pub(crate) fn actions(game: &mut Registry<Game>) -> &mut Actions {
    game.extra_of_mut().unwrap()
}

pub(crate) fn events(game: &mut Registry<Game>) -> Vec<(Act, usize, bool)> {
    std::mem::take(&mut game.extra_mut().events)
}

fn pads(game: &mut Registry<Game>) -> &mut Gamepads {
    game.extra_of_mut().unwrap()
}

#[test]
fn no_mix_of_bindings_is_longer_than_one() {
    let mut game = Registry::<Game>::default();
    let pad = pads(&mut game).connect("Pad");
    pads(&mut game).set_axis(pad, GamepadAxis::LeftY, 1.0);
    fed(&mut game, |keys: &mut Keys| [Key::W, Key::Up, Key::D].map(|it| keys.press(it))[0]);
    assert!(actions(&mut game).vector(Act::Fly).abs_diff_eq(Vec2::ONE.normalize(), 1e-6));
    fed(&mut game, |keys: &mut Keys| keys.press(Key::S));
    assert_eq!(actions(&mut game).vector(Act::Fly), Vec2::X);
}

#[test]
fn two_bindings_press_once_and_two_enums_share_a_key() {
    let mut game = Registry::<Game>::default();
    fed(&mut game, |keys: &mut Keys| keys.press(Key::Space));
    assert!(actions(&mut game).just_pressed(Menu::Accept));
    fed(&mut game, |mouse: &mut Mouse| mouse.press(MouseButton::Left));
    fed(&mut game, |keys: &mut Keys| keys.release(Key::Space));
    assert_eq!(events(&mut game), [(Act::Fire, 0, true)]);
    fed(&mut game, Mouse::release_all);
    assert_eq!(events(&mut game), [(Act::Fire, 0, false)]);
}

#[test]
fn fixed_steps_see_an_action_exactly_as_they_see_its_key() {
    let (mut game, mut random) = (Registry::<Game>::default(), fastrand::Rng::with_seed(5));
    for _ in 0..2000 {
        let keys = game.extra_of_mut::<Keys>().unwrap();
        for _ in 0..random.usize(..5) {
            [Keys::press, Keys::release][random.usize(..2)](keys, Key::Space);
        }
        game.process([0.0, 0.004, STEP, 0.07][random.usize(..4)]).unwrap();
    }
    let steps = &game.extra().steps;
    assert!(steps.iter().filter(|(state, _)| state.just_pressed).count() > 500);
    assert!(steps.iter().all(|(it, key)| [it.is_held, it.just_pressed, it.just_released] == *key));
}

#[test]
fn sticks_and_triggers_have_dead_zones() {
    let mut game = Registry::<Game>::default();
    let pad = pads(&mut game).connect("Pad");
    let mut after = |value| {
        let axes = [GamepadAxis::LeftX, GamepadAxis::RightX, GamepadAxis::RightTrigger];
        fed(&mut game, |pads: &mut Gamepads| axes.map(|it| pads.set_axis(pad, it, value))[0]);
        let values = [Act::Fly, Act::Look, Act::DropBomb2].map(|it| actions(&mut game).value(it));
        (values.map(|it| (it * 100.0).round()), actions(&mut game).is_held(Act::DropBomb2))
    };
    assert_eq!(after(0.1), ([0.0; 3], false));
    assert_eq!(after(0.49), ([40.0, 0.0, 40.0], false));
    assert_eq!(after(0.75), ([71.0, 50.0, 71.0], true));
    assert_eq!(after(0.575), ([50.0, 15.0, 50.0], true));
    assert_eq!(after(-1.0), ([-100.0, -100.0, 0.0], false));
}

#[test]
fn the_wheel_and_the_mouse_count_once() {
    let mut game = Registry::<Game>::default();
    for _ in 0..5 {
        game.extra_of_mut::<Mouse>().unwrap().scroll(vec2(0.0, 0.5));
        game.process(0.0).unwrap();
    }
    game.extra_of_mut::<Mouse>().unwrap().move_by(vec2(-30.0, 4.0));
    game.process(0.1).unwrap();
    assert_eq!(game.extra().zoomed, 2.5);
    assert_eq!(actions(&mut game).travel(Act::Look, 99.0), vec2(-30.0, 4.0));
    assert_eq!(events(&mut game).iter().filter(|it| **it == (Act::DropBomb2, 0, true)).count(), 2);
}

#[test]
fn taken_input_is_no_action() {
    let mut game = Registry::<Game>::default();
    game.extra_mut().takes =
        Some(|it| !matches!(it, Input::GamepadMoved(_, GamepadAxis::LeftX, _)));
    let pad = pads(&mut game).connect("Pad");
    pads(&mut game).set_axis(pad, GamepadAxis::LeftX, 1.0);
    pads(&mut game).set_axis(pad, GamepadAxis::RightX, 1.0);
    fed(&mut game, |keys: &mut Keys| keys.press(Key::Space));
    game.extra_mut().takes = None;
    game.process(STEP).unwrap();
    assert_eq!([Act::Fly, Act::Look].map(|it| actions(&mut game).value(it)), [0.0; 2]);
    assert_eq!(events(&mut game), []);
}

#[test]
fn players_keep_their_gamepads_when_those_come_back_in_another_order() {
    let mut game = Registry::<Game>::default();
    let [red, blue, spare] = ["Red", "Blue", "Spare"].map(|name| pads(&mut game).connect(name));
    fed(&mut game, |pads: &mut Gamepads| pads.press(spare, GamepadButton::South));
    assert_eq!(events(&mut game), [(Act::Fire, 0, true)], "a lone player may use any");
    actions(&mut game).set_player_count(2);
    fed(&mut game, |pads: &mut Gamepads| pads.press(blue, GamepadButton::South));
    assert_eq!(events(&mut game), [(Act::Fire, 0, false), (Act::Fire, 1, true)]);

    let seats = |game: &mut _| [0, 1].map(|player| actions(game).player(player).gamepad());
    fed(&mut game, |pads: &mut Gamepads| [red, blue].map(|it| pads.disconnect(it))[0]);
    assert_eq!((seats(&mut game), events(&mut game)), ([None; 2], vec![(Act::Fire, 1, false)]));
    let [blue, red] = ["Blue", "Red"].map(|name| pads(&mut game).connect(name));
    fed(&mut game, |keys: &mut Keys| keys.press(Key::Enter));
    assert_eq!(seats(&mut game), [Some(red), Some(blue)]);
    assert_eq!(events(&mut game), [(Act::Fire, 1, true)]);

    actions(&mut game).player_mut(0).set_gamepad(None);
    actions(&mut game).player_mut(1).set_gamepad(Some(red));
    game.process(STEP).unwrap();
    assert_eq!(seats(&mut game), [None, Some(red)]);
    actions(&mut game).set_player_count(1);
    game.process(STEP).unwrap();
    assert_eq!(events(&mut game), [(Act::Fire, 1, false)]);
    assert!(!actions(&mut game).player(7).is_held(Act::Fire));
}

#[test]
fn a_test_presses_actions_and_a_replay_injects_them() {
    let mut game = Registry::<Game>::default();
    actions(&mut game).press(Act::Fire);
    actions(&mut game).release(Act::Fire);
    actions(&mut game).set_vector(Act::Fly, vec2(0.0, -9.0));
    actions(&mut game).set_vector(Act::Fly, Vec2::NAN);
    game.process(0.04).unwrap();
    assert_eq!(actions(&mut game).vector(Act::Fly), Vec2::NEG_Y);
    let recorded: Vec<_> = game.extra().steps.iter().map(|step| step.0).collect();
    assert!(recorded.iter().map(|state| state.just_pressed).eq([true, false]));

    let mut again = Registry::<Game>::default();
    again.extra_mut().replay = vec![recorded[0]];
    again.process(0.04).unwrap();
    assert!(again.extra().steps.iter().map(|step| step.0).eq(recorded));
    assert!(!actions(&mut again).just_pressed(Act::Fire));
}

#[test]
#[should_panic(expected = "list `ActionsPlugin<app::actions::Menu>`")]
fn an_unlisted_enum_is_named() {
    let mut game = Registry::<ActionsPlugin<Act>>::default();
    game.process(STEP).unwrap();
    game.extra_of::<Actions>().unwrap().is_held(Menu::Accept);
}

#[test]
fn actions_allocate_nothing_in_the_steady_state() {
    let mut game = Registry::<ActionsPlugin<Act>>::default();
    game.extra_of_mut::<Gamepads>().unwrap().connect("Pad");
    let mut tap = || {
        fed(&mut game, |keys: &mut Keys| keys.press(Key::Space));
        fed(&mut game, Keys::release_all);
    };
    (0..4).for_each(|_| tap());
    assert_eq!(allocation_counter::measure(tap).count_total, 0);
}

#[test]
fn after_a_pause_a_step_sees_a_release_but_no_press() {
    let mut game = Registry::<Game>::default();
    let mut step_after_pause = |change: fn(&mut Keys)| {
        game.set_paused(true);
        change(game.extra_of_mut().unwrap());
        game.process(1.0 / 60.0).unwrap();
        game.set_paused(false);
        game.process(1.1 / 60.0).unwrap();
        let (action, key) = game.extra_mut().steps.pop().unwrap();
        assert_eq!([action.is_held, action.just_pressed, action.just_released], key);
        key
    };
    assert_eq!(step_after_pause(|keys| keys.press(Key::Space)), [true, false, false]);
    assert_eq!(step_after_pause(|keys| keys.release(Key::Space)), [false, false, true]);
}
