//! Which fields are drawn, and where.

use crate::stage::*;

#[derive(Mangle, Default)]
struct Node {
    transform: Transform3d,
    mesh: Mesh,
    material: Material,
    hidden: Option<Hidden>,
    parts: Vec<Node>,
}

#[derive(Schema)]
#[mangle(types(Node), plugins(Render3dPlugin))]
struct Game;

#[test]
fn parts_and_children_follow_and_hide_with_what_is_above_them() {
    let node =
        |position, parts| Node { transform: Transform3d::at(position), parts, ..Node::default() };
    let mut registry = Registry::<Game>::default();
    let parent = registry.add(node(Vec3::X * 10.0, vec![node(Vec3::Y * 4.0, vec![])]));
    let child = registry.add(node(Vec3::Z * 6.0, vec![node(Vec3::Z, vec![])]));
    registry.add(Node::default());
    registry.set_parent(child, parent).unwrap();

    let canvas = collect(&mut registry);
    assert_eq!(canvas.mesh_count(), 5);
    assert_eq!(canvas.bounds_3d(parent).unwrap().center(), vec3(10.0, 2.0, 0.0));
    assert_eq!(canvas.bounds_3d(child).unwrap().center(), vec3(10.0, 0.0, 6.5));
    *registry.get_mut(parent).unwrap().hidden = Some(Hidden);
    assert_eq!(collect(&mut registry).mesh_count(), 1);
}

#[test]
fn geometry_follows_its_asset_and_a_broken_one_is_a_cube() {
    let mut registry = space();
    let assets = assets(&registry);
    assets.set_blocking(true);
    assets.set_source(mangle_render::assets::Source::embedded(&[]));
    let row = registry.add(Thing(Transform3d::IDENTITY, Mesh::Geometry("sail".into()), unlit(RED)));
    assert_eq!(collect(&mut registry).bounds_3d(row).unwrap().size(), Vec3::ONE);
    for size in [2.0, 3.0] {
        let corners = [Vec3::ZERO, Vec3::X * size, Vec3::Y];
        assets.insert("sail", Geometry::new(corners, [[0, 1, 2]]).unwrap());
        assert_eq!(collect(&mut registry).bounds_3d(row).unwrap().size(), vec3(size, 1.0, 0.0));
    }
    let sail = std::sync::Arc::downgrade(&assets.peek(&Asset::<Geometry>::new("sail")).unwrap());
    registry.remove(row);
    assets.unload(&Asset::<Geometry>::new("sail"));
    (0..2).for_each(|_| registry.process(STEP).unwrap());
    assert!(sail.upgrade().is_none(), "the canvas keeps it");
}

/// Numbers that a game can come to by mistake.
pub(crate) fn add_nonsense(registry: &mut Registry<Space>, seed: u64) {
    const ODD: [f32; 9] = [0.0, -1.0, 1e-30, 1e30, f32::NAN, f32::INFINITY, 1.0, 0.5, 7.0];
    let mut random = fastrand::Rng::with_seed(seed);
    let odd = &mut move || if random.u8(..3) == 0 { ODD[random.usize(..ODD.len())] } else { 1.0 };
    for _ in 0..8 {
        let at = Transform3d::at(vec3(odd(), odd(), -odd()))
            .with_rotation(Quat::from_xyzw(odd(), 0.0, 0.0, odd()))
            .with_scale(vec3(odd(), odd(), 1.0));
        let color = Color::rgba(odd(), 1.0, 1.0, odd());
        let material = Material::new(color).with_roughness(odd()).with_emissive_strength(odd());
        let shadows = Shadows::default().with_distance(odd()).with_softness(odd());
        let shadows = shadows.with_cascades(odd() as u32).with_resolution(odd() as u32);
        registry.add(Thing(at, Mesh::cuboid(vec3(odd(), odd(), 1.0)), material));
        registry.add(Sun(at, DirectionalLight::new(color, odd()).with_shadows(shadows)));
        registry.add(Lamp(at, PointLight::new(color, odd()).with_range(odd())));
        registry.add(Eye(at, Camera3d::perspective(odd()).with_near(odd() / 9.0).with_far(odd())));
    }
}

#[test]
fn nonsense_leaves_the_rest_alone() {
    for seed in 0..60 {
        let mut registry = space();
        add_nonsense(&mut registry, seed);
        let sound =
            registry.add(Thing(Transform3d::at(Vec3::X * 99.0), Mesh::default(), unlit(RED)));
        let canvas = collect(&mut registry);
        let pick = canvas.pick(Ray3d::new(vec3(99.0, 0.0, 0.6), Vec3::NEG_Z));
        assert_eq!(pick.unwrap().row, Some(sound.into()));
        let pick = canvas.pick(Ray3d::new(Vec3::ONE * 9.0, Vec3::NEG_ONE));
        assert!(pick.is_none_or(|it| it.point.is_finite() && it.normal.is_finite()));
    }
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut registry = space();
    let bricks = assets(&registry).insert("bricks", image(&[[RED]]));
    let glass = Material::new(Color::BLUE.with_alpha(0.5));
    let looks = [unlit(RED), glass, Material::default().with_color_map(bricks)];
    for (index, material) in (0..60).zip(looks.iter().cycle()) {
        let at = Transform3d::at(vec3(index as f32 - 20.0, 0.0, 60.0));
        registry.add(Thing(at, Mesh::sphere(1.0 - (index % 2 * 2) as f32), material.clone()));
        registry.add(Lamp(at, PointLight::default()));
        registry.add(Sun(at, DirectionalLight::default().with_shadows(Shadows::default())));
    }
    (0..3).for_each(|_| registry.process(STEP).unwrap());
    assert_eq!(allocation_counter::measure(|| registry.process(STEP).unwrap()).count_total, 0);
    assert_eq!(collect(&mut registry).mesh_count(), 60);
}
