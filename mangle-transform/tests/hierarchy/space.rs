//! Transforms in three dimensions.

use mangle_core::prelude::*;
use mangle_core::{Save, Scene};
use mangle_transform::{
    Hierarchy, Inherit, Placement3d, Transform2d, Transform2dPlugin, Transform3d, Transform3dPlugin,
};
use serde::{Deserialize, Serialize};

#[derive(Mangle, Serialize, Deserialize)]
struct Thing {
    transform: Transform3d,
    #[serde(default)]
    parts: Vec<Thing>,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Label(Transform2d);

#[derive(Schema)]
#[mangle(types(Thing, Label), plugins(Transform2dPlugin, Transform3dPlugin))]
struct Game;

fn thing(transform: Transform3d, parts: impl IntoIterator<Item = Transform3d>) -> Thing {
    Thing { transform, parts: parts.into_iter().map(|part| thing(part, [])).collect() }
}

/// Sometimes mirrored. With a `stretch`, its parts are skewed.
fn any_transform(random: &mut fastrand::Rng, stretch: f32) -> Transform3d {
    let inherits = if random.u8(..5) == 0 { Inherit::Position } else { Inherit::All };
    let mut vector = || vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
    let scale = vector().signum() * (1.0 + vector().x * 0.2 + vector() * stretch);
    let transform = Transform3d::at(vector() * 2.0).with_scale(scale).with_inherits(inherits);
    transform.with_rotation(Quat::from_scaled_axis(vector() * 3.0))
}

fn inside(above: Affine3A, own: &Transform3d) -> Affine3A {
    let only_moved = Affine3A::from_translation(above.translation.into());
    let above = if own.inherits == Inherit::Position { only_moved } else { above };
    above * Affine3A::from_scale_rotation_translation(own.scale, own.rotation, own.position)
}

/// The model: where a row belongs, by glam's sums of public fields.
fn expected(registry: &Registry<Game>, row: impl Into<AnyHandle> + Copy) -> Affine3A {
    let above = registry.parent(row).map_or(Affine3A::IDENTITY, |row| expected(registry, row));
    inside(above, registry.peek::<&Transform3d>(row).unwrap())
}

fn is_near(found: Placement3d, expected: Affine3A) -> bool {
    found.to_affine().abs_diff_eq(expected, 1e-3)
}

#[test]
fn after_any_changes_each_row_and_part_is_inside_its_ancestors() {
    for seed in 0..20 {
        let (mut registry, random) =
            (Registry::<Game>::default(), &mut fastrand::Rng::with_seed(seed));
        let mut add =
            |_| registry.add(thing(any_transform(random, 0.0), [any_transform(random, 0.5)]));
        let rows: Vec<_> = (0..8).map(&mut add).collect();
        for _ in 0..60 {
            let (a, b) = (rows[random.usize(..8)], rows[random.usize(..8)]);
            let (before, choice) = (expected(&registry, a), random.u8(..5));
            match choice {
                0 => drop(registry.set_parent_in_place(a, b)),
                1 => registry.remove_parent_in_place(a),
                2 => drop(registry.set_parent(a, b)),
                3 => drop(registry.remove_parent(a)),
                _ => *registry.get_mut(a).unwrap().transform = *registry.get(b).unwrap().transform,
            }
            let place = if choice < 2 { before } else { expected(&registry, a) };
            assert!(is_near(registry.placement_of::<Transform3d>(a).unwrap(), place), "{seed}");
            registry.run(Stage::Update, 0.0).unwrap();
            for &row in &rows {
                let (thing, place) = (registry.get(row).unwrap(), expected(&registry, row));
                let part = &thing.parts[0].transform;
                assert!(is_near(thing.transform.world(), place), "{seed}");
                assert!(is_near(part.world(), inside(place, part)), "{seed}");
            }
        }
    }
}

#[test]
fn any_part_can_look_at_a_place_in_the_world() {
    let random = &mut fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (mut part, target) = (any_transform(random, 0.5), vec3(30.0, 5.0, -40.0));
        part.set_owner(any_transform(random, 0.5).world());
        part.look_at(target, Vec3::Y);
        part.look_at(part.world_position(), Vec3::Y);
        let way = (target - part.world_position()).normalize();
        assert!(part.forward().abs_diff_eq(way, 1e-4), "{part:?}");
        assert!(part.world().z_axis.normalize().abs_diff_eq(-way, 1e-4), "{part:?}");
        let level = way.cross(Vec3::Y);
        assert!(part.up().dot(level).abs() < 1e-4 && part.up().dot(level.cross(way)) > 0.0);
    }
}

