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
    /// Of the lighting's `directional`.
    pub(crate) light: usize,
    /// Orthographic, to OpenGL's cube. It holds all casters, so nothing needs clamping.
    pub(crate) world_to_clip: Mat4,
    pub(crate) resolution: u32,
    /// How many metres a texel is wide.
    pub(crate) texel_size: f32,
    /// How many metres lie between the depths 0 and 1.
    pub(crate) depth_range: f32,
    /// Of the frame's runs. It may be empty.
    pub(crate) draw_calls: Range<u32>,
}

pub(super) fn within_limits(shadows: Shadows) -> Option<Shadows> {
    (shadows.distance > 0.0).then_some(Shadows {
        distance: shadows.distance,
        softness: if shadows.softness > 0.0 { shadows.softness.min(16.0) } else { 0.0 },
        resolution: shadows.resolution.clamp(16, 4096),
        cascades: shadows.cascades.clamp(1, MAX_CASCADES),
    })
}

/// The ranges of depth that a view's cascades serve, near to far.
pub(super) fn slices(view: &View3d, shadows: Shadows) -> impl Iterator<Item = Range<f32>> + use<> {
    /// How much deeper each cascade reaches than the one before, in perspective.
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

/// A map that covers a ball around a slice of a view, and moves by whole texels. So a shadow's
/// edge stays still while the camera turns and moves.
pub(super) struct Cascade {
    to_light: Mat3,
    /// In the light's space, which looks along −z.
    center: Vec3,
    /// Half its side.
    reach: f32,
    resolution: u32,
}

impl Cascade {
    pub(super) fn fit(
        view: &View3d,
        Range { start: near, end: far }: Range<f32>,
        direction: Vec3,
        shadows: Shadows,
    ) -> Option<Self> {
        let [near_rim, far_rim] = [near, far].map(|depth| view.half_size(depth).length_squared());
        let middle = ((near + far + (far_rim - near_rim) / (far - near)) / 2.0).min(far);
        let radius = ((far - middle).powi(2) + far_rim).sqrt();

        // The blur and the snapping both reach past the ball.
        let side = shadows.resolution as f32;
        let margin = (shadows.softness.ceil() + 2.0).min(side / 4.0);
        let texel_size = 2.0 * radius / (side - 2.0 * margin);

        let right = direction.any_orthonormal_vector();
        let to_light = Mat3::from_cols(right, right.cross(direction), -direction).transpose();
        let center =
            (to_light * (view.eye + view.forward() * middle) / texel_size).round() * texel_size;
        let (reach, resolution) = (texel_size * side / 2.0, shadows.resolution);
        let cascade = Self { to_light, center, reach, resolution };
        cascade.project(f32::INFINITY).0.is_finite().then_some(cascade)
    }

    /// Where something must be to cast a shadow on it.
    pub(super) fn casters(&self) -> Frustum {
        Frustum::without_near(self.project(f32::INFINITY).0)
    }

    /// Whether it can reach back this far along the light's direction, and still be precise.
    pub(super) fn is_close_to(&self, nearest: f32) -> bool {
        nearest > -self.center.z - 4.0 * self.reach
    }

    /// `nearest` is how far along the light's direction the first caster begins.
    pub(super) fn pass(self, light: usize, nearest: f32, draw_calls: Range<u32>) -> ShadowPass {
        let (world_to_clip, depth_range) = self.project(nearest);
        let Self { resolution, reach, .. } = self;
        let texel_size = 2.0 * reach / resolution as f32;
        ShadowPass { light, world_to_clip, resolution, texel_size, depth_range, draw_calls }
    }

    /// The matrix, and how deep it reaches.
    fn project(&self, nearest: f32) -> (Mat4, f32) {
        let (min, max) = (self.center - self.reach, self.center + self.reach);
        let (near, far) = ((nearest - self.reach / 64.0).min(-max.z), -min.z);
        let to_clip = opengl::orthographic(min.x, max.x, min.y, max.y, near, far);
        (to_clip * Mat4::from_mat3(self.to_light), far - near)
    }
}
