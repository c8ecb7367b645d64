//! The common tests in 2D, in metres, and what only the plane has.

use mangle_core::prelude::*;
use mangle_physics::{
    Body2d as Body, Character2d as Character, Collider2d as Collider, Collision2d as Collision,
    Joint2d as Joint, Outline2d as Outline, Physics2d as Physics, Physics2dPlugin as PhysicsPlugin,
    Shape2d as Shape,
};
use mangle_transform::{Transform2d as Transform, Transform3d as OtherTransform};

#[path = "common/mod.rs"]
mod common;

use common::game::*;

type Vector = Vec2;

const NAME: &str = "Physics2d";
const FIXTURE: &str = "tests/physics/fixtures/plane-1.ron";

fn xy(x: f32, y: f32) -> Vector {
    vec2(x, y)
}

/// A rotation about z.
fn turn(angle: f32) -> f32 {
    angle
}

/// An angular velocity about z.
fn spin(speed: f32) -> f32 {
    speed
}

fn spin_about_z(body: &Body) -> f32 {
    body.angular_velocity
}

fn hinge(least: f32, most: f32) -> Joint {
    Joint::limited_hinge(least, most)
}

fn axle() -> Joint {
    Joint::hinge()
}

/// Heights from left to right.
fn ridge(heights: &[f32], width: f32) -> Collider {
    Collider::heightfield(heights, width)
}

/// A hollow surface through some points, each an x and a y.
fn strip(points: &[Vec2]) -> Collider {
    Collider::polyline(points)
}

/// The solid around some points.
fn prism(points: &[Vec2]) -> Collider {
    Collider::hull(points)
}

/// Shapes whose tops are flat, at a height of 0.5.
fn tables() -> Vec<Collider> {
    let corners = [vec2(-2.0, -0.5), vec2(2.0, -0.5), vec2(2.0, 0.5), vec2(-2.0, 0.5)];
    vec![
        Collider::hull(corners),
        Collider::mesh(corners, [[0, 1, 2], [0, 2, 3], [1, 1, 2]]),
        Collider::polyline([corners[2], corners[2], corners[3]]),
        Collider::heightfield([0.5; 4], 4.0),
    ]
}

/// More convex shapes that reach 0.25 below their origins.
fn own_casters() -> Vec<Collider> {
    vec![Collider::hull([vec2(-0.2, -0.25), vec2(0.2, -0.25), vec2(0.0, 0.3)])]
}

fn bad_shapes() -> Vec<(Collider, &'static str)> {
    vec![
        (Collider::polyline([]), "extent is 0.0"),
        (Collider::polyline([Vec2::X, Vec2::X]), "extent is 0.0"),
        (Collider::heightfield([1.0], 4.0), "two heights or more"),
    ]
}

#[test]
fn the_default_scale_suits_pixels() {
    let mut game = Registry::<Game>::default();
    let square_metre = Collider::cuboid(Vec2::splat(100.0));
    let thing = game.add(thing(0.0, 0.0, Body::dynamic(), square_metre));
    run(&mut game, 60);
    assert_near(body(&game, thing).velocity.y, -981.0, 0.1);
    assert_near(body(&game, thing).mass(), 1.0, 1e-4);
}
