//! What part of space is shown, and how.

use mangle_core::prelude::*;

use crate::base::color::Color;
use crate::base::geometry::Rect;

/// Beside a `Transform3d`, shows what lies along its forward. The transform's scale is ignored.
///
/// A camera can be a row, or a part of what it follows. One that is [`Hidden`](crate::Hidden) is
/// off. With none, nothing in 3D is drawn.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let map = Camera3d::orthographic(100.0)
///     .with_viewport(Rect::new(vec2(0.75, 0.75), Vec2::ONE))
///     .with_background(Color::BLACK)
///     .with_order(1);
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Camera3d {
    /// How space is flattened; at first in a perspective of 45°.
    pub projection: Projection,
    /// What is nearer than this is cut off; 0.1 at first. In perspective it must be above zero.
    pub near: f32,
    /// What is farther than this is cut off; 1000 at first.
    pub far: f32,
    /// Its part of the screen, in fractions: (0, 0) is the bottom left, and (1, 1) the top right.
    pub viewport: Rect,
    /// Cameras of a greater order are drawn on top.
    pub order: i32,
    /// What its part is filled with first. Without it or a [`Sky`](crate::Sky), lower cameras show
    /// through.
    pub background: Option<Color>,
    /// What all light is multiplied by; 1 at first.
    pub exposure: f32,
    /// How strongly what is brighter than white glows. At 0, as at first, it costs nothing.
    pub bloom: f32,
    /// How light becomes the screen's colours.
    pub tone_mapping: ToneMapping,
    /// Whether edges are smoothed, as they are at first.
    pub antialiasing: bool,
}

/// How a [`Camera3d`] flattens space. Its width follows from the shape of its viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub enum Projection {
    /// What is farther looks smaller.
    Perspective {
        /// The angle from the bottom of the view to its top, in radians.
        #[cfg_attr(feature = "scene", serde(with = "crate::base::serialization::angle"))]
        fov: f32,
    },
    /// Things look as large at any distance.
    Orthographic {
        /// How many metres there are from the bottom of the view to its top.
        height: f32,
    },
}

/// How a [`Camera3d`] fits light, which has no limit, into the screen's colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum ToneMapping {
    /// As film does: bright parts fade towards white.
    #[default]
    Aces,
    /// Colours are kept exactly, and cut off at 1.
    None,
}

impl Camera3d {
    /// With an angle in radians from the bottom of its view to the top.
    pub const fn perspective(fov: f32) -> Self {
        Self {
            projection: Projection::Perspective { fov },
            near: 0.1,
            far: 1000.0,
            viewport: Rect::new(Vec2::ZERO, Vec2::ONE),
            order: 0,
            background: None,
            exposure: 1.0,
            bloom: 0.0,
            tone_mapping: ToneMapping::Aces,
            antialiasing: true,
        }
    }

    /// With so many metres from the bottom of its view to the top.
    pub const fn orthographic(height: f32) -> Self {
        Self::perspective(0.0).with_projection(Projection::Orthographic { height })
    }

    setters! {
        with_projection => projection: Projection,
        with_near => near: f32,
        with_far => far: f32,
        with_viewport => viewport: Rect,
        with_order => order: i32,
        with_background => background: Color as Some,
        with_exposure => exposure: f32,
        with_bloom => bloom: f32,
        with_tone_mapping => tone_mapping: ToneMapping,
        with_antialiasing => antialiasing: bool,
    }

    /// Its part of the screen, which may be empty.
    pub(crate) fn area(&self, screen: Rect) -> Rect {
        let corner = |part: Vec2| screen.min + part.max(Vec2::ZERO).min(Vec2::ONE) * screen.size();
        Rect::new(corner(self.viewport.min), corner(self.viewport.max))
    }

    /// Half the height of its view, so far in front of it.
    pub(crate) fn half_height(&self, depth: f32) -> f32 {
        match self.projection {
            Projection::Perspective { fov } => (fov / 2.0).tan() * depth,
            Projection::Orthographic { height } => height / 2.0,
        }
    }
}

impl Default for Camera3d {
    fn default() -> Self {
        Self::perspective(std::f32::consts::FRAC_PI_4)
    }
}
