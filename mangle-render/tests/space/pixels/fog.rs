//! What fog hides.

use super::*;
use crate::panorama_files::{FILE, hdr, provide};

fn blue_fog(visibility: f32) -> Fog {
    Fog::new(visibility).with_color(Color::BLUE)
}

/// Red, seen through blue fog of so many visibilities.
fn through(visibilities: f32) -> Pixel {
    shown(Vec3::Z.lerp(Vec3::X, (-3.0 * visibilities).exp()))
}

pub(super) fn red_wall_in(fog: Fog) -> Image {
    let mut registry = space();
    registry.add(wall(unlit(RED)));
    registry.add(Mist(fog));
    render(&mut registry)
}

fn looking(from: Vec3, to: Vec3) -> Registry<Space> {
    let mut registry = Registry::<Space>::default();
    let camera = Camera3d::default().with_tone_mapping(ToneMapping::None).with_antialiasing(false);
    registry.add(Eye(Transform3d::at(from).looking_at(to, Vec3::Y), camera));
    registry
}

#[test]
fn fog_thickens_with_distance_from_its_start_on_every_kind_of_surface() {
    let mut registry = space();
    registry.add(Mist(blue_fog(200.0).with_start(20.0)));
    registry.add(Glow(AmbientLight::new(Color::WHITE, 1.0)));
    let blended = unlit(RED).with_alpha_mode(AlphaMode::Blend);
    let cases = [(10.0, unlit(RED)), (50.0, unlit(RED)), (120.0, matt(RED)), (70.0, blended)];
    for (index, (distance, material)) in cases.iter().enumerate() {
        let mut strip = strip(index, material.clone());
        strip.0.position.z = 100.0 - distance;
        registry.add(strip);
    }
    let picture = render(&mut registry);
    for (index, (distance, _)) in cases.iter().enumerate() {
        assert_near(in_strip(&picture, index), through((distance - 20.0).max(0.0) / 200.0));
    }
    assert_eq!(in_strip(&picture, 7), BLUE);
}

#[test]
fn fog_thins_above_its_top_on_level_and_slanted_rays() {
    let fog = blue_fog(100.0).with_top(-10.0).with_fade(20.0);
    let density = |y: f32| (-3.0 * (y + 10.0).max(0.0) / 20.0).exp();
    let picture = red_wall_in(fog);
    for y in [-25.5, -9.5, 0.5, 20.5] {
        assert_near(picture.at(0.0, y), through(density(y)));
    }
    for (from, to) in [(30.0, -30.0), (-25.0, 10.0), (5.0, 5.01)] {
        let (from, to) = (vec3(0.0, from, 40.0), vec3(0.0, to, 0.0));
        let mut registry = Registry::<Space>::default();
        registry.add(Eye(Transform3d::at(from).looking_at(to, Vec3::Y), exact_camera(0.1)));
        registry.add(wall(unlit(RED)));
        registry.add(Mist(fog));
        let steps = (0..1000).map(|step| density(from.lerp(to, step as f32 / 999.0).y) / 1000.0);
        let expected = through(steps.sum::<f32>() * from.distance(to) / 100.0);
        assert_near(render(&mut registry).at(0.0, 0.0), expected);
    }
}

#[test]
fn fog_of_no_colour_hides_a_far_wall_against_the_sky_a_panorama_or_the_background() {
    for behind in ["sky", "panorama", "background"] {
        let mut registry = looking(Vec3::ZERO, Vec3::NEG_Z);
        let _folder = provide(&assets(&registry), &hdr(64, |way| way * 0.3 + 0.4));
        match behind {
            "sky" => _ = registry.add(Outdoors(Sky::default())),
            "panorama" => _ = registry.add(Around(Environment::new(FILE))),
            _ => registry.each::<&mut Camera3d>(|it| it.background = Some(Color::GREEN)),
        }
        registry.add(Mist(Fog::new(50.0)));
        let empty = render(&mut registry);
        registry.add(card(Vec3::NEG_Z * 200.0, Vec2::splat(60.0), unlit(RED)));
        let picture = render(&mut registry);
        assert!(empty.at(0.0, -10.0)[1] > 150, "{behind}");
        // Above the horizon, the panorama gets sharper than the fog.
        let pairs = picture.pixels().iter().zip(empty.pixels());
        pairs
            .skip(if behind == "panorama" { 64 * 28 } else { 0 })
            .for_each(|(a, b)| assert_near(*a, *b));
    }
}

