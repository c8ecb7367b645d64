//! A game that goes back to a snapshot must go on as it did the first time.

use mangle_core::Snapshot;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::*;

#[derive(Mangle, Clone, Copy)]
struct Copied(Id, u8);

#[derive(Mangle, Clone)]
struct Cloned(Id, Vec<Thing>);

/// Sums up all that the systems have seen, in order.
#[derive(Mangle, Clone, Default)]
struct Digest(u64);

impl Digest {
    fn add(&mut self, number: u32) {
        self.0 = self.0.wrapping_mul(31).wrapping_add(number.into());
    }
}

#[system(stage = FixedUpdate)]
fn grow(id: &mut Id, _: &u8) {
    *id += 1;
}

#[system]
fn watch(#[changed] id: &Id, _: Root, #[extra] digest: &mut Digest) {
    digest.add(*id);
}

#[system]
fn hear(#[event] number: &u32, id: &mut Id, #[extra] digest: &mut Digest) {
    *id ^= number;
    digest.add(*id);
}

#[derive(Schema)]
#[mangle(types(Copied, Cloned), systems(grow, watch, hear), extra(Digest))]
struct Game;

type Step = (u8, Index, Index, u32);

/// Takes a step, and describes all that can then be seen.
fn take(registry: &mut Registry<Game>, &(kind, first, second, number): &Step) -> String {
    let rows: Vec<_> = registry.iter::<(AnyHandle, &Id, Root)>().map(|(row, ..)| row).collect();
    let pick = |index: Index| rows.get(index.index(rows.len().max(1))).copied().unwrap_or_default();
    let (first, second, seconds) = (pick(first), pick(second), number as f32 / 500.0);
    match kind {
        0 | 1 => _ = registry.add(Copied(Id(number), 0)),
        2 | 3 => _ = registry.add(Cloned(Id(number), things(0..number % 3))),
        4 => _ = registry.with_world(|mut it: World<Game>| it.drop_deferred(first)).unwrap(),
        5 | 6 => _ = registry.set_parent(first, second),
        7 => registry.emit_down(first, number).unwrap(),
        8 => _ = registry.post_to_after(first, seconds, number),
        9 => registry.set_game_time_paused(number < 3),
        _ => registry.process(seconds).unwrap(),
    }
    let fields: Vec<_> = registry.iter::<(AnyHandle, &Id)>().collect();
    let links: Vec<_> = registry.parents().map(|row| (row, registry.children(row))).collect();
    format!("{fields:?} {links:?} {} {}", registry.game_time(), registry.extra().0)
}

#[test]
fn the_same_steps_give_the_same_game_here_and_in_another_registry() {
    let steps = || vec((0..13_u8, any::<Index>(), any::<Index>(), 0..16_u32), 0..30);
    for_random(12, (steps(), steps(), steps()), |(before, after, elsewhere)| {
        let play = |registry: &mut _, steps: &[Step]| -> Vec<_> {
            steps.iter().map(|step| take(registry, step)).collect()
        };
        let (mut registry, mut other) = (Registry::<Game>::default(), Registry::default());
        let mut snapshot = Snapshot::default();
        play(&mut other, &elsewhere);
        other.snapshot_into(&mut snapshot).unwrap();

        play(&mut registry, &before);
        registry.snapshot_into(&mut snapshot).unwrap();
        let expected = play(&mut registry, &after);
        for registry in [&mut registry, &mut other] {
            registry.restore(&snapshot).unwrap();
            assert_eq!(play(registry, &after), expected);
        }
    });
}
