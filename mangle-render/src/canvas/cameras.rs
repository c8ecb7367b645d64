//! The frame's 2D cameras, as transforms from the world to the screen.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::atlas::AtlasSlot;
use super::targets::TargetImages;
use crate::base::{Color, Rect, Viewport, invert};
use crate::d2::camera::Camera2d;
use crate::d2::drawables::Layers;
use crate::shaders::frame::Passes;

/// What one camera shows this frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub(crate) to_screen: Affine2,
    /// The part of the screen that the camera draws to.
    pub(crate) area: Rect,
    pub(crate) background: Option<Color>,
    pub(crate) layers: Layers,
    pub(crate) passes: Passes,
    pub(crate) is_lit: bool,
    /// Sorts views back to front: the camera's depth, then its row's `AnyHandle::rank`.
    pub(crate) order: (f32, u64),
}

/// A view's picture at one pixel a screen unit, with those pixels fixed to the world.
#[derive(Clone, Copy)]
pub(crate) struct LowResolution {
    pub(crate) size: UVec2,
    /// From the world to the picture's pixels.
    pub(crate) to_pixels: Affine2,
    /// Where the picture's bottom left corner is on the screen. It moves smoothly with the camera.
    pub(crate) corner: Vec2,
}

impl View {
    /// A view of the whole screen, in which world units are screen units.
    pub(crate) fn identity(screen: Rect) -> Self {
        Self {
            to_screen: Affine2::IDENTITY,
            area: screen,
            background: None,
            layers: Layers::default(),
            is_lit: true,
            passes: Passes::default(),
            order: (0.0, 0),
        }
    }

    /// Returns `None` for a camera with an empty viewport, a zoom of zero or a NaN.
    fn new(camera: &Camera2d, at: Placement2d, rank: u64, screen: Rect) -> Option<Self> {
        let corner = |fraction: Vec2| screen.min + fraction * screen.size();
        let area = Rect::new(corner(camera.viewport.min), corner(camera.viewport.max));
        let (zoom, center) = (Vec2::splat(camera.zoom), area.center());
        let to_screen =
            Affine2::from_scale_angle_translation(zoom, 0.0, center) * invert(at.to_affine())?;
        invert(to_screen)?;
        let area = Rect::new(area.min.max(screen.min), area.max.min(screen.max));
        let view = Self {
            to_screen,
            area,
            background: camera.background,
            layers: camera.layers,
            is_lit: camera.lit,
            passes: Passes::default(),
            order: (at.depth, rank),
        };
        area.min.cmplt(area.max).all().then_some(view)
    }

    pub(super) fn low_resolution(&self) -> LowResolution {
        let origin = self.to_screen.translation;
        let whole = (origin - self.area.min).ceil();
        // One more row and column make room for the part of a pixel by which the picture is moved.
        let size = self.area.size().ceil().as_uvec2() + 1;
        LowResolution {
            size,
            to_pixels: Affine2 { translation: whole, ..self.to_screen },
            corner: origin - whole,
        }
    }

    fn cmp_order(&self, other: &Self) -> std::cmp::Ordering {
        self.order.0.total_cmp(&other.order.0).then(self.order.1.cmp(&other.order.1))
    }

    /// The world-space bounds of the view's area, grown by `margin` screen units.
    pub(super) fn visible(&self, margin: f32) -> Rect {
        Rect::new(self.area.min - margin, self.area.max + margin).mapped(self.to_screen.inverse())
    }
}

pub(crate) struct Cameras {
    /// Back to front, and never empty.
    views: Vec<View>,
    /// This frame's cameras, which replace `views` in `apply_pending`.
    pending: Vec<View>,
    /// The cameras that draw into images, back to front. Each image stands for the screen.
    image_views: Vec<(View, AtlasSlot)>,
    pub(super) target_images: TargetImages,
    /// Counts the frames.
    pub(crate) frame: u64,
    pub(super) any_rotated: bool,
    /// Overrides the game's cameras: see `Canvas::set_free_camera`.
    pub(super) free_camera: Option<(Camera2d, Placement2d)>,
}

impl Default for Cameras {
    fn default() -> Self {
        let views = vec![View::identity(Viewport::default().screen())];
        let (pending, image_views, target_images) = Default::default();
        Self {
            views,
            pending,
            image_views,
            target_images,
            frame: 0,
            any_rotated: false,
            free_camera: None,
        }
    }
}

impl Cameras {
    pub(crate) fn views(&self) -> &[View] {
        &self.views
    }

    pub(crate) fn image_views(&self) -> &[(View, AtlasSlot)] {
        &self.image_views
    }

    pub(crate) fn all_views(&self) -> impl Iterator<Item = &View> {
        self.views.iter().chain(self.image_views.iter().map(|(view, _)| view))
    }

    /// The topmost view at a point of the screen, or the lowest view if none is there.
    pub(super) fn view_at(&self, point: Vec2) -> &View {
        self.views.iter().rfind(|view| view.area.contains(point)).unwrap_or(&self.views[0])
    }

    pub(super) fn begin_frame(&mut self) {
        self.pending.clear();
        self.image_views.clear();
        self.frame += 1;
    }

    pub(super) fn add(
        &mut self,
        camera: &Camera2d,
        at: Placement2d,
        rank: u64,
        passes: Passes,
        screen: Rect,
    ) {
        let Some(view) = View::new(camera, at, rank, screen) else { return };
        let place = self.pending.partition_point(|it| it.cmp_order(&view).is_le());
        self.pending.insert(place, View { passes, ..view });
    }

    pub(super) fn add_for_image(
        &mut self,
        camera: &Camera2d,
        at: Placement2d,
        rank: u64,
        passes: Passes,
        slot: AtlasSlot,
    ) {
        let image = Rect::around(Vec2::ZERO, slot.region.size());
        let Some(view) = View::new(camera, at, rank, image) else { return };
        let place = self.image_views.partition_point(|(it, _)| it.cmp_order(&view).is_le());
        self.image_views.insert(place, (View { passes, ..view }, slot));
    }

    pub(super) fn apply_pending(&mut self, screen: Rect) {
        if let Some((camera, at)) = self.free_camera {
            self.pending.clear();
            self.add(&camera, at, 0, Passes::default(), screen);
        }
        self.views.clear();
        self.views.append(&mut self.pending);
        if self.views.is_empty() {
            self.views.push(View::identity(screen));
        }
        let is_rotated =
            |view: &View| view.to_screen.x_axis.y != 0.0 || view.to_screen.y_axis.x != 0.0;
        let any_rotated = self.all_views().any(is_rotated);
        self.any_rotated = any_rotated;
    }
}
