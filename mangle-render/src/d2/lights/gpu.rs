//! Draws the light maps.

use std::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::shadows::{RAYS, RayCaster};
use super::{Light2d, Lighting};
use crate::d2::passes::scratch::ScratchTargets;
use crate::gpu::{
    DataTexture, Gl, GpuResult, Primitive, Program, RasterState, TextureUnit, VertexArray,
    get_or_create,
};

const SOURCES: [&str; 2] = [include_str!("light.vert"), include_str!("light.frag")];
pub(crate) const LIT_QUAD: &str = include_str!("lit.frag");
const LIGHTS_PER_ROW: usize = 512;
/// The height of a texture that every driver supports.
const MAX_SHADOWED_LIGHTS: usize = 2048;

/// Laid out as `light.vert` reads it: four texels.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LightData {
    x_y_radius_softness: [f32; 4],
    color: [f32; 3],
    /// The light's row of reaches, or a negative number if nothing blocks the light.
    row: f32,
    /// The cone's axis, and the cosines of the angles where its fading ends and starts.
    cone: [f32; 4],
    /// The least of the reaches.
    nearest: f32,
    has_shadows: u32,
    padding: [u32; 2],
}

impl LightData {
    /// Returns `None` for a light that has no effect or has a NaN.
    pub(super) fn new(light: &Light2d, at: Placement2d) -> Option<Self> {
        let scale = at.x_axis.length().max(at.y_axis.length());
        let place =
            Vec4::from((at.position, light.radius * scale, light.softness.max(0.0) * scale));
        let color = light.color.to_vec4().xyz() * light.color.a * light.intensity;
        let edges = match light.cone / 2.0 {
            _ if light.cone >= TAU => vec2(-3.0, -2.0),
            half => vec2(half.min(PI).cos(), (half * 2.0 / 3.0).cos() + 1e-6),
        };
        let is_on = place.z > 0.0 && light.cone > 0.0 && color.max_element() > 0.0;
        (is_on && place.is_finite() && color.is_finite()).then(|| Self {
            x_y_radius_softness: place.into(),
            color: color.max(Vec3::ZERO).into(),
            row: -1.0,
            cone: Vec4::from((at.x_axis.normalize_or(Vec2::X), edges)).into(),
            has_shadows: light.shadows.into(),
            ..Self::zeroed()
        })
    }

    pub(super) fn position_and_radius(&self) -> (Vec2, f32) {
        let [x, y, radius, _] = self.x_y_radius_softness;
        (vec2(x, y), radius)
    }
}

/// A trait, so that only a game that has a light links the implementation.
pub(crate) trait LightPass {
    /// The end of the quad shader.
    fn quad_source(&self) -> &'static str {
        LIT_QUAD
    }

    fn begin_frame(&mut self, gl: Gl<'_>, lighting: &Lighting) -> GpuResult;

    /// Draws and binds the maps for a framebuffer of this size. Returns the number of draw calls.
    fn draw(
        &mut self,
        gl: Gl<'_>,
        lighting: &Lighting,
        size: UVec2,
        to_pixels: Affine2,
        quad: &VertexArray,
    ) -> GpuResult<usize>;
}

pub(super) fn new_pass() -> Box<dyn LightPass> {
    Box::new(Pass {
        program: None,
        caster: RayCaster::new(),
        lights: (Vec::new(), DataTexture::new(TextureUnit::Lights2d, 4 * LIGHTS_PER_ROW)),
        reaches: (Vec::new(), DataTexture::new(TextureUnit::LightReaches, RAYS)),
        maps: Default::default(),
    })
}

struct Pass {
    program: Option<Program>,
    caster: RayCaster,
    lights: (Vec<LightData>, DataTexture<LightData>),
    reaches: (Vec<f32>, DataTexture<f32>),
    /// The light's colour, and for normal maps its direction.
    maps: [ScratchTargets; 2],
}

impl LightPass for Pass {
    fn begin_frame(&mut self, gl: Gl<'_>, lighting: &Lighting) -> GpuResult {
        let Self {
            caster, lights: (lights, light_texture), reaches: (reaches, reach_texture), ..
        } = self;
        lights.clone_from(&lighting.lights);
        reaches.clear();
        for light in lights.iter_mut().filter(|light| light.has_shadows != 0) {
            let ((position, radius), row) = (light.position_and_radius(), reaches.len() / RAYS);
            if row < MAX_SHADOWED_LIGHTS
                && let Some(nearest) = caster.cast(&lighting.edges, position, radius, reaches)
            {
                (light.row, light.nearest) = (row as f32, nearest);
            }
        }
        self.maps.iter_mut().for_each(|maps| maps.free_unused(gl));
        light_texture.write(gl, lights)?;
        reach_texture.write(gl, reaches)
    }

    fn draw(
        &mut self,
        gl: Gl<'_>,
        lighting: &Lighting,
        size: UVec2,
        to_pixels: Affine2,
        quad: &VertexArray,
    ) -> GpuResult<usize> {
        let compile = || Program::new(gl, SOURCES, [("LIGHTS_PER_ROW", LIGHTS_PER_ROW)], &[]);
        let program = get_or_create(&mut self.program, compile)?;
        program.bind(gl);
        program.set(gl, "to_pixels", to_pixels);
        program.set(gl, "map_size", size.as_vec2());
        RasterState::BLEND.apply(gl);
        let (count, units) = (
            1 + usize::from(lighting.has_normal_maps),
            [TextureUnit::LightMap, TextureUnit::LightDirections],
        );
        for (index, (maps, unit)) in (0..).zip(self.maps.iter_mut().zip(units)).take(count) {
            let map = maps.bind_cleared(gl, size, None)?;
            program.set(gl, "draws_directions", index);
            quad.draw(gl, Primitive::Triangles, 6, lighting.lights.len());
            // Without normal maps, the colours stand in for the directions, which are never read.
            map.bind_color(gl, TextureUnit::LightDirections);
            map.bind_color(gl, unit);
        }
        Ok(count)
    }
}

#[test]
fn the_light_shader_is_valid_glsl() {
    let mut validator = crate::gpu::validator::Validator::default();
    validator.add(SOURCES, &[("LIGHTS_PER_ROW", LIGHTS_PER_ROW)]);
    assert_eq!(validator.run(), Ok(()));
}
