//! What a frame shows, as data.

pub(crate) mod atlas;
pub(crate) mod cameras;
mod free_camera;
mod hit_test;
pub(crate) mod image_cache;
pub(crate) mod painter;
pub(crate) mod picking;
pub(crate) mod plugin;
pub(crate) mod quad;
pub(crate) mod quad_list;

use std::any::TypeId;
use std::time::Duration;

use mangle_assets::{Asset, Assets};
use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use self::cameras::{Fit, View};
use self::image_cache::{Picture, Pictures};
use self::picking::Picking;
use self::quad::{Corners, Paint, Quad};
use self::quad_list::DrawList;
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::base::image::Image;
use crate::d2::camera::Camera2d;
use crate::d2::drawables::Draw;
use crate::d2::drawables::visibility::Heirs;

/// What this frame shows. It is emptied in each frame's `First` stage, and replayed to OpenGL after
/// the frame.
///
/// A field that [can be drawn](Draw) is put here by the plugin. Any system or receiver can add
/// more, through `#[extra] canvas: &mut Canvas`.
///
/// There are two layers. The *world* is seen through the [cameras](Camera2d). The *screen* lies over
/// it, and is [`size`](Self::size) units large. In both, x grows to the right and y upwards, and the
/// screen's origin is its centre. With no camera, the two line up.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[system(stage = Render)]
/// fn draw_sun(#[extra] canvas: &mut Canvas) {
///     let corner = canvas.screen().point(Anchor::TOP_RIGHT);
///     canvas.draw_on_screen(Circle::new(90.0, Color::hex(0xffd040)), corner);
/// }
/// # #[derive(Schema)] #[mangle(systems(draw_sun), plugins(RenderPlugin))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// # registry.process(0.0).unwrap();
/// # assert_eq!(registry.extra_of::<Canvas>().unwrap().quad_count(), 1);
/// ```
#[derive(Mangle)]
#[mangle(leaf, transient)]
pub struct Canvas {
    pub(crate) fit: Fit,
    background: Color,
    /// By [`Layer`].
    pub(crate) lists: [DrawList; 2],
    /// Back to front, and never empty.
    pub(crate) views: Vec<View>,
    next_views: Vec<View>,
    has_turned_view: bool,
    free_camera: Option<(Camera2d, Placement2d)>,
    is_screen_hidden: bool,
    pub(crate) picking: Picking,
    pub(crate) assets: Assets,
    pub(crate) pictures: Pictures,
    pub(crate) glyphs: crate::d2::text::Glyphs,
    #[cfg(feature = "3d")]
    pub(crate) space: crate::d3::frame::Frame3d,
    pub(crate) stats: FrameStats,
    pub(crate) painters: Vec<crate::canvas::painter::GlPainter>,
    /// Whether the renderer should ask the driver how long frames take.
    pub(crate) times_gpu: bool,
    /// Whether an app has set up the registry that it is in.
    pub(crate) is_adopted: bool,
    /// The types and fields that have been reported as having no transform.
    pub(crate) unplaced: Vec<(&'static str, &'static str)>,
    pub(crate) heirs: Heirs,
    /// Where the next quad goes, and its place among those of its depth.
    layer: Layer,
    tie: u64,
    /// The kind of field that was last collected, and what its rows' ranks are added to.
    collecting: (TypeId, u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    World,
    Screen,
}

/// What it took to draw the last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameStats {
    /// How many quads there were, after culling.
    pub quads: usize,
    /// How many meshes the 3D cameras saw, after culling. Shadows don't count.
    pub meshes: usize,
    /// How many triangles those have.
    pub triangles: usize,
    /// How many geometries and images were sent to OpenGL for 3D.
    pub uploads: usize,
    /// How many calls to OpenGL drew it all.
    pub draw_calls: usize,
    /// How many textures OpenGL holds for images and glyphs.
    pub textures: usize,
    /// How long the GPU took over a recent frame. It is measured only while the overlay is shown,
    /// and not on OpenGL ES.
    pub gpu_time: Option<Duration>,
}

/// One more than the greatest `AnyHandle::rank`.
const RANKS: u64 = 1 << 43;

const NOT_COLLECTING: (TypeId, u64) = (TypeId::of::<()>(), 0);

/// How many pixels a smoothed edge may reach past its quad.
const FRINGE: f32 = 2.0;

