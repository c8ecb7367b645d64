//! The edits that a draft accepts, and the record of an applied edit.

use std::fmt;
use std::ops::Range;

use super::splice::Patch;
use crate::error::BoxError;
use crate::value::Value;

/// One edit to a [`SceneDraft`](super::SceneDraft).
///
/// An object of an included file can be changed only by `Set`, and only if it has a name. In every
/// other edit, a top-level object of an included file stands for the whole include.
#[non_exhaustive]
pub enum SceneEdit<'a> {
    /// Changes fields. An unnamed object that a new handle refers to is given a name.
    Set(&'a [FieldEdit<'a>]),
    /// Adds an object, as the last child of its parent or else of the scene.
    Add {
        /// As in [`Reflect::types`](crate::Reflect::types).
        type_name: &'a str,
        /// The object's fields. Fields at their defaults aren't written.
        value: &'a Value,
        /// The parent object.
        parent: Option<usize>,
    },
    /// Includes a file. The include is named after the file.
    Include {
        /// The file's path, in the form that the draft's reader is given.
        path: &'a str,
        /// The parent of the file's top-level objects.
        parent: Option<usize>,
        /// Reads the file and its includes, except files that the draft has already read.
        reader: &'a mut dyn FnMut(&str) -> Result<Vec<u8>, BoxError>,
    },
    /// Copies objects with their children, under new names. Handles between the copied objects are
    /// redirected to the copies.
    Duplicate(&'a [usize]),
    /// Removes objects with their children. Handles to them become dead.
    Remove(&'a [usize]),
    /// Makes objects the last children of another, or of the scene.
    Reparent {
        /// The objects to move.
        objects: &'a [usize],
        /// The new parent.
        parent: Option<usize>,
    },
    /// Renames an object; `""` removes its name. Handles to the object are updated.
    Rename {
        /// The object to rename.
        object: usize,
        /// The new name.
        name: &'a str,
    },
}

impl fmt::Debug for SceneEdit<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SceneEdit").finish_non_exhaustive()
    }
}

/// A field's values before and after an edit. Only the difference is written, so the values may
/// hold state that the scene doesn't, such as a running timer.
#[derive(Clone, Copy, Debug)]
pub struct FieldEdit<'a> {
    /// The object's index.
    pub object: usize,
    /// The field's name, as for [`Reflect::field`](crate::Reflect::field).
    pub field: &'a str,
    /// The value before the edit.
    pub old: &'a Value,
    /// The value after the edit.
    pub new: &'a Value,
}

/// An edit that has been made to a [`SceneDraft`](super::SceneDraft), to be undone and redone.
#[derive(Clone, Debug, Default)]
pub struct SceneChange {
    pub(super) patches: Vec<Patch>,
    /// Hashes of the text before and after the edit.
    pub(super) text_hashes: [u64; 2],
    /// Index mappings from old to new, and from new to old. `None` if no index has changed.
    runs: Option<[Vec<Run>; 2]>,
    pub(super) added: Vec<usize>,
}

/// A range of object indices, and the index that its start maps to.
type Run = (Range<usize>, usize);

/// Consecutive objects after an edit: a range of old indices, or a count of added objects.
#[derive(Clone)]
pub(super) enum ObjectRange {
    Old(Range<usize>),
    New(usize),
}

impl SceneChange {
    /// Whether the text stayed the same.
    pub fn is_empty(&self) -> bool {
        self.patches.is_empty()
    }

    /// An object's index after the edit, or `None` if it was removed.
    pub fn new_index(&self, old: usize) -> Option<usize> {
        self.runs.as_ref().map_or(Some(old), |[forward, _]| follow(forward, old))
    }

    /// An object's index before the edit, or `None` if it was added.
    pub fn old_index(&self, new: usize) -> Option<usize> {
        self.runs.as_ref().map_or(Some(new), |[_, backward]| follow(backward, new))
    }

    /// The objects that were added, without their descendants.
    pub fn added(&self) -> &[usize] {
        &self.added
    }

    /// Records how indices have changed. `order` lists all objects as they stand after the edit.
    pub(super) fn renumber(&mut self, order: impl IntoIterator<Item = ObjectRange>) {
        let (mut next, mut forward, mut backward) = (0, Vec::new(), Vec::new());
        for range in order {
            next += match range {
                ObjectRange::New(count) => count,
                ObjectRange::Old(old) if old.is_empty() => 0,
                ObjectRange::Old(old) => {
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
