//! Models and animators in scenes and saves.

use super::*;

#[test]
fn a_scene_writes_only_what_differs_from_the_defaults() {
    let text = r##"(
        model: (file: "model.glb", color: "#ff0000"),
        animator: Some((clip: "X", mode: Once, libraries: ["a.glb"], progress: (time: 0.5), marks: [(clip: "X", time: 1, name: "hit")])),
    )"##;
    let Actor { model, animator, .. } = ron::from_str(text).unwrap();
    assert_eq!(model, Model::new(FILE).with_color(Color::RED));
    let expected = Animator::new("X").with_mode(LoopMode::Once).with_library("a.glb");
    assert_eq!(animator, Some(expected.with_time(0.5).with_mark("X", 1.0, "hit")));
    assert!(ron::from_str::<Animator>(r#"(clips: "X")"#).is_err());
}

#[test]
fn a_game_saved_in_an_interrupted_crossfade_goes_on_bit_for_bit() {
    let animator = Animator::new("X").with_mode(LoopMode::PingPong).with_mark("Z", 0.7, "step");
    let mut stage = Stage::new(Folder::new(slides().glb()), animator);
    for (seconds, clip) in [(2.3, "Y"), (0.37, "Z")] {
        stage.run(seconds);
        stage.animator().crossfade(clip, LoopMode::Loop, 1.1);
    }
    stage.run(0.13);
    let path = stage.folder.0.path().join("save.ron");
    stage.registry.save().unwrap().write(&path).unwrap();
    let play =
        |stage: &mut Stage| Vec::from_iter((0..30).map(|_| (stage.run(0.07), stage.node("hand"))));
    let expected = play(&mut stage);
    stage.registry = stage.folder.game();
    stage.registry.load(&mangle_core::Save::read(&path).unwrap()).unwrap();
    assert_eq!(play(&mut stage), expected);
    assert!(expected.iter().any(|frame| frame.0 == "step"));
}
