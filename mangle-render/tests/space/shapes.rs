//! The built-in shapes, and geometry made in code.

use std::f32::consts::PI;

use crate::stage::*;

fn corners(geometry: &Geometry, triangle: [u32; 3]) -> [Vec3; 3] {
    triangle.map(|corner| geometry.positions()[corner as usize])
}

#[test]
fn each_shape_has_its_size_and_faces_outwards_with_its_map_unmirrored() {
    for (mesh, size, volume) in [
        (Mesh::cuboid(vec3(1.0, 2.0, 3.0)), vec3(1.0, 2.0, 3.0), 6.0),
        (Mesh::sphere(2.0), Vec3::splat(4.0), 32.0 / 3.0 * PI),
        (Mesh::cylinder(1.0, 3.0), vec3(2.0, 3.0, 2.0), 3.0 * PI),
        (Mesh::cone(1.0, 3.0), vec3(2.0, 3.0, 2.0), PI),
        (Mesh::plane(vec2(2.0, 3.0)), vec3(2.0, 0.0, 3.0), 0.0),
    ] {
        let geometry = mesh.to_geometry(&Assets::default()).unwrap();
        assert!(geometry.bounds().size().abs_diff_eq(size, 1e-5), "{mesh:?}");
        assert!(geometry.bounds().center().abs_diff_eq(Vec3::ZERO, 1e-5), "{mesh:?}");
        let mut enclosed = 0.0;
        for &triangle in geometry.triangles() {
            let [a, b, c] = corners(&geometry, triangle);
            enclosed += a.dot(b.cross(c)) / 6.0;
            let facing = (b - a).cross(c - a).normalize();
            let normals = triangle.map(|corner| geometry.normals()[corner as usize]);
            assert!(
                normals.iter().all(|it| it.is_normalized() && it.dot(facing) > 0.98),
                "{mesh:?}"
            );
            // An image's rows run downwards, so a front's corners run clockwise on it.
            let [a, b, c] = triangle.map(|corner| geometry.uvs()[corner as usize]);
            assert!((b - a).perp_dot(c - a) < 0.0, "{mesh:?}");
        }
        assert!((volume * 0.97..=volume * 1.0001).contains(&enclosed), "{mesh:?}: {enclosed}");
        assert!(geometry.uvs().iter().all(|&uv| Rect::new(Vec2::ZERO, Vec2::ONE).contains(uv)));
    }
}

#[test]
fn bad_lists_are_refused_with_their_place() {
    let sail = || Geometry::new([Vec3::ZERO, Vec3::X, Vec3::Y], [[0, 1, 2]]).unwrap();
    for (result, message) in [
        (
            Geometry::new([Vec3::ZERO; 3], [[0, 1, 2], [0, 3, 1]]),
            "triangle 1 names vertex 3, but there are only 3",
        ),
        (Geometry::new([Vec3::X, Vec3::NAN], []), "the position of vertex 1 is not finite"),
        (sail().with_normals([Vec3::Z; 2]), "there are 2 normals for 3 vertices"),
        (sail().with_uvs([Vec2::INFINITY; 3]), "the uv of vertex 0 is not finite"),
        (sail().with_colors([]), "there are 0 colours for 3 vertices"),
    ] {
        assert_eq!(result.unwrap_err().to_string(), message);
    }
    assert_eq!(sail().with_smooth_normals().normals(), [Vec3::Z; 3]);
    assert_eq!(sail().with_normals([Vec3::X * 9.0; 3]).unwrap().normals(), [Vec3::X; 3]);
}
