//! How four particles and their trails look, for both ways of drawing.

use mangle_core::prelude::*;

use super::emitter::Emitter;
use super::flight::{Draft, Flight};
use super::lanes::{Vectors, curve, transpose};
use super::random::{Property, Random};
use super::settings::Trail;
use super::space::{Pose, Space};
use crate::base::Color;

/// Four particles, of which at least one is alive.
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

/// Four particles at one moment, in the world.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub(super) position: Vectors,
    pub(super) velocity: Vectors,
}

/// One straight piece of four particles' trails.
pub(super) struct Segment {
    /// The end nearer the particle and the other end, each with half the trail's width there.
    pub(super) ends: [(Motion, Vec4); 2],
    pub(super) opacity: f32,
    /// A bit for each lane whose trail is long enough to have this piece.
    pub(super) alive: u32,
}

impl<V: Space> Group<'_, V> {
    /// Half the height, before the emitter's scale.
    #[inline(always)]
    fn half_size(&self) -> Vec4 {
        let [factor] =
            curve(&self.flight.emitter.size_over_life, |&key| [key], self.draft.fraction);
        self.flight.size.at(self.random.of(Property::Size)) * factor * 0.5
    }

    /// The vectors from the particles' centres to their right and top edges, in the picture's plane.
    /// `velocity` is in that plane too, and `axes` are those of a particle that isn't turned.
    #[inline(always)]
    pub(super) fn half_axes(&self, velocity: Vectors, axes: &Mat3) -> [Vectors; 2] {
        let (flight, half) = (self.flight, self.half_size());
        let left_of = |way: Vectors| Vectors { x: -way.y, y: way.x, z: Vec4::ZERO };
        if let Some(seconds) = flight.streak {
            // The nudge gives a particle at rest a direction.
            let velocity = Vectors { x: velocity.x + 1e-9, ..velocity };
            let (speed, half) = (velocity.lengths::<Vec2>(), half * self.scale);
            let way = velocity * speed.recip();
            return [way * (half * flight.aspect + speed * (seconds / 2.0)), left_of(way) * half];
        }
        if !flight.turns {
            let right = Vectors::along(axes.x_axis, half * flight.aspect);
            return [right, Vectors::along(axes.y_axis, half)];
        }
        let way = self.draft.facing * half;
        let right = way * Vec4::splat(flight.aspect);
        [right.transformed::<Vec2>(axes), left_of(way).transformed::<Vec2>(axes)]
    }

    #[inline(always)]
    pub(super) fn colors(&self) -> [Color; 4] {
        let emitter = self.flight.emitter;
        if emitter.has_many_colors() { self.draft.colors } else { [emitter.color; 4] }
    }

    #[inline(always)]
    pub(super) fn cells(&self) -> [u32; 4] {
        let Emitter { cells, random_cell, .. } = self.flight.emitter;
        let fraction =
            if *random_cell { self.random.of(Property::Cell) } else { self.draft.fraction };
        choose(fraction, cells.end.saturating_sub(cells.start)).map(|index| cells.start + index)
    }

    /// Visits the pieces of the trails, from the particles backwards.
    #[inline(always)]
    pub(super) fn each_segment(&self, mut visit: impl FnMut(Segment)) {
        let Some(Trail { seconds, width, segments }) = self.flight.trail else { return };
        let (half, mut age) = (self.half_size() * (width * self.scale), self.draft.age);
        let (mut near, share) = ((self.draft.now, half), (segments as f32).recip());
        for behind in (1..=segments).map(|index| index as f32 * share) {
            let alive = self.alive & age.cmpgt(Vec4::ZERO).bitmask();
            age = (self.draft.age - seconds * behind).max(Vec4::ZERO);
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

    /// The colours of four particles, at these fractions of their lives.
    #[inline(always)]
    pub(super) fn colors(&self, fractions: Vec4, random: Random<'_>) -> [Color; 4] {
        let Self { color, palette, color_over_life, .. } = self;
        let channels = |it: &Color| [it.r, it.g, it.b, it.a];
        let mut colors = [Vec4::from_array(channels(color)); 4];
        if !color_over_life.is_empty() {
            let tints = transpose(curve(color_over_life, channels, fractions));
            colors = std::array::from_fn(|lane| colors[lane] * tints[lane]);
        }
        if !palette.is_empty() {
            let picks = choose(random.of(Property::Tint), palette.len() as u32);
            let tint = |lane: usize| Vec4::from_array(channels(&palette[picks[lane] as usize]));
            colors = std::array::from_fn(|lane| colors[lane] * tint(lane));
        }
        colors.map(|it| Color::rgba(it.x, it.y, it.z, it.w))
    }
}

/// Maps fractions evenly to the integers below `count`, or to 0 if there are none.
#[inline(always)]
fn choose(fractions: Vec4, count: u32) -> [u32; 4] {
    /// Adding this leaves a rounded number in the low bits, which is faster than a conversion.
    const ROUNDER: f32 = (3 << 22) as f32;
    let count = count.clamp(1, 1 << 21) as f32;
    let places = (fractions * count - 0.5).max(Vec4::ZERO).min(Vec4::splat(count - 1.0));
    (places + ROUNDER).to_array().map(|place| place.to_bits() & ((1 << 21) - 1))
}

/// The lanes whose bits are set.
#[inline(always)]
pub(super) fn lanes_of(bits: u32) -> impl Iterator<Item = usize> {
    (0..4).filter(move |lane| bits >> lane & 1 != 0)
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
