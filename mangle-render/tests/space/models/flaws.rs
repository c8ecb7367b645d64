//! A flaw costs only its own piece of a model.

use super::looks::assert_quarters;
use super::skins::arm;
use super::*;

const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];

#[test]
fn the_rest_of_a_mesh_is_shown() {
    let with_indices = |indices: &[u8]| {
        let mut doc = square();
        let accessor = doc.accessor(indices.as_chunks::<1>().0);
        doc.with("meshes/0/primitives/0/indices", json!(accessor))
            .with("nodes/0/translation", json!([0, -0.25, 0]))
    };
    let beside = |list: &str, item| {
        let mut doc = square();
        doc.push(list, item);
        doc
    };
    let broken =
        json!([{"attributes": {"POSITION": 99}}, square().json["meshes"][0]["primitives"][0]]);
    assert_quarters(&[
        (with_indices(&[0, 1, 2, 0, 2, 9]), [BLACK, BLACK, BLACK, WHITE]),
        (with_indices(&[0, 2, 3, 0, 1]), [WHITE, WHITE, WHITE, BLACK]),
        (square().with("meshes/0/primitives", broken), [WHITE; 4]),
        (square().with("accessors/2/count", json!(3)), [WHITE; 4]),
        (square().with("meshes/0/primitives/0/targets", json!([{"POSITION": 1}])), [WHITE; 4]),
        (square().with("scene", json!(0)), [WHITE; 4]),
        (square().with("scenes", json!([{"nodes": [4, 0]}])), [WHITE; 4]),
        (beside("nodes", json!({"children": [0, 0, 8]})), [WHITE; 4]),
        (beside("nodes", json!({"mesh": 7})), [WHITE; 4]),
        (beside("nodes", json!({"mesh": 0, "scale": [1e39, 1, 1]})), [WHITE; 4]),
        (
            beside(
                "nodes",
                json!({"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 3}}}),
            ),
            [WHITE; 4],
        ),
        (beside("materials", json!({"normalTexture": {"index": 5}})), [WHITE; 4]),
    ]);
}

#[test]
fn a_mesh_with_a_broken_skin_or_material_keeps_its_shape() {
    for doc in [
        arm().with("skins/0/joints", json!([1, 9])),
        arm().with("meshes/0/primitives/0/material", json!(4)),
    ] {
        assert_close(
            Folder::new(doc.glb()).load::<Gltf>().unwrap().bounds().size(),
            vec3(1.0, 2.5, 0.0),
        );
    }
}

#[test]
fn a_clip_keeps_its_sound_channels() {
    let mut doc = slides();
    let (backwards, nan) = (doc.accessor(&[[1.0f32], [0.0]]), doc.accessor(&[[f32::NAN; 3]; 2]));
    let samplers = json!([{"input": 0, "output": 1}, {"input": backwards, "output": 1}, {"input": 0, "output": nan}]);
    let channel = |sampler, node| json!({"sampler": sampler, "target": {"node": node, "path": "translation"}});
    doc.set("animations/0/samplers", samplers);
    doc.set(
        "animations/0/channels",
        json!([channel(0, 0), channel(1, 0), channel(2, 0), channel(3, 0), channel(0, 9)]),
    );
    assert_close(Stage::new(Folder::new(doc.glb()), Animator::new("X")).after(0.5), Vec3::X * 0.5);
}
