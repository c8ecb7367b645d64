//! Issues the 3D draw calls, on whichever framebuffer is bound.

use std::ops::Range;

use super::images::Encoding;
use super::programs::{DATA_TEXTURE_WIDTH, Features, Programs, Shader};
use super::uploads::Uploads;
use crate::d3::frame::{Batch, DrawCall, Frame3d, Instance, MatrixRows, Shading, Surface};
use crate::d3::material::AlphaMode;
use crate::gpu::{
    DataTexture, Depth, Faces, Gl, GpuResult, Primitive, Program, RasterState, TextureUnit,
    VertexArray,
};

#[derive(Clone, Copy)]
pub(super) enum Pass {
    Shadow,
    /// Holds the features for the kinds of light that the view has.
    Shaded(Features),
}

/// The GPU objects that all 3D passes share.
pub(super) struct DrawContext {
    pub(super) uploads: Uploads,
    /// Reset at the start of each frame.
    pub(super) draw_call_count: usize,
    pub(super) programs: Programs,
    instances: DataTexture<Instance>,
    indices: DataTexture<u32>,
    joints: DataTexture<MatrixRows>,
    /// Has no attributes: `fullscreen.vert` works from the vertex number alone.
    fullscreen: VertexArray,
}

/// The shader feature, texture unit and encoding of each of [`Surface::maps`], in order.
const MAPS: [(Features, TextureUnit, Encoding); 5] = [
    (Features::COLOR_MAP, TextureUnit::ColorMap, Encoding::Color),
    (Features::METALLIC_ROUGHNESS_MAP, TextureUnit::MetallicRoughnessMap, Encoding::Linear),
    (Features::NORMAL_MAP, TextureUnit::NormalMap, Encoding::Linear),
    (Features::OCCLUSION_MAP, TextureUnit::OcclusionMap, Encoding::Linear),
    (Features::EMISSIVE_MAP, TextureUnit::EmissiveMap, Encoding::Color),
];

impl DrawContext {
    pub(super) fn new(gl: Gl<'_>) -> GpuResult<Self> {
        Ok(Self {
            uploads: Uploads::default(),
            draw_call_count: 0,
            programs: Programs::new(gl)?,
            instances: DataTexture::new(TextureUnit::Instances, DATA_TEXTURE_WIDTH),
            indices: DataTexture::new(TextureUnit::InstanceIndices, DATA_TEXTURE_WIDTH),
            joints: DataTexture::new(TextureUnit::Joints, DATA_TEXTURE_WIDTH),
            fullscreen: VertexArray::new(gl, &[])?,
        })
    }

    pub(super) fn begin_frame(&mut self, gl: Gl<'_>, frame: &Frame3d) -> GpuResult {
        self.draw_call_count = 0;
        self.uploads.begin_frame(gl);
        self.instances.write(gl, &frame.mesh_list.instances)?;
        self.indices.write(gl, &frame.indices)?;
        self.joints.write(gl, &frame.mesh_list.joints)
    }

    /// Draws a range of [`Frame3d::draw_calls`], leaving out water unless it is a shadow pass.
    pub(super) fn draw_range(
        &mut self,
        gl: Gl<'_>,
        frame: &Frame3d,
        range: Range<u32>,
        pass: Pass,
    ) -> GpuResult {
        for call in &frame.draw_calls[range.start as usize..range.end as usize] {
            let batch = &frame.mesh_list.batches[call.batch as usize];
            let (shader, features) = match (pass, &batch.surface.shading) {
                (Pass::Shadow, _) => (Shader::Depth, depth_features(batch)),
                (Pass::Shaded(_), Shading::Water(_)) => continue,
                (Pass::Shaded(lights), Shading::Standard) => {
                    (Shader::Standard, standard_features(batch, lights))
                }
            };
            self.draw_meshes(gl, call, batch, shader, features, |_| {})?;
        }
        Ok(())
    }

