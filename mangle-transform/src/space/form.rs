//! How a transform is written in scenes and saves.

use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::transform::Link;
use crate::{Inherit, Placement3d, Transform3d};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Transform3d", default, deny_unknown_fields)]
pub(crate) struct Form {
    position: Vec3,
    #[serde(with = "crate::rotation")]
    rotation: Quat,
    scale: Vec3,
    inherits: Inherit,
    /// Systems can see it before the plugin looks again, so a save must hold it.
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<Placement3d>,
}

impl Default for Form {
    fn default() -> Self {
        Transform3d::IDENTITY.into()
    }
}

impl From<Transform3d> for Form {
    fn from(Transform3d { position, rotation, scale, inherits, link, owner }: Transform3d) -> Self {
        Self { position, rotation, scale, inherits, owner: link.is_part.then_some(owner) }
    }
}

impl From<Form> for Transform3d {
    fn from(Form { position, rotation, scale, inherits, owner }: Form) -> Self {
        let (link, owner) =
            (Link { is_part: owner.is_some(), ..Link::FREE }, owner.unwrap_or_default());
        Self { position, rotation, scale, inherits, link, owner }
    }
}
