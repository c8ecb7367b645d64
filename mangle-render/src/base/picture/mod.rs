//! Decodes image files. The `image` crate would do it too, but takes several times as long to build
//! as its decoders.

#[cfg_attr(target_family = "wasm", path = "web_jpeg.rs")]
mod jpeg;
mod orientation;
mod png;

use mangle_core::BoxError;
use mangle_core::prelude::*;

use self::orientation::Orientation;
pub(super) use self::png::encode as encode_png;
use super::file_format::{Kind, WrongFormat, explain};

/// Every format that can be read.
const FORMATS: [Format; 2] = [
    Format { name: "PNG", signature: b"\x89PNG\r\n\x1a\n", size: png::size, decode: png::decode },
    Format { name: "JPEG", signature: b"\xff\xd8\xff", size: jpeg::size, decode: jpeg::decode },
];

struct Format {
    name: &'static str,
    /// The bytes that each file starts with.
    signature: &'static [u8],
    /// Reads only the header.
    size: fn(&[u8]) -> Result<UVec2, BoxError>,
    decode: fn(&[u8]) -> Result<Picture, BoxError>,
}

impl Format {
    fn of(file: &[u8]) -> Result<&'static Self, DecodeError> {
        FORMATS.iter().find(|it| file.starts_with(it.signature)).ok_or_else(|| {
            explain(file, "", Kind::Image).map_or(DecodeError::UnknownFormat, DecodeError::from)
        })
    }

    fn failure(&self, cause: BoxError) -> DecodeError {
        // Some of the decoders' messages end a line.
        DecodeError::Unreadable { format: self.name, cause: cause.to_string().trim_end().into() }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum DecodeError {
    #[error("it is not a PNG or a JPEG")]
    UnknownFormat,
    #[error(transparent)]
    WrongFormat(#[from] WrongFormat),
    #[error("it is a {format} that can't be decoded: {cause}")]
    Unreadable { format: &'static str, cause: String },
    #[error("it is {}x{}, and a side is at most {limit}", size.x, size.y)]
    TooLarge { size: UVec2, limit: u32 },
}

/// A decoded file, in its own pixel format.
pub(crate) struct Picture {
    size: UVec2,
    /// From 1 to 4: grey, grey and alpha, RGB, or RGBA.
    channels: usize,
    /// Whether each sample is two bytes, big-endian.
    is_deep: bool,
    samples: Vec<u8>,
    orientation: Orientation,
}

impl Picture {
    /// The size in a file's header.
    pub(crate) fn measure(file: &[u8]) -> Result<UVec2, DecodeError> {
        let format = Format::of(file)?;
        (format.size)(file).map_err(|cause| format.failure(cause))
    }

    /// Fails, before it allocates the pixels, if a side is longer than `limit`.
    pub(crate) fn decode(file: &[u8], limit: u32) -> Result<Self, DecodeError> {
        let (format, size) = (Format::of(file)?, Self::measure(file)?);
        if size.max_element() > limit {
            return Err(DecodeError::TooLarge { size, limit });
        }
        let picture = (format.decode)(file).map_err(|cause| format.failure(cause))?;
        let pixels = u64::from(picture.size.x) * u64::from(picture.size.y);
        if pixels == 0 || pixels * picture.pixel_length() as u64 != picture.samples.len() as u64 {
            return Err(format.failure("pixels are missing".into()));
        }
        Ok(picture)
    }

    /// Forgets how the picture is to be turned.
    #[cfg(feature = "3d")]
    pub(crate) fn unturned(self) -> Self {
        Self { orientation: Orientation::from_exif(None), ..self }
    }

    /// The size and the pixels, turned upright.
    pub(super) fn into_rgba(self) -> (UVec2, Vec<[u8; 4]>) {
        let mut samples = self.samples;
        if self.is_deep {
            let round = |&sample| ((u32::from(u16::from_be_bytes(sample)) + 128) / 257) as u8;
            samples = samples.as_chunks().0.iter().map(round).collect();
        }
        let pixels = match self.channels {
            1 => samples.iter().map(|&grey| [grey, grey, grey, u8::MAX]).collect(),
            2 => samples.as_chunks().0.iter().map(|&[grey, a]| [grey, grey, grey, a]).collect(),
            3 => samples.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, u8::MAX]).collect(),
            _ => samples.as_chunks().0.to_vec(),
        };
        self.orientation.apply(self.size, pixels)
    }

    /// The size and each pixel's brightness, turned upright.
    #[cfg(feature = "3d")]
    pub(crate) fn into_greys(self) -> (UVec2, Vec<u16>) {
        let greys = self.samples.chunks_exact(self.pixel_length()).map(|pixel| {
            let sample = |channel: usize| match self.is_deep {
                true => u32::from(u16::from_be_bytes(pixel.as_chunks().0[channel])),
                false => u32::from(pixel[channel]) * 257,
            };
            match self.channels {
                1 | 2 => sample(0) as u16,
                // The weights of sRGB's primaries.
                _ => ((2126 * sample(0) + 7152 * sample(1) + 722 * sample(2)) / 10_000) as u16,
            }
        });
        self.orientation.apply(self.size, greys.collect())
    }

    fn pixel_length(&self) -> usize {
        self.channels << usize::from(self.is_deep)
    }
}
