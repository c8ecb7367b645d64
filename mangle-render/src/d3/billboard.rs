//! Billboards, which turn to face the camera.

use std::f32::consts::FRAC_PI_2;

use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use crate::canvas::Canvas;

/// A marker that turns everything drawn beside it to face the first camera, for picking too.
///
/// It applies to a text, a mesh, a model or any other [`Draw3d`](crate::Draw3d), whose +z is turned
/// towards the camera. A plane, a terrain and water show their top side instead. The transform
/// isn't changed, so lights, parts and children don't turn.
#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub struct Billboard;

impl Canvas {
    /// Returns `at`, turned to face the camera if there is a billboard. See `Draw3d::faces_up`.
    #[inline(always)]
    pub(crate) fn apply_billboard(
        &self,
        at: Placement3d,
        billboard: Option<&Billboard>,
        faces_up: bool,
    ) -> Placement3d {
        let Some(view) = billboard.and_then(|_| self.frame_3d.all_views().next()) else {
            return at;
        };
        let tilt = if faces_up { Quat::from_rotation_x(FRAC_PI_2) } else { Quat::IDENTITY };
        Affine3A::from_scale_rotation_translation(at.scale(), view.rotation * tilt, at.position)
            .into()
    }
}
