//! [`Follow2d`], which moves a 2D camera after a row.

mod pixels;
mod shake;
pub(crate) mod systems;
mod tracking;

use mangle_core::prelude::*;

use self::shake::Shake;
use self::tracking::Tracking;
use crate::base::Rect;

/// A marker on the row or the part that a [`Follow2d`] or a `ThirdPersonCamera` with no `target` follows.
/// If several have it, the first is followed. To hand the cameras over, use a field `Option<Followed>`.
#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Followed;

#[cfg(feature = "scene")]
crate::base::serialization::as_variant!(Followed);

/// Moves the `Transform2d` of the [`Camera2d`](crate::Camera2d) beside it after a row, and shakes the view.
///
/// It moves at the start of `Render`, and so follows the position at which a body or a tween is drawn.
/// While there is nothing to follow, the game may move the camera, and the bounds and shakes still apply.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)] struct Hero(Transform2d, Followed);
/// #[derive(Mangle, Default)] struct Eye(Transform2d, Camera2d, Follow2d);
/// #[derive(Schema)] #[mangle(types(Hero, Eye), plugins(RenderPlugin))] struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// let eye = registry.add(Eye::default());
/// registry.add(Hero(Transform2d::at(vec2(900.0, 40.0)), Followed));
/// registry.process(0.0)?;
/// assert_eq!(registry.peek::<&Transform2d>(eye).unwrap().position, vec2(900.0, 40.0));
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Follow2d {
    /// The row to follow. The default handle stands for whatever has [`Followed`].
    pub target: AnyHandle,
    /// Where the view's centre is from the target, in world units.
    pub offset: Vec2,
    /// The width and height of a box, in world units, in which the target moves without the camera.
    pub dead_zone: Vec2,
    /// The part of the world that the view stays inside. Where that is smaller than the view, it is
    /// centred.
    pub bounds: Option<Rect>,
    /// How many seconds the camera lags, at any frame rate. 0 is rigid. Defaults to 0.15.
    pub lag: f32,
    /// How many seconds of the target's motion the camera looks ahead, along x and along y. It looks at
    /// most a quarter of the view ahead.
    pub look_ahead: Vec2,
    /// How many seconds a shake takes to fade. Defaults to 0.4.
    pub shake_seconds: f32,
    /// `None` makes the next frame snap.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "Option::is_none"))]
    tracking: Option<Tracking>,
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "Option::is_none"))]
    shaking: Option<Shake>,
}

impl Default for Follow2d {
    fn default() -> Self {
        Self::new(AnyHandle::default())
    }
}

impl Follow2d {
    /// Follows a row. The default follows whatever has [`Followed`].
    pub fn new(target: impl Into<AnyHandle>) -> Self {
        Self {
            target: target.into(),
            offset: Vec2::ZERO,
            dead_zone: Vec2::ZERO,
            bounds: None,
            lag: 0.15,
            look_ahead: Vec2::ZERO,
            shake_seconds: 0.4,
            tracking: None,
            shaking: None,
        }
    }

    setters! {
        with_offset => offset: Vec2,
        with_dead_zone => dead_zone: Vec2,
        with_lag => lag: f32,
        with_look_ahead => look_ahead: Vec2,
        with_shake_seconds => shake_seconds: f32,
    }

    /// Sets [`bounds`](Self::bounds), from a rectangle or from what `Map::area` gives.
    #[must_use]
    pub fn with_bounds(self, bounds: impl Into<Option<Rect>>) -> Self {
        Self { bounds: bounds.into(), ..self }
    }

    /// Makes the camera jump to the target instead of gliding, as after a teleport. It does so by itself
    /// at the start, and for each new target.
    pub const fn snap(&mut self) {
        self.tracking = None;
    }

    /// Shakes the view by up to `amount` screen units along each axis, unless it already shakes by more.
    /// The camera's transform doesn't move, and the view may pass the bounds by that amount.
    pub fn shake(&mut self, amount: f32) {
        self.shaking = Shake::strengthened(self.shaking, amount);
    }

    /// How far the view is shaken, in screen units.
    pub(crate) fn shake_offset(&self) -> Vec2 {
        self.shaking.map_or(Vec2::ZERO, Shake::offset)
    }
}
