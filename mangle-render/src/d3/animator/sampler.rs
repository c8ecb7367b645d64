//! The pose that an animator's clips give each node. Nothing of it is kept between frames, so it
//! follows from what a save holds, and from the files as they are now.

use std::sync::Arc;

use mangle_assets::{Asset, Assets};
use mangle_core::prelude::*;

use super::playhead::Playhead;
use super::{Animator, MOST_FADING};
use crate::d3::gltf::{Clip, Gltf, Pose};

/// Where a clip's name leads.
pub(super) enum Search {
    Found(Source),
    /// A file that may have it is still loading.
    Waiting,
    Missing,
}

pub(super) struct Source {
    /// With none, it is the model's own file.
    library: Option<Arc<Gltf>>,
    index: usize,
}

impl Source {
    pub(super) fn clip<'a>(&'a self, model: &'a Gltf) -> &'a Clip {
        &self.library.as_deref().unwrap_or(model).clips()[self.index]
    }
}

pub(super) fn search(
    name: &str,
    model: &Gltf,
    libraries: &[Asset<Gltf>],
    assets: &Assets,
) -> Search {
    let position = |file: &Gltf, name| file.clips().iter().position(|clip| clip.name() == name);
    if name.is_empty() {
        return Search::Missing;
    } else if let Some(index) = position(model, name) {
        return Search::Found(Source { library: None, index });
    }
    for library in libraries {
        let Some(file) = assets.get(library) else {
            if assets.error(library).is_none() {
                return Search::Waiting;
            }
            continue;
        };
        let short = name.strip_prefix(library.path()).and_then(|rest| rest.strip_prefix('#'));
        if let Some(index) = position(&file, short.unwrap_or(name)) {
            return Search::Found(Source { library: Some(file), index });
        }
    }
    Search::Missing
}

/// A clip at a moment, laid over those before it.
struct Layer {
    /// With none, it is the model at rest.
    source: Option<Source>,
    time: f32,
    weight: f32,
}

/// An animator's clips, looked up for one model.
pub(crate) struct Posing<'a> {
    model: &'a Gltf,
    layers: [Option<Layer>; MOST_FADING + 1],
}

impl<'a> Posing<'a> {
    pub(crate) fn new(model: &'a Gltf, animator: &Animator, assets: &Assets) -> Self {
        let layer = |name, playhead: &Playhead, speed, weight| {
            let Search::Found(source) = search(name, model, &animator.libraries, assets) else {
                return Layer { source: None, time: 0.0, weight };
            };
            let time = playhead.time_in(source.clip(model).duration(), speed);
            Layer { source: Some(source), time, weight }
        };
        let fading = &animator.fading[animator.fading.len().saturating_sub(MOST_FADING)..];
        let (mut layers, mut weight) = ([const { None }; MOST_FADING + 1], 1.0);
        for (slot, old) in layers.iter_mut().zip(fading) {
            *slot = Some(layer(&old.clip, &old.playhead, old.speed, weight));
            weight = old.covered();
        }
        layers[fading.len()] =
            Some(layer(&animator.clip, &animator.progress, animator.speed, weight));
        Self { model, layers }
    }

    /// From a node's space to its parent's.
    pub(crate) fn local(&self, node: usize) -> Affine3A {
        let rest = &self.model.tree.nodes[node];
        let (mut mixed, mut is_moved) = (None::<Pose>, false);
        for layer in self.layers.iter().map_while(Option::as_ref) {
            let mut pose = rest.pose;
            if let Some(source) = &layer.source {
                let twin = |library: &Arc<Gltf>| library.tree.by_name.get(&rest.name).copied();
                if let Some(node) = source.library.as_ref().map_or(Some(node), twin) {
                    is_moved |= source.clip(self.model).apply(node, layer.time, &mut pose);
                }
            }
            mixed = Some(mixed.map_or(pose, |below| below.mix(pose, layer.weight)));
        }
        mixed.filter(|_| is_moved).map_or(rest.local, Pose::to_affine)
    }
}
