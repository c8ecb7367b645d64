//! How a transform is written in scenes and saves.

use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::transform::Link;
use crate::{Inherit, Placement2d, Transform2d};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Transform2d", default, deny_unknown_fields)]
pub(crate) struct Form {
    position: Vec2,
    rotation: f32,
    scale: Vec2,
    depth: f32,
    inherits: Inherit,
    /// Systems can see it before the plugin looks again, so a save must hold it.
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<Placement2d>,
}

impl Default for Form {
    fn default() -> Self {
        Transform2d::IDENTITY.into()
    }
}

impl From<Transform2d> for Form {
    fn from(transform: Transform2d) -> Self {
        let Transform2d { position, rotation, scale, depth, inherits, link, owner } = transform;
        Self { position, rotation, scale, depth, inherits, owner: link.is_part.then_some(owner) }
    }
}

impl From<Form> for Transform2d {
    fn from(Form { position, rotation, scale, depth, inherits, owner }: Form) -> Self {
        let (link, owner) =
            (Link { is_part: owner.is_some(), ..Link::FREE }, owner.unwrap_or_default());
        Self { position, rotation, scale, depth, inherits, link, owner }
    }
}
