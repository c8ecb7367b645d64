//! Tells what a pass can't see.

use std::ops::Range;

use mangle_core::prelude::*;

use crate::d3::bounds::Bounds3d;

/// A box along the axes, in the form that is quickest to move and to test.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub(crate) center: Vec3A,
    pub(crate) half: Vec3A,
}

impl Extent {
    #[inline(always)]
    pub(crate) fn between(min: Vec3A, max: Vec3A) -> Self {
        Self { center: (min + max) * 0.5, half: (max - min) * 0.5 }
    }

    #[inline(always)]
    pub(crate) fn placed(self, at: Affine3A) -> Self {
        Self { center: at.transform_point3a(self.center), half: at.matrix3.abs() * self.half }
    }

    /// Where along a direction it lies.
    #[inline]
    pub(crate) fn depths(self, direction: Vec3A) -> Range<f32> {
        let (middle, reach) = (self.center.dot(direction), self.half.dot(direction.abs()));
        middle - reach..middle + reach
    }
}

impl From<Bounds3d> for Extent {
    #[inline]
    fn from(bounds: Bounds3d) -> Self {
        Self::between(bounds.min.into(), bounds.max.into())
    }
}

/// The boxes of neighbouring instances, with a list for each part, so that several are tested at
/// once.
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
    pub(super) fn set(&mut self, place: usize, extent: Extent) {
        for axis in 0..3 {
            self.centers[axis][place] = extent.center[axis];
            self.halves[axis][place] = extent.half[axis];
        }
    }

    #[inline]
    pub(super) fn get(&self, place: usize) -> Extent {
        let vector =
            |[x, y, z]: &[[f32; Self::LENGTH]; 3]| Vec3A::new(x[place], y[place], z[place]);
        Extent { center: vector(&self.centers), half: vector(&self.halves) }
    }
}

/// The six planes around what a pass sees, four to a group, with x, y, z and w in a column each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum([Mat4; 2]);

impl Frustum {
    pub(crate) fn of(world_to_clip: Mat4) -> Self {
        Self::with_near(world_to_clip, world_to_clip.row(3) + world_to_clip.row(2))
    }

    /// It reaches back towards a light without end.
    pub(super) fn without_near(world_to_clip: Mat4) -> Self {
        Self::with_near(world_to_clip, Vec4::W)
    }

    fn with_near(world_to_clip: Mat4, near: Vec4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| world_to_clip.row(row));
        let sides = Mat4::from_cols(w + x, w - x, w + y, w - y);
        Self([sides.transpose(), Mat4::from_cols(near, w - z, Vec4::W, Vec4::W).transpose()])
    }

    /// It may say so of a box that lies just off one of its edges.
    #[inline]
    pub(crate) fn touches(&self, Extent { center, half }: Extent) -> bool {
        self.planes_outside(center, half) == 0
    }

    /// Adds the indices of those instances that it touches. They all lie within `whole`, and have
    /// their boxes in `block`.
    pub(super) fn sift(
        &self,
        instances: Range<u32>,
        whole: Extent,
        block: &Block,
        seen: &mut Vec<u32>,
    ) {
        let mut crossed = self.planes_outside(whole.center, -whole.half);
        if crossed == 0 {
            return seen.extend(instances);
        }
        let first = instances.start as usize % Block::LENGTH;
        let places = first..first + instances.len();
        let [x, y, z] = block.centers.each_ref().map(|list| &list[places.clone()]);
        let [a, b, c] = block.halves.each_ref().map(|list| &list[places.clone()]);
        let is_seen = &mut [1_u32; Block::LENGTH][places];
        while crossed != 0 {
            let index = crossed.trailing_zeros() as usize;
            crossed &= crossed - 1;
            let plane = self.0[index / 4].row(index % 4);
            let ([p, q, r, s], [u, v, w, _]) = (plane.to_array(), plane.abs().to_array());
            for (at, is_seen) in is_seen.iter_mut().enumerate() {
                let height = (p * x[at] + q * y[at]) + (r * z[at] + s);
                *is_seen &= u32::from(height + (u * a[at] + v * b[at] + w * c[at]) >= 0.0);
            }
        }
        match is_seen.iter().sum::<u32>() as usize {
            0 => {}
            count if count == instances.len() => seen.extend(instances),
            count => {
                // Which are seen is too random for a branch.
                let (mut kept, mut next) = ([0; Block::LENGTH], 0);
                for (instance, is_seen) in instances.zip(is_seen) {
                    kept[next % Block::LENGTH] = instance;
                    next += *is_seen as usize;
                }
                seen.extend_from_slice(&kept[..count]);
            }
        }
    }

    /// A bit for each plane that a point is outside of, by more than some slack along each axis.
    #[inline(always)]
    fn planes_outside(&self, point: Vec3A, slack: Vec3A) -> u32 {
        let inside = |Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w }: Mat4| {
            let heights = (x * point.x + y * point.y) + (z * point.z + w);
            let slack = x.abs() * slack.x + y.abs() * slack.y + z.abs() * slack.z;
            (heights + slack).cmpge(Vec4::ZERO).bitmask()
        };
        (inside(self.0[0]) | inside(self.0[1]) << 4) ^ 0xff
    }
}
