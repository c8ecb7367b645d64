//! The lights and cameras in a file.

use std::f32::consts::PI;

use serde_json::Value;

use super::*;

/// A matt white square, with a light two metres in front of it.
pub(super) fn lit(light: Value) -> Doc {
    let mut doc =
        square().with("materials/0", json!({"pbrMetallicRoughness": {"metallicFactor": 0}}));
    doc.set("extensionsRequired", json!(["KHR_lights_punctual"]));
    doc.set("extensions/KHR_lights_punctual/lights", json!([light]));
    doc.push(
        "nodes",
        json!({"translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}}),
    );
    doc
}

/// The linear red at two points, in a game whose own light is off.
fn light_in(doc: &Doc, actor: Actor, xs: [f32; 2]) -> [f32; 2] {
    let folder = Folder::new(doc.glb());
    let mut registry = folder.game();
    registry.add(actor);
    registry.add(Sun(Transform3d::IDENTITY, DirectionalLight::new(Color::BLACK, 0.0)));
    let shown = picture(&mut watch(&mut registry), 0.0);
    xs.map(|x| (f32::from(color_at(&shown, x, 0.0)[0]) / 255.0).powf(2.2))
}

#[track_caller]
fn assert_light(doc: &Doc, actor: Actor, expected: [f32; 2]) {
    let found = light_in(doc, actor, [0.0, 0.9]);
    assert!(Vec2::from(found).abs_diff_eq(expected.into(), 0.025), "found {found:?}");
}

/// How much less of a point light falls 0.9 m to the side.
const ASIDE: f32 = 0.75;

#[test]
fn each_kind_of_light_shines_in_the_units_of_its_exporter() {
    let blender = |version| format!("Khronos glTF Blender I/O v{version}");
    let watts = 8.0 * PI * PI;
    for (generator, kind, intensity, aside) in [
        ("Any".into(), "directional", 0.5 * PI, 1.0),
        ("Any".into(), "point", 2.0 * PI, ASIDE),
        ("Any".into(), "spot", 2.0 * PI, 0.0),
        (blender("4.2.60"), "directional", 0.5 * PI * 683.0, 1.0),
        (blender("3.4.50"), "point", watts / (4.0 * PI) * 683.0, ASIDE),
        (blender("1.8.19"), "point", watts, ASIDE),
    ] {
        let spot = json!({"innerConeAngle": 0.1, "outerConeAngle": 0.4});
        let doc = lit(json!({"type": kind, "intensity": intensity, "spot": spot}));
        assert_light(
            &doc.with("asset/generator", json!(generator)),
            actor(None),
            [0.49, 0.49 * aside],
        );
    }
}

#[test]
fn a_light_follows_its_node_and_its_model() {
    let mut doc = lit(json!({"type": "point", "intensity": 4.0 * PI, "color": [0.5, 1, 1]}));
    doc.clip("Slide", 1, "translation", "STEP", &[0.0], &[[0.9, 0.0, 2.0]]);
    assert_light(&doc, actor(Some(Animator::new("Slide"))), [0.49 * ASIDE, 0.49]);
    let dimmed = |scale| Actor { model: Model::new(FILE).with_light_scale(scale), ..actor(None) };
    assert_light(&doc, dimmed(0.5), [0.245, 0.245 * ASIDE]);
    assert_light(&doc, dimmed(0.0), [0.0; 2]);
    let large =
        Actor { transform: Transform3d::IDENTITY.with_scale(Vec3::splat(2.0)), ..actor(None) };
    let found = light_in(&doc, large, [0.0, 1.8]);
    assert!(
        (found[0] - 0.49).abs() < 0.025 && (found[1] - 0.49 * ASIDE).abs() < 0.025,
        "{found:?}"
    );
    let short = doc.clone().with("extensions/KHR_lights_punctual/lights/0/range", json!(1.9));
    assert_light(&short, actor(None), [0.0; 2]);
    let hidden = doc.with("nodes/1/extensions/KHR_node_visibility/visible", json!(false));
    assert_light(&hidden, actor(None), [0.0; 2]);
}

#[test]
fn only_a_sun_takes_the_place_of_the_default_light() {
    let is_dark = ["point", "directional"].map(|kind| {
        let folder = Folder::new(lit(json!({"type": kind, "intensity": 1e-5})).glb());
        let mut registry = folder.game();
        registry.add(actor(None));
        color_at(&picture(&mut watch(&mut registry), 0.0), 0.0, 0.0) == [0; 3]
    });
    assert_eq!(is_dark, [false, true]);
}

#[test]
fn each_camera_is_found_by_the_name_of_its_node() {
    let cameras = json!([
        {"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25, "zfar": 40}},
        {"type": "orthographic", "orthographic": {"xmag": 9, "ymag": 3, "znear": 0, "zfar": 8}},
    ]);
    let node = |name, camera, z| json!({"name": name, "camera": camera, "translation": [0, 0, z]});
    let nodes = json!([node("eye", 0, 1), node("eye", 1, 2), node("", 0, 3)]);
    let folder = Folder::new(Doc::new().with("cameras", cameras).with("nodes", nodes).glb());
    let stage = Stage::new(folder, Animator::default());
    let perspective = Camera3d::perspective(0.5).with_near(0.25).with_far(40.0);
    let flat = Camera3d::orthographic(6.0).with_near(0.0).with_far(8.0);
    let file = stage.folder.load::<Gltf>().unwrap();
    let found: Vec<_> =
        file.cameras().map(|(name, it)| (name, it, stage.node(name).position.z)).collect();
    assert_eq!(
        found,
        [("eye", perspective, 1.0), ("eye.1", flat, 2.0), ("camera", perspective, 3.0)]
    );
}

#[test]
fn a_files_lights_cast_shadows_if_the_model_asks() {
    let mut doc = lit(json!({"type": "point", "intensity": 2.0 * PI}));
    // A small copy of the square, whose shadow falls on x = 0.9.
    doc.push("nodes", json!({"mesh": 0, "translation": [0.45, 0, 1], "scale": [0.1, 0.1, 0.1]}));
    assert_light(&doc, actor(None), [0.49, 0.49 * ASIDE]);
    let mut shadowed = actor(None);
    shadowed.model.light_shadows = Some(Shadows::default());
    assert_light(&doc, shadowed, [0.49, 0.0]);
}
