//! From a scene's light to the screen's colours: bloom, exposure, tone mapping and sRGB.

use mangle_core::prelude::*;

use super::draw_context::Painter;
use super::programs::{Features, Shader};
use super::targets::Stage;
use crate::base::color::Color;
use crate::base::error::Error;
use crate::d3::camera::{Camera3d, ToneMapping};
use crate::gpu::{Program, Raster, Screen, Target, Unit};
use crate::renderer::Gl;

/// Bloom halves the picture until it is about this many pixels high, so a halo reaches as far
/// across a large picture as across a small one.
const SMALLEST_HALF: u32 = 8;
/// How much of each level of a halo comes from the wider ones.
const BLOOM_SPREAD: f32 = 0.65;

/// Where a camera's picture goes.
#[derive(Clone, Copy)]
pub(super) struct Outlet {
    pub(super) screen: Screen,
    pub(super) corner: IVec2,
    /// Without one, what is already there shows through.
    pub(super) background: Option<Color>,
}

pub(super) fn develop(
    gl: Gl<'_>,
    painter: &mut Painter,
    stage: &mut Stage,
    camera: &Camera3d,
    Outlet { screen, corner, background }: Outlet,
) -> Result<(), Error> {
    let blooms = camera.bloom > 0.0;
    if blooms {
        spread_light(gl, painter, stage, camera.exposure)?;
        stage.halves[0].color.bind(gl, Unit::BloomMap);
    }
    let onto_screen = || {
        screen.enter(gl, corner, stage.scene.size());
        Raster { blends: background.is_none(), ..Raster::PLAIN }
    };
    let raster = stage.jagged.as_ref().map_or_else(onto_screen, |jagged| {
        jagged.enter(gl);
        Raster::PLAIN
    });
    let features = Features::BLOOM.when(blooms)
        | Features::MULTISAMPLED.when(stage.is_multisampled())
        | Features::ACES.when(camera.tone_mapping == ToneMapping::Aces);
    painter.cover(gl, (Shader::Develop, features), raster, |program| {
        read_from(gl, program, &stage.scene);
        program.set(gl, "exposure", camera.exposure);
        program.set(gl, "bloom", camera.bloom);
        let background = background.map(|color| color.with_alpha(1.0).to_linear());
        program.set(gl, "background", background.unwrap_or(Vec4::ZERO));
    })?;
    let Some(jagged) = &stage.jagged else { return Ok(()) };
    painter.cover(gl, (Shader::SmoothEdges, Features::NONE), onto_screen(), |program| {
        read_from(gl, program, jagged);
    })
}

/// Blurs what is brighter than white, down through the stage's halves and back up to the first.
fn spread_light(
    gl: Gl<'_>,
    painter: &mut Painter,
    stage: &mut Stage,
    exposure: f32,
) -> Result<(), Error> {
    let mut size = stage.halves.last().unwrap_or(&stage.scene).size();
    while stage.halves.is_empty() || size.y >= 2 * SMALLEST_HALF {
        size = (size + 1) / 2;
        stage.halves.push(Target::new(gl, size, stage.format, false)?);
    }
    let (mut source, mut features) = (&stage.scene, Features::FIRST);
    for half in &stage.halves {
        half.enter(gl);
        painter.cover(gl, (Shader::BloomDown, features), Raster::PLAIN, |program| {
            read_from(gl, program, source);
            program.set(gl, "exposure", exposure);
        })?;
        (source, features) = (half, Features::NONE);
    }
    for [larger, smaller] in stage.halves.array_windows().rev() {
        larger.enter(gl);
        let raster = Raster { blends: true, ..Raster::PLAIN };
        painter.cover(gl, (Shader::BloomUp, Features::NONE), raster, |program| {
            read_from(gl, program, smaller);
            program.set(gl, "share", BLOOM_SPREAD);
        })?;
    }
    Ok(())
}

fn read_from(gl: Gl<'_>, program: &Program, source: &Target) {
    source.color.bind(gl, Unit::Source);
    program.set(gl, "texel", source.size().as_vec2().recip());
}
