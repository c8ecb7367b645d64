//! Draws a frame's 3D. For each camera: the shadow maps, then the scene in linear light, then
//! post-processing into the camera's part of the screen or of an image.

mod camera_images;
mod draw_context;
mod images;
mod panorama;
mod post_process;
mod programs;
mod shadows;
mod targets;
mod uniforms;
mod uploads;

use mangle_core::prelude::*;

use self::draw_context::DrawContext;
use self::panorama::PanoramaMaps;
pub(crate) use self::programs::MeshVariant;
use self::programs::{DATA_TEXTURE_WIDTH, Features, Programs, Shader};
use self::shadows::ShadowMaps;
use self::targets::{CameraTargets, TargetPool};
use self::uniforms::{LightsBlock, ViewBlock};
use self::uploads::Uploads;
use super::frame::{Instance, MatrixRows, View3d};
use crate::canvas::atlas::AtlasSlot;
use crate::canvas::{Canvas, FrameStats};
use crate::d2::passes::Passes2d;
use crate::gpu::{
    DataTexture, Depth, Framebuffer, Gl, GpuResult, RasterState, TextureUnit, VertexArray,
};

pub(crate) struct Passes3d {
    uploads: Uploads,
    programs: Programs,
    instances: DataTexture<Instance>,
    indices: DataTexture<u32>,
    joints: DataTexture<MatrixRows>,
    morph_weights: DataTexture<f32>,
    /// Has no attributes: `fullscreen.vert` works from the vertex number alone.
    fullscreen: VertexArray,
    shadow_maps: ShadowMaps,
    panorama_maps: PanoramaMaps,
    target_pool: TargetPool,
    /// The frame whose images cameras have drawn, which a screenshot must not draw again.
    drawn_frame: Option<u64>,
}

impl Passes3d {
    pub(crate) fn new(gl: Gl<'_>) -> GpuResult<Self> {
        Ok(Self {
            uploads: Uploads::default(),
            programs: Programs::new(gl)?,
            instances: DataTexture::new(TextureUnit::Instances, DATA_TEXTURE_WIDTH),
            indices: DataTexture::new(TextureUnit::InstanceIndices, DATA_TEXTURE_WIDTH),
            joints: DataTexture::new(TextureUnit::Joints, DATA_TEXTURE_WIDTH),
            morph_weights: DataTexture::new(TextureUnit::MorphWeights, DATA_TEXTURE_WIDTH),
            fullscreen: VertexArray::new(gl, &[])?,
            shadow_maps: ShadowMaps::default(),
            panorama_maps: PanoramaMaps::default(),
            target_pool: TargetPool::default(),
            drawn_frame: None,
        })
    }

    /// Draws the canvas's finished 3D frame on `output`, and adds its figures to `stats`.
    pub(crate) fn draw(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        output: Framebuffer,
        stats: &mut FrameStats,
        passes_2d: &mut Passes2d,
    ) -> GpuResult {
        let frame = &canvas.frame_3d;
        self.instances.write(gl, &frame.mesh_list.instances)?;
        self.indices.write(gl, &frame.indices)?;
        self.joints.write(gl, &frame.mesh_list.joints)?;
        self.morph_weights.write(gl, &frame.mesh_list.morph_weights)?;
        let Self { uploads, programs, fullscreen, shadow_maps, target_pool, .. } = self;
        uploads.begin_frame(gl);
        uploads.uploaded_this_frame += usize::from(self.panorama_maps.update(gl, frame)?);
        shadow_maps.resize(gl, frame)?;
        target_pool.free_unused(gl);

        let context =
            &mut DrawContext { gl, canvas, frame, passes_2d, uploads, programs, fullscreen, stats };
        camera_images::refresh(context, |_| true)?;
        let is_new = self.drawn_frame.replace(canvas.cameras.frame) != Some(canvas.cameras.frame);
        for view in frame.image_views.iter().filter(|_| is_new) {
            let Some(slot) = &view.image else { continue };
            let [min, max] = [view.area.min, view.area.max].map(|it| it.round().as_ivec2());
            // An image's top row comes first.
            let (corner, size) = (ivec2(min.x, i32::from(slot.region.height) - max.y), max - min);
            if size.min_element() <= 0 {
                continue;
            }
            let targets = draw_view(context, shadow_maps, target_pool, view, size)?;
            let image = context.passes_2d.begin_image(gl, slot)?;
            post_process::run(context, targets, view, image, corner, view.camera.background)?;
            let passes = canvas.shaders.passes(view.passes);
            context.stats.draw_calls +=
                context.passes_2d.finish_image(gl, canvas, passes, image, (corner, size), slot)?;
            let place = |it: &AtlasSlot| (it.texture, it.page, it.region.x, it.region.y);
            camera_images::refresh(context, |other| place(other) == place(slot))?;
        }
        for (index, view) in frame.views.iter().enumerate() {
            let (corner, size) = canvas.viewport.pixel_rect(view.area);
            if size.min_element() <= 0 {
                continue;
            }
            let targets = draw_view(context, shadow_maps, target_pool, view, size)?;
            let overlaps = |lower: &View3d| lower.area.overlaps(view.area);
            let is_lowest = !frame.views[..index].iter().any(overlaps);
            let background = view.camera.background.or(is_lowest.then(|| canvas.background()));
            post_process::run(context, targets, view, output, corner, background)?;
            let passes = canvas.shaders.passes(view.passes);
            context.stats.draw_calls +=
                context.passes_2d.post_process(gl, canvas, passes, output, view.area)?;
        }
        (stats.meshes, stats.triangles) = frame.count_visible();
        stats.uploads = uploads.uploaded_this_frame;
        stats.textures += uploads.images.len();
        Ok(())
    }
}

