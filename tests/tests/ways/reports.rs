//! What the registry says about the ways, and that it is true.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use mangle_core::inspect::{Reason, Ways};
use mangle_core::prelude::*;
use mangle_core::tuning::Tuning;

use crate::{FUSED, LANES, THREADS, has_lanes};

#[derive(Alias)]
struct Height(f32);

#[derive(Mangle)]
struct Balloon(Height, String, [f32; 33]);

fn balloons<R: Stores<Balloon, Extra: Default>>(rows: usize, tuning: Tuning) -> Registry<R> {
    let mut registry = Registry::<R>::default();
    registry.set_tuned(tuning);
    registry.extend((0..rows).map(|_| Balloon(Height(0.0), String::new(), [0.0; 33])));
    registry.process(1.0).unwrap();
    registry
}

fn ways_of(registry: &AnyRegistry, name: &str) -> Ways {
    registry.systems().find(|system| system.name() == name).unwrap().ways().next().unwrap().1
}

/// What a build with lanes reports.
fn in_lanes(outcome: Result<(), Reason>) -> Result<(), Reason> {
    match has_lanes() {
        true => outcome,
        false if cfg!(debug_assertions) => Err(Reason::DebugBuild),
        false => Err(Reason::NoVectors),
    }
}

#[system]
fn rise(height: &mut Height) {
    *height += 1.0;
}

