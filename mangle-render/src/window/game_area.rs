//! The part of the window that the game is drawn in.

use mangle_core::prelude::*;

use super::{Scaling, Window};
use crate::base::{Rect, Viewport};

impl Window {
    /// The part of the window that the game is drawn in, in points from the window's top left.
    /// Since y grows downwards, `min` is the area's top left corner.
    pub fn game_area(&self) -> Rect {
        let (corner, size) = self.area_in_pixels();
        Rect::new(corner.as_vec2() / self.scale(), (corner + size).as_vec2() / self.scale())
    }

    /// Confines the game to a [part of the window](Self::game_area) from the next frame on; `None`
    /// restores the whole window. The screen is scaled to the area as it would be to a window, and
    /// cameras and the mouse follow. The rest of the window is black, for a
    /// [`GlPainter`](crate::GlPainter) to fill.
    ///
    /// The area is clipped to the window and rounded to whole pixels, and is at least one pixel
    /// large.
    ///
    /// ```
    /// use mangle_core::prelude::*;
    /// use mangle_render::prelude::*;
    ///
    /// let mut window = Window::default();
    /// window.set_game_area(Some(Rect::new(vec2(200.0, 0.0), vec2(1000.0, 600.0))));
    /// assert_eq!(window.screen_size(Scaling::Follow), vec2(800.0, 600.0));
    /// assert_eq!(window.screen_to_point(Vec2::ZERO), vec2(600.0, 300.0));
    /// ```
    pub fn set_game_area(&mut self, area: Option<Rect>) {
        self.game_area = area;
    }

    /// The size that the [screen](crate::Canvas::screen) has under a scaling.
    pub fn screen_size(&self, scaling: Scaling) -> Vec2 {
        match scaling {
            Scaling::Fit | Scaling::PixelArt => self.sizes.fitted_screen.as_vec2(),
            Scaling::Follow => self.area_in_pixels().1.as_vec2() / self.scale(),
        }
    }

    /// From points, counted from the window's top left, to the [screen](crate::Canvas::screen).
    pub fn point_to_screen(&self, point: Vec2) -> Vec2 {
        self.viewport().pixel_to_screen(point * self.scale())
    }

    /// From the [screen](crate::Canvas::screen) to points, counted from the window's top left.
    pub fn screen_to_point(&self, screen: Vec2) -> Vec2 {
        self.viewport().screen_to_pixel(screen) / self.scale()
    }

    pub(super) fn viewport(&self) -> Viewport {
        let screen_size = self.screen_size(self.scaling());
        let (area_origin, area_size) = self.area_in_pixels();
        let is_pixel_art = self.scaling() == Scaling::PixelArt;
        Viewport {
            screen_size,
            framebuffer_size: self.pixels(),
            area_origin,
            area_size,
            is_pixel_art,
            is_sharp: is_pixel_art || self.was_pixel_art,
        }
    }

    /// The game area's top left corner and size.
    fn area_in_pixels(&self) -> (UVec2, UVec2) {
        let Some(area) = self.game_area else { return (UVec2::ZERO, self.pixels()) };
        let whole = |point: Vec2| (point * self.scale()).round().as_uvec2();
        let corner = whole(area.min).min(self.pixels() - 1);
        (corner, whole(area.max).clamp(corner + 1, self.pixels()) - corner)
    }
}
