//! Accessors, primitives and nodes, seen as the geometry that they make.

use super::writer::Component;
use super::*;

fn shape(doc: &Doc) -> std::sync::Arc<Geometry> {
    Folder::new(doc.glb()).load().unwrap()
}

fn faces(shape: &Geometry) -> Vec<Vec3> {
    let corners = shape.triangles().iter().map(|it| it.map(|at| shape.positions()[at as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a).normalize()).collect()
}

#[test]
fn every_kind_of_component_is_read_plain_and_normalised() {
    fn read<T: Component>(vertex: [T; 3], normalized: bool) -> Vec3 {
        let mut doc = Doc::new().with("extensionsRequired", json!(["KHR_mesh_quantization"]));
        let positions = doc.accessor(&[vertex; 3]);
        doc.show(json!({"attributes": {"POSITION": positions}}));
        shape(&doc.with("accessors/0/normalized", json!(normalized))).positions()[2]
    }
    assert_eq!(read([-128i8, 127, 0], false), vec3(-128.0, 127.0, 0.0));
    assert_eq!(read([-128i8, 127, 0], true), vec3(-1.0, 1.0, 0.0));
    assert_eq!(read([255u8, 51, 0], true), vec3(1.0, 0.2, 0.0));
    assert_eq!(read([-32768i16, 32767, 0], true), vec3(-1.0, 1.0, 0.0));
    assert_eq!(read([65535u16, 13107, 0], true), vec3(1.0, 0.2, 0.0));
    assert_eq!(read([65535u16, 1, 0], false), vec3(65535.0, 1.0, 0.0));
    assert_eq!(read([70_000u32, 1, 0], false), vec3(70_000.0, 1.0, 0.0));
}

#[test]
fn interleaved_attributes_are_told_apart() {
    let mut doc = Doc::new();
    let vertices =
        [[0.0f32, 0.0, 0.0, 0.1, 0.2], [1.0, 0.0, 0.0, 0.3, 0.4], [0.0, 1.0, 0.0, 0.5, 0.6]];
    doc.view(bytemuck::cast_slice(vertices.as_flattened()));
    for (offset, shape) in [(0, "VEC3"), (12, "VEC2")] {
        doc.push("accessors", json!({"bufferView": 0, "byteOffset": offset, "count": 3, "componentType": 5126, "type": shape}));
    }
    doc.show(json!({"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "_HEAT": 1}}));
    let shape = shape(&doc.with("bufferViews/0/byteStride", json!(20)));
    assert_eq!(shape.positions(), [Vec3::ZERO, Vec3::X, Vec3::Y]);
    assert_eq!(shape.uvs(), [vec2(0.1, 0.2), vec2(0.3, 0.4), vec2(0.5, 0.6)]);
    assert!(shape.normals().is_empty());
}

pub(super) fn sparse_square(places: [u8; 2]) -> Doc {
    let mut doc = square();
    let places = doc.view(&places);
    let values = doc.view(bytemuck::cast_slice(&[7.0f32, 0.0, 0.0, 0.0, 8.0, 0.0]));
    let indices = json!({"bufferView": places, "componentType": 5121});
    doc.with(
        "accessors/0/sparse",
        json!({"count": 2, "indices": indices, "values": {"bufferView": values}}),
    )
}

#[test]
fn sparse_entries_replace_stored_elements_or_zeros() {
    let (doc, first, second) = (sparse_square([1, 3]), Vec3::X * 7.0, Vec3::Y * 8.0);
    assert_eq!(
        shape(&doc).positions(),
        [vec3(-1.0, -1.0, 0.0), first, vec3(1.0, 1.0, 0.0), second]
    );
    let doc = doc.with("accessors/0/bufferView", json!(null));
    assert_eq!(shape(&doc).positions(), [Vec3::ZERO, first, Vec3::ZERO, second]);
}

#[test]
fn strips_and_fans_keep_their_fronts_and_a_geometry_has_no_lines() {
    for (mode, order, triangles) in
        [(5, [0u8, 1, 3, 2], 2), (6, [0, 1, 2, 3], 2), (1, [0, 1, 2, 3], 0)]
    {
        let mut doc = square().with("meshes/0/primitives/0/mode", json!(mode));
        let indices = doc.accessor(&order.map(|index| [index]));
        let shape = shape(&doc.with("meshes/0/primitives/0/indices", json!(indices)));
        assert_eq!(faces(&shape), vec![Vec3::Z; triangles], "mode {mode}");
    }
}

#[test]
fn a_primitive_keeps_only_the_vertices_that_it_uses() {
    let mut doc = square();
    let indices = doc.accessor(&[[3u32], [1], [2]]);
    let shape = shape(&doc.with("meshes/0/primitives/0/indices", json!(indices)));
    let corners = shape.triangles()[0].map(|at| shape.positions()[at as usize].truncate());
    assert_eq!(corners, [vec2(-1.0, 1.0), vec2(1.0, -1.0), Vec2::ONE]);
    assert_eq!(shape.positions().len(), 3);
}

#[test]
fn nodes_are_placed_by_their_parents_and_only_the_scene_is_shown() {
    let turn = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2).to_array();
    let matrix = Mat4::from_translation(Vec3::Z * 3.0) * Mat4::from_scale(vec3(1.0, 10.0, 1.0));
    let nodes = json!([
        {"name": "leaf", "mesh": 0, "translation": [5, 0, 0], "rotation": turn, "scale": [2, 1, 1]},
        {"name": "trunk", "children": [0], "matrix": matrix.to_cols_array()},
        {"mesh": 0, "translation": [100, 0, 0]},
    ]);
    let doc = square().with("nodes", nodes).with("scenes", json!([{}, {"nodes": [1]}]));
    let gltf = Folder::new(doc.with("scene", json!(1)).glb()).load::<Gltf>().unwrap();
    assert_close(gltf.bounds().min, vec3(4.0, -20.0, 3.0));
    assert_close(gltf.bounds().max, vec3(6.0, 20.0, 3.0));
    assert!(gltf.node_names().eq(["leaf", "trunk"]));
}

#[test]
fn merged_parts_face_outwards_whether_mirrored_flat_or_smooth() {
    let mut doc = square();
    let normals = doc.accessor(&[[0.0f32, 0.0, 1.0]; 4]);
    doc.show(json!({"attributes": {"POSITION": 0, "NORMAL": normals}, "indices": 1}));
    doc.set("nodes/1/scale", json!([1, 1, -1]));
    let shape = shape(&doc);
    assert_eq!(faces(&shape), [Vec3::Z, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Z]);
    for (corners, face) in shape.triangles().iter().zip(faces(&shape)) {
        assert_eq!(corners.map(|at| shape.normals()[at as usize]), [face; 3]);
    }
    assert_eq!(shape.uvs().len(), shape.positions().len());
}

#[test]
fn a_very_deep_tree_needs_no_deep_stack() {
    let link = |at| json!({"children": [at + 1], "translation": [1, 0, 0]});
    let nodes = (0..20_000).map(link).chain([json!({"name": "hand", "mesh": 0})]).collect();
    let mut stage =
        Stage::new(Folder::new(square().with("nodes", nodes).glb()), Animator::default());
    assert_eq!(stage.after(0.0), Vec3::X * 20_000.0);
}
