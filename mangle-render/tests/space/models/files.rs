//! The ways in which a model is stored, and what happens when it is saved again.

use super::*;

const SQUARE: Bounds3d = Bounds3d::new(vec3(-1.0, -1.0, 0.0), vec3(1.0, 1.0, 0.0));

#[test]
fn every_way_of_storing_a_model_gives_the_same_one() {
    let doc = square();
    let inline = doc.gltf(&doc.data_uri());
    let utf16 = [0xfeff].into_iter().chain(inline.encode_utf16()).flat_map(u16::to_le_bytes);
    let folders = [
        Folder::new(doc.glb()),
        Folder::new([doc.glb(), b"\r\n".to_vec()].concat()),
        Folder::new(&inline),
        Folder::new(doc.clone().with("accessors/0/count", json!(4.0)).glb()),
        Folder::new(format!("\u{feff}{}", inline.replace('\n', "\r\n"))),
        Folder::new(utf16.collect::<Vec<_>>()),
        Folder::new(doc.gltf("my%20caf%C3%A9.bin")).with("my café.bin", &doc.bin),
        Folder::new(doc.gltf(".\\My Data.BIN")).with("my data.bin", &doc.bin),
        Folder::new(doc.gltf("a%20b.bin")).with("a%20b.bin", &doc.bin),
    ];
    for folder in folders {
        assert_eq!(folder.load::<Gltf>().unwrap().bounds(), SQUARE);
    }
}

#[test]
fn what_is_not_shown_does_not_stop_the_rest() {
    let mut doc = square().with("meshes/0/primitives/0/targets", json!([{"POSITION": 0}]));
    doc.clip("Smile", 0, "weights", "LINEAR", &[0.0, 3.0], &[[0.0], [1.0]]);
    doc.clip("Glow", 0, "pointer", "LINEAR", &[0.0, 1.0], &[[0.0], [1.0]]);
    doc.set("animations/1/channels/0/target", json!({"path": "pointer"}));
    doc.set("nodes/0/extras", json!(["any", {"thing": 1}]));
    doc.set("extensionsUsed", json!(["KHR_animation_pointer", "KHR_lights_punctual"]));
    let gltf = Folder::new(doc.glb()).load::<Gltf>().unwrap();
    assert_eq!((gltf.bounds(), gltf.clip("Smile").unwrap().duration()), (SQUARE, 3.0));
}

#[test]
fn a_geometry_needs_none_of_the_images() {
    let doc = square()
        .with("images", json!([{"uri": "gone.png"}]))
        .with("textures", json!([{"source": 0}]));
    let folder = Folder::new(doc.glb());
    assert_eq!(folder.load::<Geometry>().unwrap().bounds(), SQUARE);
}

#[cfg(feature = "hot-reload")]
#[test]
fn a_saved_image_or_buffer_is_shown_and_a_bad_file_keeps_the_last() {
    use std::time::{Duration, Instant};

    /// Runs frames until one passes. The limit only turns a hang into a failure.
    #[track_caller]
    fn run_until(runner: &mut Runner<'_, Game>, done: impl Fn(&Image) -> bool) {
        let start = Instant::now();
        while !done(&picture(runner, 0.0)) {
            assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    let plain = |pixel| png(&Image::from_fn(1, 1, |_, _| pixel));
    let mut doc = square()
        .with("images", json!([{"uri": "skin.png"}]))
        .with("textures", json!([{"source": 0}]));
    doc.set("materials/0/pbrMetallicRoughness/baseColorTexture/index", json!(0));
    let folder = Folder::new(doc.gltf("data.bin")).with("data.bin", &doc.bin);
    let mut registry = folder.game();
    let assets = registry.extra_of::<Assets>().unwrap().clone();
    assets.set_hot_reload(true);
    registry.add(actor(None));
    let mut runner = watch(&mut registry);
    assets.set_blocking(false);
    run_until(&mut runner, |shown| color_at(shown, 0.0, 0.0) == [255; 3]);

    for pixel @ [r, g, b, _] in [[255, 0, 0, 255], [0, 255, 0, 255]] {
        folder.save("skin.png", plain(pixel));
        run_until(&mut runner, |shown| color_at(shown, -0.5, -0.5) == [r, g, b]);
    }
    doc.bin[..8].fill(0);
    folder.save("data.bin", &doc.bin);
    run_until(&mut runner, |shown| color_at(shown, -0.5, -0.5) == [0; 3]);
    folder.save(FILE.path(), "{");
    run_until(&mut runner, |_| assets.error(&FILE).is_some());
    assert_eq!(color_at(&picture(&mut runner, 0.0), 0.8, 0.3), [0, 255, 0]);
}
