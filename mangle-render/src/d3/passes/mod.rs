//! Draws a frame's 3D. For each camera: the shadow maps, then the scene in linear light, then
//! post-processing into the camera's part of the screen.

mod draw_context;
mod images;
mod post_process;
mod programs;
mod shadows;
mod targets;
mod uniforms;
mod uploads;
mod water;

use self::draw_context::{DrawContext, Pass};
use self::post_process::Destination;
use self::programs::{Features, Shader};
use self::shadows::ShadowMaps;
use self::targets::{CameraTargets, TargetPool};
use self::uniforms::{LightsBlock, ViewBlock};
use super::frame::{Frame3d, View3d};
use crate::base::color::Color;
use crate::base::viewport::Viewport;
use crate::canvas::FrameStats;
use crate::gpu::{Depth, Framebuffer, Gl, GpuResult, RasterState};

pub(crate) struct Passes3d {
    context: DrawContext,
    shadow_maps: ShadowMaps,
    target_pool: TargetPool,
}

impl Passes3d {
    pub(crate) fn new(gl: Gl<'_>) -> GpuResult<Self> {
        let (shadow_maps, target_pool) = Default::default();
        Ok(Self { context: DrawContext::new(gl)?, shadow_maps, target_pool })
    }

    /// Draws a finished frame on `output`, which is left bound, with no depth test or culling.
    pub(crate) fn draw(
        &mut self,
        gl: Gl<'_>,
        frame: &Frame3d,
        viewport: Viewport,
        background: Color,
        output: Framebuffer,
    ) -> GpuResult {
        let Self { context, shadow_maps, target_pool } = self;
        context.begin_frame(gl, frame)?;
        shadow_maps.resize(gl, frame)?;
        target_pool.free_unused(gl);

        for (index, view) in frame.views.iter().enumerate() {
            let (corner, size) = viewport.pixel_rect(view.area);
            if size.min_element() <= 0 {
                continue;
            }
            shadow_maps.draw(gl, context, frame, view)?;
            let (block, lights) = LightsBlock::new(frame, view, shadow_maps.side());
            context.programs.lights_buffer.write(gl, &block);

            let targets = target_pool.get(gl, size.as_uvec2(), view.camera.antialiasing)?;
            if let Some(reflection) = view.reflection {
                // Drawn on the camera's own targets, so that the reflection is antialiased too.
                draw_scene(
                    gl,
                    context,
                    targets,
                    frame,
                    &frame.reflections[reflection].view,
                    lights,
                )?;
                targets.copy_to_reflection_map(gl)?;
            }
            draw_scene(gl, context, targets, frame, view, lights)?;
            targets.resolve(gl);

            let overlaps = |lower: &View3d| {
                lower.area.min.max(view.area.min).cmplt(lower.area.max.min(view.area.max)).all()
            };
            let is_lowest = !frame.views[..index].iter().any(overlaps);
            let background = view.camera.background.or(is_lowest.then_some(background));
            let destination = Destination { framebuffer: output, corner, background };
            post_process::run(gl, context, targets, &view.camera, destination)?;
        }
        output.bind(gl);
        RasterState::OVERWRITE.apply(gl);
        Ok(())
    }

    /// Adds the figures of the frame that was just drawn.
    pub(crate) fn add_stats(&self, frame: &Frame3d, stats: &mut FrameStats) {
        (stats.meshes, stats.triangles) = frame.count_visible();
        stats.uploads = self.context.uploads.uploaded_this_frame;
        stats.textures += self.context.uploads.texture_count();
        stats.draw_calls += self.context.draw_call_count;
    }
}

/// Draws the opaque meshes, the sky and the transparent meshes. `lights` says which kinds of light
/// the view has.
fn draw_scene(
    gl: Gl<'_>,
    context: &mut DrawContext,
    targets: &mut CameraTargets,
    frame: &Frame3d,
    view: &View3d,
    lights: Features,
) -> GpuResult {
    targets.geometry_target().bind(gl);
    gl.clear_color_and_depth();
    context.programs.view_buffer.write(gl, &ViewBlock::new(view, targets.scene.size(), frame.time));
    context.draw_range(gl, frame, view.opaque.clone(), Pass::Shaded(lights))?;
    if frame.lighting.sky.is_some() {
        // The sky lies on the far plane, so the depth test keeps it behind the opaque meshes.
        let state = RasterState { depth: Depth::Test, ..RasterState::OVERWRITE };
        context.draw_fullscreen(gl, Shader::Sky, Features::NONE, state, |_| {})?;
    }
    water::draw_transparent(gl, context, targets, frame, view, lights)
}
