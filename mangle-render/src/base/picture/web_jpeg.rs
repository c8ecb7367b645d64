//! Decodes JPEGs in a browser. The desktop's decoder is faster, but would be a seventh of a small
//! game's download.

use jpeg_decoder::{Decoder, PixelFormat};
use mangle_core::prelude::*;

use super::{Cause, Orientation, Picture};

pub(super) fn size(file: &[u8]) -> Result<UVec2, Cause> {
    let mut decoder = Decoder::new(file);
    decoder.read_info()?;
    let info = decoder.info().expect("the header has been read");
    Ok(uvec2(info.width.into(), info.height.into()))
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Cause> {
    let mut decoder = Decoder::new(file);
    let mut samples = decoder.decode()?;
    let info = decoder.info().expect("the header has been read");
    let (channels, is_deep) = match info.pixel_format {
        PixelFormat::L8 => (1, false),
        PixelFormat::L16 => {
            samples.as_chunks_mut().0.iter_mut().for_each(|it| {
                *it = u16::from_ne_bytes(*it).to_be_bytes();
            });
            (1, true)
        }
        PixelFormat::RGB24 => (3, false),
        PixelFormat::CMYK32 => {
            let light = |ink: u8, black: u8| (u16::from(!ink) * u16::from(!black) / 255) as u8;
            let rgb = |&[c, m, y, black]: &[u8; 4]| [c, m, y].map(|ink| light(ink, black));
            samples = samples.as_chunks().0.iter().flat_map(rgb).collect();
            (3, false)
        }
    };
    let size = uvec2(info.width.into(), info.height.into());
    let orientation = Orientation::from_exif(decoder.exif_data());
    Ok(Picture { size, channels, is_deep, samples, orientation })
}
