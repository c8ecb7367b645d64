//! Decodes JPEGs on the desktop.

use mangle_core::prelude::*;
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Cause, Orientation, Picture};

type Decoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

const END_MARKER: &[u8] = b"\xff\xd9";

pub(super) fn size(file: &[u8]) -> Result<UVec2, Cause> {
    match read_header(file, DecoderOptions::default().set_strict_mode(false)) {
        Err(error) if error.is_recoverable_eof() => Err("it is cut short, in its header".into()),
        header => Ok(header?.1),
    }
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Cause> {
    match decode_with(file, DecoderOptions::default().set_strict_mode(false)) {
        // The file may lack only its last marker.
        Err(error) if error.is_recoverable_eof() => {
            let strict = DecoderOptions::default().set_strict_mode(true);
            let mended = decode_with(&[file, END_MARKER].concat(), strict);
            Ok(mended.map_err(|_| "it is cut short, in its pixels")?)
        }
        picture => Ok(picture?),
    }
}

fn decode_with(file: &[u8], options: DecoderOptions) -> Result<Picture, DecodeErrors> {
    // The decoder picks its conversion while it reads the header, so it needs `color` by then.
    let color = match read_header(file, options)?.0.input_colorspace() {
        Some(color @ (ColorSpace::Luma | ColorSpace::LumaA | ColorSpace::RGBA)) => color,
        _ => ColorSpace::RGB,
    };
    let (mut decoder, size) = read_header(file, options.jpeg_set_out_colorspace(color))?;
    let orientation = Orientation::from_exif(decoder.exif().map(Vec::as_slice));
    // Otherwise the decoder fills in the rows that a file lacks.
    decoder.set_incremental_mode(true);
    let samples = decoder.decode()?;
    Ok(Picture { size, channels: color.num_components(), is_deep: false, samples, orientation })
}

fn read_header(file: &[u8], options: DecoderOptions) -> Result<(Decoder<'_>, UVec2), DecodeErrors> {
    // The caller has its own limit on the size.
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers()?;
    let info = decoder.info().expect("the header has been read");
    Ok((decoder, uvec2(info.width.into(), info.height.into())))
}
