//! From the world to the screen, and from the screen to pixels.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::d2::camera::Camera2d;

/// How the screen lies in the framebuffer: as large as fits, in the middle of the game area.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fit {
    /// The screen's size in its own units. It is finite and never zero.
    pub(crate) size: Vec2,
    /// The framebuffer's size. It is never zero.
    pub(crate) pixels: UVec2,
    /// The game area's top left corner, in pixels from the framebuffer's.
    pub(crate) corner: UVec2,
    /// The game area's size in pixels. It is never zero, and lies within the framebuffer.
    pub(crate) area: UVec2,
}

impl Fit {
    pub(crate) fn whole(pixels: UVec2) -> Self {
        Self { size: pixels.as_vec2(), pixels, corner: UVec2::ZERO, area: pixels }
    }

    /// This and the next two count pixels from the framebuffer's top left.
    pub(crate) fn area_holds(self, pixel: Vec2) -> bool {
        let within = pixel - self.corner.as_vec2();
        (within.cmpge(Vec2::ZERO) & within.cmplt(self.area.as_vec2())).all()
    }

    pub(crate) fn pixel_to_screen(self, pixel: Vec2) -> Vec2 {
        self.to_pixels().inverse().transform_point2(self.flipped(pixel))
    }

    pub(crate) fn screen_to_pixel(self, point: Vec2) -> Vec2 {
        self.flipped(self.to_pixels().transform_point2(point))
    }

    fn flipped(self, pixel: Vec2) -> Vec2 {
        vec2(pixel.x, self.pixels.y as f32 - pixel.y)
    }

    pub(crate) fn screen(self) -> Rect {
        Rect::around(Vec2::ZERO, self.size)
    }

    pub(crate) fn pixels_per_unit(self) -> f32 {
        (self.area.as_vec2() / self.size).min_element()
    }

    /// To pixels from the framebuffer's bottom left. The screen's corner falls on a whole pixel,
    /// so that what is sharp at one unit a pixel stays sharp between bars.
    pub(crate) fn to_pixels(self) -> Affine2 {
        let scale = self.pixels_per_unit();
        let shown = self.size * scale;
        let bars = ((self.area.as_vec2() - shown.round()) / 2.0).floor();
        let corner = self.flipped((self.corner + self.area * UVec2::Y).as_vec2()) + bars;
        Affine2::from_cols(Vec2::X * scale, Vec2::Y * scale, corner + shown / 2.0)
    }
}

/// What one camera shows this frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub(crate) to_screen: Affine2,
    /// Its part of the screen.
    pub(crate) area: Rect,
    pub(crate) background: Option<Color>,
    pub(super) order: (f32, u64),
}

impl View {
    /// The world's units are the screen's.
    pub(crate) fn plain(screen: Rect) -> Self {
        Self { to_screen: Affine2::IDENTITY, area: screen, background: None, order: (0.0, 0) }
    }

    /// A camera with no area, no zoom or a NaN has no view.
    pub(super) fn of(camera: &Camera2d, at: Placement2d, rank: u64, screen: Rect) -> Option<Self> {
        let corner = |fraction: Vec2| screen.min + fraction * screen.size();
        let area = Rect::new(corner(camera.viewport.min), corner(camera.viewport.max));
        let (zoom, center) = (Vec2::splat(camera.zoom), area.center());
        let to_screen =
            Affine2::from_scale_angle_translation(zoom, 0.0, center) * invert(at.to_affine())?;
        invert(to_screen)?;
        let area = Rect::new(area.min.max(screen.min), area.max.min(screen.max));
        let view = Self { to_screen, area, background: camera.background, order: (at.depth, rank) };
        area.min.cmplt(area.max).all().then_some(view)
    }

    pub(super) fn visible(&self, margin: f32) -> Rect {
        Rect::new(self.area.min - margin, self.area.max + margin).mapped(self.to_screen.inverse())
    }
}

pub(crate) fn invert(map: Affine2) -> Option<Affine2> {
    map.matrix2.determinant().is_normal().then(|| map.inverse()).filter(Affine2::is_finite)
}
