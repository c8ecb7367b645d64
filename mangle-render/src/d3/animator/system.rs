//! Moves animators on, and reports their mistakes.

use std::sync::Arc;

use mangle_assets::{Asset, Assets};
use mangle_core::log;
use mangle_core::prelude::*;
use rustc_hash::FxHashSet;

use super::events::post_events;
use super::sampler::{Search, search};
use super::{Animator, ClipEvent};
use crate::canvas::Canvas;
use crate::d2::animation::AnimationSpeed;
use crate::d3::gltf::Gltf;
use crate::d3::model::Model;
use crate::plugin::RenderPlugin;

#[derive(Schema)]
#[mangle(plugins(RenderPlugin), systems(play_clips, warn_idle), extra(MissingClips))]
pub(crate) struct AnimatorPlugin;

/// The names that the log has been told of, with the ids of their models' files.
#[derive(Mangle, Clone, Default)]
#[mangle(leaf, transient)]
pub(crate) struct MissingClips(FxHashSet<(u64, Arc<str>)>);

#[system(optional, stage = PostUpdate)]
fn play_clips<R: Schema>(
    animator: &mut Animator,
    model: &Model,
    #[extra] assets: &Assets,
    #[extra] speed: &AnimationSpeed,
    #[extra] missing: &mut MissingClips,
    delta: Delta,
    mut cx: Context<R>,
) {
    // A library is asked for before its clips are, so that they don't start late.
    animator.libraries.iter().for_each(|library| assets.load(library));
    let Some(file) = assets.get(&model.file) else { return };
    let duration = match search(&animator.clip, &file, &animator.libraries, assets) {
        Search::Found(source) => Some(source.clip(&file).duration()),
        Search::Waiting => return,
        Search::Missing => {
            missing.report(&animator.clip, &model.file, &animator.libraries, assets);
            None
        }
    };
    if !animator.paused {
        let seconds = delta.seconds() * speed;
        if let Some(duration) = duration {
            animator.advance(seconds, duration, |event| cx.post_to(cx.handle(), event));
        }
        animator.advance_fades(seconds, &file, assets);
    }
}

#[system(optional, stage = Render)]
fn warn_idle<R: Schema>(
    _: &Animator,
    _: Without<Model>,
    #[extra] canvas: &mut Canvas,
    cx: Context<R>,
) {
    canvas.warnings.missing_field::<Animator>(cx.shape().name(), "Model");
}

impl Animator {
    fn advance(&mut self, seconds: f32, duration: f32, mut post: impl FnMut(ClipEvent)) {
        self.progress.advance(seconds * self.speed, duration, self.mode, |step| {
            post_events(step, &self.clip, duration, &self.marks, &mut post);
        });
    }

    fn advance_fades(&mut self, seconds: f32, file: &Gltf, assets: &Assets) {
        for old in &mut self.fading {
            old.elapsed += seconds.abs();
            if let Search::Found(source) = search(&old.clip, file, &self.libraries, assets) {
                old.playhead.advance(
                    seconds * old.speed,
                    source.clip(file).duration(),
                    old.mode,
                    drop,
                );
            }
        }
        if let Some(last_hidden) = self.fading.iter().rposition(|old| old.covered() == 1.0) {
            self.fading.drain(..=last_hidden);
        }
    }
}

impl MissingClips {
    fn report(
        &mut self,
        clip: &Arc<str>,
        model: &Asset<Gltf>,
        libraries: &[Asset<Gltf>],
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
