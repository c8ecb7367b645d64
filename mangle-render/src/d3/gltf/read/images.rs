//! Loads and decodes the images that a file's textures use.

use std::borrow::Cow;
use std::sync::Arc;

use gltf::json::{self, Root};
use mangle_assets::Loader;
use rustc_hash::{FxHashMap, FxHashSet};

use super::buffers::{Buffers, describe_uri, read_uri};
use super::{GltfError, Result, Within, limits};
use crate::base::{Image, Picture};

/// The pixels per byte of a one-bit PNG at deflate's best ratio. JPEG can't exceed this.
const MAX_PIXELS_PER_BYTE: u64 = 8 * 1032;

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
    let (mut files, mut seen, mut pixels, mut size) = (Vec::new(), FxHashSet::default(), 0, 0);
    for (index, image) in root.images.iter().enumerate() {
        if used.contains(&index) && seen.insert(source(index)) {
            let bytes = match (image.buffer_view, &image.uri) {
                (Some(view), _) => buffers.view(view).map(|(bytes, _)| Cow::Borrowed(bytes)),
                (None, Some(uri)) => read_uri(uri, loader).map(Cow::Owned),
                (None, None) => Err(GltfError::Missing("`uri` or `bufferView`")),
            };
            let bytes = match bytes.within("image", index) {
                Err(error) if image.buffer_view.is_none() => {
                    leave_out(&error, loader);
                    continue;
                }
                bytes => bytes?,
            };
            pixels += locate(measure(&bytes), image, index)?;
            size += bytes.len() as u64;
            limits::check(pixels, limits::PIXELS, "or more pixels in its images")?;
            limits::check(size, limits::BUFFER_BYTES, "or more bytes of images")?;
            files.push((index, bytes));
        }
    }
    let mut decoded = FxHashMap::default();
    for (index, bytes) in files {
        // glTF's uvs count from the stored picture's corner, however its EXIF data turns it.
        let picture = Picture::decode(&bytes, Image::MAX_SIDE).map(Picture::unturned);
        let image =
            picture.map(Image::from_picture).map_err(|it| GltfError::ImageDecode(it.into()));
        match locate(image, &root.images[index], index) {
            Ok(image) => _ = decoded.insert(source(index), Arc::new(image)),
            Err(error) => leave_out(&error, loader),
        }
    }
    Ok((0..root.images.len()).map(|index| decoded.get(&source(index)).cloned()).collect())
}

fn leave_out(error: &GltfError, loader: &mut Loader) {
    loader.warn(format!("`{}` is shown without a texture: {error}", loader.path()));
}

/// Counts pixels from the header. An unreadable header gives 0, and the decoder reports it later.
fn measure(bytes: &[u8]) -> Result<u64> {
    let (width, height) = Picture::measure(bytes).unwrap_or_default().into();
    let (pixels, length) = (u64::from(width) * u64::from(height), bytes.len() as u64);
    if pixels > MAX_PIXELS_PER_BYTE * length {
        return Err(GltfError::ImpossibleImageSize { length, width, height });
    }
    Ok(pixels)
}

/// Adds an image's index and URI to an error.
fn locate<T>(mut result: Result<T>, image: &json::Image, index: usize) -> Result<T> {
    if let Some(uri) = &image.uri {
        result = result.within_named(|| describe_uri(uri));
    }
    result.within("image", index)
}
