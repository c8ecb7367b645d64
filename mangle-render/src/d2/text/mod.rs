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

use mangle_core::prelude::*;

pub use self::font::Font;
use self::glyph_cache::Rasters;
use self::layout::Typesetter;
pub use self::style::{Align, Text};
use super::drawables::draw_each;
use crate::canvas::Canvas;

#[derive(Schema)]
#[mangle(plugins(crate::canvas::plugin::CanvasPlugin), systems(tidy_glyphs, draw_each::<Text>))]
pub(crate) struct TextPlugin;

/// All that the canvas keeps for text. It is empty until the first is drawn or measured.
#[derive(Default)]
pub(crate) struct Glyphs {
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

/// The canvas has just been cleared, so no quad uses a glyph.
#[system(stage = First)]
fn tidy_glyphs(#[extra] canvas: &mut Canvas) {
    let Canvas { glyphs, pictures, assets, .. } = canvas;
    glyphs.typesetter.get_mut().faces.refresh(assets, |face| {
        glyphs.rasters.forget(face, &mut pictures.atlas);
        #[cfg(feature = "3d")]
        glyphs.sheets.forget(face);
    });
    glyphs.rasters.begin_frame(&mut pictures.atlas);
    #[cfg(feature = "3d")]
    glyphs.sheets.begin_frame();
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
    canvas.warn_lacking::<Text>(cx.shape().name(), "Transform2d");
}

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/text.md")]
struct Manual;
