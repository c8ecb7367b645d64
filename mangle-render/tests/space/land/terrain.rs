//! A terrain's shape, its brushes, and how it is drawn.

use super::stage::*;

const SIZE: Vec2 = vec2(12.0, 8.0);

fn bumpy(dice: &mut fastrand::Rng) -> Terrain {
    Terrain::from_fn(SIZE, uvec2(7, 4), |_| 2.0 * dice.f32()).unwrap()
}

fn flat(points: u32) -> Terrain {
    Terrain::flat(Vec2::splat(points as f32 - 1.0), UVec2::splat(points)).unwrap()
}

#[test]
fn heights_normals_and_rays_agree_with_the_drawn_triangles() {
    let (mut registry, mut dice) = (Registry::default(), fastrand::Rng::with_seed(3));
    let (mut set, terrain) = (Set::new(&mut registry), bumpy(&mut dice));
    let turned = Transform3d::at(Vec3::X).with_rotation(Quat::from_rotation_y(0.7));
    let transform = turned.with_scale(vec3(1.0, 2.0, 0.5));
    set.add(Thing { transform, terrain: Some(terrain.clone()), ..Thing::default() });
    set.look(vec3(0.0, 9.0, 9.0), Vec3::ZERO);

    let (placed, mut hits) = (transform.world(), 0);
    for _ in 0..600 {
        let mut anywhere = || (vec3(dice.f32(), dice.f32(), dice.f32()) - 0.4) * 14.0;
        let (from, to) = (anywhere(), anywhere() / 2.0);
        let way = [to - from, Vec3::NEG_Y, placed.x_axis][dice.usize(..3)];
        let ray = Ray3d::new(from, way);
        let (hit, drawn) = (terrain.cast_ray(ray, placed), set.canvas().pick(ray));
        if let Some(hit) = hit {
            assert!((terrain.height_at(hit.place).unwrap() - hit.height).abs() < 1e-3, "{ray:?}");
            let normal = terrain.normal_at(hit.place).unwrap();
            let is_from_above =
                placed.to_affine().inverse().transform_vector3(way).dot(normal) < 0.0;
            if is_from_above {
                let drawn = drawn.unwrap_or_else(|| panic!("{ray:?} meets nothing that is drawn"));
                assert!(hit.point.abs_diff_eq(drawn.point, 2e-3), "{ray:?}");
                let normal = (transform.rotation * (normal / transform.scale)).normalize();
                assert!(normal.abs_diff_eq(drawn.normal, 2e-3), "{ray:?}");
                hits += 1;
            }
        } else {
            assert!(drawn.is_none(), "{ray:?}");
        }
    }
    assert!(hits > 50, "{hits}");
}

#[test]
fn a_brush_fades_from_its_middle_to_its_radius() {
    let mut terrain = flat(17);
    terrain.sculpt(vec2(2.0, -1.0), Brush::raise(4.0, 8.0));
    let heights = [2.0, 4.0, 6.0, 7.0].map(|x| terrain.height_at(vec2(x, -1.0)).unwrap());
    assert_eq!(heights, [8.0, 4.5, 0.0, 0.0]);
    terrain.sculpt(vec2(2.0, -1.0), Brush::lower(4.0, 8.0));
    assert_eq!(terrain, flat(17));
}

#[test]
fn smoothing_spreads_a_spike_evenly_and_leaves_a_slope() {
    let mut spike = flat(9);
    spike.sculpt(Vec2::ZERO, Brush::raise(0.5, 5.0));
    spike.sculpt(Vec2::ZERO, Brush::smooth(1e6, 1.0));
    for place in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        assert_eq!(spike.height_at(place), Some(1.0));
    }
    let slope = Terrain::from_fn(Vec2::splat(8.0), uvec2(9, 9), |place| place.x).unwrap();
    let mut smoothed = slope.clone();
    smoothed.sculpt(Vec2::ZERO, Brush::smooth(3.0, 1.0));
    assert_eq!(smoothed, slope);
}

#[test]
fn senseless_strokes_and_places_do_nothing() {
    let mut terrain = flat(5);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        terrain.sculpt(vec2(bad, 0.0), Brush::raise(1.0, 1.0));
        terrain.sculpt(Vec2::ZERO, Brush::lower(bad, 1.0));
        terrain.sculpt(Vec2::ZERO, Brush::raise(1.0, bad));
        assert_eq!(terrain.height_at(vec2(0.0, bad)), None);
        assert_eq!(terrain.cast_ray(Ray3d::new(Vec3::Y * bad, Vec3::NEG_Y), Vec3::ZERO), None);
    }
    terrain.sculpt(vec2(-9.0, 1e30), Brush::raise(1.0, 1.0));
    terrain.sculpt(Vec2::ZERO, Brush::raise(-1.0, 1.0));
    assert_eq!(terrain, flat(5));
    terrain.sculpt(Vec2::ZERO, Brush::raise(1.0, f32::MAX));
    assert_eq!(terrain.height_at(Vec2::ZERO), Some(Terrain::MAX_SIZE));
}

