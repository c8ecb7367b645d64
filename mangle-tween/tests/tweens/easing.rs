//! The curves.

use mangle_tween::Ease::{self, *};

/// Each family's `In`, `Out` and `InOut`, and the value of `In` at half the time.
const FAMILIES: [([Ease; 3], f32); 10] = [
    ([SineIn, SineOut, SineInOut], 0.2929),
    ([QuadIn, QuadOut, QuadInOut], 0.25),
    ([CubicIn, CubicOut, CubicInOut], 0.125),
    ([QuartIn, QuartOut, QuartInOut], 0.0625),
    ([QuintIn, QuintOut, QuintInOut], 0.03125),
    ([ExpoIn, ExpoOut, ExpoInOut], 0.0303),
    ([CircIn, CircOut, CircInOut], 0.134),
    ([BackIn, BackOut, BackInOut], -0.0877),
    ([ElasticIn, ElasticOut, ElasticInOut], -0.01515),
    ([BounceIn, BounceOut, BounceInOut], 0.2344),
];

#[test]
fn each_family_has_its_value_and_its_mirror_images() {
    for ([ease_in, out, both], half) in FAMILIES {
        let found =
            [ease_in.at(0.5), 1.0 - out.at(0.5), 2.0 * both.at(0.25), 2.0 - 2.0 * both.at(0.75)];
        assert!(found.iter().all(|it| (it - half).abs() < 1e-4), "{ease_in:?}: {found:?}");
    }
}

#[test]
fn every_curve_runs_from_0_to_1_without_a_jump() {
    for ease in FAMILIES.into_iter().flat_map(|(family, _)| family).chain([Linear]) {
        assert_eq!(
            [-1.0, f32::NAN, 0.0, 1.0, 9.0].map(|it| ease.at(it)),
            [0.0, 0.0, 0.0, 1.0, 1.0]
        );
        let at = |tick: u16| ease.at(f32::from(tick) / 20_000.0);
        assert!((0..20_000).all(|tick| (at(tick + 1) - at(tick)).abs() < 0.011), "{ease:?}");
    }
}
