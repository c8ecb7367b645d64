//! Maps from Tiled's files.
//!
//! The `tiled` crate trusts what it reads: it allocates what a file claims, follows cycles, and
//! skips what it doesn't know. So the guard reads each file first, and hands on a checked copy.

mod convert;
mod copy;
mod objects;
mod tilesets;
mod validate;
mod values;

use mangle_assets::{AssetKind, Loader};
use mangle_core::BoxError;

use super::Map;

/// Reads a `.tmx` file, with the tilesets and templates that it names.
impl AssetKind for Map {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        let copies = validate::check(bytes, loader)?;
        Ok(convert::map(&copy::parse(&copies)?))
    }
}
