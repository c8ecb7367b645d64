//! The cells of a layer or of a chunk: as many as were claimed, and each a tile that exists.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::bufread::{GzDecoder, ZlibDecoder};

use super::ids::Numbering;
use super::limits::MAX_CELL;
use super::tag::{Tag, excerpt};

/// A rectangle of cells.
#[derive(Clone, Copy)]
pub(super) struct Block {
    x: i64,
    y: i64,
    width: i64,
    height: i64,
}

/// A cause, and how many lines into the text it lies.
pub(super) type Fault = (usize, String);

impl Block {
    /// Of a `<layer>` or a `<chunk>`.
    pub(super) fn of(tag: &Tag) -> Result<Self, String> {
        let start = |key| tag.get(key).map_or(Ok(0), |_| tag.whole(key, -MAX_CELL..=MAX_CELL));
        let side = |key| tag.whole(key, 1..=MAX_CELL);
        Ok(Self { x: start("x")?, y: start("y")?, width: side("width")?, height: side("height")? })
    }

    /// How many cells the chunks have that it touches. They are what takes memory.
    pub(super) fn cost(self) -> u64 {
        let padded = |start: i64, length: i64| ((start + length + 15) & !15) - (start & !15);
        (padded(self.x, self.width) * padded(self.y, self.height)).unsigned_abs()
    }

    /// Checks its text, which is in the format that `data` names, and gives it with no spaces.
    pub(super) fn check(self, text: &str, data: &Tag, tiles: &Numbering) -> Result<String, Fault> {
        let expected = (self.width * self.height) as usize;
        let check = |index: usize, bits: u32| {
            let (x, y) = (self.x + index as i64 % self.width, self.y + index as i64 / self.width);
            tiles.check(bits).map_err(|cause| format!("cell ({x}, {y}): {cause}"))
        };
        let mut bare: String = text.split_whitespace().collect();
        let mut found = 0;
        if data.get("encoding") == Some("csv") {
            let mut start = 0;
            for item in text.trim_end().trim_end_matches(',').split_terminator(',') {
                let not_a_tile = |_| format!("`{}` is not a tile's number", excerpt(item.trim()));
                let checked =
                    item.trim().parse().map_err(not_a_tile).and_then(|it| check(found, it));
                let before = &text[..start + item.len() - item.trim_start().len()];
                checked.map_err(|cause| (before.matches('\n').count(), cause))?;
                (found, start) = (found + 1, start + item.len() + 1);
            }
            bare.truncate(bare.trim_end_matches(',').len());
        } else {
            let bytes =
                unpack(&bare, data.get("compression"), expected * 4).map_err(|it| (0, it))?;
            for (index, bits) in bytes.as_chunks().0.iter().take(expected).enumerate() {
                check(index, u32::from_le_bytes(*bits)).map_err(|cause| (0, cause))?;
            }
            found = bytes.len() / 4;
        }
        if found == expected {
            return Ok(bare);
        }
        let found = if found > expected { "more".to_owned() } else { found.to_string() };
        let Self { width, height, .. } = self;
        Err((0, format!("{width} by {height} cells need {expected} tiles, but there are {found}")))
    }
}

/// Stops one cell past the expected bytes, however much more is packed in.
fn unpack(text: &str, compression: Option<&str>, expected: usize) -> Result<Vec<u8>, String> {
    let packed =
        BASE64_STANDARD.decode(text).map_err(|it| format!("the base64 is broken: {it}"))?;
    let (name, reader): (_, Box<dyn Read>) = match compression {
        None => return Ok(packed),
        Some(name @ "gzip") => (name, Box::new(GzDecoder::new(&packed[..]))),
        Some(name) => (name, Box::new(ZlibDecoder::new(&packed[..]))),
    };
    let mut bytes = Vec::new();
    let read = reader.take(expected as u64 + 4).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(|cause| format!("the {name} data is broken: {cause}"))
}
