//! Random tweens against a list of their values at each tick.

use crate::support::*;

const TICK: f32 = 0.125;

#[test]
fn random_tweens_agree_with_a_list_of_values() {
    for seed in 0..500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut tween, mut pass) = (Tween::<f32>::new(), vec![10.0]);
        let count = random.usize(1..6);
        for index in 0..count {
            let (ticks, number) = (random.u8(1..5), f32::from(random.i8(-9..9)));
            let (seconds, from) = (f32::from(ticks) * TICK, pass[pass.len() - 1]);
            // A wait at either end isn't mirrored, which `steps.rs` tests.
            let is_end = index == 0 || index == count - 1;
            let goal;
            (tween, goal) = match random.u8(..if is_end { 2 } else { 3 }) {
                0 => (tween.to(number, seconds), number),
                1 => (tween.by(number, seconds), from + number),
                _ => (tween.wait(seconds), from),
            };
            let fractions = (1..=ticks).map(|tick| f32::from(tick) / f32::from(ticks));
            pass.extend(fractions.map(|fraction| from + (goal - from) * fraction));
        }
        if random.bool() {
            tween = tween.ping_pong();
            pass.extend(pass.clone().into_iter().rev().skip(1));
        }
        let (times, last) = (random.u32(1..4), pass.pop().unwrap());
        let (mut tween, values) = (tween.repeat(times), pass.repeat(times as usize));
        let (mut value, mut now) = (10.0, 0);
        while now < values.len() {
            let ticks = random.usize(0..12);
            now += ticks;
            assert_eq!(
                tween.advance(&mut value, ticks as f32 * TICK),
                now >= values.len(),
                "{seed}"
            );
            assert_near(value, values.get(now).copied().unwrap_or(last));
        }
    }
}
