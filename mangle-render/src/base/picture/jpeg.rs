//! Decodes JPEGs on the desktop.

use mangle_core::BoxError;
use mangle_core::prelude::*;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Orientation, Picture};

type Decoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

pub(super) fn size(file: &[u8]) -> Result<UVec2, BoxError> {
    Ok(read_header(file, ColorSpace::RGB)?.1)
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, BoxError> {
    // The decoder picks its conversion while it reads the header, so it needs `color` by then.
    let color = match read_header(file, ColorSpace::RGB)?.0.input_colorspace() {
        Some(color @ (ColorSpace::Luma | ColorSpace::LumaA | ColorSpace::RGBA)) => color,
        _ => ColorSpace::RGB,
    };
    let (mut decoder, size) = read_header(file, color)?;
    let orientation = Orientation::from_exif(decoder.exif().map(Vec::as_slice));
    let samples = decoder.decode()?;
    Ok(Picture { size, channels: color.num_components(), is_deep: false, samples, orientation })
}

fn read_header(file: &[u8], output: ColorSpace) -> Result<(Decoder<'_>, UVec2), BoxError> {
    // The caller has its own limit on the size.
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(output);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers()?;
    let info = decoder.info().expect("the header has been read");
    Ok((decoder, uvec2(info.width.into(), info.height.into())))
}
