//! A transform's own trigonometry, against the standard library's in `f64`.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use mangle_core::prelude::*;
use mangle_transform::Transform2d;

fn x_axis(angle: f32) -> Vec2 {
    Transform2d::IDENTITY.with_rotation(angle).local().x_axis
}

#[test]
fn an_axis_is_right_at_any_angle_that_a_game_reaches() {
    let mut random = fastrand::Rng::with_seed(1);
    let eighths = (-16..=16).map(|eighth| eighth as f32 * FRAC_PI_4);
    let spread = (0..50_000).map(|_| (random.f32() - 0.5) * 10_f32.powi(random.i32(-8..=7)));
    for angle in eighths.chain(spread) {
        let (sine, cosine) = f64::from(angle).sin_cos();
        assert_eq!(Transform2d::IDENTITY.with_rotation(angle).forward(), x_axis(angle));
        let axis = x_axis(angle).as_dvec2();
        assert!((axis.x - cosine).abs().max((axis.y - sine).abs()) < 2e-7, "{angle}: {axis}");
    }
    assert_eq!((x_axis(FRAC_PI_2).y, x_axis(PI).x), (1.0, -1.0));
    assert!((x_axis(1e-20).y / 1e-20 - 1.0).abs() < 1e-4);
}

#[test]
fn a_huge_angle_stretches_nothing_and_an_infinite_one_has_no_axis() {
    for angle in (20..128).map(|power| 1.7 * 2_f32.powi(power)).flat_map(|angle| [angle, -angle]) {
        assert!(x_axis(angle).is_normalized(), "{angle}");
    }
    assert!([f32::INFINITY, f32::NAN].into_iter().all(|angle| x_axis(angle).is_nan()));
}

#[test]
fn looking_at_a_point_gives_its_angle() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut coordinate = || (random.f32() - 0.5) * 10_f32.powi(random.i32(-3..=3));
    let axes =
        [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::ONE, Vec2::NEG_ONE, Vec2::splat(3e38)];
    for target in axes.into_iter().chain((0..50_000).map(|_| vec2(coordinate(), coordinate()))) {
        let mut transform = Transform2d::IDENTITY;
        transform.look_at(target);
        let exact = f64::from(target.y).atan2(target.x.into()) as f32;
        let near = exact.next_down()..=exact.next_up();
        assert!(near.contains(&transform.rotation), "{target}: {}", transform.rotation);
    }
}
