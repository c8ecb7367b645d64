//! The table of image formats, and the checks that come before any decoding.

use mangle_core::prelude::*;

#[cfg(feature = "ktx2")]
use super::ktx2;
use super::{Cause, DecodeError, Picture, area, jpeg, png};
#[cfg(feature = "image-formats")]
use super::{bmp, gif, tga, webp};
use crate::base::file_format::{Kind, explain};

/// The pixels per byte of a one-bit PNG at deflate's best ratio.
const PNG_DENSITY: u64 = 8 * 1032;
/// Allowed in any file of a format in which a few bytes can describe a blank picture of any size.
#[cfg(any(feature = "image-formats", feature = "ktx2"))]
const BLANK_AREA: u64 = 4096 * 4096;

/// Every format that can be read.
const FORMATS: &[Format] = &[
    Format {
        name: "PNG",
        matches: |file| file.starts_with(b"\x89PNG\r\n\x1a\n"),
        most_pixels: |length| length * PNG_DENSITY,
        size: png::size,
        decode: png::decode,
    },
    Format {
        name: "JPEG",
        matches: |file| file.starts_with(b"\xff\xd8\xff"),
        // Each block of 8x8 takes a bit or more.
        most_pixels: |length| length * 8 * 64,
        size: jpeg::size,
        decode: jpeg::decode,
    },
    #[cfg(feature = "ktx2")]
    Format {
        name: "KTX2",
        matches: |file| file.starts_with(b"\xabKTX 2"),
        most_pixels: |length| BLANK_AREA.max(length * PNG_DENSITY),
        size: ktx2::size,
        decode: ktx2::decode,
    },
    #[cfg(feature = "image-formats")]
    Format {
        name: "WebP",
        matches: |file| file.get(8..12) == Some(b"WEBP"),
        // libwebp packs about 24,000 pixels of one colour into a byte.
        most_pixels: |length| BLANK_AREA.max(length * 32_768),
        size: webp::size,
        decode: webp::decode,
    },
    #[cfg(feature = "image-formats")]
    Format {
        name: "GIF",
        matches: |file| file.starts_with(b"GIF8"),
        // A code of 12 bits stands for fewer than 4,096 pixels.
        most_pixels: |length| BLANK_AREA.max(length * 2731),
        size: gif::size,
        decode: gif::decode,
    },
    #[cfg(feature = "image-formats")]
    Format {
        name: "BMP",
        matches: bmp::matches,
        // A run of 255 pixels takes two bytes.
        most_pixels: |length| BLANK_AREA.max(length * 128),
        size: bmp::size,
        decode: bmp::decode,
    },
    // TGA has no signature, so it comes last.
    #[cfg(feature = "image-formats")]
    Format {
        name: "TGA",
        matches: tga::matches,
        // A run of 128 pixels takes two bytes or more.
        most_pixels: |length| length * 64,
        size: tga::size,
        decode: tga::decode,
    },
];

pub(super) struct Format {
    name: &'static str,
    matches: fn(&[u8]) -> bool,
    /// The most pixels in a file of a given length.
    most_pixels: fn(u64) -> u64,
    /// Reads only the header.
    size: fn(&[u8]) -> Result<UVec2, Cause>,
    pub(super) decode: fn(&[u8]) -> Result<Picture, Cause>,
}

impl Format {
    pub(super) fn of(file: &[u8]) -> Result<&'static Self, DecodeError> {
        FORMATS.iter().find(|it| (it.matches)(file)).ok_or_else(|| {
            explain(file, "", Kind::Image).map_or(DecodeError::UnknownFormat, DecodeError::from)
        })
    }

    pub(super) fn measure(&self, file: &[u8], limit: u32) -> Result<UVec2, DecodeError> {
        let size = (self.size)(file).map_err(|cause| self.failure(cause))?;
        if size.max_element() > limit {
            Err(DecodeError::TooLarge { size, limit })
        } else if area(size) == 0 {
            Err(self.failure("it has no pixels".into()))
        } else if area(size) > (self.most_pixels)(file.len() as u64) {
            Err(DecodeError::OutOfProportion { format: self.name, size, length: file.len() })
        } else {
            Ok(size)
        }
    }

    pub(super) fn failure(&self, cause: Cause) -> DecodeError {
        // Some of the decoders' messages end a line.
        DecodeError::Unreadable { format: self.name, cause: cause.0.trim_end().into() }
    }
}
