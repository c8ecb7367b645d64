//! Text from systems.

use crate::reading::*;
use crate::support::*;

#[derive(Mangle, Default)]
struct Steps(u32);

#[system(stage = FixedUpdate)]
fn step(#[extra] steps: &mut u32, #[extra] overlay: &mut Overlay) {
    *steps += 1;
    overlay.print(format_args!("step {steps}"));
}

#[system]
fn greet(#[extra] overlay: &mut Overlay) {
    overlay.print("Grüße <b>");
}

#[system(stage = Last)]
fn part(#[extra] overlay: &mut Overlay) {
    overlay.print("farewell");
}

#[derive(Schema)]
#[mangle(systems(step, greet, part), extra(Steps), plugins(RenderPlugin))]
struct Game;

#[test]
fn a_line_from_any_stage_shows_once_and_steadily() {
    let mut registry = Registry::<Game>::default();
    let runner = &mut open(&mut registry, 640, 480);
    runner.step(STEP).unwrap();
    for (steps, last) in [(3.0, "step 4"), (0.0, "step 4"), (1.0, "step 5")] {
        runner.step(STEP * steps).unwrap();
        let picture = runner.screenshot().unwrap();
        assert_eq!([last, "Grüße <b>", "farewell"].map(|it| picture.find(it).len()), [1; 3]);
        assert!(!picture.shows("step 3"));
    }
}

#[test]
fn a_line_lasts_one_frame_and_wraps() {
    let mut registry = Registry::<Sketch>::default();
    let runner = &mut open(&mut registry, 640, 480);
    overlay(runner).print("first\nWWWWWWWWWWWWWWWWWW wrapped");
    overlay(runner).print("final");
    let picture = frame(runner);
    let top = picture.line_of("first");
    assert_eq!(["wrapped", "final"].map(|it| picture.line_of(it) - top), [30, 45]);
    assert!(!frame(runner).shows("first"));
}

#[test]
fn a_flood_is_counted_and_not_kept() {
    let mut registry = Registry::<Sketch>::default();
    let runner = &mut open(&mut registry, 640, 480);
    let flood = allocation_counter::measure(|| {
        overlay(runner).print(std::fmt::from_fn(|out| {
            loop {
                out.write_str("endless é ")?
            }
        }));
        (1..100_000).for_each(|row| overlay(runner).print(format_args!("row {row}")));
    });
    assert!(flood.bytes_max < 50_000, "{flood:?}");
    let picture = frame(runner);
    // There is room for 30 lines.
    assert!(
        ["endless é", "row 1", "row 28", "99,971 more"].map(|it| picture.line_of(it)).is_sorted()
    );
}
