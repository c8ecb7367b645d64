//! [`Canvas`], which holds a frame's draw commands, and the parts that it is made of.

pub(crate) mod atlas;
pub(crate) mod cameras;
pub(crate) mod draw_list;
mod draw_order;
mod hit_test;
pub(crate) mod image_cache;
pub(crate) mod painter;
pub(crate) mod picking;
pub(crate) mod plugin;
mod pushing;
pub(crate) mod quad;
pub(crate) mod quad_list;
pub(crate) mod quad_state;
mod radix_sort;
pub(crate) mod targets;
mod warnings;

/// The items that both the crate root and its prelude export.
pub(crate) mod prelude {
    pub use mangle_render_derive::{PostProcess, Shader};

    pub use super::targets::CameraTarget;
    pub use crate::d2::drawables::{ClipRect, Flash, Layers};
    pub use crate::d2::lights::occluder::Occluder;
    pub use crate::d2::lights::{AmbientLight2d, Light2d, NormalMap, Unlit};
    pub use crate::shaders::{PostProcess, Shader, WholeScreen};
}

use std::fmt::{self, Display};
use std::time::Duration;

use mangle_assets::Assets;
use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use self::cameras::Cameras;
use self::draw_list::{DrawList, Layer};
use self::image_cache::ImageCache;
use self::painter::GlPainter;
use self::picking::{Footprint, Picking};
use self::quad_state::DrawState;
use self::warnings::Warnings;
use crate::base::{Color, Rect, Viewport};
use crate::d2::camera::Camera2d;
use crate::d2::drawables::visibility::InheritedVisibility;
use crate::d2::drawables::{Draw, clip_rect};
use crate::d2::lights::Lighting;
use crate::d2::text::{Text, TextCache};
use crate::shaders::Shader;
use crate::shaders::frame::Shaders;

/// This frame's draw commands. The canvas is cleared in each frame's `First` stage, and drawn with
/// OpenGL after the frame.
///
/// The plugin draws each [drawable](Draw) field here. Any system or receiver can draw more, through
/// `#[extra] canvas: &mut Canvas`.
///
/// There are two layers. The *world* is seen through the [cameras](Camera2d). The *screen* lies
/// over the world, and is [`size`](Self::size) units large. In both, x grows to the right and y
/// upwards, and the screen's origin is its centre. With no camera, world and screen coordinates are
/// equal.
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
#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
pub struct Canvas {
    pub(crate) viewport: Viewport,
    pub(crate) cameras: Cameras,
    pub(crate) draw_list: DrawList,
    pub(crate) visibility: InheritedVisibility,
    pub(crate) picking: Picking,
    pub(crate) assets: Assets,
    pub(crate) images: ImageCache,
    pub(crate) text: TextCache,
    pub(crate) shaders: Shaders,
    pub(crate) lighting: Lighting,
    /// Scratch space for drawing a tilemap.
    pub(crate) sorted_cells: Vec<IVec2>,
    #[cfg(feature = "3d")]
    pub(crate) frame_3d: crate::d3::frame::Frame3d,
    pub(crate) warnings: Warnings,
    pub(crate) renderer: RendererState,
    /// `None` until the game sets a colour.
    background: Option<Color>,
}

/// What the game and the renderer tell each other, besides the draw commands.
#[derive(Default)]
pub(crate) struct RendererState {
    /// Whether an app has set up the registry that holds this canvas.
    pub(crate) is_configured: bool,
    /// Whether the renderer should ask the driver how long frames take.
    pub(crate) times_gpu: bool,
    pub(crate) painters: Vec<GlPainter>,
    pub(crate) stats: FrameStats,
}

/// Statistics of the last frame drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameStats {
    /// How many quads there were, after culling.
    pub quads: usize,
    /// How many meshes the 3D cameras saw, after culling. Shadows don't count.
    pub meshes: usize,
    /// How many triangles the visible meshes have.
    pub triangles: usize,
    /// How many geometries and images were sent to OpenGL for 3D.
    pub uploads: usize,
    /// How many OpenGL draw calls were made.
    pub draw_calls: usize,
    /// How many textures OpenGL holds for images and glyphs.
    pub textures: usize,
    /// The GPU time of a recent frame. Measured only while the overlay is shown, and never on
    /// OpenGL ES.
    pub gpu_time: Option<Duration>,
}

impl Canvas {
    /// Adds something to the world for this frame, at a position, a transform or a placement.
    ///
    /// Greater depths cover lesser ones, and at equal depth later calls cover earlier ones. Inside
    /// [`Draw::draw`], this draws to the same layer as the enclosing drawable.
    #[inline]
    pub fn draw(&mut self, what: impl Draw, at: impl Into<Placement2d>) {
        self.images.refresh(&self.assets);
        what.draw(self, at.into());
    }

