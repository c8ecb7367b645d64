//! The [`Text`] type: a string and its style.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::{Font, Span};
use crate::base::{Anchor, Blend, Color, Filter};

/// Shows a string, exactly as it is: there is no markup.
///
/// ```
/// use mangle_render::prelude::*;
///
/// let mut score = Text::new("Score: 0").with_size(32.0).with_anchor(Anchor::TOP_LEFT);
/// score.set(format_args!("Score: {}", 120));
/// assert_eq!(score.string, "Score: 120");
/// ```
///
/// A field has the type `Text`. The type parameter is for [`Text::formatted`].
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Text<S = Cow<'static, str>> {
    /// The string to show.
    pub string: S,
    /// Pieces with styles of their own, which follow `string`.
    pub spans: Vec<Span>,
    /// The font, or `None` for the built-in font.
    pub font: Option<Asset<Font>>,
    /// The fonts to try, in order, for characters that the font lacks. After them come
    /// [the game's fallbacks](crate::Canvas::set_fallback_fonts), and then the built-in font.
    pub fallbacks: Vec<Asset<Font>>,
    /// The font size (the em) in units; 24 by default. Nothing is drawn unless the size is
    /// positive.
    pub size: f32,
    /// The colour; white by default.
    pub color: Color,
    /// Whether to use a variable font's bold weight, or else to thicken the glyphs.
    pub bold: bool,
    /// Whether to use a variable font's italic or slant, or else to slant the glyphs.
    pub italic: bool,
    /// Whether a line is drawn under the text.
    pub underline: bool,
    /// The point of [the text's box](crate::Canvas::measure) that sits at the transform's position;
    /// the centre by default.
    pub anchor: Anchor,
    /// How shorter lines are aligned with the longest.
    pub align: Align,
    /// The width in units at which lines wrap. Only a line of a single cluster can be wider.
    pub wrap: Option<f32>,
    /// The distance between lines, as a multiple of the font's line height; 1 by default.
    pub line_spacing: f32,
    /// How many units are added between letters.
    pub letter_spacing: f32,
    /// The width in units of an outline around the glyphs, up to a quarter of the font size. The
    /// outline doesn't affect the layout.
    pub outline: Option<f32>,
    /// The outline's colour; black by default. Its alpha is multiplied by the text's alpha.
    pub outline_color: Color,
    /// How glyphs are sampled. For a pixel font, [`Filter::Nearest`] gives hard squares of one unit
    /// each.
    pub filter: Filter,
    /// The blend mode.
    pub blend: Blend,
}

/// How the lines of a [`Text`] are aligned in its box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Align {
    /// Lines start at the left edge.
    Left,
    /// Lines are centred.
    Center,
    /// Lines end at the right edge.
    Right,
    /// `Left` in a left-to-right paragraph, and `Right` in a right-to-left one.
    #[default]
    Start,
    /// `Right` in a left-to-right paragraph, and `Left` in a right-to-left one.
    End,
}

impl Text {
    /// A text from a `&'static str`, which allocates nothing, or from a `String`.
    #[inline]
    pub fn new(string: impl Into<Cow<'static, str>>) -> Self {
        Self::formatted(string.into())
    }

    /// Replaces the string, reusing its allocation.
    pub fn set(&mut self, value: impl Display) {
        rewrite(self.string.to_mut(), value);
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::new("")
    }
}

impl<S: Display> Text<S> {
    /// A text for immediate drawing that allocates nothing. Takes `format_args!`, a number, a
    /// borrowed string or any other `Display` value.
    ///
    /// ```
    /// use mangle_core::prelude::*;
    /// use mangle_render::prelude::*;
    ///
    /// let (mut canvas, lives) = (Canvas::default(), 3);
    /// canvas.draw(Text::formatted(format_args!("Lives: {lives}")).with_size(16.0), Vec2::ZERO);
    /// assert_eq!(canvas.quad_count(), 7);
    /// ```
    #[inline]
    pub const fn formatted(string: S) -> Self {
        Self {
            string,
            spans: Vec::new(),
            font: None,
            fallbacks: Vec::new(),
            bold: false,
            italic: false,
            underline: false,
            size: 24.0,
            color: Color::WHITE,
            anchor: Anchor::CENTER,
            align: Align::Start,
            wrap: None,
            line_spacing: 1.0,
            letter_spacing: 0.0,
            outline: None,
            outline_color: Color::BLACK,
            filter: Filter::Linear,
            blend: Blend::Alpha,
        }
    }

