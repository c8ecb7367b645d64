//! Showing and hiding, and what each costs.

use crate::reading::*;
use crate::support::*;

fn tap(runner: &mut Runner<'_, Sketch>, key: Key) -> Image {
    let keys = runner.registry_mut().extra_of_mut::<Keys>().unwrap();
    keys.press(key);
    keys.release(key);
    after(runner, 3)
}

fn is_measuring(runner: &mut Runner<'_, Sketch>) -> [bool; 2] {
    let is_timed = runner.registry_mut().timings().next().is_some();
    [is_timed, canvas(runner).stats().gpu_time.is_some()]
}

#[test]
fn f3_shows_and_hides_it_and_the_clocks_with_it() {
    let mut registry = Registry::default();
    let runner = &mut App::new("Test").size(320, 240).headless().start(&mut registry).unwrap();
    let game = sketch(runner, |canvas| canvas.draw(Circle::new(90.0, color(BLUE)), Vec2::ZERO));
    for _ in 0..2 {
        assert_eq!(is_measuring(runner), [false; 2]);
        assert!(tap(runner, Key::F3).shows("Draw calls"));
        runner.step(STEP).unwrap();
        assert_eq!(is_measuring(runner), [true; 2]);
        assert!(tap(runner, Key::F3) == game);
    }
    assert_eq!(is_measuring(runner), [false; 2]);
}

#[test]
fn the_key_can_be_changed_or_taken_away() {
    let mut registry = Registry::default();
    let runner = &mut open(&mut registry, 320, 240);
    overlay(runner).key = Some(Key::F1);
    assert!(tap(runner, Key::F3).shows("Quads"));
    assert!(!tap(runner, Key::F1).shows("Quads"));
    overlay(runner).key = None;
    assert!(!tap(runner, Key::F1).shows("Quads") && !tap(runner, Key::F3).shows("Quads"));
}

#[test]
fn it_can_be_in_the_first_frame() {
    assert!(frame(&mut open(&mut Registry::<Sketch>::default(), 320, 240)).shows("Quads"));
}

#[test]
fn it_leaves_a_games_own_timing_on() {
    let mut registry = Registry::default();
    registry.set_timed(true);
    let runner = &mut open(&mut registry, 320, 240);
    after(runner, 2);
    tap(runner, Key::F3);
    assert_eq!(is_measuring(runner), [true, false]);
}

#[test]
fn it_covers_the_deepest_thing_on_the_screen() {
    let mut registry = Registry::default();
    let picture = sketch(&mut open(&mut registry, 640, 480), |canvas| {
        let top = Transform2d::IDENTITY.with_depth(f32::INFINITY);
        canvas.draw_on_screen(Rectangle::new(canvas.size(), Color::WHITE), top);
    });
    assert!(picture.shows("Draw calls"));
    assert_eq!(picture.pixel(630, 470), WHITE);
}

#[test]
fn hidden_it_formats_and_allocates_nothing() {
    let mut registry = Registry::<Sketch>::default();
    let runner = &mut start(&mut registry);
    after(runner, 2);
    let play = || {
        overlay(runner).print(std::fmt::from_fn(|_| panic!("it was formatted")));
        runner.step(STEP).unwrap();
    };
    assert_eq!(allocation_counter::measure(play).count_total, 0);
    assert_eq!(canvas(runner).stats().draw_calls, 0);
}

#[test]
fn shown_it_allocates_only_for_glyphs_it_has_not_met() {
    let mut registry = Registry::<Sketch>::default();
    let runner = &mut open(&mut registry, 320, 240);
    let mut play = |_| {
        let one_frame = || {
            overlay(runner).print(format_args!("{} lives", 3));
            runner.step(STEP).unwrap();
        };
        allocation_counter::measure(one_frame).count_total
    };
    let counts: Vec<_> = (0..200).map(&mut play).skip(140).collect();
    assert!(counts.iter().filter(|&&count| count == 0).count() > 40, "{counts:?}");
}
