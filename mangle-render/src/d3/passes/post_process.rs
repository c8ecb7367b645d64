//! Turns a scene's linear light into screen colours: bloom, exposure, tone mapping, sRGB and FXAA.

use mangle_core::prelude::*;

use super::draw_context::DrawContext;
use super::programs::{Features, Shader};
use super::targets::CameraTargets;
use crate::base::color::Color;
use crate::d3::camera::{Camera3d, ToneMapping};
use crate::gpu::{Framebuffer, Gl, GpuResult, Program, RasterState, RenderTarget, TextureUnit};

/// Bloom halves the picture until it is about this many pixels high, so that a halo covers the same
/// fraction of the picture at any resolution.
const MIN_BLOOM_HEIGHT: u32 = 8;
/// The weight of the smaller, blurrier level when a bloom level is blended into the next larger.
const BLOOM_SPREAD: f32 = 0.65;

/// Where a camera's finished picture goes.
pub(super) struct Destination {
    pub(super) framebuffer: Framebuffer,
    /// The picture's bottom left, in pixels.
    pub(super) corner: IVec2,
    /// With no background, the picture is blended over what the framebuffer holds.
    pub(super) background: Option<Color>,
}

pub(super) fn run(
    gl: Gl<'_>,
    context: &mut DrawContext,
    targets: &mut CameraTargets,
    camera: &Camera3d,
    Destination { framebuffer, corner, background }: Destination,
) -> GpuResult {
    let has_bloom = camera.bloom > 0.0;
    if has_bloom {
        bloom(gl, context, targets, camera.exposure)?;
        targets.bloom_levels[0].bind_color(gl, TextureUnit::BloomMap);
    }
    let bind_destination = || {
        framebuffer.bind(gl);
        gl.set_viewport(corner, targets.scene.size().as_ivec2());
        RasterState { blends: background.is_none(), ..RasterState::OVERWRITE }
    };
    let state = targets.fxaa_input.as_ref().map_or_else(bind_destination, |target| {
        target.bind(gl);
        RasterState::OVERWRITE
    });
    let features = Features::BLOOM.when(has_bloom)
        | Features::MULTISAMPLED.when(targets.multisampled.is_some())
        | Features::ACES.when(camera.tone_mapping == ToneMapping::Aces);
    context.draw_fullscreen(gl, Shader::ToneMap, features, state, |program| {
        set_source(gl, program, &targets.scene);
        program.set(gl, "exposure", camera.exposure);
        program.set(gl, "bloom", camera.bloom);
        let background = background.map(|color| color.with_alpha(1.0).to_linear());
        program.set(gl, "background", background.unwrap_or(Vec4::ZERO));
    })?;
    let Some(fxaa_input) = &targets.fxaa_input else { return Ok(()) };
    context.draw_fullscreen(gl, Shader::Fxaa, Features::NONE, bind_destination(), |program| {
        set_source(gl, program, fxaa_input);
    })
}

/// Blurs the light that is brighter than white: downsamples it through the bloom levels, and
/// upsamples it back into the first.
fn bloom(
    gl: Gl<'_>,
    context: &mut DrawContext,
    targets: &mut CameraTargets,
    exposure: f32,
) -> GpuResult {
    let CameraTargets { scene, bloom_levels: levels, format, .. } = targets;
    let mut size = levels.last().unwrap_or(scene).size();
    while levels.is_empty() || size.y >= 2 * MIN_BLOOM_HEIGHT {
        size = (size + 1) / 2;
        levels.push(RenderTarget::new(gl, size, *format, false)?);
    }
    let (mut source, mut features, state) = (&*scene, Features::THRESHOLD, RasterState::OVERWRITE);
    for level in &*levels {
        level.bind(gl);
        context.draw_fullscreen(gl, Shader::BloomDown, features, state, |program| {
            set_source(gl, program, source);
            program.set(gl, "exposure", exposure);
        })?;
        (source, features) = (level, Features::NONE);
    }
    let state = RasterState { blends: true, ..state };
    for [larger, smaller] in levels.array_windows().rev() {
        larger.bind(gl);
        context.draw_fullscreen(gl, Shader::BloomUp, Features::NONE, state, |program| {
            set_source(gl, program, smaller);
            program.set(gl, "weight", BLOOM_SPREAD);
        })?;
    }
    Ok(())
}

fn set_source(gl: Gl<'_>, program: &Program, source: &RenderTarget) {
    source.bind_color(gl, TextureUnit::Source);
    program.set(gl, "texel_size", source.size().as_vec2().recip());
}
