//! Custom properties on maps, layers, tilesets, tiles and objects.

use std::collections::BTreeMap;

use mangle_core::prelude::*;

use super::Tile;
use crate::base::Color;

/// Named values that a map's author attaches for the game to read.
///
/// ```
/// use mangle_render::{Properties, Property};
///
/// let mut lava = Properties::default();
/// lava.set("damage", Property::Int(5));
/// assert_eq!((lava.number("damage"), lava.flag("solid")), (Some(5.0), false));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(transparent))]
pub struct Properties(pub BTreeMap<String, Property>);

/// A value in [`Properties`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Property {
    /// A boolean.
    Bool(bool),
    /// An integer.
    Int(i32),
    /// A floating-point number.
    Float(f32),
    /// Text.
    Text(String),
    /// A colour.
    Color(Color),
    /// A file, as an asset path.
    File(String),
    /// The [`id`](crate::MapObject::id) of an object, or 0 for none.
    Object(u32),
    /// A list of values.
    List(Vec<Property>),
    /// An instance of a custom class: the class's name, and the members that were set.
    Class(String, Properties),
    /// A position in the map.
    Point(Vec2),
    /// A tile of the map.
    Tile(Tile),
}

impl Property {
    fn translate(&mut self, by: Vec2) {
        match self {
            Self::Point(position) => *position += by,
            Self::List(items) => items.iter_mut().for_each(|item| item.translate(by)),
            _ => {}
        }
    }
}

impl Properties {
    /// The value with this name, of any type.
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.0.get(name)
    }

    /// Adds or replaces a value.
    pub fn set(&mut self, name: impl Into<String>, value: Property) {
        self.0.insert(name.into(), value);
    }

    /// Whether there is a `Bool` of this name that is true.
    pub fn flag(&self, name: &str) -> bool {
        self.get(name) == Some(&Property::Bool(true))
    }

    /// The value of a `Float` or `Int` property.
    pub fn number(&self, name: &str) -> Option<f32> {
        match *self.get(name)? {
            Property::Float(number) => Some(number),
            Property::Int(number) => Some(number as f32),
            _ => None,
        }
    }

    /// The value of a `Text` or `File` property.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            Property::Text(text) | Property::File(text) => Some(text),
            _ => None,
        }
    }

    /// Moves every point.
    pub(super) fn translate(&mut self, by: Vec2) {
        self.0.values_mut().for_each(|value| value.translate(by));
    }
}
