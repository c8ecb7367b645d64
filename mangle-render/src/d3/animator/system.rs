//! The systems that advance animators and warn about missing clips and models.

use std::sync::Arc;

use mangle_assets::{Asset, Assets};
use mangle_core::log;
use mangle_core::prelude::*;
use rustc_hash::FxHashSet;

use super::Animator;
use super::events::post_events;
use super::sampler::find_clip;
use crate::canvas::Canvas;
use crate::canvas::image_cache::LoadState;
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
    let duration = match find_clip(&animator.clip, &file, &animator.libraries, assets) {
        LoadState::Ready(source) => Some(source.clip(&file).duration()),
        LoadState::Loading => return,
        LoadState::Broken => {
            missing.report(animator, &model.file, assets);
            None
        }
    };
    if !animator.paused {
        let seconds = delta.seconds() * speed;
        if let Some(duration) = duration {
            let Animator { clip, mode, speed, marks, progress, .. } = animator;
            progress.advance(seconds * *speed, duration, *mode, |step| {
                post_events(step, clip, duration, marks, |event| cx.post_to(cx.handle(), event));
            });
        }
        animator.advance_fades(seconds, &file, assets);
    }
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
            if let LoadState::Ready(source) = find_clip(&old.clip, file, &self.libraries, assets) {
                let duration = source.clip(file).duration();
                old.playhead.advance(seconds * old.speed, duration, old.mode, drop);
            }
        }
        if let Some(last_hidden) = self.fading.iter().rposition(|old| old.next_weight() == 1.0) {
            self.fading.drain(..=last_hidden);
        }
    }
}

impl MissingClips {
    fn report(&mut self, animator: &Animator, model: &Asset<Gltf>, assets: &Assets) {
        let Animator { clip, libraries, .. } = animator;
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
