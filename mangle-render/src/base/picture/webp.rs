//! Decodes a WebP, or the first frame of an animated one.
//!
//! The decoder gets only that frame, in a new container. With a whole file it would trust the size
//! in a frame's bitstream, and refuse a file whose metadata has been stripped.

use std::io::Cursor;

use image_webp::WebPDecoder;
use mangle_core::prelude::*;

use super::{Cause, Orientation, Picture};
use crate::base::bytes::{number, slice};

const ALPHA_FLAG: u8 = 0x10;

#[derive(Default)]
struct Chunks<'a> {
    canvas: Option<UVec2>,
    corner: UVec2,
    /// The first frame's chunks, with their headers.
    alpha: Option<&'a [u8]>,
    bitstream: &'a [u8],
    exif: Option<&'a [u8]>,
}

impl<'a> Chunks<'a> {
    fn read(file: &'a [u8]) -> Result<Self, Cause> {
        let (mut chunks, mut offset) = (Self::default(), 12);
        let pair = |data, at| Ok::<_, Cause>(uvec2(number(data, at, 3)?, number(data, at + 3, 3)?));
        loop {
            let has_frame = !chunks.bitstream.is_empty();
            let length = number(file, offset + 4, 4);
            let data = match length.and_then(|length| slice(file, offset + 8, length as usize)) {
                Err(_) if has_frame => return Ok(chunks),
                data => data?,
            };
            let whole = &file[offset..][..8 + data.len()];
            match &whole[..4] {
                b"EXIF" => chunks.exif = Some(data.strip_prefix(b"Exif\0\0").unwrap_or(data)),
                _ if has_frame => {}
                b"VP8X" => chunks.canvas = Some(pair(data, 4)? + 1),
                b"ALPH" => chunks.alpha = Some(whole),
                b"VP8 " | b"VP8L" => chunks.bitstream = whole,
                b"ANMF" => {
                    // A frame's chunks follow its 16 bytes of place, size and timing.
                    chunks.corner = 2 * pair(data, 0)?;
                    offset += 8 + 16;
                    continue;
                }
                _ => {}
            }
            offset += whole.len().next_multiple_of(2);
        }
    }

    fn frame_size(&self) -> Result<UVec2, Cause> {
        let header = &self.bitstream[..self.bitstream.len().min(32)];
        Ok(open(&[header])?.dimensions().into())
    }
}

fn open(chunks: &[&[u8]]) -> Result<WebPDecoder<Cursor<Vec<u8>>>, Cause> {
    let mut file = b"RIFF\0\0\0\0WEBP".to_vec();
    for chunk in chunks {
        file.extend_from_slice(chunk);
        file.resize(file.len().next_multiple_of(2), 0);
    }
    let length = file.len() as u32 - 8;
    file[4..8].copy_from_slice(&length.to_le_bytes());
    Ok(WebPDecoder::new(Cursor::new(file))?)
}

pub(super) fn size(file: &[u8]) -> Result<UVec2, Cause> {
    let chunks = Chunks::read(file)?;
    chunks.canvas.map_or_else(|| chunks.frame_size(), Ok)
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Cause> {
    let chunks = Chunks::read(file)?;
    let size = chunks.frame_size()?;
    let canvas = chunks.canvas.unwrap_or(size);
    if (chunks.corner + size).cmpgt(canvas).any() {
        return Err("its frame lies outside its canvas".into());
    }
    // A lossless bitstream has its own alpha.
    let mut decoder = match chunks.alpha.filter(|_| chunks.bitstream.starts_with(b"VP8 ")) {
        Some(alpha) => {
            let [width, height] = (size - 1).to_array().map(u32::to_le_bytes);
            let header = [b"VP8X\x0a\0\0\0", &[ALPHA_FLAG, 0, 0, 0][..], &width[..3], &height[..3]];
            open(&[&header.concat(), alpha, chunks.bitstream])?
        }
        None => open(&[chunks.bitstream])?,
    };
    let mut samples = vec![0; decoder.output_buffer_size().ok_or("it doesn't fit in memory")?];
    decoder.read_image(&mut samples)?;
    let frame = Picture::new(size, if decoder.has_alpha() { 4 } else { 3 }, samples);
    let orientation = Orientation::from_exif(chunks.exif);
    Ok(Picture { orientation, ..frame.placed(chunks.corner, canvas) })
}
