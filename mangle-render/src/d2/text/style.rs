//! A string, and how it looks.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::Font;
use crate::base::color::{Blend, Color};
use crate::base::geometry::Anchor;
use crate::base::image::Filter;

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
/// As a field it is plain `Text`. The parameter is for [`Text::formatted`].
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Text<S = Cow<'static, str>> {
    /// What it says.
    pub string: S,
    /// Its font, if not the built-in one.
    pub font: Option<Asset<Font>>,
    /// The font's size (its em) in units; 24 at first. Unless it is above zero, nothing is drawn.
    pub size: f32,
    /// Its colour; white at first.
    pub color: Color,
    /// The point of [its box](crate::Canvas::measure) that sits at its position; the centre at
    /// first.
    pub anchor: Anchor,
    /// Where the shorter lines lie beside the longest.
    pub align: Align,
    /// The width in units that no line exceeds, unless it is a single character.
    pub wrap: Option<f32>,
    /// The distance between lines, as a multiple of the font's own; 1 at first.
    pub line_spacing: f32,
    /// How many units are added between letters.
    pub letter_spacing: f32,
    /// How many units wide a border round the letters is, up to a quarter of the size. It takes no
    /// room.
    pub outline: Option<f32>,
    /// The border's colour; black at first. It fades with the text's own.
    pub outline_color: Color,
    /// Smooth, or for a pixel font [`Filter::Nearest`]: hard squares of one unit each.
    pub filter: Filter,
    /// Covering or glowing.
    pub blend: Blend,
}

/// Where the lines of a [`Text`] lie in its box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Align {
    /// They start at its left edge.
    #[default]
    Left,
    /// They are centred.
    Center,
    /// They end at its right edge.
    Right,
}

impl Text {
    /// From a `&'static str`, which allocates nothing, or from a `String`.
    #[inline]
    pub fn new(string: impl Into<Cow<'static, str>>) -> Self {
        Self::formatted(string.into())
    }

    /// Replaces the string. It reuses the memory, so it allocates only to grow.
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
    /// A text to draw at once, which allocates nothing: of `format_args!`, a number, a borrowed
    /// string or anything else that can be displayed.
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
            font: None,
            size: 24.0,
            color: Color::WHITE,
            anchor: Anchor::CENTER,
            align: Align::Left,
            wrap: None,
            line_spacing: 1.0,
            letter_spacing: 0.0,
            outline: None,
            outline_color: Color::BLACK,
            filter: Filter::Linear,
            blend: Blend::Alpha,
        }
    }

    /// Sets its [`font`](Self::font), by its path among the assets or by its handle.
    #[must_use]
    #[inline]
    pub fn with_font(mut self, font: impl Into<Asset<Font>>) -> Self {
        self.font = Some(font.into());
        self
    }

    setters! {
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

    /// The same text, so that one copy of the code serves every `S`.
    #[inline]
    pub(crate) fn erased(&self) -> AnyText<'_> {
        Text {
            string: &self.string,
            font: self.font.clone(),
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

pub(crate) type AnyText<'a> = Text<&'a dyn Display>;

pub(super) fn rewrite(string: &mut String, value: impl Display) {
    string.clear();
    // Only the value can fail, and then what it wrote so far is shown.
    let _ = write!(string, "{value}");
}
