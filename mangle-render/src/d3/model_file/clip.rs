//! An animation clip, and keyframe interpolation.

use std::sync::Arc;

use gltf::json::animation::Interpolation::{self, CubicSpline, Step};
use mangle_core::prelude::*;
use rustc_hash::FxHashSet;

use super::Pose;

/// One animation of a [`Gltf`](crate::Gltf), which an [`Animator`](crate::Animator) plays by name.
pub struct Clip {
    name: String,
    duration: f32,
    /// These two are sorted by node.
    pose_tracks: Vec<Track>,
    weight_tracks: Vec<Track>,
}

impl Clip {
    pub(super) fn new(name: String, duration: f32, mut tracks: Vec<Track>) -> Self {
        // Of two tracks with one target, the later counts.
        tracks.reverse();
        tracks.sort_by_key(|track| (track.node, track.target));
        tracks.dedup_by_key(|track| (track.node, track.target));
        let (weight_tracks, pose_tracks) =
            tracks.into_iter().partition(|track| matches!(track.target, Target::Weight(_)));
        Self { name, duration, pose_tracks, weight_tracks }
    }

    /// The clip's name in the file. An unnamed clip is named by its index, starting at `0`. A
    /// duplicate name gets the index appended, as in `Walk.3`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of the last keyframe, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pose_tracks.is_empty() && self.weight_tracks.is_empty()
    }

    /// Overwrites the fields of `pose` that the clip animates. Returns whether there were any.
    pub(crate) fn apply(&self, node: usize, time: f32, pose: &mut Pose) -> bool {
        let mut is_moved = false;
        for track in tracks_of(node, &self.pose_tracks) {
            let value = track.sample(time);
            match track.target {
                Target::Position => pose.position = value.truncate(),
                Target::Rotation => pose.rotation = Pose::normalized_rotation(value),
                Target::Scale => pose.scale = value.truncate(),
                Target::Weight(_) => {}
            }
            is_moved = true;
        }
        is_moved
    }

    /// The index and the weight of each morph target that the clip animates on a node.
    pub(crate) fn weights(&self, node: usize, time: f32) -> impl Iterator<Item = (usize, f32)> {
        tracks_of(node, &self.weight_tracks).filter_map(move |track| match track.target {
            Target::Weight(index) => Some((index, track.sample(time).x)),
            _ => None,
        })
    }
}

fn tracks_of(node: usize, tracks: &[Track]) -> impl Iterator<Item = &Track> {
    let first = tracks.partition_point(|track| track.node < node);
    tracks[first..].iter().take_while(move |track| track.node == node)
}

/// Names a file's clips in turn, as [`Clip::name`] describes.
#[derive(Default)]
pub(super) struct ClipNames {
    taken: FxHashSet<String>,
    count: usize,
}

impl ClipNames {
    pub(super) fn next(&mut self, stored: &str) -> String {
        let index = self.count;
        self.count += 1;
        match stored {
            "" => index.to_string(),
            name if self.taken.insert(name.into()) => name.into(),
            name => format!("{name}.{index}"),
        }
    }
}

impl std::fmt::Debug for Clip {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Clip({:?}, {} s)", self.name, self.duration)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Position,
    Rotation,
    Scale,
    /// The weight of one morph target, in the `x` of each value.
    Weight(usize),
}

pub(super) struct Track {
    pub(super) node: usize,
    pub(super) target: Target,
    pub(super) interpolation: Interpolation,
    /// Sorted, and never empty.
    pub(super) times: Arc<[f32]>,
    /// One per keyframe. A cubic spline has three: the in-tangent, the value and the out-tangent.
    pub(super) values: Vec<Vec4>,
}

impl Track {
    fn value(&self, key: usize) -> Vec4 {
        self.values[if self.interpolation == CubicSpline { 3 * key + 1 } else { key }]
    }

    fn sample(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|&it| it <= time);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.interpolation == Step {
            return self.value(key);
        }
        let (from, to, span) =
            (self.value(key), self.value(next), self.times[next] - self.times[key]);
        let fraction = (time - self.times[key]) / span;
        if self.interpolation == CubicSpline {
            let (out_tangent, in_tangent) =
                (self.values[3 * key + 2] * span, self.values[3 * next] * span);
            let (eased, rest) = (fraction * fraction * (3.0 - 2.0 * fraction), 1.0 - fraction);
            from.lerp(to, eased) + (out_tangent * rest - in_tangent * fraction) * (fraction * rest)
        } else if self.target == Target::Rotation {
            Pose::normalized_rotation(from).slerp(Pose::normalized_rotation(to), fraction).into()
        } else {
            from.lerp(to, fraction)
        }
    }
}
