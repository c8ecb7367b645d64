//! A simulated window: its size, scale, focus and end.

use crate::fed;
use crate::heard::{Heard, Range, TARGET, heard, range};
use crate::support::*;

fn resize(runner: &mut Runner<'_, Range>, size: [u32; 2], pixels: [u32; 2], scale: f32) {
    runner.simulate(WindowSignal::Resized { units: size.into(), pixels: pixels.into(), scale });
}

fn extra<'a, T: 'static>(runner: &'a mut Runner<'_, Range>) -> &'a mut T {
    runner.registry_mut().extra_of_mut().unwrap()
}

fn is_red(pixel: Pixel) -> bool {
    pixel[0] > 127
}

/// Points at the middle of the red pixels, and gives what the game makes of that.
fn aim(runner: &mut Runner<'_, Range>, picture: &Image, window_size: [u32; 2]) -> Vec2 {
    let middle = picture.bounds(is_red).unwrap().point(Anchor::CENTER) * vec2(1.0, -1.0);
    let fraction = middle / picture.size().as_vec2() + 0.5;
    runner.simulate(WindowSignal::CursorMoved(fraction * UVec2::from(window_size).as_vec2()));
    runner.step(STEP).unwrap();
    extra::<Mouse>(runner).world_position()
}

#[test]
fn a_scaled_display_is_filled_from_the_first_frame_and_the_cursor_finds_the_sprite() {
    for (scale, scaling) in
        [2.0, 1.5].into_iter().flat_map(|it| [(it, Scaling::Fit), (it, Scaling::Follow)])
    {
        let pixels = [(64.0 * scale) as u32; 2];
        // macOS counts a window in points, and the others in pixels.
        for size in [[64; 2], pixels] {
            let mut registry = range();
            let app = App::new("Test").size(64, 64).scaling(scaling).headless();
            let mut runner = app.start(&mut registry).unwrap();
            resize(&mut runner, size, pixels, scale);

            let picture = frame(&mut runner);
            assert_eq!((picture.size(), picture.count(BLACK)), (pixels.into(), 0));
            let sprite = rect(12.0 * scale, 8.0 * scale, 20.0 * scale, 16.0 * scale);
            assert_eq!(picture.bounds(is_red), sprite);
            assert_eq!(extra::<Window>(&mut runner).size(), Vec2::splat(64.0));
            assert_eq!(heard(runner.registry_mut()), [""; 0]);

            assert!(aim(&mut runner, &picture, size).distance(TARGET) < 1e-3);
            assert!(extra::<Mouse>(&mut runner).position().distance(vec2(16.0, 12.0)) < 1e-3);
        }
    }
}

#[test]
fn the_screen_fits_between_bars_or_follows_the_window() {
    let mut registry = range();
    let mut runner = start(&mut registry);
    runner.step(STEP).unwrap();
    resize(&mut runner, [200, 128], [200, 128], 1.0);
    let picture = frame(&mut runner);
    assert_eq!(heard(runner.registry_mut()), ["size [200, 128] in [200, 128]"]);
    assert_eq!(picture.bounds(|it| it != BLACK), rect(-64.0, -64.0, 64.0, 64.0));
    assert_eq!(picture.bounds(is_red), rect(24.0, 16.0, 40.0, 32.0));
    assert_eq!(aim(&mut runner, &picture, [200, 128]), TARGET);

    extra::<Window>(&mut runner).set_scaling(Scaling::Follow);
    let picture = frame(&mut runner);
    assert_eq!((picture.count(BLACK), canvas(&mut runner).size()), (0, vec2(200.0, 128.0)));
    assert_eq!(picture.bounds(is_red), rect(12.0, 8.0, 20.0, 16.0));
    let mouse = extra::<Mouse>(&mut runner);
    assert_eq!((mouse.position(), mouse.motion()), (vec2(32.0, 24.0), Vec2::ZERO));
    assert_eq!(aim(&mut runner, &picture, [200, 128]), TARGET);
}

