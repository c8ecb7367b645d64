//! The order of systems and matches.

use std::cell::RefCell;

use mangle_core::tuning::Tuning;

use crate::support::*;

#[test]
fn types_go_as_listed_then_rows_then_what_each_row_owns_depth_first() {
    game!(types(Thing, Node, Bag), systems(note_id));

    let mut registry = Registry::<Game>::default();
    registry.add(bag([8, 9]));
    registry.extend([node(2, [node(4, [node(5, [])]), node(6, [])]), node(3, [node(7, [])])]);
    registry.add(thing(1));
    assert_eq!(frame(&mut registry), "1 2 3 4 5 6 7 8 9");
}

#[test]
fn systems_go_as_listed_and_each_finishes_before_the_next() {
    #[system]
    fn announce(id: &Id, #[extra] log: &mut Log) {
        log.note(format!("a{id}"));
    }
    game!(types(Thing, Bag), systems(note_id, announce));

    let mut registry = Registry::<Game>::default();
    registry.extend(things([1, 2]));
    registry.add(bag([3]));
    assert_eq!(frame(&mut registry), "1 2 3 a1 a2 a3");
}

/// More than a few blocks, and not a whole number of them.
const ROWS: u32 = 5003;

// Extra data with a cell would itself keep the systems from interleaving.
thread_local!(static TURNS: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });

#[system]
fn take_turn<const N: u8>(_: &mut Id) {
    TURNS.with_borrow_mut(|turns| {
        if turns.last() != Some(&N) {
            turns.push(N);
        }
    });
}

fn turns<R: Schema<Extra = ()> + Stores<Thing>>(interleaves: bool) -> Vec<u8> {
    let mut registry = Registry::<R>::default();
    registry.set_tuned(Tuning { interleaves, ..Tuning::OFF });
    registry.extend(things(0..ROWS));
    registry.process(0.0).unwrap();
    TURNS.take()
}

#[test]
fn row_local_systems_interleave_unless_that_is_turned_off() {
    #[derive(Schema)]
    #[mangle(types(Thing), systems(take_turn<1>, take_turn<2>))]
    struct Game;
    assert_eq!(turns::<Game>(false), [1, 2]);
    assert!(turns::<Game>(true).starts_with(&[1, 2, 1, 2]));
}

#[test]
fn a_system_that_returns_a_result_or_takes_a_context_never_interleaves() {
    #[system]
    fn fallible(id: &mut Id) -> SystemResult {
        take_turn::<2>(id);
        Ok(())
    }
    #[system]
    fn acting(id: &mut Id, _: Context<Game>) {
        take_turn::<4>(id);
    }
    #[derive(Schema)]
    #[mangle(types(Thing), systems(take_turn<1>, fallible, take_turn<3>, acting))]
    struct Game;
    assert_eq!(turns::<Game>(true), [1, 2, 3, 4]);
}

#[test]
fn a_system_that_writes_extra_data_finishes_before_one_that_reads_it() {
    #[derive(Mangle, Default)]
    struct Total(u32);
    #[system]
    fn count(_: &Id, #[extra] total: &mut u32) {
        *total += 1;
    }
    #[system]
    fn copy(id: &mut Id, #[extra] total: &u32) {
        *id = *total;
    }
    #[derive(Schema)]
    #[mangle(types(Thing), systems(count, copy), extra(Total))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.extend(things(0..ROWS));
    registry.process(0.0).unwrap();
    assert!(registry.iter::<&Id>().all(|&id| id == ROWS));
}