#[test]
fn looking_straight_down_keeps_its_right() {
    let east = Transform3d::at(Vec3::Y).looking_at(vec3(1.0, 1.0, 0.0), Vec3::Y);
    let down = east.looking_at(Vec3::ZERO, Vec3::Y);
    assert!(east.right().abs_diff_eq(Vec3::Z, 1e-6) && down.right().abs_diff_eq(Vec3::Z, 1e-6));
    assert!(down.forward().abs_diff_eq(Vec3::NEG_Y, 1e-6));
}

#[test]
fn a_flat_part_keeps_its_place_when_detached() {
    let turned = Transform3d::at(Vec3::X).with_rotation(Quat::from_scaled_axis(Vec3::ONE));
    for scale in Vec3::AXES.map(|axis| 1.0 - axis).into_iter().chain([Vec3::ZERO]) {
        let flat = turned.with_scale(scale);
        assert!(is_near(flat.detached().world(), flat.world().to_affine()), "{scale}");
    }
}

#[test]
fn the_length_of_a_rotation_stretches_nothing() {
    let turn = Quat::from_rotation_y(1.0);
    let world = |rotation| Transform3d::IDENTITY.with_rotation(rotation).world();
    assert!(is_near(world(turn * 3.0), Affine3A::from_quat(turn)));
    assert_eq!(world(turn * 0.0), Placement3d::IDENTITY);
}

#[test]
fn each_kind_of_transform_passes_over_the_other() {
    let mut registry = Registry::<Game>::default();
    let [top, bottom] = [1.0, 2.0].map(|x| registry.add(thing(Transform3d::at(Vec3::X * x), [])));
    let label = registry.add(Label(Transform2d::at(Vec2::Y)));
    registry.set_parent(label, top).unwrap();
    registry.set_parent(bottom, label).unwrap();
    registry.process(0.0).unwrap();
    assert_eq!(registry.get(bottom).unwrap().transform.world_position(), Vec3::X * 3.0);
    assert_eq!(registry.get(label).unwrap().0.world_position(), Vec2::Y);
}

fn written(rotation: &str) -> Result<Transform3d, String> {
    let text = format!("(version: 1, objects: [Thing(transform: (rotation: {rotation}))])");
    let mut registry = Registry::<Game>::default();
    let scene = Scene::parse("level.ron", &text).unwrap();
    registry.load_scene(&scene).map_err(|error| error.to_string())?;
    Ok(*registry.iter::<&Transform3d>().next().unwrap())
}

#[test]
fn a_rotation_can_be_written_by_hand() {
    for (rotation, forward, up) in [
        ("Degrees(yaw: 90)", Vec3::NEG_X, Vec3::Y),
        ("Degrees(yaw: 90, pitch: 90)", Vec3::Y, Vec3::X),
        ("Degrees(roll: 90)", Vec3::NEG_Z, Vec3::NEG_X),
        ("Radians(pitch: -1.570796)", Vec3::NEG_Y, Vec3::NEG_Z),
        ("Facing(5, 0, 0)", Vec3::X, Vec3::Y),
        ("Quat(0, 0.7, 0, 0.7)", Vec3::NEG_X, Vec3::Y),
    ] {
        let found = written(rotation).unwrap();
        assert!(found.forward().abs_diff_eq(forward, 1e-5), "{rotation}");
        assert!(found.up().abs_diff_eq(up, 1e-5), "{rotation}");
    }
    for (mistake, advice) in [("Degrees(yew: 90)", "`yaw`"), ("(0, 90, 0)", "Degrees")] {
        let error = written(mistake).unwrap_err();
        assert!(error.starts_with("level.ron:1:") && error.contains(advice), "{error}");
    }
}

#[test]
fn a_save_keeps_every_bit() {
    let (mut registry, random) = (Registry::<Game>::default(), &mut fastrand::Rng::with_seed(2));
    let odd = Transform3d::IDENTITY.with_rotation(Quat::from_xyzw(-0.0, 1e-40, 3.0, 0.1));
    let rows = [(); 20].map(|()| registry.add(thing(any_transform(random, 0.5), [odd])));
    registry.set_parent(rows[0], rows[1]).unwrap();
    registry.process(0.0).unwrap();
    registry.remove_parent(rows[0]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save.ron");
    registry.save().unwrap().write(&path).unwrap();
    let mut loaded = Registry::<Game>::default();
    loaded.load(&Save::read(&path).unwrap()).unwrap();

    // `Debug` tells any two numbers apart, and -0 from 0.
    let state = |registry: &Registry<Game>| -> Vec<_> {
        let all = registry.iter::<&Transform3d>();
        all.map(|it| format!("{:?} {:?}", it.rotation, it.world())).collect()
    };
    for _ in 0..2 {
        assert_eq!(state(&loaded), state(&registry));
        registry.run(Stage::PreFixedUpdate, 0.0).unwrap();
        loaded.run(Stage::PreFixedUpdate, 0.0).unwrap();
    }
}
