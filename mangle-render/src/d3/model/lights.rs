//! Adds a model's own lights to a frame.

use mangle_core::prelude::*;

use super::Model;
use crate::d3::frame::{Cone, Frame3d, Point};
use crate::d3::model_file::{Light, LightShape};

/// `node` places the light in the model, and `at` places the model in the world.
pub(super) fn add(light: &Light, node: Affine3A, at: Affine3A, model: &Model, frame: &mut Frame3d) {
    let Model { light_scale: scale, light_shadows: shadows, .. } = *model;
    if !(scale > 0.0 && scale.is_finite()) {
        return;
    }
    let (placed, radiance) = (at * node, light.radiance * scale);
    let direction = Vec3::from(-placed.z_axis);
    match light.shape {
        LightShape::Directional => frame.lighting.push_directional(radiance, direction, shadows),
        LightShape::Point { range, angles } => {
            // The lights grow with the model, so that a scaled model lights itself as before.
            let size = at.matrix3.determinant().abs().cbrt();
            if let Some(cone) = angles.map_or(Some(Cone::EVERYWHERE), |it| Cone::new(direction, it))
            {
                frame.lighting.push_point(Point {
                    position: placed.translation.into(),
                    range: range * size,
                    radiance: radiance * size * size,
                    cone,
                    shadows,
                    row: frame.row,
                });
            }
        }
    }
}
