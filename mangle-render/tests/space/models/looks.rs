//! Materials, and what a `Model` adds to them.

use super::*;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];
const COLOR_MAP: &str = "materials/0/pbrMetallicRoughness/baseColorTexture";

pub(super) fn stats(runner: &mut Runner<'_, Game>) -> FrameStats {
    runner.step(0.0).unwrap();
    runner.registry_mut().extra_of::<Canvas>().unwrap().stats()
}

/// Red and green above blue and a clear white.
fn textured() -> Doc {
    let mut doc = square();
    let pixels = vec![[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
    let texture = doc.texture(&Image::from_pixels(2, 2, pixels).unwrap());
    doc.with(COLOR_MAP, json!({"index": texture}))
}

/// Shows each file in turn, and checks the square's four quarters.
#[track_caller]
pub(super) fn assert_quarters(cases: &[(Doc, [[u8; 3]; 4])]) {
    let folder = Folder::new("");
    let mut registry = folder.game();
    let assets = registry.extra_of::<Assets>().unwrap().clone();
    registry.add(actor(None));
    registry.add(Sun(Transform3d::IDENTITY, DirectionalLight::new(Color::BLACK, 0.0)));
    let mut runner = watch(&mut registry);
    for (case, (doc, expected)) in cases.iter().enumerate() {
        folder.save(FILE.path(), doc.glb());
        assets.reload(&FILE);
        let shown = picture(&mut runner, 0.0);
        let found = [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)]
            .map(|(x, y)| color_at(&shown, x, y));
        let mut parts = found.as_flattened().iter().zip(expected.as_flattened());
        assert!(parts.all(|(a, b)| a.abs_diff(*b) <= 1), "case {case}: {found:?}");
    }
}

#[test]
fn a_texture_follows_its_coordinates_sampler_and_transform() {
    let moved = |transform| {
        textured().with(&format!("{COLOR_MAP}/extensions/KHR_texture_transform"), transform)
    };
    let beyond = |wrap: u32| moved(json!({"offset": [1, 0]})).with("samplers/0/wrapS", json!(wrap));
    let mut second = textured().with(&format!("{COLOR_MAP}/texCoord"), json!(1));
    let uvs = second.accessor(&[[64u8, 192]; 4]);
    second.set(&format!("accessors/{uvs}/normalized"), json!(true));
    second.set("meshes/0/primitives/0/attributes/TEXCOORD_1", json!(uvs));
    assert_quarters(&[
        (textured(), [RED, GREEN, BLUE, WHITE]),
        (beyond(10497), [RED, GREEN, BLUE, WHITE]),
        (beyond(33648), [GREEN, RED, WHITE, BLUE]),
        (beyond(33071), [GREEN, GREEN, WHITE, WHITE]),
        (moved(json!({"rotation": std::f32::consts::FRAC_PI_2})), [BLUE, RED, WHITE, GREEN]),
        (second.clone(), [BLUE; 4]),
        (second.with("materials/0/occlusionTexture", json!({"index": 0})), [BLUE; 4]),
    ]);
}

#[test]
fn factors_are_linear_and_alpha_modes_and_sides_are_kept() {
    let grey = square()
        .with("materials/0/pbrMetallicRoughness/baseColorFactor", json!([0.5, 0.5, 0.5, 0.5]));
    let mut painted = square();
    let colors = painted.accessor(&[[0.5f32, 0.0, 1.0]; 4]);
    let strength = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 4}});
    let glowing = json!({"emissiveFactor": [0.125, 0, 0], "extensions": strength});
    let turned = square().with("nodes/0/rotation", json!([0, 1, 0, 0]));
    assert_quarters(&[
        (grey.clone(), [[188; 3]; 4]),
        (grey.with("materials/0/alphaMode", json!("BLEND")), [[137; 3]; 4]),
        (textured().with("materials/0/alphaMode", json!("MASK")), [RED, GREEN, BLUE, BLACK]),
        (
            painted.with("meshes/0/primitives/0/attributes/COLOR_0", json!(colors)),
            [[188, 0, 255]; 4],
        ),
        (square().with("materials/0", glowing), [[188, 0, 0]; 4]),
        (turned.clone(), [BLACK; 4]),
        (turned.with("materials/0/doubleSided", json!(true)), [WHITE; 4]),
        (square().with("nodes/0/scale", json!([-1, 1, 1])), [WHITE; 4]),
    ]);
}