/// Draws a view's shadows, reflection and scene. Returns the targets that hold the scene's light.
fn draw_view<'a>(
    context: &mut DrawContext<'_>,
    shadow_maps: &ShadowMaps,
    target_pool: &'a mut TargetPool,
    view: &View3d,
    size: IVec2,
) -> GpuResult<&'a mut CameraTargets> {
    let DrawContext { gl, frame, .. } = *context;
    shadow_maps.draw(context, view)?;
    let (block, lights) = LightsBlock::new(frame, view, shadow_maps.side);
    context.programs.lights_buffer.write(gl, &block);

    let targets = target_pool.get(gl, size.as_uvec2(), view.camera.antialiasing)?;
    if let Some(reflection) = view.reflection {
        // Drawn on the camera's own targets, so that the reflection is antialiased too.
        draw_scene(context, targets, &frame.reflections[reflection].view, lights)?;
        targets.copy_to_reflection_map(gl)?;
    }
    draw_scene(context, targets, view, lights)?;
    targets.resolve(gl);
    Ok(targets)
}

/// Draws the opaque meshes, the sky, and then the transparent meshes and water from back to front.
/// `lights` says which kinds of light the view has.
fn draw_scene(
    context: &mut DrawContext<'_>,
    targets: &mut CameraTargets,
    view: &View3d,
    lights: Features,
) -> GpuResult {
    let DrawContext { gl, frame, .. } = *context;
    targets.geometry_target().bind(gl);
    gl.clear_color_and_depth();
    context.programs.view_buffer.write(gl, &ViewBlock::new(view, targets.scene.size(), frame.time));
    for meshes in context.meshes(&view.opaque) {
        context.draw_standard(meshes, lights)?;
    }
    let backdrop = Features::SKY.when(frame.lighting.sky.is_some())
        | Features::PANORAMA.when(frame.lighting.shows_panorama())
        | Features::FOG.when(frame.lighting.fog.is_some());
    if backdrop != Features::NONE {
        // The sky lies on the far plane, so the depth test keeps it behind the opaque meshes.
        RasterState { depth: Depth::Test, ..RasterState::OVERWRITE }.apply(gl);
        context.draw_fullscreen(Shader::Sky, backdrop, |_| {})?;
    }
    for meshes @ (batch, _) in context.meshes(&view.transparent) {
        match &batch.surface.water {
            None => context.draw_standard(meshes, lights)?,
            Some(_) if view.is_reflection => {}
            Some(water) => {
                targets.copy_to_refraction_map(gl)?;
                let plane = view.reflection.map(|index| frame.reflections[index].plane);
                let features = lights | Features::NORMALS | Features::BLENDED;
                context.draw_meshes(meshes, Shader::Water, features, |program| {
                    program.set(gl, "waves[0]", water.waves(frame.time).as_slice());
                    program.set(gl, "lengths", vec3(water.clarity, water.shore, water.wavelength));
                    program.set(gl, "reflection_plane", plane.map_or(Vec4::W, |it| it.equation));
                    program.set(gl, "plane_tolerance", plane.map_or(0.0, |it| it.tolerance));
                })?;
            }
        }
    }
    Ok(())
}
