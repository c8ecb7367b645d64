//! The systems that move emitters on, and the preview of an emitter that hasn't started.

use mangle_core::host::Instant;
use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Transform2d};

use super::emitter::{Emitter, Emitter2d};
use super::progress::Progress;
use super::random::mix;
use super::schedule::Schedule;
use super::space::{Pose, Space};
use crate::d2::animation::AnimationSpeed;

/// The event that an [`Emitter`] posts to its row, in `Render`, once it has nothing more to emit and
/// its last particles have had their longest `life`. After a new burst, the event comes again.
///
/// The row and all its parts hear the event. Tell two emitters in one row apart by
/// [`is_finished`](Emitter::is_finished).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub struct EmitterFinished;

/// What an emitter shows in a game that was frozen before the emitter started, as in the editor.
/// The preview runs on real time, and is no part of the emitter's value.
#[derive(Clone, Debug, Default)]
pub(super) struct Preview(Option<Box<(Progress, Instant)>>);

impl PartialEq for Preview {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<V: Space> Emitter<V> {
    /// The progress to draw.
    pub(super) fn shown(&self) -> &Progress {
        self.preview.0.as_ref().map_or(&self.progress, |preview| &preview.0)
    }

    fn play_preview(&mut self, pose: Pose) {
        /// In seconds. The first frame counts as this long, so that it has something to show.
        const LONGEST_FRAME: f32 = 0.1;
        let (last, now) = (self.preview.0.take(), Instant::now());
        let seconds = last.as_ref().map_or(LONGEST_FRAME, |last| (now - last.1).as_secs_f32());
        let mut preview = last.unwrap_or_else(|| Box::new((Progress::default(), now)));
        if preview.0.is_finished {
            preview.0.reset();
        }
        preview.0.advance(&Schedule::of(self), seconds.min(LONGEST_FRAME), pose);
        preview.1 = now;
        self.preview.0 = Some(preview);
    }

    fn play<R: Schema>(&mut self, pose: Pose, delta: Delta, speed: f32, cx: &mut Context<R>) {
        if self.progress.pose.is_none() {
            if cx.is_frozen() && delta.seconds() == 0.0 {
                return self.play_preview(pose);
            }
            let place = pose.position.to_array().map(|it| u64::from(it.to_bits()));
            let causes = place.into_iter().chain([cx.handle().rank(), cx.game_time().to_bits()]);
            self.progress.own_seed = causes.fold(0, |seed, cause| mix(seed ^ cause)) as u32;
        }
        self.preview.0 = None;
        let seconds = delta.seconds() * speed;
        let seconds = if (0.0..f32::INFINITY).contains(&seconds) { seconds } else { 0.0 };
        let mut progress = std::mem::take(&mut self.progress);
        if progress.advance(&Schedule::of(self), seconds, pose) {
            cx.post_to(cx.handle(), EmitterFinished);
        }
        self.progress = progress;
    }
}

/// Only in `Render` do parts and children have this frame's world transforms.
#[system(optional, stage = Render)]
pub(super) fn emit_2d<R: Schema>(
    emitter: &mut Emitter2d,
    transform: &Transform2d,
    #[owner] owner: Option<&Transform2d>,
    #[extra] placed: &PlacedRows<Transform2d>,
    #[extra] speed: &AnimationSpeed,
    delta: Delta,
    mut cx: Context<R>,
) {
    emitter.play(placed.world(transform, owner, cx.handle()).into(), delta, *speed, &mut cx);
}

#[cfg(feature = "3d")]
#[system(optional, stage = Render)]
pub(super) fn emit_3d<R: Schema>(
    emitter: &mut super::emitter::Emitter3d,
    transform: &mangle_transform::Transform3d,
    #[owner] owner: Option<&mangle_transform::Transform3d>,
    #[extra] placed: &PlacedRows<mangle_transform::Transform3d>,
    #[extra] speed: &AnimationSpeed,
    delta: Delta,
    mut cx: Context<R>,
) {
    emitter.play(placed.world(transform, owner, cx.handle()).into(), delta, *speed, &mut cx);
}
