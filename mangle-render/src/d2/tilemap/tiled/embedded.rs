//! Reads an image that is stored inside a map or a tileset.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use mangle_assets::Asset;
use mangle_core::BoxError;

use super::element::Element;
use super::error::Result;
use super::reader::{ImageFile, Reader};
use crate::base::{Image, Picture};
use crate::d2::tilemap::level::stable_id;

impl Reader<'_> {
    /// Gives `None` if the `<image>` has no data, or with a warning if the data is broken.
    pub(super) fn embedded_image(&mut self, element: &Element) -> Result<Option<ImageFile>> {
        let Some(data) = element.child("data") else { return Ok(None) };
        let text: String = data.text.split_whitespace().collect();
        let file = BASE64_STANDARD.decode(&text).map_err(BoxError::from);
        if let Some(size) = file.as_ref().ok().and_then(|file| Picture::measure(file).ok()) {
            self.budget.images.spend(1)?;
            self.embedded_pixels.spend((size.x as usize).saturating_mul(size.y as usize))?;
        }
        let image = match file.and_then(|file| Image::decode(&file)) {
            Ok(image) => Arc::new(image),
            Err(cause) => {
                self.warn(element, format_args!("the image inside the file is broken: {cause}"));
                return Ok(None);
            }
        };
        let name =
            format!("{}#image-{:x}-{:08x}", self.loader.path(), text.len(), stable_id(&text));
        let (asset, size) = (Asset::from(name), Some(image.size()));
        self.embedded.push((asset.clone(), image));
        Ok(Some(ImageFile {
            asset,
            size,
            stored_size: size,
            color_key: self.color(element, "trans"),
        }))
    }
}
