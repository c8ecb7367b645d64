//! The shadows of point and spot lights.

use super::*;

fn shadows() -> Shadows {
    Shadows::default().with_distance(200.0).with_resolution(512)
}

fn lamp(at: Vec3, shadows: Option<Shadows>) -> Lamp {
    let mut light = PointLight::new(Color::WHITE, 300.0).with_range(200.0);
    light.shadows = shadows;
    Lamp(Transform3d::at(at), light)
}

/// A white wall, and a green square of 4 m that hangs 8 m in front of it.
fn hanging(at: Vec2) -> Registry<Space> {
    let mut registry = space();
    registry.add(wall(matt(WHITE)));
    registry.add(card(at.extend(8.0), Vec2::splat(4.0), unlit(GREEN)));
    registry
}

#[track_caller]
fn assert_shadow(picture: &Image, center: Vec2) {
    let found = picture.bounds(|it| it == BLACK).unwrap();
    let expected = Rect::around(center, Vec2::splat(8.0));
    let error = (found.min - expected.min).abs().max((found.max - expected.max).abs());
    assert!(error.max_element() <= 1.0, "{found:?}, expected {expected:?}");
}

#[test]
fn a_point_lights_shadow_falls_where_geometry_says_on_each_face_and_across_their_edges() {
    // The faces meet 16 m from the middle of the wall.
    for at in [(0, 0), (12, 0), (-12, 2), (0, 12), (3, -12), (8, 0), (-8, 8)] {
        let at = IVec2::from(at).as_vec2();
        let mut registry = hanging(at);
        registry.add(lamp(Vec3::Z * 16.0, Some(shadows().with_softness(0.0))));
        let picture = render(&mut registry);
        assert_shadow(&picture, at * 2.0);
        assert!(picture.count(BLACK) >= if at == Vec2::ZERO { 30 } else { 45 }, "a seam at {at}");
    }
}

#[test]
fn a_narrow_and_a_wide_spot_light_cast_the_same_shadow() {
    for degrees in [55_f32, 100.0] {
        let mut registry = hanging(vec2(4.0, -3.0));
        let angle = degrees.to_radians();
        let light = SpotLight::new(Color::WHITE, 300.0).with_range(200.0).with_shadows(shadows());
        let light = light.with_inner_angle(angle).with_outer_angle(angle);
        registry.add(Torch(Transform3d::at(Vec3::Z * 16.0), light));
        let picture = render(&mut registry);
        assert_eq!([picture.at(8.5, -6.5), picture.at(10.5, -8.5)], [BLACK; 2]);
        assert!([(13.5, -6.5), (8.5, -11.5)].iter().all(|&(x, y)| picture.at(x, y)[0] > 100));
    }
}

#[test]
fn a_wall_doesnt_shadow_itself_at_any_angle_or_softness() {
    for (height, softness) in [(16.0, 0.0), (6.0, 8.0), (2.0, 1.5), (0.5, 1.5)] {
        let [plain, shadowed] = [None, Some(shadows().with_softness(softness))].map(|shadows| {
            let mut registry = space();
            registry.add(wall(matt(WHITE)));
            registry.add(lamp(vec3(-9.0, 4.0, height), shadows));
            render(&mut registry)
        });
        plain.pixels().iter().zip(shadowed.pixels()).for_each(|(a, b)| assert_near(*b, *a));
    }
}

#[test]
fn a_shadow_starts_at_the_foot_of_what_casts_it() {
    let mut registry = Registry::<Space>::default();
    registry.add(Eye(Transform3d::at(Vec3::Z * 10.0), exact_camera(2.0)));
    registry.add(wall(matt(WHITE)));
    registry.add(Thing(
        Transform3d::at(vec3(-0.05, 0.0, 0.5)),
        Mesh::cuboid(vec3(0.1, 1.0, 1.0)),
        matt(WHITE),
    ));
    let light = PointLight::new(Color::WHITE, 10.0).with_shadows(Shadows::default());
    registry.add(Lamp(Transform3d::at(vec3(-3.0, 0.0, 2.0)), light));
    // A pixel is 3 cm.
    let picture = render(&mut registry);
    assert!(picture.at(0.5, 0.5) == BLACK && picture.at(-3.5, 0.5)[0] > 100);
}

