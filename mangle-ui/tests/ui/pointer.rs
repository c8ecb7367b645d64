//! The mouse and fingers.

use crate::stage::*;

/// A point of the slider's track, which is 220 long and ends a gap before the percentage.
fn on_track(player: &Player, fraction: f32) -> Vec2 {
    let line = player.rect(player.texts().into_iter().find(|it| it.ends_with('%')).unwrap());
    let end = line.min.x - 8.0;
    vec2(end - 6.5 - 207.0 * (1.0 - fraction), line.center().y)
}

#[test]
fn the_mouse_works_every_control_and_none_of_it_reaches_the_game() {
    let mut player = play(form);
    for label in ["Ripe", "Fruit", "Plum", "No"] {
        player.click(label);
    }
    player.drag(&[on_track(&player, 0.9), on_track(&player, 0.25) + Vec2::Y * 300.0]);
    player.drag(&[vec2(-600.0, 300.0)]);
    player.scroll(1.0);
    assert_eq!(player.log(), "No");
    let expected = Model { is_on: true, level: 0.25, number: 2, ..Model::default() };
    assert_eq!((player.model().clone(), player.leaked()), (expected, 0));
}

#[test]
fn a_click_needs_its_press_and_release_on_one_enabled_control() {
    let mut player = play(|ui, model| {
        model.button(ui, "One");
        model.button(ui, "Two");
        ui.column(|ui| _ = model.button(ui, "Off")).enabled(false);
        ui.label("Words");
    });
    let [one, two] = ["One", "Two"].map(|it| player.rect(it).center());
    player.drag(&[one, two]);
    player.click("Off");
    assert_eq!((player.log(), player.leaked()), (String::new(), 0));
    player.drag(&[player.rect("Words").center(), one]);
    assert_eq!((player.log(), player.leaked()), (String::new(), 1));
    player.drag(&[one, two, one]);
    player.get::<Mouse>().move_to(two);
    player.get::<Mouse>().press(MouseButton::Left);
    player.get::<Mouse>().release(MouseButton::Left);
    player.frame();
    assert_eq!(player.log(), "One Two");
}

#[test]
fn a_press_on_a_sliders_label_leaves_its_value() {
    let mut player = play(form);
    player.model().level = 0.5;
    player.drag(&[player.rect("Sugar").point(Anchor::LEFT) + Vec2::X * 20.0]);
    assert_eq!((player.model().level, player.focus()), (0.5, "Sugar"));
}

#[test]
fn a_click_beside_a_drop_down_only_closes_it() {
    let mut player = play(form);
    player.click("Fruit");
    assert!(player.rect("Pear").max.y < player.rect("Fruit").center().y);
    player.click("Ripe");
    assert!(player.ui().find("Pear").is_none() && !player.model().is_on);
}

#[test]
fn the_wheel_and_the_bar_scroll_and_rows_out_of_sight_cant_be_clicked() {
    let mut player = catalogue_of(10_000);
    let first = player.rect("0");
    player.point(first.center());
    player.scroll(-1.0);
    assert_eq!(player.rect("2").center().y, first.center().y - 100.0 + 66.0);
    player.drag(&[first.center() + Vec2::Y * 60.0]);
    assert_eq!((player.log(), player.leaked()), (String::new(), 1));

    let thumb = vec2(146.0, first.center().y + 15.0);
    player.drag(&[thumb, thumb - Vec2::Y * 500.0]);
    assert_eq!(player.texts(), ["9996", "9997", "9998", "9999", "Close"]);
    player.model().number = 2;
    player.frame();
    assert_eq!(player.texts(), ["0", "1", "Close"]);
}

#[test]
fn a_finger_taps_a_row_but_scrolls_without_clicking() {
    let mut player = catalogue_of(100);
    let row = player.rect("3").center();
    player.swipe(&[row, row + Vec2::Y * 4.0]);
    assert_eq!(player.log(), "3");
    player.swipe(&[row, row + Vec2::Y * 30.0, row + Vec2::Y * 150.0]);
    assert_eq!(player.rect("6").center(), row);
    assert_eq!((player.log(), player.leaked()), (String::new(), 0));
}

#[test]
fn a_finger_that_scrolls_over_a_slider_leaves_its_value() {
    let mut player = play(|ui, model| {
        let contents = |ui: &mut Ui| {
            ui.slider("Sugar", &mut model.level, 0.0..=1.0);
            ui.space().height(500.0);
        };
        ui.scroll(contents).height(200.0);
    });
    let start = on_track(&player, 0.5);
    player.swipe(&[start, start + vec2(3.0, 15.0)]);
    assert_eq!(player.model().level, 0.0);
    player.swipe(&[on_track(&player, 0.5), on_track(&player, 0.75)]);
    assert_eq!(player.model().level, 0.75);
}

#[test]
fn a_second_finger_taps_while_the_first_plays() {
    let mut player = play(|ui, model| _ = model.button(ui, "Map"));
    player.get::<Fingers>().move_to(FingerId(0), vec2(-500.0, -200.0));
    player.swipe(&[Vec2::ZERO]);
    assert_eq!((player.log(), player.leaked()), ("Map".into(), 1));
}

#[test]
fn a_tap_that_also_acts_as_the_mouse_is_one_click() {
    let mut game = game_of(|ui, model| _ = model.button(ui, "Map"));
    let mut runner = App::new("").size(200, 100).headless().start(&mut game).unwrap();
    runner.step(STEP).unwrap();
    for is_quick in [false, true] {
        runner.simulate(WindowSignal::FingerMoved(FingerId(1), vec2(100.0, 50.0)));
        if !is_quick {
            runner.step(STEP).unwrap();
        }
        runner.simulate(WindowSignal::FingerReleased(FingerId(1)));
        (0..2).for_each(|_| runner.step(STEP).unwrap());
    }
    let game = runner.registry_mut();
    assert_eq!((game.extra().log.len(), game.extra_of::<Leaked>().unwrap().0), (2, 0));
}

#[test]
fn a_captured_cursor_and_a_lost_focus_click_nothing() {
    let mut game = game_of(|ui, model| _ = model.button(ui, "Map"));
    let mut runner = App::new("").size(200, 100).headless().start(&mut game).unwrap();
    let send = |runner: &mut Runner<'_, Game>, signals: &[WindowSignal]| {
        for &signal in signals {
            runner.step(STEP).unwrap();
            runner.simulate(signal);
        }
        runner.step(STEP).unwrap();
    };
    let (press, release) = (
        WindowSignal::MousePressed(MouseButton::Left),
        WindowSignal::MouseReleased(MouseButton::Left),
    );
    let to_center = WindowSignal::CursorMoved(vec2(100.0, 50.0));
    send(
        &mut runner,
        &[to_center, press, WindowSignal::Focused(false), WindowSignal::Focused(true)],
    );
    runner.registry_mut().extra_of_mut::<Window>().unwrap().set_cursor_captured(true);
    send(&mut runner, &[press, release]);
    let game = runner.registry_mut();
    assert_eq!((game.extra().log.len(), game.extra_of::<Leaked>().unwrap().0), (0, 1));
}
