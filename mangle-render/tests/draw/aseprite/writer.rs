//! Writes Aseprite files.

use std::io::Write;

use flate2::write::ZlibEncoder;

pub(super) type Chunk = (u16, Vec<u8>);

pub(super) const VISIBLE: u16 = 1;
pub(super) const BACKGROUND: u16 = 8;
pub(super) const REFERENCE: u16 = 64;

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn dwords(dwords: &[u32]) -> Vec<u8> {
    dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

fn with_length(bytes: Vec<u8>) -> Vec<u8> {
    [dwords(&[bytes.len() as u32 + 4]), bytes].concat()
}

/// Each frame has its milliseconds. Bit 0 of `flags` turns on opacities, and bit 1 composes groups.
pub(super) fn file(
    [width, height]: [u16; 2],
    bits: u16,
    flags: u16,
    frames: &[(u16, Vec<Chunk>)],
) -> Vec<u8> {
    let mut bytes = words(&[0xa5e0, frames.len() as u16, width, height, bits, flags, 0, 100]);
    bytes.resize(124, 0);
    for (milliseconds, chunks) in frames {
        let mut frame = words(&[0xf1fa, chunks.len() as u16, *milliseconds, 0, 0, 0]);
        for (kind, data) in chunks {
            frame.extend(with_length([&words(&[*kind])[..], data].concat()));
        }
        bytes.extend(with_length(frame));
    }
    with_length(bytes)
}

/// `kind` is 0 for pixels, 1 for a group, and 2 for a tilemap of tileset 0.
pub(super) fn layer_with(flags: u16, kind: u16, level: u16, mode: u16, opacity: u8) -> Chunk {
    let fields = words(&[flags, kind, level, 0, 0, mode, opacity.into(), 0]);
    (0x2004, [fields, string("Paint"), dwords(&[0])].concat())
}

pub(super) fn layer() -> Chunk {
    layer_with(VISIBLE, 0, 0, 0, 255)
}

#[derive(Clone, Copy)]
pub(super) struct Cel {
    pub(super) layer: u16,
    pub(super) x: i16,
    pub(super) opacity: u8,
    pub(super) z_index: i16,
}

impl Cel {
    pub(super) fn of(layer: u16) -> Self {
        Self { layer, x: 0, opacity: 255, z_index: 0 }
    }

    fn chunk(self, kind: u16, rest: &[Vec<u8>]) -> Chunk {
        let (place, order) =
            (words(&[self.layer, self.x as u16, 0]), words(&[kind, self.z_index as u16]));
        (0x2005, [place, vec![self.opacity], order, vec![0; 5], rest.concat()].concat())
    }

    /// One row of pixels.
    pub(super) fn row<const N: usize>(self, pixels: &[[u8; N]]) -> Chunk {
        self.chunk(2, &[words(&[pixels.len() as u16, 1]), zlib(pixels.as_flattened())])
    }

    pub(super) fn link(self, frame: u16) -> Chunk {
        self.chunk(1, &[words(&[frame])])
    }

    /// One row of tiles. The top three bits flip horizontally, vertically and diagonally.
    pub(super) fn tiles(self, tiles: &[u32]) -> Chunk {
        let masks = dwords(&[u32::MAX >> 3, 1 << 31, 1 << 30, 1 << 29]);
        self.chunk(
            3,
            &[words(&[tiles.len() as u16, 1, 32]), masks, vec![0; 10], zlib(&dwords(tiles))],
        )
    }
}

/// Tileset 0, with the empty tile and one tile of 2 by 2.
pub(super) fn tileset(tile: [[u8; 4]; 4]) -> Chunk {
    let pixels = zlib([[[9; 4]; 4], tile].as_flattened().as_flattened());
    let fields = [dwords(&[0, 6, 2]), words(&[2, 2]), vec![0; 16], string("")].concat();
    (0x2023, [fields, dwords(&[pixels.len() as u32]), pixels].concat())
}

pub(super) fn palette(colors: &[[u8; 4]]) -> Chunk {
    let count = colors.len() as u32;
    let entries = colors.iter().flat_map(|&[r, g, b, alpha]| [0, 0, r, g, b, alpha]).collect();
    (0x2019, [dwords(&[count, 0, count - 1, 0, 0]), entries].concat())
}

/// Each with its first and last frame, its direction and its repeat count.
pub(super) fn tags(tags: &[(&str, [u16; 2], u8, u16)]) -> Chunk {
    let each = tags.iter().flat_map(|(name, ends, direction, repeat)| {
        [words(ends), vec![*direction], words(&[*repeat]), vec![0; 10], string(name)].concat()
    });
    (0x2018, [words(&[tags.len() as u16, 0, 0, 0, 0]), each.collect()].concat())
}
