//! The common tests in 3D, in the plane z = 0, and what only space has.

use std::f32::consts::FRAC_PI_2;

use mangle_core::prelude::*;
use mangle_physics::{
    Body3d as Body, Character3d as Character, Collider3d as Collider, Collision3d as Collision,
    Joint3d as Joint, JointKind3d, Outline3d as Outline, Physics3d as Physics,
    Physics3dPlugin as PhysicsPlugin, QueryFilter, Shape3d as Shape,
};
use mangle_transform::{Transform2d as OtherTransform, Transform3d as Transform};

#[allow(clippy::duplicate_mod, reason = "it runs once for each dimension")]
#[path = "common/mod.rs"]
mod common;

use common::game::*;

type Vector = Vec3;

const NAME: &str = "Physics3d";
const FIXTURE: &str = "tests/physics/fixtures/space-1.ron";

fn xy(x: f32, y: f32) -> Vector {
    vec3(x, y, 0.0)
}

fn turn(angle: f32) -> Quat {
    Quat::from_rotation_z(angle)
}

fn spin(speed: f32) -> Vec3 {
    Vec3::Z * speed
}

fn spin_about_z(body: &Body) -> f32 {
    body.angular_velocity.z
}

fn hinge(least: f32, most: f32) -> Joint {
    Joint::limited_hinge(Vec3::Z, least, most)
}

fn axle() -> Joint {
    Joint::hinge(Vec3::Z)
}

fn ridge(heights: &[f32], width: f32) -> Collider {
    Collider::heightfield(heights.repeat(2), heights.len() as u32, Vec2::splat(width))
}

fn strip(points: &[Vec2]) -> Collider {
    let vertices: Vec<_> = points.iter().flat_map(|it| [it.extend(-2.0), it.extend(3.0)]).collect();
    let quads = (0..points.len() as u32 - 1).map(|it| 2 * it);
    let triangles = quads.flat_map(|it| [[it, it + 1, it + 2], [it + 1, it + 3, it + 2]]);
    Collider::mesh(vertices, triangles.collect::<Vec<_>>())
}

fn prism(points: &[Vec2]) -> Collider {
    Collider::hull(
        points.iter().flat_map(|it| [it.extend(-2.0), it.extend(3.0)]).collect::<Vec<_>>(),
    )
}

fn tables() -> Vec<Collider> {
    let top = [(-2.0, -2.0), (-2.0, 2.0), (2.0, 2.0), (2.0, -2.0)].map(|(x, z)| vec3(x, 0.5, z));
    vec![
        Collider::hull([&top[..], &[Vec3::NEG_Y]].concat()),
        Collider::mesh(top, [[0, 1, 2], [0, 2, 3], [1, 1, 2]]),
        Collider::cylinder(2.0, 1.0),
        Collider::heightfield([0.5; 6], 3, Vec2::splat(4.0)),
    ]
}

/// More convex shapes that reach 0.25 below their origins.
fn own_casters() -> Vec<Collider> {
    let base = [(-0.2, -0.2), (0.2, -0.2), (0.0, 0.2)].map(|(x, z)| vec3(x, -0.25, z));
    vec![Collider::hull([&base[..], &[Vec3::Y * 0.3]].concat()), Collider::cylinder(0.2, 0.5)]
}

fn bad_shapes() -> Vec<(Collider, &'static str)> {
    vec![
        (Collider::cylinder(1.0, 0.0), "height is 0.0"),
        (Collider::hull([Vec3::X, Vec3::Y, Vec3::ZERO, Vec3::NEG_X]), "is flat"),
        (Collider::heightfield([0.0; 5], 2, Vec2::ONE), "5 heights in 2 columns"),
        (Collider::heightfield([0.0; 4], 0, Vec2::ONE), "4 heights in 0 columns"),
    ]
}

#[test]
fn a_rotation_of_no_length_is_an_error() {
    let mut game = new_game();
    game.add(thing(0.0, 0.0, None, Collider::ball(1.0).with_rotation(Quat::from_array([0.0; 4]))));
    assert!(game.process(STEP).unwrap_err().to_string().contains("has no length"));
}

#[test]
fn a_heightfields_lines_go_towards_z() {
    let mut game = new_game();
    let slope = Collider::heightfield([0.0, 0.0, 0.0, 4.0, 4.0, 4.0], 3, vec2(10.0, 4.0));
    game.add(thing(0.0, 0.0, Body::fixed(), slope));
    run(&mut game, 1);
    let from = vec3(4.0, 9.0, 1.0);
    let hit = physics(&game).cast_ray(from, Vec3::NEG_Y, 99.0, QueryFilter::default());
    assert_near(hit.unwrap().point.y, 3.0, 1e-4);
}

#[test]
fn a_hinge_turns_about_its_axis_alone_and_a_point_joint_about_any() {
    let turned = JointKind3d::Hinge { axis: Vec3::Y, other_axis: Some(Vec3::Z), limits: None };
    for (joint, expected) in [
        (Joint::hinge(Vec3::Y * 3.0), Vec3::Y),
        (Joint::new(turned), Vec3::Z),
        (Joint::point(), Vec3::ONE),
    ] {
        let mut game = new_game();
        let spinning = Body::dynamic().with_angular_velocity(Vec3::ONE);
        let mut wheel = thing(0.0, 0.0, spinning, Collider::ball(1.0));
        wheel.joints.push(joint);
        if joint.kind == turned {
            wheel.transform.rotation = Quat::from_rotation_x(FRAC_PI_2);
        }
        let wheel = game.add(wheel);
        run(&mut game, 20);
        let found = body(&game, wheel).angular_velocity;
        assert!(found.abs_diff_eq(expected, 0.05), "{joint:?}: {found}");
    }
}

#[test]
fn outlines_are_drawn_for_what_is_in_front_of_the_camera() {
    use mangle_physics::prelude::*;
    use mangle_render::{Camera3d, Canvas};

    #[derive(Mangle)]
    struct Crate(Transform3d, Collider3d);
    #[derive(Mangle)]
    struct Eye(Transform3d, Camera3d);
    #[derive(Schema)]
    #[mangle(types(Crate, Eye), plugins(Physics3dPlugin, Outlines3dPlugin))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.add(Eye(Transform3d::IDENTITY, Camera3d::default()));
    for z in [-5.0, 5.0] {
        registry.add(Crate(Transform3d::at(Vec3::Z * z), Collider3d::cuboid(Vec3::ONE)));
    }
    registry.process(1.0 / 60.0).unwrap();
    assert_eq!(registry.extra_of::<Canvas>().unwrap().quad_count(), 12);
}
