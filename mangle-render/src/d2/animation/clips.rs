//! Plays the named clips of the file that a sprite shows.

use std::ops::Range;
use std::sync::{Arc, PoisonError};

use mangle_assets::{Asset, AssetState, Assets};
use mangle_core::log;

use super::cycle::Cycle;
use super::{Animation, AnimationEvent, EPSILON, MAX_STEPS, Progress};
use crate::base::aseprite::Timeline;
use crate::base::{Image, Region};

/// What [`Animation::play`] takes: a range of cells such as `0..4`, or a clip's name such as `"run"`.
///
/// ```
/// use mangle_render::SpriteClip;
///
/// assert_eq!(SpriteClip::from("run"), SpriteClip::Named("run"));
/// assert_eq!(SpriteClip::from(0..4), SpriteClip::Cells(0..4));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpriteClip<'a> {
    /// Cells of the animation's [`sheet`](Animation::sheet).
    Cells(Range<u32>),
    /// A tag of the sprite's file.
    Named(&'a str),
}

impl From<Range<u32>> for SpriteClip<'_> {
    fn from(cells: Range<u32>) -> Self {
        Self::Cells(cells)
    }
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for SpriteClip<'a> {
    fn from(name: &'a T) -> Self {
        Self::Named(name.as_ref())
    }
}

/// The file that an animation's clips come from. It is a cache, so it is neither saved nor compared.
#[derive(Clone, Default)]
pub(super) struct ClipFile {
    timeline: Option<Arc<Timeline>>,
    /// The image's id and the assets' revision when `timeline` was fetched, mixed together.
    stamp: u64,
    /// Where the clip was last found among the tags.
    tag: usize,
}

impl PartialEq for ClipFile {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for ClipFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("..")
    }
}

impl ClipFile {
    /// Finds a clip, and returns the file's own copy of the name, which saves allocating one.
    pub(super) fn select(&mut self, name: &str) -> Option<Arc<str>> {
        let tags = &self.timeline.as_ref()?.tags;
        self.tag = tags.iter().position(|tag| *tag.name == *name)?;
        Some(tags[self.tag].name.clone())
    }
}

/// A clip that has been found.
pub(super) struct Playing<'a> {
    timeline: &'a Timeline,
    pub(super) cycle: Cycle,
}

impl Playing<'_> {
    /// How long a step lasts.
    pub(super) fn seconds(&self, step: u64) -> f32 {
        self.timeline.frames[self.cycle.cell(step) as usize].seconds
    }

    /// The time at which a step starts.
    pub(super) fn start(&self, step: u64) -> f32 {
        let (step, period) = (step.min(self.cycle.steps), self.cycle.period());
        let sum = |steps| (0..steps).map(|step| f64::from(self.seconds(step))).sum::<f64>();
        let whole = if step < period { 0.0 } else { (step / period) as f64 * sum(period) };
        (whole + sum(step % period)) as f32
    }

    pub(super) fn progress_at(&self, seconds: f32) -> Progress {
        let (period, last) = (self.cycle.period(), self.cycle.steps - 1);
        let periods = ((seconds / self.start(period)) as u64).min(last / period);
        let (mut step, mut left) = (periods * period, seconds - self.start(periods * period));
        let end = last.min(step + period);
        while step < end && left / self.seconds(step) + EPSILON >= 1.0 {
            left -= self.seconds(step);
            step += 1;
        }
        let fraction = (left / self.seconds(step)).clamp(0.0, 1.0);
        Progress { step, fraction, started: seconds > 0.0, sought: 0.0 }
    }
}

impl Animation {
    /// The names of the file's clips. There are none until a named clip's file has loaded.
    pub fn clips(&self) -> impl Iterator<Item = &str> {
        self.file.timeline.iter().flat_map(|timeline| &timeline.tags[1..]).map(|tag| &*tag.name)
    }

    /// The named clip, once its file has loaded.
    pub(super) fn playing(&self) -> Option<Playing<'_>> {
        playing(&self.file, self.clip.as_deref()?, self.mode)
    }

    /// Follows the clips of an image's file, as that loads and reloads.
    pub(super) fn bind(&mut self, image: &Asset<Image>, assets: &Assets) {
        let stamp = || image.id().wrapping_add(assets.revision());
        if self.file.stamp != stamp() {
            // The stamp comes first, so that a load which ends meanwhile is seen next time.
            self.file.stamp = stamp();
            self.file.timeline = assets.get(&timeline_of(image));
        }
        if self.playing().is_none()
            && let Some(name) = &self.clip
            && self.file.select(name).is_none()
            && let Some(timeline) = &self.file.timeline
        {
            warn_of_misspelling(timeline, name, image);
        }
        if self.progress.sought != 0.0 {
            self.seek(self.progress.sought);
        }
    }

    /// The region of a sprite that shows the named clip.
    pub(super) fn clip_region(&self, image: &Asset<Image>, assets: &Assets) -> Option<Region> {
        match &self.file.timeline {
            Some(timeline) => Some(timeline.frames[self.cell() as usize].region),
            None if matches!(assets.state(&timeline_of(image)), AssetState::Failed(_)) => None,
            // An empty region hides the sheet, which may load before its clips.
            None => Some(Region::default()),
        }
    }

    pub(super) fn advance_clip(&mut self, seconds: f32, mut post: impl FnMut(AnimationEvent)) {
        let Self { file, clip: Some(name), mode, marks, progress, .. } = self else { return };
        let Some(clip) = playing(file, name, *mode) else { return };
        progress.begin(clip.cycle, marks, &mut post);
        let mut left = seconds + progress.fraction * clip.seconds(progress.step);
        for _ in 0..MAX_STEPS {
            let length = clip.seconds(progress.step);
            if left / length + EPSILON < 1.0 || left.is_nan() {
                break;
            }
            left -= length;
            if !progress.step(clip.cycle, *mode, marks, &mut post) {
                left = 0.0;
                break;
            } else if progress.step == 0 && left > 0.0 {
                left %= clip.start(clip.cycle.steps);
            }
        }
        progress.fraction = (left / clip.seconds(progress.step)).min(1.0);
    }
}

fn playing<'a>(file: &'a ClipFile, name: &str, mode: super::LoopMode) -> Option<Playing<'a>> {
    let timeline = file.timeline.as_deref()?;
    let tag = timeline.tags.get(file.tag).filter(|tag| *tag.name == *name)?;
    Some(Playing { timeline, cycle: Cycle::of_tag(tag, mode) })
}

pub(super) fn timeline_of(image: &Asset<Image>) -> Asset<Timeline> {
    image.path().to_owned().into()
}

fn warn_of_misspelling(timeline: &Timeline, name: &Arc<str>, file: &Asset<Image>) {
    if timeline.misspelt.lock().unwrap_or_else(PoisonError::into_inner).insert(name.clone()) {
        let names = timeline.tags[1..].iter().map(|tag| format!("`{}`", tag.name));
        match Vec::from_iter(names).join(", ").as_str() {
            "" => log::warn!("`{file}` has no clip `{name}`, nor any other"),
            names => log::warn!("`{file}` has no clip `{name}`; there are {names}"),
        }
    }
}
