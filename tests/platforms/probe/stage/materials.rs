//! The shaders that scenes can use.

use mangle_core::prelude::*;
use mangle_render::prelude::*;
use serde::Deserialize;

/// Replaces a thing's colour with `tint` times `image`, and keeps its alpha.
#[derive(Mangle, Shader, Deserialize)]
#[mangle(leaf)]
#[shader(file = "paint.glsl")]
pub(crate) struct Paint {
    tint: Color,
    image: Asset<Image>,
}

/// Desktop drivers compile this file, and browsers refuse it.
#[derive(Mangle, Shader, Deserialize)]
#[shader(file = "unportable.glsl")]
pub(crate) struct Unportable;

/// A shader for meshes, with a mistake.
#[derive(Mangle, Shader, Deserialize)]
#[shader(file = "misspelt.glsl")]
pub(crate) struct Misspelt;

/// The file gives `amount` another type.
#[derive(Mangle, Shader, Deserialize)]
#[mangle(leaf)]
#[shader(file = "mismatched.glsl")]
pub(crate) struct Mismatched {
    amount: f32,
}

/// Moves a mesh by `offset`, colours it, and discards the left half of each face if `is_halved`.
#[derive(Mangle, Shader, Deserialize)]
#[mangle(leaf)]
#[shader(glsl = "
    #pragma reach 30
    uniform vec3 offset;
    uniform vec4 tint;
    uniform bool is_halved;
    void vertex(inout Vertex it) { it.position += offset; }
    void surface(inout Surface it) {
        if (is_halved && it.uv.x < 0.5) discard;
        it.color = tint;
    }
")]
pub(crate) struct Shift {
    offset: Vec3,
    tint: Color,
    #[serde(default)]
    is_halved: bool,
}

/// Mirrors the picture from left to right, and multiplies it by `tint`.
#[derive(Mangle, PostProcess, Deserialize)]
#[mangle(leaf)]
#[shader(glsl = "
    uniform vec4 tint;
    vec4 shade(Pixel pixel) { return tint * color_at(vec2(1.0 - pixel.uv.x, pixel.uv.y)); }
")]
pub(crate) struct Mirror {
    tint: Color,
}
