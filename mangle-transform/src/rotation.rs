//! A `Quat` in scenes and saves, spelt as the rotation of a [`Transform3d`] is.
//!
//! ```
//! # use mangle_core::prelude::*;
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Mirror {
//!     #[serde(with = "mangle_transform::rotation")]
//!     tilt: Quat,
//! }
//! let value = mangle_core::Value::of(&Mirror { tilt: Quat::IDENTITY }).unwrap();
//! assert!(value.to_string().contains("Quat("));
//! ```

use mangle_core::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Transform3d;

/// Writes `Quat(x, y, z, w)`, which loses nothing.
pub fn serialize<S: Serializer>(rotation: &Quat, serializer: S) -> Result<S::Ok, S::Error> {
    Rotation::Quat(rotation.x, rotation.y, rotation.z, rotation.w).serialize(serializer)
}

/// Reads that, or `Degrees(..)`, `Radians(..)` or `Facing(..)`.
pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Quat, D::Error> {
    Rotation::deserialize(deserializer).map(Quat::from)
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
enum Rotation {
    Degrees {
        #[serde(default)]
        yaw: f32,
        #[serde(default)]
        pitch: f32,
        #[serde(default)]
        roll: f32,
    },
    Radians {
        #[serde(default)]
        yaw: f32,
        #[serde(default)]
        pitch: f32,
        #[serde(default)]
        roll: f32,
    },
    Facing(f32, f32, f32),
    Quat(f32, f32, f32, f32),
}

impl From<Rotation> for Quat {
    fn from(rotation: Rotation) -> Self {
        let euler =
            |[yaw, pitch, roll]: [f32; 3]| Self::from_euler(EulerRot::YXZ, yaw, pitch, roll);
        match rotation {
            Rotation::Quat(x, y, z, w) => Self::from_xyzw(x, y, z, w),
            Rotation::Degrees { yaw, pitch, roll } => {
                euler([yaw, pitch, roll].map(f32::to_radians))
            }
            Rotation::Radians { yaw, pitch, roll } => euler([yaw, pitch, roll]),
            Rotation::Facing(x, y, z) => {
                Transform3d::IDENTITY.looking_at(vec3(x, y, z), Vec3::Y).rotation
            }
        }
    }
}
