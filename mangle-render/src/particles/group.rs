//! How a group of particles and their trails look, for both ways of drawing.

use mangle_core::prelude::*;

use super::emitter::Emitter;
use super::flight::{Draft, Flight};
use super::lanes::{Vectors, curve};
use super::random::{Property, Random};
use super::settings::Trail;
use super::space::{Pose, Space};
use super::wide::{LANES, Wide, by_channel, by_lane, each_lane};
use crate::base::{Blend, Color};

/// A particle in each lane, of which at least one is alive.
pub(super) struct Group<'a, V: Space> {
    pub(super) flight: &'a Flight<'a, V>,
    pub(super) random: Random<'a>,
    /// The emitter's pose at the particles' births, and that pose's scale.
    pub(super) pose: &'a Pose,
    pub(super) scale: f32,
    /// A bit for each lane.
    pub(super) alive: u32,
    pub(super) draft: &'a Draft,
}

/// A group at one moment, in the world.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub(super) position: Vectors,
    pub(super) velocity: Vectors,
}

/// One straight piece of a group's trails.
pub(super) struct Segment {
    /// The end nearer the particle and the other end, each with half the trail's width there.
    pub(super) ends: [(Motion, Wide); 2],
    pub(super) opacity: f32,
    /// A bit for each lane whose trail is long enough to have this piece.
    pub(super) alive: u32,
}

impl<V: Space> Group<'_, V> {
    /// Half the height, before the emitter's scale.
    #[inline(always)]
    fn half_size(&self) -> Wide {
        let [factor] =
            curve(&self.flight.emitter.size_over_life, |&key| [key], self.draft.fraction);
        self.flight.size.at(self.random.of(Property::Size)) * factor * 0.5
    }

    /// The vectors from the particles' centres to their right and top edges, in the picture's plane.
    /// `velocity` is in that plane too, and `axes` are those of a particle that isn't turned.
    #[inline(always)]
    pub(super) fn half_axes(&self, velocity: Vectors, axes: &Mat3) -> [Vectors; 2] {
        let (flight, half) = (self.flight, self.half_size());
        let left_of = |way: Vectors| Vectors { x: -way.y, y: way.x, z: Wide::ZERO };
        if let Some(seconds) = flight.streak {
            // The nudge gives a particle at rest a direction.
            let velocity = Vectors { x: velocity.x + 1e-9, ..velocity };
            let (speed, half) = (velocity.lengths::<Vec2>(), half * self.scale);
            let way = velocity * (1.0 / speed);
            return [way * (half * flight.aspect + speed * (seconds / 2.0)), left_of(way) * half];
        }
        if !flight.turns {
            let right = Vectors::along(axes.x_axis, half * flight.aspect);
            return [right, Vectors::along(axes.y_axis, half)];
        }
        let way = self.draft.facing * half;
        let right = way * Wide::splat(flight.aspect);
        [right.transformed::<Vec2>(axes), left_of(way).transformed::<Vec2>(axes)]
    }

    #[inline(always)]
    pub(super) fn colors(&self) -> [Color; LANES] {
        match self.flight.emitter.has_many_colors() {
            true => by_lane(self.draft.colors).map(|it| Color::rgba(it.x, it.y, it.z, it.w)),
            false => [self.flight.emitter.color; LANES],
        }
    }

    /// Like `Color::pack` for each lane, if the particles have many colours.
    #[inline(always)]
    pub(super) fn packed_colors(&self, blend: Blend) -> [u32; LANES] {
        let [r, g, b, a] = self.draft.colors;
        let alpha = a.clamp(0.0, 1.0) * 255.0;
        let byte = |channel: Wide| (channel.clamp(0.0, 1.0) * alpha).round();
        let (r, g, b, a) = (byte(r), byte(g), byte(b), alpha.round());
        let mask = Color::WHITE.pack(blend);
        each_lane(|lane| (r[lane] | g[lane] << 8 | b[lane] << 16 | a[lane] << 24) & mask)
    }

    #[inline(always)]
    pub(super) fn cells(&self) -> [u32; LANES] {
        let Emitter { cells, random_cell, .. } = self.flight.emitter;
        let count = cells.end.saturating_sub(cells.start);
        let indices = match random_cell {
            _ if count <= 1 => [0; LANES],
            true => choose(self.random.of(Property::Cell), count),
            false => choose(self.draft.fraction, count),
        };
        each_lane(|lane| cells.start + indices[lane])
    }

    /// Visits the pieces of the trails, from the particles backwards.
    #[inline(always)]
    pub(super) fn each_segment(&self, mut visit: impl FnMut(Segment)) {
        let Some(Trail { seconds, width, segments }) = self.flight.trail else { return };
        let (half, mut age) = (self.half_size() * (width * self.scale), self.draft.age);
        let (mut near, share) = ((self.draft.now, half), (segments as f32).recip());
        for behind in (1..=segments).map(|index| index as f32 * share) {
            let alive = self.alive & (-age).lanes_below(0.0);
            age = (self.draft.age - seconds * behind).at_least(0.0);
            let far = (self.flight.motion(self.draft, age), half * (1.0 - behind));
            let ends = [std::mem::replace(&mut near, far), far];
            visit(Segment { ends, opacity: 1.0 - behind + share / 2.0, alive });
        }
    }
}

impl<V: Space> Emitter<V> {
    #[inline(always)]
    pub(super) fn has_many_colors(&self) -> bool {
        !self.palette.is_empty() || !self.color_over_life.is_empty()
    }

    /// The colours of a group, at these fractions of their lives.
    #[inline(always)]
    pub(super) fn colors(&self, fractions: Wide, random: Random<'_>) -> [Wide; 4] {
        let Self { color, palette, color_over_life, .. } = self;
        let times =
            |a: [Wide; 4], b: [Wide; 4]| [a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]];
        let mut colors = color.to_vec4().to_array().map(Wide::splat);
        if !color_over_life.is_empty() {
            colors = times(colors, curve(color_over_life, |it| it.to_vec4().into(), fractions));
        }
        if let Some(last) = palette.len().checked_sub(1) {
            let picks = choose(random.of(Property::Tint), palette.len() as u32);
            let tints = each_lane(|lane| palette[(picks[lane] as usize).min(last)].to_vec4());
            colors = times(colors, by_channel(tints));
        }
        colors
    }
}

/// Maps fractions evenly to the integers below `count`, or to 0 if there are none.
#[inline(always)]
fn choose(fractions: Wide, count: u32) -> [u32; LANES] {
    let count = count.clamp(1, 1 << 21) as f32;
    (fractions * count - 0.5).clamp(0.0, count - 1.0).round()
}

/// The lanes whose bits are set.
#[inline(always)]
pub(super) fn lanes_of(bits: u32) -> impl Iterator<Item = usize> {
    (0..LANES).filter(move |lane| bits >> lane & 1 != 0)
}

/// Remembers what the last few cells of a sheet are drawn with.
pub(super) struct CellCache<T>([Option<(u32, T)>; 32]);

impl<T: Copy> CellCache<T> {
    pub(super) fn new() -> Self {
        Self([None; 32])
    }

    #[inline(always)]
    pub(super) fn get(&mut self, cell: u32, make: impl FnOnce() -> T) -> T {
        match &mut self.0[cell as usize % 32] {
            Some((known, value)) if *known == cell => *value,
            place => {
                std::hint::cold_path();
                place.insert((cell, make())).1
            }
        }
    }
}
