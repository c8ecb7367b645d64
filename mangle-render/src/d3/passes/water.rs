//! The transparent pass, in which water reads what has been drawn behind it.

use mangle_core::prelude::*;

use super::draw_context::{DrawContext, Pass};
use super::programs::{Features, Shader};
use super::targets::CameraTargets;
use crate::d3::frame::{Frame3d, Shading, View3d};
use crate::gpu::{Gl, GpuResult};

/// Draws a view's transparent meshes and water, back to front. A reflection shows no water.
pub(super) fn draw_transparent(
    gl: Gl<'_>,
    context: &mut DrawContext,
    targets: &mut CameraTargets,
    frame: &Frame3d,
    view: &View3d,
    lights: Features,
) -> GpuResult {
    for index in view.transparent.clone() {
        let call = &frame.draw_calls[index as usize];
        let batch = &frame.mesh_list.batches[call.batch as usize];
        let Shading::Water(water) = &batch.surface.shading else {
            context.draw_range(gl, frame, index..index + 1, Pass::Shaded(lights))?;
            continue;
        };
        if view.is_reflection {
            continue;
        }
        targets.copy_to_refraction_map(gl)?;
        let plane = view.reflection.map(|index| frame.reflections[index].plane);
        let features = lights | Features::NORMALS | Features::BLENDED;
        context.draw_meshes(gl, call, batch, Shader::Water, features, |program| {
            program.set(gl, "waves[0]", water.waves(frame.time).as_slice());
            program.set(gl, "lengths", vec3(water.clarity, water.shore, water.wavelength));
            program.set(gl, "reflection_plane", plane.map_or(Vec4::W, |plane| plane.equation));
            program.set(gl, "plane_tolerance", plane.map_or(0.0, |plane| plane.tolerance));
        })?;
    }
    Ok(())
}