    /// Like [`draw`](Self::draw), but on the screen layer: over the world, and unaffected by
    /// cameras.
    #[inline]
    pub fn draw_on_screen(&mut self, what: impl Draw, at: impl Into<Placement2d>) {
        let outer = std::mem::replace(&mut self.draw_list.layer, Layer::Screen);
        self.draw(what, at);
        self.draw_list.layer = outer;
    }

    /// Calls `draw`, and cuts off what it draws outside `area`, which is in the coordinates of that
    /// drawing. Until `draw` returns, `area` replaces any other clip.
    ///
    /// ```
    /// use mangle_core::prelude::*;
    /// use mangle_render::prelude::*;
    ///
    /// fn draw_half_moon(canvas: &mut Canvas) {
    ///     let right = Rect::new(vec2(0.0, -50.0), vec2(50.0, 50.0));
    ///     canvas.clipped(right, |canvas| canvas.draw(Circle::new(40.0, Color::WHITE), Vec2::ZERO));
    /// }
    /// ```
    pub fn clipped(&mut self, area: Rect, draw: impl FnOnce(&mut Self)) {
        let clip = Some(clip_rect::square_of(area, Affine2::IDENTITY));
        self.with_state(DrawState { clip, ..self.draw_list.state.unwrap_or_default() }, draw);
    }

    /// Calls `draw`, and draws what it draws with a material. While the shader or one of its images
    /// is loading, `draw` isn't called.
    pub fn shaded(&mut self, material: &dyn Shader, draw: impl FnOnce(&mut Self)) {
        self.images.refresh(&self.assets);
        if let Some(shading) = material.record(self).0 {
            #[cfg(feature = "3d")]
            let first_mesh = self.mesh_count();
            self.with_state(
                DrawState { shading, ..self.draw_list.state.unwrap_or_default() },
                draw,
            );
            #[cfg(feature = "3d")]
            self.shade_meshes(first_mesh, shading, Default::default());
        }
    }

    /// What is wrong with the shaders that have been drawn with, each starting with its file. The
    /// driver's errors are known once a frame has been drawn. All of these have been logged.
    pub fn shader_errors(&self) -> Vec<String> {
        self.shaders.errors()
    }