#[test]
fn only_a_glowing_mesh_of_the_lights_own_row_lets_the_light_out() {
    #[derive(Mangle)]
    struct Lantern(Transform3d, Mesh, Material, PointLight);
    #[derive(Schema)]
    #[mangle(types(Thing, Eye, Lamp, Lantern), plugins(Render3dPlugin))]
    struct Game;

    let glowing = matt(BLACK).with_emissive(Color::WHITE);
    for (material, is_own, is_lit) in
        [(glowing.clone(), true, true), (matt(WHITE), true, false), (glowing, false, false)]
    {
        let mut registry = Registry::<Game>::default();
        registry.add(front_eye());
        registry.add(wall(matt(WHITE)));
        let Lamp(at, light) = lamp(Vec3::Z * 16.0, Some(shadows()));
        if is_own {
            registry.add(Lantern(at, Mesh::sphere(2.0), material, light));
        } else {
            registry.add(Thing(at, Mesh::sphere(2.0), material));
            registry.add(Lamp(at, light));
        }
        assert_eq!(render(&mut registry).at(10.0, 0.0) != BLACK, is_lit);
    }
}

#[test]
fn the_eight_brightest_lamps_cast_shadows_beside_a_sun() {
    let light_in_shadow = |bright_lamps: u32| {
        let mut registry = hanging(vec2(8.0, 0.0));
        let Lamp(at, light) = lamp(Vec3::Z * 16.0, Some(shadows()));
        registry.add(Lamp(at, light.with_color(Color::BLUE).with_intensity(200.0)));
        for index in 0..bright_lamps {
            let shadows = shadows().with_resolution(200 + index % 3 * 100);
            registry.add(Lamp(at, light.with_color(Color::RED).with_shadows(shadows)));
        }
        let green = DirectionalLight::new(Color::GREEN, 1.0).with_shadows(shadows());
        registry.add(sun(vec3(-1.0, 0.0, 1.0), green));
        render(&mut registry).at(16.5, 0.5)
    };
    assert_eq!(light_in_shadow(7), BLACK);
    assert!(matches!(light_in_shadow(8), [0, 0, 100..=255, _]));
}

#[test]
fn only_faces_that_are_seen_and_have_casters_are_drawn() {
    let maps_drawn = |at: Vec3| {
        let [without, with] = [None, Some(shadows())].map(|shadows| {
            let mut registry = space();
            registry.add(card(Vec3::ZERO, Vec2::splat(4.0), matt(WHITE)));
            registry.add(Thing(Transform3d::at(Vec3::X * 90.0), Mesh::cube(1.0), matt(WHITE)));
            registry.add(lamp(at, shadows));
            let mut runner = start(&mut registry);
            frame(&mut runner);
            canvas(&mut runner).stats().draw_calls
        });
        with - without
    };
    // The card in one face and the cube in another, until the cube's face is all out of sight.
    assert_eq!(maps_drawn(vec3(0.0, 0.0, 50.0)), 2);
    assert_eq!(maps_drawn(vec3(60.0, 0.0, 5.0)), 1);
}

#[test]
fn masked_casters_have_holes_and_shadows_end_at_their_distance() {
    let darks = |shadows: Shadows| {
        let mut registry = space();
        let map = assets(&registry).insert("half", image(&[[WHITE, [255, 255, 255, 0]]]));
        let half = unlit(WHITE).with_color_map(map).with_filter(Filter::Nearest);
        registry.add(wall(matt(WHITE)));
        let masked = half.with_alpha_mode(AlphaMode::Mask(0.5));
        registry.add(card(vec3(6.0, 0.0, 8.0), Vec2::splat(4.0), masked));
        registry.add(lamp(Vec3::Z * 16.0, Some(shadows)));
        let picture = render(&mut registry);
        [10.0, 14.0].map(|x| picture.at(x, 0.0) == BLACK)
    };
    assert_eq!(darks(shadows()), [true, false]);
    assert_eq!(darks(shadows().with_softness(f32::NAN).with_cascades(0)), [true, false]);
    for distance in [95.0, 0.0, f32::NAN] {
        assert_eq!(darks(shadows().with_distance(distance)), [false, false]);
    }
}

#[test]
fn a_lamp_out_of_sight_casts_its_shadow_in_a_reflection() {
    let [plain, shadowed] = [None, Some(shadows())].map(|shadows| {
        let mut registry = Registry::<Space>::default();
        let down = Transform3d::at(Vec3::Y).looking_at(Vec3::ZERO, Vec3::Z);
        registry.add(Eye(down, exact_camera(8.0)));
        registry.add(Pond(Transform3d::IDENTITY, Water::default().with_steepness(0.0)));
        let slab = |y, side| {
            Thing(Transform3d::at(Vec3::Y * y), Mesh::cuboid(vec3(side, 0.1, side)), matt(WHITE))
        };
        registry.add(slab(20.0, 8.0));
        registry.add(slab(19.0, 2.0));
        let Lamp(at, light) = lamp(Vec3::Y * 18.0, shadows);
        registry.add(Lamp(at, light.with_range(10.0).with_intensity(100.0)));
        render(&mut registry).at(12.0, 0.0)[0]
    });
    assert!(plain > 80 && shadowed < 10, "{plain}, {shadowed}");
}
