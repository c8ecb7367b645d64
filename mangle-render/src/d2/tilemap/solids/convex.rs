//! Cuts paths into convex pieces, clips them, and merges boxes.

use mangle_core::prelude::*;
use mangle_transform::ground::{Piece, Surface};

use super::shapes::{Path, twice_area};
use crate::base::Rect;

impl Path {
    /// Convex polygons that fill a closed path, or the segments of an open one.
    pub(super) fn pieces(self) -> Vec<Vec<Vec2>> {
        let Self { points, is_closed } = self;
        if !is_closed {
            return points.windows(2).map(Vec::from).collect();
        }
        let mut pieces = if is_convex(&points) { vec![points] } else { split(&points) };
        pieces.retain(|piece| twice_area(piece) > 0.0);
        pieces
    }
}

fn is_convex(points: &[Vec2]) -> bool {
    let at = |index: usize| points[index % points.len()];
    (0..points.len()).all(|it| (at(it + 1) - at(it)).perp_dot(at(it + 2) - at(it + 1)) >= 0.0)
}

/// Triangulates, and joins each triangle to the piece before it while that stays convex.
fn split(points: &[Vec2]) -> Vec<Vec<Vec2>> {
    let mut indices = Vec::<u32>::new();
    earcut::Earcut::new().earcut(
        points.iter().map(|it| it.as_dvec2().to_array()),
        &[],
        &mut indices,
    );
    let mut pieces = Vec::<Vec<Vec2>>::new();
    for triangle in indices.as_chunks::<3>().0 {
        let mut triangle = triangle.map(|index| points[index as usize]);
        if twice_area(&triangle) < 0.0 {
            triangle.reverse();
        }
        match pieces.last().and_then(|last| joined(last, triangle)) {
            Some(joined) => *pieces.last_mut().expect("it was joined") = joined,
            None => pieces.push(triangle.into()),
        }
    }
    pieces
}

fn joined(piece: &[Vec2], [a, b, c]: [Vec2; 3]) -> Option<Vec<Vec2>> {
    [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(|[from, to, tip]| {
        let is_shared = |&it: &usize| piece[it] == to && piece[(it + 1) % piece.len()] == from;
        let (before, after) = piece.split_at((0..piece.len()).find(is_shared)? + 1);
        Some([before, &[tip], after].concat()).filter(|it| is_convex(it))
    })
}

/// Cuts off what lies outside a rectangle. Leaves no points if nothing is left.
pub(super) fn clip(points: &mut Vec<Vec2>, Rect { min, max }: Rect) {
    if points.iter().all(|it| (it.cmpge(min) & it.cmple(max)).all()) {
        return;
    }
    let is_segment = points.len() == 2;
    for (axis, limit, sign) in
        [(0, min.x, 1.0), (1, min.y, 1.0), (0, max.x, -1.0), (1, max.y, -1.0)]
    {
        let whole = std::mem::take(points);
        for (&from, &to) in whole.iter().zip(whole.iter().cycle().skip(1)) {
            let [before, after] = [from, to].map(|point| (point[axis] - limit) * sign);
            points.extend((before >= 0.0).then_some(from));
            // A segment's way back would cross at the same point.
            if before * after < 0.0 && (!is_segment || from == whole[0]) {
                let mut crossing = from.lerp(to, before / (before - after));
                crossing[axis] = limit;
                points.push(crossing);
            }
        }
    }
    if points.len() < 2 || !is_segment && twice_area(points) <= 0.0 {
        points.clear();
    }
}

/// Gathers a chunk's pieces, and merges upright boxes and level or upright segments that adjoin.
#[derive(Default)]
pub(super) struct Merger {
    boxes: Vec<(Rect, Surface)>,
    others: Vec<Piece>,
}

impl Merger {
    pub(super) fn add(&mut self, points: &[Vec2], surface: Surface) {
        let mut sides = points.iter().zip(points.iter().cycle().skip(1));
        match points.len() {
            0 | 1 => {}
            count @ (2 | 4) if sides.all(|(from, to)| from.cmpeq(*to).any()) => {
                let (a, b) = (points[0], points[count / 2]);
                self.boxes.push((Rect { min: a.min(b), max: a.max(b) }, surface));
            }
            _ => self.others.push(Piece::new(points.into(), surface)),
        }
    }

    pub(super) fn finish(mut self) -> Vec<Piece> {
        for (along, across) in [(0, 1), (1, 0)] {
            let lane = |(area, surface): &(Rect, Surface)| {
                (surface.words(), area.min[across].to_bits(), area.max[across].to_bits())
            };
            self.boxes.sort_by(|a, b| {
                lane(a).cmp(&lane(b)).then(a.0.min[along].total_cmp(&b.0.min[along]))
            });
            self.boxes.dedup_by(|next, run| {
                let end = run.0.max[along];
                // One-way tiles above each other are each a platform.
                let joins = lane(next) == lane(run)
                    && next.0.min[along] <= end + end.abs() * 2.0 * f32::EPSILON
                    && !(along == 1 && run.1.one_way);
                if joins {
                    run.0.max[along] = end.max(next.0.max[along]);
                }
                joins
            });
        }
        let boxes = self.boxes.into_iter().map(|(Rect { min, max }, surface)| {
            let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)];
            Piece::new(
                if min.cmpeq(max).any() { [min, max].into() } else { corners.into() },
                surface,
            )
        });
        boxes.chain(self.others).collect()
    }
}
