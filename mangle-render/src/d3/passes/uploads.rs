//! Uploads each geometry and image once, and frees the GPU's copy after its last `Arc` is dropped.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::images::{Encoding, prepare};
use crate::base::{Filter, Image};
use crate::d3::frame::TextureMap;
use crate::d3::geometry::Geometry;
use crate::gpu::{
    Attribute, Format, Gl, GpuResult, Primitive, RenderTarget, Sampler, Texture, TextureUnit,
    VertexArray, Wrap, entry_or_create,
};

/// The GPU's copies, keyed by the address of their `Arc`. Each entry's `Weak` keeps that address
/// from being reused.
#[derive(Default)]
pub(super) struct Uploads {
    geometries: FxHashMap<usize, (Weak<Geometry>, UploadedGeometry)>,
    pub(super) images: FxHashMap<(usize, Encoding), (Weak<Image>, Texture)>,
    /// These stand in for the images that cameras draw into, whose own pixels are blank.
    camera_images: FxHashMap<usize, (Weak<Image>, RenderTarget)>,
    samplers: FxHashMap<([Wrap; 2], Filter), Sampler>,
    pub(super) uploaded_this_frame: usize,
}

struct UploadedGeometry {
    vertices: VertexArray,
    morphs: Option<Texture>,
}

impl Uploads {
    pub(super) fn begin_frame(&mut self, gl: Gl<'_>) {
        self.uploaded_this_frame = 0;
        let dropped = self.geometries.extract_if(|_, (source, _)| source.strong_count() == 0);
        for (_, (_, UploadedGeometry { vertices, morphs })) in dropped {
            vertices.delete(gl);
            morphs.into_iter().for_each(|texture| texture.delete(gl));
        }
        let dropped = self.images.extract_if(|_, (source, _)| source.strong_count() == 0);
        dropped.for_each(|(_, (_, texture))| texture.delete(gl));
        let dropped = self.camera_images.extract_if(|_, (source, _)| source.strong_count() == 0);
        dropped.for_each(|(_, (_, target))| target.delete(gl));
    }

    /// The target that holds the materials' copy of a camera's image.
    pub(super) fn camera_image(
        &mut self,
        gl: Gl<'_>,
        image: &Arc<Image>,
    ) -> GpuResult<&RenderTarget> {
        let (_, target) =
            entry_or_create(self.camera_images.entry(Arc::as_ptr(image).addr()), || {
                Ok((
                    Arc::downgrade(image),
                    RenderTarget::new(gl, image.size(), Format::SRGBA8, false)?,
                ))
            })?;
        Ok(target)
    }

    /// Binds the geometry's morph targets, and returns its vertex array, with indices for `primitive`.
    pub(super) fn vertex_array(
        &mut self,
        gl: Gl<'_>,
        geometry: &Arc<Geometry>,
        primitive: Primitive,
    ) -> GpuResult<&VertexArray> {
        let entry = self.geometries.entry(Arc::as_ptr(geometry).addr());
        let (_, UploadedGeometry { vertices, morphs }) = entry_or_create(entry, || {
            self.uploaded_this_frame += 1;
            let Geometry { morphs, positions, .. } = &**geometry;
            let texels = (!morphs.deltas().is_empty()).then(|| morphs.texels(positions.len()));
            let morphs = texels.map(|texels| Texture::from_texels(gl, texels)).transpose()?;
            let vertices = VertexArray::new(gl, &attributes(geometry))?;
            Ok((Arc::downgrade(geometry), UploadedGeometry { vertices, morphs }))
        })?;
        morphs.iter().for_each(|texture| texture.bind(gl, TextureUnit::MorphDeltas));
        if !vertices.has_indices(primitive) {
            match primitive {
                Primitive::Triangles => vertices.set_indices(gl, primitive, &geometry.triangles)?,
                Primitive::Lines => vertices.set_indices(gl, primitive, &edges(geometry))?,
                Primitive::Points => vertices.set_indices(gl, primitive, &geometry.points)?,
            }
        }
        Ok(vertices)
    }

    pub(super) fn bind_map(
        &mut self,
        gl: Gl<'_>,
        TextureMap { image, wrap, filter, .. }: &TextureMap,
        encoding: Encoding,
        unit: TextureUnit,
    ) -> GpuResult {
        let entry = self.samplers.entry((*wrap, *filter));
        entry_or_create(entry, || Sampler::new(gl, *wrap, *filter))?.bind(gl, unit);
        if let Some((_, target)) = self.camera_images.get(&Arc::as_ptr(image).addr()) {
            target.bind_color(gl, unit);
            return Ok(());
        }
        let entry = self.images.entry((Arc::as_ptr(image).addr(), encoding));
        let (_, texture) = entry_or_create(entry, || {
            self.uploaded_this_frame += 1;
            let pixels = prepare(image, encoding, gl.max_texture_side());
            let format = if encoding == Encoding::Linear { Format::RGBA8 } else { Format::SRGBA8 };
            Ok((Arc::downgrade(image), Texture::from_image(gl, &pixels, format)?))
        })?;
        texture.bind(gl, unit);
        Ok(())
    }
}

/// A geometry's vertex attributes, in the order of their locations in `mesh.vert`.
fn attributes(geometry: &Geometry) -> [Attribute; 8] {
    [
        Attribute::from_f32s(&geometry.positions),
        Attribute::from_f32s(&geometry.normals),
        Attribute::from_f32s(&geometry.uvs),
        Attribute::from_f32s(&geometry.second_uvs),
        Attribute::from_f32s(&geometry.tangents),
        Attribute::from_f32s(&geometry.colors),
        Attribute::from_u16s(&geometry.joints),
        Attribute::from_f32s(&geometry.weights),
    ]
}

/// A geometry's own lines, or the edges for a wireframe. An edge that triangles share is listed once.
fn edges(geometry: &Geometry) -> Vec<[u32; 2]> {
    let sides = geometry.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let mut edges: Vec<_> = sides.map(|[from, to]| [from.min(to), from.max(to)]).collect();
    edges.sort_unstable();
    edges.dedup();
    edges.extend(&geometry.lines);
    edges
}
