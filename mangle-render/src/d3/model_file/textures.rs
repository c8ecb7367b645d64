//! Decodes a model's textures, within the limits for all of them together.

use std::sync::Arc;

use mangle_assets::Loader;

use super::error::{ModelError, Result};
use super::limits;
use crate::base::{Image, Picture};

/// The size of the image files that a model has asked for.
#[derive(Default)]
pub(super) struct TextureBudget {
    pixels: u64,
    bytes: u64,
}

impl TextureBudget {
    /// Counts pixels from the header. An unreadable header gives 0, and `decode` reports it later.
    pub(super) fn add_file(&mut self, bytes: &[u8]) -> Result {
        self.bytes += bytes.len() as u64;
        limits::check(self.bytes, limits::BUFFER_BYTES, "or more bytes of images")?;
        let size = Picture::measure(bytes).unwrap_or_default();
        // An image with too long a side is left out by itself.
        self.add_pixels(if size.max_element() > Image::MAX_SIDE {
            0
        } else {
            size.element_product()
        })
    }

    pub(super) fn add_pixels(&mut self, pixels: u32) -> Result {
        self.pixels += u64::from(pixels);
        limits::check(self.pixels, limits::PIXELS, "or more pixels in its images")
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<Arc<Image>> {
    // Uvs count from the stored picture's corner, however its EXIF data turns it.
    let picture = Picture::decode(bytes, Image::MAX_SIDE).map(Picture::unturned);
    Ok(Arc::new(Image::from_picture(picture.map_err(|it| ModelError::ImageDecode(it.into()))?)))
}

pub(super) fn leave_out(error: &ModelError, loader: &mut Loader) {
    loader.warn(format!("`{}` is shown without a texture: {error}", loader.path()));
}
