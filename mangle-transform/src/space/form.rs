//! How a transform is written in scenes and saves.

use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::transform::Link;
use crate::{Inherit, Placement3d, Transform3d};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Transform3d", default, deny_unknown_fields)]
pub(crate) struct Form {
    position: Vec3,
    rotation: Rotation,
    scale: Vec3,
    inherits: Inherit,
    /// Systems can see it before the plugin looks again, so a save must hold it.
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<Placement3d>,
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

impl Default for Form {
    fn default() -> Self {
        Transform3d::IDENTITY.into()
    }
}

impl From<Transform3d> for Form {
    fn from(Transform3d { position, rotation, scale, inherits, link, owner }: Transform3d) -> Self {
        let rotation = Rotation::Quat(rotation.x, rotation.y, rotation.z, rotation.w);
        Self { position, rotation, scale, inherits, owner: link.is_part.then_some(owner) }
    }
}

impl From<Form> for Transform3d {
    fn from(Form { position, rotation, scale, inherits, owner }: Form) -> Self {
        let (link, owner) =
            (Link { is_part: owner.is_some(), ..Link::FREE }, owner.unwrap_or_default());
        Self { position, rotation: rotation.into(), scale, inherits, link, owner }
    }
}
