//! Loads maps from Tiled's files.
//!
//! XML and JSON are both parsed into a tree of elements, which the other modules read. A flaw that
//! Tiled itself overlooks gives a warning, and only a file that Tiled can't open gives an error.

mod attributes;
mod cells;
mod element;
mod embedded;
mod error;
mod json;
mod layers;
mod limits;
mod objects;
mod properties;
mod reader;
mod tilesets;
mod world;
mod xml;

use mangle_assets::Loader;
use mangle_core::BoxError;

use self::reader::Reader;
use super::Map;

/// Reads a `.tmx` or `.tmj` file, with the tilesets and templates that it references.
pub(super) fn read_map(bytes: &[u8], loader: &mut Loader) -> Result<Map, BoxError> {
    let path = loader.path().to_owned();
    let mut reader = Reader::new(loader);
    let map = reader.read_file(path, bytes, "map", Reader::map)?;
    Ok(Map { embedded: reader.embedded, ..map })
}

/// Reads a `.world` file, with all its maps.
pub(super) fn read_world(text: &str, loader: &mut Loader) -> Result<Map, BoxError> {
    Ok(Reader::new(loader).world(text)?)
}
