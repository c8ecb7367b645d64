use super::support::Game;
use crate::level::LEVEL;
use crate::prelude::*;
use crate::soak;

/// Buffers grow to fit the busiest frame so far, which can come at any time. A leak, unlike a busy
/// frame, shows in most stretches of play. At full length the slack is under a byte a frame.
#[test]
fn memory_is_flat_in_the_second_half_of_a_soak() {
    const SLACK: i64 = 64 * 1024;
    const STRETCHES: usize = 5;
    let mut game = Game::demo(0);
    game.0.extra_of::<Assets>().unwrap().set_blocking(true);
    let frames = soak::length(10_000, 100_000);
    // Each stretch ends on an empty field, or what is alive just then would drown a small leak.
    let mut play = |frames| {
        game.play(frames);
        game.tap(Key::R);
        game.play(60);
    };
    let mut growth = |frames| allocation_counter::measure(|| play(frames)).bytes_current;
    let first = growth(frames);
    let mut second = [(); STRETCHES].map(|()| growth(frames / STRETCHES as u32));
    println!("{frames} frames took {first} bytes, and as many again {second:?}");
    second.sort_unstable();
    let median = second[STRETCHES / 2];
    assert!(first > SLACK && median < SLACK / STRETCHES as i64, "{first}, then {second:?}");
}

#[test]
fn a_soak_of_frames_and_reloads_leaks_no_gl_object() {
    let mut game = Game::demo(0);
    game.play(300);
    let battle = game.0.save().unwrap();
    soak::assert_no_gl_leak(&mut game.0, 15, 300, |registry| {
        registry.load(&battle).unwrap();
        let assets = registry.extra_of::<Assets>().unwrap();
        assets.reload(&LEVEL);
        assets.reload(&Asset::<Font>::new("arena.ttf"));
        for path in assets.list().into_iter().filter(|path| path.starts_with("images/")) {
            assets.reload(&Asset::<Image>::from(path));
        }
    });
}
