//! Cameras that draw into images, and mipmaps.

use crate::support::*;

#[derive(Mangle)]
struct Eye(Transform2d, Camera2d, CameraTarget, Option<Hidden>);
#[derive(Mangle)]
struct Mark(Transform2d, Rectangle);
#[derive(Mangle)]
struct Monitor(Transform2d, Sprite, Option<OnScreen>);

#[derive(Schema)]
#[mangle(types(Eye, Mark, Monitor), plugins(RenderPlugin))]
struct Game;

fn mark(pixel: Pixel, x: f32, y: f32) -> Mark {
    Mark(Transform2d::at(vec2(x, y)), Rectangle::new(Vec2::splat(4.0), color(pixel)))
}

fn eye(x: f32, name: &'static str, width: u32, height: u32) -> Eye {
    let camera = Camera2d::default().with_background(color(BLUE));
    Eye(Transform2d::at(Vec2::X * x), camera, CameraTarget::new(name, width, height), None)
}

fn monitor(name: &'static str, x: f32) -> Monitor {
    Monitor(Transform2d::at(Vec2::X * x), Sprite::new(name), None)
}

#[test]
fn a_sprite_shows_a_far_place_upright_from_the_first_frame() {
    let mut registry = Registry::<Game>::default();
    let far = registry.add(mark(RED, 904.0, 2.0));
    registry.add(mark(GREEN, -25.0, 0.0));
    registry.add(eye(900.0, "map", 20, 10));
    registry.add(monitor("map", 10.0));
    let mut runner = start(&mut registry);
    let picture = frame(&mut runner);
    assert_eq!(picture.bounds(|pixel| pixel == BLUE), rect(0.0, -5.0, 20.0, 5.0));
    assert_eq!(picture.bounds(|pixel| pixel == RED), rect(12.0, 0.0, 16.0, 4.0));
    assert_eq!(picture.count(GREEN), 16, "the screen keeps its default camera");
    assert_eq!(canvas(&mut runner).screen_to_world(Vec2::ONE), Vec2::ONE);

    runner.registry_mut().find::<&mut Transform2d>(far).unwrap().position.x = 894.0;
    assert_eq!(frame(&mut runner).bounds(|pixel| pixel == RED), rect(2.0, 0.0, 6.0, 4.0));
}

#[test]
fn an_image_is_transparent_without_a_background_and_may_be_larger_than_the_atlas() {
    for side in [20, 2500] {
        let mut registry = Registry::<Game>::default();
        registry.add(mark(RED, 9000.0, 0.0));
        registry.add(Mark(Transform2d::IDENTITY, Rectangle::new(Vec2::splat(64.0), color(GREEN))));
        registry.add(Eye { 1: Camera2d::default(), ..eye(9000.0, "map", side, 20) });
        registry.add(monitor("map", 0.0));
        let picture = frame(&mut start(&mut registry));
        assert_eq!((picture.count(RED), picture.count(GREEN)), (16, 64 * 64 - 16));
    }
}

#[test]
fn an_image_follows_its_camera_through_resizing_hiding_and_removal() {
    let mut registry = Registry::<Game>::default();
    let far = registry.add(mark(RED, 900.0, 0.0));
    let eye = registry.add(eye(900.0, "map", 20, 10));
    registry.add(monitor("map", 0.0));
    let assets = assets(&registry);
    let mut runner = start(&mut registry);
    frame(&mut runner);
    runner.registry_mut().find::<&mut CameraTarget>(eye).unwrap().size = uvec2(8, 30);
    let picture = frame(&mut runner);
    assert_eq!(picture.bounds(|pixel| pixel == BLUE), rect(-4.0, -15.0, 4.0, 15.0));

    *runner.registry_mut().find::<&mut Option<Hidden>>(eye).unwrap() = Some(Hidden);
    runner.registry_mut().remove(far);
    assert_eq!(frame(&mut runner), picture);

    runner.registry_mut().remove(eye);
    assert_eq!(frame(&mut runner).count(BLUE), 0);
    assert!(!assets.is_inserted(&Asset::<Image>::new("map")));
}

#[test]
fn a_deeper_camera_sees_this_frame_of_a_lower_one() {
    let mut registry = Registry::<Game>::default();
    registry.add(mark(RED, 900.0, 0.0));
    let mut second = eye(500.0, "second", 30, 30);
    second.0.depth = 1.0;
    registry.extend([second, eye(900.0, "first", 10, 10)]);
    registry.extend([monitor("first", 500.0), monitor("second", 0.0)]);
    assert_eq!(frame(&mut start(&mut registry)).count(RED), 16);
}

