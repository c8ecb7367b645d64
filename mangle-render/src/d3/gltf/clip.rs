//! An animation clip, and keyframe interpolation.

use gltf::json::animation::Interpolation::{self, CubicSpline, Step};
use gltf::json::animation::Property;
use mangle_core::prelude::*;

use super::Pose;

/// One animation of a [`Gltf`](crate::Gltf), which an [`Animator`](crate::Animator) plays by name.
pub struct Clip {
    pub(super) name: String,
    pub(super) duration: f32,
    /// Sorted by node.
    pub(super) tracks: Vec<Track>,
}

impl Clip {
    /// The clip's name in the file. An unnamed clip is named by its index, starting at `0`. A
    /// duplicate name gets the index appended, as in `Walk.3`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of the last keyframe, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// Overwrites the fields of `pose` that the clip animates. Returns whether there were any.
    pub(crate) fn apply(&self, node: usize, time: f32, pose: &mut Pose) -> bool {
        let first = self.tracks.partition_point(|track| track.node < node);
        for track in self.tracks[first..].iter().take_while(|track| track.node == node) {
            let value = track.sample(time);
            match track.target {
                Property::Translation => pose.position = value.truncate(),
                Property::Rotation => pose.rotation = Pose::normalized_rotation(value),
                Property::Scale => pose.scale = value.truncate(),
                Property::MorphTargetWeights => {}
            }
        }
        self.tracks.get(first).is_some_and(|track| track.node == node)
    }
}

impl std::fmt::Debug for Clip {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Clip({:?}, {} s)", self.name, self.duration)
    }
}

pub(super) struct Track {
    pub(super) node: usize,
    pub(super) target: Property,
    pub(super) interpolation: Interpolation,
    /// Sorted, and never empty.
    pub(super) times: Vec<f32>,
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
        } else if self.target == Property::Rotation {
            Pose::normalized_rotation(from).slerp(Pose::normalized_rotation(to), fraction).into()
        } else {
            from.lerp(to, fraction)
        }
    }
}
