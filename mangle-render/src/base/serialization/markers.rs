//! Anchors and `Hidden`, which are written as names.

use mangle_core::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::geometry::Anchor;
use crate::d2::drawables::Hidden;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename = "Anchor")]
enum Point {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
    At(f32, f32),
}

impl Point {
    const NAMED: [Self; 9] = [
        Self::Center,
        Self::TopLeft,
        Self::Top,
        Self::TopRight,
        Self::Left,
        Self::Right,
        Self::BottomLeft,
        Self::Bottom,
        Self::BottomRight,
    ];

    fn anchor(self) -> Anchor {
        match self {
            Self::TopLeft => Anchor::TOP_LEFT,
            Self::Top => Anchor::TOP,
            Self::TopRight => Anchor::TOP_RIGHT,
            Self::Left => Anchor::LEFT,
            Self::Center => Anchor::CENTER,
            Self::Right => Anchor::RIGHT,
            Self::BottomLeft => Anchor::BOTTOM_LEFT,
            Self::Bottom => Anchor::BOTTOM,
            Self::BottomRight => Anchor::BOTTOM_RIGHT,
            Self::At(x, y) => Anchor(vec2(x, y)),
        }
    }
}

impl Serialize for Anchor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bits = |anchor: Self| anchor.0.to_array().map(f32::to_bits);
        let named = Point::NAMED.into_iter().find(|point| bits(point.anchor()) == bits(*self));
        named.unwrap_or(Point::At(self.0.x, self.0.y)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Anchor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Point::deserialize(deserializer).map(Point::anchor)
    }
}

/// As a unit struct, `Some(Hidden)` would be `null` in JSON, and come back as `None`.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Hidden")]
enum Marker {
    Hidden,
}

impl Serialize for Hidden {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Marker::Hidden.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Hidden {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Marker::deserialize(deserializer).map(|Marker::Hidden| Self)
    }
}
