//! Images on surfaces.

use super::*;

fn mapped(map: Image, material: impl FnOnce(Asset<Image>) -> Material) -> Registry<Space> {
    let mut registry = space();
    let map = assets(&registry).insert("map", map);
    registry.add(wall(material(map)));
    registry
}

#[test]
fn a_map_is_upright_and_repeats() {
    let tiled = |map| {
        unlit(WHITE).with_color_map(map).with_filter(Filter::Nearest).with_tiling(vec2(2.0, 1.0))
    };
    let picture = render(&mut mapped(image(&[[RED, GREEN], [BLUE, WHITE]]), tiled));
    let row = |y| [-24.0, -8.0, 8.0, 24.0].map(|x| picture.at(x, y));
    assert_eq!([row(16.0), row(-16.0)], [[RED, GREEN, RED, GREEN], [BLUE, WHITE, BLUE, WHITE]]);
}

#[test]
fn fine_checks_fade_to_the_grey_that_has_their_light() {
    let checks = Image::from_fn(8, 8, |x, y| if (x + y) % 2 == 0 { WHITE } else { BLACK });
    let far = |map| unlit(WHITE).with_color_map(map).with_tiling(Vec2::splat(37.0));
    let picture = render(&mut mapped(checks, far));
    picture.pixels().iter().for_each(|&pixel| assert_near(pixel, grey(0.5)));
}

#[test]
fn stripes_stay_sharp_on_a_surface_that_is_foreshortened_along_them() {
    let stripes = Image::from_fn(64, 64, |x, _| if x / 2 % 2 == 0 { WHITE } else { BLACK });
    let squashed = |map| unlit(WHITE).with_color_map(map).with_tiling(vec2(0.5, 4.0));
    let picture = render(&mut mapped(stripes, squashed));
    let [light, dark] = [1.5, 5.5].map(|x| picture.at(x, 0.5)[0]);
    assert!(light > 220 && dark < 140, "{light}, {dark}");
}

#[test]
fn invisible_texels_lend_their_neighbours_no_colour() {
    let blended = |map| unlit(WHITE).with_color_map(map).with_alpha_mode(AlphaMode::Blend);
    let picture = render(&mut mapped(image(&[[RED, [0, 255, 0, 0]]]), blended));
    assert!(picture.pixels().iter().all(|pixel| pixel[1] == 0));
    assert_near(picture.at(0.5, 0.5), shown(Vec3::X * 15.5 / 32.0));
}

#[test]
fn a_normal_map_tilts_to_the_right_with_red_and_to_its_top_with_green() {
    let (right, up, flat) = ([218, 128, 218, 255], [128, 218, 218, 255], [128, 128, 255, 255]);
    let bumpy = |map| matt(WHITE).with_normal_map(map).with_filter(Filter::Nearest);
    for (from, cosines) in [
        (vec3(1.0, 0.0, 1.0), [1.0, 0.5, 0.707]),
        (vec3(0.0, 1.0, 1.0), [0.5, 1.0, 0.707]),
        (vec3(0.0, -1.0, 1.0), [0.5, 0.0, 0.707]),
    ] {
        let mut registry = mapped(image(&[[right, up, flat]]), bumpy);
        registry.add(sun(from, DirectionalLight::default()));
        let picture = render(&mut registry);
        for (x, cosine) in [-20.0, 0.0, 20.0].into_iter().zip(cosines) {
            assert_near(picture.at(x, 0.0), grey(cosine * 0.975));
        }
    }
}

#[test]
fn roughness_is_in_green_and_metal_in_blue_and_neither_is_srgb() {
    let finish = image(&[[[0, 128, 255, 255], [0, 255, 0, 255]]]);
    let mut registry = mapped(finish, |map| {
        matt(RED).with_metallic(1.0).with_metallic_roughness_map(map).with_filter(Filter::Nearest)
    });
    let from = vec3(0.5, 0.0, 1.0);
    registry.add(sun(from, DirectionalLight::new(Color::WHITE, 0.5)));
    let picture = render(&mut registry);
    assert_near(picture.at(-16.0, 0.0), shown(by_gltf(Vec3::X, 1.0, 0.502, from) * 0.5));
    assert_near(picture.at(16.0, 0.0), shown(by_gltf(Vec3::X, 0.0, 1.0, from) * 0.5));
}

#[test]
fn occlusion_dims_ambient_light_and_not_a_lamp() {
    let mut registry =
        mapped(image(&[[[51, 0, 0, 255]]]), |map| matt(WHITE).with_occlusion_map(map));
    registry.add(Glow(AmbientLight::new(Color::RED, 1.0)));
    registry.add(sun(Vec3::Z, DirectionalLight::new(Color::GREEN, 1.0)));
    assert_near(render(&mut registry).at(0.0, 0.0), shown(vec3(0.2, on_matt_white(Vec3::Z), 0.0)));
}

#[test]
fn an_image_that_is_too_long_for_the_driver_is_still_drawn() {
    let plain = |map| unlit(WHITE).with_color_map(map).with_filter(Filter::Nearest);
    let long = Image::from_fn(70_001, 1, |x, _| if x < 35_000 { RED } else { GREY });
    let picture = render(&mut mapped(long, plain));
    assert_near(picture.at(-16.0, 0.0), RED);
    assert_near(picture.at(16.0, 0.0), GREY);
}
