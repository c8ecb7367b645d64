//! Reads a glTF file.
//!
//! Only the `gltf` crate's plain JSON types are used. Its validation and its readers index and
//! subtract with what a file says, so they panic on some; here every look-up is checked.

mod accessor;
mod buffers;
mod clips;
mod document;
mod images;
pub(super) mod limits;
mod materials;
mod meshes;
mod nodes;
mod primitives;

use std::fmt::Display;

use gltf::json::accessor::Type;
use gltf::json::mesh::Mode;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};
use mangle_assets::Loader;

use self::accessor::Accessor;
use self::buffers::Buffers;
use super::{Gltf, bounds};

/// An error is a sentence about the file, which each caller prefixes with its own place.
pub(super) type Outcome<T> = Result<T, String>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Everything,
    /// No image and no clip is read.
    Shapes,
}

pub(super) fn read(bytes: &[u8], loader: &mut Loader, wanted: Wanted) -> Outcome<Gltf> {
    let (root, chunk) = document::parse(bytes)?;
    let buffers = Buffers::read(&root, chunk, loader)?;
    let file = File::new(&root, &buffers)?;
    let tree = nodes::read(&root)?;
    let (images, clips) = match wanted {
        Wanted::Everything => (Some(images::read(&root, &buffers, loader)?), clips::read(&file)?),
        Wanted::Shapes => (None, Vec::new()),
    };
    let materials = materials::read(&root, images.as_deref())?;
    let skins = each(&root.skins, "skin", |skin| meshes::read_skin(skin, &file))?;
    let parts = meshes::read(&file, &tree, &skins, &materials)?;

    let ignored = ignored(&root);
    if !ignored.is_empty() {
        loader.warn(format!("`{}` is shown without its {}", loader.path(), ignored.join(", ")));
    }
    let bounds = bounds::at_rest(&tree, &parts, &skins)?;
    Ok(Gltf { tree, parts, skins, clips, bounds })
}

/// The JSON, with accessors that are safe to read.
struct File<'a> {
    root: &'a Root,
    accessors: Vec<Accessor<'a>>,
}

impl<'a> File<'a> {
    fn new(root: &'a Root, buffers: &'a Buffers<'_>) -> Outcome<Self> {
        let accessors = root.accessors.iter().enumerate();
        let accessors =
            accessors.map(|(at, it)| Accessor::new(at, it, buffers).within("accessor", at));
        let file = Self { root, accessors: accessors.collect::<Outcome<_>>()? };
        let limit = limits::elements_for(buffers.size());
        limits::check(file.elements(), limit, "corners and keys once its accessors are expanded")?;
        each(&file.accessors, "accessor", Accessor::check_sparse)?;
        Ok(file)
    }

    /// How many corners, keys and sparse entries there are to read.
    fn elements(&self) -> u64 {
        let root = self.root;
        let count = |index| root.get::<json::Accessor>(index).map_or(0, |it| it.count.0);
        let sparse = root.accessors.iter().filter_map(|it| Some(it.sparse.as_ref()?.count.0));
        let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let corners = primitives.filter(|it| primitives::has_triangles(it)).filter_map(|it| {
            let count = count(it.indices.or(primitives::positions_of(it))?);
            Some(if it.mode == Checked::Valid(Mode::Triangles) { count } else { 3 * count })
        });
        let keys = root.animations.iter().flat_map(|clip| {
            let samplers =
                clip.channels.iter().filter_map(|it| clip.samplers.get(it.sampler.value()));
            samplers.map(|sampler| count(sampler.input))
        });
        limits::total(sparse.chain(corners).chain(keys))
    }

    fn accessor(&self, index: Index<json::Accessor>, shapes: &[Type]) -> Outcome<&Accessor<'a>> {
        find(&self.accessors, index, "accessor")?.shaped(shapes)
    }
}

/// What the file has that isn't shown.
fn ignored(root: &Root) -> Vec<&str> {
    let primitives = || root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let features = [
        (
            "morph targets",
            primitives().any(|it| it.targets.as_ref().is_some_and(|it| !it.is_empty())),
        ),
        ("points and lines", primitives().any(|it| !primitives::has_triangles(it))),
        ("cameras", !root.cameras.is_empty()),
    ];
    let extensions = root.extensions_used.iter().map(String::as_str);
    let features = features.into_iter().filter_map(|(name, is_there)| is_there.then_some(name));
    features.chain(extensions.filter(|name| !document::EXTENSIONS.contains(name))).collect()
}

trait Within {
    /// Says where in the file the error is.
    fn within(self, kind: &str, index: impl Display) -> Self;
}

impl<T> Within for Outcome<T> {
    fn within(self, kind: &str, index: impl Display) -> Self {
        self.map_err(|cause| format!("{kind} {index}: {cause}"))
    }
}

fn each<'a, J, T>(
    list: &'a [J],
    kind: &str,
    mut read: impl FnMut(&'a J) -> Outcome<T>,
) -> Outcome<Vec<T>> {
    list.iter().enumerate().map(|(index, it)| read(it).within(kind, index)).collect()
}

fn find<'a, T, J>(list: &'a [T], index: Index<J>, kind: &str) -> Outcome<&'a T> {
    let missing = || format!("{kind} {index} is out of range: there are {}", list.len());
    list.get(index.value()).ok_or_else(missing)
}

fn valid<T: Copy>(value: &Checked<T>, key: &str) -> Outcome<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(format!("its `{key}` has an unknown value")),
    }
}
