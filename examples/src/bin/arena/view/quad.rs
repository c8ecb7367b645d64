//! A rectangle together with its place.

use mangle_core::prelude::*;
use mangle_render::{Blend, Canvas, Color, Rectangle, Transform2d};

#[derive(Clone, Copy)]
pub(super) struct Quad {
    pub(super) position: Vec2,
    pub(super) size: Vec2,
    pub(super) color: Color,
    pub(super) rotation: f32,
    pub(super) layer: i32,
    blend: Blend,
}

impl Quad {
    pub(super) const fn new(position: Vec2, size: Vec2, color: Color) -> Self {
        Self { position, size, color, rotation: 0.0, layer: 0, blend: Blend::Alpha }
    }

    pub(super) const fn rotated(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    pub(super) const fn on_layer(self, layer: i32) -> Self {
        Self { layer, ..self }
    }

    pub(super) const fn additive(self) -> Self {
        Self { blend: Blend::Additive, ..self }
    }
}

pub(super) trait Quads {
    fn quad(&mut self, quad: Quad);
}

impl Quads for Canvas {
    fn quad(&mut self, Quad { position, size, color, rotation, layer, blend }: Quad) {
        let at = Transform2d::at(position).with_rotation(rotation).with_depth(layer as f32);
        self.draw(Rectangle::new(size, color).with_blend(blend), at);
    }
}
