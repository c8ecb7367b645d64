//! Reads the attributes that a map can do without. A bad one is left out, with a warning.

use mangle_core::prelude::*;

use super::element::{Element, Key};
use super::error::Result;
use super::reader::Reader;
use crate::base::{Color, Image};
use crate::d2::tilemap::reading::limits::MAX_NUMBER;
use crate::d2::tilemap::reading::parse_color;

impl Reader<'_> {
    /// A `width` and a `height` in pixels, unless either is 0.
    pub(super) fn size(&mut self, element: &Element) -> Option<UVec2> {
        let size = UVec2::from(["width", "height"].map(|key| self.pixels(element, key)));
        Some(size).filter(|size| size.min_element() > 0)
    }

    /// A length in an image, or else 0.
    pub(super) fn pixels(&mut self, element: &Element, key: Key) -> u32 {
        let length = element.integer(key, 0..=Image::MAX_SIDE.into());
        self.or_warn(element, length).unwrap_or(0) as u32
    }

    pub(super) fn id(&mut self, element: &Element, key: Key) -> Option<u32> {
        self.or_warn(element, element.integer(key, 0..=u32::MAX.into())).map(|id| id as u32)
    }

    pub(super) fn number(&mut self, element: &Element, key: Key) -> Option<f32> {
        self.parsed(element, key, "a number of at most a billion", parse_number)
    }

    /// Two numbers that are 0 unless given, with y down.
    pub(super) fn pair(&mut self, element: &Element, keys: [Key; 2]) -> Vec2 {
        keys.map(|key| self.number(element, key).unwrap_or(0.0)).into()
    }

    pub(super) fn flag(&mut self, element: &Element, key: Key) -> Option<bool> {
        self.choice(element, key, &[("0", false), ("1", true), ("false", false), ("true", true)])
    }

    pub(super) fn color(&mut self, element: &Element, key: Key) -> Option<Color> {
        self.parsed(element, key, "a colour such as `#ff8000`", parse_color)
    }

    pub(super) fn choice<T: Copy>(
        &mut self,
        element: &Element,
        key: Key,
        choices: &[(&str, T)],
    ) -> Option<T> {
        let chosen = choose(element, key, choices);
        self.or_warn(element, chosen)
    }

    /// An attribute that is left out, with a warning, if `parse` refuses it.
    pub(super) fn parsed<T>(
        &mut self,
        element: &Element,
        key: Key,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        let value = parse(element.get(key)?.trim());
        let value = value.map(Some).ok_or_else(|| element.bad_attribute(key, expected));
        self.or_warn(element, value)
    }

    fn or_warn<T>(&mut self, element: &Element, value: Result<Option<T>>) -> Option<T> {
        value.unwrap_or_else(|flaw| {
            self.warn(element, format_args!("{flaw}; it is ignored"));
            None
        })
    }
}

/// The choice that an attribute names, if the attribute is there.
pub(super) fn choose<T: Copy>(
    element: &Element,
    key: Key,
    choices: &[(&str, T)],
) -> Result<Option<T>> {
    let Some(text) = element.get(key) else { return Ok(None) };
    let chosen = choices.iter().find(|(name, _)| *name == text).map(|&(_, choice)| Some(choice));
    let names = || Vec::from_iter(choices.iter().map(|(name, _)| format!("`{name}`")));
    chosen.ok_or_else(|| element.bad_attribute(key, names().join(" or ")))
}

pub(super) fn parse_number(text: &str) -> Option<f32> {
    text.parse::<f32>().ok().filter(|number| number.abs() <= MAX_NUMBER)
}
