//! The light of an `Environment`.

use std::f32::consts::{FRAC_PI_2, PI};

use super::*;
use crate::panorama_files::{FILE, hdr, provide};

/// Each axis has its own channel, which is bright on the positive side.
fn by_direction(direction: Vec3) -> Vec3 {
    direction * 0.4 + 0.5
}

fn surrounded(file: &[u8]) -> (Registry<Space>, Handle<Around>, tempfile::TempDir) {
    let mut registry = space();
    let folder = provide(&assets(&registry), file);
    let around = registry.add(Around(Environment::new(FILE)));
    (registry, around, folder)
}

fn ball(material: Material) -> Thing {
    Thing(Transform3d::IDENTITY, Mesh::sphere(30.0), material)
}

#[track_caller]
fn assert_about(found: Pixel, light: Vec3) {
    let is_near = found.iter().zip(shown(light)).all(|(a, b)| a.abs_diff(b) <= 7);
    assert!(is_near, "found {found:?}, expected {:?}", shown(light));
}

#[test]
fn the_background_and_a_mirror_show_each_direction_and_turn_together() {
    let (mut registry, around, _folder) = surrounded(&hdr(512, by_direction));
    let mirror = matt(WHITE).with_metallic(1.0).with_roughness(0.0);
    registry.add(card(Vec3::X * 20.0, Vec2::splat(8.0), mirror));
    let mut runner = start(&mut registry);
    for (rotation, intensity) in [(0.0, 1.0), (FRAC_PI_2, 0.5), (-7.0, 1.0)] {
        let turned = Environment::new(FILE).with_rotation(rotation).with_intensity(intensity);
        runner.registry_mut().with_mut(around, |it| it.0 = turned).unwrap();
        let picture = frame(&mut runner);
        let light = |way: Vec3| by_direction(Quat::from_rotation_y(-rotation) * way) * intensity;
        assert_about(picture.at(0.0, 0.0), light(Vec3::NEG_Z));
        assert_about(picture.at(-31.5, 31.5), light(vec3(-0.4, 0.4, -1.0).normalize()));
        assert_about(picture.at(20.0, 0.0), light(Vec3::Z));
    }
}

#[test]
fn a_white_ball_of_any_material_vanishes_in_even_light() {
    let (mut registry, _, _folder) = surrounded(&hdr(16, |_| Vec3::splat(0.5)));
    let thing = registry.add(ball(matt(WHITE)));
    let mut runner = start(&mut registry);
    for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.1), (1.0, 0.0), (1.0, 0.55), (1.0, 1.0)] {
        let material = matt(WHITE).with_metallic(metallic).with_roughness(roughness);
        runner.registry_mut().with_mut(thing, |it| it.2 = material).unwrap();
        frame(&mut runner).pixels().iter().for_each(|&it| assert_near(it, grey(0.5)));
    }
}

/// A matt ball in a black panorama, with a sun of four pixels where the picture wraps.
pub(super) fn sunlit_ball() -> Image {
    let texel = 2.0 * PI / 1024.0;
    // As bright as a directional light of 0.8.
    let radiance = 0.8 * PI / (4.0 * texel * texel);
    let sun = |way: Vec3| Vec3::splat(if way.distance(Vec3::Z) < texel { radiance } else { 0.0 });
    let (mut registry, _, _folder) = surrounded(&hdr(1024, sun));
    registry.add(ball(matt(WHITE)));
    render(&mut registry)
}

#[test]
fn a_tiny_sun_lights_a_ball_as_a_directional_light_does() {
    let picture = sunlit_ball();
    for point in [vec2(0.5, 0.5), vec2(-0.5, 20.5), vec2(24.5, 0.5), vec2(-15.5, -15.5)] {
        let cosine = (1.0 - point.length_squared() / 900.0).sqrt();
        assert_about(picture.at(point.x, point.y), Vec3::splat(0.8 * cosine));
    }
}

#[test]
fn a_reflection_spreads_as_roughness_grows() {
    let window = |way: Vec3| Vec3::splat(if way.z > 0.98 { 1.0 } else { 0.0 });
    let (mut registry, _, _folder) = surrounded(&hdr(256, window));
    let thing = registry.add(ball(matt(WHITE)));
    let mut runner = start(&mut registry);
    let lit = [0.0, 0.2, 0.3, 0.45].map(|roughness| {
        let material = matt(WHITE).with_metallic(1.0).with_roughness(roughness);
        runner.registry_mut().with_mut(thing, |it| it.2 = material).unwrap();
        frame(&mut runner).pixels().iter().filter(|it| it[0] > 15).count()
    });
    assert!(lit[0] > 20 && lit.is_sorted_by(|a, b| a < b), "{lit:?}");
}

#[test]
fn without_its_background_a_panorama_lights_the_scene_in_front_of_the_sky() {
    let (mut registry, around, _folder) = surrounded(&hdr(16, |_| Vec3::X));
    registry.with_mut(around, |it| it.0.background = false).unwrap();
    registry.add(ball(matt(WHITE)));
    registry.add(Outdoors(Sky::new(Color::BLUE, Color::BLUE, Color::BLUE)));
    let picture = render(&mut registry);
    assert_near(picture.at(0.0, 0.0), RED);
    assert_near(picture.at(31.0, 31.0), BLUE);
}

#[test]
fn a_panorama_is_uploaded_once_for_each_version_and_survives_bad_numbers() {
    let (mut registry, around, folder) = surrounded(&hdr(16, |_| Vec3::X));
    let (assets, mut runner) = (assets(&registry), start(&mut registry));
    let mut see = |change: fn(&mut Environment)| {
        runner.registry_mut().with_mut(around, |it| change(&mut it.0)).unwrap();
        runner.step(STEP).unwrap();
        let uploads = canvas(&mut runner).stats().uploads;
        (runner.screenshot().unwrap().at(0.0, 0.0), uploads)
    };
    assert_eq!([see(|_| {}), see(|it| it.rotation = f32::NAN)], [(RED, 1), (RED, 0)]);
    std::fs::write(folder.path().join(FILE.path()), hdr(16, |_| Vec3::Y)).unwrap();
    assets.reload(&FILE);
    assert_eq!(see(|_| {}).0, GREEN);
    assert_eq!(see(|it| it.intensity = f32::INFINITY).0, GREEN);
    assert_eq!(see(|it| it.intensity = f32::NAN).0, BLACK);
}
