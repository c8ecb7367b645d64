//! `Random`.

use mangle_core::prelude::*;
use proptest::prelude::{any, proptest};

/// The numbers are from a separate implementation of PCG32. Replays rely on them never changing.
#[test]
fn a_seed_always_gives_the_same_numbers() {
    let mut random = Random::new(7);
    assert_eq!(
        [(); 2].map(|()| random.range(0..=u64::MAX)),
        [0xcb3190cd5313ab06, 0x15606798c5ba54ca]
    );
    assert_eq!([(); 8].map(|()| random.range(1..=6_usize)), [6, 2, 5, 6, 3, 6, 6, 3]);
    assert_eq!(random.fraction() * 16_777_216.0, 14970977.0);
    assert_eq!(ron::from_str("(seed: 7)"), Ok(Random::new(7)));
}

#[test]
fn outcomes_are_spread_evenly() {
    let mut random = Random::default();
    let mut is_even = |bucket: fn(&mut Random) -> usize| {
        let mut counts = [0; 6];
        (0..6000).for_each(|_| counts[bucket(&mut random)] += 1);
        counts.iter().all(|count| (880..1120).contains(count))
    };
    assert!(is_even(|random| (random.range(-3..3_i8) + 3) as usize));
    assert!(is_even(|random| random.range(0.0..6.0_f64) as usize));
    assert!(is_even(|random| *random.pick(&[0, 1, 2, 3, 4, 5]).unwrap()));
    assert!(is_even(|random| (random.in_disc().length_squared() * 6.0) as usize));
    assert!(is_even(|random| (random.direction().to_angle().to_degrees() / 60.0 + 3.0) as usize));
    assert!(is_even(|random| (random.direction_3d().x * 3.0 + 3.0) as usize));
    assert!(is_even(|random| random.range(0..3) * 2 + usize::from(random.chance(0.5))));
    assert!(is_even(|random| {
        let mut items = [0, 1, 2];
        random.shuffle(&mut items);
        items[0] * 2 + usize::from(items[1] < items[2])
    }));
}

#[test]
#[should_panic = "the range is empty"]
fn an_empty_range_of_integers_panics() {
    Random::default().range(3..3);
}

proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn numbers_stay_in_their_ranges(seed: u64, a: i64, b: i64, x in any::<f32>(), y in any::<f32>()) {
        let mut random = Random::new(seed);
        let (integers, floats) = (a.min(b)..=a.max(b), x.min(y)..=x.max(y));
        assert!(integers.contains(&random.range(integers.clone())));
        assert!(floats.contains(&random.range(x..y)) && random.range(x..x) == x);
        assert_eq!(random.range(1.0..1.0_f32.next_up()), 1.0);
        assert!(random.range(f32::MIN..f32::MAX).is_finite());
        assert!(random.direction().is_normalized() && random.direction_3d().is_normalized());
        assert!(random.chance(1.0) && !random.chance(0.0) && random.pick::<u8>(&[]).is_none());
        assert_ne!(random.fork().range(0..=u64::MAX), random.range(0..=u64::MAX));
    }
}
