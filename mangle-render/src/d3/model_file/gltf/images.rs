//! Loads and decodes the images that a file's textures use.

use std::borrow::Cow;
use std::sync::Arc;

use gltf::json::{self, Root};
use mangle_assets::Loader;
use rustc_hash::{FxHashMap, FxHashSet};

use super::buffers::{Buffers, describe_uri, read_uri};
use super::{ModelError, Result, Within, index_of};
use crate::base::Image;
use crate::d3::model_file::textures::{self, TextureBudget, leave_out};

/// Each gives a texture an image of another format. An image that can't be decoded is named in a
/// warning, so none of these stops a file.
pub(super) const EXTENSIONS: [&str; 4] =
    ["EXT_texture_webp", "KHR_texture_basisu", "EXT_texture_avif", "MSFT_texture_dds"];

/// The `gltf` crate's sentinel for a missing source.
pub(super) const NO_SOURCE: usize = u32::MAX as usize;

/// Makes an extension's image the source of each texture that has no PNG or JPEG.
pub(super) fn choose_sources(root: &mut Root) {
    for texture in root.textures.iter_mut().filter(|it| it.source.value() == NO_SOURCE) {
        let Some(extensions) = &texture.extensions else { continue };
        let source = |&name| index_of(&extensions.others.get(name)?["source"]);
        texture.source = EXTENSIONS.iter().find_map(source).unwrap_or(texture.source);
    }
}

/// Returns one entry per image in the file, which is `None` if no texture uses that image, or with a
/// warning if the image is missing or can't be decoded.
pub(super) fn read(
    root: &Root,
    buffers: &Buffers<'_>,
    loader: &mut Loader,
) -> Result<Vec<Option<Arc<Image>>>> {
    let used: FxHashSet<_> = root.textures.iter().map(|texture| texture.source.value()).collect();
    let source = |index: usize| (&root.images[index].uri, root.images[index].buffer_view);

    // Measure every image before decoding any, so that an oversized file fails early.
    let (mut files, mut seen, mut budget) =
        (Vec::new(), FxHashSet::default(), TextureBudget::default());
    for (index, image) in root.images.iter().enumerate() {
        if used.contains(&index) && seen.insert(source(index)) {
            let bytes = match (image.buffer_view, &image.uri) {
                (Some(view), _) => buffers.view(view).map(|(bytes, _)| Cow::Borrowed(bytes)),
                (None, Some(uri)) => read_uri(uri, loader).map(Cow::Owned),
                (None, None) => Err(ModelError::Missing("`uri` or `bufferView`")),
            };
            let bytes = match bytes.within("image", index) {
                Err(error) if image.buffer_view.is_none() => {
                    leave_out(&error, loader);
                    continue;
                }
                bytes => bytes?,
            };
            budget.add_file(&bytes)?;
            files.push((index, bytes));
        }
    }
    let mut decoded = FxHashMap::default();
    for (index, bytes) in files {
        match locate(textures::decode(&bytes), &root.images[index], index) {
            Ok(image) => _ = decoded.insert(source(index), image),
            Err(error) => leave_out(&error, loader),
        }
    }
    Ok((0..root.images.len()).map(|index| decoded.get(&source(index)).cloned()).collect())
}

/// Adds an image's index and URI to an error.
fn locate<T>(mut result: Result<T>, image: &json::Image, index: usize) -> Result<T> {
    if let Some(uri) = &image.uri {
        result = result.within_named(|| describe_uri(uri));
    }
    result.within("image", index)
}
