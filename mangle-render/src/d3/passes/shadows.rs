//! Draws the shadow maps: one layer for each cascade of each light. Cameras use them in turn.

use super::draw_context::{Painter, Pass};
use super::uniforms::EyeBlock;
use crate::base::error::Error;
use crate::d3::frame::{Frame3d, ShadowPass, View3d};
use crate::gpu::{Block, DepthLayers};
use crate::renderer::Gl;

#[derive(Default)]
pub(super) struct ShadowMaps(Option<DepthLayers>);

impl ShadowMaps {
    /// Makes room for this frame's, and no more.
    pub(super) fn fit(&mut self, gl: Gl<'_>, frame: &Frame3d) -> Result<(), Error> {
        let side = frame.shadow_passes.iter().map(|pass| pass.resolution).max();
        let layers = frame.views.iter().map(|view| view.shadows.len() as u32).max();
        let wanted = side.map(|side| side.min(gl.longest_side())).zip(layers);
        if let Some(unfit) = self.0.take_if(|held| Some((held.side(), held.layers())) != wanted) {
            unfit.delete(gl);
        }
        if let (None, Some((side, layers))) = (&self.0, wanted) {
            self.0 = Some(DepthLayers::new(gl, side, layers)?);
        }
        Ok(())
    }

    pub(super) fn side(&self) -> u32 {
        self.0.as_ref().map_or(1, DepthLayers::side)
    }

    pub(super) fn draw(
        &self,
        gl: Gl<'_>,
        painter: &mut Painter,
        frame: &Frame3d,
        view: &View3d,
    ) -> Result<(), Error> {
        let Some(layers) = &self.0 else { return Ok(()) };
        for (layer, pass) in (0..).zip(passes_of(frame, view)) {
            layers.enter(gl, layer, pass.resolution.min(layers.side()));
            gl.wipe();
            painter.blocks.fill(gl, Block::Eye, &EyeBlock::placing(pass.world_to_clip));
            painter.runs(gl, frame, pass.draw_calls.clone(), Pass::Shadow)?;
        }
        Ok(())
    }
}

pub(super) fn passes_of<'a>(frame: &'a Frame3d, view: &View3d) -> &'a [ShadowPass] {
    &frame.shadow_passes[view.shadows.start as usize..view.shadows.end as usize]
}
