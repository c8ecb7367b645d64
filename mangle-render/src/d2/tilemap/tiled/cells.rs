//! Decodes the cells of a layer or a chunk into global tile ids.

use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use mangle_core::prelude::*;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::attributes::choose;
use super::element::Element;
use super::error::{Result, TiledError, excerpt};
use crate::d2::tilemap::reading::limits::{MAX_CELL, Quota};

/// Decompresses at least so many bytes, if there are that many, and not many more.
type Decompress = fn(&[u8], usize) -> io::Result<Vec<u8>>;

const COMPRESSIONS: [(&str, Decompress); 3] = [
    ("zlib", |packed, length| take(ZlibDecoder::new(packed), length)),
    ("gzip", |packed, length| take(GzDecoder::new(packed), length)),
    ("zstd", unpack_zstd),
];

/// Calls `put` with each cell of a layer and its gid.
pub(super) fn read(
    layer: &Element,
    cells: &mut Quota,
    mut put: impl FnMut(IVec2, u32) -> Result,
) -> Result {
    let origin = corner(layer)?;
    for data in layer.all("data") {
        let chunks = data.all("chunk").map(|chunk| (chunk, chunk));
        for (area, holder) in chunks.chain([(layer, data)]) {
            if holder.text.trim().is_empty() {
                continue;
            }
            let first = if area.name == "chunk" { origin + corner(area)? } else { origin };
            let side = |key| area.required(key, 1..=MAX_CELL);
            let block = Block { first, width: side("width")?, height: side("height")? };
            cells.spend(block.cost()).map_err(|error| TiledError::from(error).at(area.offset))?;
            block.decode(data, holder, &mut put).map_err(|error| error.at(holder.offset))?;
        }
    }
    Ok(())
}

fn corner(area: &Element) -> Result<IVec2> {
    let start = |key| area.integer(key, -MAX_CELL..=MAX_CELL).map(|it| it.unwrap_or(0) as i32);
    Ok(ivec2(start("x")?, start("y")?))
}

/// A rectangle of cells.
struct Block {
    first: IVec2,
    width: i64,
    height: i64,
}

impl Block {
    /// The number of cells once padded to whole 16 by 16 chunks, which is what gets allocated.
    fn cost(&self) -> usize {
        let padded = |start: i64, length: i64| ((start + length + 15) & !15) - (start & !15);
        let cost =
            padded(self.first.x.into(), self.width) * padded(self.first.y.into(), self.height);
        cost.try_into().unwrap_or(usize::MAX)
    }

    /// Decodes the text of `holder`, which is in the encoding that `data` names.
    fn decode(
        &self,
        data: &Element,
        holder: &Element,
        put: &mut impl FnMut(IVec2, u32) -> Result,
    ) -> Result {
        let (expected, mut found) = ((self.width * self.height) as usize, 0);
        let miscounted =
            |found| TiledError::TileCount { width: self.width, height: self.height, found };
        let mut next = |gid| {
            if found == expected {
                return Err(miscounted("more".into()));
            }
            let place = found as i64;
            let cell = self.first + ivec2((place % self.width) as i32, (place / self.width) as i32);
            found += 1;
            put(cell, gid).map_err(|error| error.within(format!("cell ({}, {}):", cell.x, cell.y)))
        };
        if choose(data, "encoding", &[("csv", false), ("base64", true)])? == Some(true) {
            let bytes = unpack(data, &holder.text, expected * 4)?;
            bytes.as_chunks().0.iter().try_for_each(|&gid| next(u32::from_le_bytes(gid)))?;
        } else {
            for item in holder.text.trim_end().split_terminator(',').map(str::trim) {
                next(item.parse().map_err(|_| TiledError::NotAGid(excerpt(item)))?)?;
            }
        }
        if found < expected { Err(miscounted(found.to_string())) } else { Ok(()) }
    }
}

/// Stops a cell after `expected` bytes, which defeats compression bombs.
fn unpack(data: &Element, text: &str, expected: usize) -> Result<Vec<u8>> {
    let decompress = choose(data, "compression", &COMPRESSIONS)?;
    let packed = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>())?;
    let Some(decompress) = decompress else { return Ok(packed) };
    decompress(&packed, expected + 4)
        .map_err(|cause| TiledError::Decompress { format: data.string("compression"), cause })
}

fn take(reader: impl Read, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(length as u64).read_to_end(&mut bytes).map(|_| bytes)
}

/// The streaming decoder would first fill a window of whatever size the data claims.
fn unpack_zstd(mut packed: &[u8], length: usize) -> io::Result<Vec<u8>> {
    let mut decoder = FrameDecoder::new();
    decoder.init(&mut packed).map_err(io::Error::other)?;
    let is_whole = decoder.decode_blocks(&mut packed, BlockDecodingStrategy::UptoBytes(length));
    match is_whole.map_err(io::Error::other)? {
        true => take(decoder, length),
        false => Err(io::Error::other("it holds more tiles than there are cells")),
    }
}
