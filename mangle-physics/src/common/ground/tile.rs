//! Makes a collider of one piece of a map.

use std::f32::consts::PI;

use mangle_core::prelude::*;
use mangle_transform::ground::{Piece, Surface};

use super::super::collider::Collider;
use super::super::dimension::rapier::geometry::{Aabb, ColliderBuilder, SharedShape};
use super::super::dimension::rapier::math::Pose;
use super::super::place::{Place, is_collapsed};
use super::super::simulation::Simulation;
use crate::check;

/// Where a map is.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Frame {
    pub(super) pose: Pose,
    pub(super) scale: Vec2,
}

impl Frame {
    pub(super) fn of(map: Affine2) -> Option<Self> {
        let place = Place::from_map(Some(map).filter(|&it| !is_collapsed(it))?);
        Some(Self { pose: place.checked([""; 3]).ok()?.pose(), scale: place.scale })
    }

    /// The box in the map that covers a box of the world.
    pub(super) fn to_map(self, area: &Aabb) -> [Vec2; 2] {
        let Aabb { mins, maxs } = area.transform_by(&self.pose.inverse());
        let [a, b] = [mins, maxs].map(|corner| corner / self.scale);
        [a.min(b), a.max(b)]
    }

    /// A piece's shape and its pose, unless it is too small or too large to have a shape.
    pub(super) fn shape(self, piece: &Piece) -> Option<(SharedShape, Pose)> {
        let [min, max] = piece.bounds;
        let centre = check::offset("", min.midpoint(max) * self.scale).ok()?;
        let half = (max - min) * self.scale.abs() / 2.0;
        check::size("", half.max_element()).ok()?;
        // A one-way piece blocks from its own +y, which must be the map's.
        let (turn, sign) = if self.scale.y < 0.0 { (PI, -1.0) } else { (0.0, 1.0) };
        let points = piece.points.iter().map(|&point| (point * self.scale - centre) * sign);
        let shape = match *piece.points {
            [a, b, c, d] if [a, b, c, d] == [min, vec2(max.x, min.y), max, vec2(min.x, max.y)] => {
                SharedShape::cuboid(half.x, half.y)
            }
            [_, _] => SharedShape::segment(points.clone().next()?, points.last()?),
            _ if self.scale.element_product() < 0.0 => {
                SharedShape::convex_polyline_unmodified(points.rev().collect())?
            }
            _ => SharedShape::convex_polyline_unmodified(points.collect())?,
        };
        Some((shape, self.pose * Pose::new(centre, turn)))
    }
}

impl Simulation {
    /// Where the last step left a record's map. `None` if the map is gone or scaled to nothing.
    pub(super) fn frame(&self, number: usize) -> Option<Frame> {
        let record = Some(&self.records[number]).filter(|_| !self.motions[number].is_gone)?;
        let pose = *self.engine.bodies.get(record.handle)?.position();
        let has_size = record.scale.abs().min_element() >= check::SMALLEST_SIZE;
        has_size.then_some(Frame { pose, scale: record.scale })
    }

    pub(super) fn tile(&self, number: usize, piece: &Piece, at: Frame) -> Option<ColliderBuilder> {
        let (shape, pose) = at.shape(piece)?;
        let Surface { friction, restitution, sensor, one_way, layers, mask, tag } = piece.surface;
        let plain = Collider::ball(0.0);
        let settings =
            Collider { friction, restitution, sensor, one_way, layers, mask, tag, ..plain };
        Some(self.build(number, &settings, shape).position(pose))
    }
}
