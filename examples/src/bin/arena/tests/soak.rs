use super::support::Game;
use crate::level::LEVEL;
use crate::prelude::*;
use crate::soak;

/// Buffers grow to fit the busiest frame so far, which is what the slack is for. At full length it is
/// under a byte a frame.
#[test]
fn memory_is_flat_in_the_second_half_of_a_soak() {
    const SLACK: i64 = 64 * 1024;
    let mut game = Game::demo(0);
    game.0.extra_of::<Assets>().unwrap().set_blocking(true);
    let frames = soak::length(10_000, 100_000);
    let mut growth = || allocation_counter::measure(|| game.play(frames)).bytes_current;
    let (first, second) = (growth(), growth());
    println!("{frames} frames took {first} bytes, and as many again {second}");
    assert!(first > SLACK && second < SLACK, "{first}, then {second}");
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
