//! The record of the rows that loading a scene added.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::names::Names;
use crate::handle::AnyHandle;

/// The rows that one loading of a scene added, and their names.
///
/// It is a plain value: keep it in extra data, and it is saved with the game. Dropping it leaves the
/// rows. The default is empty, and can be [swapped](crate::AnyRegistry::swap_scene).
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadedScene {
    pub(super) rows: Vec<AnyHandle>,
    #[serde(serialize_with = "write_names", deserialize_with = "read_names")]
    pub(super) names: Arc<Names>,
    /// The parent of the scene's top-level objects.
    pub(super) parent: Option<AnyHandle>,
}

impl LoadedScene {
    /// The row of the object with this name, such as `"hero"`, or `"left/gun"` in an include. The
    /// row may have been dropped since.
    pub fn get(&self, name: &str) -> Option<AnyHandle> {
        self.rows.get(self.names.get("", name)?).copied()
    }

    /// The row of every object, in the order of the file.
    pub fn rows(&self) -> &[AnyHandle] {
        &self.rows
    }

    /// Sets the row under which a later [swap](crate::AnyRegistry::swap_scene) or
    /// [refill](crate::AnyRegistry::refill_scene) puts top-level objects. No row moves.
    pub fn set_parent(&mut self, parent: impl Into<AnyHandle>) {
        self.parent = Some(parent.into());
    }

    /// Replaces each handle that passes `is_forgotten` with the default handle. No row is dropped.
    pub fn forget(&mut self, is_forgotten: impl Fn(AnyHandle) -> bool) {
        let forgotten = self.rows.iter_mut().filter(|row| is_forgotten(**row));
        forgotten.for_each(|row| *row = AnyHandle::default());
    }
}

/// Sorts the names, so that equal games have equal saves.
fn sorted(names: &Names) -> BTreeMap<&str, Option<u32>> {
    names.0.iter().map(|(name, &object)| (&**name, object)).collect()
}

fn write_names<S: Serializer>(names: &Names, serializer: S) -> Result<S::Ok, S::Error> {
    sorted(names).serialize(serializer)
}

fn read_names<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Names>, D::Error> {
    Deserialize::deserialize(deserializer).map(|names| Arc::new(Names(names)))
}

impl fmt::Debug for LoadedScene {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut loaded = formatter.debug_struct("LoadedScene");
        loaded.field("rows", &self.rows).field("names", &sorted(&self.names));
        loaded.field("parent", &self.parent).finish()
    }
}
