//! Levels of detail of meshes and terrain.

use crate::stage::*;

#[derive(Mangle)]
struct Rock(Transform3d, Mesh, Material, Option<Lod>);

#[derive(Mangle)]
struct Land(Transform3d, Terrain, Material, Option<Lod>);

#[derive(Schema)]
#[mangle(types(Rock, Land, Thing, Eye, Sun), plugins(Render3dPlugin))]
struct Game;

/// A cube whose side is 1 when near, 2 beyond 20 m and 3 beyond 40 m, and which is gone at 80 m.
fn rock(at: Transform3d) -> Rock {
    let lod = Lod::default().with_mesh(40.0, Mesh::cube(3.0)).with_nothing(80.0);
    let lod = lod.with_nothing(f32::NAN).with_mesh(20.0, Mesh::cube(2.0));
    Rock(at, Mesh::cube(1.0), unlit(RED), Some(lod))
}

fn side(registry: &mut Registry<Game>, rock: Handle<Rock>) -> Option<f32> {
    collect(registry).bounds_3d(rock).map(|bounds| bounds.size().x.round())
}

#[test]
fn the_level_goes_by_size_on_the_screen_in_the_camera_that_shows_most() {
    let (plain, zoomed) = (Camera3d::default(), Camera3d::perspective(0.2));
    let small = plain.with_viewport(Rect::new(Vec2::ZERO, Vec2::splat(0.5)));
    let cases: [(&[Camera3d], f32, f32, Option<f32>); 11] = [
        (&[plain, zoomed.with_layers(Layers::only(5))], 50.0, 1.0, Some(3.0)),
        (&[plain], 19.9, 1.0, Some(1.0)),
        (&[plain], 20.1, 1.0, Some(2.0)),
        (&[plain], 50.0, 1.0, Some(3.0)),
        (&[plain], 90.0, 1.0, None),
        (&[plain], 90.0, 10.0, Some(10.0)),
        (&[zoomed], 90.0, 1.0, Some(2.0)),
        (&[small], 15.0, 1.0, Some(2.0)),
        (&[small, plain], 15.0, 1.0, Some(1.0)),
        (&[Camera3d::orthographic(10.0)], 500.0, 1.0, Some(1.0)),
        (&[plain], 5.0, 0.0, None),
    ];
    for (cameras, distance, scale, expected) in cases {
        let mut registry = Registry::<Game>::default();
        cameras.iter().for_each(|&it| _ = registry.add(Eye(Transform3d::IDENTITY, it)));
        let at = Transform3d::at(Vec3::NEG_Z * distance).with_scale(Vec3::splat(scale));
        let rock = registry.add(rock(at));
        assert_eq!(side(&mut registry, rock), expected, "{cameras:?}, {distance}, {scale}");
    }
}

#[test]
fn a_level_holds_near_its_boundary_and_recovers_from_a_nan() {
    let mut registry = Registry::<Game>::default();
    registry.add(Eye(Transform3d::IDENTITY, Camera3d::default()));
    let rock = registry.add(rock(Transform3d::IDENTITY));
    let sides = [19.5, 20.5, 19.5, 21.5, 19.5, 20.5, 18.5, f32::NAN, 45.0].map(|distance| {
        registry.with_mut(rock, |it| it.0.position.z = distance).unwrap();
        side(&mut registry, rock).unwrap_or(0.0)
    });
    assert_eq!(sides, [1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 1.0, 0.0, 3.0]);
    registry.with_mut(rock, |it| it.3 = None).unwrap();
    assert_eq!((side(&mut registry, rock), collect(&mut registry).mesh_count()), (Some(1.0), 1));
}

#[test]
fn rows_at_one_level_share_a_draw_call() {
    let draw_calls = |count: u32| {
        let mut registry = Registry::<Game>::default();
        registry.add(Eye(Transform3d::IDENTITY, Camera3d::default()));
        for index in 0..count {
            let at = Transform3d::at(Vec3::NEG_Z * [10.0, 30.0][index as usize % 2]);
            let lod = Lod::default().with_mesh(20.0, Mesh::cube(1.0));
            registry.add(Rock(at, Mesh::sphere(1.0), unlit(RED), Some(lod)));
        }
        let mut runner = start(&mut registry);
        frame(&mut runner);
        canvas(&mut runner).stats().draw_calls
    };
    assert_eq!([draw_calls(2), draw_calls(100)], [draw_calls(1) + 1; 2]);
}

#[test]
fn the_picture_the_shadow_and_picking_agree() {
    let mut registry = Registry::<Game>::default();
    registry.add(front_eye());
    let lod = Lod::default().with_mesh(50.0, Mesh::cube(12.0));
    let rock =
        registry.add(Rock(Transform3d::at(Vec3::Z * 20.0), Mesh::cube(1.0), unlit(RED), Some(lod)));
    registry.add(Thing(
        Transform3d::IDENTITY,
        Mesh::cuboid(vec3(64.0, 64.0, 0.1)),
        Color::WHITE.into(),
    ));
    let light = DirectionalLight::default().with_shadows(Shadows::default().with_distance(200.0));
    registry.add(Sun(Transform3d::at(vec3(-1.0, 0.0, 1.0)).looking_at(Vec3::ZERO, Vec3::Y), light));
    let mut runner = start(&mut registry);
    let picture = frame(&mut runner);
    assert_eq!([picture.at(4.0, 4.0), picture.at(20.0, 4.0)], [RED, BLACK]);
    let canvas = canvas(&mut runner);
    let pick = canvas.pick(canvas.screen_to_ray(vec2(4.0, 4.0)).unwrap()).unwrap();
    assert_eq!(pick.row, Some(rock.into()));
}

#[test]
fn distant_terrain_has_fewer_triangles_within_its_tolerance_and_no_cracks() {
    let height = |at: Vec2| 3.0 * (at.x * 0.11).sin() * (at.y * 0.07).cos();
    // The last chunks are narrower than the others.
    let terrain = Terrain::from_fn(vec2(70.0, 300.0), uvec2(71, 301), height).unwrap();
    let drawn = |lod: Option<Lod>| {
        let mut registry = Registry::<Game>::default();
        let eye = vec3(0.0, 20.0, 170.0);
        registry.add(Eye(Transform3d::at(eye), Camera3d::default()));
        registry.add(Land(Transform3d::IDENTITY, terrain.clone(), unlit(WHITE), lod));
        let mut runner = start(&mut registry);
        frame(&mut runner);
        let canvas = canvas(&mut runner);
        let height_at = |at: Vec2| {
            canvas.pick(Ray3d::new(vec3(at.x, 10.0, at.y), Vec3::NEG_Y)).unwrap().point.y
        };
        for step in 0..60 {
            let at = vec2(-34.0 + step as f32 * 1.13, -149.0 + step as f32 * 4.9);
            let allowed = 0.005 * 0.83 * eye.distance(vec3(at.x, 0.0, at.y));
            assert!((height_at(at) - height(at)).abs() < allowed + 0.02, "at {at}");
            // Chunks meet at these lines.
            for (on, across) in [(at.with_x(-3.0), Vec2::X), (at.with_y(10.0), Vec2::Y)] {
                assert!(
                    (height_at(on + across * 0.002) - height_at(on - across * 0.002)).abs() < 0.003
                );
            }
        }
        canvas.stats().triangles
    };
    let (full, coarse) = (drawn(None), drawn(Some(Lod::default().with_tolerance(0.005))));
    assert!(coarse * 3 < full, "{coarse} of {full}");
    assert_eq!(drawn(Some(Lod::default().with_tolerance(f32::NAN))), full);
}
