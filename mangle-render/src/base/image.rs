//! Images in memory, and reading and writing image files.

use std::io::{self, Cursor};
use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageReader};
use mangle_assets::{AssetKind, Loader};
use mangle_core::BoxError;
use mangle_core::prelude::*;

/// An RGBA image: sRGB bytes with straight alpha, top row first.
///
/// An image asset loads from PNG or JPEG, whatever the file's extension. An image made in code gets
/// a name through [`Assets::insert`](crate::Assets::insert).
///
/// ```
/// use mangle_render::Image;
///
/// let fade = Image::from_fn(256, 1, |x, _| [255, 255, 255, x as u8]);
/// assert_eq!(fade.pixel(10, 0), [255, 255, 255, 10]);
/// ```
#[derive(Mangle, Clone, PartialEq, Eq)]
#[mangle(leaf)]
pub struct Image {
    size: UVec2,
    pixels: Vec<[u8; 4]>,
}

impl Image {
    /// The longest side of an image file or a canvas, in pixels. Some drivers have a lower limit.
    pub const MAX_SIDE: u32 = 16_384;

    /// Builds an image by calling `pixel(x, y)` for each pixel.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self { size: uvec2(width, height), pixels: places.map(|(x, y)| pixel(x, y)).collect() }
    }

    /// Returns `None` unless there are `width * height` pixels.
    pub fn from_pixels(width: u32, height: u32, pixels: Vec<[u8; 4]>) -> Option<Self> {
        (u64::from(width) * u64::from(height) == pixels.len() as u64)
            .then(|| Self { size: uvec2(width, height), pixels })
    }

    /// The width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// One pixel, counted from the top left.
    ///
    /// # Panics
    ///
    /// If the pixel lies outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(uvec2(x, y).cmplt(self.size).all(), "({x}, {y}) is outside {self:?}");
        self.pixels[y as usize * self.size.x as usize + x as usize]
    }

    /// All pixels, row by row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// All pixels, row by row.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        &mut self.pixels
    }

    /// Writes a PNG.
    ///
    /// # Errors
    ///
    /// The file can't be written. An existing file at `path` is then unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        check_parent_exists(path)?;
        let mut out = Vec::new();
        let (channels, layout) = match self.pixels.iter().all(|pixel| pixel[3] == u8::MAX) {
            true => (3, ExtendedColorType::Rgb8),
            false => (4, ExtendedColorType::Rgba8),
        };
        let bytes: Vec<_> =
            self.pixels.iter().flat_map(|pixel| &pixel[..channels]).copied().collect();
        PngEncoder::new(&mut out)
            .write_image(&bytes, self.size.x, self.size.y, layout)
            .map_err(io::Error::other)?;
        mangle_core::file::replace(path, &out)
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, BoxError> {
        let image = Self::decode_any(bytes, Self::MAX_SIDE)?.into_rgba8();
        let (size, pixels) = (image.dimensions().into(), image.as_chunks().0.to_vec());
        Ok(Self { size, pixels })
    }

    /// Decodes a PNG or a JPEG in its own pixel format, and fails if a side is longer than `limit`.
    pub(crate) fn decode_any(bytes: &[u8], limit: u32) -> Result<DynamicImage, BoxError> {
        let mut decoder = Self::decoder(bytes)?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > limit {
            return Err(DecodeError::TooLarge { width, height, limit }.into());
        }
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(image)
    }

    /// Reads the header of a PNG or a JPEG.
    pub(crate) fn decoder(bytes: &[u8]) -> Result<Box<dyn ImageDecoder + '_>, BoxError> {
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
        match reader.format() {
            #[cfg(target_family = "wasm")]
            Some(image::ImageFormat::Jpeg) => {
                Ok(Box::new(super::web_jpeg::JpegDecoder::new(bytes)?))
            }
            Some(format) if format.reading_enabled() => Ok(Box::new(reader.into_decoder()?)),
            _ => Err(DecodeError::UnknownFormat.into()),
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum DecodeError {
    #[error("it is not a PNG or a JPEG")]
    UnknownFormat,
    #[error("it is {width}x{height}, and a side is at most {limit}")]
    TooLarge { width: u32, height: u32, limit: u32 },
}

impl AssetKind for Image {
    fn load(bytes: &[u8], _: &mut Loader) -> Result<Self, BoxError> {
        Self::decode(bytes)
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Image({}x{})", self.size.x, self.size.y)
    }
}

/// How an image is sampled between its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Filter {
    /// Bilinear filtering, which is smooth.
    #[default]
    Linear,
    /// The nearest pixel, which keeps pixel art sharp.
    Nearest,
}

/// Fails, naming the folder, unless the parent folder of `path` exists.
pub(crate) fn check_parent_exists(path: &Path) -> io::Result<()> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let missing = || format!("there is no folder {}", folder.display());
    // A browser's storage has no folders to miss.
    if cfg!(target_family = "wasm") || folder.is_dir() {
        Ok(())
    } else {
        Err(io::Error::new(io::ErrorKind::NotFound, missing()))
    }
}
