//! The types of a shader's parameters. Each value takes one texel of four words.

use mangle_assets::Asset;
use mangle_core::log;
use mangle_core::prelude::*;

use crate::base::{Color, Image};
use crate::canvas::Canvas;
use crate::canvas::image_cache::LoadState;

/// Each type in GLSL, and the expression that makes it of the texel `$`.
pub(super) const TYPES: [(&str, &str); 8] = [
    ("float", "uintBitsToFloat($.x)"),
    ("int", "int($.x)"),
    ("uint", "$.x"),
    ("bool", "$.x != 0u"),
    ("vec2", "uintBitsToFloat($.xy)"),
    ("vec3", "uintBitsToFloat($.xyz)"),
    ("vec4", "uintBitsToFloat($)"),
    ("sampler2D", "MangleImage($)"),
];

/// The type of a field that a shader can read.
#[diagnostic::on_unimplemented(
    message = "a shader can't read a `{Self}`",
    label = "write `#[shader(skip)]` above a field that only the game reads",
    note = "a parameter is an `f32`, `i32`, `u32`, `bool`, `Vec2`, `Vec3`, `Vec4`, `Color` or `Asset<Image>`"
)]
pub trait Parameter {
    /// The type's name in GLSL.
    fn glsl(&self) -> &'static str;

    /// Returns `None` while the value is loading.
    fn texel(&self, canvas: &mut Canvas) -> Option<[u32; 4]>;
}

macro_rules! plain {
    ($($type:ty: $glsl:literal, |$value:ident| $texel:expr;)+) => {$(
        impl Parameter for $type {
            fn glsl(&self) -> &'static str {
                $glsl
            }

            #[inline]
            fn texel(&self, _: &mut Canvas) -> Option<[u32; 4]> {
                let $value = *self;
                Some(bytemuck::cast($texel))
            }
        }
    )+};
}

plain! {
    f32: "float", |it| [it; 4];
    i32: "int", |it| [it; 4];
    u32: "uint", |it| [it; 4];
    bool: "bool", |it| [u32::from(it); 4];
    Vec2: "vec2", |it| [it.x, it.y, 0.0, 0.0];
    Vec3: "vec3", |it| [it.x, it.y, it.z, 0.0];
    Vec4: "vec4", |it| it.to_array();
    Color: "vec4", |it| [it.r, it.g, it.b, it.a];
}

impl Parameter for Asset<Image> {
    fn glsl(&self) -> &'static str {
        "sampler2D"
    }

    fn texel(&self, canvas: &mut Canvas) -> Option<[u32; 4]> {
        let slot = match canvas.images.get(self, &canvas.assets) {
            LoadState::Loading => return None,
            LoadState::Ready(slot) if slot.texture == 0 => slot,
            LoadState::Ready(_) => {
                if canvas.shaders.oversized_images.insert(self.id()) {
                    log::error!("a shader can't read {}: it doesn't fit in the atlas", self.path());
                }
                canvas.images.placeholder
            }
            LoadState::Broken => canvas.images.placeholder,
        };
        let (region, pair) = (slot.region, |x, y| u32::from(x) | u32::from(y) << 16);
        Some([pair(region.x, region.y), pair(region.width, region.height), slot.page.into(), 0])
    }
}
