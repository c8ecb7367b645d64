//! Validates the cells of a layer or chunk: the count must match, and each tile must exist.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::bufread::{GzDecoder, ZlibDecoder};

use super::ids::GidTable;
use super::limits::MAX_CELL;
use super::tag::{Tag, excerpt};
use crate::d2::tilemap::tmx::error::{Result, TmxError};

/// A rectangle of cells.
#[derive(Clone, Copy)]
pub(super) struct Block {
    x: i64,
    y: i64,
    width: i64,
    height: i64,
}

impl Block {
    /// Reads the rectangle of a `<layer>` or a `<chunk>`.
    pub(super) fn of(tag: &Tag) -> Result<Self> {
        let start = |key| tag.get(key).map_or(Ok(0), |_| tag.integer(key, -MAX_CELL..=MAX_CELL));
        let side = |key| tag.integer(key, 1..=MAX_CELL);
        Ok(Self { x: start("x")?, y: start("y")?, width: side("width")?, height: side("height")? })
    }

    /// The number of cells once padded to whole 16 by 16 chunks, which is what gets allocated.
    pub(super) fn cost(self) -> u64 {
        let padded = |start: i64, length: i64| ((start + length + 15) & !15) - (start & !15);
        (padded(self.x, self.width) * padded(self.y, self.height)).unsigned_abs()
    }

    /// Validates `text`, which is in the encoding that `data` names. Returns it without whitespace.
    /// An error comes with the number of lines that precede it in `text`.
    pub(super) fn check(
        self,
        text: &str,
        data: &Tag,
        tiles: &GidTable,
    ) -> Result<String, (usize, TmxError)> {
        let expected = (self.width * self.height) as usize;
        let check = |index: usize, bits: u32| {
            let (x, y) = (self.x + index as i64 % self.width, self.y + index as i64 / self.width);
            tiles.check(bits).map_err(|cause| cause.within(format!("cell ({x}, {y}):")))
        };
        let mut compact: String = text.split_whitespace().collect();
        let mut found = 0;
        if data.get("encoding") == Some("csv") {
            let mut start = 0;
            for item in text.trim_end().trim_end_matches(',').split_terminator(',') {
                let not_a_tile = |_| TmxError::NotAGid(excerpt(item.trim()));
                let checked =
                    item.trim().parse().map_err(not_a_tile).and_then(|it| check(found, it));
                let before = &text[..start + item.len() - item.trim_start().len()];
                checked.map_err(|cause| (before.matches('\n').count(), cause))?;
                (found, start) = (found + 1, start + item.len() + 1);
            }
            compact.truncate(compact.trim_end_matches(',').len());
        } else {
            let bytes =
                unpack(&compact, data.get("compression"), expected * 4).map_err(|it| (0, it))?;
            for (index, bits) in bytes.as_chunks().0.iter().take(expected).enumerate() {
                check(index, u32::from_le_bytes(*bits)).map_err(|cause| (0, cause))?;
            }
            found = bytes.len() / 4;
        }
        if found == expected {
            return Ok(compact);
        }
        let found = if found < expected { found.to_string() } else { "more".to_owned() };
        Err((0, TmxError::TileCount { width: self.width, height: self.height, found }))
    }
}

/// Decodes and decompresses at most one cell beyond `expected` bytes, which defeats zip bombs.
fn unpack(text: &str, compression: Option<&str>, expected: usize) -> Result<Vec<u8>> {
    let packed = BASE64_STANDARD.decode(text)?;
    let (format, reader): (_, Box<dyn Read>) = match compression {
        None => return Ok(packed),
        Some("gzip") => ("gzip", Box::new(GzDecoder::new(&packed[..]))),
        Some(_) => ("zlib", Box::new(ZlibDecoder::new(&packed[..]))),
    };
    let mut bytes = Vec::new();
    let read = reader.take(expected as u64 + 4).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(|cause| TmxError::Decompress { format, cause })
}
