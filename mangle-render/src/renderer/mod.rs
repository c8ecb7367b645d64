//! Draws a canvas by running the passes in order: cameras' images, background, 3D, 2D world, 2D screen, painters.

#[cfg(debug_assertions)]
mod banner;
mod painters;

use mangle_core::prelude::IVec2;

use self::painters::Painters;
use crate::base::{Color, Image};
use crate::canvas::{Canvas, FrameStats};
use crate::d2::passes::Passes2d;
#[cfg(feature = "3d")]
use crate::d3::passes::Passes3d;
use crate::gpu::{Format, Framebuffer, Gl, GpuResult, GpuTimer, RenderTarget, get_or_create};

/// The GPU objects of one context. Every method must be given that context.
#[derive(Default)]
pub(crate) struct Renderer {
    /// Created by the first frame that is drawn off screen.
    offscreen: Option<RenderTarget>,
    passes: Passes,
    timer: GpuTimer,
    pub(crate) painters: Painters,
    #[cfg(debug_assertions)]
    pub(crate) banner: banner::Banner,
}

impl Renderer {
    pub(crate) fn draw_offscreen(&mut self, gl: Gl<'_>, canvas: &mut Canvas) -> GpuResult {
        let size = canvas.viewport.framebuffer_size;
        if let Some(wrong_size) = self.offscreen.take_if(|target| target.size() != size) {
            wrong_size.delete(gl);
        }
        let create = || RenderTarget::new(gl, size, Format::RGBA8, false);
        let output = get_or_create(&mut self.offscreen, create)?.framebuffer;
        self.draw(gl, canvas, output)
    }

    /// Draws off screen, and reads the pixels back.
    pub(crate) fn capture(&mut self, gl: Gl<'_>, canvas: &mut Canvas) -> GpuResult<Image> {
        self.draw_offscreen(gl, canvas)?;
        self.offscreen.as_ref().expect("drawing off screen creates the target").read(gl)
    }

    pub(crate) fn draw(
        &mut self,
        gl: Gl<'_>,
        canvas: &mut Canvas,
        output: Framebuffer,
    ) -> GpuResult {
        // A painter that panicked may have left `UNPACK_ROW_LENGTH` set, which would make a texture
        // upload read past its buffer.
        gl.reset_state(output);
        canvas.sort();
        #[cfg(feature = "3d")]
        canvas.frame_3d.finish();
        let mut run = || self.passes.run(gl, canvas, output);
        canvas.renderer.stats =
            if canvas.renderer.times_gpu { self.timer.time(gl, run) } else { run() }?;
        canvas.renderer.stats.gpu_time = self.timer.latest.filter(|_| canvas.renderer.times_gpu);
        self.painters.paint(gl, canvas, output)?;
        #[cfg(debug_assertions)]
        self.banner.draw(gl, output)?;
        gl.flush();
        // In a browser, asking for errors waits for the GPU's process. Its console shows them.
        if cfg!(target_family = "wasm") { Ok(()) } else { gl.check() }
    }
}

#[derive(Default)]
struct Passes {
    /// Created by the first frame.
    quads: Option<Passes2d>,
    /// Created by the first frame that has a 3D camera.
    #[cfg(feature = "3d")]
    meshes: Option<Passes3d>,
}

impl Passes {
    fn run(&mut self, gl: Gl<'_>, canvas: &Canvas, output: Framebuffer) -> GpuResult<FrameStats> {
        let viewport = canvas.viewport;
        let quad_pass = get_or_create(&mut self.quads, || Passes2d::new(gl))?;
        let draw_calls = quad_pass.prepare(gl, canvas)?;
        let (quads, textures) = (canvas.quad_count(), quad_pass.textures.by_key.len());
        let mut stats = FrameStats { quads, textures, draw_calls, ..FrameStats::default() };

        output.bind(gl);
        let screen = viewport.pixel_rect(viewport.screen());
        if screen != (IVec2::ZERO, output.size.as_ivec2()) {
            // Clears the letterbox bars around a screen that doesn't fill the framebuffer.
            gl.clear_to(Color::BLACK);
        }
        gl.set_scissor(Some(screen));
        gl.clear_to(canvas.background());

        #[cfg(feature = "3d")]
        if self.meshes.is_some() || canvas.frame_3d.all_views().next().is_some() {
            let meshes = get_or_create(&mut self.meshes, || Passes3d::new(gl))?;
            meshes.draw(gl, canvas, output, &mut stats, quad_pass)?;
        }

        #[cfg(feature = "3d")]
        let is_plain = canvas.frame_3d.views.is_empty();
        #[cfg(not(feature = "3d"))]
        let is_plain = true;
        stats.draw_calls +=
            quad_pass.draw(gl, canvas, output, is_plain.then(|| canvas.background()))?;
        Ok(stats)
    }
}
