//! `viewer` with no display.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

use crate::{assert_fails, stdout};

fn viewer(flags: &str, folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_viewer"));
    command.args("--headless --size 320x320 --frames 2".split(' ')).args(flags.split_whitespace());
    command.current_dir(folder);
    command
}

/// Which pixels are orange.
fn orange(flags: &str, folder: &Path) -> Vec<bool> {
    stdout(viewer(flags, folder).args(["--screenshot", "a.png"]));
    let file = BufReader::new(File::open(folder.join("a.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut rgb).unwrap();
    rgb.as_chunks().0.iter().map(|&[r, _, b]| r.saturating_sub(b) > 60).collect()
}

fn count(pixels: impl IntoIterator<Item = bool>) -> usize {
    pixels.into_iter().filter(|&it| it).count()
}

#[test]
fn shows_its_own_robot() {
    let pixels = count(orange("--clip wave", tempfile::tempdir().unwrap().path()));
    assert!((3000..20_000).contains(&pixels), "{pixels}");
}

#[test]
fn frames_a_model_whatever_its_size_and_place() {
    let folder = tempfile::tempdir().unwrap();
    let corners = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    fs::write(folder.path().join("a.bin"), corners.map(f32::to_le_bytes).as_flattened()).unwrap();
    let [tiny, huge] = [1e-4, 1e5].map(|size| {
        let text = format!(
            r#"{{"asset": {{"version": "2.0"}},
            "nodes": [{{"mesh": 0, "scale": [{size}, {size}, {size}], "translation": [0, {size}, 0]}}],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}}],
            "materials": [{{"pbrMetallicRoughness": {{"baseColorFactor": [1, 0.2, 0, 1], "metallicFactor": 0}}}}],
            "accessors": [{{"bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126}}],
            "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
            "buffers": [{{"uri": "a.bin", "byteLength": 36}}]}}"#
        );
        fs::write(folder.path().join("a.gltf"), text).unwrap();
        // The status line gives the size, so it may wrap differently.
        orange("--model a.gltf", folder.path())[..320 * 200].to_vec()
    });
    assert!(count(tiny.iter().zip(&huge).map(|(a, b)| a != b)) < 50);
    assert!(count(tiny) > 5000);
}

#[test]
fn a_bad_file_or_clip_stops_it() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cut.glb"), &fs::read("assets/models/robot.glb").unwrap()[..999])
        .unwrap();
    for (flags, cause) in [
        ("--model cut.glb", "cut.glb: it is cut short"),
        ("--model gone.glb", "can't open `gone.glb`"),
        ("--clip Fly", "no clip `Fly`; there are `Idle`, `Walk`, `Wave`, `Run`, `Jump`"),
    ] {
        assert_fails(&mut viewer(flags, folder.path()), 1, cause);
    }
}

#[test]
fn what_a_model_says_before_the_app_starts_is_printed_once() {
    let folder = tempfile::tempdir().unwrap();
    let extended = r#"{"asset": {"version": "2.0"}, "extensionsUsed": ["EXT_fur"]}"#;
    for (text, said) in [(extended, "is shown without its EXT_fur"), ("{", "can't load")] {
        fs::write(folder.path().join("a.gltf"), text).unwrap();
        let output =
            viewer("--model a.gltf", folder.path()).env_remove("RUST_LOG").output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(stderr.matches(said).count(), 1, "{stderr}");
    }
}
