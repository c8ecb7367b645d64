//! Neighbouring systems on scalar fields, which a release build runs as one loop.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mangle_core::prelude::*;

#[derive(Alias)]
struct Height(f32);
#[derive(Alias)]
struct Rise(f32);
#[derive(Alias)]
struct Weight(f64);
#[derive(Alias)]
struct Wind(f32);
#[derive(Alias)]
struct Stormy(bool);

#[derive(Mangle)]
struct Balloon(Height, Rise);

/// The same fields in other columns, and two more.
#[derive(Mangle)]
struct Airship(Weight, Rise, Vec3, Height);

#[derive(Mangle)]
struct Weather(Wind, Stormy);

#[system]
fn lift(rise: &mut Rise, weight: Option<&Weight>, #[extra] wind: &Wind) {
    *rise += wind - weight.map_or(0.0, |weight| *weight as f32);
}

#[system(when = |stormy: &Stormy| **stormy)]
fn toss(rise: &mut Rise, height: &Height) {
    *rise = height * 0.25 - *rise;
}

#[system]
fn climb(height: &mut Height, rise: &Rise, delta: Delta) {
    *height += rise * delta.seconds();
}

/// Can't join the others, and so splits them for an airship alone.
#[system]
fn steer(heading: &mut Vec3, height: &mut Height) {
    heading.x += *height;
    *height *= 0.5;
}

#[system]
fn vent(height: &Height, rise: &mut Rise, _: Without<Weight>) {
    assert!(height.is_finite());
    *rise = rise.min(*height);
}

#[system]
fn burn(weight: &mut Weight, height: &Height) {
    *weight += f64::from(*height);
}

#[derive(Schema)]
#[mangle(types(Balloon, Airship), systems(lift, toss, climb, steer, vent, burn), extra(Weather))]
struct Sky;

#[test]
fn fields_end_as_if_each_system_had_finished_first() {
    for rows in [1, 512, 513, 1031] {
        let start = |row: usize| (row as f32 * 0.37, 3.0 - row as f32 * 0.11);
        let mut balloons: Vec<_> = (0..rows).map(start).collect();
        let mut ships: Vec<_> = (0..rows).map(|row| (start(row), row as f64, Vec3::ZERO)).collect();
        let mut registry = Registry::<Sky>::new(Weather(Wind(0.3), Stormy(false)));
        registry.extend(balloons.iter().map(|&(height, rise)| Balloon(Height(height), Rise(rise))));
        registry.extend(ships.iter().map(|&((height, rise), weight, heading)| {
            Airship(Weight(weight), Rise(rise), heading, Height(height))
        }));

        let delta = Delta::from_seconds(0.1);
        for stormy in [false, true, true, false] {
            registry.extra_mut().1 = Stormy(stormy);
            registry.process(0.1).unwrap();
            let fly = |(height, rise): &mut (f32, f32), weight: Option<&f64>| {
                lift(rise, weight, &0.3);
                if stormy {
                    toss(rise, height);
                }
                climb(height, rise, delta);
            };
            for balloon in &mut balloons {
                fly(balloon, None);
                vent(&balloon.0, &mut balloon.1, Without::default());
            }
            for (motion, weight, heading) in &mut ships {
                fly(motion, Some(weight));
                steer(heading, &mut motion.0);
                burn(weight, &motion.0);
            }
        }
        let found = registry.iter::<(&Height, &Rise)>().map(|(height, rise)| (*height, *rise));
        assert!(found.eq(balloons.into_iter().chain(ships.iter().map(|ship| ship.0))), "{rows}");
        assert!(registry.iter::<&Weight>().eq(ships.iter().map(|ship| &ship.1)), "{rows}");
    }
}

#[test]
fn a_panic_in_one_leaves_the_registry_usable() {
    let mut registry = Registry::<Sky>::new(Weather(Wind(1.0), Stormy(true)));
    registry.extend((0..700).map(|_| Balloon(Height(0.0), Rise(0.0))));
    let lost = registry.add(Balloon(Height(f32::NAN), Rise(0.0)));
    assert!(catch_unwind(AssertUnwindSafe(|| registry.process(1.0))).is_err());
    registry.remove(lost);
    registry.process(1.0).unwrap();
    assert_eq!(registry.iter::<&Height>().filter(|height| height.is_finite()).count(), 700);
}

thread_local!(static CALLS: RefCell<String> = const { RefCell::new(String::new()) });

#[system]
fn first(_: &mut Height) {
    CALLS.with_borrow_mut(|calls| calls.push('a'));
}

#[system]
fn second(_: &Height) {
    CALLS.with_borrow_mut(|calls| calls.push('b'));
}

#[derive(Schema)]
#[mangle(types(Balloon), systems(first, second))]
struct Watched;

/// Without this, the tests above could pass with no loop shared.
#[test]
fn they_alternate_row_by_row_only_when_tuned_and_optimised() {
    let calls = |tuned| {
        let mut registry = Registry::<Watched>::default();
        registry.set_tuned(tuned);
        registry.extend((0..600).map(|_| Balloon(Height(0.0), Rise(0.0))));
        registry.process(1.0).unwrap();
        CALLS.take()
    };
    let has_wide_vectors = std::cfg_select! {
        any(target_arch = "x86", target_arch = "x86_64") => is_x86_feature_detected!("avx2"),
        _ => true,
    };
    assert_eq!(calls(true) == "ab".repeat(600), has_wide_vectors && !cfg!(debug_assertions));
    assert_eq!(calls(false), "a".repeat(600) + &"b".repeat(600));
}
