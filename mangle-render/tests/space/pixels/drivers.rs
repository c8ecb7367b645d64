//! The same pictures on lesser drivers. Each test runs itself again as a child.

use std::collections::HashSet;
use std::process::Command;
use std::{env, thread};

use super::*;

/// Set in a child, to where its picture goes.
const PICTURE: &str = "MANGLE_TEST_PICTURE";

const ES_3: [(&str, &str); 2] =
    [("MESA_GL_VERSION_OVERRIDE", "2.1"), ("MESA_GLES_VERSION_OVERRIDE", "3.0")];

/// What `draw` gives with these variables set. In the child it gives `None`.
pub(super) fn drawn_with(
    variables: &[(&str, &str)],
    draw: impl FnOnce() -> Image,
) -> Option<Image> {
    if let Some(path) = env::var_os(PICTURE) {
        draw().save(path).unwrap();
        return None;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.png");
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([thread::current().name().unwrap(), "--exact", "--nocapture"]);
    // Only Mesa can pretend to be old, so keep any other driver out.
    command.env("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json");
    command.env(PICTURE, &path).env("RUST_LOG", "info").envs(ES_3).envs(variables.iter().copied());
    let output = command.output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && log.contains("trying OpenGL ES 3"), "{log}");
    let picture = image::open(path).unwrap().into_rgba8();
    Image::from_pixels(SIDE, SIDE, picture.as_chunks().0.to_vec())
}

/// With each kind of light, map and alpha. At this brightness nothing is brighter than white.
fn everything(brightness: f32) -> Image {
    let mut registry = Registry::<Space>::default();
    let above = Transform3d::at(vec3(0.0, 3.0, 6.0)).looking_at(Vec3::ZERO, Vec3::Y);
    registry.add(Eye(above, Camera3d::default().with_bloom(0.3)));
    registry.add(Outdoors(Sky::default().with_intensity(0.4)));
    let shadows = Shadows::default().with_distance(15.0).with_resolution(256).with_cascades(2);
    registry.add(sun(
        vec3(2.0, 3.0, 1.0),
        DirectionalLight::new(Color::WHITE, 0.5).with_shadows(shadows),
    ));
    let red = PointLight::new(Color::RED, 0.3).with_shadows(shadows);
    registry.add(Lamp(Transform3d::at(vec3(-2.0, 1.0, 2.0)), red));
    let map = assets(&registry).insert("map", image(&[[[128, 160, 240, 255], [160, 128, 240, 0]]]));
    let patterned = matt(WHITE)
        .with_color_map(map.clone())
        .with_normal_map(map.clone())
        .with_metallic_roughness_map(map.clone())
        .with_occlusion_map(map.clone())
        .with_emissive_map(map)
        .with_filter(Filter::Nearest)
        .with_alpha_mode(AlphaMode::Mask(0.5));
    let lamp = unlit(BLACK).with_emissive(Color::YELLOW).with_emissive_strength(brightness);
    for (place, mesh, material) in [
        (Vec3::NEG_Y * 0.5, Mesh::plane(Vec2::splat(7.0)), matt(GREY)),
        (Vec3::ZERO, Mesh::cube(1.0), patterned),
        (Vec3::X * 1.5, Mesh::sphere(0.5), lamp),
        (Vec3::NEG_X * 1.5, Mesh::cube(1.0), unlit(GREEN).with_wireframe(true)),
        (Vec3::Z * 1.5, Mesh::cone(0.5, 1.0), unlit([0, 0, 255, 100])),
    ] {
        registry.add(Thing(Transform3d::at(place), mesh, material));
    }
    render(&mut registry)
}

fn differences(a: &Image, b: &Image) -> impl Iterator<Item = u8> {
    a.pixels().as_flattened().iter().zip(b.pixels().as_flattened()).map(|(a, b)| a.abs_diff(*b))
}

#[test]
fn opengl_es_draws_the_same_picture() {
    let Some(es) = drawn_with(&[], || everything(6.0)) else { return };
    assert_eq!(differences(&es, &everything(6.0)).max(), Some(0));
    assert!(es.count(BLACK) == 0 && es.count(es.at(0.0, 0.0)) < 100, "it is a picture");
}

#[test]
fn opengl_es_lights_with_a_panorama_alike() {
    let Some(es) = drawn_with(&[], panoramas::sunlit_ball) else { return };
    assert_eq!(differences(&es, &panoramas::sunlit_ball()).max(), Some(0));
}

#[test]
fn opengl_es_draws_fog_alike() {
    let draw = || fog::red_wall_in(Fog::new(100.0).with_color(Color::BLUE).with_top(0.0));
    let Some(es) = drawn_with(&[], draw) else { return };
    assert_eq!(differences(&es, &draw()).max(), Some(0));
}

#[test]
fn without_float_targets_what_is_darker_than_white_looks_the_same() {
    let bytes_only =
        ("MESA_EXTENSION_OVERRIDE", "-GL_EXT_color_buffer_float -GL_EXT_color_buffer_half_float");
    let Some(es) = drawn_with(&[bytes_only], || everything(6.0)) else { return };
    let worst = differences(&es, &everything(1.0)).max().unwrap();
    assert!(worst <= 4, "{worst}");
}

#[test]
fn edges_are_smoothed_without_multisampling_too() {
    let draw = || post_process::slanted_square(true);
    let Some(smoothed) = drawn_with(&[("GALLIUM_DRIVER", "softpipe")], draw) else { return };
    let blended = post_process::blended_pixels(&smoothed);
    assert!((60..300).contains(&blended), "{blended}");
    let shades: HashSet<_> = smoothed.pixels().iter().collect();
    assert!(shades.len() > 5, "four samples would give five shades, and these are {shades:?}");
}