#[test]
fn each_map_has_its_own_transform() {
    let shift = json!({"KHR_texture_transform": {"offset": [0.5, 0]}});
    let other = json!({"index": 0, "extensions": shift});
    let glowing = json!({"emissiveFactor": [1, 1, 1], "emissiveTexture": other});
    let occluded = json!({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}, "occlusionTexture": other});
    assert_quarters(&[
        (textured().with("materials/0/emissiveTexture", other.clone()), [RED, GREEN, BLUE, WHITE]),
        (textured().with("materials/0", glowing), [GREEN, RED, WHITE, BLUE]),
        (textured().with("materials/0", occluded), [RED, GREEN, BLUE, WHITE]),
    ]);
}

#[test]
fn a_local_flaw_costs_only_its_own_piece() {
    let with_nan = |mut doc: Doc, byte: usize| {
        doc.bin[byte..byte + 4].copy_from_slice(&f32::NAN.to_le_bytes());
        doc
    };
    let required = |name| square().with("extensionsRequired", json!([name]));
    let image = |json| textured().with("images/0", json);
    let mut skinned = square().with("nodes/0/skin", json!(0));
    let joint = skinned.push("nodes", json!({}));
    skinned.push("skins", json!({"joints": [joint]}));
    let (joints, weights) =
        (skinned.accessor(&[[0u8; 4]; 4]), skinned.accessor(&[[f32::NAN; 4]; 4]));
    skinned.set("meshes/0/primitives/0/attributes/JOINTS_0", json!(joints));
    skinned.set("meshes/0/primitives/0/attributes/WEIGHTS_0", json!(weights));
    let tilted = square().with("nodes/0/translation", json!([0.1, 0, 0]));
    assert_quarters(&[
        // The second corner's position, which only the lower triangle uses, and the first corner's uv.
        (with_nan(tilted, 12), [WHITE, WHITE, WHITE, BLACK]),
        (with_nan(square(), 60), [WHITE; 4]),
        (skinned, [WHITE; 4]),
        (image(json!({"uri": "gone.png"})), [WHITE; 4]),
        (image(json!({"bufferView": 0})), [WHITE; 4]),
        (required("KHR_lights_punctual"), [WHITE; 4]),
        (required("KHR_materials_sheen"), [WHITE; 4]),
    ]);
}

#[test]
fn materials_follow_the_finer_points_of_the_format() {
    let extension =
        |doc: Doc, name: &str, value| doc.with(&format!("materials/0/extensions/{name}"), value);
    let cutout = textured().with("materials/0/alphaMode", json!("MASK"));
    let black =
        square().with("materials/0/pbrMetallicRoughness/baseColorFactor", json!([0, 0, 0, 1]));
    let diffuse = json!({"diffuseFactor": [0, 1, 1, 1], "specularFactor": [0, 0, 0], "diffuseTexture": {"index": 0}});
    let glass = square().with("materials/0/pbrMetallicRoughness/metallicFactor", json!(0));
    assert_quarters(&[
        (cutout.with("materials/0/alphaCutoff", json!(0)), [RED, GREEN, BLUE, WHITE]),
        (black.with("materials/0/emissiveFactor", json!([1, 0, 0])), [BLACK; 4]),
        (
            extension(textured(), "KHR_materials_pbrSpecularGlossiness", diffuse),
            [BLACK, GREEN, BLUE, [0, 255, 255]],
        ),
        (
            extension(glass, "KHR_materials_transmission", json!({"transmissionFactor": 1})),
            [[124; 3]; 4],
        ),
    ]);
}

