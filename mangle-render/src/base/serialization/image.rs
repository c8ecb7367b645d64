//! An image in a row is written as its size, and its pixels as `0xRRGGBBAA`.

use mangle_core::prelude::*;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::Image;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Image", deny_unknown_fields)]
struct Fields {
    size: UVec2,
    pixels: Vec<u32>,
}

impl Serialize for Image {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pixels = self.pixels().iter().copied().map(u32::from_be_bytes).collect();
        Fields { size: self.size(), pixels }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Image {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Fields { size: UVec2 { x, y }, pixels } = Fields::deserialize(deserializer)?;
        let count = pixels.len();
        Self::from_pixels(x, y, pixels.into_iter().map(u32::to_be_bytes).collect()).ok_or_else(
            || Error::custom(format!("an image of {x} by {y} can't have {count} pixels")),
        )
    }
}
