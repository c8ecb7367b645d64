//! Ready-made [passes](trait@crate::PostProcess). Each is a field to put beside a camera.
//!
//! ```
//! use mangle_core::prelude::*;
//! use mangle_render::effects::{Bloom, Crt};
//! use mangle_render::prelude::*;
//!
//! #[derive(Mangle)]
//! struct Eye(Transform2d, Camera2d, Bloom, Crt);
//!
//! let bloom = Bloom::default().with_strength(0.5);
//! let eye = Eye(Transform2d::IDENTITY, Camera2d::default(), bloom, Crt::default());
//! ```

use mangle_core::prelude::*;
use mangle_render_derive::PostProcess;

use crate::base::Color;

/// Declares a pass whose fields have defaults and setters.
macro_rules! effect {
    (
        $(#[$doc:meta])* $name:ident in $file:literal {
            $($(#[$field_doc:meta])* $field:ident: $type:ty = $default:literal $(as $convert:path)?, $setter:ident;)+
        }
    ) => {
        $(#[$doc])*
        #[derive(Mangle, PostProcess, Clone, Copy, Debug, PartialEq)]
        #[mangle(leaf)]
        #[shader(glsl = include_str!($file))]
        #[non_exhaustive]
        #[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
        pub struct $name {
            $($(#[$field_doc])* #[doc = concat!("Defaults to `", stringify!($default), "`.")] pub $field: $type,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $($convert)?($default),)+ }
            }
        }

        impl $name {
            setters! { $($setter => $field: $type,)+ }
        }
    };
}

effect! {
    /// Makes bright things glow. A 3D camera has a bloom of its own, which sees light brighter than white.
    Bloom in "glsl/bloom.glsl" {
        /// The brightness, from 0 to 1, above which a colour glows.
        threshold: f32 = 0.6, with_threshold;
        /// How much of the glow is added.
        strength: f32 = 1.0, with_strength;
        /// How far the glow reaches, as a fraction of the picture's height.
        radius: f32 = 0.05, with_radius;
    }
}

effect! {
    /// Darkens the picture towards its corners.
    Vignette in "glsl/vignette.glsl" {
        /// How much of `color` the corners take, from 0 to 1.
        strength: f32 = 0.6, with_strength;
        /// Where the darkening starts: 0 at the centre, and 1 in the corners.
        radius: f32 = 0.4, with_radius;
        /// The colour of the corners.
        color: Color = 0x000000 as Color::hex, with_color;
    }
}

effect! {
    /// Adjusts the picture's colours, in the order of the fields. The default changes nothing.
    ColorGrade in "glsl/color_grade.glsl" {
        /// Multiplies the colours.
        tint: Color = 0xffffff as Color::hex, with_tint;
        /// Each stop doubles the light.
        exposure: f32 = 0.0, with_exposure;
        /// Multiplies the distance from middle grey.
        contrast: f32 = 1.0, with_contrast;
        /// At 0 the picture is grey.
        saturation: f32 = 1.0, with_saturation;
    }
}

effect! {
    /// Shows the picture as on an old television: curved, with scan lines and stripes of phosphor.
    Crt in "glsl/crt.glsl" {
        /// How far the screen bulges. The mouse and picking ignore the bulge.
        curve: f32 = 0.06, with_curve;
        /// How many scan lines there are. For pixel art, give the screen's height.
        lines: f32 = 180.0, with_lines;
        /// How dark the gaps between the lines and the stripes are, from 0 to 1.
        strength: f32 = 0.5, with_strength;
    }
}
