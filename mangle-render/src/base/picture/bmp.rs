//! Decodes BMPs. The small crates for the format misread files of 1, 4 and 16 bits.

use mangle_core::prelude::*;

use super::{Cause, Orientation, Picture, area};
use crate::base::bytes::{CutShort, number, slice};

/// Where the second header starts. Its first field is its length, which tells its version.
const INFO: usize = 14;
const OS2_INFO_LENGTH: usize = 12;
/// Where the masks of red, green, blue and alpha are, in the header or after it.
const MASKS: usize = INFO + 40;

/// The kinds of compression.
const PLAIN: u32 = 0;
const RUNS_OF_8: u32 = 1;
const RUNS_OF_4: u32 = 2;
const MASKED: u32 = 3;
const MASKED_WITH_ALPHA: u32 = 6;

const BLACK: [u8; 4] = [0, 0, 0, u8::MAX];

/// Two letters are a weak signature, so the second header's length must also be small.
pub(super) fn matches(file: &[u8]) -> bool {
    file.starts_with(b"BM") && file.get(INFO + 1..INFO + 4).is_none_or(|it| it == [0; 3])
}

struct Header {
    length: usize,
    pixels_offset: usize,
    size: UVec2,
    is_from_top: bool,
    bits: usize,
    compression: u32,
}

impl Header {
    fn read(file: &[u8]) -> Result<Self, CutShort> {
        let length = number(file, INFO, 4)? as usize;
        let width = if length == OS2_INFO_LENGTH { 2 } else { 4 };
        let height = number(file, INFO + 4 + width, width)? as i32;
        Ok(Self {
            length,
            pixels_offset: number(file, 10, 4)? as usize,
            size: uvec2(number(file, INFO + 4, width)?, height.unsigned_abs()),
            is_from_top: height < 0,
            bits: number(file, INFO + 6 + 2 * width, 2)? as usize,
            compression: if length >= 20 { number(file, INFO + 16, 4)? } else { PLAIN },
        })
    }

    /// The palette fills the space between the header and the pixels.
    fn palette(&self, file: &[u8]) -> [[u8; 4]; 256] {
        let step = if self.length == OS2_INFO_LENGTH { 3 } else { 4 };
        let entries = file.get(INFO + self.length..self.pixels_offset).unwrap_or_default();
        let mut palette = [BLACK; 256];
        for (color, entry) in palette.iter_mut().zip(entries.chunks_exact(step)) {
            *color = [entry[2], entry[1], entry[0], u8::MAX];
        }
        palette
    }

    fn masks(&self, file: &[u8]) -> Result<[u32; 4], CutShort> {
        let mask = |channel: usize| number(file, MASKS + 4 * channel, 4);
        let has_alpha = self.length >= 56 || self.compression == MASKED_WITH_ALPHA;
        let alpha = if has_alpha { mask(3)? } else { 0 };
        Ok(match (self.compression, self.bits) {
            (PLAIN, 16) => [0x7c00, 0x3e0, 0x1f, 0],
            (PLAIN, 24) => [0xff_0000, 0xff00, 0xff, 0],
            // Without a mask the fourth byte should be unused, but many programs put alpha there.
            (PLAIN, _) => [0xff_0000, 0xff00, 0xff, 0xff00_0000],
            _ => [mask(0)?, mask(1)?, mask(2)?, alpha],
        })
    }

    /// Each row, without its padding.
    fn rows<'a>(&self, file: &'a [u8]) -> Result<impl Iterator<Item = &'a [u8]>, CutShort> {
        let length = (self.size.x as usize * self.bits).div_ceil(8);
        let stride = length.next_multiple_of(4);
        // Some programs don't pad the last row.
        let data = slice(file, self.pixels_offset, stride * (self.size.y as usize - 1) + length)?;
        Ok(data.chunks(stride).map(move |row| &row[..length]))
    }
}

pub(super) fn size(file: &[u8]) -> Result<UVec2, Cause> {
    Ok(Header::read(file)?.size)
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Cause> {
    let header = Header::read(file)?;
    let pixels = match (header.compression, header.bits) {
        (PLAIN, 1 | 2 | 4 | 8) => indexed(file, &header)?,
        (RUNS_OF_8, 8) | (RUNS_OF_4, 4) => runs(file, &header)?,
        (PLAIN | MASKED | MASKED_WITH_ALPHA, 16 | 24 | 32) => masked(file, &header)?,
        (compression, bits) => {
            let what = format!("compression {compression} with {bits} bits");
            return Err(format!("{what} isn't read: export it as a PNG").into());
        }
    };
    let orientation = Orientation::mirrored(false, !header.is_from_top);
    Ok(Picture { orientation, ..Picture::new(header.size, 4, pixels.into_flattened()) })
}

/// The palette index at a place in packed bytes, which start with their high bits.
fn index_at(bytes: &[u8], place: usize, bits: usize) -> usize {
    let bit = place * bits;
    usize::from(bytes[bit / 8] << (bit % 8) >> (8 - bits))
}

fn indexed(file: &[u8], header: &Header) -> Result<Vec<[u8; 4]>, CutShort> {
    let (palette, rows) = (header.palette(file), header.rows(file)?);
    let mut pixels = Vec::with_capacity(area(header.size) as usize);
    for row in rows {
        pixels.extend((0..header.size.x as usize).map(|x| palette[index_at(row, x, header.bits)]));
    }
    Ok(pixels)
}

fn masked(file: &[u8], header: &Header) -> Result<Vec<[u8; 4]>, CutShort> {
    let (masks, rows) = (header.masks(file)?, header.rows(file)?);
    let mut pixels = Vec::with_capacity(area(header.size) as usize);
    for bytes in rows.flat_map(|row| row.chunks_exact(header.bits / 8)) {
        let packed = number(bytes, 0, bytes.len())?;
        pixels.push(masks.map(|mask| {
            let (value, most) = (u64::from(packed & mask), u64::from(mask));
            (value * 255 + most / 2).checked_div(most).unwrap_or(0) as u8
        }));
    }
    // Programs that know nothing of alpha leave it at zero.
    if pixels.iter().all(|pixel| pixel[3] == 0) {
        pixels.iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
    }
    Ok(pixels)
}

/// Pixels that the runs skip get the palette's first colour, and those beyond a row are dropped.
fn runs(file: &[u8], header: &Header) -> Result<Vec<[u8; 4]>, CutShort> {
    let (palette, bits) = (header.palette(file), header.bits);
    let [width, height] = header.size.to_array().map(|it| it as usize);
    let mut pixels = vec![palette[0]; width * height];
    let (mut x, mut y, mut offset) = (0, 0, header.pixels_offset);
    let mut take = |length: usize| slice(file, offset, length).inspect(|_| offset += length);
    while y < height && (y + 1 < height || x < width) {
        let command = take(2)?;
        // The pixels' count, their bytes, and after how many pixels the bytes repeat.
        let (count, bytes, period) = match [command[0], command[1]].map(usize::from) {
            [0, 0] => {
                (x, y) = (0, y + 1);
                continue;
            }
            [0, 1] => break,
            [0, 2] => {
                let step = take(2)?;
                (x, y) = (width.min(x + usize::from(step[0])), y + usize::from(step[1]));
                continue;
            }
            [0, count] => (count, take((count * bits).div_ceil(16) * 2)?, count),
            [count, _] => (count, &command[1..], 8 / bits),
        };
        for place in 0..count.min(width - x) {
            pixels[y * width + x] = palette[index_at(bytes, place % period, bits)];
            x += 1;
        }
    }
    Ok(pixels)
}
