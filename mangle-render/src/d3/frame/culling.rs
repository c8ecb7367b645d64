//! Frustum culling.

use std::ops::Range;

use mangle_core::prelude::*;

use crate::d3::bounds::Bounds3d;

/// An axis-aligned box as a centre and half extents, which is fast to transform and to test.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aabb {
    pub(crate) center: Vec3A,
    pub(crate) half: Vec3A,
}

impl Aabb {
    #[inline(always)]
    pub(crate) fn between(min: Vec3A, max: Vec3A) -> Self {
        Self { center: (min + max) * 0.5, half: (max - min) * 0.5 }
    }

    #[inline(always)]
    pub(crate) fn transformed(self, at: Affine3A) -> Self {
        Self { center: at.transform_point3a(self.center), half: at.matrix3.abs() * self.half }
    }

    pub(super) fn contains(self, point: Vec3A) -> bool {
        (point - self.center).abs().cmple(self.half).all()
    }

    /// The least position along a direction of any point in the box.
    #[inline]
    pub(super) fn start_along(self, direction: Vec3A) -> f32 {
        self.center.dot(direction) - self.half.dot(direction.abs())
    }
}

impl From<Bounds3d> for Aabb {
    #[inline]
    fn from(bounds: Bounds3d) -> Self {
        Self::between(bounds.min.into(), bounds.max.into())
    }
}

/// The bounds of consecutive instances as a structure of arrays, so that the tests vectorize.
#[derive(Clone)]
pub(super) struct Block {
    centers: [[f32; Self::LENGTH]; 3],
    halves: [[f32; Self::LENGTH]; 3],
}

impl Block {
    pub(super) const LENGTH: usize = 64;
    pub(super) const EMPTY: Self =
        Self { centers: [[0.0; Self::LENGTH]; 3], halves: [[0.0; Self::LENGTH]; 3] };

    #[inline(always)]
    pub(super) fn set(&mut self, slot: usize, aabb: Aabb) {
        for axis in 0..3 {
            self.centers[axis][slot] = aabb.center[axis];
            self.halves[axis][slot] = aabb.half[axis];
        }
    }

    #[inline]
    pub(super) fn get(&self, slot: usize) -> Aabb {
        let vector = |[x, y, z]: &[[f32; Self::LENGTH]; 3]| Vec3A::new(x[slot], y[slot], z[slot]);
        Aabb { center: vector(&self.centers), half: vector(&self.halves) }
    }
}

/// The six planes of a view, packed four to a matrix with x, y, z and w in one column each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum([Mat4; 2]);

impl Frustum {
    pub(crate) fn of(world_to_clip: Mat4) -> Self {
        Self::with_near(world_to_clip, world_to_clip.row(3) + world_to_clip.row(2))
    }

    /// A frustum with no near plane, since shadow casters may be any distance towards the light.
    pub(super) fn without_near(world_to_clip: Mat4) -> Self {
        Self::with_near(world_to_clip, Vec4::W)
    }

    fn with_near(world_to_clip: Mat4, near: Vec4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| world_to_clip.row(row));
        let sides = Mat4::from_cols(w + x, w - x, w + y, w - y);
        Self([sides.transpose(), Mat4::from_cols(near, w - z, Vec4::W, Vec4::W).transpose()])
    }

    /// The frustum with each plane moved outwards by `margin` metres.
    pub(super) fn widened(&self, margin: f32) -> Self {
        Self(self.0.map(|planes @ Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w }| {
            let lengths = (x * x + y * y + z * z).map(f32::sqrt);
            Mat4 { w_axis: w + lengths * margin, ..planes }
        }))
    }

    /// A conservative test: a box just outside an edge of the frustum may also pass.
    #[inline]
    pub(crate) fn intersects(&self, Aabb { center, half }: Aabb) -> bool {
        self.planes_outside(center, half) == 0
    }

    /// A conservative test of the convex hull of some points.
    pub(super) fn intersects_hull(&self, points: &[Vec3]) -> bool {
        let outside = points.iter().map(|&point| self.planes_outside(point.into(), Vec3A::ZERO));
        outside.fold(u32::MAX, |all, planes| all & planes) == 0
    }

    /// Appends the indices of the instances that intersect the frustum. `block` holds each
    /// instance's bounds, and `whole` encloses them all, so only the planes that cut `whole` are
    /// tested.
    pub(super) fn cull_block(
        &self,
        instances: Range<u32>,
        whole: Aabb,
        block: &Block,
        visible: &mut Vec<u32>,
    ) {
        let mut crossed = self.planes_outside(whole.center, -whole.half);
        if crossed == 0 {
            return visible.extend(instances);
        }
        let first = instances.start as usize % Block::LENGTH;
        let slots = first..first + instances.len();
        let [x, y, z] = block.centers.each_ref().map(|list| &list[slots.clone()]);
        let [a, b, c] = block.halves.each_ref().map(|list| &list[slots.clone()]);
        let is_visible = &mut [1_u32; Block::LENGTH][slots];
        while crossed != 0 {
            let index = crossed.trailing_zeros() as usize;
            crossed &= crossed - 1;
            let plane = self.0[index / 4].row(index % 4);
            let ([p, q, r, s], [u, v, w, _]) = (plane.to_array(), plane.abs().to_array());
            for (at, is_visible) in is_visible.iter_mut().enumerate() {
                let height = (p * x[at] + q * y[at]) + (r * z[at] + s);
                *is_visible &= u32::from(height + (u * a[at] + v * b[at] + w * c[at]) >= 0.0);
            }
        }
        match is_visible.iter().sum::<u32>() as usize {
            0 => {}
            count if count == instances.len() => visible.extend(instances),
            count => {
                // Compact without branching, since visibility is too unpredictable for a branch.
                let (mut kept, mut next) = ([0; Block::LENGTH], 0);
                for (instance, is_visible) in instances.zip(is_visible) {
                    kept[next % Block::LENGTH] = instance;
                    next += *is_visible as usize;
                }
                visible.extend_from_slice(&kept[..count]);
            }
        }
    }

    /// A bit mask of the planes that a box with these half extents is entirely outside. With
    /// negated half extents, the mask is of the planes that the box is partly outside.
    #[inline(always)]
    fn planes_outside(&self, point: Vec3A, half: Vec3A) -> u32 {
        let inside = |Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w }: Mat4| {
            let heights = (x * point.x + y * point.y) + (z * point.z + w);
            let half = x.abs() * half.x + y.abs() * half.y + z.abs() * half.z;
            (heights + half).cmpge(Vec4::ZERO).bitmask()
        };
        (inside(self.0[0]) | inside(self.0[1]) << 4) ^ 0xff
    }
}