impl Default for Canvas {
    fn default() -> Self {
        let fit = Fit::whole(Self::DEFAULT_SIZE);
        Self {
            fit,
            background: Color::BLACK,
            lists: Default::default(),
            views: vec![View::plain(fit.screen())],
            next_views: Vec::new(),
            has_turned_view: false,
            free_camera: None,
            is_screen_hidden: false,
            picking: Picking::default(),
            assets: Assets::default(),
            pictures: Pictures::default(),
            glyphs: Default::default(),
            #[cfg(feature = "3d")]
            space: Default::default(),
            stats: FrameStats::default(),
            painters: Vec::new(),
            times_gpu: false,
            is_adopted: false,
            unplaced: Vec::new(),
            heirs: Heirs::default(),
            layer: Layer::World,
            tie: 0,
            collecting: NOT_COLLECTING,
        }
    }
}

impl Canvas {
    pub(crate) const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

    /// Adds something to the world for this frame, at a position, a transform or a placement.
    ///
    /// Greater depths cover lesser ones, and at one depth later calls cover earlier ones. Inside a
    /// [`Draw`], it goes to the layer that that is drawn on.
    #[inline]
    pub fn draw(&mut self, what: impl Draw, at: impl Into<Placement2d>) {
        self.pictures.refresh(&self.assets);
        what.draw(self, at.into());
    }

    /// Like [`draw`](Self::draw), on the screen: over the whole world, and wherever the cameras are.
    #[inline]
    pub fn draw_on_screen(&mut self, what: impl Draw, at: impl Into<Placement2d>) {
        let outer = std::mem::replace(&mut self.layer, Layer::Screen);
        self.draw(what, at);
        self.layer = outer;
    }

    /// The screen's width and height.
    pub fn size(&self) -> Vec2 {
        self.fit.size
    }

    /// The screen, in its own units.
    pub fn screen(&self) -> Rect {
        self.fit.screen()
    }

    /// The colour behind everything; black at first.
    pub fn background(&self) -> Color {
        self.background
    }

    /// Sets the colour behind everything, for this frame and later ones. Its alpha is ignored.
    pub fn set_background(&mut self, color: Color) {
        self.background = color;
    }

    /// Bounds around all that the cameras see. Inside a [`Draw`] on the screen, it is the screen.
    ///
    /// Cameras are read as the `Render` stage begins. Before that, this and the conversions below
    /// answer for the last frame, which is the one the player is looking at.
    pub fn visible(&self) -> Rect {
        self.visible_each().reduce(Rect::union).unwrap_or_default()
    }

    /// Like [`visible`](Self::visible), for each camera by itself.
    pub(crate) fn visible_each(&self) -> impl Iterator<Item = Rect> {
        let margin = FRINGE / self.fit.pixels_per_unit();
        let screen = (self.layer == Layer::Screen).then(|| View::plain(self.screen()));
        let cameras = self.views.iter().copied().filter(move |_| screen.is_none());
        cameras.chain(screen).map(move |view| view.visible(margin))
    }

    /// The point of the world that shows at a point of the screen, through the topmost camera there.
    /// Where there is none, the lowest camera answers.
    pub fn screen_to_world(&self, point: Vec2) -> Vec2 {
        self.view_at(point).to_screen.inverse().transform_point2(point)
    }

    fn view_at(&self, point: Vec2) -> &View {
        self.views.iter().rfind(|view| view.area.contains(point)).unwrap_or(&self.views[0])
    }

    /// Where the lowest camera shows a point of the world.
    pub fn world_to_screen(&self, point: Vec2) -> Vec2 {
        self.views[0].to_screen.transform_point2(point)
    }

    /// How many quads this frame has so far: one for each sprite, shape, glyph and tile that may be
    /// seen.
    pub fn quad_count(&self) -> usize {
        self.lists.iter().map(|list| list.quads().len()).sum()
    }

    /// What it took to draw the last frame.
    pub fn stats(&self) -> FrameStats {
        self.stats
    }

    /// From the current layer to the framebuffer, through the camera that magnifies most.
    pub(crate) fn to_pixels(&self) -> Affine2 {
        let area = |view: &&View| view.to_screen.matrix2.determinant().abs();
        let closest = self.views.iter().max_by(|a, b| area(a).total_cmp(&area(b)));
        let view = closest.filter(|_| self.layer == Layer::World);
        self.fit.to_pixels() * view.map_or(Affine2::IDENTITY, |view| view.to_screen)
    }

