//! Puts outlines on the canvas.

#[cfg(feature = "draw")]
pub(crate) mod plane;
#[cfg(feature = "draw-3d")]
pub(crate) mod space;

use mangle_render::Color;

use crate::OutlineKind;

const WIDTH_IN_PIXELS: f32 = 1.5;

fn color_of(kind: OutlineKind) -> Color {
    Color::hex(match kind {
        OutlineKind::Dynamic => 0xff9f43,
        OutlineKind::Asleep => 0x9a8870,
        OutlineKind::Kinematic => 0x54a0ff,
        OutlineKind::Fixed => 0x5fd38d,
        OutlineKind::Sensor => 0xf368e0,
        OutlineKind::Joint => 0xffffff,
    })
}
