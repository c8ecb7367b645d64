//! Instancing, culling and order, as a driver shows them.

use crate::stage::*;

fn stats(runner: &mut Runner<'_, Space>) -> FrameStats {
    runner.step(STEP).unwrap();
    canvas(runner).stats()
}

/// A square that faces the front eye.
fn wall(position: Vec3, side: f32, material: Material) -> Thing {
    let upright = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    Thing(
        Transform3d::at(position).with_rotation(upright),
        Mesh::plane(Vec2::splat(side)),
        material,
    )
}

fn sun(direction: Vec3, shadows: Shadows) -> Sun {
    let at = Transform3d::IDENTITY.looking_at(direction, Vec3::Y);
    Sun(at, DirectionalLight::default().with_shadows(shadows))
}

#[test]
fn meshes_of_any_size_and_colour_are_one_call_a_pass() {
    let mut registry = space();
    let shadows = Shadows::default().with_distance(120.0).with_cascades(1).with_resolution(64);
    registry.add(sun(Vec3::NEG_ONE, shadows));
    let cube = |index: u32| {
        let at = Transform3d::at(uvec3(index % 30, index / 30, 0).as_vec3());
        Thing(at, Mesh::cube(0.5 + index as f32 / 999.0), Material::new(Color::hex(index * 999)))
    };
    registry.add(cube(0));
    let runner = &mut start(&mut registry);
    let one = stats(runner);
    runner.registry_mut().extend((1..900).map(cube));
    let many = stats(runner);
    assert_eq!((many.meshes, many.triangles), (900, 900 * 12));
    assert_eq!((many.draw_calls, many.uploads), (one.draw_calls, 0));

    runner.registry_mut().add(Thing(Transform3d::IDENTITY, Mesh::sphere(1.0), Material::default()));
    runner.registry_mut().add(cube(0));
    assert_eq!(stats(runner).draw_calls, one.draw_calls + 2, "one for the view, one for shadows");
}

#[test]
fn culling_agrees_with_a_simple_model() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut registry = Registry::<Space>::default();
    registry.add(Eye(Transform3d::IDENTITY, exact_camera(20.0).with_near(1.0).with_far(21.0)));
    // A walk, so that some neighbours are all seen, some all unseen, and some mixed.
    let (mut position, mut seen) = (Vec3::NEG_Z * 11.0, 0);
    for _ in 0..3000 {
        position += vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
        position = position.clamp(vec3(-14.0, -14.0, -25.0), vec3(14.0, 14.0, 3.0));
        seen += usize::from((position + Vec3::Z * 11.0).abs().max_element() <= 10.25);
        registry.add(Thing(Transform3d::at(position), Mesh::cube(0.5), unlit(RED)));
    }
    assert!((500..2500).contains(&seen));
    assert_eq!(stats(&mut start(&mut registry)).meshes, seen);
}

#[test]
fn glass_is_drawn_back_to_front_and_ties_outlast_a_drop() {
    let glass = |[r, g, b, _]: Pixel| unlit([r, g, b, 254]);
    let mut registry = space();
    let unrelated = registry.add(wall(Vec3::Y * 25.0, 4.0, glass(WHITE)));
    registry.add(wall(vec3(-10.0, 0.0, 3.0), 16.0, glass(GREEN)));
    registry.add(wall(vec3(-10.0, 0.0, 2.0), 16.0, glass(BLUE).with_double_sided(true)));
    registry.add(wall(vec3(-10.0, 0.0, 1.0), 16.0, glass(RED)));
    registry.add(wall(Vec3::X * 10.0, 16.0, glass(RED)));
    registry.add(wall(Vec3::X * 10.0, 16.0, glass(BLUE)));
    let runner = &mut start(&mut registry);
    for _ in 0..2 {
        let picture = frame(runner);
        let [[red, green, blue, _], tie] = [-10.0, 10.0].map(|x| picture.at(x, 0.0));
        assert!(green > 250 && red < blue && blue < 30, "{red} {green} {blue}");
        assert!(tie[2] > 250 && tie[0] < 30, "{tie:?}");
        runner.registry_mut().remove(unrelated);
    }
}

