//! The values that a map's maker attaches to its parts.

use std::collections::BTreeMap;

use crate::base::color::Color;

/// Values by name, for the game to read.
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

/// One of [`Properties`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Property {
    /// Yes or no.
    Bool(bool),
    /// A whole number.
    Int(i32),
    /// Any number.
    Float(f32),
    /// Text.
    Text(String),
    /// A colour.
    Color(Color),
    /// A file, as a path among the assets.
    File(String),
    /// The [`id`](crate::MapObject::id) of an object, or 0 for none.
    Object(u32),
    /// Several values.
    List(Vec<Property>),
    /// A class's name, and those of its members that were set.
    Class(String, Properties),
}

impl Properties {
    /// A value of any kind.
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

    /// A `Float` or an `Int`.
    pub fn number(&self, name: &str) -> Option<f32> {
        match *self.get(name)? {
            Property::Float(number) => Some(number),
            Property::Int(number) => Some(number as f32),
            _ => None,
        }
    }

    /// A `Text` or a `File`.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            Property::Text(text) | Property::File(text) => Some(text),
            _ => None,
        }
    }
}