    /// Whether something at this place has its edges along the rows and columns of pixels.
    #[inline]
    pub(crate) fn is_upright(&self, at: &Placement2d) -> bool {
        let is_seen_turned = self.has_turned_view && self.layer == Layer::World;
        at.x_axis.y == 0.0 && at.y_axis.x == 0.0 && !is_seen_turned
    }

    #[inline(always)]
    pub(crate) fn picture(&mut self, image: &Asset<Image>) -> Picture {
        self.pictures.get(image, &self.assets)
    }

    /// Adds a quad to the current layer, unless it can't be seen or isn't finite.
    #[inline(always)]
    pub(crate) fn push(&mut self, corners: Corners, paint: Paint, depth: f32) {
        self.lists[self.layer as usize].push(Quad { corners, paint }, depth, self.tie);
    }

    /// Draws a field of a row. At one depth, the fields of one kind are ordered by their rows'
    /// ranks, which don't change when another row is dropped.
    #[inline(always)]
    pub(crate) fn collect<D: Draw + 'static>(
        &mut self,
        what: &D,
        at: Placement2d,
        layer: Layer,
        row: AnyHandle,
        is_noted: bool,
    ) {
        if self.collecting.0 != TypeId::of::<D>() {
            self.collecting = (TypeId::of::<D>(), (self.tie + RANKS).min(u64::MAX / 2));
        }
        (self.layer, self.tie) = (layer, self.collecting.1 + row.rank());
        if is_noted {
            self.draw_noted(what, at, row)
        } else {
            what.draw(self, at)
        }
        (self.layer, self.tie) = (Layer::World, self.collecting.1 + RANKS);
    }

    pub(crate) fn begin_frame(&mut self) {
        self.lists.iter_mut().for_each(DrawList::clear);
        self.painters.clear();
        self.cull_screen_if_hidden();
        self.picking.begin_frame();
        self.next_views.clear();
        (self.layer, self.tie, self.collecting) = (Layer::World, 0, NOT_COLLECTING);
        self.pictures.refresh(&self.assets);
        self.pictures.atlas.begin_frame();
        #[cfg(feature = "3d")]
        self.space.begin();
    }

    pub(crate) fn add_camera(&mut self, camera: &Camera2d, at: Placement2d, row: AnyHandle) {
        self.next_views.extend(View::of(camera, at, row.rank(), self.screen()));
    }

    /// Looks through the cameras that were added. From here on, what they can't see is left out.
    pub(crate) fn settle_cameras(&mut self) {
        self.views.clear();
        if let Some((camera, at)) = &self.free_camera {
            self.next_views.clear();
            self.next_views.extend(View::of(camera, *at, 0, self.screen()));
        }
        self.views.append(&mut self.next_views);
        self.views.sort_by(|a, b| a.order.0.total_cmp(&b.order.0).then(a.order.1.cmp(&b.order.1)));
        if self.views.is_empty() {
            self.views.push(View::plain(self.screen()));
        }
        self.pictures.refresh(&self.assets);
        let is_turned =
            |view: &View| view.to_screen.x_axis.y != 0.0 || view.to_screen.y_axis.x != 0.0;
        self.has_turned_view = self.views.iter().any(is_turned);
        for layer in [Layer::Screen, Layer::World] {
            self.layer = layer;
            let visible = self.visible();
            self.lists[layer as usize].cull_to(visible);
        }
        self.cull_screen_if_hidden();
    }

    fn cull_screen_if_hidden(&mut self) {
        if self.is_screen_hidden {
            self.lists[Layer::Screen as usize].cull_to(Rect::new(Vec2::MAX, Vec2::MIN));
        }
    }

    /// Lets the rest of this frame's quads on the screen, even if that is hidden.
    pub(crate) fn uncover_screen(&mut self) {
        let screen = View::plain(self.screen()).visible(FRINGE / self.fit.pixels_per_unit());
        self.lists[Layer::Screen as usize].cull_to(screen);
    }

    pub(crate) fn sort(&mut self) {
        self.lists.iter_mut().for_each(DrawList::sort);
        self.picking.finish();
    }
}

impl std::fmt::Debug for Canvas {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut canvas = formatter.debug_struct("Canvas");
        canvas.field("size", &self.size()).field("quads", &self.quad_count());
        canvas.finish_non_exhaustive()
    }
}
