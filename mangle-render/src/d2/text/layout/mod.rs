//! Lays a text out: splits it into graphemes, shapes them, and breaks them into lines.
//!
//! Lengths are in ems of the text's own size, from the top left of its box, with y upwards.

mod cache;
mod fallback;
mod graphemes;
mod lines;
mod shaping;

use std::ops::Range;

use mangle_assets::{Asset, Assets};
use mangle_core::prelude::*;

use self::cache::LayoutCache;
use self::shaping::Shaper;
use super::font::face::FaceStyle;
use super::font::faces::Faces;
use super::raster::Glyph;
use super::style::{AnyText, rewrite};
use super::{Font, Span};
use crate::base::Rect;
use crate::canvas::image_cache::LoadState;

#[derive(Default)]
pub(super) struct Layout {
    pub(super) size: Vec2,
    pub(super) glyphs: Vec<PlacedGlyph>,
    /// Each underline, with its piece.
    pub(super) underlines: Vec<(Rect, u32)>,
    /// In the string's order, without the line ends.
    pub(super) graphemes: Vec<Grapheme>,
    pub(super) lines: Vec<Line>,
}

#[derive(Clone, Copy)]
pub(super) struct PlacedGlyph {
    pub(super) glyph: Glyph,
    /// The pen on the baseline. Until the glyph is in a line, this is relative to its grapheme.
    pub(super) position: Vec2,
    /// The glyph's size, as a multiple of the text's.
    pub(super) scale: f32,
    pub(super) piece: u32,
}

/// What a reader takes for one character, and a caret steps over.
#[derive(Clone, Copy)]
pub(super) struct Grapheme {
    /// The index of its first byte.
    pub(super) start: usize,
    /// Its edges, in reading order: the second is the lesser in right-to-left text.
    pub(super) edges: [f32; 2],
}

pub(super) struct Line {
    pub(super) bytes: Range<usize>,
    pub(super) graphemes: Range<usize>,
    pub(super) top: f32,
    pub(super) bottom: f32,
    /// Where the caret stands if the line is empty.
    pub(super) left: f32,
    /// Whether the line wraps after a space.
    pub(super) ends_in_space: bool,
}

/// The text's own string or one of its spans, with the style resolved.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    /// The index after its last byte.
    end: usize,
    pub(super) face: usize,
    style: FaceStyle,
    scale: f32,
    is_underlined: bool,
    is_built_in: bool,
    pub(super) has_broken_font: bool,
}

/// The text that was last prepared.
#[derive(Default)]
pub(super) struct Source {
    string: String,
    pub(super) pieces: Vec<Piece>,
    /// Everything that determines the layout.
    pub(super) key: Vec<u8>,
}

/// The buffers are reused, so most frames allocate nothing.
#[derive(Default)]
pub(super) struct Typesetter {
    pub(super) faces: Faces,
    pub(super) source: Source,
    fallbacks: Vec<Asset<Font>>,
    shaper: Shaper,
    cache: LayoutCache,
    #[cfg(feature = "3d")]
    pub(super) images: super::text_image::TextImageCache,
}

/// What the steps of one layout share.
struct Job<'a> {
    text: &'a AnyText<'a>,
    source: &'a Source,
    faces: &'a mut Faces,
    fallbacks: &'a [Asset<Font>],
    assets: &'a Assets,
    /// The width at which lines wrap, or `None` to wrap between all words and inside none.
    wrap: Option<f32>,
}

/// A layout, with what is needed to draw it.
pub(super) struct Typeset<'a> {
    pub(super) layout: &'a Layout,
    pub(super) faces: &'a Faces,
    pub(super) source: &'a Source,
}

impl Typesetter {
    pub(super) fn begin_frame(&mut self, assets: &Assets, on_removal: &mut dyn FnMut(usize)) {
        if self.faces.refresh(assets, on_removal) {
            self.forget_layouts();
        }
        self.cache.begin_frame();
        #[cfg(feature = "3d")]
        self.images.begin_frame();
    }

    pub(super) fn set_fallbacks(&mut self, fonts: Vec<Asset<Font>>) {
        if self.fallbacks != fonts {
            self.fallbacks = fonts;
            self.forget_layouts();
        }
    }

    fn forget_layouts(&mut self) {
        self.cache = LayoutCache::default();
        #[cfg(feature = "3d")]
        self.images.clear();
    }

