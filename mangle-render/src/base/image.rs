//! Images in memory, and reading and writing image files.

use std::io;
use std::path::Path;

use mangle_assets::{AssetKind, Loader};
use mangle_core::BoxError;
use mangle_core::prelude::*;

use super::file_format::{Kind, explain};
use super::picture::{DecodeError, Picture, encode_png};

/// An RGBA image: sRGB bytes with straight alpha, top row first.
///
/// An image asset loads from PNG or JPEG, whatever the file's extension; from BMP, GIF, TGA or WebP
/// with the default feature `image-formats`; from Aseprite's files with the default feature
/// `aseprite`; and from KTX2 with the feature `ktx2`. An image made in code
/// gets a name through [`Assets::insert`](crate::Assets::insert).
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
        mangle_core::file::replace(path, &encode_png(self.size, &self.pixels)?)
    }

    #[cfg(any(feature = "aseprite", feature = "tiled"))]
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, BoxError> {
        Ok(Self::from_picture(Picture::decode(bytes, Self::MAX_SIDE)?))
    }

    pub(crate) fn from_picture(picture: Picture) -> Self {
        let (size, pixels) = picture.into_rgba();
        Self { size, pixels }
    }
}

impl AssetKind for Image {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        if let Some(sheet) = super::aseprite::load_image(bytes, loader) {
            return sheet;
        }
        match Picture::decode(bytes, Self::MAX_SIDE) {
            Ok(picture) => Ok(Self::from_picture(picture)),
            // Some formats are known only by their extensions.
            Err(error @ (DecodeError::UnknownFormat | DecodeError::WrongFormat(_))) => {
                Err(explain(bytes, loader.path(), Kind::Image).map_or(error, Into::into).into())
            }
            Err(error) => Err(error.into()),
        }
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
    /// Like `Linear`, and averaged from smaller copies where the image is shown small, so that it
    /// doesn't shimmer. In 3D, `Linear` does this too.
    Mipmapped,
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
