//! Where shadows fall, and where they don't.

use super::*;

/// Small maps, since a software driver clears them slowly.
fn shadows() -> Shadows {
    Shadows::default().with_distance(200.0).with_cascades(1).with_resolution(512).with_softness(1.0)
}

fn casting(color: Color, shadows: Shadows) -> DirectionalLight {
    DirectionalLight::new(color, 1.0).with_shadows(shadows)
}

/// A white wall, and a square of 8 m that hangs 16 m in front of its middle.
fn hanging(material: Material) -> Registry<Space> {
    let mut registry = space();
    registry.add(wall(matt(WHITE)));
    registry.add(card(Vec3::Z * 16.0, Vec2::splat(8.0), material));
    registry
}

const FROM_LEFT: Vec3 = vec3(-1.0, 0.5, 1.0);

fn is_dark(pixel: Pixel) -> bool {
    pixel[0] < grey(on_matt_white(FROM_LEFT) / 2.0)[0]
}

#[test]
fn a_shadow_falls_where_geometry_says() {
    for cascades in [1, 4] {
        let mut registry = hanging(unlit(WHITE));
        registry.add(sun(FROM_LEFT, casting(Color::WHITE, shadows().with_cascades(cascades))));
        let picture = render(&mut registry);
        let found = picture.bounds(is_dark).unwrap();
        let expected = Rect::around(vec2(16.0, -8.0), Vec2::splat(8.0));
        assert!(
            (found.min - expected.min).abs().max((found.max - expected.max).abs()).max_element()
                <= 1.0,
            "{found:?}"
        );
        assert_eq!(picture.at(16.0, -8.0), BLACK);
        assert_near(picture.at(-16.0, 8.0), grey(on_matt_white(FROM_LEFT)));
    }
}

#[test]
fn three_coloured_lights_give_three_coloured_shadows() {
    let mut registry = hanging(unlit(BLACK));
    let ways = [Vec2::X, vec2(-0.6, 0.8), vec2(-0.6, -0.8)];
    let lights = ways.into_iter().zip([Color::RED, Color::GREEN, Color::BLUE]);
    for ((way, color), resolution) in lights.zip([512, 256, 300]) {
        registry.add(sun(way.extend(1.0), casting(color, shadows().with_resolution(resolution))));
    }
    let (picture, lit) = (render(&mut registry), on_matt_white(vec3(1.0, 0.0, 1.0)));
    assert_near(picture.at(25.0, 25.0), grey(lit));
    for (way, missing) in ways.into_iter().zip(Vec3::AXES) {
        assert_near(picture.at(way.x * -16.0, way.y * -16.0), shown((1.0 - missing) * lit));
    }
}

#[test]
fn softness_widens_the_edge_and_keeps_the_amount_of_shade() {
    let edge = |softness| {
        let mut registry = hanging(unlit(WHITE));
        registry.add(sun(FROM_LEFT, casting(Color::WHITE, shadows().with_softness(softness))));
        let picture = render(&mut registry);
        let lit = picture.at(-16.0, 8.0)[0];
        let partly = picture.pixels().iter().filter(|it| (1..lit - 1).contains(&it[0])).count();
        let shade = |it: &Pixel| 1.0 - (f32::from(it[0].min(lit)) / f32::from(lit)).powf(2.2);
        (partly, picture.pixels().iter().map(shade).sum::<f32>())
    };
    let ((hard, _), (soft, shade)) = (edge(0.0), edge(5.0));
    assert!(hard < 50 && soft > 3 * hard, "{hard}, {soft}");
    assert!((shade - 64.0).abs() < 6.0, "{shade}");
}

#[test]
fn nothing_convex_shadows_itself() {
    for (from, softness) in
        [(vec3(1.0, 0.3, 0.15), 1.5), (vec3(1.0, 1.0, 1.0), 8.0), (Vec3::Z, 0.0)]
    {
        for ball in [false, true] {
            let [plain, shadowed] =
                [None, Some(shadows().with_softness(softness))].map(|shadows| {
                    let (mut registry, mut light) = (space(), DirectionalLight::default());
                    light.shadows = shadows;
                    registry.add(sun(from, light));
                    let round = Thing(Transform3d::default(), Mesh::sphere(30.0), matt(WHITE));
                    registry.add(if ball { round } else { wall(matt(WHITE)) });
                    render(&mut registry)
                });
            // Where a ball turns from the light, its facets do shade one another.
            for (plain, shadowed) in plain.pixels().iter().zip(shadowed.pixels()) {
                assert!(
                    plain[0].abs_diff(shadowed[0]) <= 2 || ball && plain[0] < 120,
                    "{from}, {ball}: {plain:?} became {shadowed:?}"
                );
            }
        }
    }
}

#[test]
fn a_shadow_starts_at_the_foot_of_what_casts_it_near_and_far() {
    for distance in [4.0, 12.0, 40.0] {
        let mut registry = Registry::<Space>::default();
        let camera = Camera3d::perspective(4.0 / distance).with_tone_mapping(ToneMapping::None);
        registry.add(Eye(Transform3d::at(Vec3::Z * distance), camera.with_antialiasing(false)));
        registry.add(wall(matt(WHITE)));
        registry.add(Thing(Transform3d::at(vec3(-0.5, 0.0, 0.5)), Mesh::cube(1.0), matt(WHITE)));
        registry.add(sun(vec3(-1.0, 0.0, 1.0), casting(Color::WHITE, Shadows::default())));
        // A metre is 16 pixels.
        let picture = render(&mut registry);
        assert_eq!([0.5, 6.5, 11.5].map(|x| picture.at(x, 0.5)), [BLACK; 3], "from {distance}");
        assert!(!is_dark(picture.at(17.5, 0.5)) && !is_dark(picture.at(-0.5, 0.5)));
    }
}

#[test]
fn shadows_end_at_their_distance() {
    let mut registry = hanging(unlit(WHITE));
    registry.add(sun(FROM_LEFT, casting(Color::WHITE, shadows().with_distance(95.0))));
    assert_eq!(render(&mut registry).bounds(is_dark), None);
}

#[test]
fn light_passes_through_holes_and_what_casts_no_shadow() {
    let shadow_of = |material: &dyn Fn(Material) -> Material| {
        let mut registry = space();
        let map = assets(&registry).insert("half", image(&[[WHITE, [255, 255, 255, 0]]]));
        let half = unlit(WHITE).with_color_map(map).with_filter(Filter::Nearest);
        registry.add(wall(matt(WHITE)));
        registry.add(card(Vec3::Z * 16.0, Vec2::splat(8.0), material(half)));
        registry.add(sun(FROM_LEFT, casting(Color::WHITE, shadows())));
        let picture = render(&mut registry);
        [14.0, 18.0].map(|x| is_dark(picture.at(x, -8.0)))
    };
    assert_eq!(shadow_of(&|it| it), [true, true]);
    assert_eq!(shadow_of(&|it| it.with_alpha_mode(AlphaMode::Mask(0.5))), [true, false]);
    assert_eq!(shadow_of(&|it| it.with_alpha_mode(AlphaMode::Blend)), [true, false]);
    assert_eq!(shadow_of(&|it| it.with_casts_shadow(false)), [false, false]);
}
