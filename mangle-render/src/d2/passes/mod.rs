//! Draws the 2D layers through their cameras: into images, at a low resolution, or straight onto the
//! output.

#[cfg(feature = "3d")]
mod lending;
pub(crate) mod quads;
pub(crate) mod scratch;
mod textures;

use mangle_core::prelude::*;

use self::quads::{QuadView, Quads};
use self::scratch::ScratchTargets;
use self::textures::AtlasTextures;
use crate::base::{Color, Rect};
use crate::canvas::Canvas;
use crate::canvas::atlas::AtlasSlot;
use crate::canvas::cameras::{LowResolution, View};
use crate::canvas::draw_list::Layer;
use crate::canvas::quad::ShaderFeatures;
use crate::d2::drawables::Layers;
use crate::gpu::{Framebuffer, Gl, GpuResult, Program, RasterState, TextureUnit, get_or_create};
use crate::shaders::frame::Shading;
use crate::shaders::gpu::Picture;

pub(crate) const COVER_VIEWPORT: &str = include_str!("cover.vert");
const ENLARGE: [&str; 2] = [COVER_VIEWPORT, include_str!("enlarge.frag")];

pub(crate) struct Passes2d {
    pub(crate) textures: AtlasTextures,
    quads: Quads,
    scratch: ScratchTargets,
    /// The frame whose images cameras have drawn. A screenshot draws a frame again, and a camera
    /// that sees its own image would then be a step ahead.
    drawn_frame: Option<u64>,
    /// Compiled by the first frame of pixel art.
    enlarge: Option<Program>,
}

impl Passes2d {
    pub(crate) fn new(gl: Gl<'_>) -> GpuResult<Self> {
        let (textures, scratch) = Default::default();
        Ok(Self { textures, quads: Quads::new(gl)?, scratch, drawn_frame: None, enlarge: None })
    }