    /// Sets the [`font`](Self::font), by its asset path or its handle.
    #[must_use]
    #[inline]
    pub fn with_font(mut self, font: impl Into<Asset<Font>>) -> Self {
        self.font = Some(font.into());
        self
    }

    /// Adds a font to the [`fallbacks`](Self::fallbacks).
    #[must_use]
    pub fn with_fallback(mut self, font: impl Into<Asset<Font>>) -> Self {
        self.fallbacks.push(font.into());
        self
    }

    /// Adds a span after the string and any earlier [`spans`](Self::spans).
    #[must_use]
    pub fn with_span(mut self, span: Span) -> Self {
        self.spans.push(span);
        self
    }

    setters! {
        with_bold => bold: bool,
        with_italic => italic: bool,
        with_underline => underline: bool,
        with_size => size: f32,
        with_color => color: Color,
        with_anchor => anchor: Anchor,
        with_align => align: Align,
        with_wrap => wrap: f32 as Some,
        with_line_spacing => line_spacing: f32,
        with_letter_spacing => letter_spacing: f32,
        with_outline => outline: f32 as Some,
        with_outline_color => outline_color: Color,
        with_filter => filter: Filter,
        with_blend => blend: Blend,
    }

    /// Erases the string's type, so that layout and drawing aren't compiled for every `S`.
    #[inline]
    pub(crate) fn erased(&self) -> AnyText<'_> {
        AnyText {
            string: &self.string,
            spans: &self.spans,
            font: self.font.as_ref(),
            fallbacks: &self.fallbacks,
            bold: self.bold,
            italic: self.italic,
            underline: self.underline,
            size: self.size,
            color: self.color,
            anchor: self.anchor,
            align: self.align,
            wrap: self.wrap,
            line_spacing: self.line_spacing,
            letter_spacing: self.letter_spacing,
            outline: self.outline,
            outline_color: self.outline_color,
            filter: self.filter,
            blend: self.blend,
        }
    }
}

/// A borrowed [`Text`].
pub(crate) struct AnyText<'a> {
    pub(super) string: &'a dyn Display,
    pub(super) spans: &'a [Span],
    pub(super) font: Option<&'a Asset<Font>>,
    pub(super) fallbacks: &'a [Asset<Font>],
    pub(super) bold: bool,
    pub(super) italic: bool,
    pub(super) underline: bool,
    pub(super) size: f32,
    pub(super) color: Color,
    pub(super) anchor: Anchor,
    pub(super) align: Align,
    pub(super) wrap: Option<f32>,
    pub(super) line_spacing: f32,
    pub(super) letter_spacing: f32,
    pub(super) outline: Option<f32>,
    pub(super) outline_color: Color,
    pub(super) filter: Filter,
    pub(super) blend: Blend,
}

impl AnyText<'_> {
    /// The colour of a piece: 0 is the string, and the spans follow.
    pub(super) fn color_of(&self, piece: u32) -> Color {
        let span = (piece as usize).checked_sub(1).and_then(|index| self.spans.get(index));
        let own = span.and_then(|span| span.color);
        own.map_or(self.color, |color| color.with_alpha(color.a * self.color.a))
    }
}

pub(super) fn rewrite(string: &mut String, value: impl Display) {
    string.clear();
    // Only the value's `Display` can fail, and then the text shows what was written so far.
    let _ = write!(string, "{value}");
}
