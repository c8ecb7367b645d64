//! Passes over a camera's picture, and the engine's effects.

use mangle_render::effects::{Bloom, ColorGrade, Crt, Vignette};

use crate::support::*;

#[derive(Mangle, PostProcess)]
#[shader(glsl = "vec4 shade(Pixel pixel) { return vec4(pixel.color.brg, 1.0); }")]
struct Rotate;

#[derive(Mangle, PostProcess)]
#[shader(glsl = "
    uniform vec2 by;
    vec4 shade(Pixel pixel) { return color_at(pixel.uv - by / pixel.size) * vec4(1.0, 0.5, 1.0, 1.0); }
")]
struct Shift {
    by: Vec2,
}

#[derive(Mangle, Default)]
struct Eye {
    transform: Transform2d,
    camera: Option<Camera2d>,
    camera_3d: Option<Camera3d>,
    transform_3d: Transform3d,
    target: Option<CameraTarget>,
    rotate: Option<Rotate>,
    shift: Option<Shift>,
    bloom: Option<Bloom>,
    vignette: Option<Vignette>,
    grade: Option<ColorGrade>,
    crt: Option<Crt>,
    whole_screen: Option<WholeScreen>,
}

#[derive(Mangle)]
struct Mark(Transform2d, Rectangle, Option<OnScreen>);
#[derive(Mangle)]
struct Monitor(Transform2d, Sprite);

#[derive(Schema)]
#[mangle(types(Eye, Mark, Monitor), plugins(Render3dPlugin))]
struct Game;

fn eye() -> Eye {
    Eye { camera: Some(Camera2d::default()), ..Eye::default() }
}

/// A red square at the origin of the world, and one at the top of the screen.
fn game(eyes: impl IntoIterator<Item = Eye>) -> Registry<Game> {
    let mut registry = Registry::default();
    let red = Rectangle::new(Vec2::splat(4.0), color(RED));
    registry
        .extend([None, Some(OnScreen(Anchor::TOP))].map(|it| Mark(Transform2d::IDENTITY, red, it)));
    registry.extend(eyes);
    registry
}

fn picture(mut registry: Registry<Game>) -> Image {
    let mut runner = start(&mut registry);
    let picture = frame(&mut runner);
    assert_eq!(canvas(&mut runner).shader_errors(), [""; 0]);
    picture
}

fn on_grey(eye: Eye) -> Image {
    let camera = Some(Camera2d::default().with_background(color([100, 100, 100, 255])));
    picture(game([Eye { camera, ..eye }]))
}

#[test]
fn passes_run_in_the_order_of_the_fields_and_spare_the_screen_layer() {
    let shift = Some(Shift { by: vec2(10.0, 6.0) });
    let picture = picture(game([Eye { rotate: Some(Rotate), shift, ..eye() }]));
    assert_eq!(picture.bounds(|pixel| pixel[1] > 0), rect(8.0, -8.0, 12.0, -4.0));
    assert_near(picture.at(10.0, -6.0), [0, 128, 0, 255]);
    assert_eq!(picture.count(RED), 8);
}

#[test]
fn the_whole_screen_is_processed_once_with_or_without_a_camera_but_not_in_photo_mode() {
    for eye in [eye(), Eye::default()] {
        let mut registry =
            game([Eye { rotate: Some(Rotate), whole_screen: Some(WholeScreen), ..eye }]);
        let mut runner = start(&mut registry);
        assert_eq!(frame(&mut runner).count(GREEN), 24);
        let free = Some((Camera2d::default(), Vec2::ZERO.into()));
        runner.registry_mut().extra_of_mut::<Canvas>().unwrap().set_free_camera(free);
        assert_eq!(frame(&mut runner).count(RED), 24);
    }
}

#[test]
fn a_pass_keeps_to_its_cameras_viewport_in_2d_and_3d() {
    let [left, right] = [0.0, 0.5].map(|x| Rect::new(vec2(x, 0.0), vec2(x + 0.5, 1.0)));
    let flat =
        |viewport| Eye { camera: Some(Camera2d::default().with_viewport(viewport)), ..eye() };
    let split = picture(game([flat(left), Eye { rotate: Some(Rotate), ..flat(right) }]));
    assert_eq!([split.at(-16.0, 0.0), split.at(16.0, 0.0)], [RED, GREEN]);

    let camera =
        Camera3d::default().with_background(color(GREEN)).with_tone_mapping(ToneMapping::None);
    let deep = |viewport| Eye { camera_3d: Some(camera.with_viewport(viewport)), ..Eye::default() };
    let split = picture(game([Eye { rotate: Some(Rotate), ..deep(left) }, deep(right)]));
    assert_eq!([-16.0, 0.0, 16.0].map(|x| split.at(x, 0.0)), [BLUE, RED, GREEN]);
}

