//! Flashes, clips, layers and multiply blending, on a struct, its parts and a row's children.

use std::f32::consts::FRAC_PI_4;

use crate::support::*;

#[derive(Mangle, Default)]
struct Thing {
    transform: Transform2d,
    rectangle: Option<Rectangle>,
    sprite: Option<Sprite>,
    text: Option<Text>,
    flash: Option<Flash>,
    clip: Option<ClipRect>,
    layers: Option<Layers>,
    on_screen: Option<OnScreen>,
    parts: Vec<Thing>,
}

#[derive(Mangle)]
struct Eye(Transform2d, Camera2d);

#[derive(Schema)]
#[mangle(types(Thing, Eye), plugins(RenderPlugin))]
struct Game;

fn square(pixel: Pixel, x: f32, side: f32) -> Thing {
    let rectangle = Some(Rectangle::new(Vec2::splat(side), color(pixel)));
    Thing { transform: Transform2d::at(Vec2::X * x), rectangle, ..Thing::default() }
}

/// Adds `head` with a part at -20 and a child at 20, and a stranger at the top. Each is a red square
/// of 16 pixels.
fn family(registry: &mut Registry<Game>, head: Thing) -> Handle<Thing> {
    let rectangle = square(RED, 0.0, 4.0).rectangle;
    let head = registry.add(Thing { rectangle, parts: vec![square(RED, -20.0, 4.0)], ..head });
    let child = registry.add(square(RED, 20.0, 4.0));
    registry.set_parent(child, head).unwrap();
    registry.add(Thing { transform: Transform2d::at(Vec2::Y * 20.0), ..square(RED, 0.0, 4.0) });
    head
}

#[test]
fn a_flash_keeps_the_shape_and_the_draw_call() {
    let mut registry = Registry::<Game>::default();
    assets(&registry).insert("holed", image(&[[BLUE, [0; 4], [255, 0, 0, 128]]]));
    let sprite = Sprite::new("holed").with_scale(10.0).with_filter(Filter::Nearest);
    let flash = Flash::new(color(GREEN), f32::INFINITY);
    for (y, flash) in [(0.0, flash), (10.0, flash.with_amount(0.5)), (20.0, Flash::default())] {
        let (transform, sprite) = (Transform2d::at(Vec2::Y * y), Some(sprite.clone()));
        registry.add(Thing { transform, sprite, flash: Some(flash), ..Thing::default() });
    }
    let mut runner = start(&mut registry);
    let picture = frame(&mut runner);
    assert_eq!([picture.at(-10.0, 0.0), picture.at(0.0, 0.0)], [GREEN, BLACK]);
    assert_near(picture.at(10.0, 0.0), [0, 128, 0, 255]);
    assert_near(picture.at(-10.0, 10.0), [0, 128, 127, 255]);
    assert_eq!(picture.at(-10.0, 20.0), BLUE);
    assert_eq!(canvas(&mut runner).stats().draw_calls, 1);
}

#[test]
fn a_flash_covers_parts_and_children_and_fades_with_animations() {
    let mut registry = Registry::<Game>::default();
    let flash = Some(Flash::new(Color::WHITE, 10.0 * STEP));
    family(&mut registry, Thing { flash, ..Thing::default() });
    registry.extra_of_mut::<AnimationSpeed>().unwrap().0 = 0.0;
    let mut runner = start(&mut registry);
    let picture = frame(&mut runner);
    assert_eq!((picture.count(WHITE), picture.count(RED)), (48, 16));

    runner.registry_mut().extra_of_mut::<AnimationSpeed>().unwrap().0 = 5.0;
    let picture = frame(&mut runner);
    for x in [-20.0, 0.0, 20.0] {
        assert_near(picture.at(x, 0.0), [255, 128, 128, 255]);
    }
    frame(&mut runner);
    assert_eq!(frame(&mut runner).count(RED), 64);
}

#[test]
fn a_clip_cuts_parts_and_children_and_what_is_cut_off_is_not_picked() {
    let mut registry = Registry::<Game>::default();
    let clip = Some(ClipRect::new(vec2(40.0, 8.0)).with_anchor(Anchor::BOTTOM));
    let head = family(&mut registry, Thing { clip, ..Thing::default() });
    registry.extra_of_mut::<Canvas>().unwrap().set_pickable(true);
    let mut runner = start(&mut registry);
    assert_eq!(frame(&mut runner).count(RED), 4 + 8 + 4 + 16);
    assert_eq!(canvas(&mut runner).rows_at(vec2(-19.0, 1.0)), [head]);
    assert!(canvas(&mut runner).rows_at(vec2(-21.0, 1.0)).is_empty());

    // The clip of the children moves in the same frame as their parent.
    runner.registry_mut().find::<&mut Transform2d>(head).unwrap().position = vec2(5.0, -10.0);
    let picture = frame(&mut runner);
    assert_eq!((picture.count(RED), picture.at(24.5, -9.5)), (32, RED));

    runner.registry_mut().find::<&mut ClipRect>(head).unwrap().size.x = 0.0;
    assert_eq!(frame(&mut runner).count(RED), 16);
}

