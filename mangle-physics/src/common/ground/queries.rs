//! Finds the pieces of maps for queries and outlines, whether or not rapier has them.

use mangle_core::prelude::*;
use mangle_transform::ground::{Ground, Piece};

use super::super::casts::Impact;
use super::super::collider::Collider;
use super::super::dimension::rapier::geometry::{self, Aabb};
use super::super::outlines::{Outline, kind_of};
use super::super::pieces::Sweep;
use super::super::rows::{Bodied, Placed};
use super::super::simulation::Simulation;
use super::tile::Frame;
use crate::OutlineKind;

impl Simulation {
    fn maps(&self) -> impl Iterator<Item = (usize, &Ground, Frame)> {
        let maps = self.grounds.maps.iter();
        maps.filter_map(|(number, ground)| Some((*number, &**ground, self.frame(*number)?)))
    }

    /// Visits at least the pieces in a box of the world.
    pub(in super::super) fn each_tile(
        &self,
        area: &Aabb,
        visit: &mut dyn FnMut(&geometry::Collider),
    ) {
        for (number, ground, frame) in self.maps() {
            ground.each_within(frame.to_map(area), &mut |piece| {
                self.tile(number, piece, frame).inspect(|tile| visit(&tile.build()));
            });
        }
    }

    /// The nearest of the hits that `cast` finds for a piece, given the reach that is left.
    pub(in super::super) fn first_tile(
        &self,
        sweep: &Sweep,
        cast: &dyn Fn(&geometry::Collider, f32) -> Option<Impact>,
    ) -> Option<Impact> {
        let (mut nearest, mut reach) = (None, sweep.reach);
        for (number, ground, frame) in self.maps() {
            let [mins, maxs] = frame.to_map(&sweep.aabb);
            let direction = frame.pose.rotation.inverse() * sweep.direction / frame.scale;
            let sweep = Sweep { aabb: Aabb::new(mins, maxs), direction, reach };
            along(ground, &sweep, &mut reach, &mut |piece, reach| {
                let hit = cast(&self.tile(number, piece, frame)?.build(), reach)?;
                (hit.distance < reach).then(|| nearest.insert(hit).distance)
            });
        }
        nearest
    }

    /// Adds the lines of the pieces in a box of the world.
    pub(in super::super) fn trace_tiles(&self, area: Option<Aabb>, lines: &mut Vec<Outline>) {
        for (number, ground, frame) in self.maps() {
            let motion = &self.motions[number];
            ground.each_within(area.map_or(ground.bounds, |it| frame.to_map(&it)), &mut |piece| {
                let kind = kind_of(motion.kind, piece.surface.sensor, motion.is_asleep);
                trace(piece, frame, (motion.row, kind), lines);
            });
        }
    }
}

/// Gives `cast` the pieces on a sweep's way, nearer branches first. Its hits shorten the reach.
fn along(
    ground: &Ground,
    sweep: &Sweep,
    reach: &mut f32,
    cast: &mut dyn FnMut(&Piece, f32) -> Option<f32>,
) {
    let entry = |[mins, maxs]: [Vec2; 2], reach| sweep.entry(Aabb::new(mins, maxs), reach);
    for piece in &ground.pieces {
        *reach = entry(piece.bounds, *reach).and_then(|_| cast(piece, *reach)).unwrap_or(*reach);
    }
    let entered = ground.branches.iter().filter_map(|it| Some((entry(it.bounds, *reach)?, it)));
    let mut entered = Vec::from_iter(entered);
    entered.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (distance, branch) in entered {
        if distance < *reach {
            along(branch, sweep, reach, cast);
        }
    }
}

fn trace(
    piece: &Piece,
    at: Frame,
    (row, kind): (AnyHandle, OutlineKind),
    lines: &mut Vec<Outline>,
) {
    let points = piece.points.iter().map(|&point| at.pose * (point * at.scale));
    let count = if piece.points.len() == 2 { 1 } else { piece.points.len() };
    let sides = points.clone().zip(points.cycle().skip(1)).take(count);
    lines.extend(sides.map(|(from, to)| Outline { from, to, kind, row }));
}

#[derive(Signature)]
struct Own<'a> {
    collider: Option<&'a Collider>,
    colliders: Option<&'a Vec<Collider>>,
    row: AnyHandle,
}

/// The lines of the maps as their rows have them now. `is_wanted` gets the middle of each piece.
pub(in super::super) fn map_outlines<R: Schema>(
    world: &World<R>,
    is_wanted: &mut dyn FnMut(AnyHandle, Vec2) -> bool,
) -> Vec<Outline> {
    let (source, mut lines) = (super::source(world), Vec::new());
    let Some(source) = source else { return lines };
    let has_own = |row| {
        let own = world.iter::<Own>().filter(|it| it.row == row);
        own.flat_map(|it| it.collider.into_iter().chain(it.colliders.into_iter().flatten()))
            .any(|it| !it.sensor)
    };
    for (row, is_asked_for) in world.read_as_plugin(source.rows) {
        if let Some(body) = world.peek::<Bodied>(row).map(|it| it.body.kind)
            && (is_asked_for || !has_own(row))
            && let Some(placed) = world.peek::<Placed>(row)
            && let Some(frame) = Frame::of(placed.transform.world().to_affine())
            && let Some(ground) = world.read_as_plugin(|world| (source.ground)(world, row))
        {
            ground.each_within(ground.bounds, &mut |piece| {
                let middle = piece.bounds[0].midpoint(piece.bounds[1]);
                if is_wanted(row, frame.pose * (middle * frame.scale)) {
                    let kind = kind_of(Some(body), piece.surface.sensor, false);
                    trace(piece, frame, (row, kind), &mut lines);
                }
            });
        }
    }
    lines
}
