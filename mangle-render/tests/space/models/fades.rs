//! Going from one clip to another.

use super::*;

#[test]
fn both_clips_play_on_and_only_the_new_one_is_heard() {
    let animator = Animator::new("X").with_mark("X", 1.0, "old").with_mark("Y", 0.25, "new");
    let mut stage = Stage::new(Folder::new(slides().glb()), animator);
    stage.run(0.75);
    stage.animator().crossfade("Y", LoopMode::Loop, 1.0);
    assert_close(stage.after(0.0), Vec3::X * 0.75);
    assert_eq!(stage.run(0.5), "new");
    assert_close(stage.node("hand").position, vec3(1.25, 0.5, 0.0) / 2.0);
    stage.animator().crossfade("Y", LoopMode::Loop, 1.0);
    assert!(stage.animator().is_fading());
    assert_close(stage.after(0.5), Vec3::Y);
    assert!(!stage.animator().is_fading());
    stage.animator().crossfade("", LoopMode::Loop, 1.0);
    assert_close(stage.after(0.5), Vec3::Y * 0.75);
    stage.animator().play("Z", LoopMode::Loop);
    assert_close(stage.after(0.5), Vec3::Z * 0.5);
}

#[test]
fn a_joint_turns_between_two_poses_and_keeps_its_length() {
    let nodes = json!([{"children": [1]}, {"name": "hand", "translation": [1, 0, 0]}]);
    let mut doc = Doc::new().with("nodes", nodes);
    doc.clip("Up", 0, "rotation", "STEP", &[0.0], &[Quat::from_rotation_z(2.0).to_array()]);
    let mut stage = Stage::new(Folder::new(doc.glb()), Animator::default());
    stage.animator().crossfade("Up", LoopMode::Loop, 1.0);
    assert_close(stage.after(0.5), Vec2::from_angle(1.0).extend(0.0));
}

#[test]
fn no_interruption_makes_the_pose_jump() {
    let mut doc = Doc::new().with("nodes", json!([{"name": "hand"}]));
    for (name, axis) in ["X", "Y", "Z"].into_iter().zip(Vec3::AXES) {
        doc.clip(name, 0, "translation", "STEP", &[0.0], &[axis.to_array()]);
    }
    let mut dice = fastrand::Rng::with_seed(5);
    // The last is often enough to overfill the clips that are fading out. That may move the
    // pose, but by no more than a frame of a crossfade does.
    for (frames_between, tolerance) in [(20, 1e-6), (8, 1e-6), (1, 0.04)] {
        let mut stage = Stage::new(Folder::new(doc.glb()), Animator::new("X"));
        let (mut last, mut travelled) = (stage.after(0.0), 0.0);
        for _ in 0..400 {
            if dice.u8(..frames_between) == 0 {
                let clip = dice.choice(["X", "Y", "Z"]).unwrap();
                stage.animator().crossfade(clip, LoopMode::Loop, 0.5 + dice.f32() / 2.0);
                assert!(stage.node("hand").position.distance(last) < tolerance);
            }
            let step = std::mem::replace(&mut last, stage.after(0.01)).distance(last);
            assert!(step < 0.1, "{step}");
            travelled += step;
        }
        assert!(travelled > 1.0, "{travelled}");
    }
}
