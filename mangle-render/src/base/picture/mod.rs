//! Decodes image files. The `image` crate would do it too, but takes several times as long to build
//! as its decoders.

#[cfg(feature = "image-formats")]
mod bmp;
mod formats;
#[cfg(feature = "image-formats")]
mod gif;
#[cfg_attr(target_family = "wasm", path = "web_jpeg.rs")]
mod jpeg;
#[cfg(feature = "ktx2")]
mod ktx2;
mod orientation;
mod png;
#[cfg(feature = "image-formats")]
mod tga;
#[cfg(feature = "image-formats")]
mod webp;

use mangle_core::prelude::*;

use self::formats::Format;
use self::orientation::Orientation;
pub(super) use self::png::encode as encode_png;
use super::file_format::WrongFormat;

#[derive(Debug, thiserror::Error)]
pub(crate) enum DecodeError {
    #[error("it is not a PNG or a JPEG, or any other known kind of image")]
    UnknownFormat,
    #[error(transparent)]
    WrongFormat(#[from] WrongFormat),
    #[error("it is a {format} that can't be decoded: {cause}")]
    Unreadable { format: &'static str, cause: String },
    #[error("it is {}x{}, and a side is at most {limit}", size.x, size.y)]
    TooLarge { size: UVec2, limit: u32 },
    #[error("it claims to be {}x{}, which is too large for a {format} of {length} bytes", size.x, size.y)]
    OutOfProportion { format: &'static str, size: UVec2, length: usize },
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
    /// The size in a file's header. Fails if the file is too short for that size.
    #[cfg(any(feature = "3d", feature = "tiled"))]
    pub(crate) fn measure(file: &[u8]) -> Result<UVec2, DecodeError> {
        Format::of(file)?.measure(file, u32::MAX)
    }

    /// Fails, before it allocates the pixels, if a side is longer than `limit` or the file is too
    /// short for its size.
    pub(crate) fn decode(file: &[u8], limit: u32) -> Result<Self, DecodeError> {
        let format = Format::of(file)?;
        format.measure(file, limit)?;
        let picture = (format.decode)(file).map_err(|cause| format.failure(cause))?;
        let pixels = area(picture.size);
        if pixels == 0 || pixels * picture.pixel_length() as u64 != picture.samples.len() as u64 {
            return Err(format.failure("pixels are missing".into()));
        }
        Ok(picture)
    }

    /// An upright picture with 8-bit samples.
    #[cfg(any(feature = "image-formats", feature = "ktx2"))]
    fn new(size: UVec2, channels: usize, samples: Vec<u8>) -> Self {
        Self { size, channels, is_deep: false, samples, orientation: Orientation::from_exif(None) }
    }

    /// Puts an animation's RGB or RGBA frame on a transparent canvas, within which it must lie.
    #[cfg(feature = "image-formats")]
    fn placed(self, corner: UVec2, canvas: UVec2) -> Self {
        if self.size == canvas {
            return self;
        }
        let mut samples = vec![0; 4 * area(canvas) as usize];
        let rows = samples.as_chunks_mut::<4>().0.chunks_mut(canvas.x as usize);
        let mut pixels = self.samples.chunks_exact(self.channels);
        for row in rows.skip(corner.y as usize) {
            let places = &mut row[corner.x as usize..][..self.size.x as usize];
            for (place, pixel) in places.iter_mut().zip(&mut pixels) {
                *place = [u8::MAX; 4];
                place[..pixel.len()].copy_from_slice(pixel);
            }
        }
        Self { size: canvas, channels: 4, samples, ..self }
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

fn area(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}

/// A decoder's message. A boxed error would put the decoder's `Debug` code in every download.
struct Cause(String);

impl<E: std::fmt::Display> From<E> for Cause {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}
