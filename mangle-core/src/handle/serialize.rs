//! Serialization of handles.
//!
//! A handle is a newtype struct named [`HANDLE_TOKEN`] around its raw bits and its `kind`. The
//! serializers of scenes and saves recognize that name, and substitute their own representation.

use std::num::NonZeroU32;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::handle::{AnyHandle, GENERATION_STEP, MAX_TABLES, RawHandle, VACANT};

pub(crate) const HANDLE_TOKEN: &str = "MangleHandle";

/// The `kind` of every handle inside a save, so that a migration can read it as any `Handle<T>`.
/// Loading restores the real `kind` before the handle is stored in a row.
pub(crate) const ANY_KIND: u32 = u32::from_be_bytes(*b"save");

#[derive(Serialize, Deserialize)]
struct MangleHandle((u64, u32));

impl RawHandle {
    /// Builds a handle, or returns `None` if the table or the generation is out of range.
    pub(crate) fn from_parts(table: usize, index: u32, generation: u32) -> Option<Self> {
        let tag = NonZeroU32::new(generation)?.checked_mul(GENERATION_STEP)?;
        (table < MAX_TABLES).then(|| Self::new(index, tag | table as u32))
    }
}

impl AnyHandle {
    pub(crate) fn in_save(raw: RawHandle) -> Self {
        Self { raw, kind: if raw == RawHandle::DEAD { 0 } else { ANY_KIND } }
    }

    pub(crate) fn to_bits(self) -> (u64, u32) {
        (self.raw.bits(), self.kind)
    }

    /// Returns `None` if no registry could have made the handle. Look-ups rely on this check: a
    /// handle with the `VACANT` bit would match a slot that has no row.
    pub(crate) fn from_bits((bits, kind): (u64, u32)) -> Option<Self> {
        let (index, tag) = ((bits >> u32::BITS) as u32, bits as u32);
        let raw = RawHandle::from_parts(tag as usize % MAX_TABLES, index, tag / GENERATION_STEP)?;
        (tag & VACANT == 0).then_some(Self { raw, kind })
    }
}

/// A scene writes a handle as an object's name, and a save keeps it pointing at its row. Any other
/// format gets two numbers, which are valid only in the same build of the game.
impl Serialize for AnyHandle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        MangleHandle(self.to_bits()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for AnyHandle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let MangleHandle(bits) = MangleHandle::deserialize(deserializer)?;
        Self::from_bits(bits).ok_or_else(|| D::Error::custom("no row can have this handle"))
    }
}
