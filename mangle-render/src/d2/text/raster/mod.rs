//! Turns glyphs into images: outlines, `COLR` paint graphs and bitmaps.

mod brush;
pub(super) mod color;
mod composite;
mod glyph_cache;
mod outline;
pub(super) mod resample;

use mangle_core::prelude::*;

pub(super) use self::glyph_cache::{CachedGlyph, Glyph, GlyphCache, Look, RasterParams, Rasterise};
pub(super) use self::outline::Flattener;
use crate::base::Image;

/// Converts a pixel of an [`Image`] to premultiplied parts from 0 to 1.
pub(super) fn premultiply(pixel: [u8; 4]) -> Vec4 {
    let color = Vec4::from(pixel.map(f32::from)) / 255.0;
    color.with_w(1.0) * color.w
}

/// The inverse of [`premultiply`].
pub(super) fn straighten(color: Vec4) -> [u8; 4] {
    let straight = (color.xyz() / color.w.max(1e-6)).extend(color.w);
    (straight * 255.0 + 0.5).to_array().map(|part| part as u8)
}

pub(super) fn blank(size: UVec2) -> Image {
    Image::from_fn(size.x, size.y, |_, _| [0; 4])
}
