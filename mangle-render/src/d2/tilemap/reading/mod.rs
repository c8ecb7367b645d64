//! What the readers of Tiled's and LDtk's files share.

pub(super) mod json;
pub(super) mod limits;

use std::fmt::Display;

use mangle_assets::Loader;
use mangle_core::prelude::*;
use rustc_hash::FxHashSet;

use crate::base::{Color, Image, Picture, aseprite};

const MAX_WARNINGS: usize = 32;

/// The flaws that have been warned of.
#[derive(Default)]
pub(super) struct Flaws(FxHashSet<String>);

impl Flaws {
    /// Tells of a flaw at a byte of a file's text, unless the same flaw was found before.
    pub(super) fn warn(
        &mut self,
        loader: &mut Loader,
        (path, text, offset): (&str, &str, usize),
        flaw: impl Display,
    ) {
        if self.0.len() > MAX_WARNINGS || !self.0.insert(flaw.to_string()) {
            return;
        }
        loader.warn(match self.0.len() > MAX_WARNINGS {
            true => format!("`{path}` has more flaws"),
            false => format!("in `{path}`, {} {flaw}", line(text, offset)),
        });
    }
}

pub(super) fn line(text: &str, offset: usize) -> String {
    format!("line {}:", 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count())
}

/// Truncates a value for a message.
pub(super) fn excerpt(text: &str) -> String {
    text[..text.floor_char_boundary(40)].to_owned()
}

/// Reads `#rrggbb` or `#aarrggbb`, with or without the `#`.
pub(super) fn parse_color(text: &str) -> Option<Color> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let number = u32::from_str_radix(digits, 16).ok()?;
    let alpha = match digits.len() {
        6 => 1.0,
        8 => (number >> 24) as f32 / 255.0,
        _ => return None,
    };
    Some(Color::hex(number & 0xff_ffff).with_alpha(alpha))
}

/// The size of an image file, or of an Aseprite file's first frame. `None` if it can't be read.
pub(super) fn image_size(loader: &mut Loader, path: &str) -> Option<UVec2> {
    let file = loader.read_path(path).ok()?;
    let size = aseprite::frame_size(&file).or_else(|| Picture::measure(&file).ok())?;
    (size.min_element() > 0 && size.max_element() <= Image::MAX_SIDE).then_some(size)
}
