//! Turns a canvas into draw calls.
#![expect(unsafe_code, reason = "every OpenGL call is unsafe")]

mod program;
mod quads;
mod textures;

use glow::HasContext;
use mangle_core::prelude::*;

use self::program::Programs;
use self::quads::{MAX_QUADS, QuadBuffer};
use self::textures::Textures;
use crate::base::color::Color;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::canvas::Canvas;
use crate::canvas::cameras::View;
use crate::canvas::draw_list::Layer;
use crate::canvas::quad::{Quad, ShaderFeatures};
use crate::renderer::Gl;

/// How far the viewport reaches past the framebuffer. The scissor does the cutting, since software
/// rasterisers are much slower once they must clip a triangle.
const GUARD_BAND: i32 = 256;

pub(crate) struct Replay {
    programs: Programs,
    /// By layer, so that filling one needn't wait for the GPU to finish with the other.
    buffers: [QuadBuffer; 2],
    pub(crate) textures: Textures,
    #[cfg(feature = "3d")]
    pub(crate) space: crate::d3::passes::Space,
    largest_viewport: IVec2,
    viewport: Rect,
}

impl Replay {
    pub(crate) fn new(gl: Gl<'_>) -> Result<Self, Error> {
        let buffers = [QuadBuffer::new(gl)?, QuadBuffer::new(gl)?];
        let mut largest_viewport = IVec2::ZERO;
        // SAFETY: the context is current, and this parameter is two numbers.
        unsafe { gl.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, largest_viewport.as_mut()) };
        let (programs, textures, viewport) = Default::default();
        Ok(Self {
            programs,
            buffers,
            textures,
            #[cfg(feature = "3d")]
            space: Default::default(),
            largest_viewport,
            viewport,
        })
    }

    /// Draws a sorted canvas on the bound framebuffer, and says how many calls that took.
    pub(crate) fn frame(&mut self, gl: Gl<'_>, canvas: &Canvas) -> Result<usize, Error> {
        self.textures.update(gl, canvas.images.atlas())?;
        let (pixels, screen) = (canvas.viewport.framebuffer_size().as_ivec2(), canvas.screen());
        let guard = ((self.largest_viewport - pixels).min_element() / 2).clamp(0, GUARD_BAND);
        self.viewport = Rect::new(Vec2::splat(-guard as f32), (pixels + guard).as_vec2());
        // SAFETY: the context is current.
        unsafe { gl.disable(glow::DITHER) };
        if clip(gl, canvas, screen) {
            // SAFETY: the context is current.
            unsafe { gl.disable(glow::SCISSOR_TEST) };
            fill(gl, Color::BLACK);
            clip(gl, canvas, screen);
        }
        fill(gl, canvas.background());
        #[cfg(feature = "3d")]
        let space = self.space.frame(gl, canvas)?;
        #[cfg(not(feature = "3d"))]
        let space = 0;
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe {
            gl.viewport(-guard, -guard, pixels.x + 2 * guard, pixels.y + 2 * guard);
            gl.enable(glow::BLEND);
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
        }
        let world = self.layer(gl, canvas, Layer::World, canvas.cameras.views())?;
        Ok(space + world + self.layer(gl, canvas, Layer::Screen, &[View::identity(screen)])?)
    }

    fn layer(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        layer: Layer,
        views: &[View],
    ) -> Result<usize, Error> {
        let (list, buffer) = (canvas.draw_list.list(layer), &mut self.buffers[layer as usize]);
        let (mut calls, mut held) = (0, None);
        for view in views {
            clip(gl, canvas, view.area);
            view.background.inspect(|&color| fill(gl, color));
            for (chunk, quads) in list.quads().chunks(MAX_QUADS).enumerate() {
                if held.replace(chunk) != Some(chunk) {
                    buffer.fill(gl, quads)?;
                }
                let program = self.programs.activate(gl, list.features())?;
                program.set_view(gl, canvas.viewport.to_pixels() * view.to_screen, self.viewport);
                let mut start = 0;
                while start < quads.len() {
                    let (texture, len) = run_of_one_texture(&quads[start..], list.features());
                    if let Some(size) = self.textures.bind(gl, texture) {
                        program.set_run(gl, &(start..start + len), size);
                        buffer.draw(gl, len);
                    }
                    (start, calls) = (start + len, calls + 1);
                }
            }
        }
        Ok(calls)
    }
}

/// The texture of the first quads, and how many they are.
fn run_of_one_texture(quads: &[Quad], uses: ShaderFeatures) -> (u16, usize) {
    if uses.0 & ShaderFeatures::OWN_TEXTURE == 0 {
        return (0, quads.len());
    }
    let first = quads.iter().find_map(|quad| quad.paint.texture()).unwrap_or(0);
    let differs = |quad: &Quad| quad.paint.texture().is_some_and(|texture| texture != first);
    (first, quads.iter().position(differs).unwrap_or(quads.len()))
}

/// The bottom left corner and the size of a part of the screen, in whole pixels.
pub(crate) fn pixels_of(canvas: &Canvas, area: Rect) -> (IVec2, IVec2) {
    let corner = |point| canvas.viewport.to_pixels().transform_point2(point).round().as_ivec2();
    (corner(area.min), corner(area.max) - corner(area.min))
}

/// Confines drawing to part of the screen, and says whether that is less than the framebuffer.
fn clip(gl: Gl<'_>, canvas: &Canvas, area: Rect) -> bool {
    let (min, size) = pixels_of(canvas, area);
    // SAFETY: the context is current.
    unsafe {
        gl.enable(glow::SCISSOR_TEST);
        gl.scissor(min.x, min.y, size.x, size.y);
    }
    (min, size) != (IVec2::ZERO, canvas.viewport.framebuffer_size().as_ivec2())
}

fn fill(gl: Gl<'_>, color: Color) {
    // SAFETY: the context is current.
    unsafe {
        gl.clear_color(color.r, color.g, color.b, 1.0);
        gl.clear(glow::COLOR_BUFFER_BIT);
    }
}