#[test]
fn bad_sizes_are_errors() {
    for (made, cause) in [
        (Terrain::flat(vec2(0.0, 1.0), uvec2(2, 2)), "size is 0 by 1"),
        (Terrain::flat(vec2(1.0, f32::NAN), uvec2(2, 2)), "size is 1 by NaN"),
        (Terrain::flat(SIZE, uvec2(1, 9)), "1 by 9 points"),
        (Terrain::flat(SIZE, UVec2::MAX), "from 2 to 2049"),
        (Terrain::from_heights(SIZE, uvec2(2, 2), [0.0; 5]), "can't have 5 heights"),
        (Terrain::from_fn(SIZE, uvec2(2, 2), |_| f32::NAN), "a height of NaN"),
        (Terrain::from_heightmap(SIZE, "a.png", f32::INFINITY), "a height of inf"),
    ] {
        let error = made.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn chunks_are_culled_and_uploaded_apart_and_leave_no_seams() {
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    set.change(set.camera, |it| (it.ambient, it.sun) = (None, Some(DirectionalLight::default())));
    let land = set.add(Thing { terrain: Some(flat(97)), ..Thing::default() });
    set.look(vec3(0.0, 150.0, 30.0), Vec3::ZERO);
    let steady = set.stats_of_a_frame();
    assert_eq!((steady.meshes, steady.triangles), (9, 2 * 96 * 96));

    // The second stroke stops a point short of the next chunk, whose normals it still changes.
    for (place, chunks) in [(Vec2::ZERO, 1), (vec2(13.0, 0.0), 2), (vec2(-16.0, 16.0), 4)] {
        set.change(land, |it| it.terrain.as_mut().unwrap().sculpt(place, Brush::raise(2.9, 3.0)));
        assert_eq!(set.stats_of_a_frame().uploads - steady.uploads, chunks, "at {place}");
    }
    let sculpted = set.look(vec3(16.0, 9.0, 4.0), vec3(16.0, 0.0, 0.0));
    assert_eq!(set.canvas().stats().meshes, 2);
    set.change(land, |it| {
        let old = it.terrain.as_ref().unwrap();
        it.terrain = Terrain::from_heights(old.size(), old.points(), old.heights().clone()).ok();
    });
    assert!(set.after(0.0) == sculpted);
}

#[test]
fn layers_colour_it_by_height_and_slope_under_its_material() {
    let layer = |color| TerrainLayer::new(color).with_mottling(0.0);
    let layers = [
        layer(Color::GREEN),
        layer(Color::WHITE).with_above(3.0),
        layer(Color::RED).with_steeper_than(0.5),
    ];
    let step = |place: Vec2| place.x.clamp(-2.0, 2.0) + 2.0;
    let terrain = Terrain::from_fn(Vec2::splat(16.0), uvec2(17, 3), step).unwrap();
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    let land = set.add(Thing { terrain: Some(terrain.with_layers(layers)), ..Thing::default() });
    let picture = set.look(vec3(0.0, 24.0, 1.0), Vec3::ZERO);
    let top = vec3(6.0, 4.0, 0.0);
    assert_light(set.light_at(&picture, vec3(-6.0, 0.0, 0.0)), Vec3::Y);
    assert_light(set.light_at(&picture, vec3(0.0, 2.0, 0.0)), Vec3::X);
    assert_light(set.light_at(&picture, top), Vec3::ONE);

    set.change(land, |it| it.material = Some(Material::new(Color::BLUE)));
    let picture = set.after(0.0);
    assert_light(set.light_at(&picture, top), Vec3::Z);
}

#[test]
fn flattening_draws_the_ground_to_a_height() {
    let mut terrain = flat(9);
    terrain.sculpt(Vec2::ZERO, Brush::flatten(3.0, 0.5, 4.0));
    assert_eq!(terrain.height_at(Vec2::ZERO), Some(2.0));
    terrain.sculpt(Vec2::ZERO, Brush::flatten(3.0, 9.0, 1.0));
    terrain.sculpt(Vec2::ZERO, Brush::flatten(3.0, 1.0, f32::NAN));
    assert_eq!([0.0, 3.0].map(|x| terrain.height_at(vec2(x, 0.0))), [Some(1.0), Some(0.0)]);
}

#[test]
fn paint_covers_the_rules_and_earlier_paint_until_it_is_rubbed_off() {
    let layer = |color| TerrainLayer::new(color).with_mottling(0.0);
    let layers =
        [layer(Color::BLUE), layer(Color::GREEN), layer(Color::RED).with_painted_only(true)];
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    let land = set.add(Thing { terrain: Some(flat(17).with_layers(layers)), ..Thing::default() });
    set.look(vec3(0.0, 24.0, 1.0), Vec3::ZERO);
    for (layer, middle) in
        [(Some(2), Vec3::X), (Some(3), Vec3::X), (Some(0), Vec3::Z), (None, Vec3::Y)]
    {
        set.change(land, |it| it.terrain.as_mut().unwrap().paint(Vec2::ZERO, 4.0, layer, 9.0));
        let picture = set.after(0.0);
        assert_light(set.light_at(&picture, Vec3::ZERO), middle);
        assert_light(set.light_at(&picture, vec3(6.0, 0.0, 0.0)), Vec3::Y);
    }
}
