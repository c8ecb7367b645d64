//! What a draft can be asked to do, and what it then did.

use std::fmt;
use std::ops::Range;

use super::splice::Step;
use crate::error::BoxError;
use crate::value::Value;

/// One edit to a [`SceneDraft`](super::SceneDraft).
///
/// Only the fields of an included file's objects can be edited, and only if they have names. One of
/// its top objects stands for the whole include in all other edits.
#[non_exhaustive]
pub enum SceneEdit<'a> {
    /// Changes fields. An object that a handle now refers to gets a name, if it has none.
    Set(&'a [FieldEdit<'a>]),
    /// Adds an object, as the last child of its parent or else of the scene.
    Add {
        /// As in [`Reflect::types`](crate::Reflect::types).
        type_name: &'a str,
        /// Its fields. Those that are at their defaults aren't written.
        value: &'a Value,
        /// Its parent.
        parent: Option<usize>,
    },
    /// Includes a file, under a name that is made from the file's.
    Include {
        /// As the draft's reader would have been asked for it.
        path: &'a str,
        /// The parent of its top objects.
        parent: Option<usize>,
        /// Reads it, and what it includes, unless the draft has them.
        reader: &'a mut dyn FnMut(&str) -> Result<Vec<u8>, BoxError>,
    },
    /// Copies objects with their children, under new names. Handles among them go to the copies.
    Duplicate(&'a [usize]),
    /// Removes objects with their children. Handles to them become dead.
    Remove(&'a [usize]),
    /// Makes objects the last children of another, or of the scene.
    Reparent {
        /// Those to move.
        objects: &'a [usize],
        /// Where to.
        parent: Option<usize>,
    },
    /// Names an object, or with `""` takes its name away. Handles to it follow.
    Rename {
        /// The one to name.
        object: usize,
        /// Its new name.
        name: &'a str,
    },
}

impl fmt::Debug for SceneEdit<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SceneEdit").finish_non_exhaustive()
    }
}

/// A field's values before and after an edit. Only what differs between them is written, so they
/// may hold more than the scene does, such as a timer that the game keeps.
#[derive(Clone, Copy, Debug)]
pub struct FieldEdit<'a> {
    /// The number of its object.
    pub object: usize,
    /// Its name, as for [`Reflect::field`](crate::Reflect::field).
    pub field: &'a str,
    /// What it held.
    pub old: &'a Value,
    /// What it is to hold.
    pub new: &'a Value,
}

/// An edit that has been made to a [`SceneDraft`](super::SceneDraft), to be undone and redone.
#[derive(Clone, Debug, Default)]
pub struct SceneChange {
    pub(super) steps: Vec<Step>,
    /// Of the text before it and after it.
    pub(super) digests: [u64; 2],
    /// Where the objects that stayed were and are, in each order. With `None`, none has moved.
    runs: Option<[Vec<Run>; 2]>,
    pub(super) added: Vec<usize>,
}

/// Objects that follow each other, and the number that the first has on the other side of the edit.
type Run = (Range<usize>, usize);

/// Some of the objects after an edit.
#[derive(Clone)]
pub(super) enum Stretch {
    Old(Range<usize>),
    New(usize),
}

impl SceneChange {
    /// Whether the text stayed the same.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The number that an object has after the edit, unless it was removed.
    pub fn new_index(&self, old: usize) -> Option<usize> {
        self.runs.as_ref().map_or(Some(old), |[forward, _]| follow(forward, old))
    }

    /// The number that an object had before the edit, unless it was added.
    pub fn old_index(&self, new: usize) -> Option<usize> {
        self.runs.as_ref().map_or(Some(new), |[_, backward]| follow(backward, new))
    }

    /// The objects that were added, without their descendants.
    pub fn added(&self) -> &[usize] {
        &self.added
    }

    pub(super) fn renumber(&mut self, order: impl IntoIterator<Item = Stretch>) {
        let (mut next, mut forward, mut backward) = (0, Vec::new(), Vec::new());
        for stretch in order {
            next += match stretch {
                Stretch::New(count) => count,
                Stretch::Old(old) if old.is_empty() => 0,
                Stretch::Old(old) => {
                    backward.push((next..next + old.len(), old.start));
                    forward.push_mut((old, next)).0.len()
                }
            };
        }
        forward.sort_by_key(|(old, _)| old.start);
        self.runs = Some([forward, backward]);
    }
}

fn follow(runs: &[Run], number: usize) -> Option<usize> {
    let (run, first) = runs.get(runs.partition_point(|(run, _)| run.end <= number))?;
    run.contains(&number).then(|| first + (number - run.start))
}
