//! Limits that take a million steps to reach, which is too many for valgrind.

#![forbid(unsafe_code)]

use mangle_core::Error;
use mangle_core::prelude::*;

#[derive(Mangle)]
struct Cell(u32);

#[test]
fn no_old_handle_resolves_when_a_slot_runs_out_of_generations() {
    #[derive(Schema)]
    #[mangle(types(Cell))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    let early = [0, 1].map(|value| {
        let handle = registry.add(Cell(value));
        registry.remove(handle);
        handle
    });
    for value in 0..(1 << 20) + 100 {
        let handle = registry.add(Cell(value));
        assert!(!registry.contains(early[0]) && !registry.contains(early[1]), "cycle {value}");
        assert_eq!(registry.remove(handle).map(|cell| cell.0), Some(value));
        assert!(!registry.contains(handle));
    }
}

#[test]
fn rows_that_each_append_two_more_end_in_an_error_before_memory_does() {
    #[system]
    fn divide(#[event] _: &Added, _: &u32, mut cx: Context<Game>) {
        cx.append_deferred(Cell(0));
        cx.append_deferred(Cell(1));
    }
    #[derive(Schema)]
    #[mangle(types(Cell), systems(divide))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.add(Cell(0));
    assert!(matches!(registry.process(0.0), Err(Error::EndlessAppends { .. })));
    registry.process(0.0).unwrap();
    assert!(registry.len::<Cell>() < 1 << 22);
}

#[test]
fn a_chain_of_a_hundred_thousand_rows_is_built_walked_copied_and_dropped() {
    const LENGTH: usize = 100_000;
    #[derive(Mangle, Clone)]
    struct Link(usize);
    #[system]
    fn count(#[event] before: &usize, seen: &mut usize, mut cx: Context<Game>) {
        *seen = before + 1;
        cx.replace_event(*seen);
    }
    #[derive(Schema)]
    #[mangle(types(Link), systems(count))]
    struct Game;

    for from_the_top in [true, false] {
        let mut registry = Registry::<Game>::default();
        let rows: Vec<_> = (0..LENGTH).map(|_| registry.add(Link(0))).collect();
        for step in 1..LENGTH {
            let child = if from_the_top { step } else { LENGTH - step };
            registry.set_parent(rows[child], rows[child - 1]).unwrap();
        }
        let (top, bottom) = (rows[0], rows[LENGTH - 1]);
        assert!(registry.set_parent(top, bottom).is_err());
        let snapshot = registry.snapshot().unwrap();
        registry.restore(&snapshot).unwrap();
        assert_eq!(registry.parents().count(), LENGTH - 1);

        registry.emit_down(top, 0_usize).unwrap();
        assert_eq!(registry.peek::<&usize>(bottom), Some(&LENGTH));
        registry.emit_up(bottom, 0_usize).unwrap();
        assert_eq!(registry.peek::<&usize>(top), Some(&LENGTH));
        registry.remove(top);
        assert!(registry.is_empty::<Link>());
    }
}

#[test]
fn joining_small_trees_to_a_deep_one_takes_linear_time() {
    #[derive(Schema)]
    #[mangle(types(Cell))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    let top = registry.add(Cell(0));
    let bottom = (0..100_000).fold(top, |above, _| {
        let [parent, child] = [0, 0].map(|value| registry.add(Cell(value)));
        registry.set_parent(child, parent).unwrap();
        registry.set_parent(parent, above).unwrap();
        child
    });
    assert_eq!(registry.ancestors(bottom).count(), 200_000);
}

