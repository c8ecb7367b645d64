//! How much light comes back from a surface.

use super::*;

#[test]
fn a_known_grey_comes_out_at_its_srgb_value() {
    let mut registry = space();
    let map = assets(&registry).insert("grey", image(&[[GREY]]));
    registry.add(Glow(AmbientLight::new(Color::WHITE, 1.0)));
    let materials = [
        unlit(GREY),
        matt(GREY),
        matt(WHITE).with_color_map(map.clone()),
        matt(BLACK).with_emissive(color(GREY)),
        matt(BLACK).with_emissive(Color::WHITE).with_emissive_map(map),
    ];
    for (index, material) in materials.into_iter().enumerate() {
        registry.add(strip(index, material));
    }
    assert_eq!(render(&mut registry).count(GREY), 5 * 8 * 64);
}

#[test]
fn every_byte_of_an_image_survives_the_trip_through_linear_light() {
    let mut registry = space();
    let ramp =
        Image::from_fn(SIDE, SIDE, |x, y| [x * 4 + y % 4, 255 - x, y, 255].map(|it| it as u8));
    let map = assets(&registry).insert("ramp", ramp.clone());
    registry.add(wall(unlit(WHITE).with_color_map(map).with_filter(Filter::Nearest)));
    assert!(render(&mut registry) == ramp);
}

#[test]
fn a_directional_light_follows_the_formulas_of_gltf() {
    let mut random = fastrand::Rng::with_seed(7);
    for from in [Vec3::Z, vec3(0.3, 0.2, 1.0), vec3(-2.0, 1.0, 1.0), vec3(1.0, 0.0, -1.0)] {
        let mut registry = space();
        registry.add(sun(from, DirectionalLight::new(Color::WHITE, 0.8)));
        let finishes: [_; 8] =
            std::array::from_fn(|index| ([0.0, 1.0, 0.5][index % 3], 0.25 + 0.75 * random.f32()));
        let orange = vec3(0.8, 0.3, 0.05);
        for (index, (metallic, roughness)) in finishes.into_iter().enumerate() {
            let material = matt(shown(orange)).with_metallic(metallic).with_roughness(roughness);
            registry.add(strip(index, material));
        }
        let picture = render(&mut registry);
        for (index, (metallic, roughness)) in finishes.into_iter().enumerate() {
            let expected = by_gltf(orange, metallic, roughness, from) * 0.8;
            assert_near(in_strip(&picture, index), shown(expected));
        }
    }
}

#[test]
fn a_point_light_fades_with_the_square_of_the_distance_and_ends_at_its_range() {
    let mut registry = space();
    let (place, range) = (vec3(0.5, 0.5, 5.0), 25.0);
    registry.add(wall(matt(WHITE)));
    registry
        .add(Lamp(Transform3d::at(place), PointLight::new(Color::WHITE, 20.0).with_range(range)));
    let picture = render(&mut registry);
    for x in [0.5, 3.5, 8.5, 15.5, 20.5] {
        let way = place - vec3(x, 0.5, 0.0);
        let window = (1.0 - (way.length() / range).powi(4)).powi(2);
        let expected = 20.0 / way.length_squared() * window * on_matt_white(way);
        assert_near(picture.at(x, 0.5), grey(expected));
    }
    assert_eq!(picture.at(25.5, 0.5), BLACK);
}

#[test]
fn a_spot_light_is_a_point_light_that_fades_between_its_angles() {
    let mut registry = space();
    let (place, [inner, outer]) = (vec3(0.5, 0.5, 20.0), [0.2_f32, 0.7]);
    let light = SpotLight::new(Color::WHITE, 300.0)
        .with_range(1e4)
        .with_inner_angle(inner)
        .with_outer_angle(outer);
    registry.add(wall(matt(WHITE)));
    registry.add(Torch(Transform3d::at(place), light));
    // None of these lights the wall.
    registry.add(Torch(Transform3d::at(place).looking_at(place * 2.0, Vec3::Y), light));
    registry.extend(
        [0.0, f32::NAN].map(|angle| Torch(Transform3d::at(place), light.with_outer_angle(angle))),
    );
    let picture = render(&mut registry);
    for x in [0.5, 3.5, 8.5, 12.5, 15.5, 20.5] {
        let way = place - vec3(x, 0.5, 0.0);
        let cone =
            ((way.normalize().z - outer.cos()) / (inner.cos() - outer.cos())).clamp(0.0, 1.0);
        assert_near(
            picture.at(x, 0.5),
            grey(300.0 / way.length_squared() * cone * cone * on_matt_white(way)),
        );
    }
}