#[test]
fn a_camera_sees_its_own_last_frame() {
    let mut registry = Registry::<Game>::default();
    registry
        .add(Mark { 0: Transform2d::at(Vec2::X * 880.0).with_depth(1.0), ..mark(RED, 0.0, 0.0) });
    registry.add(eye(900.0, "echo", 60, 10));
    registry.extend([monitor("echo", 908.0), monitor("echo", 0.0)]);
    let mut runner = start(&mut registry);
    assert_eq!([(); 3].map(|()| frame(&mut runner).count(RED)), [16, 32, 48]);
}

#[test]
fn cameras_share_an_image_by_their_viewports() {
    let mut registry = Registry::<Game>::default();
    registry.extend([mark(RED, 900.0, 0.0), mark(GREEN, 500.0, 0.0)]);
    let [mut top, mut bottom] = [900.0, 500.0].map(|x| eye(x, "split", 20, 40));
    top.1.viewport.min.y = 0.5;
    bottom.1.viewport.max.y = 0.5;
    registry.extend([top, bottom]);
    registry.add(Monitor { 2: Some(OnScreen::default()), ..monitor("split", 0.0) });
    let picture = frame(&mut start(&mut registry));
    assert_eq!(picture.bounds(|pixel| pixel == RED), rect(-2.0, 8.0, 2.0, 12.0));
    assert_eq!(picture.bounds(|pixel| pixel == GREEN), rect(-2.0, -12.0, 2.0, -8.0));
}

#[test]
fn an_image_survives_the_growth_of_the_atlas() {
    let mut registry = Registry::<Game>::default();
    registry.add(mark(RED, 900.0, 0.0));
    registry.add(eye(900.0, "map", 20, 10));
    registry.add(monitor("map", 0.0));
    assets(&registry).insert("big", Image::from_fn(2040, 2040, |_, _| [0; 4]));
    let mut runner = start(&mut registry);
    let picture = frame(&mut runner);
    runner.registry_mut().add(monitor("big", 0.0));
    assert_eq!(frame(&mut runner), picture);
}

fn stripes(width: u32) -> Image {
    Image::from_fn(width, 256, |x, _| if x % 4 == 0 { WHITE } else { BLACK })
}

#[test]
fn a_mipmapped_image_shown_small_is_its_average_wherever_it_is() {
    let mut registry = Registry::<Sketch>::default();
    assets(&registry).insert("stripes", stripes(256));
    assets(&registry).insert("wide", stripes(2560));
    let mut runner = start(&mut registry);
    for (name, step) in ["stripes", "wide"].into_iter().flat_map(|it| [(it, 0), (it, 3)]) {
        let mut middle = |filter| {
            let sprite = Sprite::new(name).with_scale(0.125).with_filter(filter);
            let at = Vec2::X * step as f32 / 16.0;
            sketch(&mut runner, move |canvas| canvas.draw(&sprite, at)).at(0.0, 0.0)
        };
        assert!(middle(Filter::Linear)[0].abs_diff(64) > 30);
        assert_near(middle(Filter::Mipmapped), [64, 64, 64, 255]);
    }
}

#[test]
fn mipmaps_keep_a_region_from_its_neighbours_and_follow_a_new_image() {
    let mut registry = Registry::<Sketch>::default();
    let assets = assets(&registry);
    let mut runner = start(&mut registry);
    for inside in [RED, BLUE] {
        let is_inside = |x, y| (37..118).contains(&x) && (21..100).contains(&y);
        assets.insert(
            "sheet",
            Image::from_fn(150, 150, |x, y| if is_inside(x, y) { inside } else { GREEN }),
        );
        for side in [81.0, 40.0, 13.0, 6.0, 2.0] {
            let sprite = Sprite::new("sheet").with_region(Region::new(37, 21, 81, 79));
            let sprite = sprite.with_size(Vec2::splat(side)).with_filter(Filter::Mipmapped);
            let picture = sketch(&mut runner, move |canvas| canvas.draw(&sprite, Vec2::ZERO));
            assert_eq!(picture.count(inside) + picture.count(BLACK), 64 * 64, "at {side}");
            assert_eq!(picture.at(0.0, 0.0), inside);
        }
    }
}

#[test]
fn a_polygon_is_smoothed_for_the_camera_that_shows_it_largest() {
    #[derive(Mangle)]
    struct Gem(Transform2d, Polygon);
    #[derive(Schema)]
    #[mangle(types(Eye, Gem, Monitor), plugins(RenderPlugin))]
    struct Close;

    let mut registry = Registry::<Close>::default();
    let points = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    registry.add(Gem(Transform2d::at(Vec2::X * 900.0), Polygon::new(points, Color::RED)));
    let mut close = eye(900.0, "close", 60, 60);
    close.1.zoom = 20.0;
    registry.add(close);
    registry.add(monitor("close", 0.0));
    let picture = frame(&mut start(&mut registry));
    assert_eq!([picture.at(8.5, 8.5), picture.at(11.5, 11.5)], [RED, BLUE]);
}
