//! Handles in serde's terms.
//!
//! A handle is a newtype struct named [`HANDLE_TOKEN`] around its [`HandleBits`]. Scenes and saves
//! watch for that name, and put a form of their own in its place.

use std::num::NonZeroU32;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::handle::{AnyHandle, GENERATION_STEP, MAX_TABLES, RawHandle, VACANT};

pub(crate) const HANDLE_TOKEN: &str = "MangleHandle";

/// The raw handle, and its kind.
pub(crate) type HandleBits = (u64, u32);

/// The kind of a handle inside a save, which a migration may read as a `Handle` of any type. Loading
/// gives it its real kind before any row sees it.
pub(crate) const ANY_KIND: u32 = u32::from_be_bytes(*b"save");

#[derive(Serialize, Deserialize)]
struct MangleHandle(HandleBits);

impl RawHandle {
    /// Gives `None` if no registry could have made it.
    pub(crate) fn from_parts(table: usize, index: u32, generation: u32) -> Option<Self> {
        let tag = NonZeroU32::new(generation)?.checked_mul(GENERATION_STEP)?;
        (table < MAX_TABLES).then(|| Self::new(index, tag | table as u32))
    }
}

impl AnyHandle {
    pub(crate) fn in_save(raw: RawHandle) -> Self {
        Self { raw, kind: if raw == RawHandle::DEAD { 0 } else { ANY_KIND } }
    }

    pub(crate) fn to_bits(self) -> HandleBits {
        ((self.raw.index() as u64) << u32::BITS | u64::from(self.raw.tag()), self.kind)
    }

    /// Gives `None` if no registry could have made it. Look-ups rely on that: with the vacant bit,
    /// a handle would answer to a slot that has no row.
    pub(crate) fn from_bits((bits, kind): HandleBits) -> Option<Self> {
        let (index, tag) = ((bits >> u32::BITS) as u32, bits as u32);
        let raw = RawHandle::from_parts(tag as usize % MAX_TABLES, index, tag / GENERATION_STEP)?;
        (tag & VACANT == 0).then_some(Self { raw, kind })
    }
}

/// In a scene it is an object's name, and a save keeps it pointing at its row. Elsewhere it is two
/// numbers, which mean something only to the same build of the game.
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
