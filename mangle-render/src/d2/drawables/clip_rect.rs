//! [`ClipRect`], which cuts off what is drawn outside a rectangle.

use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Placement2d, Transform2d};

use crate::base::{Anchor, Rect, invert};
use crate::canvas::Canvas;

/// Cuts off what the struct, its parts and a row's descendants draw outside a rectangle. The
/// rectangle moves, turns and scales with the `Transform2d` beside it. Of several around one field,
/// the nearest counts.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Ticker { transform: Transform2d, window: ClipRect, news: Headline }
/// #[derive(Mangle)]
/// struct Headline(Transform2d, Text);
///
/// let news = Headline(Transform2d::IDENTITY, Text::new("Slimes have taken the mine"));
/// let window = ClipRect::new(vec2(120.0, 30.0));
/// let ticker = Ticker { transform: Transform2d::IDENTITY, window, news };
/// ```
#[derive(Mangle, Clone, Copy, Debug)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct ClipRect {
    /// The width and height. If either is zero, nothing shows.
    pub size: Vec2,
    /// The point of the rectangle that sits at the transform's position.
    #[cfg_attr(feature = "scene", serde(default))]
    pub anchor: Anchor,
    /// Where the transform was when this frame's drawing began.
    #[cfg_attr(feature = "scene", serde(skip))]
    at: Affine2,
}

impl ClipRect {
    /// A rectangle around the transform's position.
    pub const fn new(size: Vec2) -> Self {
        Self { size, anchor: Anchor::CENTER, at: Affine2::IDENTITY }
    }

    setters! {
        with_anchor => anchor: Anchor,
    }

    /// See `DrawState::clip`. `shift` moves the rectangle along with a field on the screen.
    pub(crate) fn to_square(self, shift: Vec2) -> Affine2 {
        let area = Rect::around(-self.anchor.0 * self.size.abs(), self.size.abs());
        square_of(area, Affine2::from_translation(shift) * self.at)
    }
}

/// Maps a placed rectangle to the square from -1 to 1. An empty one maps every point outside.
pub(crate) fn square_of(area: Rect, at: Affine2) -> Affine2 {
    let half = (area.size() / 2.0).max(Vec2::ZERO);
    let nowhere = Affine2::from_cols(Vec2::ZERO, Vec2::ZERO, Vec2::splat(2.0));
    invert(at * Affine2::from_scale_angle_translation(half, 0.0, area.center())).unwrap_or(nowhere)
}

impl PartialEq for ClipRect {
    fn eq(&self, other: &Self) -> bool {
        (self.size, self.anchor) == (other.size, other.anchor)
    }
}

#[system(optional, stage = Render)]
pub(crate) fn place_clips(
    #[exhaustive] clip: &mut ClipRect,
    transform: &Transform2d,
    #[owner] owner: Option<&Transform2d>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform2d>,
    #[extra] canvas: &mut Canvas,
) {
    clip.at = Placement2d::to_affine(placed.world(transform, owner, row));
    if owner.is_none() {
        canvas.visibility.set_clip(row, *clip);
    }
}
