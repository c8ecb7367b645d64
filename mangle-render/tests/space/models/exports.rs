//! One model, as several tools export it.
//!
//! `samples/arm.glb` and `samples/arm.fbx` are Blender 3.4's exports of an upright strip, 1 m by 2 m,
//! with a texture of four colours, three joints, a shape key `Flare` and a camera. In one second the
//! joint `elbow` turns by a radian and the key goes from 0 to 1. The FBX names that clip as Mixamo
//! does. gltfpack 1.3 and gltf-pipeline 4.3 made the compressed files from the first.

use super::*;

pub(super) const GLB: &[u8] = include_bytes!("samples/arm.glb");
pub(super) const FBX: &[u8] = include_bytes!("samples/arm.fbx");
pub(super) const MESHOPT: &[u8] = include_bytes!("samples/arm-meshopt.glb");
pub(super) const MESHOPT_KHR: &[u8] = include_bytes!("samples/arm-meshopt-khr.glb");
pub(super) const DRACO: &[u8] = include_bytes!("samples/arm-draco.glb");

fn play(bytes: &[u8], animator: Animator) -> Image {
    let folder = Folder::new(bytes).with("Wave.fbx", FBX);
    let mut registry = folder.game();
    registry.add(actor(Some(animator)));
    picture(&mut watch(&mut registry), 0.0)
}

#[track_caller]
fn assert_alike(found: &Image, expected: &Image) {
    let differs =
        |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 12);
    let count = found.pixels().iter().zip(expected.pixels()).filter(differs).count();
    assert!(count <= 8, "{count} pixels differ");
}

#[test]
fn every_export_rests_and_moves_alike() {
    let [rest, moved] = [0.0, 0.9].map(|time| play(GLB, Animator::new("Bend").with_time(time)));
    let strongest = |image, x, y| color_at(image, x, y).map(|channel| channel > 100);
    assert_eq!(strongest(&rest, -0.25, 0.5), [true, false, false]);
    assert_eq!(strongest(&rest, -0.25, -0.5), [false, false, true]);
    assert_eq!([&rest, &moved].map(|it| strongest(it, 0.9, -0.9)), [[false; 3], [true; 3]]);
    assert_eq!([&rest, &moved].map(|it| color_at(it, 0.0, 0.9) == [0; 3]), [false, true]);

    for (bytes, clip) in [(FBX, "model"), (MESHOPT, "Bend"), (MESHOPT_KHR, "Bend"), (DRACO, "Bend")]
    {
        assert_alike(&play(bytes, Animator::default()), &rest);
        assert_alike(&play(bytes, Animator::new(clip).with_time(0.9)), &moved);
    }
}

#[test]
fn a_mixamo_clip_has_the_name_of_its_file() {
    let from_library = Animator::new("Wave").with_library("Wave.fbx").with_time(0.9);
    assert_alike(&play(FBX, from_library), &play(GLB, Animator::new("Bend").with_time(0.9)));
}

#[test]
fn an_fbx_is_in_metres_with_y_up() {
    let [glb, fbx] = [(GLB, "Bend"), (FBX, "model")]
        .map(|(bytes, clip)| Stage::new(Folder::new(bytes), Animator::new(clip).with_time(0.5)));
    for name in ["hand", "Eye"] {
        assert_close(fbx.node(name).position, glb.node(name).position);
    }
    let [glb_file, fbx_file] = [&glb, &fbx].map(|it| it.folder.load::<Gltf>().unwrap());
    assert_close(fbx_file.bounds().size(), vec3(1.0, 2.0, 0.0));
    assert_eq!(fbx_file.clips()[0].duration(), 1.0);
    assert!(fbx_file.morph_names().eq(["Flare"]));
    let [a, b] = [(&glb, &glb_file), (&fbx, &fbx_file)].map(|(stage, file)| {
        let (name, camera) = file.cameras().next().unwrap();
        (stage.node(name).rotation() * Vec3::NEG_Z, vec3(camera.near, camera.far, 0.0))
    });
    assert_close(a.0, b.0);
    assert_close(a.1, b.1);
}

#[test]
fn a_cut_fbx_is_refused() {
    for length in (30..FBX.len() - 400).step_by(1499) {
        let error = Folder::new(&FBX[..length]).load::<Gltf>().unwrap_err();
        assert!(error.contains("an FBX") && error.contains("cut short"), "{error}");
    }
}
