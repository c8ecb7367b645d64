//! Works out how far a light reaches in each direction.

use std::f32::consts::TAU;

use mangle_core::prelude::*;

/// How many directions a light has, anticlockwise from the x axis. As in `light.frag`.
pub(super) const RAYS: usize = 1024;

/// A side of an occluder, whose solid side is on the left.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    /// How far light gets into the occluder.
    pub(super) depth: f32,
}

pub(super) struct RayCaster {
    directions: Vec<Vec2>,
    /// For each ray, the distance at which it first enters an occluder.
    entries: Vec<f32>,
    /// The edges in a light's reach, relative to the light.
    near: Vec<Edge>,
}

impl RayCaster {
    pub(super) fn new() -> Self {
        let direction = |ray| Vec2::from_angle(TAU * ray as f32 / RAYS as f32);
        Self {
            directions: (0..RAYS).map(direction).collect(),
            entries: Vec::new(),
            near: Vec::new(),
        }
    }

    /// Appends a row to `reaches`, and returns its least distance. With nothing in the light's way,
    /// appends nothing.
    ///
    /// A ray ends where it first leaves an occluder that it has entered. So an occluder is lit
    /// itself, and one around the light doesn't count.
    pub(super) fn cast(
        &mut self,
        edges: &[Edge],
        light: Vec2,
        radius: f32,
        reaches: &mut Vec<f32>,
    ) -> Option<f32> {
        let relative =
            edges.iter().map(|it| Edge { from: it.from - light, to: it.to - light, ..*it });
        self.near.clear();
        self.near.extend(
            relative
                .filter(|it| it.from.min(it.to).max(-it.from.max(it.to)).max_element() < radius),
        );
        if self.near.is_empty() {
            return None;
        }
        let start = reaches.len();
        reaches.resize(start + RAYS, 2.0 * radius);
        self.entries.clear();
        self.entries.resize(RAYS, f32::INFINITY);
        let (row, entries) = (&mut reaches[start..], &mut self.entries);
        for Edge { from, to, depth } in &self.near {
            for (ray, distance) in hits(&self.directions, *to, *from) {
                entries[ray] = entries[ray].min(distance);
                row[ray] = row[ray].min(distance + depth);
            }
        }
        for Edge { from, to, .. } in &self.near {
            // A ray through a corner leaves where it enters, give or take a rounding error.
            for (ray, distance) in
                hits(&self.directions, *from, *to).filter(|&(ray, it)| it * 1.001 >= entries[ray])
            {
                row[ray] = row[ray].min(distance);
            }
        }
        row.iter().copied().reduce(f32::min)
    }
}

/// Each ray from the origin that meets a segment, and the distance, if the segment runs anticlockwise.
fn hits(directions: &[Vec2], from: Vec2, to: Vec2) -> impl Iterator<Item = (usize, f32)> {
    let twice_area = from.perp_dot(to);
    let rays = (twice_area > 0.0).then(|| {
        // Two segments that share a corner get the same ray for it, so no ray slips between them.
        let ray = |point: Vec2| ((point.to_angle() / TAU + 1.0) * RAYS as f32).ceil() as usize;
        let count = (ray(to) + 2 * RAYS - ray(from)) % RAYS;
        // More than a half turn is a segment that is seen end on, with its ends swapped by rounding.
        ray(from)..ray(from) + if count > RAYS / 2 + 1 { 0 } else { count }
    });
    let farthest = from.length().max(to.length());
    rays.unwrap_or(0..0).map(move |ray| {
        let distance = twice_area / directions[ray % RAYS].perp_dot(to - from);
        (ray % RAYS, distance.abs().min(farthest))
    })
}
