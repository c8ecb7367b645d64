//! A child row is drawn as a part would be.

use std::f32::consts::FRAC_PI_2;

use crate::structures::{Dot, Eye, Game, dot, find, game};
use crate::support::*;

/// Each is the child of the one before. The rows are added last first, so that their order is no
/// help.
fn line<const N: usize>(registry: &mut Registry<Game>, mut dots: [Dot; N]) -> [Handle<Dot>; N] {
    dots.reverse();
    let mut rows = dots.map(|dot| registry.add(dot));
    rows.reverse();
    rows.windows(2).for_each(|pair| registry.set_parent(pair[1], pair[0]).unwrap());
    rows
}

fn places(picture: Image) -> [Option<(f32, f32)>; 4] {
    [RED, GREEN, BLUE, WHITE].map(|pixel| find(&picture, pixel))
}

/// Red, its child green, and that one's child blue, which owns white.
fn family(registry: &mut Registry<Game>) -> [Handle<Dot>; 3] {
    let last = dot(BLUE, 0.0, 5.0, [dot(WHITE, 3.0, 0.0, [])]);
    line(registry, [dot(RED, 2.0, 3.0, []), dot(GREEN, 10.0, 0.0, []), last])
}

/// Draws with no `Update`, as when a change is made after that.
fn redraw(runner: &mut Runner<'_, Game>) -> Image {
    runner.registry_mut().run(Stage::First, 0.0).unwrap();
    runner.registry_mut().run(Stage::Render, 0.0).unwrap();
    runner.screenshot().unwrap()
}

#[test]
fn children_and_their_parts_follow_and_leave_with_no_lag() {
    let mut registry = game();
    let [red, green, blue] = family(&mut registry);
    let mut runner = start(&mut registry);
    let expected = [(2.0, 3.0), (12.0, 3.0), (12.0, 8.0), (15.0, 8.0)];
    assert_eq!(places(frame(&mut runner)), expected.map(Some));

    runner.registry_mut().find::<&mut Transform2d>(red).unwrap().rotation = FRAC_PI_2;
    let expected = [(2.0, 3.0), (2.0, 13.0), (-3.0, 13.0), (-3.0, 16.0)];
    assert_eq!(places(redraw(&mut runner)), expected.map(Some));

    let copy = *runner.registry_mut().peek::<&Transform2d>(blue).unwrap();
    let copied = runner.registry_mut().add(dot(MAGENTA, 0.0, 0.0, []));
    *runner.registry_mut().find::<&mut Transform2d>(copied).unwrap() = copy;
    runner.registry_mut().remove_parent(green);
    let picture = redraw(&mut runner);
    assert_eq!(find(&picture, MAGENTA), Some((0.0, 5.0)));
    assert_eq!(places(picture), [(2.0, 3.0), (10.0, 0.0), (10.0, 5.0), (13.0, 5.0)].map(Some));
}

#[test]
fn hiding_a_parent_hides_its_descendants_until_they_leave() {
    let mut registry = game();
    let [_, green, blue] = family(&mut registry);
    *registry.get_mut(green).unwrap().hidden = Some(Hidden);
    let mut runner = start(&mut registry);
    assert_eq!(places(frame(&mut runner)), [Some((2.0, 3.0)), None, None, None]);
    runner.registry_mut().remove_parent(blue);
    assert_eq!(places(frame(&mut runner))[1..], [None, Some((0.0, 5.0)), Some((3.0, 5.0))]);
}

#[test]
fn the_nearest_row_on_screen_places_its_descendants() {
    let mut registry = game();
    let [red, green, blue] = family(&mut registry);
    registry.add(Eye(Transform2d::at(vec2(1000.0, 0.0)), Camera2d::default()));
    let mut runner = start(&mut registry);
    let mut put = |row, anchor| {
        *runner.registry_mut().get_mut::<Dot>(row).unwrap().on_screen = Some(OnScreen(anchor));
        places(frame(&mut runner))
    };
    let below_green = [(-22.0, 0.0), (-22.0, 5.0), (-19.0, 5.0)].map(Some);
    assert_eq!(put(green, Anchor::LEFT)[1..], below_green);
    let all = put(red, Anchor::BOTTOM);
    assert_eq!((all[0], &all[1..]), (Some((2.0, -29.0)), &below_green[..]));
    assert_eq!(put(blue, Anchor::CENTER)[2..], [(0.0, 5.0), (3.0, 5.0)].map(Some));
}

/// It would take many minutes if it were quadratic.
#[test]
fn a_deep_line_of_hidden_rows_on_screen_is_drawn_in_linear_time() {
    const LENGTH: usize = 60_000;
    for is_top_first in [true, false] {
        let mut registry = game();
        let mut rows: Vec<_> = (0..LENGTH).map(|_| registry.add(dot(RED, 1.0, 0.0, []))).collect();
        if !is_top_first {
            rows.reverse();
        }
        rows.windows(2).for_each(|pair| registry.set_parent(pair[1], pair[0]).unwrap());
        for (depth, &row) in rows.iter().enumerate() {
            let row = registry.get_mut(row).unwrap();
            *row.on_screen = (depth % 2 == 0).then_some(OnScreen(Anchor::CENTER));
            *row.hidden = (depth >= 100 && depth % 3 == 1).then_some(Hidden);
        }
        let mut runner = start(&mut registry);
        frame(&mut runner);
        assert_eq!(canvas(&mut runner).stats().quads, 100);
        for (depth, &row) in rows.iter().enumerate() {
            let transform = runner.registry_mut().peek::<&Transform2d>(row).unwrap();
            assert_eq!(transform.world_position().x, (1 + depth % 2) as f32);
        }
    }
}

#[test]
fn a_camera_follows_its_parent_even_when_that_is_hidden() {
    let mut registry = game();
    let hero = registry.add(dot(RED, 500.0, 0.0, []));
    *registry.get_mut(hero).unwrap().hidden = Some(Hidden);
    let eye = registry.add(Eye(Transform2d::at(vec2(0.0, 4.0)), Camera2d::default()));
    registry.set_parent(eye, hero).unwrap();
    registry.add(dot(GREEN, 510.0, 0.0, []));
    assert_eq!(places(frame(&mut start(&mut registry)))[..2], [None, Some((10.0, -4.0))]);
}

#[test]
fn a_steady_frame_with_relations_allocates_nothing() {
    let mut registry = game();
    for index in 0..300 {
        let [_, green, _] = family(&mut registry);
        let green = registry.get_mut(green).unwrap();
        *green.hidden = (index % 3 == 0).then_some(Hidden);
        *green.on_screen = (index % 2 == 0).then_some(OnScreen::default());
    }
    let mut runner = start(&mut registry);
    let mut play = || (0..3).for_each(|_| runner.step(STEP).unwrap());
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
    assert_eq!(canvas(&mut runner).stats().quads, 300 + 200 * 3);
}
