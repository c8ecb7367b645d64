//! Things that turn to the camera.

use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use crate::Canvas;

/// A marker: the text or mesh beside it is drawn square to the first camera, with its +z towards
/// that. Its transform isn't changed, so its parts and children don't turn with it.
#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub struct Billboard;

impl Canvas {
    #[inline(always)]
    pub(crate) fn turned(&self, at: Placement3d, billboard: Option<&Billboard>) -> Placement3d {
        match billboard.and(self.space.views.first()) {
            Some(view) => {
                Affine3A::from_scale_rotation_translation(at.scale(), view.rotation, at.position)
                    .into()
            }
            None => at,
        }
    }
}
