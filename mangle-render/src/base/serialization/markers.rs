//! An anchor is written by name, such as `TopLeft`, or as `At(x, y)`.

use mangle_core::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::Anchor;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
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

const NAMED: [(Point, Anchor); 9] = [
    (Point::TopLeft, Anchor::TOP_LEFT),
    (Point::Top, Anchor::TOP),
    (Point::TopRight, Anchor::TOP_RIGHT),
    (Point::Left, Anchor::LEFT),
    (Point::Center, Anchor::CENTER),
    (Point::Right, Anchor::RIGHT),
    (Point::BottomLeft, Anchor::BOTTOM_LEFT),
    (Point::Bottom, Anchor::BOTTOM),
    (Point::BottomRight, Anchor::BOTTOM_RIGHT),
];

impl Serialize for Anchor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bits = |anchor: Self| anchor.0.to_array().map(f32::to_bits);
        let named = NAMED.into_iter().find(|&(_, anchor)| bits(anchor) == bits(*self));
        named.map_or(Point::At(self.0.x, self.0.y), |(point, _)| point).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Anchor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match Point::deserialize(deserializer)? {
            Point::At(x, y) => Self(vec2(x, y)),
            name => NAMED.iter().find(|(point, _)| *point == name).expect("NAMED is complete").1,
        })
    }
}
