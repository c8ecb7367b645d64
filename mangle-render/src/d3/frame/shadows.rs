//! Fits shadow maps to a view.

use std::ops::Range;

use mangle_core::glam::camera::rh::proj::opengl;
use mangle_core::prelude::*;

use super::View3d;
use super::culling::Frustum;
use crate::d3::camera::Projection;
use crate::d3::lights::Shadows;

pub(crate) const MAX_CASCADES: u32 = 4;

/// One cascade of one light, for one view.
#[derive(Clone, Debug)]
pub(crate) struct ShadowPass {
    /// The index in `Lighting::directional`.
    pub(crate) light: usize,
    /// An orthographic projection that contains all casters, so depth needs no clamping.
    pub(crate) world_to_clip: Mat4,
    pub(crate) resolution: u32,
    /// The width of a texel, in metres.
    pub(crate) texel_size: f32,
    /// The distance between the depth values 0 and 1, in metres.
    pub(crate) depth_range: f32,
    /// A range of the frame's draw calls, which may be empty.
    pub(crate) draw_calls: Range<u32>,
}

pub(super) fn clamped(shadows: Shadows) -> Option<Shadows> {
    (shadows.distance > 0.0).then_some(Shadows {
        distance: shadows.distance,
        softness: if shadows.softness > 0.0 { shadows.softness.min(16.0) } else { 0.0 },
        resolution: shadows.resolution.clamp(16, 4096),
        cascades: shadows.cascades.clamp(1, MAX_CASCADES),
    })
}

/// The range of view depths that each cascade covers, near to far.
pub(super) fn slices(view: &View3d, shadows: Shadows) -> impl Iterator<Item = Range<f32>> + use<> {
    /// In perspective, the ratio of each cascade's far depth to the previous cascade's.
    const GROWTH: f32 = 3.0;
    let (near, far) = (view.camera.near, view.camera.far.min(shadows.distance));
    let is_perspective = matches!(view.camera.projection, Projection::Perspective { .. });
    let count = if near < far { shadows.cascades } else { 0 };
    let end = move |index: u32| {
        let share = match index {
            0 => 0.0,
            _ if is_perspective => GROWTH.powi(index as i32 - count as i32),
            _ => index as f32 / count as f32,
        };
        near + (far - near) * share
    };
    (0..count).map(move |index| end(index)..end(index + 1))
}

/// A shadow map that covers the bounding sphere of a slice of the view. It moves in whole texels,
/// so that shadow edges don't shimmer as the camera turns and moves.
pub(super) struct Cascade {
    to_light: Mat3,
    /// In the light's space, which looks along −z.
    center: Vec3,
    /// Half the side of the covered square, in metres.
    half_side: f32,
    resolution: u32,
}

impl Cascade {
    pub(super) fn fit(
        view: &View3d,
        Range { start: near, end: far }: Range<f32>,
        direction: Vec3,
        shadows: Shadows,
    ) -> Option<Self> {
        let [near_radius_squared, far_radius_squared] =
            [near, far].map(|depth| view.half_size(depth).length_squared());
        let middle = ((near + far + (far_radius_squared - near_radius_squared) / (far - near))
            / 2.0)
            .min(far);
        let radius = ((far - middle).powi(2) + far_radius_squared).sqrt();

        // Leave a margin around the sphere for the blur and for texel snapping.
        let side = shadows.resolution as f32;
        let margin = (shadows.softness.ceil() + 2.0).min(side / 4.0);
        let texel_size = 2.0 * radius / (side - 2.0 * margin);

        let right = direction.any_orthonormal_vector();
        let to_light = Mat3::from_cols(right, right.cross(direction), -direction).transpose();
        let center =
            (to_light * (view.eye + view.forward() * middle) / texel_size).round() * texel_size;
        let (half_side, resolution) = (texel_size * side / 2.0, shadows.resolution);
        let cascade = Self { to_light, center, half_side, resolution };
        cascade.project(f32::INFINITY).0.is_finite().then_some(cascade)
    }

    /// The volume in which an object can cast a shadow onto this cascade.
    pub(super) fn casters(&self) -> Frustum {
        Frustum::without_near(self.project(f32::INFINITY).0)
    }

    /// Whether the near plane can be pulled back to `nearest`, a position along the light's
    /// direction, and keep enough depth precision.
    pub(super) fn is_close_to(&self, nearest: f32) -> bool {
        nearest > -self.center.z - 4.0 * self.half_side
    }

    /// The pass that draws this cascade. `nearest` is the position of the first caster along the
    /// light's direction.
    pub(super) fn pass(self, light: usize, nearest: f32, draw_calls: Range<u32>) -> ShadowPass {
        let (world_to_clip, depth_range) = self.project(nearest);
        let Self { resolution, half_side, .. } = self;
        let texel_size = 2.0 * half_side / resolution as f32;
        ShadowPass { light, world_to_clip, resolution, texel_size, depth_range, draw_calls }
    }

    /// Returns the world-to-clip matrix, and the distance from its near plane to its far plane.
    fn project(&self, nearest: f32) -> (Mat4, f32) {
        let (min, max) = (self.center - self.half_side, self.center + self.half_side);
        let (near, far) = ((nearest - self.half_side / 64.0).min(-max.z), -min.z);
        let to_clip = opengl::orthographic(min.x, max.x, min.y, max.y, near, far);
        (to_clip * Mat4::from_mat3(self.to_light), far - near)
    }
}
