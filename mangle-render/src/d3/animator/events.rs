//! The events that an animator posts to its row.

use std::sync::Arc;

use super::playhead::Step;

/// An event that an [`Animator`](crate::Animator) posts to its own row in `PostUpdate`.
///
/// Events arrive in order, and a long frame skips none, up to a thousand loops of the clip. A clip
/// that is fading out posts nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum ClipEvent {
    /// Playback reached one of the [`marks`](crate::Animator::marks), in either direction.
    #[non_exhaustive]
    Reached {
        /// The name of the clip.
        clip: Arc<str>,
        /// The mark's name.
        mark: Arc<str>,
    },
    /// This clip completed a loop.
    Looped(Arc<str>),
    /// This clip, playing once, reached its end.
    Finished(Arc<str>),
}

impl ClipEvent {
    /// The name of the clip that the event is about.
    pub fn clip(&self) -> &str {
        let (Self::Reached { clip, .. } | Self::Looped(clip) | Self::Finished(clip)) = self;
        clip
    }

    /// The name of the mark, if one was reached.
    pub fn mark(&self) -> Option<&str> {
        if let Self::Reached { mark, .. } = self { Some(mark) } else { None }
    }
}

/// A time in a clip at which an [`Animator`](crate::Animator) posts [`ClipEvent::Reached`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct ClipMark {
    /// The name of the clip.
    pub clip: Arc<str>,
    /// Seconds from the clip's start. A time past the end means the end.
    pub time: f32,
    /// The name that the event carries.
    pub name: Arc<str>,
}

impl ClipMark {
    /// A mark with this name, at `time` seconds of a clip.
    pub fn new(clip: &str, time: f32, name: &str) -> Self {
        Self { clip: clip.into(), time, name: name.into() }
    }
}

/// Posts the events for one step of the playhead through `clip`.
pub(super) fn post_events(
    step: Step,
    clip: &Arc<str>,
    duration: f32,
    marks: &[ClipMark],
    mut post: impl FnMut(ClipEvent),
) {
    let marks = || {
        let of_clip = marks.iter().filter(|mark| mark.clip == *clip);
        of_clip.map(|mark| (mark.time.clamp(0.0, duration), &mark.name))
    };
    let mut post_marks_at = |time: f32| {
        for (_, mark) in marks().filter(|it| it.0 == time) {
            post(ClipEvent::Reached { clip: Arc::clone(clip), mark: Arc::clone(mark) });
        }
    };
    match step {
        Step::Jumped(time) => post_marks_at(time),
        Step::Passed { mut from, to } => {
            // Marks are few and unsorted, so search all of them for the next one each time.
            let next = |from: f32| match marks().map(|it| it.0) {
                times if from < to => times.filter(|&it| from < it && it <= to).reduce(f32::min),
                times => times.filter(|&it| to <= it && it < from).reduce(f32::max),
            };
            while let Some(time) = next(from) {
                post_marks_at(time);
                from = time;
            }
        }
        Step::Looped => post(ClipEvent::Looped(Arc::clone(clip))),
        Step::Finished => post(ClipEvent::Finished(Arc::clone(clip))),
    }
}
