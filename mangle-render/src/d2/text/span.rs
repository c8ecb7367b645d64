//! A piece of a text with a style of its own.

use std::borrow::Cow;
use std::fmt::Display;

use mangle_assets::Asset;

use super::Font;
use super::style::rewrite;
use crate::base::Color;

/// A piece of a [`Text`](super::Text) with a style of its own. Whatever a span doesn't set comes
/// from the text.
///
/// ```
/// use mangle_render::prelude::*;
///
/// let mut line = Text::new("You found ")
///     .with_span(Span::new("a sword").with_color(Color::hex(0xffd040)).with_bold(true))
///     .with_span(Span::new("!"));
/// line.spans[0].set(format_args!("{} coins", 12));
/// assert_eq!(line.spans[0].string, "12 coins");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Span {
    /// The string to show.
    pub string: Cow<'static, str>,
    /// The font.
    pub font: Option<Asset<Font>>,
    /// The font size in units. Ignored unless it is positive, and kept within a factor of 1024 of
    /// the text's size.
    pub size: Option<f32>,
    /// The colour. Its alpha is multiplied by the text's alpha.
    pub color: Option<Color>,
    /// Whether the span is [bold](super::Text::bold), even if the text isn't.
    pub bold: bool,
    /// Whether the span is [italic](super::Text::italic), even if the text isn't.
    pub italic: bool,
    /// Whether the span is underlined, even if the text isn't.
    pub underline: bool,
}

impl Span {
    /// A span in the text's own style, from a `&'static str` or a `String`.
    pub fn new(string: impl Into<Cow<'static, str>>) -> Self {
        Self { string: string.into(), ..Self::default() }
    }

    /// Replaces the string, reusing its allocation.
    pub fn set(&mut self, value: impl Display) {
        rewrite(self.string.to_mut(), value);
    }

    /// Sets the [`font`](Self::font), by its asset path or its handle.
    #[must_use]
    pub fn with_font(mut self, font: impl Into<Asset<Font>>) -> Self {
        self.font = Some(font.into());
        self
    }

    setters! {
        with_size => size: f32 as Some,
        with_color => color: Color as Some,
        with_bold => bold: bool,
        with_italic => italic: bool,
        with_underline => underline: bool,
    }
}
