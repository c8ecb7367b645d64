//! An angle is written `Degrees(60)` or `Radians(1.05)`. Saves use radians, which are lossless.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
enum Angle {
    Degrees(f32),
    Radians(f32),
}

pub(crate) fn serialize<S: Serializer>(radians: &f32, serializer: S) -> Result<S::Ok, S::Error> {
    Angle::Radians(*radians).serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    Angle::deserialize(deserializer).map(|angle| match angle {
        Angle::Degrees(degrees) => degrees.to_radians(),
        Angle::Radians(radians) => radians,
    })
}
