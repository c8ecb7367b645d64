//! Samples and blends an animator's clips into a pose for each node. No pose is cached between
//! frames, so the result depends only on saved state and the current files.

use std::sync::Arc;

use mangle_assets::{Asset, Assets};
use mangle_core::prelude::*;

use super::playhead::Playhead;
use super::{Animator, ClipBlend, MAX_FADING};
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
fn find_clip(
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

/// What a name plays: one clip, or the two clips of a blend.
pub(super) struct Motion<'a> {
    /// Each clip with its name, the heavier first. `None` stands for the rest pose.
    pub(super) clips: [(&'a Arc<str>, Option<ClipSource>); 2],
    /// The share of the second clip.
    pub(super) share: f32,
    is_blend: bool,
}

impl<'a> Motion<'a> {
    /// Gives `None` while a library that may have one of the clips loads.
    pub(super) fn find(
        name: &'a Arc<str>,
        model: &Gltf,
        blends: &'a [ClipBlend],
        libraries: &[Asset<Gltf>],
        assets: &Assets,
    ) -> Option<Self> {
        let source = |name: &'a Arc<str>| match find_clip(name, model, libraries, assets) {
            LoadState::Ready(source) => Some((name, Some(source))),
            LoadState::Broken => Some((name, None)),
            LoadState::Loading => None,
        };
        let pair = blends.iter().find(|it| it.name == *name).and_then(ClipBlend::pair);
        let ([first, second], share) = pair.unwrap_or(([name; 2], 0.0));
        let second = if share > 0.0 { source(second)? } else { (second, None) };
        Some(Self { clips: [source(first)?, second], share, is_blend: pair.is_some() })
    }

    pub(super) fn durations(&self, model: &Gltf) -> [Option<f32>; 2] {
        self.clips.each_ref().map(|(_, source)| Some(source.as_ref()?.clip(model).duration()))
    }

    /// The length of the playhead's track, and how far along it a second goes. A blend's track is one
    /// cycle, and its frequency is a mix of its clips' frequencies.
    pub(super) fn pace(&self, model: &Gltf) -> Option<(f32, f32)> {
        let durations = self.durations(model);
        if !self.is_blend {
            return Some((durations[0]?, 1.0));
        }
        let [a, b] = durations.map(|it| it.filter(|&it| it > 0.0).map(f32::recip));
        let (a, b) = (a.or(b).unwrap_or(0.0), b.or(a).unwrap_or(0.0));
        Some((1.0, a + (b - a) * self.share))
    }

    /// The seconds of a clip that each unit of the playhead's track stands for.
    pub(super) fn stretch(&self, duration: f32) -> f32 {
        if self.is_blend { duration } else { 1.0 }
    }
}

/// One or two clips, each at a time, blended over the earlier layers by `weight`.
#[derive(Default)]
struct Layer {
    /// `None` stands for the rest pose.
    clips: [Option<(ClipSource, f32)>; 2],
    /// The share of the second clip.
    share: f32,
    weight: f32,
}

impl Layer {
    /// One of the layer's clips, what that clip's file calls one of the model's nodes, and the time.
    fn find<'a>(
        &'a self,
        side: usize,
        node: usize,
        model: &'a Gltf,
    ) -> Option<(&'a Clip, usize, f32)> {
        let (source, time) = self.clips[side].as_ref()?;
        let node = match &source.library {
            Some(library) => *library.tree.by_name.get(&model.tree.nodes[node].name)?,
            None => node,
        };
        Some((source.clip(model), node, *time))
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
            let Animator { blends, libraries, .. } = animator;
            let Some(motion) = Motion::find(name, model, blends, libraries, assets) else {
                return Layer { weight, ..Layer::default() };
            };
            let time =
                motion.pace(model).map_or(0.0, |(length, _)| playhead.time_in(length, speed));
            let [a, b] = motion.durations(model).map(|it| time * motion.stretch(it.unwrap_or(0.0)));
            let Motion { clips: [(_, first), (_, second)], share, .. } = motion;
            Layer { clips: [first.map(|it| (it, a)), second.map(|it| (it, b))], share, weight }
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
            let mut sample = |side| {
                let mut pose = rest.pose;
                if let Some((clip, node, time)) = layer.find(side, node, self.model) {
                    is_moved |= clip.apply(node, time, &mut pose);
                }
                pose
            };
            let pose =
                if layer.share > 0.0 { sample(0).mix(sample(1), layer.share) } else { sample(0) };
            mixed = Some(mixed.map_or(pose, |below| below.mix(pose, layer.weight)));
        }
        mixed.filter(|_| is_moved).map_or(rest.local, Pose::to_affine)
    }

    /// Turns `weights` from a node's rest weights into its animated ones.
    pub(crate) fn morph(&self, MorphSet { node, rest, .. }: &MorphSet, weights: &mut [f32]) {
        for layer in self.layers.iter().map_while(Option::as_ref) {
            // Blends towards the rest pose, and then adds how far the clip is from that pose.
            weights.iter_mut().zip(rest).for_each(|(it, rest)| *it += (rest - *it) * layer.weight);
            for (side, share) in [1.0 - layer.share, layer.share].into_iter().enumerate() {
                let Some((clip, node, time)) = layer.find(side, *node, self.model) else {
                    continue;
                };
                for (target, value) in clip.weights(node, time).filter(|it| it.0 < rest.len()) {
                    weights[target] += (value - rest[target]) * layer.weight * share;
                }
            }
        }
    }
}
