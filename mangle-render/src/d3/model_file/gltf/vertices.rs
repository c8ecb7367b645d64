//! Reads the attributes and morph targets of the vertices that a primitive uses.

use gltf::json::accessor::Type;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use mangle_core::prelude::*;

use super::accessor::Accessor;
use super::{File, ModelError, Result, Within};
use crate::d3::model_file::parts::strongest;
use crate::d3::morphs::{Delta, Morphs};

pub(super) struct Vertices<'a> {
    pub(super) primitive: &'a Primitive,
    pub(super) file: &'a File<'a>,
    /// Hears why an attribute is left out.
    pub(super) note: &'a dyn Fn(ModelError),
    pub(super) count: usize,
    /// The file's index of each vertex, sorted.
    pub(super) used: Vec<u32>,
}

impl Vertices<'_> {
    fn attribute(&self, semantic: Semantic, types: &[Type]) -> Result<Option<&Accessor<'_>>> {
        let name = semantic.to_string();
        let index = self.primitive.attributes.get(&Checked::Valid(semantic));
        index.map(|&index| self.accessor(name, index, types)).transpose()
    }

    /// An accessor that has an element for each vertex.
    fn accessor(
        &self,
        name: String,
        index: Index<json::Accessor>,
        types: &[Type],
    ) -> Result<&Accessor<'_>> {
        let accessor = self.file.accessor(index, types).within_named(|| name.clone())?;
        let (count, positions) = (accessor.count, self.count);
        if count < positions {
            return Err(ModelError::AttributeLength { name, count, positions });
        }
        Ok(accessor)
    }

    /// Reads an attribute, or returns an empty list if the primitive lacks it.
    pub(super) fn floats<T: From<[f32; N]>, const N: usize>(
        &self,
        semantic: Semantic,
        types: &[Type],
    ) -> Vec<T> {
        let Ok(Some(accessor)) = self.attribute(semantic, types).map_err(self.note) else {
            return Vec::new();
        };
        let value = |&at: &u32| self.file.finite(accessor, at).unwrap_or([0.0; N]).into();
        self.used.iter().map(value).collect()
    }

    /// Each vertex's four strongest joints, with weights that add up to 1.
    pub(super) fn influences(&self) -> Result<(Vec<[u16; 4]>, Vec<Vec4>)> {
        let mut sets = Vec::new();
        for set in 0..4 {
            let joints = self.attribute(Semantic::Joints(set), &[Type::Vec4])?;
            match (joints, self.attribute(Semantic::Weights(set), &[Type::Vec4])?) {
                (Some(joints), Some(weights)) => sets.push((joints.expect_unsigned()?, weights)),
                (None, None) => break,
                _ => return Err(ModelError::UnpairedJoints(set)),
            }
        }
        if sets.is_empty() {
            return Ok(Default::default());
        }
        let mut influences = Vec::new();
        let influence = |&at: &u32| {
            influences.clear();
            for (joints, weights) in &sets {
                let weights = self.file.finite(weights, at).unwrap_or([0.0; 4]);
                influences.extend(joints.integers::<4>(at as usize).into_iter().zip(weights));
            }
            strongest(&mut influences)
        };
        self.used.iter().map(influence).collect()
    }

    pub(super) fn morphs(&self) -> Morphs {
        let mut deltas = Vec::new();
        for (target, json) in (0..).zip(self.primitive.targets.iter().flatten()) {
            let lists = [json.positions, json.normals].map(|index| {
                let name = format!("morph target {target}");
                self.accessor(name, index?, &[Type::Vec3]).map_err(self.note).ok()
            });
            for vertex in self.moved_by(lists) {
                let at = self.used[vertex as usize];
                let [position, normal] = lists
                    .map(|list| list.and_then(|it| self.file.finite(it, at)).unwrap_or_default());
                let delta = Delta { position, target, normal, vertex };
                deltas.extend(Some(delta).filter(Delta::moves));
            }
        }
        Morphs::new(deltas)
    }

    /// The vertices that may have a value other than zero in one of `lists`. A face may have hundreds
    /// of sparse targets, so their zeros aren't visited.
    fn moved_by(&self, lists: [Option<&Accessor<'_>>; 2]) -> Vec<u32> {
        let mut vertices = Vec::new();
        for list in lists.into_iter().flatten() {
            let Some(elements) = list.sparse_elements() else {
                return (0..self.used.len() as u32).collect();
            };
            let used = elements.filter_map(|at| self.used.binary_search(&(at as u32)).ok());
            vertices.extend(used.map(|vertex| vertex as u32));
        }
        vertices.sort_unstable();
        vertices.dedup();
        vertices
    }
}
