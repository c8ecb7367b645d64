//! Plays a model's clips.

mod events;
mod playhead;
mod sampler;
mod system;

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::prelude::*;

pub use self::events::{ClipEvent, ClipMark};
use self::playhead::{Fading, Playhead};
pub(crate) use self::sampler::Posing;
pub(crate) use self::system::AnimatorPlugin;
use super::gltf::Gltf;
use crate::d2::animation::LoopMode;

/// How many clips can be fading out at once.
const MOST_FADING: usize = 15;

/// Beside a [`Model`](crate::Model), plays its clips and fades from one to the next.
///
/// It waits while the files load. A clip's name that none of them has is a warning in the log,
/// and leaves the model at rest, as the empty name does.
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
    /// Seconds of the clip in each second. Below zero it plays backwards.
    pub speed: f32,
    /// Whether the clip and any crossfade stand still.
    pub paused: bool,
    /// Files to look in, in order, for a clip that the model's own lacks. Their clips move the
    /// model's nodes of the same names. `"moves.glb#Run"` names a clip of one of these files.
    pub libraries: Vec<Asset<Gltf>>,
    /// The moments at which it posts [`ClipEvent::Reached`].
    pub marks: Vec<ClipMark>,
    #[cfg_attr(
        feature = "scene",
        serde(skip_serializing_if = "crate::base::serialization::is_default")
    )]
    progress: Playhead,
    /// The oldest first.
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
            progress: Playhead::default(),
            fading: Vec::new(),
        }
    }

    setters! {
        with_mode => mode: LoopMode,
        with_speed => speed: f32,
        with_paused => paused: bool,
    }

    /// Starts it this many seconds into its clip, as a crowd needs so as not to walk in step.
    #[must_use]
    pub fn with_time(mut self, seconds: f32) -> Self {
        self.seek(seconds);
        self
    }

    /// Adds to its [`libraries`](Self::libraries).
    #[must_use]
    pub fn with_library(mut self, file: impl Into<Asset<Gltf>>) -> Self {
        self.libraries.push(file.into());
        self
    }

    /// Adds to its [`marks`](Self::marks).
    #[must_use]
    pub fn with_mark(mut self, clip: &str, time: f32, name: &str) -> Self {
        self.marks.push(ClipMark::new(clip, time, name));
        self
    }

    /// Switches to a clip at once, from its beginning. If it has that clip already it only takes
    /// the mode, so it can be called in every frame. To play a finished clip again,
    /// [`restart`](Self::restart) it.
    pub fn play(&mut self, clip: &str, mode: LoopMode) {
        self.crossfade(clip, mode, 0.0);
    }

    /// Like [`play`](Self::play), but each joint goes over to the new clip in this many seconds.
    /// What it was playing goes on meanwhile, at the speed that it had, and so does any crossfade
    /// that this one interrupts.
    pub fn crossfade(&mut self, clip: &str, mode: LoopMode, seconds: f32) {
        let old_mode = std::mem::replace(&mut self.mode, mode);
        if *self.clip == *clip {
            self.progress.is_finished &= mode == LoopMode::Once;
            return;
        }
        let clip = std::mem::replace(&mut self.clip, clip.into());
        let playhead = std::mem::take(&mut self.progress);
        let is_full = self.fading.len() >= MOST_FADING;
        match self.fading.last_mut() {
            _ if !(seconds > 0.0 && seconds.is_finite()) => self.fading.clear(),
            // The clip that is replaced has had no part in the pose, or the least of many.
            Some(last) if last.elapsed == 0.0 || is_full => {
                (last.seconds, last.elapsed) = (seconds, 0.0)
            }
            _ => {
                let (mode, speed) = (old_mode, self.speed);
                self.fading.push(Fading { clip, mode, speed, playhead, seconds, elapsed: 0.0 });
            }
        }
    }

    /// Jumps to a time in the clip, past any marks on the way. A time past its end means the end.
    /// So does zero while it plays backwards, since that is where it then begins.
    pub fn seek(&mut self, seconds: f32) {
        self.progress = Playhead { time: seconds, ..Playhead::default() };
    }

    /// Goes back to where the clip begins.
    pub fn restart(&mut self) {
        self.seek(0.0);
    }

    /// The name of the clip that it plays, or is fading to.
    pub fn clip(&self) -> &str {
        &self.clip
    }

    /// Seconds from the start of the clip.
    pub fn time(&self) -> f32 {
        self.progress.time
    }

    /// Whether it plays once, and has ended.
    pub fn is_finished(&self) -> bool {
        self.mode == LoopMode::Once && self.progress.is_finished
    }

    /// Whether a crossfade is under way.
    pub fn is_fading(&self) -> bool {
        !self.fading.is_empty()
    }
}

/// Plays nothing, which leaves the model at rest.
impl Default for Animator {
    fn default() -> Self {
        Self::new("")
    }
}