#[test]
fn a_panoramas_sun_doesnt_whiten_the_fog() {
    let sunny = |way: Vec3| Vec3::splat(if way.z < -0.9995 { 1000.0 } else { 0.2 });
    let mut registry = looking(Vec3::ZERO, Vec3::NEG_Z);
    let _folder = provide(&assets(&registry), &hdr(256, sunny));
    registry.add(Around(Environment::new(FILE)));
    registry.add(Mist(Fog::default()));
    let fog = render(&mut registry).at(0.0, -10.0);
    assert!((grey(0.2)[0]..grey(0.3)[0]).contains(&fog[0]), "{fog:?}");
}

#[test]
fn coloured_fog_meets_the_sky_at_the_horizon_and_clears_above_it() {
    for fog in [blue_fog(200.0), blue_fog(200.0).with_top(0.0).with_fade(3.0)] {
        let mut registry = looking(Vec3::ZERO, Vec3::NEG_Z);
        registry.add(Outdoors(Sky::new(Color::RED, Color::RED, Color::RED)));
        registry.add(Mist(fog));
        let picture = render(&mut registry);
        let reds = Vec::from_iter((-4..32).map(|y| picture.at(0.0, y as f32 + 0.5)[0]));
        assert!(reds.is_sorted() && reds[3] == 0 && reds[4] < 100 && reds[35] > 245, "{reds:?}");
    }
}

#[test]
fn what_water_shows_is_fogged_once_for_the_whole_way() {
    let seen = |from: Vec3, thing: Thing, fog: Fog| {
        let mut registry = looking(from, Vec3::ZERO);
        let water = Water::default().with_steepness(0.0).with_clarity(1e6).with_color(Color::BLACK);
        registry.add(Pond(Transform3d::IDENTITY.with_scale(Vec3::splat(50.0)), water));
        registry.add(thing);
        registry.add(Mist(fog.with_color(Color::BLACK)));
        (f32::from(render(&mut registry).at(0.0, 0.0)[0]) / 255.0).powf(2.2)
    };
    let bed = || Thing(Transform3d::at(Vec3::NEG_Y), Mesh::plane(Vec2::splat(99.0)), unlit(RED));
    let cliff = || card(Vec3::NEG_Z * 10.0, Vec2::splat(20.0), unlit(RED));
    let cases: [(_, fn() -> _, f32); 2] =
        [(vec3(0.0, 30.0, 0.1), bed, 31.0), (vec3(0.0, 3.0, 30.0), cliff, 40.0)];
    for (from, thing, length) in cases {
        let left = seen(from, thing(), Fog::new(120.0)) / seen(from, thing(), Fog::new(0.0));
        assert!((left - (-3.0 * length / 120.0).exp()).abs() < 0.03, "{left} from {from}");
    }
}

#[test]
fn bad_numbers_give_no_fog_or_plain_fog() {
    for visibility in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(red_wall_in(blue_fog(visibility)).count(RED), 64 * 64);
    }
    let fog = blue_fog(100.0);
    for fog in [fog.with_start(f32::NAN), fog.with_top(f32::NAN), fog.with_top(f32::INFINITY)] {
        assert_near(red_wall_in(fog).at(0.0, 0.0), through(1.0));
    }
    let sharp = red_wall_in(fog.with_top(0.0).with_fade(0.0));
    assert_near(sharp.at(0.0, -0.5), through(1.0));
    assert_eq!(sharp.at(0.0, 0.5), RED);
}

#[test]
fn a_fog_that_is_off_leaves_another_on() {
    let mut registry = space();
    registry.add(wall(unlit(RED)));
    registry.extend([Mist(blue_fog(200.0)), Mist(blue_fog(0.0))]);
    assert_eq!(render(&mut registry).at(0.0, 0.0), red_wall_in(blue_fog(200.0)).at(0.0, 0.0));
}
