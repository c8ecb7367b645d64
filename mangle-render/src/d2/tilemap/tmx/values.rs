//! Colours, points, flips and properties, from Tiled's form to ours.

use mangle_assets::Asset;
use mangle_core::prelude::*;
use tiled::PropertyValue;

use crate::base::color::Color;
use crate::base::image::Image;
use crate::d2::tilemap::{Flip, Properties, Property};

pub(super) fn color(tiled::Color { alpha, red, green, blue }: tiled::Color) -> Color {
    Color::hex(u32::from_be_bytes([0, red, green, blue])).with_alpha(f32::from(alpha) / 255.0)
}

/// Tiled's y grows downwards.
pub(super) fn point(x: f32, y: f32) -> Vec2 {
    vec2(x, 0.0 - y)
}

pub(super) fn flip(horizontal: bool, vertical: bool, diagonal: bool) -> Flip {
    Flip::ALL[usize::from(horizontal) | usize::from(vertical) << 1 | usize::from(diagonal) << 2]
}

pub(super) fn image(image: &tiled::Image) -> Asset<Image> {
    image.source.to_string_lossy().into_owned().into()
}

pub(super) fn properties(all: &tiled::Properties) -> Properties {
    Properties(all.iter().map(|(name, value)| (name.clone(), property(value))).collect())
}

fn property(value: &PropertyValue) -> Property {
    match value {
        PropertyValue::BoolValue(flag) => Property::Bool(*flag),
        PropertyValue::FloatValue(number) => Property::Float(*number),
        PropertyValue::IntValue(number) => Property::Int(*number),
        PropertyValue::ColorValue(value) => Property::Color(color(*value)),
        PropertyValue::StringValue(text) => Property::Text(text.clone()),
        PropertyValue::FileValue(path) => Property::File(path.clone()),
        PropertyValue::ObjectValue(id) => Property::Object(*id),
        PropertyValue::ListValue(items) => Property::List(items.iter().map(property).collect()),
        PropertyValue::ClassValue { property_type, properties: members } => {
            Property::Class(property_type.clone(), properties(members))
        }
    }
}
