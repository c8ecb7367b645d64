//! Replays a frame's 3D. For each camera: the shadow maps, the scene in linear light, and from that
//! the camera's part of the screen.

mod draw_context;
mod images;
mod post_process;
mod programs;
mod shadows;
mod targets;
mod uniforms;
mod uploads;
mod water;

use mangle_core::prelude::*;

use self::draw_context::{Painter, Pass};
use self::post_process::Outlet;
use self::shadows::ShadowMaps;
use self::targets::{Stage, Stages};
use self::uniforms::{EyeBlock, LightsBlock};
use super::frame::{Frame3d, View3d};
use crate::base::error::Error;
use crate::canvas::Canvas;
use crate::d2::passes::pixels_of;
use crate::gpu::{Block, Raster, Screen};
use crate::renderer::Gl;

/// Holds nothing of OpenGL's until a frame has a 3D camera.
#[derive(Default)]
pub(crate) struct Space {
    painter: Option<Painter>,
    shadow_maps: ShadowMaps,
    stages: Stages,
}

impl Space {
    /// Draws a finished frame on the bound framebuffer, and says how many calls that took. It leaves
    /// the viewport, the scissor and blending changed.
    pub(crate) fn frame(&mut self, gl: Gl<'_>, canvas: &Canvas) -> Result<usize, Error> {
        let frame = &canvas.space;
        let painter = match &mut self.painter {
            Some(painter) => painter,
            None if frame.views.is_empty() => return Ok(0),
            empty => empty.insert(Painter::new(gl)?),
        };
        let screen = Screen::bound(gl);
        painter.begin(gl, frame)?;
        self.shadow_maps.fit(gl, frame)?;
        self.stages.free_unused(gl);

        for (index, view) in frame.views.iter().enumerate() {
            let (corner, size) = pixels_of(canvas, view.area);
            if size.min_element() <= 0 {
                continue;
            }
            self.shadow_maps.draw(gl, painter, frame, view)?;
            let (lights, pass) = LightsBlock::of(frame, view, self.shadow_maps.side());
            painter.blocks.fill(gl, Block::Lights, &lights);

            let stage = self.stages.get(gl, size.as_uvec2(), view.camera.antialiasing)?;
            if let Some(mirror) = view.reflection {
                // It borrows the stage, and so gets its smooth edges.
                draw_scene(gl, painter, stage, (frame, &frame.reflections[mirror].view), pass)?;
                water::keep_mirror(gl, stage)?;
            }
            draw_scene(gl, painter, stage, (frame, view), pass)?;
            stage.resolve(gl);

            let overlaps = |lower: &View3d| {
                lower.area.min.max(view.area.min).cmplt(lower.area.max.min(view.area.max)).all()
            };
            let is_lowest = !frame.views[..index].iter().any(overlaps);
            let background = view.camera.background.or(is_lowest.then(|| canvas.background()));
            let outlet = Outlet { screen, corner, background };
            post_process::develop(gl, painter, stage, &view.camera, outlet)?;
        }
        screen.enter(gl, IVec2::ZERO, canvas.viewport.framebuffer_size());
        Raster::PLAIN.apply(gl);
        Ok(painter.calls)
    }

    /// Adds the last frame's 3D to the canvas's figures.
    pub(crate) fn report(&self, Canvas { space, renderer, .. }: &mut Canvas) {
        if let Some(Painter { uploads, .. }) = &self.painter {
            let stats = &mut renderer.stats;
            (stats.meshes, stats.triangles) = space.count_visible();
            stats.uploads = uploads.count;
            stats.textures += uploads.textures();
        }
    }
}

fn draw_scene(
    gl: Gl<'_>,
    painter: &mut Painter,
    stage: &mut Stage,
    (frame, view): (&Frame3d, &View3d),
    pass: Pass,
) -> Result<(), Error> {
    stage.enter(gl);
    gl.wipe();
    painter.blocks.fill(gl, Block::Eye, &EyeBlock::of(view, stage.scene.size(), frame.time));
    painter.runs(gl, frame, view.opaque.clone(), pass)?;
    painter.sky(gl, frame)?;
    water::draw_transparent(gl, painter, stage, (frame, view), pass)
}
