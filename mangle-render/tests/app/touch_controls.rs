//! The sticks and buttons on a touch screen.

use mangle_render::Input;
use mangle_render::WindowSignal::{FingerMoved, FingerReleased, KeyPressed};

use crate::actions::{Act, Game, actions, events};
use crate::support::*;

/// The controls' centres, from the top left of a window of 800 by 400.
const STICK: Vec2 = vec2(88.0, 312.0);
const FIRE: Vec2 = vec2(740.0, 340.0);
const BOMB: Vec2 = vec2(400.0, 100.0);

fn play(game: &mut Registry<Game>) -> Runner<'_, Game> {
    App::new("Touch").size(800, 400).headless().start(game).unwrap()
}

fn after<'a>(runner: &'a mut Runner<'_, Game>, signals: &[WindowSignal]) -> &'a mut Registry<Game> {
    signals.iter().for_each(|&signal| runner.simulate(signal));
    runner.next_frame().unwrap();
    runner.registry_mut()
}

#[test]
fn each_control_takes_its_own_finger() {
    let mut game = Registry::<Game>::default();
    let mut runner = play(&mut game);
    let [a, b, c] = [1, 2, 3].map(FingerId);
    after(&mut runner, &[FingerMoved(a, STICK), FingerMoved(b, BOMB), FingerReleased(b)]);
    let game = after(
        &mut runner,
        &[FingerMoved(a, STICK + vec2(300.0, 0.0)), FingerMoved(c, vec2(9.0, 9.0))],
    );
    assert_eq!(actions(game).vector(Act::Fly), Vec2::X);
    assert_eq!(
        events(game),
        [(Act::DropBomb2, 0, true), (Act::DropBomb2, 0, false), (Act::Fly, 0, true)]
    );
    assert!(game.extra_of::<Fingers>().unwrap().iter().map(|finger| finger.id).eq([c]));
    assert!(!game.extra_of::<Mouse>().unwrap().is_held(MouseButton::Left));

    game.extra_mut().takes = Some(|input| !matches!(input, Input::KeyPressed(_)));
    let game = after(&mut runner, &[FingerMoved(b, FIRE), FingerReleased(a)]);
    assert_eq!(events(game), [(Act::Fly, 0, false)], "a UI comes first, but can't jam a control");
}

#[test]
fn controls_are_drawn_from_the_first_touch_until_they_are_hidden() {
    let mut game = Registry::<Game>::default();
    let mut runner = play(&mut game);
    let quads = |game: &mut Registry<Game>| game.extra_of::<Canvas>().unwrap().quad_count();
    assert_eq!(quads(after(&mut runner, &[])), 0);
    let game = after(&mut runner, &[FingerMoved(FingerId(1), FIRE)]);
    assert!(quads(game) > 7 && actions(game).is_held(Act::Fire));
    actions(game).set_touch_controls_hidden(true);
    let game = after(&mut runner, &[FingerMoved(FingerId(2), BOMB)]);
    assert_eq!((quads(game), events(game)), (0, vec![(Act::Fire, 0, true), (Act::Fire, 0, false)]));
    actions(game).set_touch_controls_hidden(false);
    assert!(actions(after(&mut runner, &[])).shows_touch_controls());
    assert_eq!(quads(after(&mut runner, &[KeyPressed(Key::Q)])), 0);
}
