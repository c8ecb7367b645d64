//! Sprite sheet animation.

use std::ops::Range;

use mangle_core::prelude::*;

use super::drawables::Sprite;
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

/// Sets the region of the [`Sprite`] beside it to one cell of a sheet after another.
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
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct Animation {
    /// The layout of the cells in the image.
    pub sheet: SpriteSheet,
    /// The cells to play. If the range is empty, the sprite is left unchanged.
    pub cells: Range<u32>,
    /// Cells per second. At zero or less, the animation is paused.
    pub rate: f32,
    /// What happens at the end.
    #[cfg_attr(feature = "scene", serde(default))]
    pub mode: LoopMode,
    /// The cells of the sheet that post [`AnimationEvent::Reached`].
    #[cfg_attr(feature = "scene", serde(default))]
    pub marks: Vec<u32>,
    #[cfg_attr(
        feature = "scene",
        serde(default, skip_serializing_if = "crate::base::serialization::is_default")
    )]
    progress: Progress,
}

/// The number of steps taken in this cycle, and the elapsed fraction of the current step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
struct Progress {
    step: u64,
    fraction: f32,
    started: bool,
}

/// A fraction of a step, added before rounding down, so that six frames of 1/60 s complete a step
/// of 0.1 s.
const EPSILON: f32 = 1e-4;

impl Animation {
    /// Loops through `cells`, at `rate` cells per second.
    pub fn new(sheet: SpriteSheet, cells: Range<u32>, rate: f32) -> Self {
        let (mode, marks) = (LoopMode::Loop, Vec::new());
        Self { sheet, cells, rate, mode, marks, progress: Progress::default() }
    }

    setters! { with_mode => mode: LoopMode }

    /// Adds a cell to [`marks`](Self::marks).
    #[must_use]
    pub fn with_mark(mut self, cell: u32) -> Self {
        self.marks.push(cell);
        self
    }

    /// Switches to other cells, starting from the first. Does nothing if the cells and the mode are
    /// unchanged, so it can be called in every frame. To replay a finished animation, call
    /// [`restart`](Self::restart).
    pub fn play(&mut self, cells: Range<u32>, mode: LoopMode) {
        if (&cells, mode) != (&self.cells, self.mode) {
            (self.cells, self.mode) = (cells, mode);
            self.restart();
        }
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
        let steps = (seconds * self.rate).max(0.0);
        let step = ((steps + EPSILON) as u64).min(self.cycle_len().saturating_sub(1));
        let fraction = (steps - step as f32).clamp(0.0, 1.0);
        self.progress = Progress { step, fraction, started: steps > 0.0 };
    }

    /// Seconds since the start of the cycle.
    pub fn time(&self) -> f32 {
        (self.progress.step as f32 + self.progress.fraction) / self.rate
    }

    /// The length of a cycle in seconds: once through the cells, or for ping-pong, there and back.
    pub fn duration(&self) -> f32 {
        self.cycle_len() as f32 / self.rate
    }

    /// The current cell of the sheet.
    pub fn cell(&self) -> u32 {
        let last = (self.cells.len() as u64).saturating_sub(1);
        let offset = match self.mode {
            LoopMode::PingPong if self.progress.step > last => {
                (2 * last).saturating_sub(self.progress.step)
            }
            _ => self.progress.step.min(last),
        };
        self.cells.start + offset as u32
    }

    /// Whether a [`LoopMode::Once`] animation has ended.
    pub fn is_finished(&self) -> bool {
        self.mode == LoopMode::Once && self.progress.step >= self.cycle_len()
    }

    /// The number of steps in one cycle.
    fn cycle_len(&self) -> u64 {
        match (self.mode, self.cells.len() as u64) {
            (LoopMode::PingPong, cells @ 2..) => 2 * (cells - 1),
            (_, cells) => cells,
        }
    }

    #[inline]
    fn advance(&mut self, seconds: f32, mut post: impl FnMut(AnimationEvent)) {
        /// Bounds the work per frame, whatever the rate and the range.
        const MAX_STEPS: u64 = 4096;
        if !std::mem::replace(&mut self.progress.started, true) && self.marks.contains(&self.cell())
        {
            post(AnimationEvent::Reached(self.cell()));
        }
        let passed = seconds * self.rate;
        self.progress.fraction += if (0.0..f32::INFINITY).contains(&passed) { passed } else { 0.0 };
        let (mut steps, cycle_len) = ((self.progress.fraction + EPSILON) as u64, self.cycle_len());
        if steps == 0 {
            return;
        }
        self.progress.fraction = (self.progress.fraction - steps as f32).min(1.0);
        if steps > 2 * cycle_len {
            steps = cycle_len + steps % cycle_len;
        }
        for _ in 0..steps.min(MAX_STEPS) {
            if self.is_finished() {
                break;
            }
            self.progress.step = self.progress.step.saturating_add(1);
            if self.is_finished() {
                post(AnimationEvent::Finished(self.cell()));
                break;
            } else if self.progress.step >= cycle_len {
                self.progress.step = 0;
                post(AnimationEvent::Looped(self.cell()));
            }
            if self.marks.contains(&self.cell()) {
                post(AnimationEvent::Reached(self.cell()));
            }
        }
    }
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

#[system(optional, stage = PostUpdate)]
pub(crate) fn animate<R: Schema>(
    animation: &mut Animation,
    #[extra] speed: &AnimationSpeed,
    delta: Delta,
    mut cx: Context<R>,
) {
    if !animation.cells.is_empty() {
        animation.advance(delta.seconds() * speed, |event| cx.post_to(cx.handle(), event));
    }
}

/// Separate from `animate`, so that a row added after `PostUpdate` never shows its whole sheet.
#[system(optional, stage = Render)]
pub(crate) fn show_cell(animation: &Animation, sprite: &mut Sprite) {
    if !animation.cells.is_empty() {
        sprite.region = Some(animation.sheet.cell(animation.cell()));
    }
}
