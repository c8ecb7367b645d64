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
    assert!(registry.len::<Cell>() < 1 << 21);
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
