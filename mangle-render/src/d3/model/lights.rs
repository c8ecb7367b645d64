//! Adds a model's own lights to a frame.

use mangle_core::prelude::*;

use crate::d3::frame::{Cone, Lighting};
use crate::d3::model_file::{Light, LightShape};

/// `node` places the light in the model, and `at` places the model in the world.
pub(super) fn add(
    light: &Light,
    node: Affine3A,
    at: Affine3A,
    scale: f32,
    lighting: &mut Lighting,
) {
    if !(scale > 0.0 && scale.is_finite()) {
        return;
    }
    let (placed, radiance) = (at * node, light.radiance * scale);
    let direction = Vec3::from(-placed.z_axis);
    match light.shape {
        LightShape::Directional => lighting.push_directional(radiance, direction, None),
        LightShape::Point { range, angles } => {
            // The lights grow with the model, so that a scaled model lights itself as before.
            let size = at.matrix3.determinant().abs().cbrt();
            if let Some(cone) = angles.map_or(Some(Cone::EVERYWHERE), |it| Cone::new(direction, it))
            {
                lighting.push_point(
                    radiance * size * size,
                    placed.translation.into(),
                    range * size,
                    cone,
                );
            }
        }
    }
}