    /// Draws instances of a batch, with a shader that uses `mesh.vert`. `set_uniforms` sets the
    /// uniforms that only this shader has.
    pub(super) fn draw_meshes(
        &mut self,
        gl: Gl<'_>,
        call: &DrawCall,
        Batch { geometry, surface, is_mirrored }: &Batch,
        shader: Shader,
        features: Features,
        set_uniforms: impl FnOnce(&Program),
    ) -> GpuResult {
        self.bind_maps(gl, surface, features)?;
        let second_uvs = (0..).zip(&surface.maps).filter(|(_, map)| {
            map.as_ref().is_some_and(|map| map.uses_second_uvs && !geometry.second_uvs.is_empty())
        });
        let program = self.programs.bind(gl, shader, features)?;
        program.set(gl, "first_index", call.indices.start as i32);
        program.set(gl, "uv_transform", surface.uv_transform);
        program.set(gl, "second_uvs", second_uvs.fold(0, |bits, (bit, _)| bits | 1 << bit));
        program.set(gl, "normal_scale", surface.normal_scale);
        program.set(gl, "occlusion_strength", surface.occlusion_strength);
        program.set(gl, "alpha_cutoff", alpha_cutoff(surface));
        set_uniforms(program);

        let primitive = if surface.wireframe { Primitive::Lines } else { Primitive::Triangles };
        let vertices = self.uploads.vertex_array(gl, geometry, primitive)?;
        let blends = features.contains(Features::BLENDED);
        let depth = if blends { Depth::Test } else { Depth::TestAndWrite };
        let sides: &[Faces] = match (surface.double_sided, blends) {
            // A triangle casts a shadow whichever way it faces.
            _ if shader == Shader::Depth || surface.wireframe => &[Faces::Both],
            (false, _) => &[Faces::Front],
            (true, false) => &[Faces::Both],
            // Back faces go first, so that they show through the front faces.
            (true, true) => &[Faces::Back, Faces::Front],
        };
        for &faces in sides {
            RasterState { depth, faces, is_mirrored: *is_mirrored, blends }.apply(gl);
            vertices.draw(gl, primitive, call.indices.len());
            self.draw_call_count += 1;
        }
        Ok(())
    }

    fn bind_maps(&mut self, gl: Gl<'_>, surface: &Surface, features: Features) -> GpuResult {
        for (map, (feature, unit, encoding)) in surface.maps.iter().zip(MAPS) {
            if let Some(map) = map.as_ref().filter(|_| features.contains(feature)) {
                let uses_alpha =
                    feature == Features::COLOR_MAP && surface.alpha != AlphaMode::Opaque;
                let encoding = if uses_alpha { Encoding::Premultiplied } else { encoding };
                self.uploads.bind_map(gl, map, encoding, unit)?;
            }
        }
        Ok(())
    }

    /// Runs a shader for every pixel of the viewport.
    pub(super) fn draw_fullscreen(
        &mut self,
        gl: Gl<'_>,
        shader: Shader,
        features: Features,
        state: RasterState,
        set_uniforms: impl FnOnce(&Program),
    ) -> GpuResult {
        set_uniforms(self.programs.bind(gl, shader, features)?);
        state.apply(gl);
        self.fullscreen.draw_strip(gl, 4);
        self.draw_call_count += 1;
        Ok(())
    }
}

/// The alpha below which a fragment is discarded. A blended surface uses it only for its shadow.
fn alpha_cutoff(surface: &Surface) -> f32 {
    if let AlphaMode::Mask(cutoff) = surface.alpha { cutoff } else { 0.5 }
}

fn depth_features(Batch { geometry, surface, .. }: &Batch) -> Features {
    let alpha_test = Features::MASKED
        | Features::COLOR_MAP.when(surface.maps[0].is_some())
        | Features::COLORS.when(!geometry.colors.is_empty());
    Features::SKINNED.when(!geometry.joints.is_empty())
        | alpha_test.when(surface.alpha != AlphaMode::Opaque)
}

fn standard_features(Batch { geometry, surface, .. }: &Batch, lights: Features) -> Features {
    let [color, metallic_roughness, normal, occlusion, emissive] =
        surface.maps.each_ref().map(Option::is_some);
    let normal_mapping =
        Features::NORMAL_MAP | Features::TANGENTS.when(!geometry.tangents.is_empty());
    let lit = lights
        | Features::NORMALS.when(!geometry.normals.is_empty())
        | Features::LINES.when(surface.wireframe)
        | Features::METALLIC_ROUGHNESS_MAP.when(metallic_roughness)
        | Features::OCCLUSION_MAP.when(occlusion)
        | normal_mapping.when(normal && !surface.wireframe);
    Features::SKINNED.when(!geometry.joints.is_empty())
        | Features::COLORS.when(!geometry.colors.is_empty())
        | Features::COLOR_MAP.when(color)
        | Features::EMISSIVE_MAP.when(emissive)
        | Features::MASKED.when(matches!(surface.alpha, AlphaMode::Mask(_)))
        | Features::BLENDED.when(surface.alpha == AlphaMode::Blend)
        | if surface.unlit { Features::UNLIT } else { lit }
}
