//! Keeps rapier's state in a save, in a way that only the same version will open.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A value in a binary form that follows the layout of its type.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sealed {
    version: String,
    checksum: u32,
    data: String,
}

impl Sealed {
    pub(crate) fn new(version: String, value: &impl Serialize) -> Result<Self, postcard::Error> {
        let bytes = postcard::to_allocvec(value)?;
        Ok(Self { version, checksum: crc32fast::hash(&bytes), data: STANDARD.encode(bytes) })
    }

    /// Gives `None` if it is damaged, or of another version.
    pub(crate) fn open<T: DeserializeOwned>(&self, version: &str) -> Option<T> {
        let bytes = (self.version == version).then(|| STANDARD.decode(&self.data))?.ok()?;
        let is_whole = crc32fast::hash(&bytes) == self.checksum;
        let (value, rest) = is_whole.then(|| postcard::take_from_bytes(&bytes))?.ok()?;
        rest.is_empty().then_some(value)
    }
}
