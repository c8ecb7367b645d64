//! Assembles a model within the limits, and reports the flaws that its reader met.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use mangle_assets::Loader;
use rustc_hash::FxHashSet;

use super::error::{ModelError, Result, Within};
use super::nodes::NodeTree;
use super::{Gltf, MorphSet, NodePrimitive, bounds, limits};
use crate::d3::camera::Camera3d;

/// The pieces that were left out of a model, and why.
#[derive(Default)]
pub(super) struct Flaws {
    first: RefCell<Vec<ModelError>>,
    count: Cell<usize>,
}

impl Flaws {
    const NAMED: usize = 8;

    pub(super) fn add(&self, flaw: ModelError) {
        if self.count.replace(self.count.get() + 1) < Self::NAMED {
            self.first.borrow_mut().push(flaw);
        }
    }

    /// Turns a piece's error into a flaw. Passing a limit is still an error.
    pub(super) fn keep<T>(&self, piece: Result<T>) -> Result<Option<T>> {
        match piece {
            Err(flaw) if !flaw.is_over_limit() => {
                self.add(flaw);
                Ok(None)
            }
            piece => piece.map(Some),
        }
    }
}

pub(super) struct Builder {
    pub(super) file: Gltf,
    /// What `limits::FRAME_WORK` counts.
    work: u64,
    /// What `limits::PLACED_TRIANGLES` counts.
    triangles: u64,
}

impl Builder {
    pub(super) fn new(tree: NodeTree) -> Self {
        Self { file: Gltf { tree, ..Gltf::default() }, work: 0, triangles: 0 }
    }

    fn add_work(&mut self, work: usize) -> Result {
        self.work += work as u64;
        let what = "or more primitives, joints and morph targets on its nodes";
        limits::check(self.work, limits::FRAME_WORK, what)
    }

    /// Returns the set's index, unless it has no targets.
    pub(super) fn add_morph_set(&mut self, set: MorphSet) -> Result<Option<usize>> {
        if set.rest.is_empty() {
            return Ok(None);
        }
        self.add_work(set.rest.len())?;
        self.file.morph_sets.push(set);
        Ok(Some(self.file.morph_sets.len() - 1))
    }

    pub(super) fn add_primitive(&mut self, item: NodePrimitive) -> Result {
        let (geometry, joints) = (&item.primitive.geometry, &item.primitive.joint_bounds);
        if let Some((skin, &(joint, _))) = item.skin.zip(joints.last()) {
            let count = self.file.skins[skin].len();
            if joint >= count {
                return Err(ModelError::NoSuchJoint { joint, skin, count });
            }
        }
        let targets = item.morph_set.map_or(0, |set| self.file.morph_sets[set].rest.len());
        self.add_work(1 + joints.len() + targets)?;
        let is_morphed = !item.rest_weights(&self.file).is_empty();
        let deltas = if is_morphed { geometry.morphs.deltas().len() } else { 0 };
        self.triangles +=
            (geometry.triangles.len() + geometry.lines.len() + geometry.points.len() + deltas)
                as u64;
        limits::check(self.triangles, limits::PLACED_TRIANGLES, "or more triangles on its nodes")?;
        self.file.primitives.push(item);
        Ok(())
    }

    pub(super) fn add_camera(&mut self, node: usize, camera: Camera3d) {
        self.file.tree.make_findable(node, "camera");
        self.file.cameras.push((node, camera));
    }

    /// Fails with the first flaw if the flaws have left nothing to show or to play.
    pub(super) fn finish(self, flaws: Flaws, loader: &mut Loader) -> Result<Gltf> {
        let mut file = self.file;
        let (mut kept, mut all_bounds) = (Vec::new(), None);
        for item in std::mem::take(&mut file.primitives) {
            if let Some(bounds) =
                flaws.keep(bounds::at_rest(&item, &file).within("node", item.node))?
            {
                all_bounds = Some(bounds.union(all_bounds.unwrap_or(bounds)));
                kept.push(item);
            }
        }
        let (mut first, count) = (flaws.first.into_inner(), flaws.count.get());
        if kept.is_empty() && count > 0 && file.clips.iter().all(|clip| clip.is_empty()) {
            return Err(first.swap_remove(0));
        }
        let path = loader.path().to_owned();
        first
            .iter()
            .for_each(|flaw| loader.warn(format!("a piece of `{path}` is left out: {flaw}")));
        if let Some(more @ 1..) = count.checked_sub(Flaws::NAMED) {
            loader.warn(format!("{more} more pieces of `{path}` are left out"));
        }
        // Nodes that share a mesh share its list of names.
        let mut lists = FxHashSet::default();
        let sets = file.morph_sets.iter().filter(|set| lists.insert(Arc::as_ptr(&set.names)));
        file.morph_names = sets.flat_map(|set| set.names.iter().cloned()).collect();
        Ok(Gltf { primitives: kept, bounds: all_bounds.unwrap_or_default(), ..file })
    }
}
