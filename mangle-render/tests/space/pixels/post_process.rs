//! Exposure, tone mapping, bloom and antialiasing.

use super::*;

fn glowing(light: f32) -> Material {
    unlit(BLACK).with_emissive(Color::WHITE).with_emissive_strength(light)
}

const LIGHTS: [f32; 8] = [0.0, 0.02, 0.18, 0.5, 1.0, 2.0, 8.0, 1000.0];

fn scale_of_greys(camera: Camera3d) -> [Pixel; 8] {
    let mut registry = seen_by(camera);
    for (index, light) in LIGHTS.into_iter().enumerate() {
        registry.add(strip(index, glowing(light)));
    }
    let picture = render(&mut registry);
    std::array::from_fn(|index| in_strip(&picture, index))
}

#[test]
fn exposure_multiplies_light_that_is_brighter_than_white_too() {
    for exposure in [0.1, 2.0] {
        let found = scale_of_greys(front_camera().with_exposure(exposure));
        found
            .into_iter()
            .zip(LIGHTS)
            .for_each(|(it, light)| assert_near(it, grey(light * exposure)));
    }
}

#[test]
fn aces_keeps_middle_grey_and_rolls_off_towards_white() {
    let curve =
        |x: f32| (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081);
    let found = scale_of_greys(front_camera().with_tone_mapping(ToneMapping::Aces));
    for (pixel, light) in found.into_iter().zip(LIGHTS) {
        assert_near(pixel, grey(curve(light * 1.462).max(0.0)));
    }
    assert_eq!([found[0], found[2], found[7]], [BLACK, grey(0.18), WHITE]);
    assert!(found.is_sorted_by(|darker, lighter| darker[0] < lighter[0]));
}

fn bloomed(bloom: f32, material: Material) -> Image {
    let mut registry = seen_by(front_camera().with_bloom(bloom));
    registry.add(card(Vec3::ZERO, Vec2::splat(8.0), material));
    render(&mut registry)
}

#[test]
fn only_what_is_brighter_than_white_blooms() {
    assert_eq!(bloomed(0.0, glowing(8.0)).count(BLACK), 64 * 64 - 64);
    assert!(bloomed(1.0, glowing(0.9)) == bloomed(0.0, glowing(0.9)));

    let [weak, strong] = [0.1, 0.5].map(|bloom| bloomed(bloom, glowing(8.0)));
    let halo = [5.5, 8.5, 12.5, 20.5].map(|x| strong.at(x, 0.5)[0]);
    assert!(halo.is_sorted_by(|near, far| near > far) && halo[2] > 10, "{halo:?}");
    assert!((1..halo[1]).contains(&weak.at(8.5, 0.5)[0]));
    for (x, y) in [(-8.5, 0.5), (0.5, 8.5), (0.5, -8.5)] {
        assert_near(strong.at(x, y), strong.at(8.5, 0.5));
    }
}

#[test]
fn one_blinding_pixel_lights_only_its_neighbourhood() {
    for strength in [1e4, f32::INFINITY, f32::NAN] {
        let mut registry = seen_by(front_camera().with_bloom(0.3));
        registry.add(wall(unlit(GREY)));
        registry.add(card(vec3(0.5, 0.5, 1.0), Vec2::ONE, glowing(strength)));
        let broken = matt(WHITE).with_roughness(f32::NAN).with_metallic(f32::NAN);
        registry.add(card(vec3(2.5, 0.5, 1.0), Vec2::ONE, broken));
        let picture = render(&mut registry);
        assert!(picture.count(WHITE) < 120, "{strength}: {}", picture.count(WHITE));
        assert!(picture.pixels().iter().filter(|it| it[0] < GREY[0]).count() <= 2, "{strength}");
        assert_near(picture.at(30.0, 30.0), GREY);
    }
}

pub(super) fn blended_pixels(picture: &Image) -> usize {
    picture.pixels().len() - picture.count(BLACK) - picture.count(WHITE)
}

pub(super) fn slanted_square(antialiasing: bool) -> Image {
    let mut registry = seen_by(front_camera().with_antialiasing(antialiasing));
    let turned = Transform3d::default().with_rotation(Quat::from_rotation_z(0.3));
    registry.add(Thing(turned, Mesh::cube(30.0), unlit(WHITE)));
    render(&mut registry)
}

#[test]
fn antialiasing_blends_only_the_edges() {
    assert_eq!(blended_pixels(&slanted_square(false)), 0);
    let smoothed = blended_pixels(&slanted_square(true));
    assert!((60..200).contains(&smoothed), "{smoothed}");
}

#[test]
fn the_edges_of_very_bright_things_are_smooth_too() {
    let mut registry = seen_by(front_camera().with_antialiasing(true));
    let turned = Transform3d::default().with_rotation(Quat::from_rotation_z(0.3));
    registry.add(Thing(turned, Mesh::cube(30.0), glowing(20.0)));
    registry.add(wall(unlit(BLACK)));
    let smoothed = blended_pixels(&render(&mut registry));
    assert!((50..200).contains(&smoothed), "{smoothed}");
}
