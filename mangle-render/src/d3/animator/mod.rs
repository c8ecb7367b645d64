//! [`Animator`], which plays a model's animation clips.

mod blend;
mod events;
mod playhead;
mod sampler;
pub(super) mod system;

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::prelude::*;

pub use self::blend::ClipBlend;
pub use self::events::{ClipEvent, ClipMark};
use self::playhead::{Fading, Playhead};
pub(crate) use self::sampler::PoseSampler;
use super::model_file::Gltf;
use crate::d2::animation::LoopMode;

/// The maximum number of clips that can be fading out at once.
const MAX_FADING: usize = 15;

/// Plays the clips of the [`Model`](crate::Model) beside it, mixes them, and crossfades between them.
///
/// Playback waits while the files load. If no file has the named clip, a warning is logged and the
/// model stays in its rest pose. The empty name also gives the rest pose.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Fox(Transform3d, Model, Animator);
///
/// #[system]
/// fn choose_gait(animator: &mut Animator, #[extra] keys: &Keys) {
///     let clip = if keys.is_held(Key::Up) { "Run" } else { "Survey" };
///     animator.crossfade(clip, LoopMode::Loop, 0.25);
/// }
///
/// let animator = Animator::new("Survey").with_mark("Run", 0.3, "step");
/// let fox = Fox(Transform3d::IDENTITY, Model::new("fox.glb"), animator);
/// ```
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Animator {
    clip: Arc<str>,
    /// What happens at the clip's end.
    pub mode: LoopMode,
    /// The playback rate. A negative speed plays backwards.
    pub speed: f32,
    /// Whether the clip and any crossfade are paused.
    pub paused: bool,
    /// Files to search, in order, for a clip that the model's file lacks. Their clips animate the
    /// model's nodes by name. `"moves.glb#Run"` names a clip in a particular library.
    pub libraries: Vec<Asset<Gltf>>,
    /// The times at which [`ClipEvent::Reached`] is posted.
    pub marks: Vec<ClipMark>,
    /// Mixes of clips, each of which is played by its name as a clip is.
    pub blends: Vec<ClipBlend>,
    #[cfg_attr(
        feature = "scene",
        serde(skip_serializing_if = "crate::base::serialization::is_default")
    )]
    progress: Playhead,
    /// The clips that are fading out, oldest first.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "Vec::is_empty"))]
    fading: Vec<Fading>,
}

impl Animator {
    /// Loops the clip with this name.
    pub fn new(clip: &str) -> Self {
        Self {
            clip: clip.into(),
            mode: LoopMode::Loop,
            speed: 1.0,
            paused: false,
            libraries: Vec::new(),
            marks: Vec::new(),
            blends: Vec::new(),
            progress: Playhead::default(),
            fading: Vec::new(),
        }
    }

    setters! {
        with_mode => mode: LoopMode,
        with_speed => speed: f32,
        with_paused => paused: bool,
    }

    /// Starts this many seconds into the clip, for example so that a crowd doesn't walk in step.
    #[must_use]
    pub fn with_time(mut self, seconds: f32) -> Self {
        self.seek(seconds);
        self
    }

    /// Adds a file to the [`libraries`](Self::libraries).
    #[must_use]
    pub fn with_library(mut self, file: impl Into<Asset<Gltf>>) -> Self {
        self.libraries.push(file.into());
        self
    }

    /// Adds a mark to the [`marks`](Self::marks).
    #[must_use]
    pub fn with_mark(mut self, clip: &str, time: f32, name: &str) -> Self {
        self.marks.push(ClipMark::new(clip, time, name));
        self
    }

    /// Adds a [`ClipBlend`] to the [`blends`](Self::blends).
    ///
    /// ```
    /// # use mangle_render::prelude::*;
    /// let gaits = [("Idle", 0.0), ("Walk", 1.5), ("Run", 5.0)];
    /// let mut animator = Animator::new("Move").with_blend("Move", gaits);
    /// animator.set_blend("Move", 2.4);
    /// ```
    #[must_use]
    pub fn with_blend<'a>(
        mut self,
        name: &str,
        clips: impl IntoIterator<Item = (&'a str, f32)>,
    ) -> Self {
        self.blends.push(ClipBlend::new(name, clips));
        self
    }

    /// Sets the [`value`](ClipBlend::value) of the blend with this name, if there is one.
    pub fn set_blend(&mut self, name: &str, value: f32) {
        self.blends.iter_mut().filter(|it| *it.name == *name).for_each(|it| it.value = value);
    }

    /// Switches to a clip immediately, from its beginning. If that clip is already current, only
    /// the mode changes, so this can be called every frame. To replay a finished clip, call
    /// [`restart`](Self::restart).
    pub fn play(&mut self, clip: &str, mode: LoopMode) {
        self.crossfade(clip, mode, 0.0);
    }

    /// Like [`play`](Self::play), but blends to the new clip over `seconds`. Meanwhile the old clip
    /// keeps playing at its old speed, and any interrupted crossfade continues.
    pub fn crossfade(&mut self, clip: &str, mode: LoopMode, seconds: f32) {
        let old_mode = std::mem::replace(&mut self.mode, mode);
        if *self.clip == *clip {
            self.progress.is_finished &= mode == LoopMode::Once;
            return;
        }
        let clip = std::mem::replace(&mut self.clip, clip.into());
        let playhead = std::mem::take(&mut self.progress);
        let is_full = self.fading.len() >= MAX_FADING;
        match self.fading.last_mut() {
            _ if !(seconds > 0.0 && seconds.is_finite()) => self.fading.clear(),
            // The replaced clip gets no fade if it never affected the pose, or if `fading` is full.
            Some(last) if last.elapsed == 0.0 || is_full => {
                (last.seconds, last.elapsed) = (seconds, 0.0)
            }
            _ => {
                let (mode, speed) = (old_mode, self.speed);
                self.fading.push(Fading { clip, mode, speed, playhead, seconds, elapsed: 0.0 });
            }
        }
    }

    /// Jumps to a time in the clip, without posting events for skipped marks. A time past the end
    /// means the end. So does zero when playing backwards, since playback then starts at the end.
    pub fn seek(&mut self, seconds: f32) {
        self.progress = Playhead { time: seconds, ..Playhead::default() };
    }

    /// Returns to the beginning of the clip.
    pub fn restart(&mut self) {
        self.seek(0.0);
    }

    /// The name of the clip that is playing or fading in.
    pub fn clip(&self) -> &str {
        &self.clip
    }

    /// Seconds from the start of the clip. For a blend, this and the time that [`seek`](Self::seek)
    /// takes are fractions of its cycle.
    pub fn time(&self) -> f32 {
        self.progress.time
    }

    /// Whether the mode is [`LoopMode::Once`] and the clip has ended.
    pub fn is_finished(&self) -> bool {
        self.mode == LoopMode::Once && self.progress.is_finished
    }

    /// Whether a crossfade is under way.
    pub fn is_fading(&self) -> bool {
        !self.fading.is_empty()
    }
}

/// Plays nothing, which leaves the model in its rest pose.
impl Default for Animator {
    fn default() -> Self {
        Self::new("")
    }
}
