//! The 3D camera and its settings.

use mangle_core::prelude::*;

use crate::base::{Color, Rect};
use crate::d2::drawables::Layers;

/// A camera that looks along the forward axis of the `Transform3d` beside it, ignoring scale.
///
/// A camera can be its own row, or a part of the row that it follows. A [`Hidden`](crate::Hidden)
/// camera is off. Without a camera, nothing is drawn in 3D.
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
    /// The projection. Defaults to perspective, with a field of view of 45°.
    pub projection: Projection,
    /// The distance to the near plane, which must be positive in perspective. Defaults to 0.1.
    pub near: f32,
    /// The distance to the far plane. Defaults to 1000.
    pub far: f32,
    /// The area of the screen to use, from (0, 0) at the bottom left to (1, 1) at the top right.
    pub viewport: Rect,
    /// Cameras with a greater order are drawn on top.
    pub order: i32,
    /// The colour to clear the viewport to. With no background and no [`Sky`](crate::Sky), lower
    /// cameras show through.
    pub background: Option<Color>,
    /// The factor that multiplies all light. Defaults to 1.
    pub exposure: f32,
    /// How strongly areas brighter than white glow. Defaults to 0, which skips the effect.
    pub bloom: f32,
    /// How light levels are mapped to screen colours.
    pub tone_mapping: ToneMapping,
    /// Whether edges are smoothed. Defaults to true.
    pub antialiasing: bool,
    /// The camera shows what is on any of these layers, and only the shadows of those things.
    /// Defaults to layer 0.
    pub layers: Layers,
}

/// The projection of a [`Camera3d`]. The view's width follows from the viewport's aspect ratio.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub enum Projection {
    /// Distant objects look smaller.
    Perspective {
        /// The vertical field of view, in radians.
        #[cfg_attr(feature = "scene", serde(with = "crate::base::serialization::angle"))]
        fov: f32,
    },
    /// Objects look the same size at any distance.
    Orthographic {
        /// The height of the view, in metres.
        height: f32,
    },
}

/// How a [`Camera3d`] maps unbounded light levels to the screen's range of colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum ToneMapping {
    /// The ACES filmic curve, which fades bright areas towards white.
    #[default]
    Aces,
    /// Colours are unchanged, but clamped to 1.
    None,
}

impl Camera3d {
    /// A perspective camera with this vertical field of view, in radians.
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
            layers: Layers::only(0),
        }
    }

    /// An orthographic camera whose view is `height` metres tall.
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
        with_layers => layers: Layers,
    }

    /// The viewport in screen units, which may be empty.
    pub(crate) fn area(&self, screen: Rect) -> Rect {
        let corner = |part: Vec2| screen.min + part.max(Vec2::ZERO).min(Vec2::ONE) * screen.size();
        Rect::new(corner(self.viewport.min), corner(self.viewport.max))
    }

    /// Half the view's height at a distance of `depth` in front of the camera.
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
