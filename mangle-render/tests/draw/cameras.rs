//! What cameras show, and where.

use std::f32::consts::FRAC_PI_2;

use crate::support::*;

#[derive(Mangle)]
struct Eye(Transform2d, Camera2d, Option<Hidden>);
#[derive(Mangle)]
struct Mark(Transform2d, Rectangle, Option<Eye>);

#[derive(Schema)]
#[mangle(types(Eye, Mark), plugins(RenderPlugin))]
struct Game;

fn mark(pixel: Pixel, x: f32, y: f32) -> Mark {
    Mark(Transform2d::at(vec2(x, y)), Rectangle::new(Vec2::splat(4.0), color(pixel)), None)
}

fn eye(x: f32, y: f32, camera: Camera2d) -> Eye {
    Eye(Transform2d::at(vec2(x, y)), camera, None)
}

#[test]
fn position_zoom_and_rotation_agree_with_the_conversions() {
    let mut registry = Registry::<Game>::default();
    registry.add(mark(RED, 110.0, 50.0));
    let mut turned = eye(100.0, 50.0, Camera2d::default().with_zoom(2.0));
    turned.0.rotation = FRAC_PI_2;
    registry.add(turned);
    let mut runner = start(&mut registry);
    assert_eq!(frame(&mut runner).bounds(|pixel| pixel == RED), rect(-4.0, -24.0, 4.0, -16.0));
    let (canvas, world, screen) = (canvas(&mut runner), vec2(110.0, 50.0), vec2(0.0, -20.0));
    assert!(canvas.world_to_screen(world).abs_diff_eq(screen, 1e-3));
    assert!(canvas.screen_to_world(screen).abs_diff_eq(world, 1e-3));
}

#[test]
fn an_owned_camera_follows_and_what_it_cannot_see_is_left_out() {
    let mut registry = Registry::<Game>::default();
    let hero = Mark { 2: Some(eye(0.0, 10.0, Camera2d::default())), ..mark(RED, 500.0, 0.0) };
    registry.extend([hero, mark(GREEN, 533.0, 10.0), mark(BLUE, 0.0, 0.0)]);
    let mut runner = start(&mut registry);
    let picture = frame(&mut runner);
    assert_eq!((picture.at(0.0, -10.0), picture.count(GREEN)), (RED, 4));
    assert_eq!(canvas(&mut runner).stats().quads, 2);
}

#[test]
fn cameras_share_the_screen_and_a_deeper_one_lies_on_top() {
    let mut registry = Registry::<Game>::default();
    registry.extend([mark(RED, 0.0, 0.0), mark(GREEN, 900.0, 0.0), mark(WHITE, 17.0, 0.0)]);
    let part = |min, max| Camera2d::default().with_viewport(Rect::new(min, max));
    let mut inset = eye(0.0, 0.0, part(vec2(0.75, 0.75), Vec2::ONE).with_zoom(0.5));
    (inset.0.depth, inset.1.background) = (1.0, Some(color(BLUE)));
    let left = eye(0.0, 0.0, part(Vec2::ZERO, vec2(0.5, 1.0)));
    registry.extend([inset, left, eye(900.0, 0.0, part(vec2(0.5, 0.0), Vec2::ONE))]);
    let mut runner = start(&mut registry);
    let picture = frame(&mut runner);
    assert_eq!([picture.at(-16.0, 0.0), picture.at(16.0, 0.0)], [RED, GREEN]);
    assert_eq!([picture.at(24.0, 24.0), picture.at(18.0, 18.0)], [RED, BLUE]);
    assert_eq!([picture.at(-0.5, 0.0), picture.at(0.5, 0.0)], [WHITE, BLACK]);
    let canvas = canvas(&mut runner);
    assert_eq!(canvas.screen_to_world(vec2(17.0, 0.0)), vec2(901.0, 0.0));
    assert_eq!(canvas.screen_to_world(vec2(25.0, 24.0)), vec2(2.0, 0.0));
}

#[test]
fn a_hidden_or_senseless_camera_is_off() {
    let mut registry = Registry::<Game>::default();
    registry.add(mark(RED, 0.0, 0.0));
    let camera = Camera2d::default();
    registry.extend([
        Eye { 2: Some(Hidden), ..eye(90.0, 0.0, camera) },
        eye(90.0, 0.0, camera.with_zoom(0.0)),
        eye(f32::NAN, 0.0, camera),
        eye(90.0, 0.0, camera.with_viewport(Rect::new(Vec2::ONE, Vec2::ZERO))),
        Eye(Transform2d::IDENTITY.with_scale(Vec2::X), camera, None),
    ]);
    let mut runner = start(&mut registry);
    assert_eq!(frame(&mut runner).count(RED), 16);
    assert_eq!(canvas(&mut runner).screen_to_world(Vec2::ONE), Vec2::ONE);
}

#[test]
fn a_turned_camera_smooths_rectangles_and_outlasts_its_owners_hiding() {
    #[derive(Mangle)]
    struct Ghost(Transform2d, Hidden, Eye);
    #[derive(Schema)]
    #[mangle(types(Mark, Ghost), plugins(RenderPlugin))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.add(mark(RED, 500.0, 0.0));
    let at = Transform2d::at(vec2(500.0, 0.0)).with_rotation(0.5);
    registry.add(Ghost(at, Hidden, eye(0.0, 0.0, Camera2d::default().with_zoom(4.0))));
    let picture = frame(&mut start(&mut registry));
    assert!(picture.count(RED) > 200 && picture.count(RED) + picture.count(BLACK) < 64 * 64 - 40);
}

#[test]
fn a_free_camera_stands_in_for_the_games_and_the_screen_can_be_hidden() {
    #[derive(Mangle)]
    struct Badge(Transform2d, Rectangle, OnScreen);
    #[derive(Schema)]
    #[mangle(types(Eye, Mark, Badge), plugins(RenderPlugin))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.extend([mark(RED, 0.0, 0.0), mark(GREEN, 900.0, 0.0)]);
    registry.add(eye(0.0, 0.0, Camera2d::default()));
    let Mark(at, look, _) = mark(BLUE, 20.0, 0.0);
    registry.add(Badge(at, look, OnScreen::default()));
    let mut runner = start(&mut registry);
    let free = (Camera2d::default().with_zoom(2.0), vec2(900.0, 0.0).into());
    for (camera, counts) in [(Some(free), [0, 64, 0]), (None, [16, 0, 16])] {
        let canvas = runner.registry_mut().extra_of_mut::<Canvas>().unwrap();
        canvas.set_free_camera(camera);
        canvas.set_screen_visible(camera.is_none());
        let picture = frame(&mut runner);
        assert_eq!([RED, GREEN, BLUE].map(|pixel| picture.count(pixel)), counts);
    }
}
