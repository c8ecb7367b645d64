//! Morph targets, as files, clips and games weigh them.

use super::*;

/// A square whose target `Wide` moves its right edge by 0.5, and whose target `Tall` moves its top.
pub(super) fn stretchy() -> Doc {
    let mut doc = square();
    let wide = doc.accessor(&[0.0f32, 0.5, 0.5, 0.0].map(|x| [x, 0.0, 0.0]));
    let (indices, values) =
        (doc.view(&[2, 3]), doc.view(bytemuck::cast_slice(&[[0.0f32, 0.5, 0.0]; 2])));
    let sparse = json!({"count": 2, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    let tall = doc.push(
        "accessors",
        json!({"count": 4, "componentType": 5126, "type": "VEC3", "sparse": sparse}),
    );
    doc.set("meshes/0/primitives/0/targets", json!([{"POSITION": wide}, {"POSITION": tall}]));
    doc.set("meshes/0/extras/targetNames", json!(["Wide", "Tall"]));
    doc.set("nodes/0/name", json!("face"));
    doc.clip("Widen", 0, "weights", "LINEAR", &[0.0, 1.0], &[[0.0], [0.0], [2.0], [-2.0]]);
    // Each key has two in-tangents, two values and two out-tangents.
    let keys = [0.0, 0.0, 0.0, 0.0, 0.0, 8.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0];
    doc.clip("Swell", 0, "weights", "CUBICSPLINE", &[0.0, 1.0], &keys.map(|key| [key]));
    doc
}

/// The weights of `stretchy` that a picture shows.
fn weights_in(image: &Image) -> [f32; 2] {
    let is_white = |x, y| image.pixel(x, y) == [255; 4];
    let width = (0..64).filter(|&x| is_white(x, 44)).count();
    let height = (0..64).filter(|&y| is_white(20, y)).count();
    [width, height].map(|pixels| (pixels as f32 - 32.0) / 8.0)
}

fn shown(doc: &Doc, actor: Actor) -> [f32; 2] {
    let folder = Folder::new(doc.glb()).with("moves.glb", stretchy().glb());
    let mut registry = folder.game();
    registry.add(actor);
    weights_in(&picture(&mut watch(&mut registry), 0.0))
}

#[test]
fn a_node_overrides_its_mesh_a_clip_the_node_and_a_game_the_clip() {
    let playing = |clip, time| actor(Some(Animator::new(clip).with_time(time)));
    let mut doc = stretchy();
    assert_eq!(shown(&doc, actor(None)), [0.0, 0.0]);
    doc.set("meshes/0/weights", json!([1, 0.5]));
    assert_eq!(shown(&doc, actor(None)), [1.0, 0.5]);
    doc.set("nodes/0/weights", json!([-1, 1]));
    assert_eq!(shown(&doc, playing("", 0.0)), [-1.0, 1.0]);
    assert_eq!(shown(&doc, playing("Widen", 0.25)), [0.5, -0.5]);
    assert_eq!(shown(&doc, playing("Swell", 0.5)), [0.0, 1.5]);
    let mut set = playing("Widen", 0.25);
    set.model.set_morph("Tall", 1.25);
    assert_eq!(shown(&doc, set.clone()), [0.5, 1.25]);
    set.model.set_morph("Tall", f32::NAN);
    assert_eq!(shown(&doc, set), [0.5, 0.0]);

    let folder = Folder::new(doc.glb());
    let rest = Bounds3d::new(vec3(-1.0, -1.0, 0.0), vec3(0.5, 1.5, 0.0));
    assert_eq!(folder.load::<Gltf>().unwrap().bounds(), rest);
    assert_eq!(folder.load::<Geometry>().unwrap().bounds(), rest);
    assert!(folder.load::<Gltf>().unwrap().morph_names().eq(["Tall", "Wide"]));
}

#[test]
fn a_library_morphs_the_node_of_the_same_name() {
    let mut doc = stretchy().with("animations", json!([]));
    doc.set("nodes", json!([{}, {"name": "face", "mesh": 0}]));
    let animator = Animator::new("Widen").with_time(0.5).with_library("moves.glb");
    assert_eq!(shown(&doc, actor(Some(animator))), [1.0, -1.0]);
}

#[test]
fn weights_crossfade_and_go_on_after_a_save() {
    let folder = Folder::new(stretchy().with("meshes/0/weights", json!([0, 1])).glb());
    let mut animator = Animator::new("Widen").with_time(0.5).with_speed(0.0);
    animator.crossfade("", LoopMode::Loop, 1.0);
    let mut registry = folder.game();
    let row = registry.add(actor(Some(animator)));
    registry.process(0.5).unwrap();
    registry.with_mut(row, |it| it.model.set_morph("Wide", -0.5));
    let save = registry.save().unwrap();
    let mut registry = folder.game();
    registry.load(&save).unwrap();
    let mut runner = watch(&mut registry);
    assert_eq!(weights_in(&picture(&mut runner, 0.0)), [-0.5, 0.0]);
    assert_eq!(weights_in(&picture(&mut runner, 0.5)), [-0.5, 1.0]);
}

#[test]
fn a_morphed_mesh_is_culled_and_picked_by_its_shape_and_shares_its_draw() {
    let folder = Folder::new(stretchy().glb());
    let mut registry = folder.game();
    let place = |x, y, weight| {
        let mut actor = Actor { transform: Transform3d::at(vec3(x, y, 0.0)), ..actor(None) };
        actor.model.set_morph("Wide", weight);
        actor
    };
    let reaching = registry.add(place(-30.0, 2.0, 58.0));
    let mut runner = watch(&mut registry);
    let one = looks::stats(&mut runner);
    runner.registry_mut().extend([place(0.0, -2.0, 0.0), place(-30.0, 0.0, 1.0)]);
    let shown = picture(&mut runner, 0.0);
    let colors =
        [(-0.1, 1.5), (0.1, 1.5), (0.9, -1.5), (1.1, -1.5)].map(|(x, y)| color_at(&shown, x, y)[0]);
    assert_eq!(colors, [255, 0, 255, 0]);
    let two = looks::stats(&mut runner);
    assert_eq!((two.meshes, two.draw_calls), (2, one.draw_calls));

    let canvas = runner.registry_mut().extra_of::<Canvas>().unwrap();
    let pick = |x| canvas.pick(Ray3d::new(vec3(x, 1.5, 5.0), Vec3::NEG_Z)).and_then(|it| it.row);
    assert_eq!([pick(-0.1), pick(0.1)], [Some(reaching.into()), None]);
}

#[test]
fn normals_are_morphed() {
    let mut doc =
        square().with("materials/0", json!({"pbrMetallicRoughness": {"metallicFactor": 0}}));
    let (normals, turn) =
        (doc.accessor(&[[0.0f32, 0.0, 1.0]; 4]), doc.accessor(&[[1.0f32, 0.0, -1.0]; 4]));
    doc.set("meshes/0/primitives/0/attributes/NORMAL", json!(normals));
    doc.set("meshes/0/primitives/0/targets", json!([{"NORMAL": turn}]));
    let brightness = [0.0, 1.0].map(|weight| {
        let folder = Folder::new(doc.glb());
        let (mut registry, mut actor) = (folder.game(), actor(None));
        actor.model.set_morph("0", weight);
        registry.add(actor);
        registry.add(Sun(Transform3d::IDENTITY, DirectionalLight::default()));
        color_at(&picture(&mut watch(&mut registry), 0.0), 0.0, 0.0)[0]
    });
    assert!(brightness[0] > 240 && brightness[1] == 0, "{brightness:?}");
}

#[test]
fn a_steady_frame_of_morphs_allocates_nothing() {
    let mut stage = Stage::new(Folder::new(stretchy().glb()), Animator::new("Widen"));
    let frame = |stage: &mut Stage| {
        stage.registry.find::<&mut Model>(stage.actor).unwrap().set_morph("Tall", 0.5);
        stage.registry.process(0.01).unwrap();
    };
    (0..5).for_each(|_| frame(&mut stage));
    assert_eq!(allocation_counter::measure(|| frame(&mut stage)).count_total, 0);
}
