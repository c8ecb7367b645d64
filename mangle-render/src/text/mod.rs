//! Text: from a string to glyphs in lines, and from those to quads.

mod curves;
mod draw;
mod faces;
mod font;
mod grid;
mod kerning;
mod layout;
mod letters;
mod rasters;
mod style;

use std::sync::{Mutex, MutexGuard, PoisonError};

use mangle_core::prelude::*;

pub use self::font::Font;
use self::layout::Typesetter;
use self::rasters::Rasters;
pub use self::style::{Align, Text};
use crate::{Canvas, draw_each};

#[derive(Schema)]
#[mangle(plugins(crate::plugin::CanvasPlugin), systems(tidy_glyphs, draw_each::<Text>))]
pub(crate) struct TextPlugin;

/// All that the canvas keeps for text. It is empty until the first is drawn or measured.
#[derive(Default)]
pub(crate) struct Glyphs {
    typesetter: Shared,
    rasters: Rasters,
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
    let Canvas { glyphs: Glyphs { typesetter, rasters }, pictures, assets, .. } = canvas;
    let faces = &mut typesetter.get_mut().faces;
    faces.refresh(assets, |face| rasters.forget(face, &mut pictures.atlas));
    rasters.begin_frame(&mut pictures.atlas);
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/text.md")]
struct Manual;