#[test]
fn a_cameras_image_is_processed_upright_and_stays_transparent() {
    let (target, shift) =
        (Some(CameraTarget::new("map", 20, 20)), Some(Shift { by: Vec2::Y * 6.0 }));
    let mut registry = game([Eye { target, shift, ..eye() }]);
    registry.add(Monitor(Transform2d::at(Vec2::X * 22.0), Sprite::new("map")));
    registry.extra_of_mut::<Canvas>().unwrap().set_background(color(BLUE));
    let picture = picture(registry);
    assert_eq!([picture.at(22.0, -6.0), picture.at(22.0, 6.0)], [RED, BLUE]);
}

#[test]
fn bloom_spreads_only_what_is_bright() {
    let bloom = Some(Bloom::default().with_radius(0.15));
    let glowing = picture(game([Eye { bloom, ..eye() }]));
    let [near, far] = [4.0, 25.0].map(|x| glowing.at(x, 0.0));
    assert!(near[0] > 8 && near[1] == 0 && far == BLACK, "{near:?}, {far:?}");
    let dim = on_grey(Eye { bloom: bloom.map(|it| it.with_threshold(0.9)), ..eye() });
    assert_eq!(dim.at(25.0, 0.0), [100, 100, 100, 255]);
}

#[test]
fn a_vignette_colors_the_corners_and_not_the_middle() {
    let vignette = Some(Vignette::default().with_strength(1.0).with_color(color(BLUE)));
    let picture = on_grey(Eye { vignette, ..eye() });
    assert_eq!([picture.at(0.0, 0.0), picture.at(8.0, 0.0)], [RED, [100, 100, 100, 255]]);
    assert_near(picture.at(-31.5, -31.5), BLUE);
}

#[test]
fn each_setting_of_a_grade_has_its_effect() {
    let grade = ColorGrade::default();
    let graded = |grade| {
        let picture = on_grey(Eye { grade: Some(grade), ..eye() });
        [picture.at(0.0, 0.0), picture.at(9.0, 0.0)]
    };
    assert_eq!(graded(grade), [RED, [100, 100, 100, 255]]);
    assert_near(graded(grade.with_saturation(0.0))[0], [54, 54, 54, 255]);
    assert_near(graded(grade.with_contrast(2.0))[1], [72, 72, 72, 255]);
    assert_near(graded(grade.with_exposure(1.0))[1], [137, 137, 137, 255]);
    assert_eq!(graded(grade.with_tint(color(GREEN))), [BLACK, [0, 100, 0, 255]]);
}

#[test]
fn a_crt_has_its_lines_and_dark_corners_and_keeps_the_brightness() {
    let picture = on_grey(Eye { crt: Some(Crt::default().with_lines(8.0)), ..eye() });
    let column: Vec<_> = (0..64).map(|y| picture.pixel(24, y)[1]).collect();
    let peaks = column.windows(3).filter(|it| it[0] < it[1] && it[1] >= it[2]).count();
    assert_eq!((peaks, picture.pixel(0, 0)), (8, BLACK));
    let middle = (8..56).flat_map(|y| (6..24).map(move |x| (x, y)));
    let mean = middle.map(|(x, y)| f32::from(picture.pixel(x, y)[1])).sum::<f32>() / (48.0 * 18.0);
    assert!((90.0..105.0).contains(&mean), "{mean}");
}

#[test]
fn passes_over_the_screen_keep_their_order_when_another_row_goes() {
    let screen = || Eye { whole_screen: Some(WholeScreen), ..Eye::default() };
    let mut registry = game([]);
    let first = registry.add(screen());
    registry.add(Eye { rotate: Some(Rotate), ..screen() });
    registry.add(Eye { shift: Some(Shift { by: Vec2::ZERO }), ..screen() });
    registry.remove(first);
    // Red turns to green, which the second pass then halves.
    assert_near(picture(registry).at(0.0, 0.0), [0, 128, 0, 255]);
}
