//! Rectangles, circles and lines cover what geometry says.

use std::f32::consts::PI;

use crate::support::*;

#[track_caller]
fn assert_area(shape: impl Draw + 'static, at: Transform2d, area: f32) -> Image {
    let picture = drawn(move |canvas| canvas.draw(&shape, at));
    assert!((picture.light() / area - 1.0).abs() < 0.03, "{} is not {area}", picture.light());
    picture
}

const STILL: Transform2d = Transform2d::IDENTITY;
const TURNED: Transform2d = STILL.with_rotation(0.5);

#[test]
fn an_upright_rectangle_has_hard_edges() {
    let plank = Rectangle::new(vec2(10.0, 4.0), color(RED)).with_anchor(Anchor::TOP_LEFT);
    let picture = drawn(move |canvas| canvas.draw(plank, vec2(2.2, 9.1)));
    assert_eq!(picture.bounds(|pixel| pixel != BLACK), rect(2.0, 5.0, 12.0, 9.0));
    assert_eq!(picture.count(RED), 40);
}

#[test]
fn other_rectangles_are_smooth_and_keep_their_area() {
    let plank = Rectangle::new(vec2(40.0, 20.0), Color::WHITE);
    let turned = assert_area(plank, TURNED, 800.0);
    assert!(turned.count(BLACK) + turned.count(WHITE) < 64 * 64 - 80);
    assert_eq!([turned.at(14.0, 14.0), turned.at(14.0, -10.0)], [WHITE, BLACK]);

    let round = assert_area(plank.with_corner_radius(10.0), STILL, 400.0 + PI * 100.0);
    assert_eq!([round.at(19.5, 9.5), round.at(0.5, 9.5)], [BLACK, WHITE]);
    assert_area(plank.with_corner_radius(1e9), STILL, 400.0 + PI * 100.0);

    let frame = assert_area(plank.with_outline(2.0), STILL, 800.0 - 36.0 * 16.0);
    assert_eq!((frame.count(WHITE), frame.at(0.0, 0.0)), (800 - 36 * 16, BLACK));
}

#[test]
fn circles_rings_and_ellipses() {
    let disc = Circle::new(20.0, Color::WHITE);
    let picture = assert_area(disc, STILL, PI * 400.0);
    assert_eq!([picture.at(13.5, 13.5), picture.at(15.5, 15.5)], [WHITE, BLACK]);
    let ring = assert_area(disc.with_outline(4.0), STILL, PI * (400.0 - 256.0));
    assert_eq!([ring.at(0.0, 0.0), ring.at(18.0, 0.0)], [BLACK, WHITE]);
    let ellipse = assert_area(disc, STILL.with_scale(vec2(1.5, 0.5)), PI * 300.0);
    assert_eq!(ellipse.bounds(|pixel| pixel[0] > 127), rect(-30.0, -10.0, 30.0, 10.0));
}

#[test]
fn lines_of_any_width_keep_their_area() {
    let line = |width| Line::new(vec2(-20.0, -15.0), vec2(20.0, 15.0), width, Color::WHITE);
    let picture = assert_area(line(6.0), STILL, 300.0);
    assert_eq!([picture.at(16.0, 12.0), picture.at(22.0, 16.0)], [WHITE, BLACK]);
    let round = assert_area(line(10.0).with_round_ends(true), STILL, 500.0 + PI * 25.0);
    assert_eq!(round.at(22.0, 16.0), WHITE);
    assert_area(line(0.25), TURNED, 12.5);
    let dot = Line::new(Vec2::ONE, Vec2::ONE, 20.0, Color::WHITE).with_round_ends(true);
    assert_area(dot, STILL, PI * 100.0);
}

#[test]
fn empty_and_senseless_shapes_draw_nothing() {
    let picture = drawn(|canvas| {
        for size in [0.0, f32::NAN, f32::INFINITY] {
            canvas.draw(Circle::new(size, Color::WHITE).with_outline(1.0), Vec2::splat(0.5));
            canvas.draw(Rectangle::new(vec2(size, 9.0), Color::WHITE), TURNED);
            canvas.draw(Rectangle::new(vec2(9.0, size), Color::WHITE), STILL);
            canvas.draw(Line::new(Vec2::ZERO, Vec2::X * size, 3.0, Color::WHITE), STILL);
        }
        canvas.draw(Circle::new(9.0, Color::WHITE), vec2(f32::NAN, 0.0));
        canvas.draw(Circle::new(9.0, Color::WHITE.with_alpha(f32::NAN)), STILL);
    });
    assert_eq!(picture.count(BLACK), 64 * 64);
}
