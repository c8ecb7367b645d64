//! Sprite sheet animation.

mod clips;
mod cycle;
mod progress;
pub(super) mod systems;

use std::ops::Range;
use std::sync::Arc;

use mangle_core::prelude::*;

use self::clips::ClipFile;
pub use self::clips::SpriteClip;
use self::cycle::Cycle;
use self::progress::Progress;
use super::sprite_sheet::SpriteSheet;

/// What an [`Animation`] does after its last cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum LoopMode {
    /// Starts again from the first cell.
    #[default]
    Loop,
    /// Stays on the last cell.
    Once,
    /// Runs back to the first cell, and repeats. The cells at the ends aren't shown twice.
    PingPong,
}

/// The event that an [`Animation`] posts to its row, in `PostUpdate`.
///
/// Events come in order, even when a frame passes several cells. Only whole cycles that fit into a
/// single frame are skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum AnimationEvent {
    /// The animation reached this cell, which is one of its [`marks`](Animation::marks).
    Reached(u32),
    /// The animation wrapped around to this cell, its first.
    Looped(u32),
    /// A [`LoopMode::Once`] animation finished showing this cell, its last.
    Finished(u32),
}

/// Sets the region of the [`Sprite`](crate::Sprite) beside it to one cell of a sheet after another, or
/// plays the [named](Self::named) clips of an Aseprite file.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// const SHEET: SpriteSheet = SpriteSheet::new(32, 32, 8);
///
/// #[derive(Mangle)]
/// struct Blast(Transform2d, Sprite, Animation);
///
/// #[system]
/// fn fade(#[event] event: &AnimationEvent, _: &Animation, mut cx: Context<Game>) {
///     if let AnimationEvent::Finished(_) = event {
///         cx.drop_deferred(cx.handle());
///     }
/// }
///
/// #[derive(Schema)]
/// #[mangle(types(Blast), systems(fade), plugins(RenderPlugin))]
/// struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// let burst = Animation::new(SHEET, 0..8, 16.0).with_mode(LoopMode::Once);
/// registry.add(Blast(Transform2d::IDENTITY, Sprite::new("blast.png"), burst));
/// registry.process(0.6)?;
/// assert!(registry.is_empty::<Blast>());
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Animation {
    /// The layout of the cells in the image.
    pub sheet: SpriteSheet,
    /// The cells to play. If the range is empty, the sprite is left unchanged.
    pub cells: Range<u32>,
    /// Cells per second. At zero or less, the animation is paused.
    pub rate: f32,
    /// What happens at the end.
    pub mode: LoopMode,
    /// The cells of the sheet, or the frames of the file, that post [`AnimationEvent::Reached`].
    pub marks: Vec<u32>,
    /// Multiplies the rate, or a named clip's own pace. At zero or less, the animation is paused.
    pub speed: f32,
    /// The clip that plays instead of `sheet`, `cells` and `rate`.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "Option::is_none"))]
    clip: Option<Arc<str>>,
    #[cfg_attr(feature = "scene", serde(skip))]
    file: ClipFile,
    #[cfg_attr(
        feature = "scene",
        serde(skip_serializing_if = "crate::base::serialization::is_default")
    )]
    progress: Progress,
}

/// Plays nothing, at a rate of 10.
impl Default for Animation {
    fn default() -> Self {
        Self::new(SpriteSheet::new(0, 0, 0), 0..0, 10.0)
    }
}

/// Bounds the work per frame, whatever the rate and the range.
const MAX_STEPS: u64 = 4096;

/// A fraction of a step, added before rounding down, so that six frames of 1/60 s complete a step
/// of 0.1 s.
const EPSILON: f32 = 1e-4;

impl Animation {
    /// Loops through `cells`, at `rate` cells per second.
    pub fn new(sheet: SpriteSheet, cells: Range<u32>, rate: f32) -> Self {
        let (mode, marks, clip, file, progress) = Default::default();
        Self { sheet, cells, rate, mode, marks, speed: 1.0, clip, file, progress }
    }

    /// Loops a clip of the sprite's file, which is an Aseprite file or its JSON sheet. Each tag is a
    /// clip, and the empty name plays all the frames. A cell is then a frame, counted from 0.
    ///
    /// Playback waits while the file loads. If the file has no such tag, a warning is logged and the
    /// sprite shows the first frame.
    ///
    /// ```
    /// # use mangle_render::prelude::*;
    /// let (sprite, mut animation) = (Sprite::new("hero.aseprite"), Animation::named("idle"));
    /// animation.play("attack", LoopMode::Once);
    /// assert_eq!(animation.clip(), Some("attack"));
    /// ```
    pub fn named(clip: &str) -> Self {
        Self { clip: Some(clip.into()), ..Self::default() }
    }

    setters! {
        with_mode => mode: LoopMode,
        with_speed => speed: f32,
    }

    /// Adds a cell to [`marks`](Self::marks).
    #[must_use]
    pub fn with_mark(mut self, cell: u32) -> Self {
        self.marks.push(cell);
        self
    }

