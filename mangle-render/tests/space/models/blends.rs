//! Clips that are mixed by a number.

use super::*;

/// `X` and `Y` move the hand 2 m in 2 s, and `Fast` moves it 2 m along z in half a second.
fn stage(animator: Animator) -> Stage {
    let mut doc = slides();
    doc.clip("Fast", 0, "translation", "LINEAR", &[0.0, 0.5], &[[0.0; 3], [0.0, 0.0, 2.0]]);
    let clips = [("Fast", 5.0), ("X", 0.0), ("Y", 1.0)];
    Stage::new(Folder::new(doc.glb()), animator.with_blend("Move", clips))
}

fn at(value: f32, animator: Animator) -> Stage {
    let mut stage = stage(animator);
    stage.animator().set_blend("Move", value);
    stage
}

#[test]
fn the_two_clips_around_the_value_are_mixed_in_step() {
    let quarter_cycles = [
        (-3.0, 0.5, Vec3::X),
        (f32::NAN, 0.125, Vec3::Z),
        (0.25, 0.5, vec3(0.75, 0.25, 0.0)),
        (1.0, 0.5, Vec3::Y),
        (3.0, 0.2, vec3(0.0, 0.5, 0.5)),
        (9.0, 0.125, Vec3::Z),
    ];
    for (value, seconds, weights) in quarter_cycles {
        let mut stage = at(value, Animator::new("Move"));
        assert_close(stage.after(seconds), weights * 0.5);
        assert!((stage.animator().time() - 0.25).abs() < 1e-6);
    }
}

#[test]
fn the_mix_eases_to_a_new_value_and_crossfades_like_a_clip() {
    let mut stage = at(0.0, Animator::new("Move").with_time(0.5).with_speed(0.0));
    assert_close(stage.after(0.1), Vec3::X);
    stage.animator().set_blend("Move", 1.0);
    assert_close(stage.after(0.08), Vec3::Y.lerp(Vec3::X, (-1.0_f32).exp()));
    assert_close(stage.after(2.0), Vec3::Y);
    stage.animator().speed = 1.0;
    stage.animator().crossfade("Z", LoopMode::Loop, 1.0);
    assert_close(stage.after(0.5), vec3(0.0, 1.5, 0.5) / 2.0);
}

#[test]
fn a_blend_reaches_the_marks_of_its_heavier_clip() {
    let animator = Animator::new("Move").with_mark("Y", 1.0, "walk").with_mark("Fast", 0.25, "run");
    for (value, seconds, heard) in [(0.2, 2.1, ""), (0.8, 2.1, "walk "), (4.0, 0.7, "run ")] {
        assert_eq!(at(value, animator.clone()).run(seconds), format!("{heard}looped:Move"));
    }
}

#[test]
fn a_blend_is_read_from_a_scene_and_goes_on_bit_for_bit_after_a_load() {
    let text = r#"(clip: "Move", blends: [(name: "Move", clips: [("X", 0), ("Y", 1)])])"#;
    let expected = Animator::new("Move").with_blend("Move", [("X", 0.0), ("Y", 1.0)]);
    assert_eq!(ron::from_str::<Animator>(text).unwrap(), expected);

    let mut stage = at(0.3, Animator::new("Move"));
    stage.run(0.4);
    stage.animator().set_blend("Move", 4.0);
    stage.run(0.03);
    let save = stage.registry.save().unwrap();
    let play = |stage: &mut Stage| Vec::from_iter((0..20).map(|_| stage.after(0.03)));
    let expected = play(&mut stage);
    stage.registry = stage.folder.game();
    stage.registry.load(&save).unwrap();
    assert_eq!(play(&mut stage), expected);
}
