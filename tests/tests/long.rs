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
