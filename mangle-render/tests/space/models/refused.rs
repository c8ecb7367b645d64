//! Files that are wrong, and what is said of them.

use serde_json::Value;

use super::shapes::sparse_square;
use super::skins::arm;
use super::*;

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let error = Folder::new(bytes).load::<Gltf>().unwrap_err();
    assert!(
        error.contains("`model.glb`") && error.contains(cause),
        "expected {cause:?} in: {error}"
    );
}

#[track_caller]
fn assert_edits_refused(doc: &Doc, edits: &[(&str, Value, &str)]) {
    for (path, value, cause) in edits {
        assert_refused(doc.clone().with(path, value.clone()).glb(), cause);
    }
}

#[test]
fn a_file_cut_anywhere_says_so() {
    let doc = square();
    for whole in [doc.glb(), doc.gltf(&doc.data_uri()).into_bytes()] {
        for length in (4..24).chain((24..whole.len()).step_by(37)) {
            assert_refused(&whole[..length], "cut short");
        }
    }
    let folder = Folder::new(doc.gltf("a.bin")).with("a.bin", &doc.bin[..50]);
    let error = folder.load::<Gltf>().unwrap_err();
    assert!(
        error.ends_with("buffer 0: `a.bin` is cut short: it has 50 of its 92 bytes"),
        "{error}"
    );
}

#[test]
fn other_formats_and_versions_are_named() {
    assert_refused("", "it is empty");
    assert_refused("some words", "no model of a format that is read: export it as glTF");
    assert_refused(
        b"BLENDER-v304\xff",
        "it is a Blender file, which isn't read: export it as glTF",
    );
    assert_refused("version https://git-lfs", "git lfs pull");
    assert_refused(b"glTF\x01\0\0\0\x0c\0\0\0", "it is glTF 1.0");
    assert_refused(b"glTF\x02\0\0\0\x04\0\0\0", "a length of only 4");
    assert_refused(r#"{"meshes": {"box": {}}, "asset": {"version": "1.0"}}"#, "it is glTF 1.0");
    assert_refused(r#"{"meshes": {"box": {}}}"#, "it is glTF 1.0");
    assert_refused("{\n\"nodes\": 7}", "line 2");
    assert_refused(format!("{{\"extras\": {}", "[".repeat(10_000)), "line 1");
    assert_edits_refused(
        &square(),
        &[
            ("asset/version", json!("3.0"), "it is glTF 3.0"),
            ("asset/minVersion", json!("2.1"), "it is glTF 2.1"),
            (
                "extensionsRequired",
                json!(["KHR_gaussian_splatting"]),
                "requires the extension `KHR_gaussian_splatting`",
            ),
            ("buffers/0/uri", json!("gone.bin"), "buffer 0: can't load `gone.bin`"),
            ("buffers/0/uri", json!("data:;base64,?"), "not base64"),
        ],
    );
}

#[test]
fn an_index_out_of_range_that_leaves_nothing_is_named_with_its_place() {
    assert_edits_refused(
        &square(),
        &[
            (
                "accessors/0/count",
                json!(2),
                "mesh 0: primitive 0: index 2 is out of range: there are 2 vertices",
            ),
            ("meshes/0/primitives/0/attributes/POSITION", json!(9), "accessor 9 is out of range"),
            ("accessors/1/bufferView", json!(9), "accessor 1: buffer view 9 is out of range"),
            ("bufferViews/0/buffer", json!(1), "buffer 1 is out of range"),
            ("nodes/0/mesh", json!(1), "node 0: mesh 1 is out of range"),
        ],
    );
    let unplayable = arm().with("animations", json!([])).with("skins/0/joints", json!([1]));
    assert_refused(unplayable.glb(), "node 0: joint 1 is out of range: skin 0 has 1");
    assert_refused(sparse_square([1, 4]).glb(), "accessor 0: sparse index 4 is out of range");
    assert_refused(sparse_square([2, 2]).glb(), "sparse indices don't rise");
}

#[test]
fn what_makes_no_sense_is_named() {
    assert_edits_refused(
        &square(),
        &[
            ("nodes/0/children", json!([0]), "node 0 is its own ancestor"),
            (
                "nodes",
                json!([{}, {"children": [2, 0]}, {"children": [1]}]),
                "node 1 is its own ancestor",
            ),
            (
                "nodes",
                json!([{"children": [2]}, {"children": [2]}, {}]),
                "node 2 is a child of both",
            ),
            ("nodes/0/scale", json!([1e39, 1, 1]), "node 0: its transform is not a finite"),
            ("accessors/0/type", json!("VEC2"), "accessor 0 is VEC2, where VEC3 is needed"),
            ("accessors/1/componentType", json!(5122), "must hold unsigned integers"),
            ("accessors/1/count", json!(2), "2 corners don't make whole triangles"),
            ("bufferViews/0/byteStride", json!(4), "only 4 apart"),
        ],
    );
    let mut doc = Doc::new().with("nodes", json!([{}]));
    doc.clip("Back", 0, "scale", "STEP", &[1.0, 0.0], &[[1.0; 3]; 2]);
    assert_refused(doc.glb(), "go backwards");
    assert_edits_refused(
        &doc,
        &[
            ("accessors/0/count", json!(0), "it has no keys"),
            ("animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "2 keys need 6 values"),
            (
                "animations/0/channels/0/target/node",
                json!(9),
                "animation 0: channel 0: node 9 is out",
            ),
        ],
    );
}

#[test]
fn a_lie_about_a_size_takes_no_memory() {
    let unstored = square().with("accessors/1/bufferView", json!(null));
    let mut shared = square();
    let indices = shared.accessor(&[[0u8]; 30_000]);
    let primitives = vec![json!({"attributes": {"POSITION": 0}, "indices": indices}); 100];
    let meshopt = json!({"buffer": 0, "byteLength": 48, "byteStride": 12, "count": 1u64 << 26, "mode": "ATTRIBUTES"});
    let lies = [
        (
            square().with("accessors/0/count", json!(1u64 << 30)),
            "1073741824 elements need 12884901888 bytes, and buffer view 0 has 48",
        ),
        (square().with("accessors/0/count", json!(u64::MAX)), "elements need"),
        (square().with("accessors/0/byteOffset", json!(u64::MAX)), "elements need"),
        (square().with("bufferViews/0/byteOffset", json!(u64::MAX)), "buffer view 0: it ends at"),
        (square().with("buffers/0/byteLength", json!(1u64 << 40)), "cut short"),
        (sparse_square([1, 3]).with("accessors/0/sparse/count", json!(1u64 << 30)), "sparse: its"),
        (unstored.with("accessors/1/count", json!(30_000_000)), "once its accessors are expanded"),
        (shared.with("meshes/0/primitives", json!(primitives)), "once its accessors are expanded"),
        (
            square().with("bufferViews/0/extensions/EXT_meshopt_compression", meshopt),
            "once decompressed",
        ),
    ];
    for (doc, cause) in lies {
        let bytes = doc.glb();
        let used = allocation_counter::measure(|| assert_refused(&bytes, cause)).bytes_max;
        assert!(used < 2 << 20, "{used} bytes for {cause:?}");
    }
}

#[test]
fn too_many_parts_are_refused() {
    let mut doc = square();
    let primitives = vec![doc.json["meshes"][0]["primitives"][0].clone(); 1001];
    doc.set("meshes/0/primitives", json!(primitives));
    assert_refused(
        doc.with("nodes", json!(vec![json!({"mesh": 0}); 1000])).glb(),
        "the limit is 1000000",
    );
}
