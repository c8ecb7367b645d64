//! Rays, and what they meet.

use crate::stage::*;

fn cube_at(position: Vec3) -> Thing {
    Thing(Transform3d::at(position), Mesh::cube(2.0), Material::default())
}

fn ahead(canvas: &Canvas) -> Option<Pick> {
    canvas.pick(canvas.screen_to_ray(Vec2::ZERO)?)
}

#[test]
fn a_ray_meets_the_nearest_front_that_passes_the_test() {
    let mut registry = space();
    let [middle, near, _] = [0.0, 5.0, -5.0].map(|z| registry.add(cube_at(Vec3::Z * z)));
    let canvas = collect(&mut registry);
    let pick = ahead(canvas).unwrap();
    assert_eq!((pick.row, pick.normal), (Some(near.into()), Vec3::Z));
    assert!(pick.point.abs_diff_eq(Vec3::Z * 6.0, 1e-4));

    let ray = canvas.screen_to_ray(Vec2::ZERO).unwrap();
    let behind = canvas.pick_where(ray, |row| row != Some(near.into()));
    assert_eq!(behind.unwrap().row, Some(middle.into()));
    let from_inside = canvas.pick(Ray3d::new(Vec3::Z * 5.0, Vec3::NEG_Z));
    assert_eq!(from_inside.unwrap().row, Some(middle.into()));
    assert_eq!(canvas.bounds_3d(near), Some(Bounds3d::around(Vec3::Z * 5.0, Vec3::splat(2.0))));
    for direction in [Vec3::ZERO, Vec3::NAN, Vec3::Z] {
        assert_eq!(canvas.pick(Ray3d::new(Vec3::Z * 9.0, direction)), None);
    }
}

#[test]
fn only_a_double_sided_surface_is_met_from_behind() {
    for double_sided in [false, true] {
        let mut registry = space();
        let material = Material::default().with_double_sided(double_sided);
        registry.add(Thing(Transform3d::IDENTITY, Mesh::plane(Vec2::ONE), material));
        let pick = collect(&mut registry).pick(Ray3d::new(Vec3::NEG_Y, Vec3::Y));
        assert_eq!(pick.map(|it| it.normal), double_sided.then_some(Vec3::NEG_Y));
    }
}

#[test]
fn systems_pick_from_the_last_frame_and_what_they_drew_has_no_row() {
    #[derive(Mangle, Default)]
    #[mangle(leaf)]
    struct Seen(Vec<Option<Option<AnyHandle>>>);

    #[system]
    fn draw_and_pick(#[extra] canvas: &mut Canvas, #[extra] seen: &mut Seen) {
        if seen.0.is_empty() {
            canvas.draw_3d((Mesh::sphere(1.0), Material::default()), Vec3::ZERO);
        }
        seen.0.push(ahead(canvas).map(|it| it.row));
    }

    #[derive(Schema)]
    #[mangle(types(Eye), systems(draw_and_pick), extra(Seen), plugins(Render3dPlugin))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.add(front_eye());
    (0..3).for_each(|_| registry.process(STEP).unwrap());
    assert_eq!(registry.extra().0, [None, Some(None), None]);
}

/// Where a ray enters a box of one metre that has been placed.
fn enters(ray: Ray3d, at: Placement3d) -> Option<f32> {
    let undo = at.to_affine().inverse();
    let (origin, step) = (undo.transform_point3(ray.origin), undo.transform_vector3(ray.direction));
    let (a, b) = ((-0.5 - origin) / step, (0.5 - origin) / step);
    let (enters, leaves) = (a.min(b).max_element(), a.max(b).min_element());
    (0.0 <= enters && enters <= leaves).then_some(enters)
}

#[test]
fn picking_turned_and_mirrored_boxes_agrees_with_a_simple_model() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut point = move || vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
    let mut registry = space();
    let boxes = Vec::from_iter((0..150).map(|_| {
        let at = Transform3d::at(point() * 10.0)
            .with_rotation(Quat::from_scaled_axis(point() * 3.0))
            .with_scale(point().signum() * (point() + 1.5));
        (registry.add(Thing(at, Mesh::cube(1.0), Material::default())), at.local())
    }));
    let (canvas, mut hits) = (collect(&mut registry), 0);
    for _ in 0..200 {
        let ray = Ray3d::new(point() * 10.0, point());
        let each = boxes.iter().filter_map(|&(row, at)| Some((row, enters(ray, at)?)));
        let (expected, pick) = (each.min_by(|a, b| a.1.total_cmp(&b.1)), canvas.pick(ray));
        assert_eq!(pick.and_then(|it| it.row), expected.map(|it| it.0.into()));
        if let Some((pick, (_, distance))) = pick.zip(expected) {
            assert!((pick.distance - distance).abs() < 1e-3);
            assert!(pick.normal.dot(ray.direction) < 0.0 && pick.normal.is_normalized());
            hits += 1;
        }
    }
    assert!((40..160).contains(&hits), "{hits} rays hit");
}

#[test]
fn a_free_camera_needs_no_row_and_footprints_turn_with_their_meshes() {
    let mut registry = Registry::<Space>::default();
    let mut cube = cube_at(Vec3::X * 50.0);
    cube.0.rotation = Quat::from_rotation_y(0.5);
    let (corner, cube) = (cube.0.world().point(Vec3::ONE), registry.add(cube));
    let free = (Camera3d::default(), vec3(50.0, 0.0, 9.0).into());
    registry.extra_of_mut::<Canvas>().unwrap().set_free_camera_3d(Some(free));
    let canvas = collect(&mut registry);
    assert_eq!((canvas.camera_3d(), ahead(canvas).unwrap().row), (Some(free), Some(cube.into())));
    let [footprint] = canvas.footprints_3d().collect::<Vec<_>>()[..] else { panic!("one mesh") };
    assert!(
        footprint.row == cube && footprint.at.point(footprint.bounds.max).distance(corner) < 1e-4
    );

    registry.extra_of_mut::<Canvas>().unwrap().set_free_camera_3d(None);
    assert_eq!(collect(&mut registry).camera_3d(), None);
}
