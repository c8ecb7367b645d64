//! Packs: a folder's files in one file, each compressed by itself. `docs/assets.md` has the format.

mod read;
#[cfg_attr(target_family = "wasm", path = "fetched.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "on_disk.rs")]
mod storage;
mod write;

pub(crate) use self::read::Pack;
pub use self::write::PackWriter;

/// Starts and ends a pack.
const MAGIC: [u8; 8] = *b"MANGLEPK";
const FORMAT: u32 = 1;
/// The magic and the format.
const HEADER_BYTES: usize = 12;
/// The index's length and checksum, and the magic.
const TRAILER_BYTES: usize = 16;
/// Enough for a million files with paths of 50 bytes.
const MAX_INDEX_BYTES: usize = 64 << 20;