#[test]
fn an_empty_window_is_survived_and_closes_with_a_texture_held() {
    for scaling in [Scaling::Fit, Scaling::Follow] {
        let mut registry = range();
        let mut runner = start(&mut registry);
        extra::<Window>(&mut runner).set_scaling(scaling);
        let before = frame(&mut runner);
        for size in [[0, 0], [800, 0]] {
            resize(&mut runner, size, size, 0.0);
            runner.simulate(WindowSignal::CursorMoved(vec2(48.0, 20.0)));
            assert!(frame(&mut runner) == before);
            assert_eq!(extra::<Mouse>(&mut runner).world_position(), TARGET);
            let window = extra::<Window>(&mut runner);
            assert_eq!((window.is_minimized(), window.size()), (true, Vec2::splat(64.0)));
        }
        // What arrives while nothing is drawn must reach the driver afterwards.
        let held = assets(runner.registry_mut()).insert("target", image(&[[GREEN; 4]; 4]));
        let held = assets(runner.registry_mut()).peek(&held).unwrap();
        (0..3).for_each(|_| runner.step(STEP).unwrap());

        resize(&mut runner, [64, 64], [64, 64], 1.0);
        assert_eq!(frame(&mut runner).bounds(|it| it[1] > 127), before.bounds(is_red));
        runner.simulate(WindowSignal::CloseRequested);
        runner.step(STEP).unwrap();
        assert!(!runner.is_running());
        runner.shutdown().unwrap();

        let events = ["minimized true", "to [16, 12] by [0, 0]", "minimized false", "close"];
        assert_eq!(heard(&mut registry), events);
        assert_eq!(registry.extra_of::<Heard>().unwrap().shutdowns, 1);
        assert_eq!(held.pixel(0, 0), GREEN);
    }
}

#[test]
fn no_size_or_scale_leads_to_a_nan() {
    let (mut registry, mut random) = (range(), fastrand::Rng::with_seed(2));
    let mut runner = start(&mut registry);
    for _ in 0..200 {
        let mut size = || [(); 2].map(|()| random.choice([0, 1, 2, 33, 200]).unwrap());
        let (size, pixels) = (size(), size());
        let mut odd = || random.choice([0.0, -1.0, 0.5, 3.0, f32::NAN, f32::INFINITY]).unwrap();
        resize(&mut runner, size, pixels, odd());
        runner.simulate(WindowSignal::CursorMoved(vec2(odd(), odd())));
        let scaling = random.choice([Scaling::Fit, Scaling::Follow]).unwrap();
        extra::<Window>(&mut runner).set_scaling(scaling);

        assert_eq!(frame(&mut runner).size(), extra::<Window>(&mut runner).pixels());
        let mouse = extra::<Mouse>(&mut runner);
        assert!((mouse.position() + mouse.world_position() + mouse.motion()).is_finite());
        let size = extra::<Window>(&mut runner).size();
        assert!(size.is_finite() && size.min_element() > 0.0);
    }
}

#[test]
fn a_headless_window_takes_the_size_it_is_set_to() {
    let mut registry = range();
    let mut runner = start(&mut registry);
    resize(&mut runner, [64, 64], [128, 128], 2.0);
    for (points, pixels) in [([30, 20], [60, 40]), ([0, 5], [2, 10])] {
        extra::<Window>(&mut runner).set_size(points[0], points[1]);
        assert_eq!(frame(&mut runner).size(), pixels.into());
    }
}

#[test]
fn losing_the_focus_releases_everything() {
    let mut registry = range();
    let mut runner = start(&mut registry);
    extra::<Keys>(&mut runner).press(Key::W);
    extra::<Mouse>(&mut runner).press(MouseButton::Left);
    fed(runner.registry_mut(), |gamepads: &mut Gamepads| {
        let id = gamepads.connect("Test");
        gamepads.press(id, GamepadButton::North);
        gamepads.set_axis(id, GamepadAxis::RightX, 1.0);
    });
    heard(runner.registry_mut());

    extra::<Keys>(&mut runner).press(Key::D);
    runner.simulate(WindowSignal::Focused(false));
    runner.step(STEP).unwrap();
    let released = ["+D", "-W", "-D", "-Left at [1000, -500]", "0: -North", "0: RightX 0.0"];
    assert_eq!(heard(runner.registry_mut()), [&["focused false"], &released[..]].concat());
    assert!(!extra::<Window>(&mut runner).is_focused());
}

#[test]
fn a_game_can_refuse_to_close() {
    let mut registry = range();
    let mut runner = start(&mut registry);
    for refuses in [true, false] {
        extra::<Heard>(&mut runner).refuses_to_close = refuses;
        runner.simulate(WindowSignal::CloseRequested);
        (0..2).for_each(|_| runner.step(STEP).unwrap());
        assert_eq!(heard(runner.registry_mut()), ["close"]);
        assert_eq!(runner.is_running(), refuses);
    }
}
