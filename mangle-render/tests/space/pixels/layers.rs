//! A camera's place in the frame: under 2D, over other cameras, and between the bars.

use super::*;

#[derive(Mangle)]
struct Sticker(Transform2d, Rectangle);

#[derive(Mangle)]
struct Label(Transform2d, Text);

#[derive(Schema)]
#[mangle(types(Thing, Eye, Sticker, Label), plugins(Render3dPlugin))]
struct Mixed;

#[test]
fn two_d_and_text_are_drawn_over_3d_just_as_over_a_background() {
    let [over_3d, over_background] = [true, false].map(|has_3d| {
        let mut registry = Registry::<Mixed>::default();
        let glass = Rectangle::new(vec2(20.0, 9.0), color([255, 0, 0, 128]));
        registry.add(Sticker(Transform2d::at(vec2(-9.0, 14.0)), glass));
        registry.add(Label(Transform2d::default(), Text::new("3D").with_size(20.0)));
        if has_3d {
            registry
                .add(Eye(front_eye().0, front_camera().with_antialiasing(true).with_bloom(0.2)));
            registry.add(card(Vec3::Z * 99.0, Vec2::splat(64.0), unlit(GREY)));
        } else {
            registry.extra_of_mut::<Canvas>().unwrap().set_background(color(GREY));
        }
        let mut runner = start(&mut registry);
        frame(&mut runner);
        frame(&mut runner)
    });
    assert!(over_3d == over_background && over_3d.count(GREY) < 64 * 64 - 200);
}

#[test]
fn the_background_is_not_tone_mapped() {
    let mut registry = seen_by(Camera3d::default().with_exposure(3.0).with_bloom(0.5));
    let teal = [20, 130, 240, 255];
    registry.extra_of_mut::<Canvas>().unwrap().set_background(color(teal));
    assert_eq!(render(&mut registry).count(teal), 64 * 64);
}

#[test]
fn a_camera_keeps_to_its_viewport_and_lower_ones_show_through_unless_it_has_a_background() {
    let mut registry = space();
    registry.add(wall(unlit(BLUE)));
    registry.add(card(Vec3::X * 500.0, Vec2::splat(8.0), unlit(RED)));
    let inset = |corner: Vec2, height: f32| {
        let viewport = Rect::new(corner, corner + height / 64.0);
        exact_camera(height).with_viewport(viewport).with_order(1)
    };
    let aside = Transform3d::at(vec3(500.0, 0.0, 100.0));
    registry.add(Eye(aside, inset(vec2(0.5, 0.5), 32.0)));
    registry.add(Eye(aside, inset(Vec2::ZERO, 16.0).with_background(color(GREEN))));
    let picture = render(&mut registry);
    assert_eq!(picture.bounds(|it| it == GREEN), rect(-32.0, -32.0, -16.0, -16.0));
    assert_eq!([picture.at(16.0, 16.0), picture.at(-24.0, -24.0)], [RED; 2]);
    assert_eq!([RED, BLUE].map(|it| picture.count(it)), [2 * 64, 64 * 64 - 16 * 16 - 64]);
}

#[test]
fn the_picture_fits_between_bars_at_every_size() {
    let mut registry = seen_by(front_camera().with_antialiasing(true).with_bloom(0.1));
    registry.add(wall(unlit(BLUE)));
    registry.add(card(vec3(16.0, 8.0, 1.0), Vec2::splat(8.0), unlit(RED)));
    let mut runner = start(&mut registry);
    for (pixels, scale) in [([200, 128], 2.0), ([1, 1], 0.0), ([0, 0], 0.0), ([32, 90], 0.5)] {
        let pixels = UVec2::from(pixels);
        runner.simulate(WindowSignal::Resized { units: pixels, pixels, scale: 1.0 });
        let picture = frame(&mut runner);
        if scale > 0.0 {
            let around =
                |center: Vec2, side| Some(Rect::around(center * scale, Vec2::splat(side * scale)));
            assert_eq!(picture.bounds(|it| it != BLACK), around(Vec2::ZERO, 64.0));
            assert_eq!(picture.bounds(|it| it == RED), around(vec2(16.0, 8.0), 8.0));
        }
    }
}
