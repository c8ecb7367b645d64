//! Turns a scene's linear light into screen colours: bloom, exposure, tone mapping, sRGB and FXAA.

use mangle_core::prelude::*;

use super::draw_context::DrawContext;
use super::programs::{Features, Shader};
use super::targets::CameraTargets;
use crate::base::Color;
use crate::d3::camera::ToneMapping;
use crate::d3::frame::View3d;
use crate::gpu::{Framebuffer, Gl, GpuResult, Program, RasterState, RenderTarget, TextureUnit};

/// Bloom halves the picture until it is about this many pixels high, so that a halo covers the same
/// fraction of the picture at any resolution.
const MIN_BLOOM_HEIGHT: u32 = 8;
/// The weight of the smaller, blurrier level when a bloom level is blended into the next larger.
const BLOOM_SPREAD: f32 = 0.65;

/// Draws the picture on `output`, starting at `corner`, and upside down if that is an image. With no
/// `background`, the picture is blended over what the output holds.
pub(super) fn run(
    context: &mut DrawContext<'_>,
    targets: &mut CameraTargets,
    View3d { camera, image, .. }: &View3d,
    output: Framebuffer,
    corner: IVec2,
    background: Option<Color>,
) -> GpuResult {
    let DrawContext { gl, frame, .. } = *context;
    let flip = Features::FLIPPED.when(image.is_some());
    let has_bloom = camera.bloom > 0.0;
    if has_bloom {
        bloom(context, targets, camera.exposure)?;
        targets.bloom_levels[0].bind_color(gl, TextureUnit::BloomMap);
    }
    let bind_output = || {
        output.bind(gl);
        gl.set_viewport(corner, targets.scene.size().as_ivec2());
        RasterState { blends: background.is_none(), ..RasterState::OVERWRITE }.apply(gl);
    };
    if let Some(fxaa_input) = &targets.fxaa_input {
        fxaa_input.bind(gl);
        RasterState::OVERWRITE.apply(gl);
    } else {
        bind_output();
    }
    let features = Features::BLOOM.when(has_bloom)
        | flip.when(targets.fxaa_input.is_none())
        | Features::MULTISAMPLED.when(targets.multisampled.is_some())
        | Features::ACES.when(camera.tone_mapping == ToneMapping::Aces);
    context.draw_fullscreen(Shader::ToneMap, features, |program| {
        set_source(gl, program, &targets.scene);
        program.set(gl, "exposure", camera.exposure);
        program.set(gl, "bloom", camera.bloom);
        program.set(gl, "adds_light", i32::from(frame.adds_light));
        let background = background.map(|color| color.with_alpha(1.0).to_linear());
        program.set(gl, "background", background.unwrap_or(Vec4::ZERO));
    })?;
    let Some(fxaa_input) = &targets.fxaa_input else { return Ok(()) };
    bind_output();
    context.draw_fullscreen(Shader::Fxaa, flip, |it| set_source(gl, it, fxaa_input))
}

/// Blurs the light that is brighter than white: downsamples it through the bloom levels, and
/// upsamples it back into the first.
fn bloom(context: &mut DrawContext<'_>, targets: &mut CameraTargets, exposure: f32) -> GpuResult {
    let gl = context.gl;
    let CameraTargets { scene, bloom_levels: levels, format, .. } = targets;
    let mut size = levels.last().unwrap_or(scene).size();
    while levels.is_empty() || size.y >= 2 * MIN_BLOOM_HEIGHT {
        size = (size + 1) / 2;
        levels.push(RenderTarget::new(gl, size, *format, false)?);
    }
    RasterState::OVERWRITE.apply(gl);
    let (mut source, mut features) = (&*scene, Features::THRESHOLD);
    for level in &*levels {
        level.bind(gl);
        context.draw_fullscreen(Shader::BloomDown, features, |program| {
            set_source(gl, program, source);
            program.set(gl, "exposure", exposure);
        })?;
        (source, features) = (level, Features::NONE);
    }
    RasterState::BLEND.apply(gl);
    for [larger, smaller] in levels.array_windows().rev() {
        larger.bind(gl);
        context.draw_fullscreen(Shader::BloomUp, Features::NONE, |program| {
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
