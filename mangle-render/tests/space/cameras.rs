//! Cameras, and the fields that move them.

use std::f32::consts::{FRAC_PI_2, PI};

use crate::stage::*;

#[derive(Mangle)]
struct Orbiter(Transform3d, Camera3d, OrbitCamera);

#[derive(Mangle)]
struct Chaser {
    transform: Transform3d,
    camera: Camera3d,
    follow: FollowCamera,
    visor: Thing,
}

#[derive(Mangle)]
struct Kart(Transform3d, Vec3);

/// As physics moves a body to where it is drawn.
#[system(stage = PreRender)]
fn drive(transform: &mut Transform3d, velocity: &Vec3, delta: Delta) {
    transform.position += velocity * delta.seconds();
}

#[derive(Schema)]
#[mangle(types(Orbiter, Chaser, Kart), systems(drive), plugins(Render3dPlugin))]
struct Game;

#[track_caller]
fn assert_close(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 2e-3), "found {found}, expected {expected}");
}

#[test]
fn a_point_lies_on_the_ray_through_where_it_shows() {
    let at = Transform3d::at(vec3(3.0, 4.0, 9.0)).looking_at(Vec3::ZERO, Vec3::Y);
    for camera in [Camera3d::default(), Camera3d::orthographic(8.0)] {
        let mut registry = Registry::<Space>::default();
        let viewport = Rect::new(vec2(0.5, 0.0), Vec2::ONE);
        registry.add(Eye(at.with_scale(vec3(2.0, 3.0, 4.0)), camera.with_viewport(viewport)));
        let canvas = collect(&mut registry);
        assert!(canvas.world_to_screen_3d(Vec3::ZERO).unwrap().abs_diff_eq(vec2(320.0, 0.0), 0.01));
        let point = vec3(1.0, 2.0, -1.0);
        let ray = canvas.screen_to_ray(canvas.world_to_screen_3d(point).unwrap()).unwrap();
        assert_close(ray.point(ray.origin.distance(point)), point);
        assert_eq!(canvas.world_to_screen_3d(at.position * 2.0), None);
    }
}

#[test]
fn the_topmost_camera_at_a_point_gives_its_ray() {
    let mut registry = Registry::<Space>::default();
    let inset = Camera3d::default().with_viewport(Rect::new(Vec2::splat(0.5), Vec2::ONE));
    registry.add(Eye(Transform3d::at(Vec3::X * 500.0), inset.with_order(1)));
    registry.add(Eye(Transform3d::IDENTITY, Camera3d::default()));
    let canvas = collect(&mut registry);
    assert!(canvas.screen_to_ray(Vec2::splat(9.0)).unwrap().origin.x > 400.0);
    assert!(canvas.screen_to_ray(Vec2::splat(-9.0)).unwrap().origin.x < 1.0);
}

#[test]
fn a_camera_that_can_see_nothing_is_off() {
    let plain = Camera3d::default();
    for camera in [
        Camera3d::perspective(0.0),
        Camera3d::perspective(60.0),
        Camera3d::orthographic(f32::NAN),
        plain.with_near(0.0),
        plain.with_far(0.01),
        plain.with_far(f32::NAN),
        plain.with_viewport(Rect::default()),
    ] {
        let mut registry = Registry::<Space>::default();
        registry.add(Eye(Transform3d::IDENTITY, camera));
        registry.add(Eye(Transform3d::at(Vec3::NAN), plain));
        assert_eq!(collect(&mut registry).screen_to_ray(Vec2::ZERO), None, "{camera:?}");
    }
}

fn orbiter(camera: Camera3d, orbit: OrbitCamera) -> Registry<Game> {
    let mut registry = Registry::<Game>::default();
    registry.add(Orbiter(Transform3d::IDENTITY, camera, orbit));
    registry
}

/// Runs a frame with some input, and gives the camera's position.
fn with_mouse(registry: &mut Registry<Game>, act: impl FnOnce(&mut Mouse)) -> Vec3 {
    act(registry.extra_of_mut().unwrap());
    registry.process(STEP).unwrap();
    registry.iter::<&Transform3d>().next().unwrap().position
}

fn drag(registry: &mut Registry<Game>, button: MouseButton, from: Vec2, by: Vec2) -> Vec3 {
    with_mouse(registry, |mouse| mouse.move_to(from));
    with_mouse(registry, |mouse| mouse.press(button));
    with_mouse(registry, |mouse| mouse.move_to(from + by));
    with_mouse(registry, |mouse| mouse.release(button))
}

