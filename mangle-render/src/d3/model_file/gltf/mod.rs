//! Reads a glTF file.
//!
//! Only the `gltf` crate's plain JSON types are used. Its validation and readers trust the file's
//! indices and lengths, and panic on some bad files. Here every lookup is checked.

mod accessor;
mod buffers;
mod cameras;
mod clips;
mod document;
#[cfg(feature = "draco")]
mod draco;
mod images;
mod instances;
mod lights;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod primitives;
mod vertices;

use std::cell::Cell;

use gltf::json::accessor::Type;
use gltf::json::animation::Property;
use gltf::json::mesh::Mode;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};
use mangle_assets::Loader;

use self::accessor::Accessor;
use self::buffers::Buffers;
use super::builder::{Builder, Flaws};
use super::error::{ModelError, Result, Within};
use super::{Gltf, ReadMode, limits};

pub(super) fn read(bytes: &[u8], loader: &mut Loader, mode: ReadMode) -> Result<Gltf> {
    let (mut root, chunk) = document::parse(bytes)?;
    let flaws = Flaws::default();
    let mut buffers = Buffers::read(&mut root, chunk, loader)?;
    meshopt::decompress(&mut buffers)?;
    #[cfg(feature = "draco")]
    draco::decompress(&mut root, &mut buffers, &flaws)?;
    images::choose_sources(&mut root);

    let file = File::new(&root, &buffers, &flaws)?;
    let mut builder = Builder::new(nodes::read(&root, &flaws)?);
    let images = match mode {
        ReadMode::Everything => Some(images::read(&root, &buffers, loader)?),
        ReadMode::GeometryOnly => None,
    };
    let read_material = |json| materials::read(json, &root, images.as_deref());
    let materials = file.keep_each(&root.materials, "material", read_material)?;
    meshes::read(&file, &materials, &mut builder)?;
    if mode == ReadMode::Everything {
        builder.file.clips = clips::read(&file)?;
        lights::read(&file, &mut builder)?;
        cameras::read(&file, &mut builder)?;
    }

    let unsupported = document::unsupported_extensions(&root);
    if !unsupported.is_empty() {
        loader.warn(format!("`{}` is shown without its {}", loader.path(), unsupported.join(", ")));
    }
    builder.finish(flaws, loader)
}

/// The JSON, with accessors that have been bounds-checked.
struct File<'a> {
    root: &'a Root,
    accessors: Vec<Accessor<'a>>,
    flaws: &'a Flaws,
    /// Whether each accessor has had an element that isn't finite.
    is_flawed: Vec<Cell<bool>>,
}

impl<'a> File<'a> {
    fn new(root: &'a Root, buffers: &'a Buffers<'_>, flaws: &'a Flaws) -> Result<Self> {
        let accessors = root.accessors.iter().enumerate();
        let accessors =
            accessors.map(|(at, it)| Accessor::new(at, it, buffers).within("accessor", at));
        let is_flawed = vec![Cell::new(false); root.accessors.len()];
        let file = Self { root, accessors: accessors.collect::<Result<_>>()?, flaws, is_flawed };
        // Accessors that share data or have no buffer view can claim more than the buffers hold.
        let limit = (1_000_000 + 16 * buffers.size).min(limits::ELEMENTS);
        limits::check(file.elements(), limit, "corners and keys once its accessors are expanded")?;
        read_each(&file.accessors, "accessor", Accessor::check_sparse)?;
        Ok(file)
    }

    /// The total number of corners, morph deltas, keyframes and sparse entries to read.
    fn elements(&self) -> u64 {
        let root = self.root;
        let accessor = |index: Index<_>| self.accessors.get(index.value());
        let count = |index| accessor(index).map_or(0, |it| it.count as u64);
        let sparse = root.accessors.iter().filter_map(|it| Some(it.sparse.as_ref()?.count.0));
        let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives).filter_map(|it| {
            let corners = count(it.indices.or(primitives::positions_of(it))?);
            let is_list =
                matches!(it.mode, Checked::Valid(Mode::Triangles | Mode::Lines | Mode::Points));
            let deltas = it.targets.iter().flatten().map(|target| {
                let lists = [target.positions, target.normals].into_iter().flatten();
                let stored = lists.filter_map(accessor).map(|it| match it.sparse_elements() {
                    Some(elements) => elements.len() as u64,
                    None => corners.min(it.count as u64),
                });
                1 + stored.max().unwrap_or(0)
            });
            Some(limits::total(deltas.chain([if is_list { corners } else { 3 * corners }])))
        });
        let keys = root.animations.iter().flat_map(|clip| {
            clip.channels.iter().filter_map(|channel| {
                let sampler = clip.samplers.get(channel.sampler.value())?;
                let is_weights =
                    channel.target.path == Checked::Valid(Property::MorphTargetWeights);
                Some(count(sampler.input) + if is_weights { 2 * count(sampler.output) } else { 0 })
            })
        });
        limits::total(sparse.chain(primitives).chain(keys))
    }

    /// A value of a vertex, unless it isn't finite.
    fn finite<const N: usize>(&self, accessor: &Accessor<'_>, vertex: u32) -> Option<[f32; N]> {
        let note = |flaw| {
            if !self.is_flawed[accessor.index].replace(true) {
                self.flaws.add(flaw);
            }
        };
        accessor.floats(vertex as usize).map_err(note).ok()
    }

    fn accessor(&self, index: Index<json::Accessor>, types: &[Type]) -> Result<&Accessor<'a>> {
        find(&self.accessors, index, "accessor")?.expect_type(types)
    }

    /// Like `read_each`, but an item with a flaw becomes `None`.
    fn keep_each<'j, J, T>(
        &self,
        list: &'j [J],
        kind: &'static str,
        mut read: impl FnMut(&'j J) -> Result<T>,
    ) -> Result<Vec<Option<T>>> {
        let kept = |(index, item)| self.flaws.keep(read(item).within(kind, index));
        list.iter().enumerate().map(kept).collect()
    }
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
    list.get(index).ok_or(ModelError::OutOfRange { kind, index, count })
}

/// An index in an extension's JSON.
fn index_of<J>(json: &json::Value) -> Option<Index<J>> {
    json.as_u64()?.try_into().ok().map(Index::new)
}

fn valid<T: Copy>(value: &Checked<T>, key: &'static str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(ModelError::UnknownValue(key)),
    }
}
