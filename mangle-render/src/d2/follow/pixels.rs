//! Keeps a followed sprite still in pixel art.
//!
//! A sprite moves by whole pixels. If the camera moved smoothly, or were rounded on its own, the two
//! would step in different frames, and the sprite would shimmer. So the camera takes the sprite's
//! steps, and changes the gap between them only when that is well over half a pixel wrong.

use mangle_core::prelude::*;

use crate::base::Rect;

/// How many pixels the gap may be wrong. Over a half, so that rounding errors can't flip it.
const TOLERANCE: f32 = 0.75;

/// How the world lies on the pixels of the art.
#[derive(Clone, Copy)]
pub(super) struct PixelGrid {
    pub(super) pixels_per_unit: Vec2,
    /// From the target's position to the corner of its picture, which is what gets rounded.
    pub(super) corner: Vec2,
}

/// One frame's positions, in pixels of the art.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) struct WholePixels {
    pixels_per_unit: Vec2,
    /// Where the camera would be in a game without pixels.
    smooth: Vec2,
    camera: Vec2,
    sprite: Vec2,
}

impl WholePixels {
    pub(super) fn after(
        last: Option<Self>,
        PixelGrid { pixels_per_unit, corner }: PixelGrid,
        target: Vec2,
        center: Vec2,
        room: Rect,
    ) -> Self {
        let smooth = center * pixels_per_unit;
        let exact = target * pixels_per_unit + (corner * pixels_per_unit).fract_gl();
        // As `quad.vert` rounds.
        let sprite = (exact - 0.5 - 1.0 / 128.0).ceil();
        let mut camera = smooth.round();
        if let Some(last) = last.filter(|it| it.pixels_per_unit == pixels_per_unit) {
            let (gap, last_gap) = (exact - smooth, last.sprite - last.camera);
            let holds = (gap - last_gap).abs().cmple(Vec2::splat(TOLERANCE));
            let wanted = sprite - Vec2::select(holds, last_gap, gap.round());
            // The world mustn't shimmer either, so the camera never steps against its smooth motion.
            let is_along = ((wanted - last.camera) * (smooth - last.smooth)).cmpgt(Vec2::ZERO);
            camera = Vec2::select(is_along, wanted, last.camera);
        }
        // The lag never quite arrives, and the last row of a level must still be seen.
        for edge in [room.min, room.max].map(|it| it * pixels_per_unit) {
            camera =
                Vec2::select((smooth - edge).abs().cmplt(Vec2::splat(0.25)), edge.round(), camera);
        }
        Self { pixels_per_unit, smooth, camera, sprite }
    }

    /// The camera's position in the world.
    pub(super) fn position(self) -> Vec2 {
        self.camera / self.pixels_per_unit
    }
}
