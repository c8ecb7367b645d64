//! Tells what a pass can't see.

use std::ops::Range;

use mangle_core::prelude::*;

use crate::Bounds3d;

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
        is_inside(&self.0[0], center, half) & is_inside(&self.0[1], center, half)
    }

    #[inline]
    pub(super) fn holds(&self, Extent { center, half }: Extent) -> bool {
        self.touches(Extent { center, half: -half })
    }

    /// The indices of those that it touches, of up to 64 boxes that all lie within `whole`.
    #[inline]
    pub(super) fn sift(
        &self,
        whole: Extent,
        boxes: impl DoubleEndedIterator<Item = Extent> + ExactSizeIterator + Clone,
    ) -> impl Iterator<Item = u32> {
        // Bits, since which are seen is too random for a branch.
        let crossed = self.0.iter().filter(|planes| !is_inside(planes, whole.center, -whole.half));
        let all = !u64::MAX.unbounded_shl(boxes.len() as u32);
        let mut bits = crossed.fold(all, |seen, planes| {
            let each = boxes.clone().map(|it| u64::from(is_inside(planes, it.center, it.half)));
            seen & each.rfold(0, |bits, bit| bits << 1 | bit)
        });
        (0..bits.count_ones()).map(move |_| {
            let index = bits.trailing_zeros();
            bits &= bits - 1;
            index
        })
    }
}

/// Whether a point is on the inner side of four planes, or within some slack of that.
#[inline(always)]
fn is_inside(planes: &Mat4, point: Vec3A, slack: Vec3A) -> bool {
    let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w } = *planes;
    let heights = (x * point.x + y * point.y) + (z * point.z + w);
    (heights + (x.abs() * slack.x + y.abs() * slack.y + z.abs() * slack.z)).cmpge(Vec4::ZERO).all()
}