#[test]
fn a_clip_turns_with_its_transform_under_any_camera_and_on_the_screen() {
    let mut registry = Registry::<Game>::default();
    let clip = Some(ClipRect::new(Vec2::splat(10.0)));
    let mut diamond = Thing { clip, ..square(RED, 500.0, 90.0) };
    diamond.transform.rotation = FRAC_PI_4;
    let on_screen = Some(OnScreen(Anchor::TOP_LEFT));
    let badge = Thing { clip, on_screen, parts: vec![square(BLUE, 0.0, 90.0)], ..Thing::default() };
    registry.extend([diamond, badge]);
    registry.add(Eye(Transform2d::at(Vec2::X * 500.0), Camera2d::default().with_zoom(2.0)));
    let picture = frame(&mut start(&mut registry));
    assert_eq!([picture.at(12.5, 0.5), picture.at(8.5, 8.5)], [RED, BLACK]);
    assert!((picture.light() - 400.0).abs() < 25.0, "{}", picture.light());
    assert_eq!(picture.bounds(|pixel| pixel == BLUE), rect(-32.0, 27.0, -27.0, 32.0));
}

#[test]
fn a_clip_of_the_canvas_ends_with_its_closure() {
    let picture = drawn(|canvas| {
        let big = |pixel| Rectangle::new(Vec2::splat(60.0), color(pixel));
        canvas.clipped(Rect::new(Vec2::ZERO, vec2(10.0, 5.0)), |canvas| {
            canvas.draw(big(RED), Vec2::ZERO);
        });
        canvas.draw(Rectangle::new(Vec2::splat(4.0), color(GREEN)), Vec2::splat(-20.0));
    });
    assert_eq!(picture.bounds(|pixel| pixel == RED), rect(0.0, 0.0, 10.0, 5.0));
    assert_eq!(picture.count(GREEN), 16);
}

#[test]
fn each_camera_shows_and_picks_its_own_layers() {
    let mut registry = Registry::<Game>::default();
    let head = family(&mut registry, Thing { layers: Some(Layers::only(31)), ..Thing::default() });
    let (layers, on_screen) = (Some(Layers::NONE), Some(OnScreen(Anchor::BOTTOM)));
    registry.add(Thing { layers, on_screen, ..square(BLUE, 0.0, 4.0) });
    let eye = registry.add(Eye(Transform2d::IDENTITY, Camera2d::default()));
    registry.extra_of_mut::<Canvas>().unwrap().set_pickable(true);
    let mut runner = start(&mut registry);
    for (layers, red) in
        [(Layers::only(0), 16), (Layers::only(31), 48), (Layers::ALL, 64), (Layers::only(5), 0)]
    {
        runner.registry_mut().find::<&mut Camera2d>(eye).unwrap().layers = layers;
        let picture = frame(&mut runner);
        assert_eq!((picture.count(RED), picture.count(BLUE)), (red, 8), "{layers:?}");
        let picked = canvas(&mut runner).rows_at(Vec2::ZERO);
        assert_eq!(picked.contains(&head.into()), layers.contains(31));
    }
}

#[test]
fn multiplying_darkens_only_what_lies_below() {
    let shade = color([255, 128, 0, 255]);
    let mut registry = Registry::<Game>::default();
    assets(&registry).insert("shade", image(&[[[255, 128, 0, 255], [0; 4]]]));
    let at = |x, depth| Transform2d::at(Vec2::X * x).with_depth(depth);
    let stain = |x, color| Thing {
        transform: at(x, 1.0),
        rectangle: Some(Rectangle::new(Vec2::splat(8.0), color).with_blend(Blend::Multiply)),
        ..Thing::default()
    };
    let sprite = Sprite::new("shade").with_scale(8.0).with_filter(Filter::Nearest);
    let sprite = Some(sprite.with_blend(Blend::Multiply));
    registry.extend([
        square([200, 200, 200, 255], 0.0, 64.0),
        stain(-24.0, shade),
        stain(-12.0, shade.with_alpha(0.5)),
        Thing { transform: at(16.0, 1.0), sprite, ..Thing::default() },
        Thing { transform: at(-24.0, 2.0), ..square(BLUE, 0.0, 2.0) },
    ]);
    let mut runner = start(&mut registry);
    let picture = frame(&mut runner);
    assert_near(picture.at(-27.0, 0.0), [200, 100, 0, 255]);
    assert_near(picture.at(-12.0, 0.0), [200, 150, 100, 255]);
    assert_near(picture.at(12.0, 0.0), [200, 100, 0, 255]);
    assert_eq!([picture.at(20.0, 0.0), picture.at(-24.0, 0.0)], [[200, 200, 200, 255], BLUE]);
    assert_eq!(canvas(&mut runner).stats().draw_calls, 3);
}

#[test]
fn text_flashes_clips_and_multiplies() {
    let text = Text::new("HH").with_size(40.0).with_color(color(RED));
    let picture = |thing: Thing| {
        let mut registry = Registry::<Game>::default();
        registry.extend([square([255, 255, 0, 255], 0.0, 64.0), thing]);
        frame(&mut start(&mut registry))
    };
    let plain = || Thing { text: Some(text.clone()), ..Thing::default() };
    let ink = picture(plain()).count(RED);
    assert!(ink > 100);
    let flash = Some(Flash::new(color(BLUE), f32::INFINITY));
    assert_eq!(picture(Thing { flash, ..plain() }).count(BLUE), ink);
    let clip = Some(ClipRect::new(Vec2::splat(64.0)).with_anchor(Anchor::LEFT));
    let right = picture(Thing { clip, ..plain() }).bounds(|pixel| pixel == RED).unwrap();
    assert!(right.min.x >= 0.0);
    let text = Some(text.clone().with_color(color(MAGENTA)).with_blend(Blend::Multiply));
    assert!(picture(Thing { text, ..plain() }).count(RED) >= ink);
}
