//! Text: shapes a string into glyphs, lays them out in lines, and draws them as quads.

mod draw;
mod editing;
mod font;
mod layout;
mod pixel_grid;
pub(crate) mod plain;
mod raster;
mod span;
mod style;
#[cfg(feature = "3d")]
mod text_image;

use std::any::Any;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use mangle_assets::{Asset, Assets};
use mangle_core::prelude::*;

pub use self::font::Font;
use self::layout::Typesetter;
use self::plain::PlainFont;
use self::raster::GlyphCache;
pub use self::span::Span;
use self::style::AnyText;
pub use self::style::{Align, Text};
use super::drawables::draw_each;
use crate::canvas::Canvas;

#[derive(Schema)]
#[mangle(plugins(crate::canvas::plugin::CanvasPlugin), systems(evict_glyphs, draw_each::<Text>))]
pub(crate) struct TextPlugin;

/// The canvas's fonts, layouts and glyphs. Empty until a text is drawn or measured.
#[derive(Default)]
pub(crate) struct TextCache {
    typesetter: LazyTypesetter,
    glyph_cache: GlyphCache,
    quads: draw::Quads,
    pub(crate) plain: PlainFont,
}

/// The typesetter, behind a trait object so that a game with no `Text` doesn't link the shaper.
///
/// The mutex lets `Canvas::measure` take `&self`; drawing doesn't lock. Poisoning is ignored,
/// because a panic in a game's `Display` leaves the typesetter valid.
#[derive(Default)]
struct LazyTypesetter(OnceLock<Box<dyn Upkeep>>);

trait Upkeep: Any + Send + Sync {
    /// Calls `on_removal` with each face that has gone.
    fn begin_frame(&mut self, assets: &Assets, on_removal: &mut dyn FnMut(usize));
}

impl Upkeep for Mutex<Typesetter> {
    fn begin_frame(&mut self, assets: &Assets, on_removal: &mut dyn FnMut(usize)) {
        self.get_mut().unwrap_or_else(PoisonError::into_inner).begin_frame(assets, on_removal);
    }
}

impl LazyTypesetter {
    fn shared(&self) -> &Mutex<Typesetter> {
        let any: &dyn Any = &**self.0.get_or_init(|| Box::<Mutex<Typesetter>>::default());
        any.downcast_ref().expect("only one type has the trait")
    }

    fn lock(&self) -> MutexGuard<'_, Typesetter> {
        self.shared().lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get_mut(&mut self) -> &mut Typesetter {
        self.shared();
        let any = self.0.get_mut().map(|it| &mut **it as &mut dyn Any);
        let mutex = any.and_then(|it| it.downcast_mut::<Mutex<Typesetter>>());
        mutex.expect("it was just created").get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TextCache {
    pub(crate) fn measure(&self, text: &AnyText<'_>, assets: &Assets) -> Vec2 {
        let mut typesetter = self.typesetter.lock();
        typesetter.lay_out(text, assets).map_or(Vec2::ZERO, |layout| layout.size * text.size)
    }
}

impl Canvas {
    /// Sets the fonts that every [`Text`] tries, in order, for characters that its own font and
    /// [fallbacks](Text::fallbacks) lack. Each is loaded when a text first needs it.
    ///
    /// ```
    /// use mangle_render::prelude::*;
    ///
    /// Canvas::default().set_fallback_fonts(["NotoSansThai.ttf", "NotoColorEmoji.ttf"]);
    /// ```
    pub fn set_fallback_fonts(&mut self, fonts: impl IntoIterator<Item: Into<Asset<Font>>>) {
        self.text.typesetter.get_mut().set_fallbacks(fonts.into_iter().map(Into::into).collect());
    }
}

/// Runs just after the canvas is cleared, when no quad refers to a glyph.
#[system(stage = First)]
pub(crate) fn evict_glyphs(#[extra] canvas: &mut Canvas) {
    let (cache, atlas) = (&mut canvas.text, &mut canvas.images.atlas);
    let mut evict = |face| cache.glyph_cache.evict_face(face, atlas);
    if let Some(typesetter) = cache.typesetter.0.get_mut() {
        typesetter.begin_frame(&canvas.assets, &mut evict);
    }
    #[cfg(target_family = "wasm")]
    cache.plain.refresh(&mut evict);
    cache.glyph_cache.begin_frame(atlas);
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
