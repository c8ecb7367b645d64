//! Loads maps from Tiled's files.
//!
//! XML and JSON are both parsed into a tree of elements, which the other modules read. A flaw that
//! Tiled itself overlooks gives a warning, and only a file that Tiled can't open gives an error.

mod attributes;
mod cells;
mod element;
mod error;
mod json;
mod layers;
mod limits;
mod objects;
mod properties;
mod reader;
mod tilesets;
mod xml;

use mangle_assets::{AssetKind, Loader};
use mangle_core::BoxError;

use self::reader::Reader;
use super::Map;

/// Reads a `.tmx` or `.tmj` file, with the tilesets and templates that it references.
impl AssetKind for Map {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        let path = loader.path().to_owned();
        Ok(Reader::new(loader).read_file(path, bytes, "map", Reader::map)?)
    }
}
