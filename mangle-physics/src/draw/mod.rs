//! Puts outlines on the canvas.

#[cfg(feature = "draw-2d")]
pub(crate) mod plane;
#[cfg(feature = "draw-3d")]
pub(crate) mod space;

use mangle_render::Color;

use crate::OutlineKind;

const WIDTH_IN_PIXELS: f32 = 1.5;

fn color_of(kind: OutlineKind) -> Color {
    Color::hex(kind.hex_color())
}
