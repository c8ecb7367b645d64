//! The systems that advance animators and warn about missing clips and models.

use std::sync::Arc;

use mangle_assets::{Asset, Assets};
use mangle_core::log;
use mangle_core::prelude::*;
use rustc_hash::FxHashSet;

use super::Animator;
use super::events::post_events;
use super::playhead::Step;
use super::sampler::Motion;
use crate::canvas::Canvas;
use crate::d2::animation::AnimationSpeed;
use crate::d3::model::Model;
use crate::d3::model_file::Gltf;

/// The `(model asset id, clip name)` pairs already warned about, so that each is logged once.
#[derive(Mangle, Clone, Default)]
#[mangle(leaf, transient)]
pub(crate) struct MissingClips(FxHashSet<(u64, Arc<str>)>);

#[system(optional, stage = PostUpdate)]
pub(crate) fn play_clips<R: Schema>(
    animator: &mut Animator,
    model: &Model,
    #[extra] assets: &Assets,
    #[extra] speed: &AnimationSpeed,
    #[extra] missing: &mut MissingClips,
    delta: Delta,
    mut cx: Context<R>,
) {
    // Start loading libraries before their clips are needed, so that those clips don't start late.
    animator.libraries.iter().for_each(|library| assets.load(library));
    let Some(file) = assets.get(&model.file) else { return };
    let seconds = delta.seconds() * speed;
    let Animator { clip, mode, speed, paused, marks, blends, libraries, progress, .. } = animator;
    if !*paused {
        blends.iter_mut().for_each(|blend| blend.ease(seconds));
    }
    let Some(motion) = Motion::find(clip, &file, blends, libraries, assets) else { return };
    for (name, source) in &motion.clips[..1 + usize::from(motion.share > 0.0)] {
        if source.is_none() {
            missing.report(name, libraries, &model.file, assets);
        }
    }
    if *paused {
        return;
    }
    if let Some((length, rate)) = motion.pace(&file) {
        // A blend reaches the marks of its heavier clip, and loops and finishes under its own name.
        let (heavier, duration) = (motion.clips[0].0, motion.durations(&file)[0].unwrap_or(0.0));
        let stretch = motion.stretch(duration);
        progress.advance(seconds * *speed * rate, length, *mode, |step| {
            let (step, name) = match step {
                Step::Passed { from, to } => {
                    (Step::Passed { from: from * stretch, to: to * stretch }, heavier)
                }
                Step::Jumped(time) => (Step::Jumped(time * stretch), heavier),
                step => (step, &*clip),
            };
            post_events(step, name, duration, marks, |event| cx.post_to(cx.handle(), event));
        });
    }
    animator.advance_fades(seconds, &file, assets);
}

#[system(optional, stage = Render)]
pub(crate) fn warn_missing_model<R: Schema>(
    _: &Animator,
    _: Without<Model>,
    #[extra] canvas: &mut Canvas,
    cx: Context<R>,
) {
    canvas.warnings.missing_field::<Animator>(cx.shape().name(), "Model");
}

impl Animator {
    fn advance_fades(&mut self, seconds: f32, file: &Gltf, assets: &Assets) {
        for old in &mut self.fading {
            old.elapsed += seconds.abs();
            let motion = Motion::find(&old.clip, file, &self.blends, &self.libraries, assets);
            if let Some((length, rate)) = motion.and_then(|it| it.pace(file)) {
                old.playhead.advance(seconds * old.speed * rate, length, old.mode, drop);
            }
        }
        if let Some(last_hidden) = self.fading.iter().rposition(|old| old.next_weight() == 1.0) {
            self.fading.drain(..=last_hidden);
        }
    }
}

impl MissingClips {
    fn report(
        &mut self,
        clip: &Arc<str>,
        libraries: &[Asset<Gltf>],
        model: &Asset<Gltf>,
        assets: &Assets,
    ) {
        if clip.is_empty() || !self.0.insert((model.id(), Arc::clone(clip))) {
            return;
        }
        let files: Vec<_> =
            [model].into_iter().chain(libraries).filter_map(|it| assets.peek(it)).collect();
        let names = files.iter().flat_map(|file| file.clips()).map(|it| format!("`{}`", it.name()));
        match names.collect::<Vec<_>>().join(", ").as_str() {
            "" => log::warn!("`{model}` has no clip `{clip}`, nor any other"),
            names => log::warn!("`{model}` has no clip `{clip}`; there are {names}"),
        }
    }
}
