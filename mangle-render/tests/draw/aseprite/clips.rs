//! Tags are played by name.

use AnimationEvent::{Finished, Looped, Reached};

use super::*;

fn hero() -> Folder {
    let clips = [
        ("forward", [0, 2], 0, 0),
        ("reverse", [0, 2], 1, 0),
        ("bounce", [0, 2], 2, 0),
        ("rebound", [0, 2], 3, 0),
        ("twice", [2, 3], 0, 2),
        ("thrice", [2, 3], 2, 3),
        ("stale", [3, 9], 0, 0),
    ];
    Folder::new("hero.aseprite", four_frames(&clips))
}

fn animation(registry: &mut Registry<Game>, actor: Handle<Actor>) -> &mut Animation {
    registry.find::<&mut Animation>(actor).unwrap()
}

/// The frame that shows at every tenth of a second.
fn cells(registry: &mut Registry<Game>, actor: Handle<Actor>) -> String {
    let step = |tenth| {
        registry.process(if tenth == 0 { 0.0 } else { 0.1 }).unwrap();
        animation(registry, actor).cell().to_string()
    };
    (0..9).map(step).collect()
}

#[test]
fn a_clip_has_its_durations_its_direction_and_its_repeat_count() {
    for (clip, mode, expected, seconds, event) in [
        ("forward", LoopMode::Loop, "011201120", 0.4, Looped(0)),
        ("forward", LoopMode::Once, "011222222", 0.4, Finished(2)),
        ("forward", LoopMode::PingPong, "011211011", 0.6, Looped(0)),
        ("reverse", LoopMode::Loop, "211021102", 0.4, Looped(2)),
        ("bounce", LoopMode::Loop, "011211011", 0.6, Looped(0)),
        ("bounce", LoopMode::Once, "011211000", 0.7, Finished(0)),
        ("rebound", LoopMode::Loop, "211011211", 0.6, Looped(2)),
        ("twice", LoopMode::Once, "232333333", 0.4, Finished(3)),
        ("twice", LoopMode::Loop, "232323232", 0.2, Looped(2)),
        ("thrice", LoopMode::Once, "232333333", 0.4, Finished(3)),
        ("stale", LoopMode::Loop, "333333333", 0.1, Looped(3)),
        ("", LoopMode::Loop, "011230112", 0.5, Looped(0)),
    ] {
        let folder = hero();
        let (mut registry, actor) = folder.game(Animation::named(clip).with_mode(mode));
        assert_eq!(cells(&mut registry, actor), expected, "{clip} {mode:?}");
        assert_eq!(registry.extra().0[0], event, "{clip} {mode:?}");
        let animation = animation(&mut registry, actor);
        assert!((animation.duration() - seconds).abs() < 1e-6, "{clip} {mode:?}");
        assert_eq!(animation.is_finished(), mode == LoopMode::Once);
        for (tenth, cell) in expected.chars().take((seconds * 10.0) as usize).enumerate() {
            animation.seek(tenth as f32 / 10.0);
            assert_eq!(Some(animation.cell()), cell.to_digit(10), "{clip} {mode:?} at {tenth}");
            assert!((animation.time() - tenth as f32 / 10.0).abs() < 1e-4);
        }
    }
}

#[test]
fn the_sprite_shows_the_frame_and_play_can_be_called_in_every_frame() {
    let folder = hero();
    let (mut registry, actor) = folder.game(Animation::named("forward"));
    let mut runner = start(&mut registry);
    for (clip, speed, color) in [
        ("forward", 1.0, GREEN),
        ("forward", 2.0, BLUE),
        ("forward", 0.0, BLUE),
        ("twice", 1.0, WHITE),
        ("misspelt", 1.0, RED),
    ] {
        *runner.registry_mut().extra_of_mut().unwrap() = AnimationSpeed(speed);
        animation(runner.registry_mut(), actor).play(clip, LoopMode::Loop);
        runner.step(0.1).unwrap();
        let shown = runner.screenshot().unwrap();
        assert_eq!((shown.count(color), shown.count(BLACK)), (2, 64 * 64 - 2), "{clip}");
    }
    let animation = animation(runner.registry_mut(), actor);
    assert_eq!(animation.clips().nth(1), Some("reverse"));
    animation.play(0..1, LoopMode::Loop);
    assert_eq!(animation.clip(), None);
}

#[test]
fn an_early_seek_counts_and_an_hour_posts_few_events() {
    let mut early = Animation::named("forward").with_mark(2).with_speed(0.5);
    early.seek(0.25);
    let folder = hero();
    let (mut registry, actor) = folder.game(early);
    registry.process(0.4).unwrap();
    assert_eq!(registry.extra().0, [Reached(2), Looped(0)]);
    registry.process(3600.2).unwrap();
    assert_eq!(animation(&mut registry, actor).cell(), 1);
    assert!(registry.extra().0.len() < 8);
}

#[test]
fn a_save_and_a_snapshot_go_on_where_they_were() {
    let folder = hero();
    let (mut first, actor) = folder.game(Animation::named("rebound"));
    first.process(0.25).unwrap();
    let (save, snapshot) = (first.save().unwrap(), first.snapshot().unwrap());
    let expected = cells(&mut first, actor);
    first.restore(&snapshot).unwrap();
    assert_eq!(cells(&mut first, actor), expected);

    let (mut second, _) = folder.game(Animation::default());
    assets(&second).set_blocking(false);
    second.load(&save).unwrap();
    assert_eq!(animation(&mut second, actor).cell(), 1);
    assert_eq!(cells(&mut second, actor), expected);
}

#[cfg(feature = "hot-reload")]
#[test]
fn saving_the_file_changes_the_clip_that_is_playing() {
    let folder = Folder::new("a.aseprite", four_frames(&[("pose", [3, 3], 0, 0)]));
    let (mut registry, _) = folder.game(Animation::named("pose"));
    assets(&registry).set_hot_reload(true);
    let mut runner = start(&mut registry);
    assert_eq!(frame(&mut runner).count(WHITE), 2);
    let clips = tags(&[("other", [0, 0], 0, 0), ("pose", [0, 0], 0, 0)]);
    folder.save(file([4, 1], 32, 1, &[(50, vec![layer(), clips, Cel::of(0).row(&[BLUE; 4])])]));
    let start = std::time::Instant::now();
    while frame(&mut runner).count(BLUE) != 4 {
        assert!(start.elapsed().as_secs() < 30, "the new file never showed");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}
