//! Issues the 3D draw calls, on whichever framebuffer is bound.

use std::ops::Range;

use mangle_core::prelude::*;

use super::images::Encoding;
use super::programs::{Features, MeshVariant, Programs, Shader};
use super::uploads::Uploads;
use crate::canvas::{Canvas, FrameStats};
use crate::d2::passes::Passes2d;
use crate::d3::frame::{Batch, Frame3d, TextureMap};
use crate::d3::material::AlphaMode;
use crate::gpu::{
    Depth, Faces, Gl, GpuResult, Primitive, Program, RasterState, TextureUnit, VertexArray,
};

/// What all the 3D passes of one frame share.
pub(super) struct DrawContext<'a> {
    pub(super) gl: Gl<'a>,
    pub(super) frame: &'a Frame3d,
    pub(super) canvas: &'a Canvas,
    pub(super) passes_2d: &'a mut Passes2d,
    pub(super) uploads: &'a mut Uploads,
    pub(super) programs: &'a mut Programs,
    pub(super) fullscreen: &'a VertexArray,
    pub(super) stats: &'a mut FrameStats,
}

/// The meshes of one draw call: their batch, and their range of [`Frame3d::indices`].
type Meshes<'a> = (&'a Batch, &'a Range<u32>);

/// The shader feature, texture unit and encoding of each of a surface's maps, in order.
const MAPS: [(Features, TextureUnit, Encoding); 5] = [
    (Features::COLOR_MAP, TextureUnit::ColorMap, Encoding::Color),
    (Features::METALLIC_ROUGHNESS_MAP, TextureUnit::MetallicRoughnessMap, Encoding::Linear),
    (Features::NORMAL_MAP, TextureUnit::NormalMap, Encoding::Linear),
    (Features::OCCLUSION_MAP, TextureUnit::OcclusionMap, Encoding::Linear),
    (Features::EMISSIVE_MAP, TextureUnit::EmissiveMap, Encoding::Color),
];

impl<'a> DrawContext<'a> {
    /// The meshes of each draw call in a range of [`Frame3d::draw_calls`].
    pub(super) fn meshes(&self, range: &Range<u32>) -> impl Iterator<Item = Meshes<'a>> + use<'a> {
        let Frame3d { draw_calls, mesh_list, .. } = self.frame;
        let calls = &draw_calls[range.start as usize..range.end as usize];
        calls.iter().map(|call| (&mesh_list.batches[call.batch as usize], &call.indices))
    }

    pub(super) fn draw_depth(&mut self, meshes: Meshes<'_>) -> GpuResult {
        self.draw_meshes(meshes, Shader::Depth, depth_features(meshes.0), |_| {})
    }

    /// `lights` holds the features for the kinds of light that the view has.
    pub(super) fn draw_standard(&mut self, meshes: Meshes<'_>, lights: Features) -> GpuResult {
        /// Filtering can leave an opaque texel's alpha just short of 1.
        const SOLID: f32 = 0.998;
        let (gl, (batch, _)) = (self.gl, meshes);
        if batch.surface.has_solid_parts {
            let features = standard_features(batch, AlphaMode::Mask(SOLID), lights);
            self.draw_meshes(meshes, Shader::Standard, features, |it| {
                it.set(gl, "alpha_cutoff", SOLID)
            })?;
        }
        let features = standard_features(batch, batch.surface.alpha, lights);
        self.draw_meshes(meshes, Shader::Standard, features, |_| {})
    }

    /// Draws with a shader that uses `mesh.vert`. `set_uniforms` sets the uniforms that only this
    /// shader has.
    pub(super) fn draw_meshes(
        &mut self,
        (batch @ Batch { geometry, surface, is_mirrored, .. }, indices): Meshes<'_>,
        shader: Shader,
        features: Features,
        set_uniforms: impl FnOnce(&Program),
    ) -> GpuResult {
        let gl = self.gl;
        let uses_map_alpha = surface.alpha != AlphaMode::Opaque && !surface.ignores_map_alpha;
        for (map, (feature, unit, encoding)) in surface.maps.iter().zip(MAPS) {
            if let Some(map) = map.as_ref().filter(|_| features.contains(feature)) {
                let encoding = match feature {
                    Features::COLOR_MAP if uses_map_alpha => Encoding::Premultiplied,
                    Features::METALLIC_ROUGHNESS_MAP if surface.specular.is_some() => {
                        Encoding::Color
                    }
                    _ => encoding,
                };
                self.uploads.bind_map(gl, map, encoding, unit)?;
            }
        }
        let is_shaded = batch.style.shader != 0 && shader != Shader::Water;
        let program = match self.passes_2d.shader_programs().filter(|_| is_shaded) {
            Some(shaders) => {
                let (variant, buffers) = (MeshVariant(shader, features), self.programs.buffers());
                shaders.bind_mesh(gl, self.canvas, batch.style.shader, variant, &buffers)?
            }
            None => self.programs.bind(gl, shader, features)?,
        };
        program.set(gl, "first_index", indices.start as i32);
        if surface.maps.iter().any(Option::is_some) {
            let rows = |map| uv_rows(map, !geometry.second_uvs.is_empty());
            let all = surface.maps.each_ref().map(|map| map.as_ref().map(rows).unwrap_or_default());
            program.set(gl, "uv_transforms[0]", all.as_flattened());
            program.set(gl, "uses_map_alpha", i32::from(uses_map_alpha));
        }
        program.set(gl, "specular_color", surface.specular.map_or(Vec4::ZERO, |it| it.extend(1.0)));
        program.set(gl, "normal_scale", surface.normal_scale);
        program.set(gl, "occlusion_strength", surface.occlusion_strength);
        // A blended surface uses the cutoff only for its shadow.
        let cutoff = if let AlphaMode::Mask(cutoff) = surface.alpha { cutoff } else { 0.5 };
        program.set(gl, "alpha_cutoff", cutoff);
        set_uniforms(program);

        let primitive = primitive_of(batch);
        let vertices = self.uploads.vertex_array(gl, geometry, primitive)?;
        let blends = features.contains(Features::BLENDED);
        let depth = if blends { Depth::Test } else { Depth::TestAndWrite };
        let sides: &[Faces] = match (surface.double_sided, blends) {
            // A triangle casts a shadow whichever way it faces.
            _ if shader == Shader::Depth || primitive != Primitive::Triangles => &[Faces::Both],
            (false, _) => &[Faces::Front],
            (true, false) => &[Faces::Both],
            // Back faces go first, so that they show through the front faces.
            (true, true) => &[Faces::Back, Faces::Front],
        };
        for &faces in sides {
            RasterState { depth, faces, is_mirrored: *is_mirrored, blends }.apply(gl);
            vertices.draw(gl, primitive, usize::MAX, indices.len());
            self.stats.draw_calls += 1;
        }
        Ok(())
    }

