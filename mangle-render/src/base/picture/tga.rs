//! Decodes TGAs. The small crates for the format drop alpha, or refuse grey with alpha.

use mangle_core::prelude::*;

use super::{Cause, Orientation, Picture, area};
use crate::base::bytes::{CutShort, number, slice};

const HEADER_LENGTH: usize = 18;
/// The image types, without the flag [`RUN_LENGTH`].
const INDEXED: u8 = 1;
const COLOR: u8 = 2;
const GREY: u8 = 3;
const RUN_LENGTH: u8 = 8;

struct Header {
    id_length: u8,
    kind: u8,
    has_runs: bool,
    first_index: usize,
    palette_length: usize,
    palette_bits: u8,
    size: UVec2,
    bits: u8,
    descriptor: u8,
}

impl Header {
    /// Returns `None` unless the fields make sense together.
    fn read(file: &[u8]) -> Option<Self> {
        let bytes = file.first_chunk::<HEADER_LENGTH>()?;
        let short = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let (has_palette, kind, palette_bits, bits) =
            (bytes[1], bytes[2] & !RUN_LENGTH, bytes[7], bytes[16]);
        let is_color = |bits| matches!(bits, 15 | 16 | 24 | 32);
        let is_sound = match (kind, has_palette) {
            (INDEXED, 1) => is_color(palette_bits) && matches!(bits, 8 | 16),
            (COLOR, 0 | 1) => is_color(bits),
            (GREY, 0 | 1) => matches!(bits, 8 | 16),
            _ => false,
        };
        is_sound.then(|| Self {
            id_length: bytes[0],
            kind,
            has_runs: bytes[2] & RUN_LENGTH != 0,
            first_index: short(3).into(),
            palette_length: usize::from(short(5)) * usize::from(has_palette),
            palette_bits,
            size: uvec2(short(12).into(), short(14).into()),
            bits,
            descriptor: bytes[17],
        })
    }
}

pub(super) fn matches(file: &[u8]) -> bool {
    Header::read(file).is_some()
}

pub(super) fn size(file: &[u8]) -> Result<UVec2, Cause> {
    Ok(Header::read(file).ok_or("its header is damaged")?.size)
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Cause> {
    let header = Header::read(file).ok_or("its header is damaged")?;
    let [step, entry] = [header.bits, header.palette_bits].map(|it| usize::from(it.div_ceil(8)));
    let mut offset = HEADER_LENGTH + usize::from(header.id_length);
    let mut take = |length: usize| -> Result<&[u8], CutShort> {
        slice(file, offset, length).inspect(|_| offset += length)
    };
    let palette = take(header.palette_length * entry)?;
    let pixel = |bytes: &[u8]| match (header.kind, bytes) {
        (GREY, _) => [bytes[0], bytes[0], bytes[0], bytes.get(1).copied().unwrap_or(u8::MAX)],
        (COLOR, _) => color(bytes),
        _ => {
            let index = bytes.iter().rfold(0, |sum, &byte| sum << 8 | usize::from(byte));
            let entry = palette.chunks(entry).nth(index.wrapping_sub(header.first_index));
            entry.map_or([0, 0, 0, u8::MAX], color)
        }
    };

    let count = area(header.size) as usize;
    let mut pixels = Vec::with_capacity(count);
    while pixels.len() < count {
        let left = count - pixels.len();
        // A packet may run on into the next row.
        let packet = if header.has_runs { Some(take(1)?[0]) } else { None };
        let length = packet.map_or(left, |it| left.min(usize::from(it & 0x7f) + 1));
        match packet {
            Some(0x80..) => pixels.resize(pixels.len() + length, pixel(take(step)?)),
            _ => pixels.extend(take(length * step)?.chunks(step).map(pixel)),
        }
    }
    settle_alpha(&mut pixels, &header, file);
    let (is_from_right, is_from_top) =
        (header.descriptor & 0x10 != 0, header.descriptor & 0x20 != 0);
    let orientation = Orientation::mirrored(is_from_right, !is_from_top);
    Ok(Picture { orientation, ..Picture::new(header.size, 4, pixels.into_flattened()) })
}

/// A colour of two, three or four bytes.
fn color(bytes: &[u8]) -> [u8; 4] {
    if let [blue, green, red, ref alpha @ ..] = *bytes {
        return [red, green, blue, alpha.first().copied().unwrap_or(u8::MAX)];
    }
    let packed = u16::from_le_bytes([bytes[0], bytes[1]]);
    let [red, green, blue] =
        [10, 5, 0].map(|shift| (((packed >> shift & 31) * 255 + 15) / 31) as u8);
    [red, green, blue, u8::MAX * (packed >> 15) as u8]
}

/// Decides whether the bits beside each colour are alpha. Programs disagree on how to say so.
fn settle_alpha(pixels: &mut [[u8; 4]], header: &Header, file: &[u8]) {
    const PREMULTIPLIED: u32 = 4;
    let bits = if header.kind == INDEXED { header.palette_bits } else { header.bits };
    let is_declared = header.descriptor & 0x0f != 0;
    let is_used = pixels.iter().any(|pixel| pixel[3] != 0);
    let attributes = attributes_type(file);
    let is_alpha = match attributes {
        Some(0..=2) => false,
        _ if header.kind != GREY && bits <= 16 => bits == 16 && is_declared && is_used,
        _ => is_declared || is_used,
    };
    for [color @ .., alpha] in pixels {
        if !is_alpha {
            *alpha = u8::MAX;
        } else if attributes == Some(PREMULTIPLIED) && *alpha > 0 {
            *color = color.map(|it| (u16::from(it) * 255 / u16::from(*alpha)).min(255) as u8);
        }
    }
}

/// The last byte of the extension area, which a footer of version 2 may point to.
fn attributes_type(file: &[u8]) -> Option<u32> {
    const AREA_LENGTH: usize = 495;
    let footer = file.strip_suffix(b"TRUEVISION-XFILE.\0")?.last_chunk::<8>()?;
    let offset = number(footer, 0, 4).ok().filter(|&it| it > 0)?;
    number(slice(file, offset as usize, AREA_LENGTH).ok()?, AREA_LENGTH - 1, 1).ok()
}
