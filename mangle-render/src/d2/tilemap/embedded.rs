//! Images that are stored inside a map's file.

use std::sync::Arc;

use mangle_assets::{Asset, Assets};

use super::Map;
use crate::base::Image;

/// An image, under a name that depends on its contents and so never goes stale.
pub(super) type EmbeddedImage = (Asset<Image>, Arc<Image>);

impl Map {
    /// Puts the images among the assets, which a loader can't do.
    pub(super) fn share_embedded_images(&self, assets: &Assets) {
        for (name, image) in self.embedded.iter().filter(|(name, _)| assets.peek(name).is_none()) {
            assets.insert(name, Image::clone(image));
        }
    }
}
