//! Makes the draw calls, on whatever target has been entered.

use std::ops::Range;

use super::images::Encoding;
use super::programs::{Features, Programs, Shader};
use super::uploads::Uploads;
use crate::base::error::Error;
use crate::d3::frame::{Batch, DrawCall, Frame3d, Instance, MatrixRows, Shading, Surface};
use crate::d3::material::AlphaMode;
use crate::gpu::{Blocks, Cover, Depth, Faces, Primitive, Program, Raster, Table, Unit};
use crate::renderer::Gl;

#[derive(Clone, Copy)]
pub(super) enum Pass {
    Shadow,
    /// By the kinds of light that there are.
    Shaded(Features),
}

pub(super) struct Painter {
    pub(super) blocks: Blocks,
    pub(super) uploads: Uploads,
    /// How many draws this frame has had.
    pub(super) calls: usize,
    programs: Programs,
    instances: Table<Instance>,
    indices: Table<u32>,
    joints: Table<MatrixRows>,
    cover: Cover,
}

/// For each of a surface's maps.
const MAPS: [(Features, Unit, Encoding); 5] = [
    (Features::COLOR_MAP, Unit::ColorMap, Encoding::Color),
    (Features::METALLIC_ROUGHNESS_MAP, Unit::MetallicRoughnessMap, Encoding::Numbers),
    (Features::NORMAL_MAP, Unit::NormalMap, Encoding::Numbers),
    (Features::OCCLUSION_MAP, Unit::OcclusionMap, Encoding::Numbers),
    (Features::EMISSIVE_MAP, Unit::EmissiveMap, Encoding::Color),
];

impl Painter {
    pub(super) fn new(gl: Gl<'_>) -> Result<Self, Error> {
        Ok(Self {
            blocks: Blocks::new(gl)?,
            uploads: Uploads::default(),
            calls: 0,
            programs: Programs::default(),
            instances: Table::new(gl, Unit::InstanceTable)?,
            indices: Table::new(gl, Unit::IndexTable)?,
            joints: Table::new(gl, Unit::JointTable)?,
            cover: Cover::new(gl)?,
        })
    }

    pub(super) fn begin(&mut self, gl: Gl<'_>, frame: &Frame3d) -> Result<(), Error> {
        self.calls = 0;
        self.uploads.begin(gl);
        self.instances.fill(gl, &frame.mesh_list.instances)?;
        self.indices.fill(gl, &frame.indices)?;
        self.joints.fill(gl, &frame.mesh_list.joints)
    }

    /// Draws some of a frame's runs.
    pub(super) fn runs(
        &mut self,
        gl: Gl<'_>,
        frame: &Frame3d,
        runs: Range<u32>,
        pass: Pass,
    ) -> Result<(), Error> {
        for run in &frame.draw_calls[runs.start as usize..runs.end as usize] {
            let batch = &frame.mesh_list.batches[run.batch as usize];
            let (shader, features) = match (pass, &batch.surface.shading) {
                (Pass::Shadow, _) => (Shader::Depth, depth_features(batch)),
                (Pass::Shaded(_), Shading::Water(_)) => continue,
                (Pass::Shaded(lights), Shading::Standard) => {
                    (Shader::Standard, standard_features(batch, lights))
                }
            };
            self.run(gl, (run, batch), (shader, features), |_| {})?;
        }
        Ok(())
    }

