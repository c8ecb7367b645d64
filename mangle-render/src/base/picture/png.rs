//! Decodes and encodes PNGs.

use std::io::{self, Cursor};

use mangle_core::prelude::*;
use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Filter, Transformations};

use super::{Cause, Orientation, Picture};

pub(super) fn size(file: &[u8]) -> Result<UVec2, Cause> {
    Ok(Decoder::new(Cursor::new(file)).read_header_info()?.size().into())
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Cause> {
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    // Palettes, transparent colours and depths under 8 bits become plain samples.
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info()?;
    let mut samples = vec![0; reader.output_buffer_size().ok_or("it doesn't fit in memory")?];
    let frame = reader.next_frame(&mut samples)?;
    Ok(Picture {
        size: reader.info().size().into(),
        channels: frame.color_type.samples(),
        is_deep: frame.bit_depth == BitDepth::Sixteen,
        samples,
        orientation: Orientation::from_exif(reader.info().exif_metadata.as_deref()),
    })
}

/// An opaque picture gets no alpha channel.
pub(in crate::base) fn encode(size: UVec2, pixels: &[[u8; 4]]) -> io::Result<Vec<u8>> {
    let is_opaque = pixels.iter().all(|pixel| pixel[3] == u8::MAX);
    let color = if is_opaque { ColorType::Rgb } else { ColorType::Rgba };
    let channels = color.samples();
    let samples: Vec<_> = pixels.iter().flat_map(|pixel| &pixel[..channels]).copied().collect();
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, size.x, size.y);
    encoder.set_color(color);
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Adaptive);
    let mut writer = encoder.write_header().map_err(io::Error::other)?;
    writer.write_image_data(&samples).and_then(|()| writer.finish()).map_err(io::Error::other)?;
    Ok(file)
}
