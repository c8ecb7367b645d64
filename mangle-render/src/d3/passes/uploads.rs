//! Sends each geometry and image to the GPU once, and frees it there when the game has let it go.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::images::{Encoding, prepared};
use crate::base::error::Error;
use crate::base::image::{Filter, Image};
use crate::d3::frame::{TextureMap, Wrap};
use crate::d3::geometry::Geometry;
use crate::gpu::{Attribute, Primitive, Sampler, Texture, Unit, Vertices};
use crate::renderer::Gl;

/// Things are known by their addresses, which the weak pointers keep from being used again.
#[derive(Default)]
pub(super) struct Uploads {
    geometries: FxHashMap<usize, (Weak<Geometry>, Vertices)>,
    images: FxHashMap<(usize, Encoding), (Weak<Image>, Texture)>,
    samplers: FxHashMap<([Wrap; 2], Filter), Sampler>,
    /// How many were sent in this frame.
    pub(super) count: usize,
}

impl Uploads {
    pub(super) fn begin(&mut self, gl: Gl<'_>) {
        self.count = 0;
        let gone = self.geometries.extract_if(|_, (source, _)| source.strong_count() == 0);
        gone.for_each(|(_, (_, vertices))| vertices.delete(gl));
        let gone = self.images.extract_if(|_, (source, _)| source.strong_count() == 0);
        gone.for_each(|(_, (_, texture))| texture.delete(gl));
    }

    /// How many images it holds.
    pub(super) fn textures(&self) -> usize {
        self.images.len()
    }

    /// They are ready to be drawn as this primitive.
    pub(super) fn vertices(
        &mut self,
        gl: Gl<'_>,
        geometry: &Arc<Geometry>,
        primitive: Primitive,
    ) -> Result<&Vertices, Error> {
        let (_, vertices) = match self.geometries.entry(Arc::as_ptr(geometry).addr()) {
            Occupied(held) => held.into_mut(),
            Vacant(place) => {
                self.count += 1;
                place.insert((Arc::downgrade(geometry), Vertices::new(gl, &attributes(geometry))?))
            }
        };
        match primitive {
            _ if vertices.has(primitive) => {}
            Primitive::Triangles => {
                vertices.join(gl, primitive, geometry.triangles.as_flattened())?
            }
            Primitive::Lines => vertices.join(gl, primitive, edges(geometry).as_flattened())?,
        }
        Ok(vertices)
    }

    pub(super) fn bind(
        &mut self,
        gl: Gl<'_>,
        TextureMap { image, wrap, filter, .. }: &TextureMap,
        encoding: Encoding,
        unit: Unit,
    ) -> Result<(), Error> {
        let (_, texture) = match self.images.entry((Arc::as_ptr(image).addr(), encoding)) {
            Occupied(held) => held.into_mut(),
            Vacant(place) => {
                self.count += 1;
                let pixels = prepared(image, encoding, gl.longest_side());
                let texture = Texture::of_image(gl, &pixels, encoding != Encoding::Numbers)?;
                place.insert((Arc::downgrade(image), texture))
            }
        };
        let sampler = match self.samplers.entry((*wrap, *filter)) {
            Occupied(held) => held.into_mut(),
            Vacant(place) => place.insert(Sampler::new(gl, *wrap, *filter)?),
        };
        texture.bind(gl, unit);
        sampler.bind(gl, unit);
        Ok(())
    }
}

/// In the order of their locations in `mesh.vert`.
fn attributes(geometry: &Geometry) -> [Attribute; 8] {
    [
        Attribute::floats(&geometry.positions),
        Attribute::floats(&geometry.normals),
        Attribute::floats(&geometry.uvs),
        Attribute::floats(&geometry.second_uvs),
        Attribute::floats(&geometry.tangents),
        Attribute::floats(&geometry.colors),
        Attribute::numbers(&geometry.joints),
        Attribute::floats(&geometry.weights),
    ]
}

/// Each one once, though two triangles share it.
fn edges(geometry: &Geometry) -> Vec<[u32; 2]> {
    let sides = geometry.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let mut edges: Vec<_> = sides.map(|[from, to]| [from.min(to), from.max(to)]).collect();
    edges.sort_unstable();
    edges.dedup();
    edges
}
