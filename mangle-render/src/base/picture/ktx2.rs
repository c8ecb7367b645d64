//! Decodes the first image of a KTX2's largest level.

use std::borrow::Cow;
use std::io::Read;

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use mangle_core::prelude::*;
use ruzstd::decoding::StreamingDecoder;

use super::{Cause, Orientation, Picture, area};
use crate::base::bytes::{CutShort, number, slice};

/// The offsets of the header's fields.
const VK_FORMAT: usize = 12;
const WIDTH: usize = 20;
const HEIGHT: usize = 24;
const LAYER_COUNT: usize = 32;
const SCHEME: usize = 44;
const DESCRIPTOR: usize = 48;
const KEY_VALUES: usize = 56;
const GLOBAL_DATA: usize = 64;
const FIRST_LEVEL: usize = 80;

/// The supercompression schemes.
const PLAIN: u32 = 0;
const BASIS_LZ: u32 = 1;
const ZSTD: u32 = 2;

const UNREAD: &str =
    "its pixels aren't ETC1S, UASTC or 8-bit R, RGB or RGBA: encode it as one of these";
const DAMAGED: &str = "its Basis Universal data is damaged";

pub(super) fn size(file: &[u8]) -> Result<UVec2, Cause> {
    // A texture of one dimension has a height of 0.
    Ok(uvec2(number(file, WIDTH, 4)?, number(file, HEIGHT, 4)?.max(1)))
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Cause> {
    let size = size(file)?;
    let plain = |channels| -> Result<_, Cause> {
        let samples = first_image(file, channels * area(size) as usize)?;
        Ok(Picture::new(size, channels, samples.into_owned()))
    };
    // Vulkan's numbers, for UNORM and for SRGB.
    let picture = match number(file, VK_FORMAT, 4)? {
        0 => Picture::new(size, 4, transcode(file, size)?),
        9 | 15 => plain(1)?,
        23 | 29 => plain(3)?,
        37 | 43 => plain(4)?,
        _ => return Err(UNREAD.into()),
    };
    let key = b"KTXorientation\0";
    let mut entries = section(file, KEY_VALUES, 4)?.windows(key.len() + 2);
    let axes = entries.find_map(|it| it.strip_prefix(key)).unwrap_or(b"rd");
    Ok(Picture { orientation: Orientation::mirrored(axes[0] == b'l', axes[1] == b'u'), ..picture })
}

/// The bytes that a pair of fields, an offset and a length of `width` bytes each, points to.
fn section(file: &[u8], field: usize, width: usize) -> Result<&[u8], CutShort> {
    let [offset, length] =
        [field, field + width].map(|at| match number(file, at + 4, width - 4)? {
            0 => number(file, at, 4).map(|it| it as usize),
            _ => Err(CutShort(at)),
        });
    slice(file, offset?, length?)
}

fn first_image(file: &[u8], length: usize) -> Result<Cow<'_, [u8]>, Cause> {
    let level = section(file, FIRST_LEVEL, 8)?;
    let image = match number(file, SCHEME, 4)? {
        PLAIN => Cow::Borrowed(&level[..length.min(level.len())]),
        ZSTD => {
            let mut image = Vec::new();
            StreamingDecoder::new(level)?.take(length as u64).read_to_end(&mut image)?;
            Cow::Owned(image)
        }
        _ => return Err("its supercompression isn't BasisLZ or Zstandard".into()),
    };
    if image.len() == length { Ok(image) } else { Err("its first level is too short".into()) }
}

/// The transcoder trusts the file's offsets and lengths, so they are checked or replaced first.
fn transcode(file: &[u8], size: UVec2) -> Result<Vec<u8>, Cause> {
    const ETC1S: u32 = 163;
    const UASTC: u32 = 166;
    let color_model = number(section(file, DESCRIPTOR, 4)?, 12, 1).map_err(|_| DAMAGED)?;
    let mut copy = file.to_vec();
    match (color_model, number(file, SCHEME, 4)?) {
        (ETC1S, BASIS_LZ) => check_etc1s(file)?,
        (UASTC, _) => {
            let blocks = first_image(file, 16 * area((size + 3) / 4) as usize)?;
            copy.extend_from_slice(&blocks);
            let level = [file.len(), blocks.len()].map(|it| (it as u64).to_le_bytes());
            copy[FIRST_LEVEL..][..16].copy_from_slice(level.as_flattened());
            copy[SCHEME..][..4].copy_from_slice(&PLAIN.to_le_bytes());
        }
        _ => return Err(UNREAD.into()),
    }
    copy[KEY_VALUES..][..8].fill(0);
    let transcoder = Transcoder::new(&copy).map_err(|_| DAMAGED)?;
    if !matches!(transcoder.source_format(), SourceFormat::Etc1s | SourceFormat::UastcLdr) {
        return Err(UNREAD.into());
    }
    Ok(transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(|_| DAMAGED)?)
}

/// The global data has a header of 20 bytes, 20 more for each image, and then three tables.
fn check_etc1s(file: &[u8]) -> Result<(), Cause> {
    let (global, level) = (section(file, GLOBAL_DATA, 8)?, section(file, FIRST_LEVEL, 8)?);
    let field = |bytes, at| number(bytes, at, 4).map(u128::from).map_err(|_| DAMAGED);
    let mut images = 1;
    // The counts of layers, faces and levels.
    for count in [0, 4, 8] {
        images *= field(file, LAYER_COUNT + count)?.max(1);
    }
    let tables = field(global, 4)? + field(global, 8)? + field(global, 12)?;
    let color_end = field(global, 24)? + field(global, 28)?;
    let alpha_end = field(global, 32)? + field(global, 36)?;
    let fits = 20 + 20 * images + tables <= global.len() as u128
        && color_end.max(alpha_end) <= level.len() as u128;
    if fits { Ok(()) } else { Err(DAMAGED.into()) }
}
