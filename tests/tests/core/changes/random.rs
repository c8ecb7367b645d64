//! Random writes, against a map of what each row looked like when the system last ran.

use std::collections::HashMap;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::*;

#[derive(Mangle)]
struct Plain(Health, Id);

/// Matches only while it has a `Health`.
#[derive(Mangle)]
struct Fickle(Id, Option<Health>);

#[derive(Mangle, Default)]
struct Watcher {
    is_open: bool,
    seen: Vec<AnyHandle>,
}

#[system(when = |is_open: &bool| *is_open)]
fn watch(
    #[changed] _: &Id,
    #[changed] _: &Health,
    row: AnyHandle,
    #[extra] seen: &mut Vec<AnyHandle>,
) {
    seen.push(row);
}

#[derive(Schema)]
#[mangle(types(Plain, Fickle), systems(watch), extra(Watcher))]
struct Game;

#[test]
fn what_counts_as_changed_agrees_with_the_model() {
    let step = (0..10_u8, any::<Index>(), 0..2_u32, option::of(0..2_i32));
    for_random(20, vec(step, 0..100), |steps| {
        let (mut registry, mut last_seen) = (Registry::<Game>::default(), HashMap::new());
        for (kind, pick, id, health) in steps {
            let rows: Vec<_> = registry.iter::<(AnyHandle, &Id)>().map(|(row, _)| row).collect();
            let row = rows.get(pick.index(rows.len().max(1))).copied().unwrap_or_default();
            match kind {
                0 => _ = registry.add(Plain(Health(0), Id(id))),
                1 => _ = registry.add(Fickle(Id(id), health.map(Health))),
                2 => _ = registry.with_world(|mut it: World<Game>| it.drop_deferred(row)).unwrap(),
                3 => registry.each_in::<&mut Id>(row, |own| *own = id),
                4 => registry.each_in::<&mut Health>(row, |own| *own = id as i32),
                5 => registry.each_in::<&mut Option<Health>>(row, |own| *own = health.map(Health)),
                _ => {
                    let (is_open, mut expected) = (kind != 6, Vec::new());
                    if is_open {
                        let matches = registry.iter::<(AnyHandle, &Id, &Health)>();
                        let now: Vec<_> = matches.map(|(row, a, b)| (row, (*a, *b))).collect();
                        let changed = now.iter().filter(|(row, it)| last_seen.get(row) != Some(it));
                        expected.extend(changed.map(|&(row, _)| row));
                        last_seen = now.into_iter().collect();
                    }
                    *registry.extra_mut() = Watcher { is_open, seen: Vec::new() };
                    registry.process(0.0).unwrap();
                    assert_eq!(registry.extra().seen, expected);
                }
            }
        }
    });
}
