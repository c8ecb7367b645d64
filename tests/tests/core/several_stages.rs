//! A system with `stage = A | B`.

use mangle_core::prelude::*;

#[derive(Mangle, Default)]
struct Visits(Vec<(Stage, f32)>);

#[derive(Mangle)]
struct Counter(u32);

#[system(while_paused, stage = FixedUpdate | First | Stage::Render)]
fn visit(#[extra] visits: &mut Visits, delta: Delta, cx: Context<Game>) {
    visits.0.push((cx.stage(), delta.seconds()));
}

#[system(stage = PreUpdate | PostUpdate)]
fn double(count: &mut u32) {
    *count = count.wrapping_mul(2);
}

#[system(stage = PostUpdate)]
fn add_one(count: &mut u32) {
    *count = count.wrapping_add(1);
}

#[derive(Schema)]
#[mangle(types(Counter), extra(Visits), systems(visit, double, add_one))]
struct Game;

#[test]
fn it_runs_in_each_stage_and_knows_which_also_when_paused_or_frozen() {
    use Stage::*;
    let mut registry = Registry::<Game>::default();
    registry.set_fixed_step(0.5);
    let frame = |registry: &mut Registry<Game>| {
        registry.process(1.0).unwrap();
        std::mem::take(&mut registry.extra_mut().0)
    };
    let step = (FixedUpdate, 0.5);
    assert_eq!(frame(&mut registry), [(First, 1.0), step, step, (Render, 1.0)]);
    registry.set_paused(true);
    assert_eq!(frame(&mut registry), [(First, 1.0), (Render, 1.0)]);
    registry.set_frozen(true);
    assert_eq!(frame(&mut registry), [(First, 0.0), (Render, 0.0)]);
}

#[test]
fn a_row_local_one_keeps_its_place_in_each_stage_on_a_large_table() {
    let mut registry = Registry::<Game>::default();
    registry.extend((0..500).map(|_| Counter(1)));
    (0..3).for_each(|_| registry.process(0.0).unwrap());
    assert!(registry.iter::<&u32>().all(|count| *count == 85));
}
