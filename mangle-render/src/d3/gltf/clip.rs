//! One of a file's animations, and how it is read between its keys.

use mangle_core::prelude::*;

use super::Pose;

/// One animation of a [`Gltf`](crate::Gltf), which an [`Animator`](crate::Animator) plays by name.
pub struct Clip {
    name: String,
    duration: f32,
    /// In the order of their nodes.
    tracks: Vec<Track>,
}

impl Clip {
    pub(super) fn new(name: String, duration: f32, mut tracks: Vec<Track>) -> Self {
        tracks.sort_by_key(|track| track.node);
        Self { name, duration, tracks }
    }

    /// Its name in the file. One with no name has its number, counted from `0`. One whose name is
    /// taken has that number added, as in `Walk.3`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// Sets the parts of `pose` that the clip moves, and says whether there are any.
    pub(crate) fn apply(&self, node: usize, time: f32, pose: &mut Pose) -> bool {
        let first = self.tracks.partition_point(|track| track.node < node);
        let mut moves = false;
        for track in self.tracks[first..].iter().take_while(|track| track.node == node) {
            let value = track.sample(time);
            match track.target {
                Target::Position => pose.position = value.truncate(),
                Target::Rotation => pose.rotation = Pose::rotation_of(value),
                Target::Scale => pose.scale = value.truncate(),
            }
            moves = true;
        }
        moves
    }
}

impl std::fmt::Debug for Clip {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Clip({:?}, {} s)", self.name, self.duration)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Position,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Curve {
    Step,
    Linear,
    /// Each key has three values: the tangent in, the value, and the tangent out.
    Cubic,
}

pub(super) struct Track {
    pub(super) node: usize,
    pub(super) target: Target,
    pub(super) curve: Curve,
    /// In order, and at least one.
    pub(super) times: Vec<f32>,
    pub(super) values: Vec<Vec4>,
}

impl Track {
    fn value(&self, key: usize) -> Vec4 {
        self.values[if self.curve == Curve::Cubic { 3 * key + 1 } else { key }]
    }

    fn sample(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|&it| it <= time);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.curve == Curve::Step {
            return self.value(key);
        }
        let (from, to, span) =
            (self.value(key), self.value(next), self.times[next] - self.times[key]);
        let part = (time - self.times[key]) / span;
        if self.curve == Curve::Cubic {
            let (leaving, arriving) =
                (self.values[3 * key + 2] * span, self.values[3 * next] * span);
            let (eased, rest) = (part * part * (3.0 - 2.0 * part), 1.0 - part);
            from.lerp(to, eased) + (leaving * rest - arriving * part) * (part * rest)
        } else if self.target == Target::Rotation {
            Pose::rotation_of(from).slerp(Pose::rotation_of(to), part).into()
        } else {
            from.lerp(to, part)
        }
    }
}
