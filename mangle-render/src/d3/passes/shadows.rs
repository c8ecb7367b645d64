//! Places the shadow maps in a depth array, and draws them.

use std::ops::Range;

use mangle_core::prelude::*;

use super::draw_context::DrawContext;
use super::uniforms::ViewBlock;
use crate::d3::frame::{Frame3d, LampPass, ShadowPass, View3d};
use crate::gpu::{Gl, GpuResult, RenderTarget, TextureUnit};

/// A depth array with a layer for each cascade, and then layers that the lamps' maps share. Each
/// camera redraws the layers.
#[derive(Default)]
pub(super) struct ShadowMaps {
    array: Option<RenderTarget>,
    /// The side of a layer, in texels.
    pub(super) side: u32,
    layers: u32,
}

/// The square of texels that one map takes.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub(super) layer: u32,
    pub(super) corner: UVec2,
    pub(super) side: u32,
}

impl ShadowMaps {
    /// Makes the array large enough for this frame, or frees it if there are no shadows. Spare
    /// layers are kept, since the number of maps changes whenever the camera turns.
    pub(super) fn resize(&mut self, gl: Gl<'_>, frame: &Frame3d) -> GpuResult {
        let lamps = frame.lamp_passes.iter().map(|pass| pass.lens.resolution);
        let side = frame.shadow_passes.iter().map(|pass| pass.resolution).chain(lamps).max();
        let side = side.map_or(0, |side| side.min(gl.max_texture_side()));
        let layers_of = |view: &View3d| {
            let last = lamp_tiles(frame, view, side).last();
            last.map_or(view.shadows.len() as u32, |(_, tile)| tile.layer + 1)
        };
        let layers = frame.all_views().map(layers_of).max().unwrap_or(0);
        if let Some(old) = self.array.take_if(|_| self.side != side || self.layers < layers) {
            old.delete(gl);
        }
        if self.array.is_none() && layers > 0 {
            (self.side, self.layers) = (side, layers);
            let array = self.array.insert(RenderTarget::depth_array(gl, side, layers)?);
            array.depth.iter().for_each(|depth| depth.bind(gl, TextureUnit::ShadowMaps));
        }
        Ok(())
    }

    pub(super) fn draw(&self, context: &mut DrawContext<'_>, view: &View3d) -> GpuResult {
        let (Some(array), DrawContext { gl, frame, .. }) = (&self.array, &*context) else {
            return Ok(());
        };
        let (gl, frame) = (*gl, *frame);
        let mut draw = |tile: Tile, world_to_clip, draw_calls: &Range<u32>| {
            if tile.corner == UVec2::ZERO {
                array.bind_layer(gl, tile.layer);
                gl.clear_color_and_depth();
            }
            gl.set_viewport(tile.corner.as_ivec2(), IVec2::splat(tile.side as i32));
            context.programs.view_buffer.write(gl, &ViewBlock::depth_only(world_to_clip));
            context.meshes(draw_calls).try_for_each(|meshes| context.draw_depth(meshes))
        };
        for (layer, pass) in (0..).zip(passes_of(frame, view)) {
            // A light of lower resolution uses only a corner of its layers.
            let tile = Tile { layer, corner: UVec2::ZERO, side: pass.resolution.min(self.side) };
            draw(tile, pass.world_to_clip, &pass.draw_calls)?;
        }
        for (pass, tile) in lamp_tiles(frame, view, self.side) {
            draw(tile, pass.lens.world_to_clip(), &pass.draw_calls)?;
        }
        Ok(())
    }
}

pub(super) fn passes_of<'a>(frame: &'a Frame3d, view: &View3d) -> &'a [ShadowPass] {
    &frame.shadow_passes[view.shadows.start as usize..view.shadows.end as usize]
}

/// Packs a view's lamp maps in rows, into the layers after its cascades.
pub(super) fn lamp_tiles<'a>(
    frame: &'a Frame3d,
    view: &View3d,
    layer_side: u32,
) -> impl Iterator<Item = (&'a LampPass, Tile)> + use<'a> {
    let (mut layer, mut corner, mut row_height) = (view.shadows.len() as u32, UVec2::ZERO, 0);
    let passes = view.lamp_shadows.start as usize..view.lamp_shadows.end as usize;
    frame.lamp_passes[passes].iter().map(move |pass| {
        let side = pass.lens.resolution.min(layer_side);
        if corner.x + side > layer_side {
            (corner, row_height) = (uvec2(0, corner.y + row_height), 0);
        }
        if corner.y + side > layer_side {
            (layer, corner, row_height) = (layer + 1, UVec2::ZERO, 0);
        }
        let tile = Tile { layer, corner, side };
        (corner.x, row_height) = (corner.x + side, row_height.max(side));
        (pass, tile)
    })
}
