//! Text: shapes a string into glyphs, lays them out in lines, and draws them as quads.

mod draw;
mod faces;
mod font;
mod glyph_cache;
mod kerning;
mod layout;
mod outline;
mod pixel_grid;
mod shaping;
mod style;
#[cfg(feature = "3d")]
mod text_image;
#[cfg(target_family = "wasm")]
mod web_font;

use std::sync::{Mutex, PoisonError};

use mangle_assets::Assets;
use mangle_core::prelude::*;

pub use self::font::Font;
use self::glyph_cache::GlyphCache;
use self::layout::Typesetter;
use self::style::AnyText;
pub use self::style::{Align, Text};
use super::drawables::draw_each;
use crate::canvas::Canvas;

#[derive(Schema)]
#[mangle(plugins(crate::canvas::plugin::CanvasPlugin), systems(evict_glyphs, draw_each::<Text>))]
pub(crate) struct TextPlugin;

/// The canvas's fonts and glyph caches. Empty until a text is drawn or measured.
#[derive(Default)]
pub(crate) struct TextCache {
    typesetter: SharedTypesetter,
    glyph_cache: GlyphCache,
    #[cfg(feature = "3d")]
    images: text_image::TextImageCache,
}

/// The mutex lets `Canvas::measure` take `&self`; drawing doesn't lock. Poisoning is ignored,
/// because a panic in a game's `Display` leaves the typesetter valid.
#[derive(Default)]
struct SharedTypesetter(Mutex<Typesetter>);

impl SharedTypesetter {
    fn get_mut(&mut self) -> &mut Typesetter {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TextCache {
    pub(crate) fn measure(&self, text: &AnyText<'_>, assets: &Assets) -> Vec2 {
        let mut typesetter = self.typesetter.0.lock().unwrap_or_else(PoisonError::into_inner);
        let prepared = typesetter.prepare(text, assets);
        prepared.map_or(Vec2::ZERO, |prepared| typesetter.layout(prepared, text) * text.size)
    }
}

/// Runs just after the canvas is cleared, when no quad refers to a glyph.
#[system(stage = First)]
pub(crate) fn evict_glyphs(#[extra] canvas: &mut Canvas) {
    let (cache, atlas) = (&mut canvas.text, &mut canvas.images.atlas);
    cache.typesetter.get_mut().faces.refresh(&canvas.assets, |face| {
        cache.glyph_cache.evict_face(face, atlas);
        #[cfg(feature = "3d")]
        cache.images.evict_face(face);
    });
    cache.glyph_cache.begin_frame(atlas);
    #[cfg(feature = "3d")]
    cache.images.begin_frame();
}

#[cfg(not(feature = "3d"))]
use mangle_transform::Transform2d as OtherTransform;
#[cfg(feature = "3d")]
use mangle_transform::Transform3d as OtherTransform;

#[system(optional, stage = Render)]
pub(crate) fn warn_unplaced_text<R: Schema>(
    _: &Text,
    _: Without<mangle_transform::Transform2d>,
    _: Without<OtherTransform>,
    #[extra] canvas: &mut Canvas,
    cx: Context<R>,
) {
    canvas.warnings.missing_field::<Text>(cx.shape().name(), "Transform2d");
}

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/text.md")]
struct Manual;
