//! Time passing through a clip, and the events on the way.

use super::*;

fn stage(mode: LoopMode, speed: f32) -> Stage {
    let mut animator =
        Animator::new("X").with_mode(mode).with_speed(speed).with_mark("Y", 1.0, "other");
    for (time, name) in [(9.0, "end"), (1.5, "b"), (0.5, "a"), (0.0, "start")] {
        animator = animator.with_mark("X", time, name);
    }
    Stage::new(Folder::new(slides().glb()), animator)
}

#[test]
fn each_mode_goes_its_way_forwards_and_backwards() {
    for (mode, speed, expected) in [
        (LoopMode::Loop, 1.0, [0.0, 0.75, 1.5, 0.25, 1.0, 1.75, 0.5]),
        (LoopMode::Loop, -1.0, [2.0, 1.25, 0.5, 1.75, 1.0, 0.25, 1.5]),
        (LoopMode::Once, 2.0, [0.0, 1.5, 2.0, 2.0, 2.0, 2.0, 2.0]),
        (LoopMode::Once, -1.0, [2.0, 1.25, 0.5, 0.0, 0.0, 0.0, 0.0]),
        (LoopMode::PingPong, 1.0, [0.0, 0.75, 1.5, 1.75, 1.0, 0.25, 0.5]),
    ] {
        let mut stage = stage(mode, speed);
        let found = [0.0, 0.75, 0.75, 0.75, 0.75, 0.75, 0.75].map(|seconds| stage.after(seconds).x);
        assert_eq!(found, expected, "{mode:?} at {speed}");
    }
}

#[test]
fn the_same_events_come_however_time_is_cut_into_frames() {
    let mut dice = fastrand::Rng::with_seed(3);
    for (mode, speed, expected) in [
        (LoopMode::Loop, 1.0, "start a b end looped:X start a b end looped:X start a"),
        (LoopMode::Loop, -1.0, "end b a start looped:X end b a start looped:X end b"),
        (LoopMode::Once, 1.0, "start a b end finished:X"),
        (LoopMode::Once, -1.0, "end b a start finished:X"),
        (LoopMode::PingPong, 1.0, "start a b end b a start looped:X a"),
        (LoopMode::PingPong, -1.0, "end b a start a b end looped:X b"),
    ] {
        for longest in [1, 3, 9, 400] {
            let (mut stage, mut quarters, mut heard) = (stage(mode, speed), 20, String::new());
            while quarters > 0 {
                let step = dice.u16(0..=longest).min(quarters);
                heard = format!("{heard} {}", stage.run(f32::from(step) / 4.0)).trim().into();
                quarters -= step;
            }
            assert_eq!(heard, expected, "{mode:?} at {speed}, in frames of up to {longest}");
        }
    }
}

#[test]
fn seeking_skips_the_marks_on_the_way() {
    let mut stage = stage(LoopMode::Once, 1.0);
    stage.animator().seek(1.5);
    assert_eq!(stage.node("hand").position.x, 1.5);
    assert_eq!(stage.run(1.0), "b end finished:X");
    stage.animator().play("X", LoopMode::Once);
    assert!(stage.run(1.0).is_empty() && stage.animator().is_finished());
    stage.animator().restart();
    assert_eq!((stage.run(0.25).as_str(), stage.animator().time()), ("start", 0.25));
    assert!(!stage.animator().is_finished());
}

#[test]
fn a_finished_clip_runs_back_when_its_speed_is_reversed() {
    let mut stage = stage(LoopMode::Once, 1.0);
    stage.run(3.0);
    stage.animator().speed = -1.0;
    assert_eq!(stage.run(3.0), "b a start finished:X");
}

#[test]
fn it_stands_still_while_paused_and_while_its_file_is_missing() {
    let mut stage = stage(LoopMode::Loop, 1.0);
    stage.folder.save(FILE.path(), "");
    assert_eq!(stage.run(0.75), "");
    stage.folder.save(FILE.path(), slides().glb());
    stage.registry.extra_of::<Assets>().unwrap().reload(&FILE);
    assert_eq!(stage.after(0.25).x, 0.25);
    stage.animator().paused = true;
    assert_eq!(stage.after(1.0).x, 0.25);
    stage.animator().paused = false;
    *stage.registry.extra_of_mut().unwrap() = AnimationSpeed(0.5);
    assert_eq!(stage.after(1.0).x, 0.75);
}

#[test]
fn wild_numbers_neither_hang_nor_spoil_the_pose() {
    let mut doc = slides();
    doc.clip("Still", 0, "translation", "STEP", &[0.0], &[[1.0; 3]]);
    doc.clip("Blink", 0, "translation", "LINEAR", &[0.0, 1e-40], &[[0.0; 3], [1.0; 3]]);
    let mut stage = Stage::new(Folder::new(doc.glb()), Animator::default());
    for number in [f32::NAN, f32::INFINITY, -1e30, 1e30, 1e-30, 0.0] {
        for mode in [LoopMode::Loop, LoopMode::Once, LoopMode::PingPong] {
            for clip in ["X", "Still", "Blink"] {
                stage.animator().crossfade(clip, mode, number);
                stage.animator().seek(number);
                stage.animator().speed = number;
                assert!(stage.after(0.1).is_finite(), "{clip} {mode:?} {number}");
            }
        }
    }
}
