//! Colliders that follow a model or a mesh.

use std::path::Path;

use mangle_core::prelude::*;
use mangle_physics::prelude::*;
use mangle_render::assets::{AssetPlugin, Source};
use mangle_render::{Asset, Assets, Geometry, Mesh, Model};

#[data]
struct Thing {
    transform: Transform3d,
    body: Body3d,
    collider: Collider3d,
    model: Option<Model>,
    mesh: Option<Mesh>,
}

#[derive(Schema)]
#[mangle(types(Thing), plugins(Physics3dPlugin, AssetPlugin))]
struct Game;

/// Writes `floor.gltf`: one large triangle, whose node lifts it to this height.
fn write_floor(folder: &Path, height: f32) {
    let corners = [-9.0_f32, 0.0, 9.0, 9.0, 0.0, 9.0, 0.0, 0.0, -9.0];
    std::fs::write(folder.join("floor.bin"), corners.map(f32::to_le_bytes).as_flattened()).unwrap();
    let text = r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0, "translation": [0, HEIGHT, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-9, 0, -9], "max": [9, 0, 9]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "floor.bin", "byteLength": 36}]}"#;
    std::fs::write(folder.join("floor.gltf"), text.replace("HEIGHT", &height.to_string())).unwrap();
}

fn game(folder: &Path) -> Registry<Game> {
    let registry = Registry::<Game>::default();
    registry.extra_of::<Assets>().unwrap().set_source(Source::folder(folder));
    registry
}

fn thing(height: f32, body: Body3d, model: Option<&'static str>, mesh: Option<Mesh>) -> Thing {
    let transform = Transform3d::at(Vec3::Y * height);
    Thing { transform, body, collider: Collider3d::model(), model: model.map(Model::new), mesh }
}

/// Takes a step, and gives the height of the ground at this x.
fn ground(registry: &mut Registry<Game>, x: f32) -> Option<f32> {
    registry.process(1.0 / 60.0).unwrap();
    let physics = registry.extra_of::<Physics3d>().unwrap();
    let hit = physics.cast_ray(vec3(x, 9.0, 0.0), Vec3::NEG_Y, 20.0, QueryFilter::default())?;
    Some((hit.point.y * 100.0).round() / 100.0)
}

#[test]
fn the_first_step_waits_for_a_model_and_later_steps_follow_its_file() {
    let folder = tempfile::tempdir().unwrap();
    write_floor(folder.path(), 2.0);
    let mut registry = game(folder.path());
    let floor = registry.add(thing(1.0, Body3d::fixed(), Some("floor.gltf"), None));
    assert_eq!(ground(&mut registry, 0.0), Some(3.0));

    write_floor(folder.path(), -2.0);
    let assets = registry.extra_of::<Assets>().unwrap();
    assets.set_blocking(true);
    assets.reload(&Asset::<Geometry>::new("floor.gltf"));
    assert_eq!(ground(&mut registry, 0.0), Some(-1.0));

    *registry.get_mut(floor).unwrap().model = None;
    let warnings = crate::warnings::during(|| assert_eq!(ground(&mut registry, 0.0), None));
    assert!(matches!(&warnings[..], [it] if it.contains("no mesh and no model")), "{warnings:?}");
}

#[test]
fn each_built_in_mesh_gives_its_own_shape() {
    let mut registry = Registry::<Game>::default();
    let row = registry.add(thing(0.0, Body3d::fixed(), None, None));
    for (mesh, height) in [
        (Mesh::cube(4.0), 2.0),
        (Mesh::cube(6.0), 3.0),
        (Mesh::sphere(1.0), 0.8),
        (Mesh::cylinder(1.0, 3.0), 1.5),
        (Mesh::cone(1.0, 2.0), -0.2),
        (Mesh::plane(Vec2::splat(3.0)), 0.0),
    ] {
        *registry.get_mut(row).unwrap().mesh = Some(mesh);
        assert_eq!(ground(&mut registry, 0.6), Some(height));
    }
}

#[test]
fn a_dynamic_hull_lands_on_a_model_alike_after_a_load() {
    let folder = tempfile::tempdir().unwrap();
    write_floor(folder.path(), 0.0);
    let [mut straight, mut loaded] = [(); 2].map(|()| {
        let registry = game(folder.path());
        let assets = registry.extra_of::<Assets>().unwrap();
        assets.insert("crate", Mesh::cube(1.0).to_geometry(assets).unwrap());
        registry
    });
    straight.add(thing(0.0, Body3d::fixed(), Some("floor.gltf"), None));
    let mut falling = thing(0.8, Body3d::dynamic(), None, Some(Mesh::Geometry("crate".into())));
    falling.transform.rotation = Quat::from_rotation_z(0.3);
    straight.add(falling);
    let play = |registry: &mut Registry<Game>, steps| {
        (0..steps).for_each(|_| registry.process(1.0 / 60.0).unwrap());
        *registry.iter::<&Transform3d>().last().unwrap()
    };
    play(&mut straight, 20);
    let path = folder.path().join("save.ron");
    straight.save().unwrap().write(&path).unwrap();
    loaded.load(&mangle_core::Save::read(&path).unwrap()).unwrap();
    let rest = play(&mut straight, 60);
    assert!((rest.position.y - 0.5).abs() < 0.02, "{rest:?}");
    assert_eq!(play(&mut loaded, 60), rest);
}
