//! The part of a transform that matters to a body.

use mangle_transform::Inherit;

use super::dimension::rapier::math::Pose;
use super::dimension::{self, Affine, Rotation, Transform, UPRIGHT, Vector};
use crate::check;
use crate::error::Cause;
use crate::words::{join, unlike};

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Place {
    pub(super) position: Vector,
    pub(super) rotation: Rotation,
    pub(super) scale: Vector,
}

impl Place {
    pub(super) const IDENTITY: Self =
        Self { position: Vector::ZERO, rotation: UPRIGHT, scale: Vector::ONE };

    #[inline]
    pub(super) fn of(transform: &Transform) -> Self {
        Self { position: transform.position, rotation: transform.rotation, scale: transform.scale }
    }

    /// Whether a transform is here, bit for bit.
    #[inline(always)]
    pub(super) fn matches(&self, transform: &Transform) -> bool {
        unlike(&self.words(), &Self::of(transform).words()) == 0
    }

    #[inline(always)]
    fn words(&self) -> [u32; either!(5, 10)] {
        let Self { position, rotation, scale } = *self;
        either!(join!(position, scale, rotation), join!(rotation, position, scale))
    }

    /// Any skew is lost.
    pub(super) fn from_map(map: Affine) -> Self {
        let (scale, rotation, position) = dimension::decompose(map);
        Self { position, rotation, scale }
    }

    pub(super) fn map(self) -> Affine {
        dimension::compose(self.scale, self.rotation, self.position)
    }

    pub(super) fn pose(self) -> Pose {
        Pose::from_parts(self.position, dimension::to_turn(self.rotation))
    }

    pub(super) fn checked(
        self,
        [position, rotation, scale]: [&'static str; 3],
    ) -> Result<Self, Cause> {
        check::length(scale, self.scale.abs())?;
        check::number(position, self.position)?;
        Ok(Self { rotation: dimension::checked_rotation(rotation, self.rotation)?, ..self })
    }

    /// What it must be inside a frame, at its own scale, to be at `world`.
    pub(super) fn moved_to(self, world: Self, frame: Option<Affine>) -> Self {
        let Some(frame) = frame else { return Self { scale: self.scale, ..world } };
        let unscaled = frame.inverse() * world.map() * Affine::from_scale(self.scale.recip());
        Self { scale: self.scale, ..Self::from_map(unscaled) }
    }

    #[inline]
    pub(super) fn write(self, transform: &mut Transform) {
        (transform.position, transform.rotation) = (self.position, self.rotation);
    }
}

/// What a transform takes of its owner's place.
pub(super) fn inherited(owner: Affine, transform: &Transform) -> Affine {
    match transform.inherits {
        Inherit::Position => Affine::from_translation(dimension::origin(owner)),
        _ => owner,
    }
}

/// Whether a map squashes some direction to nothing, so that it has no rotation and no inverse.
pub(super) fn is_collapsed(map: Affine) -> bool {
    let matrix = either!(map.matrix2, map.matrix3);
    let lengths = Vector::from_array(std::array::from_fn(|axis| matrix.col(axis).length()));
    lengths.is_finite()
        && (lengths.min_element() < check::SMALLEST_SIZE
            || matrix.determinant().abs() < lengths.element_product() * 1e-6)
}

/// A scale that is worked out from a turning frame wavers, and no shape should be rebuilt for that.
pub(super) fn is_near(scale: Vector, other: Vector) -> bool {
    (scale - other).abs().cmple(scale.abs() * 1e-4).all()
}