#[test]
fn the_opaque_parts_of_a_blended_mesh_hide_its_far_faces() {
    let mut doc = textured().with("materials/0/alphaMode", json!("BLEND"));
    let corners = [[-1.0f32, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let positions = [1.0, 0.0].map(|z| corners.map(|[x, y]| [x, y, z]));
    let uvs = [corners.map(|[x, y]| [(1.0 + x) / 2.0, (1.0 - y) / 2.0]), [[0.25; 2]; 4]];
    let attributes = json!({"POSITION": doc.accessor(positions.as_flattened()), "TEXCOORD_0": doc.accessor(uvs.as_flattened())});
    let indices = doc.accessor(&[0u16, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7].map(|index| [index]));
    doc.set(
        "meshes/0/primitives/0",
        json!({"attributes": attributes, "indices": indices, "material": 0}),
    );
    assert_quarters(&[(doc, [RED, GREEN, BLUE, RED])]);
}

#[test]
fn an_opaque_material_fades_without_its_textures_alpha() {
    let folder = Folder::new(textured().glb());
    let mut registry = folder.game();
    let model = Model::new(FILE).with_color(Color::WHITE.with_alpha(0.5));
    registry.add(Actor { model, ..actor(None) });
    let found = color_at(&picture(&mut watch(&mut registry), 0.0), 0.5, -0.5);
    assert!(found.iter().all(|it| it.abs_diff(188) <= 1), "{found:?}");
}

#[test]
fn instances_repeat_a_mesh_within_their_node() {
    let mut doc = square().with("nodes/0/translation", json!([0.5, 0, 0]));
    let positions = doc.accessor(&[[-1.0f32, 0.5, 0.0], [0.0, -0.5, 0.0]]);
    let attributes = json!({"TRANSLATION": positions, "SCALE": doc.accessor(&[[0.25f32; 3]; 2])});
    doc.set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", attributes);
    let mut moved = doc.clone();
    moved.set("nodes/0/scale", json!([1, -1, 1]));
    assert_quarters(&[(doc, [WHITE, BLACK, BLACK, WHITE]), (moved, [BLACK, WHITE, WHITE, BLACK])]);
}

#[test]
fn specular_glossiness_matches_the_same_metal() {
    let gold = [255, 200, 80];
    let mut doc = square();
    let normals =
        doc.accessor(&[[-0.3f32, -0.3, 1.0], [0.6, 0.0, 1.0], [0.6, 0.9, 1.0], [0.0, 0.9, 1.0]]);
    doc.set("meshes/0/primitives/0/attributes/NORMAL", json!(normals));
    doc.texture(&Image::from_fn(1, 1, |_, _| [gold[0], gold[1], gold[2], 153]));
    let glossy = json!({"diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": {"index": 0}});
    let [metal, glossy] = [
        json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "roughnessFactor": 0.4}}),
        json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}),
    ]
    .map(|material| {
        let folder = Folder::new(doc.clone().with("materials/0", material).glb());
        let mut registry = folder.game();
        registry.add(actor(None));
        picture(&mut watch(&mut registry), 0.0)
    });
    assert!(metal.pixels().iter().any(|&[r, _, b, _]| r == 255 && b < 200));
    let mut channels = metal.pixels().as_flattened().iter().zip(glossy.pixels().as_flattened());
    assert!(channels.all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn an_extension_may_give_a_texture_its_image() {
    let texture = |json| {
        textured().with("textures/0", json).with("extensionsRequired", json!(["EXT_texture_webp"]))
    };
    assert_quarters(&[
        (
            texture(json!({"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 0}}})),
            [RED, GREEN, BLUE, WHITE],
        ),
        (
            texture(
                json!({"sampler": 0, "source": 0, "extensions": {"KHR_texture_basisu": {"source": 7}}}),
            ),
            [RED, GREEN, BLUE, WHITE],
        ),
    ]);
}

#[test]
fn points_and_lines_are_one_pixel_wide_and_unlit() {
    // Each side is 32 pixels long.
    for (mode, pixels) in [(0, 4), (1, 64), (2, 128), (3, 96)] {
        let mut doc = square().with("nodes/0/translation", json!([1.0 / 32.0, 1.0 / 32.0, 0]));
        doc.set("meshes/0/primitives/0", json!({"attributes": {"POSITION": 0}, "mode": mode}));
        let folder = Folder::new(doc.glb());
        let mut registry = folder.game();
        registry.add(actor(None));
        let shown = picture(&mut watch(&mut registry), 0.0);
        let count = shown.pixels().iter().filter(|&&it| it == [255; 4]).count();
        assert!(count.abs_diff(pixels) <= pixels / 32, "mode {mode} has {count} pixels");
    }
}

#[test]
fn a_textures_exif_turn_is_ignored() {
    const HALF_TURN: &[u8] = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x03\0\0";
    let (mut info, mut file) = (::png::Info::with_size(2, 2), Vec::new());
    (info.color_type, info.exif_metadata) = (::png::ColorType::Rgb, Some(HALF_TURN.into()));
    let mut writer = ::png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
    writer.write_image_data([RED, GREEN, BLUE, WHITE].as_flattened()).unwrap();
    writer.finish().unwrap();
    let mut doc = textured();
    let view = doc.view(&file);
    assert_quarters(&[(doc.with("images/0/bufferView", json!(view)), [RED, GREEN, BLUE, WHITE])]);
}

#[test]
fn a_model_is_tinted_faded_outlined_and_moved_by_its_nodes() {
    let mut doc = square();
    doc.clip("Rise", 0, "translation", "STEP", &[0.0], &[[0.0, 1.5, 0.0]]);
    let folder = Folder::new(doc.glb());
    let mut registry = folder.game();
    let row = registry.add(actor(None));
    let mut runner = watch(&mut registry);
    let mut show = |model: Model, animator| {
        runner.registry_mut().with_mut(row, |it| *it = Actor { model, ..actor(animator) });
        let shown = picture(&mut runner, 0.0);
        (
            [color_at(&shown, 0.5, -0.5), color_at(&shown, 0.5, 1.5)],
            shown.pixels().contains(&[255; 4]),
        )
    };
    let plain = || Model::new(FILE);
    assert_eq!(show(plain().with_color(Color::RED), None), ([RED, BLACK], false));
    assert!(show(plain().with_color(Color::RED.with_alpha(0.5)), None).0[0][0].abs_diff(188) <= 1);
    assert_eq!(show(plain().with_wireframe(true), None), ([BLACK, BLACK], true));
    assert_eq!(show(plain(), Some(Animator::new("Rise"))), ([BLACK, WHITE], true));
}

#[test]
fn what_is_used_twice_is_uploaded_and_drawn_once() {
    let cost = |doc: Doc, rows| {
        let folder = Folder::new(doc.glb());
        let mut registry = folder.game();
        registry.extend((0..rows).map(|_| actor(None)));
        let mut runner = watch(&mut registry);
        let first = stats(&mut runner);
        assert_eq!(stats(&mut runner).uploads, 0);
        (first.meshes, first.uploads, first.draw_calls)
    };
    let (_, uploads, draws) = cost(textured(), 1);
    let mut twice = textured().with("materials/0/emissiveTexture/index", json!(1));
    twice.push("nodes", json!({"mesh": 0}));
    twice.push("images", twice.json["images"][0].clone());
    twice.push("textures", json!({"source": 1, "sampler": 0}));
    assert_eq!(cost(twice, 50), (100, uploads, draws));
}
