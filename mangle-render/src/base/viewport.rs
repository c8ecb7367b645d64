//! Converts between screen units and framebuffer pixels.

use mangle_core::prelude::*;

use super::geometry::Rect;

/// Where the screen lies in the framebuffer: scaled to fit the game area, and centred in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewport {
    /// In screen units. Finite and never zero.
    pub(crate) screen_size: Vec2,
    /// In pixels. Never zero.
    pub(crate) framebuffer_size: UVec2,
    /// The game area's top left corner, in pixels from the framebuffer's top left.
    pub(crate) area_origin: UVec2,
    /// The game area's size in pixels. Never zero, and the area lies within the framebuffer.
    pub(crate) area_size: UVec2,
    pub(crate) is_pixel_art: bool,
    /// Whether `Filter::Linear` stands for `Filter::Nearest`.
    pub(crate) is_sharp: bool,
}

impl Default for Viewport {
    fn default() -> Self {
        let size = Self::DEFAULT_SIZE;
        let (screen_size, area_origin) = (size.as_vec2(), UVec2::ZERO);
        Self {
            screen_size,
            framebuffer_size: size,
            area_origin,
            area_size: size,
            is_pixel_art: false,
            is_sharp: false,
        }
    }
}

impl Viewport {
    pub(crate) const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

    pub(crate) fn screen(self) -> Rect {
        Rect::around(Vec2::ZERO, self.screen_size)
    }

    /// Here and in the next two methods, pixels are counted from the framebuffer's top left.
    pub(crate) fn area_contains(self, pixel: Vec2) -> bool {
        let offset = pixel - self.area_origin.as_vec2();
        (offset.cmpge(Vec2::ZERO) & offset.cmplt(self.area_size.as_vec2())).all()
    }

    pub(crate) fn pixel_to_screen(self, pixel: Vec2) -> Vec2 {
        self.to_pixels().inverse().transform_point2(self.flip_y(pixel))
    }

    pub(crate) fn screen_to_pixel(self, point: Vec2) -> Vec2 {
        self.flip_y(self.to_pixels().transform_point2(point))
    }

    fn flip_y(self, pixel: Vec2) -> Vec2 {
        vec2(pixel.x, self.framebuffer_size.y as f32 - pixel.y)
    }

    pub(crate) fn pixels_per_unit(self) -> f32 {
        match (self.area_size.as_vec2() / self.screen_size).min_element() {
            most @ 1.0.. if self.is_pixel_art => most.floor(),
            most => most,
        }
    }

    /// The bottom left corner and the size of a part of the screen, in whole framebuffer pixels.
    pub(crate) fn pixel_rect(self, area: Rect) -> (IVec2, IVec2) {
        let corner = |point| self.to_pixels().transform_point2(point).round().as_ivec2();
        (corner(area.min), corner(area.max) - corner(area.min))
    }

    /// The transform from screen units to pixels, counted from the framebuffer's bottom left. The
    /// screen's corner lands on a whole pixel, so that letterboxing doesn't blur pixel art.
    pub(crate) fn to_pixels(self) -> Affine2 {
        let scale = self.pixels_per_unit();
        let size = self.screen_size * scale;
        let bars = ((self.area_size.as_vec2() - size.round()) / 2.0).floor();
        let corner = self.flip_y((self.area_origin + self.area_size * UVec2::Y).as_vec2()) + bars;
        Affine2::from_cols(Vec2::X * scale, Vec2::Y * scale, corner + size / 2.0)
    }
}
