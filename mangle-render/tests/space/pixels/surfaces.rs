//! Sides, normals, vertex colours, alpha and wireframe.

use super::*;

/// A square of 16 m that faces +z, with nothing but positions.
fn square() -> Geometry {
    let corners = [vec2(-8.0, -8.0), vec2(8.0, -8.0), vec2(8.0, 8.0), vec2(-8.0, 8.0)];
    Geometry::new(corners.map(|it| it.extend(0.0)), [[0, 1, 2], [0, 2, 3]]).unwrap()
}

#[test]
fn backs_are_left_out_unless_double_sided_and_a_mirror_image_keeps_its_front() {
    let with_normals = square().with_normals([Vec3::Z; 4]).unwrap();
    for geometry in [square(), with_normals] {
        let mut registry = space();
        let mesh = Mesh::from(assets(&registry).insert("square", geometry));
        let from = vec3(0.0, 1.0, 1.0);
        registry.add(sun(from, DirectionalLight::default()));
        let turned =
            Transform3d::default().with_rotation(Quat::from_rotation_y(std::f32::consts::PI));
        let cases = [
            (Transform3d::default(), false, true),
            (turned, false, false),
            (turned, true, true),
            (Transform3d::default().with_scale(vec3(-1.0, 1.0, 1.0)), false, true),
            (Transform3d::default().with_scale(vec3(1.0, 1.0, -1.0)), false, false),
            (Transform3d::default().with_scale(vec3(1.0, 1.0, -1.0)), true, true),
        ];
        let place = |index: usize| vec3((index % 3) as f32 - 1.0, (index / 3) as f32, 0.0) * 20.0;
        for (index, (mut at, double_sided, _)) in cases.into_iter().enumerate() {
            at.position = place(index);
            registry.add(Thing(at, mesh.clone(), matt(WHITE).with_double_sided(double_sided)));
        }
        let picture = render(&mut registry);
        for (index, (.., is_seen)) in cases.into_iter().enumerate() {
            let expected = if is_seen { grey(on_matt_white(from)) } else { BLACK };
            assert_near(picture.at(place(index).x, place(index).y), expected);
        }
    }
}

#[test]
fn normals_stay_square_to_a_stretched_surface() {
    let slope = [vec3(-8.0, -8.0, 8.0), vec3(8.0, -8.0, -8.0), vec3(0.0, 8.0, 0.0)];
    let flat = Geometry::new(slope, [[0, 1, 2]]).unwrap();
    let [flat, smooth] = [flat.clone(), flat.with_smooth_normals()].map(|geometry| {
        let mut registry = space();
        let mesh = Mesh::from(assets(&registry).insert("slope", geometry));
        registry.add(Thing(
            Transform3d::default().with_scale(vec3(3.0, 1.0, 1.0)),
            mesh,
            matt(WHITE),
        ));
        registry.add(sun(Vec3::X, DirectionalLight::default()));
        render(&mut registry).at(0.0, 0.0)
    });
    assert_near(smooth, flat);
    let cosine = vec3(1.0, 0.0, 3.0).normalize().x;
    assert!(flat[0].abs_diff(grey(cosine)[0]) <= 3, "{flat:?}");
}

#[test]
fn vertex_colours_blend_in_linear_light_and_tint_the_material() {
    let mut registry = space();
    let colors = [Color::BLACK, Color::WHITE, Color::WHITE, Color::BLACK];
    let mesh = assets(&registry).insert("fade", square().with_colors(colors).unwrap());
    registry.add(Thing(Transform3d::default(), mesh.into(), unlit(MAGENTA)));
    assert_near(render(&mut registry).at(0.5, 0.5), shown(vec3(1.0, 0.0, 1.0) * 8.5 / 16.0));
}

#[test]
fn each_alpha_mode_does_what_it_says() {
    let mut registry = space();
    let faint = assets(&registry).insert("faint", image(&[[[255, 0, 0, 102]]]));
    let faint = |mode| unlit(WHITE).with_color_map(faint.clone()).with_alpha_mode(mode);
    let blended = shown(vec3(0.4, 0.0, 0.6));
    let cases = [
        (faint(AlphaMode::Opaque), RED),
        (faint(AlphaMode::Mask(0.3)), RED),
        (faint(AlphaMode::Mask(0.5)), BLUE),
        (faint(AlphaMode::Blend), blended),
        (unlit([255, 0, 0, 102]), blended),
        (faint(AlphaMode::Opaque).with_color(Color::WHITE.with_alpha(0.4)), blended),
        (
            faint(AlphaMode::Blend).with_color(Color::WHITE.with_alpha(0.5)),
            shown(vec3(0.2, 0.0, 0.8)),
        ),
    ];
    registry.add(card(Vec3::NEG_Z, Vec2::splat(64.0), unlit(BLUE)));
    for (index, (material, _)) in cases.iter().enumerate() {
        registry.add(strip(index, material.clone()));
    }
    let picture = render(&mut registry);
    for (index, (_, expected)) in cases.into_iter().enumerate() {
        assert_near(in_strip(&picture, index), expected);
    }
}

#[test]
fn glass_is_blended_from_back_to_front_and_hidden_by_what_is_opaque() {
    let mut registry = space();
    let half = |pixel| unlit(pixel).with_color(color(pixel).with_alpha(0.5));
    registry.add(card(Vec3::Z * 2.0, Vec2::splat(32.0), half(RED)));
    registry.add(card(Vec3::Z, Vec2::splat(32.0), half(GREEN)));
    registry.add(card(vec3(8.0, 8.0, 1.5), Vec2::splat(8.0), unlit(BLUE)));
    let picture = render(&mut registry);
    assert_near(picture.at(0.0, 0.0), shown(vec3(0.5, 0.25, 0.0)));
    assert_near(picture.at(8.0, 8.0), shown(vec3(0.5, 0.0, 0.5)));
}

#[test]
fn a_wireframe_has_only_the_edges_of_its_triangles() {
    let mut registry = space();
    let mesh = Mesh::from(assets(&registry).insert("square", square()));
    let at = |x| Transform3d::at(vec3(x, 0.5, 0.0));
    registry.add(Thing(at(0.5), mesh.clone(), unlit(RED).with_wireframe(true)));
    registry.add(Thing(at(20.0), mesh, unlit(GREEN)));
    let picture = render(&mut registry);
    for (x, y) in [(-7.5, 0.5), (8.5, 0.5), (0.5, 8.5), (0.5, -7.5), (3.5, 3.5)] {
        assert_eq!(picture.at(x, y), RED, "at {x}, {y}");
    }
    assert_eq!([picture.at(-3.5, 3.5), picture.at(17.0, 3.0)], [BLACK, GREEN]);
    assert!((70..=85).contains(&picture.count(RED)), "{}", picture.count(RED));
}
