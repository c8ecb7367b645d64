//! A game's own shaders: materials for drawables, and passes over a camera's picture.
//!
//! The renderer reaches this module's code only through the structs that derive a shader, so a game
//! that has none doesn't link it.

pub mod effects;
pub(crate) mod file;
pub(crate) mod frame;
pub(crate) mod gpu;
#[cfg(feature = "3d")]
mod mesh_source;
pub(crate) mod parameter;
mod source;

use mangle_core::Provided;
use mangle_core::prelude::*;

use self::frame::Recorded;
use crate::canvas::Canvas;
use crate::d2::animation::AnimationSpeed;
use crate::d2::drawables::Hidden;

/// A material: a struct whose fields are a shader's parameters. A sprite, a shape, a text, a
/// tilemap, a mesh, a model or a terrain beside such a field is drawn with the shader. Of several such
/// fields, the last counts.
///
/// Derive the trait, and give the shader as `#[shader(file = "path")]`, an asset that reloads when it
/// is saved, or as `#[shader(glsl = "text")]`. Each field is the `uniform` of the same name, unless it
/// has `#[shader(skip)]`. The manual's chapter on shaders lists the types and the inputs, and
/// its chapter on 3D the functions for meshes.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle, Shader)]
/// #[shader(glsl = "
///     uniform float sway;
///
///     vec4 shade(Pixel pixel) {
///         return color_at(pixel.uv + vec2(sway * sin(pixel.time + 6.0 * pixel.uv.y), 0.0));
///     }
/// ")]
/// struct Wind { sway: f32 }
///
/// #[derive(Mangle)]
/// struct Reed(Transform2d, Sprite, Wind);
/// ```
///
/// A field of a type that GLSL doesn't have is a compile error:
///
/// ```compile_fail,E0277
/// # use mangle_core::prelude::*;
/// # use mangle_render::prelude::*;
/// #[derive(Mangle, Shader)]
/// #[shader(file = "wind.glsl")]
/// struct Wind { name: String }
/// ```
pub trait Shader: 'static {
    #[doc(hidden)]
    fn record(&self, canvas: &mut Canvas) -> Recorded;
}

/// A pass over a camera's picture: a struct whose fields are a shader's parameters. It is derived
/// and written as a [`Shader`] is.
///
/// The passes beside a camera run in the order of the fields, and leave the screen layer alone,
/// unless the struct has a [`WholeScreen`]. The engine's own are in [`effects`](crate::effects).
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::effects::Vignette;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle, PostProcess)]
/// #[shader(glsl = "vec4 shade(Pixel pixel) { return vec4(1.0 - pixel.color.rgb, 1.0); }")]
/// struct Negative;
///
/// #[derive(Mangle)]
/// struct Eye(Transform2d, Camera2d, Option<Negative>, Vignette);
/// ```
pub trait PostProcess: 'static {
    #[doc(hidden)]
    fn record(&self, canvas: &mut Canvas) -> Recorded;
}

/// A marker that makes the [passes](PostProcess) beside it run last, over all cameras and the screen
/// layer. The struct needs no camera.
#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WholeScreen;

#[cfg(feature = "scene")]
crate::base::serialization::as_variant!(WholeScreen);

#[system(stage = PostUpdate)]
pub(crate) fn advance_shader_time(
    #[extra] canvas: &mut Canvas,
    #[extra] speed: &AnimationSpeed,
    delta: Delta,
) {
    canvas.shaders.advance(delta.seconds() * speed);
}

#[system(optional, stage = Render)]
pub(crate) fn read_screen_passes(
    _: &WholeScreen,
    passes: Provided<dyn PostProcess>,
    _: Without<Hidden>,
    #[owner] owner_hidden: Option<&Hidden>,
    row: AnyHandle,
    #[extra] canvas: &mut Canvas,
) {
    if canvas.is_visible(row, owner_hidden) {
        for pass in passes {
            if let Some(shading) = pass.record(canvas).0 {
                canvas.shaders.add_screen_pass(shading, row.rank());
            }
        }
    }
}
