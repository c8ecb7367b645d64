//! Normal maps, with and without a file's tangents.

use super::*;

/// A square whose left half leans along its tangent, and its right half along the bitangent.
fn bumpy(tangent: Option<[f32; 4]>) -> Doc {
    let mut doc = square();
    let pixels = vec![[218, 128, 218, 255], [128, 218, 218, 255]];
    let texture = doc.texture(&Image::from_pixels(2, 1, pixels).unwrap());
    let normals = doc.accessor(&[[0.0f32, 0.0, 1.0]; 4]);
    doc.set("meshes/0/primitives/0/attributes/NORMAL", json!(normals));
    if let Some(tangent) = tangent {
        let tangents = doc.accessor(&[tangent; 4]);
        doc.set("meshes/0/primitives/0/attributes/TANGENT", json!(tangents));
    }
    let (finish, map) = (json!({"metallicFactor": 0}), json!({"index": texture}));
    let material =
        json!({"pbrMetallicRoughness": finish, "normalTexture": map, "doubleSided": true});
    doc.with("materials/0", material)
}

#[test]
fn a_bump_leans_along_the_tangents_when_mirrored_and_from_behind_too() {
    let (right, up, left, down) = (IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y);
    let mut cases = vec![
        (bumpy(Some([0.0, 1.0, 0.0, 1.0])), [up, left]),
        (bumpy(Some([1.0, 0.0, 0.0, -1.0])), [right, down]),
    ];
    for doc in [bumpy(None), bumpy(Some([1.0, 0.0, 0.0, 1.0]))] {
        cases.extend([
            (doc.clone(), [right, up]),
            (doc.clone().with("materials/0/normalTexture/scale", json!(0)), [IVec2::ZERO; 2]),
            (doc.clone().with("nodes/0/scale", json!([-1, 1, 1])), [up, left]),
            (doc.with("nodes/0/rotation", json!([0, 1, 0, 0])), [down, right]),
        ]);
    }

    let folder = Folder::new("");
    let mut registry = folder.game();
    let assets = registry.extra_of::<Assets>().unwrap().clone();
    registry.add(actor(None));
    // A lean to the right shows in more red than a flat face has, and one upwards in more green.
    for (from, color) in [(Vec3::X, Color::RED), (Vec3::Y, Color::GREEN)] {
        let at = Transform3d::at(from + Vec3::Z).looking_at(Vec3::ZERO, Vec3::Z);
        registry.add(Sun(at, DirectionalLight::new(color, 1.0)));
    }
    let mut runner = watch(&mut registry);
    for (case, (doc, expected)) in cases.into_iter().enumerate() {
        folder.save(FILE.path(), doc.glb());
        assets.reload(&FILE);
        let shown = picture(&mut runner, 0.0);
        let lean = |part: u8| i32::from(part > 240) - i32::from(part < 40);
        let found = [-0.5, 0.5].map(|x| color_at(&shown, x, 0.0));
        assert_eq!(found.map(|[r, g, _]| ivec2(lean(r), lean(g))), expected, "{case}: {found:?}");
    }
}