#[test]
fn maps_follow_their_assets_and_a_broken_one_is_chequered() {
    let mut registry = space();
    let assets = assets(&registry);
    assets.set_source(mangle_render::assets::Source::embedded(&[]));
    let material = unlit(WHITE).with_color_map("paint").with_filter(Filter::Nearest);
    registry.add(wall(Vec3::ZERO, 16.0, material));
    let runner = &mut start(&mut registry);
    assert_eq!(frame(runner).count(MAGENTA), 128);
    for paint in [GREEN, BLUE] {
        assets.insert("paint", image(&[[RED, WHITE], [WHITE, paint]]));
        let picture = frame(runner);
        assert_eq!([picture.at(-4.0, 4.0), picture.at(4.0, -4.0)], [RED, paint]);
    }
}

#[test]
fn what_is_far_out_of_view_casts_a_shadow_that_holds_still() {
    let mut registry = Registry::<Space>::default();
    let eye = registry.add(front_eye());
    let shadows = Shadows::default().with_distance(120.0).with_cascades(1).with_resolution(64);
    registry.add(sun(Vec3::NEG_ONE, shadows));
    registry.add(wall(Vec3::ZERO, 200.0, Material::default().with_casts_shadow(false)));
    registry.add(Thing(
        Transform3d::at(Vec3::splat(400.0)),
        Mesh::sphere(8.0),
        Material::default(),
    ));
    let runner = &mut start(&mut registry);
    let before = frame(runner);
    assert_eq!(canvas(runner).stats().meshes, 1);
    assert!(before.at(0.0, 0.0)[0] < 40 && before.at(25.0, -25.0)[0] > 150);

    // One pixel, but only a part of a shadow map's.
    runner.registry_mut().find::<&mut Transform3d>(eye).unwrap().position.x += 1.0;
    let after = frame(runner);
    for x in (-20..20).map(|x| x as f32) {
        assert!(after.at(x, 0.0)[0].abs_diff(before.at(x + 1.0, 0.0)[0]) <= 3, "at {x}");
    }
}

#[test]
fn of_too_many_lights_those_that_matter_are_used() {
    let mut registry = space();
    registry.add(wall(Vec3::ZERO, 64.0, Material::default().with_roughness(1.0)));
    let lamp = |x, color, intensity| {
        Lamp(Transform3d::at(vec3(x, 0.0, 4.0)), PointLight::new(color, intensity))
    };
    let sun =
        |color, intensity| Sun(Transform3d::IDENTITY, DirectionalLight::new(color, intensity));
    for index in 0..40 {
        registry.extend([lamp(500.0, Color::BLUE, 1e4), lamp(0.0, Color::BLUE, 1e-4)]);
        registry.add(sun(Color::BLUE, 1e-4));
        if index == 30 {
            registry.add(lamp(0.0, Color::RED, 16.0));
            registry.add(sun(Color::GREEN, 1.0));
        }
    }
    let [red, green, blue, _] = render(&mut registry).at(0.0, 0.0);
    assert!(red > 200 && green > 200 && blue < 20, "{red} {green} {blue}");
}

#[test]
fn a_driver_draws_nonsense_without_an_error() {
    let mut registry = space();
    crate::collecting::add_nonsense(&mut registry, 1);
    assert_eq!(render(&mut registry).size(), UVec2::splat(SIDE));
}

#[test]
fn only_a_game_with_no_light_at_all_is_lent_one() {
    #[derive(Mangle)]
    struct Off(Transform3d, PointLight, Hidden);
    #[derive(Schema)]
    #[mangle(types(Thing, Eye, Off), plugins(Render3dPlugin))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.add(front_eye());
    registry.add(wall(Vec3::ZERO, 64.0, Material::default()));
    let runner = &mut start(&mut registry);
    assert!(frame(runner).at(0.0, 0.0)[0] > 150);
    runner.registry_mut().add(Off(Transform3d::at(Vec3::Z), PointLight::default(), Hidden));
    assert_eq!(frame(runner).at(0.0, 0.0), BLACK);

    let canvas = runner.registry_mut().extra_of_mut::<Canvas>().unwrap();
    canvas.draw_3d(PointLight::new(Color::RED, 16.0), Vec3::Z * 4.0);
    assert!(runner.screenshot().unwrap().at(0.0, 0.0)[0] > 200);
}
