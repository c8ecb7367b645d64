//! Sprites that step through the cells of a sheet.

use std::ops::Range;

use mangle_core::prelude::*;

use super::drawables::Sprite;
use super::sprite_sheet::SpriteSheet;

/// What an [`Animation`] does after its last cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum LoopMode {
    /// It starts again.
    #[default]
    Loop,
    /// It stays there.
    Once,
    /// It runs back to the first, and so on. The cells at the ends aren't shown twice.
    PingPong,
}

/// What an [`Animation`] posts, in `PostUpdate`, to the row that it is in.
///
/// Events come in order, and none is skipped when a frame passes several cells. Only whole rounds
/// that fit into a single frame are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum AnimationEvent {
    /// It has come to this cell of the sheet, which is among its [`marks`](Animation::marks).
    Reached(u32),
    /// It has come round to this, its first cell.
    Looped(u32),
    /// It plays once, and this, its last cell, has had its time.
    Finished(u32),
}

/// Beside a [`Sprite`], sets its region to one cell after another.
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
    /// Where the cells are.
    pub sheet: SpriteSheet,
    /// Which of them it shows. With none, it leaves the sprite alone.
    pub cells: Range<u32>,
    /// Cells a second. At zero or less it stands still.
    pub rate: f32,
    /// What happens at the end.
    #[cfg_attr(feature = "scene", serde(default))]
    pub mode: LoopMode,
    /// The cells of the sheet at which it posts [`AnimationEvent::Reached`].
    #[cfg_attr(feature = "scene", serde(default))]
    pub marks: Vec<u32>,
    #[cfg_attr(
        feature = "scene",
        serde(default, skip_serializing_if = "crate::base::serialization::is_default")
    )]
    progress: Progress,
}

/// How many cells an animation has passed in this round, and how far it is through the present one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
struct Progress {
    step: u64,
    fraction: f32,
    started: bool,
}

/// So that a float's rounding can't make six sixtieths less than a tenth.
const SLACK: f32 = 1e-4;

impl Animation {
    /// Loops through these cells, at `rate` a second.
    pub fn new(sheet: SpriteSheet, cells: Range<u32>, rate: f32) -> Self {
        let (mode, marks) = (LoopMode::Loop, Vec::new());
        Self { sheet, cells, rate, mode, marks, progress: Progress::default() }
    }

    setters! { with_mode => mode: LoopMode }

    /// Adds to its [`marks`](Self::marks).
    #[must_use]
    pub fn with_mark(mut self, cell: u32) -> Self {
        self.marks.push(cell);
        self
    }

    /// Switches to other cells of the sheet, from their first. If it has these cells and this
    /// mode already it does nothing, so it can be called in every frame. To play finished cells
    /// again, [`restart`](Self::restart) it.
    pub fn play(&mut self, cells: Range<u32>, mode: LoopMode) {
        if (&cells, mode) != (&self.cells, self.mode) {
            (self.cells, self.mode) = (cells, mode);
            self.restart();
        }
    }

    /// Goes back to its first cell.
    pub fn restart(&mut self) {
        self.progress = Progress::default();
    }

    /// Jumps to a time in its round, past any marks on the way. A time past the end means the end.
    ///
    /// ```
    /// # use mangle_render::prelude::*;
    /// let mut walk = Animation::new(SpriteSheet::new(16, 16, 8), 4..8, 10.0);
    /// walk.seek(0.25);
    /// assert_eq!((walk.cell(), walk.time(), walk.duration()), (6, 0.25, 0.4));
    /// ```
    pub fn seek(&mut self, seconds: f32) {
        let steps = (seconds * self.rate).max(0.0);
        let step = ((steps + SLACK) as u64).min(self.round().saturating_sub(1));
        let fraction = (steps - step as f32).clamp(0.0, 1.0);
        self.progress = Progress { step, fraction, started: steps > 0.0 };
    }

    /// Seconds from the start of its round.
    pub fn time(&self) -> f32 {
        (self.progress.step as f32 + self.progress.fraction) / self.rate
    }

    /// How many seconds a round takes: once through its cells, or there and back.
    pub fn duration(&self) -> f32 {
        self.round() as f32 / self.rate
    }

    /// The cell of the sheet that it shows.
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

    /// Whether it plays once, and has ended.
    pub fn is_finished(&self) -> bool {
        self.mode == LoopMode::Once && self.progress.step >= self.round()
    }

    /// How many steps lead back to the start.
    fn round(&self) -> u64 {
        match (self.mode, self.cells.len() as u64) {
            (LoopMode::PingPong, cells @ 2..) => 2 * (cells - 1),
            (_, cells) => cells,
        }
    }

    #[inline]
    fn advance(&mut self, seconds: f32, mut post: impl FnMut(AnimationEvent)) {
        /// Keeps a frame short whatever the rate and the range.
        const MOST_STEPS: u64 = 4096;
        if !std::mem::replace(&mut self.progress.started, true) && self.marks.contains(&self.cell())
        {
            post(AnimationEvent::Reached(self.cell()));
        }
        let passed = seconds * self.rate;
        self.progress.fraction += if (0.0..f32::INFINITY).contains(&passed) { passed } else { 0.0 };
        let (mut steps, round) = ((self.progress.fraction + SLACK) as u64, self.round());
        if steps == 0 {
            return;
        }
        self.progress.fraction = (self.progress.fraction - steps as f32).min(1.0);
        if steps > 2 * round {
            steps = round + steps % round;
        }
        for _ in 0..steps.min(MOST_STEPS) {
            if self.is_finished() {
                break;
            }
            self.progress.step = self.progress.step.saturating_add(1);
            if self.is_finished() {
                post(AnimationEvent::Finished(self.cell()));
                break;
            } else if self.progress.step >= round {
                self.progress.step = 0;
                post(AnimationEvent::Looped(self.cell()));
            }
            if self.marks.contains(&self.cell()) {
                post(AnimationEvent::Reached(self.cell()));
            }
        }
    }
}

/// How fast all animations run, of sprites and of tiles: 1 at first, and 0 to pause them. A system
/// sets it through `#[extra] speed: &mut AnimationSpeed`.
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

/// Apart from `animate`, so that a row which is newer than that never shows its whole sheet.
#[system(optional, stage = Render)]
pub(crate) fn show_cell(animation: &Animation, sprite: &mut Sprite) {
    if !animation.cells.is_empty() {
        sprite.region = Some(animation.sheet.cell(animation.cell()));
    }
}
