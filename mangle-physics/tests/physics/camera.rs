//! The third-person camera, and the bodies that it avoids.

use mangle_core::prelude::*;
use mangle_physics::prelude::*;
use mangle_render::prelude::*;

#[data]
struct Hero(Transform3d, Followed, Body3d, Collider3d);
#[data]
struct Block(Transform3d, Option<Body3d>, Collider3d);
#[data]
#[derive(Default)]
struct Eye(Transform3d, Camera3d, ThirdPersonCamera);

#[derive(Schema)]
#[mangle(types(Hero, Block, Eye), plugins(Render3dPlugin, Physics3dPlugin))]
struct Game;

struct Set {
    registry: Registry<Game>,
    hero: Handle<Hero>,
    eye: Handle<Eye>,
}

impl Set {
    /// The hero's feet are at the origin, on a floor, and the camera looks level along −z.
    fn new() -> Self {
        let mut registry = Registry::<Game>::default();
        let collider = Collider3d::capsule(0.3, 1.0).with_offset(Vec3::Y * 0.5);
        let hero = registry.add(Hero(Transform3d::IDENTITY, Followed, Body3d::fixed(), collider));
        let eye =
            registry.add(Eye { 2: ThirdPersonCamera::default().with_pitch(0.0), ..Eye::default() });
        let mut set = Self { registry, hero, eye };
        set.block(Vec3::NEG_Y * 0.5, vec3(40.0, 1.0, 40.0), Some(Body3d::fixed()));
        set
    }

    fn block(&mut self, at: Vec3, size: Vec3, body: Option<Body3d>) -> Handle<Block> {
        self.registry.add(Block(Transform3d::at(at), body, Collider3d::cuboid(size)))
    }

    fn controller(&mut self) -> &mut ThirdPersonCamera {
        self.registry.get_mut(self.eye).unwrap().2
    }

    /// Where the camera is after some frames.
    fn after(&mut self, frames: u32) -> Vec3 {
        (0..frames).for_each(|_| self.registry.process(1.0 / 60.0).unwrap());
        self.registry.get(self.eye).unwrap().0.position
    }

    fn is_captured(&self) -> bool {
        self.registry.extra_of::<Window>().unwrap().is_cursor_captured()
    }
}

#[track_caller]
fn assert_close(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 0.02), "found {found}, expected {expected}");
}

#[test]
fn it_comes_before_a_wall_at_once_and_eases_back_out() {
    let mut set = Set::new();
    assert_close(set.after(1), vec3(0.0, 1.2, 5.0));
    let wall = set.block(Vec3::Z * 2.5, vec3(9.0, 9.0, 1.0), Some(Body3d::kinematic()));
    assert_close(set.after(1), vec3(0.0, 1.2, 1.75));
    set.registry.remove(wall);
    assert_close(set.after(18), vec3(0.0, 1.2, 5.0 - 3.25 / std::f32::consts::E));
    assert_close(set.after(100), vec3(0.0, 1.2, 5.0));
}

#[test]
fn it_passes_loose_things_and_the_layers_that_it_is_told_to() {
    let mut set = Set::new();
    set.block(vec3(0.0, 1.0, 2.0), vec3(1.0, 2.0, 0.5), Some(Body3d::dynamic()));
    set.block(vec3(0.0, 1.0, 3.0), vec3(1.0, 2.0, 0.5), None);
    assert_close(set.after(1), vec3(0.0, 1.2, 5.0));
    set.block(vec3(0.0, 1.0, 4.0), vec3(1.0, 2.0, 0.5), Some(Body3d::fixed()));
    set.controller().obstacles = !1;
    assert_close(set.after(1), vec3(0.0, 1.2, 5.0));
}

#[test]
fn it_keeps_its_distance_under_a_low_ceiling_and_along_a_wall() {
    let mut set = Set::new();
    set.block(Vec3::Y * 1.6, vec3(40.0, 1.0, 40.0), Some(Body3d::fixed()));
    assert_close(set.after(1), vec3(0.0, 0.75, 5.0));
    set.block(Vec3::X * 0.7, vec3(1.0, 9.0, 40.0), Some(Body3d::fixed()));
    assert_close(set.after(1), vec3(0.0, 0.75, 5.0));
}