    /// The cheap first step: formats the string and resolves the fonts. Returns an upper bound on
    /// the distance from any point of the text's box to any glyph, for early culling. Returns `None`
    /// if a font is loading or the text's size or spacing is invalid.
    pub(super) fn prepare(&mut self, text: &AnyText<'_>, assets: &Assets) -> Option<f32> {
        /// An upper bound on the width per byte: more than a tab, or the widest glyphs of real
        /// fonts.
        const MAX_BYTE_WIDTH: f32 = 4.0;
        /// How many times larger or smaller than its text a span may be.
        const MAX_SCALE: f32 = 1024.0;
        let is_finite = vec3(text.size, text.line_spacing, text.letter_spacing).is_finite();
        if !is_finite || text.size <= 0.0 {
            return None;
        }
        let Source { string, pieces, .. } = &mut self.source;
        rewrite(string, text.string);
        pieces.clear();
        let mut step = 0.0_f32;
        for span in [&Span::default()].into_iter().chain(text.spans) {
            let style =
                FaceStyle { bold: text.bold || span.bold, italic: text.italic || span.italic };
            let font = span.font.as_ref().or(text.font);
            let (face, is_built_in) = match font.map(|font| self.faces.resolve(font, style, assets))
            {
                Some(LoadState::Ready(face)) => (face, false),
                Some(LoadState::Broken) | None => (self.faces.built_in(style), true),
                Some(LoadState::Loading) => return None,
            };
            let scale = span
                .size
                .filter(|&size| size > 0.0)
                .map(|size| (size / text.size).clamp(1.0 / MAX_SCALE, MAX_SCALE));
            let (scale, line) = (scale.unwrap_or(1.0), self.faces.all[face].line);
            let down = (line.ascent + line.descent + line.gap) * text.line_spacing.abs();
            step = step.max(down.max(MAX_BYTE_WIDTH) * scale);
            string.push_str(&span.string);
            pieces.push(Piece {
                end: string.len(),
                face,
                style,
                scale,
                is_underlined: text.underline || span.underline,
                is_built_in,
                has_broken_font: is_built_in && font.is_some(),
            });
        }
        Some((step + text.letter_spacing.abs() / text.size) * (string.len() + 1) as f32)
    }

    /// Finds or makes the layout of the text that was last prepared.
    pub(super) fn typeset(&mut self, text: &AnyText<'_>, assets: &Assets) -> Typeset<'_> {
        /// Lets a text fit its own measured width, despite rounding.
        const TOLERANCE: f32 = 1.0 + 1e-5;
        let wrap = text.wrap.filter(|wrap| !wrap.is_nan()).unwrap_or(f32::INFINITY);
        self.typeset_within(Some(wrap / text.size * TOLERANCE), text, assets)
    }

    pub(super) fn lay_out(&mut self, text: &AnyText<'_>, assets: &Assets) -> Option<&Layout> {
        self.prepare(text, assets)?;
        Some(self.typeset(text, assets).layout)
    }

    /// The width of the widest word.
    pub(super) fn min_width(&mut self, text: &AnyText<'_>, assets: &Assets) -> Option<f32> {
        self.prepare(text, assets)?;
        Some(self.typeset_within(None, text, assets).layout.size.x)
    }

    fn typeset_within(
        &mut self,
        wrap: Option<f32>,
        text: &AnyText<'_>,
        assets: &Assets,
    ) -> Typeset<'_> {
        self.source.write_key(text, wrap);
        let Self { faces, source, fallbacks, shaper, cache, .. } = self;
        let layout = cache.get_or_make(&source.key, source.string.len(), |layout| {
            shaper.lay_out(&mut Job { text, source, faces, fallbacks, assets, wrap }, layout);
        });
        Typeset { layout, faces, source }
    }
}

impl Source {
    fn write_key(&mut self, text: &AnyText<'_>, wrap: Option<f32>) {
        let key = &mut self.key;
        key.clear();
        let lengths =
            [wrap.unwrap_or(f32::NAN), text.letter_spacing / text.size, text.line_spacing];
        key.extend_from_slice(bytemuck::bytes_of(&lengths));
        key.extend_from_slice(bytemuck::bytes_of(&[
            text.align as usize,
            text.fallbacks.len(),
            self.pieces.len(),
        ]));
        text.fallbacks.iter().for_each(|font| key.extend_from_slice(&font.id().to_ne_bytes()));
        for piece in &self.pieces {
            let words =
                [piece.end, piece.face, piece.scale.to_bits() as usize, piece.is_underlined.into()];
            key.extend_from_slice(bytemuck::bytes_of(&words));
        }
        key.extend_from_slice(self.string.as_bytes());
    }
}