#[test]
fn the_mouse_swings_pans_and_zooms_an_orbit_within_its_viewport() {
    let camera = Camera3d::default().with_viewport(Rect::new(vec2(0.25, 0.0), vec2(0.75, 1.0)));
    let orbit = OrbitCamera::new(Vec3::ZERO, 10.0).with_pitch(0.0).with_min_distance(4.0);
    let game = &mut orbiter(camera, orbit);
    let outside = vec2(-600.0, 0.0);
    assert_close(drag(game, MouseButton::Left, outside, Vec2::X * 600.0), Vec3::Z * 10.0);
    assert_close(drag(game, MouseButton::Left, Vec2::ZERO, Vec2::X * 360.0), Vec3::X * -10.0);
    assert_close(with_mouse(game, |mouse| mouse.scroll(Vec2::Y)), Vec3::X * -10.0);

    drag(game, MouseButton::Right, Vec2::ZERO, vec2(50.0, 80.0));
    let held = game.extra_of::<Canvas>().unwrap().world_to_screen_3d(Vec3::ZERO).unwrap();
    assert!(held.abs_diff_eq(vec2(50.0, 80.0), 0.01), "the target left the cursor: {held}");
    assert!((-9.0..-8.0).contains(&with_mouse(game, |mouse| mouse.scroll(Vec2::Y)).x));
    assert!((with_mouse(game, |mouse| mouse.scroll(Vec2::Y * 99.0)).x + 4.0).abs() < 1e-3);

    drag(game, MouseButton::Left, Vec2::ZERO, Vec2::Y * -9000.0);
    assert_eq!(game.iter::<&OrbitCamera>().next().unwrap().pitch, -FRAC_PI_2);
}

#[test]
fn an_orbit_ignores_the_mouse_in_a_pause_but_not_in_a_frozen_game() {
    let game = &mut orbiter(Camera3d::default(), OrbitCamera::default().with_pitch(0.0));
    game.set_paused(true);
    drag(game, MouseButton::Left, Vec2::ZERO, Vec2::X * 360.0);
    assert_close(with_mouse(game, |mouse| mouse.scroll(Vec2::Y)), Vec3::Z * 10.0);
    game.set_frozen(true);
    assert_close(drag(game, MouseButton::Left, Vec2::ZERO, Vec2::X * 360.0), Vec3::X * -10.0);
}

#[test]
fn an_orbit_frames_a_box_of_any_size_in_a_narrow_viewport() {
    let viewport = Rect::new(vec2(0.4, 0.0), vec2(0.6, 1.0));
    for camera in [Camera3d::default(), Camera3d::orthographic(1.0)] {
        for side in [0.001, 1.0, 50_000.0] {
            let bounds = Bounds3d::around(Vec3::X * side, Vec3::splat(side));
            let orbit = OrbitCamera::default().with_yaw(0.7).framing(bounds);
            let mut game = orbiter(camera.with_viewport(viewport), orbit);
            let eye = with_mouse(&mut game, |_| ());
            let camera = *game.iter::<&Camera3d>().next().unwrap();
            let canvas = game.extra_of::<Canvas>().unwrap();
            let widths = (0..8).map(|index| {
                let along = (uvec3(index, index / 2, index / 4) % 2).as_vec3();
                let corner = bounds.min + along * side;
                assert!((camera.near..camera.far).contains(&corner.distance(eye)));
                canvas.world_to_screen_3d(corner).unwrap().x.abs()
            });
            assert!((90.0..=128.0).contains(&widths.fold(0.0, f32::max)));
        }
    }
}

fn chase(kart: Kart, set: fn(FollowCamera) -> FollowCamera) -> (Registry<Game>, [AnyHandle; 2]) {
    let mut registry = Registry::<Game>::default();
    let kart = registry.add(kart);
    let chaser = registry.add(Chaser {
        transform: Transform3d::IDENTITY,
        camera: Camera3d::default(),
        follow: set(FollowCamera::new(kart)),
        visor: Thing(Transform3d::IDENTITY, Mesh::cube(0.01), Material::default()),
    });
    registry.process(0.0).unwrap();
    (registry, [kart.into(), chaser.into()])
}

fn position(registry: &Registry<Game>, row: AnyHandle) -> Vec3 {
    registry.peek::<&Transform3d>(row).unwrap().position
}

#[test]
fn a_follower_trails_by_its_lag_at_any_frame_rate_and_carries_its_parts() {
    let trail = 10.0 * 0.2 * (1.0 - (-0.5_f32 / 0.2).exp());
    for frames in [1, 7, 120] {
        let (mut game, [_, chaser]) = chase(Kart(Transform3d::IDENTITY, Vec3::X * 10.0), |it| it);
        (0..frames).for_each(|_| game.process(0.5 / frames as f32).unwrap());
        assert_close(position(&game, chaser), vec3(5.0 - trail, 3.0, 8.0));
        let canvas = game.extra_of::<Canvas>().unwrap();
        assert!(canvas.world_to_screen_3d(Vec3::X * 5.0).unwrap().length() < 0.1);
        assert_close(canvas.bounds_3d(chaser).unwrap().center(), position(&game, chaser));
    }
}

#[test]
fn a_follower_stays_behind_snaps_and_outlives_its_target() {
    let diving_back =
        Transform3d::IDENTITY.with_rotation(Quat::from_euler(EulerRot::YXZ, PI, -1.0, 0.0));
    let (mut game, [kart, chaser]) =
        chase(Kart(diving_back, Vec3::ZERO), |it| it.with_turns_with_target(true));
    assert_close(position(&game, chaser), vec3(0.0, 3.0, -8.0));

    game.find::<&mut Transform3d>(kart).unwrap().position.x = 100.0;
    game.find::<&mut FollowCamera>(chaser).unwrap().snap();
    game.process(STEP).unwrap();
    game.find::<&mut Transform3d>(kart).unwrap().position = Vec3::NAN;
    game.process(STEP).unwrap();
    game.find::<&mut FollowCamera>(chaser).unwrap().target = AnyHandle::default();
    game.process(STEP).unwrap();
    assert_close(position(&game, chaser), vec3(100.0, 3.0, -8.0));
}