#[test]
fn it_keeps_its_whole_radius_from_a_low_ceiling_as_it_looks_down() {
    let mut set = Set::new();
    set.block(Vec3::Y * 1.6, vec3(40.0, 1.0, 40.0), Some(Body3d::fixed()));
    set.controller().pitch = -std::f32::consts::FRAC_PI_4;
    assert_close(set.after(1), vec3(0.0, 0.85, 0.1));
}

#[test]
fn among_random_blocks_it_is_never_in_one_or_behind_one() {
    let (mut set, mut dice) = (Set::new(), fastrand::Rng::with_seed(3));
    let mut point = move || vec3(dice.f32(), dice.f32(), dice.f32());
    let mut boxes = vec![(vec3(-20.0, -1.0, -20.0), vec3(20.0, 0.0, 20.0))];
    for _ in 0..25 {
        let (at, size) =
            (point() * vec3(12.0, 4.0, 12.0) - vec3(6.0, 0.0, 6.0), point() * 3.0 + 0.05);
        set.block(at, size, Some(Body3d::fixed()));
        boxes.push((at - size / 2.0, at + size / 2.0));
    }
    let gap =
        |to: Vec3| boxes.iter().map(|it| to.distance(to.clamp(it.0, it.1))).fold(9.0, f32::min);
    let mut shortened = 0;
    for _ in 0..400 {
        let feet = (point() - 0.5) * vec3(10.0, 0.0, 10.0);
        if (3..=13).any(|tenths| gap(feet + Vec3::Y * 0.1 * tenths as f32) < 0.29) {
            continue;
        }
        set.registry.get_mut(set.hero).unwrap().0.position = feet;
        set.controller().snap();
        set.controller().turn((point().xy() - 0.5) * vec2(6.0, 1.0));
        let (eye, head) = (set.after(1), feet + Vec3::Y * 1.2);
        assert!((0..=50).all(|it| gap(head.lerp(eye, it as f32 / 50.0)) > 0.23), "{head} {eye}");
        shortened += u32::from(eye.distance(head) < 4.9);
    }
    assert!(shortened > 50, "{shortened}");
}

#[test]
fn it_turns_by_the_captured_mouse_or_a_stick_and_lets_go_in_a_pause() {
    let mut set = Set::new();
    let swing = |set: &mut Set| {
        set.registry.extra_of_mut::<Mouse>().unwrap().move_by(Vec2::X * 628.3);
        set.after(1)
    };
    assert_close(swing(&mut set), vec3(0.0, 1.2, 5.0));
    assert_close(swing(&mut set), vec3(-5.0, 1.2, 0.0));
    assert_close(set.controller().heading(Vec2::Y), Vec3::X);
    for stop in [Registry::<Game>::set_paused, Registry::set_frozen] {
        stop(&mut set.registry, true);
        assert_close(swing(&mut set), vec3(-5.0, 1.2, 0.0));
        assert!(!set.is_captured());
        stop(&mut set.registry, false);
        assert_close(swing(&mut set), vec3(-5.0, 1.2, 0.0));
        assert!(set.is_captured());
    }
    let gamepads = set.registry.extra_of_mut::<Gamepads>().unwrap();
    let pad = gamepads.connect("Pad");
    gamepads.set_axis(pad, GamepadAxis::RightY, -1.0);
    assert!(set.after(60).y > 6.0);
    set.registry.remove(set.eye);
    set.registry.process(0.0).unwrap();
    assert!(!set.is_captured());
}

#[test]
fn it_lags_behind_a_step_up_and_goes_on_alike_after_a_load() {
    let mut set = Set::new();
    set.after(1);
    set.registry.get_mut(set.hero).unwrap().0.position = vec3(1.0, 0.5, 0.0);
    assert_close(set.after(6), vec3(1.0, 1.7 - 0.5 / std::f32::consts::E, 5.0));
    let save = set.registry.save().unwrap();
    let expected = set.after(3);
    set.registry = Registry::default();
    set.registry.load(&save).unwrap();
    assert_eq!(set.after(3), expected);
}
