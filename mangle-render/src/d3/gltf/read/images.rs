//! The images that a file's textures use.

use std::borrow::Cow;
use std::io::Cursor;
use std::sync::Arc;

use gltf::json::{self, Root};
use image::ImageReader;
use mangle_assets::Loader;
use rustc_hash::{FxHashMap, FxHashSet};

use super::buffers::{Buffers, describe_uri, read_uri};
use super::{Outcome, Within, limits};
use crate::base::image::Image;

/// What a one-bit PNG reaches at deflate's best ratio. JPEG packs fewer.
const MOST_PIXELS_A_BYTE: u64 = 8 * 1032;

/// One entry for each of the file's images: `None` if no texture has it as its source.
pub(super) fn read(
    root: &Root,
    buffers: &Buffers<'_>,
    loader: &mut Loader,
) -> Outcome<Vec<Option<Arc<Image>>>> {
    let used: FxHashSet<_> = root.textures.iter().map(|texture| texture.source.value()).collect();
    let source = |index: usize| (&root.images[index].uri, root.images[index].buffer_view);

    // All are measured before any is decoded, so that too many are refused at once.
    let (mut files, mut seen, mut pixels, mut size) = (Vec::new(), FxHashSet::default(), 0, 0);
    for (index, image) in root.images.iter().enumerate() {
        if used.contains(&index) && seen.insert(source(index)) {
            let bytes = fetch(image, buffers, loader).within("image", index)?;
            pixels +=
                measure(&bytes).map_err(|cause| named(image, &cause)).within("image", index)?;
            size += bytes.len() as u64;
            limits::check(pixels, limits::PIXELS, "or more pixels in its images")?;
            limits::check(size, limits::BUFFER_BYTES, "or more bytes of images")?;
            files.push((index, bytes));
        }
    }
    let mut decoded = FxHashMap::default();
    for (index, bytes) in files {
        let image = Image::decode(&bytes).map_err(|cause| named(&root.images[index], &cause));
        decoded.insert(source(index), Arc::new(image.within("image", index)?));
    }
    Ok((0..root.images.len()).map(|index| decoded.get(&source(index)).cloned()).collect())
}

fn fetch<'a>(
    image: &json::Image,
    buffers: &'a Buffers<'_>,
    loader: &mut Loader,
) -> Outcome<Cow<'a, [u8]>> {
    match (image.buffer_view, &image.uri) {
        (Some(view), _) => Ok(buffers.view(view)?.0.into()),
        (None, Some(uri)) => Ok(read_uri(uri, loader)?.into()),
        (None, None) => Err("it has neither a `uri` nor a `bufferView`".into()),
    }
}

/// How many pixels it has. What can't be measured is left for the decoder to describe.
fn measure(bytes: &[u8]) -> Outcome<u64> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok();
    let (width, height) = reader.and_then(|it| it.into_dimensions().ok()).unwrap_or_default();
    let (pixels, length) = (u64::from(width) * u64::from(height), bytes.len() as u64);
    if pixels > MOST_PIXELS_A_BYTE * length {
        return Err(format!("its {length} bytes can't hold {width}x{height} pixels"));
    }
    Ok(pixels)
}

fn named(image: &json::Image, cause: &impl std::fmt::Display) -> String {
    image
        .uri
        .as_deref()
        .map_or_else(|| cause.to_string(), |uri| format!("{}: {cause}", describe_uri(uri)))
}
