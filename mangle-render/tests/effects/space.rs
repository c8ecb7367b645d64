//! Particles in 3D.

use crate::stage::*;

#[derive(Mangle)]
struct Source(Transform3d, Emitter3d);

#[derive(Mangle)]
struct Block(Transform3d, Mesh, Material);

#[derive(Mangle)]
struct Eye(Transform3d, Camera3d);

#[derive(Schema)]
#[mangle(types(Source, Block, Eye), plugins(Render3dPlugin))]
struct Space;

/// A game that looks at the origin, at one pixel a metre.
fn seen_from(eye: Vec3) -> Registry<Space> {
    let mut game = Registry::<Space>::default();
    let camera = Camera3d::orthographic(SIDE as f32).with_tone_mapping(ToneMapping::None);
    let at = Transform3d::at(eye * 100.0).looking_at(Vec3::ZERO, Vec3::Y);
    game.add(Eye(at, camera.with_antialiasing(false)));
    game
}

fn ball() -> Emitter3d {
    Emitter3d::one_shot(1).with_speed(0.0).with_spread(0.0).with_life(4.0).with_size(16.0)
}

#[test]
fn a_particle_faces_the_camera_upright_and_plays_its_cells() {
    for eye in [Vec3::Z, Vec3::NEG_X, vec3(0.5, 0.7, -0.5)] {
        let mut game = seen_from(eye);
        let (image, sheet) = two_cells(&game);
        let emitter = ball().with_image(image).with_cells(sheet, 0..2).with_filter(Filter::Nearest);
        game.add(Source(Transform3d::IDENTITY, emitter));
        let picture = picture_after(&mut game, 1.0);
        assert_eq!(picture.bounds(|it| it == RED), rect(-8.0, 0.0, 8.0, 8.0), "from {eye}");
        assert_eq!(picture.count(GREEN), 128);
        assert_eq!(picture_after(&mut game, 2.0).count(BLUE), 256);
    }
}

#[test]
fn an_additive_particle_adds_its_light_and_is_hidden_by_what_is_in_front() {
    let mut game = seen_from(Vec3::Z);
    let glow = ball().with_color(Color::RED).with_blend(Blend::Additive).with_size(30.0);
    let row = game.add(Source(Transform3d::IDENTITY, glow));
    for place in [vec3(-8.0, 0.0, -9.0), vec3(8.0, 0.0, 9.0)] {
        let blue = Material::new(Color::BLUE).with_unlit(true);
        game.add(Block(Transform3d::at(place), Mesh::cube(6.0), blue));
    }
    let picture = picture_after(&mut game, STEP);
    for (x, expected) in [(-8.0, MAGENTA), (0.0, RED), (8.0, BLUE), (16.0, BLACK)] {
        assert_near(picture.at(x, 0.0), expected);
    }
    game.extra_of_mut::<Canvas>().unwrap().set_background(Color::GREEN);
    assert_near(picture_after(&mut game, STEP).at(0.0, 0.0), [255, 255, 0, 255]);
    let canvas = game.extra_of::<Canvas>().unwrap();
    let hit = canvas.pick(canvas.screen_to_ray(Vec2::ZERO).unwrap());
    assert_eq!(hit.unwrap().row, Some(row.into()));
}

#[test]
fn shapes_and_cones_have_their_extents() {
    let cloud = ball().with_bursts([Burst::new(5000)]).with_size(0.01);
    let shaped = |shape| cloud.clone().with_shape(shape);
    let cone = cloud.clone().with_direction(Vec3::Z).with_spread(30_f32.to_radians());
    for (emitter, size, center) in [
        (shaped(SpawnShape::Box { size: vec3(2.0, 4.0, 6.0) }), vec3(2.0, 4.0, 6.0), Vec3::ZERO),
        (shaped(SpawnShape::Ring { radius: 3.0 }), vec3(6.0, 0.0, 6.0), Vec3::ZERO),
        (shaped(SpawnShape::Ball { radius: 2.0 }), Vec3::splat(4.0), Vec3::ZERO),
        (cone.with_speed(10.0), vec3(10.0, 10.0, 1.34), Vec3::Z * 9.33),
    ] {
        let mut game = seen_from(Vec3::Z);
        let row = game.add(Source(Transform3d::IDENTITY, emitter));
        game.process(1.0).unwrap();
        let bounds = game.extra_of::<Canvas>().unwrap().bounds_3d(row).unwrap();
        assert!(bounds.size().abs_diff_eq(size, 0.2), "{bounds:?}");
        assert!(bounds.center().abs_diff_eq(center, 0.1), "{bounds:?}");
    }
}

#[test]
fn particles_and_trails_take_one_draw_call_and_allocate_nothing() {
    let measure = |rate| {
        let mut game = seen_from(Vec3::Z);
        let emitter = Emitter3d::stream(rate).with_warm_up(2.0).with_trail(Trail::default());
        game.add(Source(Transform3d::IDENTITY, emitter));
        picture_after(&mut game, 0.125);
        let stats = game.extra_of::<Canvas>().unwrap().stats();
        let mut play = || (0..4).for_each(|_| game.process(0.125).unwrap());
        play();
        assert_eq!(allocation_counter::measure(play).count_total, 0);
        stats
    };
    let (none, many) = (measure(0.0), measure(256.0));
    assert!(many.meshes > 2000 && many.draw_calls == none.draw_calls + 1, "{many:?}");
}

#[test]
fn a_camera_that_draws_into_an_image_sees_particles_from_any_side() {
    #[derive(Mangle)]
    struct Spy(Transform3d, Camera3d, CameraTarget);
    #[derive(Mangle)]
    struct Monitor(Transform2d, Sprite, OnScreen);
    #[derive(Schema)]
    #[mangle(types(Source, Eye, Spy, Monitor), plugins(Render3dPlugin))]
    struct Watched;

    for has_screen_camera in [false, true] {
        let mut game = Registry::<Watched>::default();
        let camera = Camera3d::orthographic(SIDE as f32).with_tone_mapping(ToneMapping::None);
        let from = |z| Transform3d::at(Vec3::Z * z).looking_at(Vec3::ZERO, Vec3::Y);
        game.extend(has_screen_camera.then(|| Eye(from(100.0), camera)));
        let spy = camera.with_background(Color::BLUE);
        game.add(Spy(from(-100.0), spy, CameraTarget::new("spy", SIDE, SIDE)));
        game.add(Monitor(Transform2d::IDENTITY, Sprite::new("spy"), OnScreen(Anchor::CENTER)));
        game.add(Source(Transform3d::IDENTITY, ball().with_color(Color::RED)));
        let picture = picture_after(&mut game, 1.0);
        assert_eq!([picture.at(0.5, 0.5), picture.at(20.0, 0.0)], [RED, BLUE]);
    }
}
