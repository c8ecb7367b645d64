//! Finds the convex pieces of a shape that lie in a box, or on a box's way.
//!
//! A mesh, a polyline and a heightfield consist of triangles or segments. Any other shape is its own
//! single piece.

use super::dimension::Vector;
use super::dimension::rapier::geometry::{Aabb, Bvh, HeightField, Ray, RayCast, Shape};
use super::dimension::rapier::parry::partitioning::BvhLeafCost;

/// Visits at least the pieces that are in a box of the shape's own space.
pub(super) fn each_piece(shape: &dyn Shape, within: &Aabb, visit: &mut dyn FnMut(&dyn Shape)) {
    if let Some(field) = shape.as_heightfield() {
        field.map_elements_in_local_aabb(within, &mut |_, piece| visit(piece));
    } else if let Some(composite) = shape.as_composite_shape() {
        for id in composite.bvh().intersect_aabb(within) {
            composite.map_part_at(id, &mut |_, piece, _| visit(piece));
        }
    } else {
        visit(shape);
    }
}

/// A box that slides, in the space of what it is tested against.
pub(super) struct Sweep {
    pub(super) aabb: Aabb,
    pub(super) direction: Vector,
    /// Only hits nearer than this count.
    pub(super) reach: f32,
}

impl Sweep {
    /// The nearest of the hits that `cast` finds for a leaf, given the reach that is left.
    pub(super) fn through_tree<H: BvhLeafCost>(
        &self,
        tree: &Bvh,
        cast: impl Fn(u32, f32) -> Option<H>,
    ) -> Option<H> {
        let entry = |aabb, reach| self.entry(aabb, reach).unwrap_or(f32::MAX);
        tree.find_best(self.reach, |node, reach| entry(node.aabb(), reach), cast).map(|it| it.1)
    }

    /// The same for the pieces of a shape.
    pub(super) fn through_shape<H: BvhLeafCost>(
        &self,
        shape: &dyn Shape,
        cast: impl Fn(&dyn Shape, f32) -> Option<H>,
    ) -> Option<H> {
        if let Some(field) = shape.as_heightfield() {
            return self.through_heightfield(field, cast);
        }
        let Some(composite) = shape.as_composite_shape() else { return cast(shape, self.reach) };
        self.through_tree(composite.bvh(), |id, reach| {
            let mut hit = None;
            composite.map_part_at(id, &mut |_, piece, _| hit = cast(piece, reach));
            hit
        })
    }

    /// Goes over the cells in strides. parry's own walk stops after the first cells of a level cast.
    fn through_heightfield<H: BvhLeafCost>(
        &self,
        field: &HeightField,
        cast: impl Fn(&dyn Shape, f32) -> Option<H>,
    ) -> Option<H> {
        let (enter, leave) = self.grown(*field.root_aabb()).clip_ray_parameters(&self.ray())?;
        let length = leave.min(self.reach) - enter;
        let stride = field.cell_width().max(self.aabb.extents().with_y(0.0).max_element());
        let strides = (length * self.direction.with_y(0.0).length() / stride).ceil().max(1.0);
        let (mut nearest, mut reach) = (None, self.reach);
        for index in 0..strides as u32 {
            let [from, to] = [index, index + 1].map(|it| enter + length * (it as f32 / strides));
            if from >= reach {
                break;
            }
            let [from, to] = [from, to].map(|distance| self.direction * distance);
            let swept = Aabb::new(self.aabb.mins + from.min(to), self.aabb.maxs + from.max(to));
            field.map_elements_in_local_aabb(&swept, &mut |_, piece| {
                let hit = self.entry(piece.local_aabb(), reach).and_then(|_| cast(piece, reach));
                if let Some(hit) = hit.filter(|hit| hit.cost() < reach) {
                    (reach, nearest) = (hit.cost(), Some(hit));
                }
            });
        }
        nearest
    }

    /// How far the box slides until it meets another.
    pub(super) fn entry(&self, aabb: Aabb, reach: f32) -> Option<f32> {
        self.grown(aabb).cast_local_ray(&self.ray(), reach, true)
    }

    /// The shifts at which the box overlaps another.
    fn grown(&self, aabb: Aabb) -> Aabb {
        Aabb::new(aabb.mins - self.aabb.maxs, aabb.maxs - self.aabb.mins)
    }

    fn ray(&self) -> Ray {
        Ray::new(Vector::ZERO, self.direction)
    }
}
