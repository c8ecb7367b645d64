//! Random links, drops and appends, against a list of each row's children.

use std::collections::VecDeque;

use mangle_core::RelationError;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::*;

/// Hears nothing, so its work is flushed in runs until it has a relation.
#[derive(Mangle)]
struct Pebble;

game!(types(Thing, Pebble), systems(note_dropped));

#[derive(Clone, Debug)]
enum Step {
    Append { is_thing: bool },
    Drop(Index),
    Link(Index, Index),
    Unlink(Index),
}

struct Row {
    handle: AnyHandle,
    children: Vec<usize>,
    dropping: bool,
    dead: bool,
}

#[derive(Default)]
struct Model {
    rows: Vec<Row>,
    drops: VecDeque<usize>,
}

impl Model {
    fn parent(&self, child: usize) -> Option<usize> {
        self.rows.iter().position(|row| row.children.contains(&child))
    }

    fn descendants(&self, row: usize) -> Vec<usize> {
        let below = |&child: &usize| [vec![child], self.descendants(child)].concat();
        self.rows[row].children.iter().flat_map(below).collect()
    }

    fn unlink(&mut self, child: usize) -> Option<AnyHandle> {
        let parent = self.parent(child)?;
        self.rows[parent].children.retain(|&other| other != child);
        Some(self.rows[parent].handle)
    }

    fn link(&mut self, child: usize, parent: usize) -> Result<(), RelationError> {
        if self.rows[child].dead {
            return Err(RelationError::DeadChild);
        } else if self.rows[parent].dead {
            return Err(RelationError::DeadParent);
        } else if child == parent || self.descendants(child).contains(&parent) {
            return Err(RelationError::Cycle);
        } else if self.parent(child) != Some(parent) {
            self.unlink(child);
            self.rows[parent].children.push(child);
        }
        Ok(())
    }

    fn queue_drop(&mut self, row: usize) -> bool {
        let first = !std::mem::replace(&mut self.rows[row].dropping, true);
        self.drops.extend(first.then_some(row));
        first
    }

    fn flush(&mut self) -> String {
        let mut log = Log::default();
        while let Some(row) = self.drops.pop_front() {
            if self.rows[row].handle.is::<Thing>() {
                log.note(format!("-{row}"));
            }
            self.rows[row].dead = true;
            self.unlink(row);
            for child in std::mem::take(&mut self.rows[row].children) {
                self.queue_drop(child);
            }
        }
        log.take()
    }

    fn take(&mut self, step: &Step, world: &mut World<Game>) {
        // Mostly recent rows, since the old ones are dead.
        let count = self.rows.len();
        let pick = |index: &Index| count - 1 - index.index(count.min(12));
        match step {
            Step::Append { is_thing } => {
                let handle = match is_thing {
                    true => world.append_deferred(thing(count as u32)).into(),
                    false => world.append_deferred(Pebble).into(),
                };
                self.rows.push(Row { handle, children: vec![], dropping: false, dead: false });
            }
            _ if count == 0 => {}
            Step::Drop(row) => {
                let first = world.drop_deferred(self.rows[pick(row)].handle);
                assert_eq!(first, self.queue_drop(pick(row)));
            }
            Step::Link(child, parent) => {
                let (child, parent) = (pick(child), pick(parent));
                let outcome = world.set_parent(self.rows[child].handle, self.rows[parent].handle);
                assert_eq!(outcome, self.link(child, parent));
            }
            Step::Unlink(row) => {
                let parent = world.remove_parent(self.rows[pick(row)].handle);
                assert_eq!(parent, self.unlink(pick(row)));
            }
        }
    }

    fn check(&self, registry: &Registry<Game>) {
        let handle = |row: usize| self.rows[row].handle;
        for (index, row) in self.rows.iter().enumerate() {
            let ancestors = std::iter::successors(self.parent(index), |&row| self.parent(row));
            let descendants = self.descendants(index).into_iter();
            assert_eq!(registry.contains(row.handle), !row.dead);
            assert!(registry.children(row.handle).eq(row.children.iter().copied().map(handle)));
            assert!(registry.ancestors(row.handle).eq(ancestors.map(handle)));
            assert!(registry.descendants(row.handle).eq(descendants.map(handle)));
        }
        let parents = self.rows.iter().filter(|row| !row.children.is_empty());
        let mut parents: Vec<_> = parents.map(|row| row.handle).collect();
        parents.sort_by_key(|parent| parent.rank());
        assert_eq!(registry.parents().collect::<Vec<_>>(), parents);
    }
}

#[test]
fn relations_agree_with_the_model() {
    let step = prop_oneof![
        4 => any::<bool>().prop_map(|is_thing| Step::Append { is_thing }),
        1 => any::<Index>().prop_map(Step::Drop),
        7 => any::<(Index, Index)>().prop_map(|(child, parent)| Step::Link(child, parent)),
        1 => any::<Index>().prop_map(Step::Unlink),
    ];
    for_random(20, vec(vec(step, 0..20), 1..10), |flushes| {
        let (mut registry, mut model) = (Registry::<Game>::default(), Model::default());
        for steps in flushes {
            let log = log_of(&mut registry, |registry| {
                registry.with_world(|mut world| {
                    steps.iter().for_each(|step| model.take(step, &mut world));
                })
            });
            assert_eq!(log, model.flush());
            model.check(&registry);
        }
    });
}
