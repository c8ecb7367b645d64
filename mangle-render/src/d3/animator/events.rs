//! What an animator tells its row.

use std::sync::Arc;

use super::playhead::Move;

/// What an [`Animator`](crate::Animator) posts, in `PostUpdate`, to the row that it is in.
///
/// Events come in order, and a long frame skips none, up to a thousand rounds of the clip. A clip
/// that is fading out posts nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum ClipEvent {
    /// It has come to one of its [`marks`](crate::Animator::marks), from either side.
    #[non_exhaustive]
    Reached {
        /// The clip that it plays.
        clip: Arc<str>,
        /// The mark's name.
        mark: Arc<str>,
    },
    /// It has come round to where this clip began.
    Looped(Arc<str>),
    /// It plays this clip once, and has come to the end.
    Finished(Arc<str>),
}

impl ClipEvent {
    /// The clip that it is about.
    pub fn clip(&self) -> &str {
        let (Self::Reached { clip, .. } | Self::Looped(clip) | Self::Finished(clip)) = self;
        clip
    }

    /// The name of the mark, if one was reached.
    pub fn mark(&self) -> Option<&str> {
        if let Self::Reached { mark, .. } = self { Some(mark) } else { None }
    }
}

/// A moment of a clip at which an [`Animator`](crate::Animator) posts [`ClipEvent::Reached`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct ClipMark {
    /// The clip that it is in.
    pub clip: Arc<str>,
    /// Seconds from the clip's start. A time past the end means the end.
    pub time: f32,
    /// What the event calls it.
    pub name: Arc<str>,
}

impl ClipMark {
    /// A mark with this name, at `time` seconds of a clip.
    pub fn new(clip: &str, time: f32, name: &str) -> Self {
        Self { clip: clip.into(), time, name: name.into() }
    }
}

/// Posts the events of one move through `clip`.
pub(super) fn post_events(
    step: Move,
    clip: &Arc<str>,
    duration: f32,
    marks: &[ClipMark],
    post: &mut impl FnMut(ClipEvent),
) {
    let marks = || {
        let of_clip = marks.iter().filter(|mark| mark.clip == *clip);
        of_clip.map(|mark| (mark.time.clamp(0.0, duration), &mark.name))
    };
    let mut reach = |time: f32| {
        for (_, mark) in marks().filter(|it| it.0 == time) {
            post(ClipEvent::Reached { clip: Arc::clone(clip), mark: Arc::clone(mark) });
        }
    };
    match step {
        Move::Landed(time) => reach(time),
        Move::Passed { mut from, to } => {
            // Marks are few and in any order, so the next is found anew each time.
            let next = |from: f32| match marks().map(|it| it.0) {
                times if from < to => times.filter(|&it| from < it && it <= to).reduce(f32::min),
                times => times.filter(|&it| to <= it && it < from).reduce(f32::max),
            };
            while let Some(time) = next(from) {
                reach(time);
                from = time;
            }
        }
        Move::Looped => post(ClipEvent::Looped(Arc::clone(clip))),
        Move::Finished => post(ClipEvent::Finished(Arc::clone(clip))),
    }
}