#[test]
fn eight_directional_lights_and_sixteen_point_lights_all_count() {
    let mut registry = space();
    registry.add(wall(matt(WHITE)));
    for _ in 0..8 {
        registry.add(sun(Vec3::Z, DirectionalLight::new(Color::RED, 0.1)));
    }
    let spots = || (0..16).map(|index| ivec2(index % 4, index / 4).as_vec2() * 16.0 - 23.5);
    for spot in spots() {
        let light = PointLight::new(Color::GREEN, 0.5).with_range(8.0);
        registry.add(Lamp(Transform3d::at(spot.extend(1.0)), light));
    }
    let picture = render(&mut registry);
    for spot in spots() {
        assert_near(
            picture.at(spot.x, spot.y),
            shown(vec3(0.8, 0.5, 0.0) * on_matt_white(Vec3::Z)),
        );
    }
}

fn under_sky(sky: Sky, material: Material) -> Image {
    let mut registry = space();
    registry.add(Outdoors(sky));
    registry.add(Thing(Transform3d::default(), Mesh::sphere(30.0), material));
    render(&mut registry)
}

const STRIPED: Sky = Sky::new(Color::BLUE, Color::GREEN, Color::RED);

#[test]
fn the_sky_lies_behind_everything_and_turns_with_the_camera() {
    for (towards, expected) in [(Vec3::Y, BLUE), (Vec3::NEG_Y, RED)] {
        let mut registry = Registry::<Space>::default();
        let camera = Camera3d::default().with_tone_mapping(ToneMapping::None);
        registry.add(Eye(Transform3d::default().looking_at(towards, Vec3::Z), camera));
        registry.add(Outdoors(STRIPED));
        assert_near(render(&mut registry).at(0.0, 0.0), expected);
    }
    let picture = under_sky(STRIPED, unlit(WHITE));
    assert_eq!([picture.at(0.0, 0.0), picture.at(31.5, -31.5)], [WHITE, RED]);
    let [horizon, above] = [0.5, 31.5].map(|y| picture.at(31.5, y));
    assert!(horizon[1] > 245 && horizon[2] < 50 && above[2] > 200, "{horizon:?}, {above:?}");
}

#[test]
fn a_mirror_shows_the_sky_and_the_ground_and_roughness_blurs_them() {
    let metal =
        |roughness| under_sky(STRIPED, matt(WHITE).with_metallic(1.0).with_roughness(roughness));
    let (mirror, rough) = (metal(0.0), metal(0.8));
    // At 45° it throws the eye's ray straight up, or down.
    assert!(mirror.at(0.5, 21.5)[2] > 250 && mirror.at(0.5, 21.5)[1] < 30);
    assert!(mirror.at(0.5, -21.5)[0] > 250 && mirror.at(0.5, -21.5)[1] < 30);
    let step = |picture: &Image| picture.at(0.5, -3.5)[0] - picture.at(0.5, 3.5)[0];
    assert!(step(&mirror) > 200 && step(&rough) < 70, "{}, {}", step(&mirror), step(&rough));
}

#[test]
fn a_matt_ball_takes_the_sky_from_above_and_the_ground_from_below() {
    let picture = under_sky(STRIPED, matt(WHITE));
    let [top, side, bottom] = [28.5, 0.5, -28.5].map(|y| picture.at(0.5, y));
    assert!(top[2] > 225 && top[0] < 70 && bottom[0] > 240 && bottom[2] < 50, "{top:?} {bottom:?}");
    assert!(side[0].abs_diff(grey(0.46)[0]) < 8, "half its view is the ground: {side:?}");
}

#[test]
fn white_things_under_an_even_sky_neither_gain_light_nor_lose_it() {
    let even = Sky::new(color(GREY), color(GREY), color(GREY));
    for (metallic, roughness) in [(0.0, 0.3), (1.0, 0.1), (1.0, 1.0)] {
        let picture =
            under_sky(even, matt(WHITE).with_metallic(metallic).with_roughness(roughness));
        picture.pixels().iter().for_each(|&pixel| assert_near(pixel, GREY));
    }
}
