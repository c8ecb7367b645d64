//! 3D cameras that draw into images, and materials that show cameras' images.

use super::*;

#[derive(Mangle, PostProcess)]
#[shader(glsl = "vec4 shade(Pixel it) { return it.uv.y < 0.5 ? it.color.bgra : it.color; }")]
struct SwapTop;

#[derive(Mangle, Shader)]
#[shader(glsl = "
    uniform sampler2D feed;
    void surface(inout Surface it) { it.color = texture(feed, it.uv); }
")]
struct Monitor {
    feed: Asset<Image>,
}

#[derive(Mangle)]
struct Spy(Transform3d, Camera3d, CameraTarget, Option<SwapTop>, Option<Hidden>);

#[derive(Mangle)]
struct FlatSpy(Transform2d, Camera2d, CameraTarget);

#[derive(Mangle)]
struct Poster(Transform2d, Sprite);

#[derive(Mangle)]
struct Dot(Transform2d, Circle);

#[derive(Mangle)]
struct Screen(Transform3d, Mesh, Material, Monitor);

#[derive(Schema)]
#[mangle(types(Spy, FlatSpy, Poster, Dot, Screen, Thing, Eye), plugins(Render3dPlugin))]
struct Game;

const ORANGE: Pixel = [200, 120, 40, 255];
const FAR: Vec3 = vec3(500.0, 0.0, 0.0);

/// Sees an orange square at the top left of its image, and a green one at the bottom right.
fn spy(registry: &mut Registry<Game>, camera: Camera3d, pass: Option<SwapTop>) -> Handle<Spy> {
    registry.add(card(FAR + vec3(-8.0, 8.0, 0.0), Vec2::splat(16.0), unlit(ORANGE)));
    registry.add(card(FAR + vec3(8.0, -8.0, 0.0), Vec2::splat(16.0), unlit(GREEN)));
    let at = Transform3d::at(FAR + Vec3::Z * 100.0);
    registry.add(Spy(at, camera, CameraTarget::new("feed", 32, 32), pass, None))
}

fn poster() -> Poster {
    Poster(Transform2d::IDENTITY, Sprite::new("feed"))
}

fn television() -> Thing {
    card(Vec3::ZERO, Vec2::splat(32.0), unlit(WHITE).with_color_map("feed"))
}

#[track_caller]
fn assert_quarters(picture: &Image, expected: [Pixel; 3]) {
    for ((x, y), expected) in [(-8.0, 8.0), (8.0, 8.0), (8.0, -8.0)].into_iter().zip(expected) {
        assert_near(picture.at(x, y), expected);
    }
}

#[test]
fn a_sprite_a_material_and_a_shader_show_the_image_in_its_first_frame() {
    for shown_by in 0..3 {
        let mut registry = Registry::<Game>::default();
        let camera = exact_camera(32.0).with_background(color(BLUE));
        spy(&mut registry, camera.with_antialiasing(shown_by == 1), None);
        let Thing(at, mesh, _) = television();
        match shown_by {
            0 => _ = registry.add(poster()),
            1 => _ = registry.add(television()),
            _ => _ = registry.add(Screen(at, mesh, unlit(WHITE), Monitor { feed: "feed".into() })),
        }
        registry.extend((shown_by > 0).then(front_eye));
        let picture = render(&mut registry);
        assert_quarters(&picture, [ORANGE, BLUE, GREEN]);
        assert_eq!(picture.at(-24.0, 24.0), BLACK, "the camera leaves the screen alone");
    }
}

#[test]
fn the_image_is_transparent_with_no_background_and_takes_passes() {
    let mut registry = Registry::<Game>::default();
    spy(&mut registry, exact_camera(32.0), Some(SwapTop));
    registry.add(Eye(front_eye().0, front_camera().with_background(color(GREY))));
    registry.add(poster());
    assert_quarters(&render(&mut registry), [[40, 120, 200, 255], GREY, GREEN]);
}

#[test]
fn a_viewport_is_a_part_of_the_image() {
    let mut registry = Registry::<Game>::default();
    let camera = exact_camera(1.0).with_viewport(Rect::new(Vec2::splat(0.5), Vec2::ONE));
    registry.add(Spy(front_eye().0, camera, CameraTarget::new("feed", 32, 32), None, None));
    registry.add(wall(unlit(RED)));
    registry.add(poster());
    assert_eq!(render(&mut registry).bounds(|it| it == RED), rect(0.0, 0.0, 16.0, 16.0));
}

#[test]
fn a_material_follows_the_picture_and_keeps_that_of_a_hidden_camera() {
    let mut registry = Registry::<Game>::default();
    let spy = spy(&mut registry, exact_camera(32.0), None);
    registry.add(front_eye());
    registry.add(television());
    let runner = &mut start(&mut registry);
    assert_quarters(&frame(runner), [ORANGE, BLACK, GREEN]);
    for (background, hidden) in [(BLUE, None), (RED, Some(Hidden))] {
        let row = runner.registry_mut().get_mut(spy).unwrap();
        row.1.background = Some(color(background));
        *row.4 = hidden;
        assert_quarters(&frame(runner), [ORANGE, BLUE, GREEN]);
    }
}

#[test]
fn a_material_shows_a_2d_cameras_image() {
    let mut registry = Registry::<Game>::default();
    let camera = Camera2d::default().with_background(color(BLUE));
    registry.add(FlatSpy(Transform2d::at(FAR.xy()), camera, CameraTarget::new("feed", 32, 32)));
    registry.add(Dot(Transform2d::at(FAR.xy() + vec2(-8.0, 8.0)), Circle::new(5.0, color(ORANGE))));
    registry.add(front_eye());
    registry.add(television());
    assert_quarters(&render(&mut registry), [ORANGE, BLUE, BLUE]);
}

/// OpenGL ES encodes sRGB by other rules, and without multisampling another pass flips the image.
#[test]
fn lesser_drivers_show_the_image_alike() {
    let draw = || {
        let mut registry = Registry::<Game>::default();
        spy(&mut registry, exact_camera(32.0).with_antialiasing(true), None);
        registry.add(front_eye());
        registry.add(television());
        render(&mut registry)
    };
    if let Some(picture) = drivers::drawn_with(&[("GALLIUM_DRIVER", "softpipe")], draw) {
        assert_quarters(&picture, [ORANGE, BLACK, GREEN]);
    }
}
