use crate::stage::*;

#[test]
fn a_ray_meets_the_nearest_front() {
    let mut registry = space();
    let cube = |z| Thing(Transform3d::at(Vec3::Z * z), Mesh::cube(2.0), Material::default());
    let [_, near, _] = [0.0, 5.0, -5.0].map(|z| registry.add(cube(z)));
    let canvas = collect(&mut registry);
    let pick = canvas.pick(canvas.screen_to_ray(Vec2::ZERO).unwrap()).unwrap();
    assert_eq!((pick.row, pick.normal), (Some(near.into()), Vec3::Z));
    assert!(pick.point.abs_diff_eq(Vec3::Z * 6.0, 1e-4));
}
