//! Skinned models, as the GPU draws them.

use super::*;

const CORNERS: [[f32; 3]; 4] =
    [[-0.5, -1.0, 0.0], [0.5, -1.0, 0.0], [0.5, 1.5, 0.0], [-0.5, 1.5, 0.0]];
/// How much of each corner follows the elbow and not the shoulder.
const ON_ELBOW: [f32; 4] = [0.0, 0.0, 1.0, 0.6];
const SHOULDER: Vec3 = vec3(0.0, -1.0, 0.0);
const ELBOW: Vec3 = vec3(0.0, 0.25, 0.0);

/// An upright strip on two joints, whose clip `Bend` turns the elbow by 1 radian a second.
pub(super) fn arm() -> Doc {
    let mut doc = square();
    let positions = doc.accessor(&CORNERS);
    // The joint with no weight is out of range, as some exporters leave it.
    let joints = doc.accessor(&[[0u8, 1, 200, 0]; 4]);
    let weights = doc.accessor(&ON_ELBOW.map(|weight| [1.0 - weight, weight, 0.0, 0.0]));
    let binds =
        doc.accessor(&[SHOULDER, ELBOW].map(|at| Mat4::from_translation(-at).to_cols_array()));
    doc.set(
        "meshes/0/primitives/0/attributes",
        json!({"POSITION": positions, "JOINTS_0": joints, "WEIGHTS_0": weights}),
    );
    doc.set("skins", json!([{"joints": [1, 2], "inverseBindMatrices": binds}]));
    doc.set(
        "nodes",
        json!([
            {"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
            {"name": "shoulder", "translation": SHOULDER, "children": [2]},
            {"name": "elbow", "translation": ELBOW - SHOULDER},
        ]),
    );
    let turns = [0.0, -2.0].map(|angle| Quat::from_rotation_z(angle).to_array());
    doc.clip("Bend", 2, "rotation", "LINEAR", &[0.0, 2.0], &turns);
    doc
}

fn posed_corners(seconds: f32) -> [Vec2; 4] {
    std::array::from_fn(|at| {
        let corner = Vec3::from(CORNERS[at]);
        corner
            .lerp(ELBOW + Quat::from_rotation_z(-seconds) * (corner - ELBOW), ON_ELBOW[at])
            .truncate()
    })
}

/// Checks every pixel that is further than `margin` metres from the outline.
#[track_caller]
fn assert_outline(
    shown: &Image,
    corners: [Vec2; 4],
    margin: f32,
    is_marked: impl Fn([u8; 3]) -> bool,
) {
    let mut inside = 0;
    for pixel in 0..64 * 64 {
        let point = (ivec2(pixel % 64, pixel / 64).as_vec2() - 31.5) / 16.0;
        let within = |at: usize| {
            (corners[(at + 1) % 4] - corners[at]).normalize().perp_dot(point - corners[at])
        };
        let depth = (0..4).map(within).fold(f32::MAX, f32::min);
        if depth.abs() > margin {
            assert_eq!(is_marked(color_at(shown, point.x, point.y)), depth > 0.0, "at {point}");
            inside += usize::from(depth > 0.0);
        }
    }
    assert!(inside > 100, "{inside}");
}

#[test]
fn a_skinned_vertex_lands_where_the_same_sum_on_the_cpu_puts_it() {
    let folder = Folder::new(arm().glb());
    let mut registry = folder.game();
    let offset = vec2(-0.5, 0.2);
    registry.add(Actor {
        transform: Transform3d::at(offset.extend(0.0)),
        ..actor(Some(Animator::new("Bend")))
    });
    let mut runner = watch(&mut registry);
    for (step, time) in [(0.0, 0.0), (0.25, 0.25), (0.25, 0.5), (0.25, 0.75)] {
        let corners = posed_corners(time).map(|corner| corner + offset);
        assert_outline(&picture(&mut runner, step), corners, 0.005, |color| color == [255; 3]);
    }
}

#[test]
fn its_shadow_is_posed() {
    let folder = Folder::new(arm().glb());
    let mut registry = folder.game();
    // Out of view, and lit at 45 degrees, so that only its shadow is seen on the wall.
    let animator = Animator::new("Bend").with_time(0.75);
    registry
        .add(Actor { transform: Transform3d::at(vec3(-4.0, 0.0, 4.0)), ..actor(Some(animator)) });
    let upright =
        Transform3d::IDENTITY.with_rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    registry.add(Wall(upright, Mesh::plane(Vec2::splat(5.0)), Material::default()));
    let shadows = Shadows::default()
        .with_distance(8.0)
        .with_resolution(256)
        .with_cascades(1)
        .with_softness(0.5);
    let light = DirectionalLight::default().with_shadows(shadows);
    registry.add(Sun(Transform3d::IDENTITY.looking_at(vec3(1.0, 0.0, -1.0), Vec3::Y), light));
    let shown = picture(&mut watch(&mut registry), 0.0);
    assert_outline(&shown, posed_corners(0.75), 0.15, |[red, ..]| red < 128);
}

#[test]
fn it_is_culled_by_where_its_pose_puts_it_and_many_poses_are_one_draw() {
    let mut doc = arm();
    doc.clip("Leave", 1, "translation", "STEP", &[0.0], &[[-30.0, -1.0, 0.0]]);
    let folder = Folder::new(doc.glb());
    let mut registry = folder.game();
    let place = |x, clip| Actor {
        transform: Transform3d::at(Vec3::X * x),
        ..actor(Some(Animator::new(clip)))
    };
    registry.extend([place(31.0, "Leave"), place(0.0, "Leave"), place(30.0, "Bend")]);
    let mut runner = watch(&mut registry);
    let shown = picture(&mut runner, 0.0);
    assert_eq!([1.0, 0.0].map(|x| color_at(&shown, x, 0.0)), [[255; 3], [0; 3]]);
    let one = looks::stats(&mut runner);
    runner.registry_mut().add(place(-1.0, "Bend"));
    let shown = picture(&mut runner, 0.0);
    assert_eq!([1.0, 0.0, -1.0].map(|x| color_at(&shown, x, 0.0)), [[255; 3], [0; 3], [255; 3]]);
    let two = looks::stats(&mut runner);
    assert_eq!((one.meshes, two.meshes, two.draw_calls), (1, 2, one.draw_calls));
}

#[test]
fn a_steady_frame_of_animated_models_allocates_nothing() {
    let mut stage = Stage::new(Folder::new(arm().glb()), Animator::new("Bend"));
    stage.registry.add(Eye(Transform3d::at(Vec3::Z * 5.0), Camera3d::default()));
    stage.animator().crossfade("", LoopMode::Loop, 1.0);
    (0..5).for_each(|_| drop(stage.run(0.01)));
    let used = allocation_counter::measure(|| {
        stage.registry.process(0.01).unwrap();
        assert_close(stage.node("elbow").position, ELBOW);
    });
    assert_eq!(used.count_total, 0);
}