#[test]
fn each_refusal_names_its_cause() {
    #[derive(Alias, Default)]
    struct Shared(Arc<AtomicU32>);
    #[derive(Mangle, Default)]
    struct Session {
        shared: Shared,
        total: u32,
        log: Mutex<u32>,
    }
    #[system]
    fn sum(_: &Height, #[extra] total: &mut u32) {
        *total += 1;
    }
    #[system]
    fn locate(_: &Height, _: AnyHandle) {}
    #[system]
    fn watch(#[changed] _height: &Height) {}
    #[system]
    fn fail(_: &Height) -> SystemResult {
        Ok(())
    }
    #[system]
    fn lend(_: Match<&Height, Game>) {}
    #[system]
    fn rename(name: &mut String) {
        name.clear();
    }
    #[system]
    fn scan(samples: &mut [f32; 33]) {
        samples[0] = 1.0;
    }
    #[system]
    fn note(_: &Height, #[extra] log: &Mutex<u32>) {
        *log.lock().unwrap() += 1;
    }
    #[system]
    fn share(_: &Height, #[extra] shared: &Shared) {
        shared.fetch_add(1, Ordering::Relaxed);
    }
    #[derive(Schema)]
    #[mangle(types(Balloon), extra(Session))]
    #[mangle(systems(rise, sum, locate, watch, fail, lend, rename, scan, note, share))]
    struct Game;

    let registry = balloons::<Game>(64, LANES);
    let causes = [
        ("sum", Reason::WritesExtra("total")),
        ("note", Reason::MayLock("log")),
        ("locate", Reason::TakesHandle),
        ("watch", Reason::WatchesChanges),
        ("fail", Reason::CanFail),
        ("lend", Reason::TakesLender),
    ];
    for (name, cause) in causes {
        let Ways { lanes, fusion, threads, .. } = ways_of(&registry, name);
        assert_eq!([lanes, fusion, threads], [Err(cause); 3]);
    }
    for (name, field) in [("rename", "name"), ("scan", "samples")] {
        let lanes = ways_of(&registry, name).lanes;
        assert!(
            lanes == Err(Reason::NotPlain(field)) || lanes == Err(Reason::DebugBuild),
            "{lanes:?}"
        );
    }
    assert_eq!(ways_of(&registry, "share").threads, Err(Reason::MayLock("shared")));
    let Ways { lanes, fusion, threads, .. } = ways_of(&registry, "rise");
    assert_eq!(
        [lanes, fusion, threads],
        [in_lanes(Ok(())), in_lanes(Err(Reason::NoNeighbour)), Err(Reason::TurnedOff)]
    );
    assert_eq!(ways_of(&balloons::<Game>(63, LANES), "rise").lanes, in_lanes(Err(Reason::FewRows)));
}

thread_local!(static CALLS: RefCell<String> = const { RefCell::new(String::new()) });

#[system]
fn call<const NAME: u8>(_: &mut Height) {
    CALLS.with_borrow_mut(|calls| calls.push(NAME.into()));
}

#[test]
fn systems_that_are_reported_as_fused_alternate_row_by_row() {
    #[derive(Schema)]
    #[mangle(types(Balloon), systems(call<b'a'>, call<b'b'>))]
    struct Game;

    let explained = balloons::<Game>(64, FUSED).explain();
    let line = "runs on Balloon: in lanes and fused; not on threads, because that is turned off\n";
    assert_eq!(explained.ends_with(line), has_lanes(), "{explained}");
    assert_eq!(CALLS.take() == "ab".repeat(64), has_lanes());
    balloons::<Game>(600, Tuning::OFF);
    assert_eq!(CALLS.take(), "a".repeat(600) + &"b".repeat(600));
}

/// Fusion and the trials would otherwise make the result depend on the clock.
#[test]
fn systems_that_share_a_cell_never_take_turns() {
    #[derive(Mangle, Default)]
    struct Dice(Cell<u32>);
    #[system]
    fn roll<const N: u32>(height: &mut Height, #[extra] dice: &Dice) {
        dice.0.update(|state| state.wrapping_mul(31).wrapping_add(N));
        *height += (dice.0.get() % 7) as f32;
    }
    #[derive(Schema)]
    #[mangle(types(Balloon), systems(roll<1>, rise, roll<2>), extra(Dice))]
    struct Game;

    let heights = |tuning| Vec::from_iter(balloons::<Game>(700, tuning).iter::<&Height>().copied());
    for tuning in [Tuning::ON, LANES, FUSED, THREADS] {
        assert_eq!(heights(tuning), heights(Tuning::OFF), "{tuning:?}");
    }
    let registry = balloons::<Game>(700, FUSED);
    assert_eq!(ways_of(&registry, "roll<1>").fusion, Err(Reason::NotSync("dice")));
}

#[test]
fn an_interleaved_system_keeps_its_own_time() {
    const NAP: Duration = Duration::from_millis(2);
    #[system]
    fn nap(height: &Height) {
        if *height == 11.0 {
            std::thread::sleep(NAP);
        }
    }
    #[derive(Schema)]
    #[mangle(types(Balloon), systems(rise, nap))]
    struct Game;

    for (tuning, least) in [(LANES, NAP), (FUSED, NAP / 2)] {
        let mut registry = balloons::<Game>(64, tuning);
        let first = registry.handles::<Balloon>().next().unwrap();
        *registry.find::<&mut Height>(first).unwrap() = 10.0;
        registry.set_timed(true);
        registry.process(1.0).unwrap();
        let timing = registry.timings().find(|timing| timing.system == Some("nap")).unwrap();
        assert!(timing.time >= least);
        assert_eq!(timing.ways, Some(ways_of(&registry, "nap")));
    }
}

#[test]
fn systems_whose_conditions_alternate_are_all_timed() {
    #[derive(Mangle, Default)]
    struct Turn(bool);
    #[system(when = |turn: &Turn| turn.0)]
    fn up(height: &mut Height) {
        *height += 1.0;
    }
    #[system(when = |turn: &Turn| !turn.0)]
    fn down(height: &mut Height) {
        *height -= 1.0;
    }
    #[derive(Schema)]
    #[mangle(types(Balloon), systems(up, down), extra(Turn))]
    struct Game;

    let mut registry = balloons::<Game>(64, Tuning::ON);
    for _ in 0..41 {
        registry.extra_mut().0 ^= true;
        registry.process(1.0).unwrap();
    }
    for ways in ["up", "down"].map(|name| ways_of(&registry, name)) {
        assert!(![ways.lanes, ways.threads].contains(&Err(Reason::NotTimed)), "{ways}");
    }
    assert!(registry.iter::<&Height>().all(|height| *height == 0.0));
}
