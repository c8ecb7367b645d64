//! Text: from a string to glyphs in lines, and from those to quads.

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

use std::sync::{Mutex, MutexGuard, PoisonError};

use mangle_assets::Assets;
use mangle_core::prelude::*;

pub use self::font::Font;
use self::glyph_cache::Rasters;
use self::layout::Typesetter;
use self::style::AnyText;
pub use self::style::{Align, Text};
use super::drawables::draw_each;
use crate::canvas::Canvas;

#[derive(Schema)]
#[mangle(plugins(crate::canvas::plugin::CanvasPlugin), systems(evict_glyphs, draw_each::<Text>))]
pub(crate) struct TextPlugin;

/// All that the canvas keeps for text. It is empty until the first is drawn or measured.
#[derive(Default)]
pub(crate) struct TextCache {
    typesetter: Shared,
    rasters: Rasters,
    #[cfg(feature = "3d")]
    sheets: text_image::Sheets,
}

/// Locked only to measure, which a shared canvas can do. A panic in a game's `Display` leaves it
/// whole.
#[derive(Default)]
struct Shared(Mutex<Typesetter>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Typesetter> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get_mut(&mut self) -> &mut Typesetter {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TextCache {
    pub(crate) fn measure(&self, text: &AnyText<'_>, assets: &Assets) -> Vec2 {
        let mut typesetter = self.typesetter.lock();
        let draft = typesetter.draft(text, assets);
        draft.map_or(Vec2::ZERO, |draft| typesetter.set(draft, text) * text.size)
    }
}

/// Runs just after the canvas is cleared, when no quad refers to a glyph.
#[system(stage = First)]
fn evict_glyphs(#[extra] canvas: &mut Canvas) {
    let (cache, atlas) = (&mut canvas.text, canvas.images.atlas_mut());
    cache.typesetter.get_mut().faces.refresh(&canvas.assets, |face| {
        cache.rasters.forget(face, atlas);
        #[cfg(feature = "3d")]
        cache.sheets.forget(face);
    });
    cache.rasters.begin_frame(atlas);
    #[cfg(feature = "3d")]
    cache.sheets.begin_frame();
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