    /// Runs a shader for every pixel of the viewport, with the [`RasterState`] last applied.
    pub(super) fn draw_fullscreen(
        &mut self,
        shader: Shader,
        features: Features,
        set_uniforms: impl FnOnce(&Program),
    ) -> GpuResult {
        set_uniforms(self.programs.bind(self.gl, shader, features)?);
        self.fullscreen.draw_quad(self.gl);
        self.stats.draw_calls += 1;
        Ok(())
    }
}

/// A map's entries in the shader's `uv_transforms`.
fn uv_rows(map: &TextureMap, has_second_uvs: bool) -> [[f32; 4]; 3] {
    let [a, b, c, d, x, y] = map.uv_transform.to_cols_array();
    match map.uses_second_uvs && has_second_uvs {
        true => [[0.0, 0.0, a, c], [0.0, 0.0, b, d], [x, y, 0.0, 0.0]],
        false => [[a, c, 0.0, 0.0], [b, d, 0.0, 0.0], [x, y, 0.0, 0.0]],
    }
}

fn primitive_of(Batch { geometry, surface, .. }: &Batch) -> Primitive {
    match geometry.primitive().unwrap_or(Primitive::Triangles) {
        Primitive::Triangles if surface.wireframe => Primitive::Lines,
        primitive => primitive,
    }
}

/// The features that decide where a vertex is drawn.
fn shape_features(Batch { geometry, style, .. }: &Batch) -> Features {
    // A game's shader reads normals even where no light does.
    Features::NORMALS.when(style.shader != 0 && !geometry.normals.is_empty())
        | Features::SKINNED.when(!geometry.joints.is_empty())
        | Features::MORPHED.when(!geometry.morphs.deltas().is_empty())
        | Features::POINTS.when(!geometry.points.is_empty())
}

fn depth_features(batch @ Batch { geometry, surface, .. }: &Batch) -> Features {
    let is_masked = surface.alpha != AlphaMode::Opaque;
    let color = Features::COLOR_MAP.when(surface.maps[0].is_some())
        | Features::COLORS.when(!geometry.colors.is_empty());
    shape_features(batch)
        | Features::MASKED.when(is_masked)
        | color.when(is_masked || batch.style.shader != 0)
}

fn standard_features(
    batch @ Batch { geometry, surface, .. }: &Batch,
    alpha: AlphaMode,
    lights: Features,
) -> Features {
    let [color, metallic_roughness, normal, occlusion, emissive] =
        surface.maps.each_ref().map(Option::is_some);
    let has_faces = primitive_of(batch) == Primitive::Triangles;
    // glTF leaves lines and points unlit, unless they have normals.
    let unlit = surface.unlit || geometry.triangles.is_empty() && geometry.normals.is_empty();
    let normal_mapping =
        Features::NORMAL_MAP | Features::TANGENTS.when(!geometry.tangents.is_empty());
    let lit = lights
        | Features::NORMALS.when(!geometry.normals.is_empty())
        | Features::LINES.when(!has_faces)
        | Features::METALLIC_ROUGHNESS_MAP.when(metallic_roughness)
        | Features::OCCLUSION_MAP.when(occlusion)
        | normal_mapping.when(normal && has_faces);
    shape_features(batch)
        | Features::COLORS.when(!geometry.colors.is_empty())
        | Features::COLOR_MAP.when(color)
        | Features::EMISSIVE_MAP.when(emissive)
        | Features::MASKED.when(matches!(alpha, AlphaMode::Mask(_)))
        | Features::BLENDED.when(alpha == AlphaMode::Blend)
        | if unlit { Features::UNLIT | lights.of_fog() } else { lit }
}
