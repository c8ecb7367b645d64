//! Loads maps from Tiled's `.tmx` files.
//!
//! The `tiled` crate trusts its input: it allocates whatever size a file claims, follows cycles,
//! and skips unknown elements. So `validate` checks each file first, and the crate parses a
//! sanitized copy.

mod convert;
mod copy;
mod error;
mod validate;

use mangle_assets::{AssetKind, Loader};
use mangle_core::BoxError;

use super::Map;

/// Reads a `.tmx` file, with the tilesets and templates that it references.
impl AssetKind for Map {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        let copies = validate::check(bytes, loader)?;
        Ok(convert::map(&copy::parse(&copies)?))
    }
}