    /// Draws one run with a shader that begins with `mesh.vert`. `prepare` sets its own uniforms.
    pub(super) fn run(
        &mut self,
        gl: Gl<'_>,
        (run, Batch { geometry, surface, is_mirrored }): (&DrawCall, &Batch),
        (shader, features): (Shader, Features),
        prepare: impl FnOnce(&Program),
    ) -> Result<(), Error> {
        self.bind_maps(gl, surface, features)?;
        let second_uvs = (0..).zip(&surface.maps).filter(|(_, map)| {
            map.as_ref().is_some_and(|map| map.uses_second_uvs && !geometry.second_uvs.is_empty())
        });
        let program = self.programs.activate(gl, &self.blocks, shader, features)?;
        program.set(gl, "first_index", run.indices.start as i32);
        program.set(gl, "uv_transform", surface.uv_transform);
        program.set(gl, "second_uvs", second_uvs.fold(0, |bits, (bit, _)| bits | 1 << bit));
        program.set(gl, "normal_scale", surface.normal_scale);
        program.set(gl, "occlusion_strength", surface.occlusion_strength);
        program.set(gl, "alpha_cutoff", cutoff(surface));
        prepare(program);

        let primitive = if surface.wireframe { Primitive::Lines } else { Primitive::Triangles };
        let vertices = self.uploads.vertices(gl, geometry, primitive)?;
        let blends = features.has(Features::BLENDED);
        let depth = if blends { Depth::Test } else { Depth::TestAndWrite };
        let sides: &[Faces] = match (surface.double_sided, blends) {
            // A wall keeps out the light whichever way it faces.
            _ if shader == Shader::Depth || surface.wireframe => &[Faces::Both],
            (false, _) => &[Faces::Front],
            (true, false) => &[Faces::Both],
            // The far side of a glass is seen through its near side.
            (true, true) => &[Faces::Back, Faces::Front],
        };
        for &faces in sides {
            Raster { depth, faces, is_mirrored: *is_mirrored, blends }.apply(gl);
            vertices.draw(gl, primitive, run.indices.len());
            self.calls += 1;
        }
        Ok(())
    }

    fn bind_maps(&mut self, gl: Gl<'_>, surface: &Surface, used: Features) -> Result<(), Error> {
        for (map, (feature, unit, encoding)) in surface.maps.iter().zip(MAPS) {
            if let Some(map) = map.as_ref().filter(|_| used.has(feature)) {
                let has_holes =
                    feature == Features::COLOR_MAP && surface.alpha != AlphaMode::Opaque;
                let encoding = if has_holes { Encoding::Premultiplied } else { encoding };
                self.uploads.bind(gl, map, encoding, unit)?;
            }
        }
        Ok(())
    }

    /// Draws the sky, if there is one, wherever nothing opaque is.
    pub(super) fn sky(&mut self, gl: Gl<'_>, frame: &Frame3d) -> Result<(), Error> {
        if frame.lighting.sky.is_none() {
            return Ok(());
        }
        let raster = Raster { depth: Depth::Test, ..Raster::PLAIN };
        self.cover(gl, (Shader::Sky, Features::NONE), raster, |_| {})
    }

    /// Runs a shader for every pixel of the target. `prepare` sets its uniforms.
    pub(super) fn cover(
        &mut self,
        gl: Gl<'_>,
        (shader, features): (Shader, Features),
        raster: Raster,
        prepare: impl FnOnce(&Program),
    ) -> Result<(), Error> {
        prepare(self.programs.activate(gl, &self.blocks, shader, features)?);
        raster.apply(gl);
        self.cover.draw(gl);
        self.calls += 1;
        Ok(())
    }
}

/// The alpha below which there is a hole. A blended surface has such holes only in its shadow.
fn cutoff(surface: &Surface) -> f32 {
    if let AlphaMode::Mask(cutoff) = surface.alpha { cutoff } else { 0.5 }
}

fn depth_features(Batch { geometry, surface, .. }: &Batch) -> Features {
    let holes = Features::MASKED
        | Features::COLOR_MAP.when(surface.maps[0].is_some())
        | Features::COLORS.when(!geometry.colors.is_empty());
    Features::SKINNED.when(!geometry.joints.is_empty())
        | holes.when(surface.alpha != AlphaMode::Opaque)
}

fn standard_features(Batch { geometry, surface, .. }: &Batch, lights: Features) -> Features {
    let [color, finish, normal, occlusion, emissive] = surface.maps.each_ref().map(Option::is_some);
    let bumps = Features::NORMAL_MAP | Features::TANGENTS.when(!geometry.tangents.is_empty());
    let lit = lights
        | Features::NORMALS.when(!geometry.normals.is_empty())
        | Features::LINES.when(surface.wireframe)
        | Features::METALLIC_ROUGHNESS_MAP.when(finish)
        | Features::OCCLUSION_MAP.when(occlusion)
        | bumps.when(normal && !surface.wireframe);
    Features::SKINNED.when(!geometry.joints.is_empty())
        | Features::COLORS.when(!geometry.colors.is_empty())
        | Features::COLOR_MAP.when(color)
        | Features::EMISSIVE_MAP.when(emissive)
        | Features::MASKED.when(matches!(surface.alpha, AlphaMode::Mask(_)))
        | Features::BLENDED.when(surface.alpha == AlphaMode::Blend)
        | if surface.unlit { Features::UNLIT } else { lit }
}
