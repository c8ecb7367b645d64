//! Samples and blends an animator's clips into a pose for each node. No pose is cached between
//! frames, so the result depends only on saved state and the current files.

use std::sync::Arc;

use mangle_assets::{Asset, Assets};
use mangle_core::prelude::*;

use super::playhead::Playhead;
use super::{Animator, MAX_FADING};
use crate::canvas::image_cache::LoadState;
use crate::d3::model_file::{Clip, Gltf, MorphSet, Pose};

pub(super) struct ClipSource {
    /// The library that has the clip, or `None` for the model's own file.
    library: Option<Arc<Gltf>>,
    index: usize,
}

impl ClipSource {
    pub(super) fn clip<'a>(&'a self, model: &'a Gltf) -> &'a Clip {
        &self.library.as_deref().unwrap_or(model).clips()[self.index]
    }
}

/// Gives `Loading` while a library that may have the clip loads, and `Broken` if no file has it.
pub(super) fn find_clip(
    name: &str,
    model: &Gltf,
    libraries: &[Asset<Gltf>],
    assets: &Assets,
) -> LoadState<ClipSource> {
    let position = |file: &Gltf, name| file.clips().iter().position(|clip| clip.name() == name);
    if name.is_empty() {
        return LoadState::Broken;
    } else if let Some(index) = position(model, name) {
        return LoadState::Ready(ClipSource { library: None, index });
    }
    for library in libraries {
        let Some(file) = assets.get(library) else {
            if assets.error(library).is_none() {
                return LoadState::Loading;
            }
            continue;
        };
        let short = name.strip_prefix(library.path()).and_then(|rest| rest.strip_prefix('#'));
        if let Some(index) = position(&file, short.unwrap_or(name)) {
            return LoadState::Ready(ClipSource { library: Some(file), index });
        }
    }
    LoadState::Broken
}

/// A clip at one time, blended over the earlier layers by `weight`.
struct Layer {
    /// `None` stands for the rest pose.
    source: Option<ClipSource>,
    time: f32,
    weight: f32,
}

impl Layer {
    /// The layer's clip, and what that clip's file calls one of the model's nodes.
    fn find<'a>(&'a self, node: usize, model: &'a Gltf) -> Option<(&'a Clip, usize)> {
        let source = self.source.as_ref()?;
        let node = match &source.library {
            Some(library) => *library.tree.by_name.get(&model.tree.nodes[node].name)?,
            None => node,
        };
        Some((source.clip(model), node))
    }
}

/// An animator's current and fading clips, resolved for one model.
pub(crate) struct PoseSampler<'a> {
    model: &'a Gltf,
    layers: [Option<Layer>; MAX_FADING + 1],
}

impl<'a> PoseSampler<'a> {
    pub(crate) fn new(model: &'a Gltf, animator: &Animator, assets: &Assets) -> Self {
        let layer = |name, playhead: &Playhead, speed, weight| {
            let LoadState::Ready(source) = find_clip(name, model, &animator.libraries, assets)
            else {
                return Layer { source: None, time: 0.0, weight };
            };
            let time = playhead.time_in(source.clip(model).duration(), speed);
            Layer { source: Some(source), time, weight }
        };
        let fading = &animator.fading[animator.fading.len().saturating_sub(MAX_FADING)..];
        let (mut layers, mut weight) = ([const { None }; MAX_FADING + 1], 1.0);
        for (slot, old) in layers.iter_mut().zip(fading) {
            *slot = Some(layer(&old.clip, &old.playhead, old.speed, weight));
            weight = old.next_weight();
        }
        layers[fading.len()] =
            Some(layer(&animator.clip, &animator.progress, animator.speed, weight));
        Self { model, layers }
    }

    /// A node's animated transform relative to its parent.
    pub(crate) fn local(&self, node: usize) -> Affine3A {
        let rest = &self.model.tree.nodes[node];
        let (mut mixed, mut is_moved) = (None::<Pose>, false);
        for layer in self.layers.iter().map_while(Option::as_ref) {
            let mut pose = rest.pose;
            if let Some((clip, node)) = layer.find(node, self.model) {
                is_moved |= clip.apply(node, layer.time, &mut pose);
            }
            mixed = Some(mixed.map_or(pose, |below| below.mix(pose, layer.weight)));
        }
        mixed.filter(|_| is_moved).map_or(rest.local, Pose::to_affine)
    }

    /// Turns `weights` from a node's rest weights into its animated ones.
    pub(crate) fn morph(&self, MorphSet { node, rest, .. }: &MorphSet, weights: &mut [f32]) {
        for layer in self.layers.iter().map_while(Option::as_ref) {
            // Blends towards the rest pose, and then adds how far the clip is from that pose.
            weights.iter_mut().zip(rest).for_each(|(it, rest)| *it += (rest - *it) * layer.weight);
            let Some((clip, node)) = layer.find(*node, self.model) else { continue };
            for (target, value) in clip.weights(node, layer.time).filter(|it| it.0 < rest.len()) {
                weights[target] += (value - rest[target]) * layer.weight;
            }
        }
    }
}
