//! Adds a model's morph weights to a frame.

use mangle_core::log;
use rustc_hash::FxHashSet;

use super::Model;
use crate::d3::animator::PoseSampler;
use crate::d3::model_file::Gltf;

#[derive(Default)]
pub(super) struct FrameMorphs {
    /// For each morph set of the model being drawn, where its weights start, unless all are zero.
    first_weights: Vec<Option<usize>>,
    /// The model asset ids whose misspelt names have been reported.
    reported: FxHashSet<u64>,
}

impl FrameMorphs {
    pub(super) fn add(
        &mut self,
        file: &Gltf,
        model: &Model,
        sampler: Option<&PoseSampler<'_>>,
        frame_weights: &mut Vec<f32>,
    ) {
        self.first_weights.clear();
        for set in &file.morph_sets {
            let first = frame_weights.len();
            frame_weights.extend(&set.rest);
            let weights = &mut frame_weights[first..];
            sampler.inspect(|sampler| sampler.morph(set, weights));
            for (weight, name) in weights.iter_mut().zip(&*set.names) {
                let chosen = model.morphs.get(&**name).copied().unwrap_or(*weight);
                *weight = if chosen.is_finite() { chosen } else { 0.0 };
            }
            let is_morphed = weights.iter().any(|&weight| weight != 0.0);
            self.first_weights.push(is_morphed.then_some(first));
            if !is_morphed {
                frame_weights.truncate(first);
            }
        }
    }

    pub(super) fn first_weight(&self, morph_set: usize) -> Option<usize> {
        self.first_weights[morph_set]
    }

    pub(super) fn report_unknown_name(
        &mut self,
        file: &Gltf,
        Model { file: asset, morphs, .. }: &Model,
    ) {
        let Some(name) = morphs.keys().find(|&name| !file.morph_names.contains(&**name)) else {
            return;
        };
        if self.reported.insert(asset.id()) {
            match file.morph_names().collect::<Vec<_>>().join("`, `").as_str() {
                "" => log::warn!("`{asset}` has no morph target `{name}`, nor any other"),
                names => log::warn!("`{asset}` has no morph target `{name}`; there are `{names}`"),
            }
        }
    }
}