#[test]
fn an_event_that_is_replaced_at_every_row_travels_in_linear_time() {
    #[derive(Mangle)]
    struct Link(usize, Vec<Cell>);
    #[system]
    fn count(#[event] before: &usize, seen: &mut usize, mut cx: Context<Game>) {
        *seen = before + 1;
        cx.replace_event(*seen);
    }
    #[system]
    fn unrelated(#[event] _: &(), _: &u32) {}
    #[derive(Schema)]
    #[mangle(types(Link), systems(unrelated, count))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    let rows: Vec<_> = (0..200_000).map(|_| registry.add(Link(0, Vec::new()))).collect();
    rows.windows(2).for_each(|pair| registry.set_parent(pair[1], pair[0]).unwrap());
    registry.emit_down(rows[0], 0_usize).unwrap();
    assert_eq!(registry.iter::<&usize>().last(), Some(&rows.len()));
}

#[test]
fn a_chain_of_a_million_posts_is_not_endless() {
    #[derive(Mangle, Default)]
    struct Tally(u32);
    #[system]
    fn count_down(#[event] left: &u32, mut cx: Context<Game>) {
        left.checked_sub(1).into_iter().for_each(|next| cx.post(next));
    }
    #[system]
    fn count_up(#[event] left: &u32, #[extra] tally: &mut Tally) {
        assert_eq!(*left, tally.0, "the end of the chain reaches the second receiver first");
        tally.0 += 1;
    }
    #[derive(Schema)]
    #[mangle(systems(count_down, count_up), extra(Tally))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.emit(1_000_000_u32).unwrap();
    assert_eq!(registry.extra().0, 1_000_001);
}

#[test]
fn a_chain_of_a_million_appends_is_not_endless() {
    #[system]
    fn grow(#[event] _: &Added, left: &u32, mut cx: Context<Game>) {
        left.checked_sub(1).map(|next| cx.append_deferred(Cell(next)));
    }
    #[derive(Schema)]
    #[mangle(types(Cell), systems(grow))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.add(Cell(1_100_000));
    registry.process(0.0).unwrap();
    assert_eq!(registry.len::<Cell>(), 1_100_001);
}

#[test]
fn events_for_many_rows_that_come_and_go_in_one_flush_take_linear_time() {
    #[derive(Mangle, Default)]
    struct Tally(usize);
    #[system]
    fn hear(#[event] _: &(), _: &u32, #[extra] tally: &mut Tally) {
        tally.0 += 1;
    }
    #[derive(Schema)]
    #[mangle(types(Cell), systems(hear), extra(Tally))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    let outcome = registry.with_world(|mut world: World<Game>| {
        let rows: Vec<_> = (0..200_000).map(|value| world.append_deferred(Cell(value))).collect();
        rows.iter().for_each(|&row| world.post_to(row, ()));
        rows.iter().rev().step_by(2).for_each(|&row| _ = world.drop_deferred(row));
    });
    outcome.unwrap();
    assert_eq!((registry.extra().0, registry.len::<Cell>()), (200_000, 100_000));
}

#[test]
fn an_event_that_is_stopped_costs_nothing_for_the_rows_beyond() {
    #[system]
    fn absorb(#[event] _: &(), hits: &mut u32, mut cx: Context<Game>) {
        *hits += 1;
        cx.stop_event();
    }
    #[derive(Schema)]
    #[mangle(types(Cell), systems(absorb))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    let rows: Vec<_> = (0..100_000).map(|_| registry.add(Cell(0))).collect();
    rows.windows(2).for_each(|pair| registry.set_parent(pair[1], pair[0]).unwrap());
    for row in rows {
        registry.emit_up(row, ()).unwrap();
        registry.emit_down(row, ()).unwrap();
    }
    assert!(registry.iter::<&u32>().all(|&hits| hits == 2));
}

/// By their counted cost alone, these chains would fill 45 GB.
#[test]
#[cfg(target_os = "linux")]
fn an_endless_chain_that_fills_the_heap_ends_before_memory_does() {
    #[derive(Mangle)]
    struct Chunk(Vec<u8>);
    struct Grow;
    #[derive(Mangle, Default)]
    struct Tally(usize);
    fn append_chunk(tally: &mut Tally, cx: &mut Context<Game>) {
        tally.0 += 1;
        assert!(tally.0 < 10_000, "the chain went on past 2.5 GB");
        cx.append_deferred(Chunk(vec![1; 1 << 18]));
    }
    #[system]
    fn spread(#[event] _: &Added, #[extra] tally: &mut Tally, mut cx: Context<Game>) {
        append_chunk(tally, &mut cx);
    }
    #[system]
    fn grow(#[event] _: &Grow, #[extra] tally: &mut Tally, mut cx: Context<Game>) {
        append_chunk(tally, &mut cx);
        cx.post(Grow);
    }
    #[derive(Schema)]
    #[mangle(types(Chunk), systems(spread, grow), extra(Tally))]
    struct Game;

    let [mut appending, mut posting] = [(); 2].map(|()| Registry::<Game>::default());
    appending.set_chain_limit(64 << 20);
    appending.add(Chunk(Vec::new()));
    assert!(matches!(appending.process(0.0), Err(mangle_core::Error::EndlessAppends { .. })));
    posting.set_chain_limit(64 << 20);
    assert!(matches!(posting.emit(Grow), Err(mangle_core::Error::EventDepth { .. })));
}