    /// The screen's width and height.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.viewport.screen_size
    }

    /// The screen's rectangle, in screen units.
    pub fn screen(&self) -> Rect {
        self.viewport.screen()
    }

    /// The background colour; black by default.
    pub fn background(&self) -> Color {
        self.background.unwrap_or(Color::BLACK)
    }

    /// Sets the background colour for this frame and later ones. Its alpha is ignored.
    pub fn set_background(&mut self, color: Color) {
        self.background = Some(color);
    }

    /// The world-space bounds of all that the cameras see. Inside a [`Draw`] on the screen layer,
    /// the bounds of the screen.
    ///
    /// Cameras are read as the `Render` stage begins. Until then, this method and the conversions
    /// below use the last frame's cameras, which match the picture that the player sees.
    pub fn visible(&self) -> Rect {
        self.visible_each().reduce(Rect::union).unwrap_or_default()
    }

    /// Converts a screen point to the world, through the topmost camera at that point, or through
    /// the lowest camera if none covers the point.
    pub fn screen_to_world(&self, point: Vec2) -> Vec2 {
        self.cameras.view_at(point).to_screen.inverse().transform_point2(point)
    }

    /// Converts a world point to the screen, through the lowest camera.
    pub fn world_to_screen(&self, point: Vec2) -> Vec2 {
        self.cameras.views()[0].to_screen.transform_point2(point)
    }

    /// How many quads this frame has so far: one for each sprite, shape, glyph and tile that wasn't
    /// culled.
    pub fn quad_count(&self) -> usize {
        let count = |layer| self.draw_list.list(layer).len();
        count(Layer::World) + count(Layer::Screen)
    }

    /// Statistics of the last frame drawn.
    pub fn stats(&self) -> FrameStats {
        self.renderer.stats
    }

    /// The size of a text's box before any transform: the width of the longest line, and the height
    /// of all lines. Accents and italics may extend a little outside.
    ///
    /// An empty text is one line high. While its font is loading, a text has no size.
    ///
    /// ```
    /// use mangle_render::prelude::*;
    ///
    /// let (canvas, text) = (Canvas::default(), Text::new("Mind the gap"));
    /// let line = canvas.measure(&text);
    /// assert_eq!(canvas.measure(&text.with_wrap(line.x - 1.0)).y, line.y * 2.0);
    /// ```
    pub fn measure(&self, text: &Text<impl Display>) -> Vec2 {
        self.text.measure(&text.erased(), &self.assets)
    }

    /// Overrides the game's 2D cameras with this camera, from the next `Render` stage on. No row is
    /// changed, and the game needs no camera of its own. `None` ends the override.
    ///
    /// ```
    /// use mangle_core::prelude::*;
    /// use mangle_render::prelude::*;
    ///
    /// # #[derive(Schema)] #[mangle(plugins(RenderPlugin))] struct Game;
    /// # let mut registry = Registry::<Game>::default();
    /// let photo_mode = (Camera2d::default().with_zoom(2.0), vec2(500.0, 0.0).into());
    /// let canvas = registry.extra_of_mut::<Canvas>().unwrap();
    /// canvas.set_free_camera(Some(photo_mode));
    /// canvas.set_screen_visible(false);
    /// registry.process(0.0)?;
    /// let canvas = registry.extra_of::<Canvas>().unwrap();
    /// assert_eq!(canvas.world_to_screen(vec2(510.0, 0.0)), vec2(20.0, 0.0));
    /// # Ok::<(), mangle_core::Error>(())
    /// ```
    pub fn set_free_camera(&mut self, camera: Option<(Camera2d, Placement2d)>) {
        self.cameras.free_camera = camera;
    }

    /// Like [`set_free_camera`](Self::set_free_camera), for the game's 3D cameras. An
    /// [`OrbitCamera`](crate::OrbitCamera) ignores the mouse during the override.
    #[cfg(feature = "3d")]
    pub fn set_free_camera_3d(
        &mut self,
        camera: Option<(crate::d3::camera::Camera3d, mangle_transform::Placement3d)>,
    ) {
        self.frame_3d.free_camera = camera;
    }

    /// Shows or hides the screen layer, from the next frame on. The [`Overlay`](crate::Overlay) is
    /// not affected.
    pub fn set_screen_visible(&mut self, visible: bool) {
        self.draw_list.is_screen_hidden = !visible;
    }

    /// Turns 2D picking on or off, from the next frame on. While picking is off, as it is by
    /// default, [`rows_at`](Self::rows_at) and [`footprints`](Self::footprints) find nothing.
    ///
    /// ```
    /// use mangle_core::prelude::*;
    /// use mangle_render::prelude::*;
    ///
    /// #[derive(Mangle)] struct Coin(Transform2d, Circle);
    /// # #[derive(Schema)] #[mangle(types(Coin), plugins(RenderPlugin))] struct Game;
    /// # let mut registry = Registry::<Game>::default();
    /// let coin = registry.add(Coin(Transform2d::IDENTITY, Circle::new(20.0, Color::YELLOW)));
    /// registry.extra_of_mut::<Canvas>().unwrap().set_pickable(true);
    /// registry.process(0.0)?;
    /// let canvas = registry.extra_of::<Canvas>().unwrap();
    /// assert_eq!(canvas.rows_at(vec2(15.0, 0.0)), [AnyHandle::from(coin)]);
    /// assert_eq!(canvas.bounds(coin).unwrap().size(), vec2(40.0, 40.0));
    /// # Ok::<(), mangle_core::Error>(())
    /// ```
    pub fn set_pickable(&mut self, is_pickable: bool) {
        self.picking.is_enabled = is_pickable;
    }

    /// While picking is on, makes a row count as having drawn all of an area of the screen layer, at
    /// a depth. This is for a plugin that draws rows by itself.
    pub fn mark_on_screen(&mut self, row: AnyHandle, area: Rect, depth: f32) {
        if self.picking.is_enabled && !self.draw_list.is_screen_hidden {
            self.picking.add_on_screen(row, area, depth);
        }
    }

    /// The rows that drew at a point of the screen in the last finished frame, topmost first.
    ///
    /// An image's transparent pixels, the inside of an outlined shape and a map's empty cells are
    /// not hits. A text's whole box is. Shapes are grown by two screen units, so that a thin line
    /// can be hit.
    pub fn rows_at(&self, point: Vec2) -> Vec<AnyHandle> {
        self.picking.rows_at(point, self.cameras.view_at(point), &self.images.atlas)
    }

    /// Where each field was drawn in the last finished frame, whether or not a camera saw it.
    pub fn footprints(&self) -> impl Iterator<Item = Footprint> {
        self.picking.footprints().iter().copied()
    }

    /// The rectangle around all the [`footprints`](Self::footprints) that a row has in the world.
    pub fn bounds(&self, row: impl Into<AnyHandle>) -> Option<Rect> {
        let row = row.into();
        let own = self.footprints().filter(|it| it.row == row && !it.is_on_screen);
        own.flat_map(|it| it.corners).map(|corner| Rect::new(corner, corner)).reduce(Rect::union)
    }
}

impl fmt::Debug for Canvas {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut canvas = formatter.debug_struct("Canvas");
        canvas.field("size", &self.size()).field("quads", &self.quad_count());
        canvas.finish_non_exhaustive()
    }
}
