//! What a clip does to a node at a given time.

use super::*;

fn with_channel<const N: usize>(
    path: &str,
    curve: &str,
    times: &[f32],
    values: &[[f32; N]],
) -> Stage {
    let mut doc = Doc::new();
    doc.push("nodes", json!({"name": "arm", "children": [1], "translation": [0, 0, 5]}));
    doc.push("nodes", json!({"name": "hand", "translation": [1, 0, 0]}));
    doc.clip("A", 0, path, curve, times, values);
    Stage::new(Folder::new(doc.glb()), Animator::new("A").with_mode(LoopMode::Once))
}

#[test]
fn keys_are_stepped_or_joined_by_lines_and_held_outside_their_times() {
    let values = [[0.0, 1.0, 0.0], [0.0, 3.0, 0.0], [0.0, 7.0, 0.0]];
    for (curve, expected) in
        [("STEP", [1.0, 1.0, 1.0, 3.0, 3.0, 7.0]), ("LINEAR", [1.0, 1.0, 2.0, 3.0, 4.0, 7.0])]
    {
        let mut stage = with_channel("translation", curve, &[1.0, 2.0, 4.0], &values);
        assert_eq!([0.5, 0.5, 0.5, 0.5, 0.5, 9.0].map(|seconds| stage.after(seconds).y), expected);
    }
}

#[test]
fn a_spline_with_a_cubics_tangents_is_that_cubic() {
    let key = |t: f32| [[0.0, 3.0 * t * t, 0.0], [0.0, t * t * t, 0.0], [0.0, 3.0 * t * t, 0.0]];
    let mut values = [key(1.0), key(3.0)].concat();
    // No curve uses the first key's tangent in, or the last one's out.
    (values[0], values[5]) = ([99.0; 3], [99.0; 3]);
    let mut stage = with_channel("translation", "CUBICSPLINE", &[1.0, 3.0], &values);
    stage.run(1.0);
    for time in [1.5f32, 2.0, 2.5, 3.0] {
        assert_close(stage.after(0.5), vec3(1.0, time.powi(3), 0.0));
    }
}

#[test]
fn a_rotation_takes_the_short_way_at_an_even_pace_and_leaves_the_position() {
    let keys = [Quat::IDENTITY, -Quat::from_rotation_z(2.0)].map(|it| it.to_array());
    let mut stage = with_channel("rotation", "LINEAR", &[0.0, 1.0], &keys);
    assert_close(stage.after(0.25), Vec2::from_angle(0.5).extend(5.0));
}

#[test]
fn a_scale_reaches_the_children() {
    let mut stage = with_channel("scale", "LINEAR", &[0.0, 1.0], &[[1.0; 3], [5.0; 3]]);
    assert_close(stage.after(0.5), vec3(3.0, 0.0, 5.0));
    let (model, assets) = (Model::new(FILE), stage.registry.extra_of().unwrap());
    assert_eq!(model.node("hand", None, assets).unwrap().position, vec3(1.0, 0.0, 5.0));
    assert_eq!(model.node("foot", None, assets), None);
}

#[test]
fn every_clip_has_a_name_of_its_own() {
    let doc = slides().with("animations/1/name", json!(null)).with("animations/2/name", json!("X"));
    let gltf = Folder::new(doc.glb()).load::<Gltf>().unwrap();
    let clips = gltf.clips().iter().map(|clip| (clip.name(), clip.duration()));
    assert!(clips.eq([("X", 2.0), ("1", 2.0), ("X.2", 2.0)]));
}

#[test]
fn a_librarys_clips_move_the_nodes_of_the_same_names() {
    let mut library = Doc::new().with("nodes", json!([{"name": "tail"}, {"name": "hand"}]));
    library.clip("Lift", 1, "translation", "STEP", &[0.0], &[[0.0, 9.0, 0.0]]);
    library.clip("Wag", 0, "translation", "STEP", &[0.0], &[[4.0; 3]]);
    library.clip("X", 1, "translation", "STEP", &[0.0], &[[-1.0, 0.0, 0.0]]);
    let folder = Folder::new(slides().glb()).with("moves.glb", library.glb());
    let mut stage =
        Stage::new(folder, Animator::default().with_library("gone.glb").with_library("moves.glb"));
    for (clip, expected) in [
        ("Lift", Vec3::Y * 9.0),
        ("Wag", Vec3::ZERO),
        ("X", Vec3::X),
        ("moves.glb#X", Vec3::NEG_X),
        ("Nod", Vec3::ZERO),
    ] {
        stage.animator().play(clip, LoopMode::Loop);
        assert_eq!(stage.after(1.0), expected, "{clip}");
    }
}