    /// Switches to a range of cells or to a named clip, from its start. Does nothing if the clip and
    /// the mode are unchanged, so it can be called in every frame. To replay a finished animation,
    /// call [`restart`](Self::restart).
    pub fn play<'a>(&mut self, clip: impl Into<SpriteClip<'a>>, mode: LoopMode) {
        match clip.into() {
            SpriteClip::Cells(cells) if self.clip.is_some() || cells != self.cells => {
                (self.cells, self.clip) = (cells, None);
            }
            SpriteClip::Named(name) if self.clip() != Some(name) => {
                self.clip = Some(self.file.select(name).unwrap_or_else(|| name.into()));
            }
            _ if mode == self.mode => return,
            _ => {}
        }
        self.mode = mode;
        self.restart();
    }

    /// The name of the clip that is playing, or `None` for a range of cells.
    pub fn clip(&self) -> Option<&str> {
        self.clip.as_deref()
    }

    /// Goes back to the first cell.
    pub fn restart(&mut self) {
        self.progress = Progress::default();
    }

    /// Jumps to a time in the cycle, without events for the marks in between. The time is clamped
    /// to the cycle.
    ///
    /// ```
    /// # use mangle_render::prelude::*;
    /// let mut walk = Animation::new(SpriteSheet::new(16, 16, 8), 4..8, 10.0);
    /// walk.seek(0.25);
    /// assert_eq!((walk.cell(), walk.time(), walk.duration()), (6, 0.25, 0.4));
    /// ```
    pub fn seek(&mut self, seconds: f32) {
        self.progress = match (&self.clip, self.playing()) {
            (_, Some(clip)) => clip.progress_at(seconds.max(0.0)),
            (Some(_), None) => Progress { sought: seconds.max(0.0), ..Progress::default() },
            (None, None) => {
                let steps = (seconds * self.rate).max(0.0);
                let step = ((steps + EPSILON) as u64).min(self.cycle().steps.saturating_sub(1));
                let fraction = (steps - step as f32).clamp(0.0, 1.0);
                Progress { step, fraction, started: steps > 0.0, sought: 0.0 }
            }
        };
    }

    /// Seconds since the start of the cycle, at a [`speed`](Self::speed) of 1.
    pub fn time(&self) -> f32 {
        let Progress { step, fraction, sought, .. } = self.progress;
        match (&self.clip, self.playing()) {
            (_, Some(clip)) => clip.start(step) + fraction * clip.seconds(step),
            (Some(_), None) => sought,
            (None, None) => (step as f32 + fraction) / self.rate,
        }
    }

    /// The length of a cycle in seconds: once through the cells, or for ping-pong, there and back.
    /// For a named clip it is 0 until the file has loaded.
    pub fn duration(&self) -> f32 {
        match self.playing() {
            Some(clip) => clip.start(clip.cycle.steps),
            None => self.cycle().steps as f32 / self.rate,
        }
    }

    /// The current cell of the sheet, or frame of the file.
    #[inline]
    pub fn cell(&self) -> u32 {
        self.cycle().cell(self.progress.step)
    }

    /// Whether a [`LoopMode::Once`] animation has ended.
    pub fn is_finished(&self) -> bool {
        let is_known = self.clip.is_none() || self.playing().is_some();
        self.mode == LoopMode::Once && is_known && self.progress.step >= self.cycle().steps
    }

    #[inline]
    fn cycle(&self) -> Cycle {
        match self.clip {
            None => Cycle::of_cells(&self.cells, self.mode),
            Some(_) => {
                self.playing().map_or(Cycle::of_cells(&(0..0), self.mode), |clip| clip.cycle)
            }
        }
    }

    #[inline]
    fn advance(&mut self, seconds: f32, mut post: impl FnMut(AnimationEvent)) {
        let (cycle, progress) = (Cycle::of_cells(&self.cells, self.mode), &mut self.progress);
        progress.begin(cycle, &self.marks, &mut post);
        progress.fraction += forwards(seconds * self.rate);
        let mut steps = (progress.fraction + EPSILON) as u64;
        if steps == 0 {
            return;
        }
        progress.fraction = (progress.fraction - steps as f32).min(1.0);
        if steps > 2 * cycle.steps {
            steps = cycle.steps + steps % cycle.steps;
        }
        for _ in 0..steps.min(MAX_STEPS) {
            if !progress.step(cycle, self.mode, &self.marks, &mut post) {
                break;
            }
        }
    }
}

/// Time that runs backwards, or isn't finite, doesn't pass.
#[inline]
fn forwards(time: f32) -> f32 {
    if (0.0..f32::INFINITY).contains(&time) { time } else { 0.0 }
}

/// The speed of all sprite and tile animations: 1 by default, and 0 to pause. A system sets it
/// through `#[extra] speed: &mut AnimationSpeed`.
#[derive(Alias, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(transparent))]
pub struct AnimationSpeed(pub f32);

impl Default for AnimationSpeed {
    fn default() -> Self {
        Self(1.0)
    }
}
