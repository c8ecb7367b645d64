//! Reads a glTF file.
//!
//! Only the `gltf` crate's plain JSON types are used. Its validation and readers trust the file's
//! indices and lengths, and panic on some bad files. Here every lookup is checked.

mod accessor;
mod buffers;
mod clips;
mod document;
mod images;
mod instances;
pub(super) mod limits;
mod materials;
mod meshes;
mod nodes;
mod primitives;

use std::cell::OnceCell;

use gltf::json::accessor::Type;
use gltf::json::animation::Property;
use gltf::json::mesh::Mode;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};
use mangle_assets::Loader;

use self::accessor::Accessor;
use self::buffers::Buffers;
use super::error::{GltfError, Result, Within};
use super::{Gltf, bounds};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ReadMode {
    Everything,
    /// Skips images and clips.
    GeometryOnly,
}

pub(super) fn read(bytes: &[u8], loader: &mut Loader, mode: ReadMode) -> Result<Gltf> {
    let (root, chunk) = document::parse(bytes)?;
    let buffers = Buffers::read(&root, chunk, loader)?;
    let file = File::new(&root, &buffers)?;
    let mut tree = nodes::read(&root)?;
    let (images, clips) = match mode {
        ReadMode::Everything => (Some(images::read(&root, &buffers, loader)?), clips::read(&file)?),
        ReadMode::GeometryOnly => (None, Vec::new()),
    };
    let read_material = |json| materials::read(json, &root, images.as_deref());
    let materials = read_each(&root.materials, "material", read_material)?;
    let skins = read_each(&root.skins, "skin", |skin| meshes::read_skin(skin, &file))?;
    let primitives = meshes::read(&file, &mut tree, &skins, &materials)?;

    if let Some(flaw) = file.flaw.get() {
        loader.warn(format!("in `{}`, {flaw}; such values are left out", loader.path()));
    }
    let unsupported = unsupported(&root);
    if !unsupported.is_empty() {
        loader.warn(format!("`{}` is shown without its {}", loader.path(), unsupported.join(", ")));
    }
    let gltf = Gltf { tree, primitives, skins, clips, bounds: Default::default() };
    Ok(Gltf { bounds: bounds::rest_bounds(&gltf)?, ..gltf })
}

/// The JSON, with accessors that have been bounds-checked.
struct File<'a> {
    root: &'a Root,
    accessors: Vec<Accessor<'a>>,
    /// The first value of a vertex that was found not to be finite.
    flaw: OnceCell<GltfError>,
}

impl<'a> File<'a> {
    fn new(root: &'a Root, buffers: &'a Buffers<'_>) -> Result<Self> {
        let accessors = root.accessors.iter().enumerate();
        let accessors =
            accessors.map(|(at, it)| Accessor::new(at, it, buffers).within("accessor", at));
        let file =
            Self { root, accessors: accessors.collect::<Result<_>>()?, flaw: OnceCell::new() };
        // Accessors that share data or have no buffer view can claim more than the buffers hold.
        let limit = (1_000_000 + 16 * buffers.size).min(limits::ELEMENTS);
        limits::check(file.elements(), limit, "corners and keys once its accessors are expanded")?;
        read_each(&file.accessors, "accessor", Accessor::check_sparse)?;
        Ok(file)
    }

    /// The total number of triangle corners, keyframes and sparse entries to read.
    fn elements(&self) -> u64 {
        let root = self.root;
        let count = |index| root.get::<json::Accessor>(index).map_or(0, |it| it.count.0);
        let sparse = root.accessors.iter().filter_map(|it| Some(it.sparse.as_ref()?.count.0));
        let primitives =
            root.meshes.iter().flat_map(|mesh| mesh.primitives.iter().map(move |it| (mesh, it)));
        let corners =
            primitives.filter(|(_, it)| primitives::has_triangles(it)).filter_map(|(mesh, it)| {
                let count = count(it.indices.or(primitives::positions_of(it))?);
                let count =
                    if it.mode == Checked::Valid(Mode::Triangles) { count } else { 3 * count };
                Some(
                    count.saturating_mul(1 + primitives::weighted_targets(mesh, it).count() as u64),
                )
            });
        let keys = root.animations.iter().flat_map(|clip| {
            let samplers =
                clip.channels.iter().filter_map(|it| clip.samplers.get(it.sampler.value()));
            samplers.map(|sampler| count(sampler.input))
        });
        limits::total(sparse.chain(corners).chain(keys))
    }

    /// A value of a vertex, unless it isn't finite.
    fn finite<const N: usize>(&self, accessor: &Accessor<'_>, vertex: u32) -> Option<[f32; N]> {
        accessor.floats(vertex as usize).map_err(|flaw| self.flaw.set(flaw)).ok()
    }

    fn accessor(&self, index: Index<json::Accessor>, types: &[Type]) -> Result<&Accessor<'a>> {
        find(&self.accessors, index, "accessor")?.expect_type(types)
    }
}

/// The names of the unsupported features and extensions that the file uses.
fn unsupported(root: &Root) -> Vec<&str> {
    let primitives = || root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut channels = root.animations.iter().flat_map(|clip| &clip.channels);
    let morphs = channels.any(|it| it.target.path == Checked::Valid(Property::MorphTargetWeights))
        || root.nodes.iter().any(|node| node.weights.is_some());
    let features = [
        ("morph weights on nodes and in clips", morphs),
        ("points and lines", primitives().any(|it| !primitives::has_triangles(it))),
        ("cameras", !root.cameras.is_empty()),
    ];
    let extensions = root.extensions_used.iter().map(String::as_str);
    let features = features.into_iter().filter_map(|(name, is_there)| is_there.then_some(name));
    features.chain(extensions.filter(|name| !document::EXTENSIONS.contains(name))).collect()
}

/// Reads every item of a list, adding the item's kind and index to an error.
fn read_each<'a, J, T>(
    list: &'a [J],
    kind: &'static str,
    mut read: impl FnMut(&'a J) -> Result<T>,
) -> Result<Vec<T>> {
    list.iter().enumerate().map(|(index, it)| read(it).within(kind, index)).collect()
}

fn find<'a, T, J>(list: &'a [T], index: Index<J>, kind: &'static str) -> Result<&'a T> {
    let (index, count) = (index.value(), list.len());
    list.get(index).ok_or(GltfError::OutOfRange { kind, index, count })
}

fn valid<T: Copy>(value: &Checked<T>, key: &'static str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(GltfError::UnknownValue(key)),
    }
}
