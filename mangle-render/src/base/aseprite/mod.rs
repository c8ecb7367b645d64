//! Aseprite's files, and the JSON sheets that it exports.
//!
//! Each file is two assets. Its [`Image`] has all the frames, side by side and untrimmed, so a sprite
//! needs only a region to show one. Its [`Timeline`] has those regions, the durations and the tags.

#[cfg(feature = "aseprite")]
mod blend;
#[cfg(feature = "aseprite")]
mod chunks;
#[cfg(feature = "aseprite")]
mod compose;
#[cfg(feature = "aseprite")]
mod document;
#[cfg(feature = "aseprite")]
mod error;
#[cfg(feature = "aseprite")]
mod json;
#[cfg(feature = "aseprite")]
mod sheet;

use std::sync::{Arc, Mutex};

use mangle_assets::{AssetKind, Loader, decode_text};
use mangle_core::BoxError;
use rustc_hash::FxHashSet;

use super::{Image, Region};

/// The frames and tags of a file.
#[derive(Debug)]
pub(crate) struct Timeline {
    /// There is at least one.
    pub(crate) frames: Vec<Frame>,
    /// The first tag has no name, and holds all the frames.
    pub(crate) tags: Vec<Tag>,
    /// The names that were asked for in vain, so that each is logged once.
    pub(crate) misspelt: Mutex<FxHashSet<Arc<str>>>,
}

#[derive(Debug)]
pub(crate) struct Frame {
    pub(crate) region: Region,
    /// At least a millisecond.
    pub(crate) seconds: f32,
}

#[derive(Debug)]
pub(crate) struct Tag {
    pub(crate) name: Arc<str>,
    pub(crate) first: u32,
    pub(crate) last: u32,
    pub(crate) is_reversed: bool,
    pub(crate) is_ping_pong: bool,
    /// The number of passes, each in one direction, or 0 if the tag doesn't say.
    pub(crate) repeat: u32,
}

#[derive(Debug, thiserror::Error)]
enum NotRead {
    #[error("it has no clips: give the sprite an Aseprite file, or the JSON file of a sheet")]
    NoClips,
    #[cfg(not(feature = "aseprite"))]
    #[error(
        "it is a file of Aseprite: turn on the `aseprite` feature of mangle-render, or export a PNG"
    )]
    FeatureOff,
}

fn is_binary(file: &[u8]) -> bool {
    file.get(4..6) == Some(&[0xe0, 0xa5])
}

/// The text of a JSON sheet.
fn as_json(file: &[u8]) -> Option<std::borrow::Cow<'_, str>> {
    // This spares other images from being decoded as text. A byte order mark has at most three bytes.
    file.iter().filter(|byte| !byte.is_ascii_whitespace()).take(4).find(|&&byte| byte == b'{')?;
    decode_text(file)
        .ok()
        .filter(|it| it.trim_start().starts_with('{') && it.contains("\"frames\""))
}

/// The size of one frame, if this is an Aseprite file.
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(crate) fn frame_size(file: &[u8]) -> Option<mangle_core::prelude::UVec2> {
    let &[width, height] = file.get(8..12)?.as_chunks().0 else { return None };
    is_binary(file).then(|| [width, height].map(|side| u16::from_le_bytes(side).into()).into())
}

/// All the frames as one image, if the file is one of Aseprite's.
#[cfg_attr(not(feature = "aseprite"), expect(unused_variables))]
pub(super) fn load_image(file: &[u8], loader: &mut Loader) -> Option<Result<Image, BoxError>> {
    #[cfg(not(feature = "aseprite"))]
    return (is_binary(file) || as_json(file).is_some()).then(|| Err(NotRead::FeatureOff.into()));
    #[cfg(feature = "aseprite")]
    match is_binary(file) {
        true => Some(compose::image(file, loader).map_err(BoxError::from)),
        false => Some(json::image(&as_json(file)?, loader).map_err(BoxError::from)),
    }
}

impl AssetKind for Timeline {
    #[cfg_attr(not(feature = "aseprite"), expect(unused_variables))]
    fn load(file: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        match (is_binary(file), as_json(file)) {
            (false, None) => Err(NotRead::NoClips.into()),
            #[cfg(feature = "aseprite")]
            (true, _) => Ok(document::Document::parse(file)?.timeline(loader)?),
            #[cfg(feature = "aseprite")]
            (false, Some(text)) => Ok(json::timeline(&text, loader)?),
            #[cfg(not(feature = "aseprite"))]
            _ => Err(NotRead::FeatureOff.into()),
        }
    }
}