    /// Uploads the frame's images, and draws those that cameras make. Returns the number of draw
    /// calls.
    pub(crate) fn prepare(&mut self, gl: Gl<'_>, canvas: &Canvas) -> GpuResult<usize> {
        self.textures.update(gl, &canvas.images)?;
        self.quads.begin_frame(gl, canvas, &self.textures)?;
        let is_new = self.drawn_frame.replace(canvas.cameras.frame) != Some(canvas.cameras.frame);
        if is_new {
            self.scratch.free_unused(gl);
        }
        self.refresh_mipmaps(gl, canvas);
        let mut draw_calls = 0;
        for (view, slot) in canvas.cameras.image_views().iter().filter(|_| is_new) {
            let size = slot.region.size();
            // An image's top row comes first, so the picture is drawn upside down.
            let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, size / 2.0);
            let area = view.area.mapped(flip);
            let [corner, end] = [area.min, area.max].map(|it| it.round().as_ivec2());
            let mut quad_view = QuadView::new(canvas, view, size.as_uvec2(), flip * view.to_screen);
            quad_view.is_low_resolution = canvas.viewport.is_pixel_art;
            draw_calls += self.quads.draw_lights(gl, canvas, &quad_view)?;
            let target =
                self.scratch.bind_cleared(gl, size.as_uvec2(), view.background)?.framebuffer;
            draw_calls += self.quads.draw(gl, canvas, Layer::World, &quad_view, &self.textures)?;
            let picture = Picture {
                target,
                area: (corner, end - corner),
                units: area.size(),
                is_image: true,
            };
            let passes = canvas.shaders.passes(view.passes);
            draw_calls += self.store_image(gl, canvas, passes, &picture, slot)?;
        }
        Ok(draw_calls)
    }

    /// Runs a camera's passes over its picture, and copies the picture into the camera's image.
    /// Returns the number of draw calls.
    fn store_image(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        passes: &[Shading],
        picture: &Picture,
        slot: &AtlasSlot,
    ) -> GpuResult<usize> {
        let draw_calls = self.run_passes(gl, canvas, passes, picture)?;
        let (corner, size) = picture.area;
        self.textures.copy_from_framebuffer(gl, slot, corner, size);
        self.refresh_mipmaps(gl, canvas);
        Ok(draw_calls)
    }

    fn refresh_mipmaps(&mut self, gl: Gl<'_>, canvas: &Canvas) {
        let features = |layer| canvas.draw_list.list(layer).features().0;
        if (features(Layer::World) | features(Layer::Screen)) & ShaderFeatures::MIPMAPPED != 0 {
            self.textures.refresh_mipmaps(gl);
        }
    }

    /// Draws both layers over what `output` holds, which is one colour if `plain` gives that colour.
    /// Returns the number of draw calls.
    pub(crate) fn draw(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        output: Framebuffer,
        mut plain: Option<Color>,
    ) -> GpuResult<usize> {
        let mut draw_calls = 0;
        for view in canvas.cameras.views() {
            let below = plain.take();
            draw_calls += match canvas.low_resolution(view) {
                Some(small) => {
                    self.draw_enlarged(gl, canvas, output, view, small, view.background.or(below))?
                }
                None => self.draw_directly(gl, canvas, output, view, Layer::World)?,
            };
            draw_calls += self.post_process(
                gl,
                canvas,
                canvas.shaders.passes(view.passes),
                output,
                view.area,
            )?;
        }
        let screen = View { layers: Layers::ALL, is_lit: false, ..View::identity(canvas.screen()) };
        draw_calls += self.draw_directly(gl, canvas, output, &screen, Layer::Screen)?;
        let passes = if canvas.has_free_camera() { &[] } else { &canvas.shaders.screen_passes[..] };
        Ok(draw_calls + self.post_process(gl, canvas, passes, output, screen.area)?)
    }

    /// Runs a game's passes over an area of the screen. Returns the number of draw calls.
    pub(crate) fn post_process(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        passes: &[Shading],
        target: Framebuffer,
        area: Rect,
    ) -> GpuResult<usize> {
        let (area, units) = (canvas.viewport.pixel_rect(area), area.size());
        self.run_passes(gl, canvas, passes, &Picture { target, area, units, is_image: false })
    }

    fn run_passes(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        passes: &[Shading],
        picture: &Picture,
    ) -> GpuResult<usize> {
        let Quads { shaders, vertex_array, .. } = &mut self.quads;
        shaders
            .as_mut()
            .map_or(Ok(0), |it| it.run_passes(gl, canvas, passes, picture, vertex_array))
    }

    fn draw_directly(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        output: Framebuffer,
        view: &View,
        layer: Layer,
    ) -> GpuResult<usize> {
        let viewport = canvas.viewport;
        let quad_view =
            QuadView::new(canvas, view, output.size, viewport.to_pixels() * view.to_screen);
        let draw_calls = self.quads.draw_lights(gl, canvas, &quad_view)?;
        output.bind(gl);
        gl.set_scissor(Some(viewport.pixel_rect(view.area)));
        view.background.inspect(|&color| gl.clear_to(color));
        Ok(draw_calls + self.quads.draw(gl, canvas, layer, &quad_view, &self.textures)?)
    }

    /// Draws the world at one pixel a screen unit, and enlarges that picture.
    fn draw_enlarged(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        output: Framebuffer,
        view: &View,
        LowResolution { size, to_pixels, corner }: LowResolution,
        background: Option<Color>,
    ) -> GpuResult<usize> {
        let small =
            QuadView { is_low_resolution: true, ..QuadView::new(canvas, view, size, to_pixels) };
        let mut draw_calls = self.quads.draw_lights(gl, canvas, &small)?;
        let target = self.scratch.bind_cleared(gl, size, background)?;
        draw_calls += self.quads.draw(gl, canvas, Layer::World, &small, &self.textures)?;

        let viewport = canvas.viewport;
        output.bind(gl);
        gl.set_scissor(Some(viewport.pixel_rect(view.area)));
        RasterState::BLEND.apply(gl);
        target.bind_color(gl, TextureUnit::Source);
        let program = get_or_create(&mut self.enlarge, || Program::new(gl, ENLARGE, [], &[]))?;
        program.bind(gl);
        program.set(gl, "corner", viewport.to_pixels().transform_point2(corner).round());
        program.set(gl, "scale", viewport.pixels_per_unit());
        self.quads.vertex_array.draw_quad(gl);
        Ok(draw_calls + 1)
    }
}

#[test]
fn the_shader_that_enlarges_is_valid_glsl() {
    let mut validator = crate::gpu::validator::Validator::default();
    validator.add(ENLARGE, &[]);
    assert_eq!(validator.run(), Ok(()));
}
