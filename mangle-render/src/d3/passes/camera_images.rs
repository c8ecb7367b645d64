//! Copies cameras' images out of the atlas, into textures that materials can filter and repeat.

use std::sync::Arc;

use mangle_core::prelude::*;

use super::draw_context::DrawContext;
use super::programs::{Features, Shader};
use crate::canvas::atlas::AtlasSlot;
use crate::d3::frame::Batch;
use crate::gpu::{GpuResult, RasterState, TextureUnit};

/// Refreshes the copy of each image that a material shows, if its slot `is_stale`.
pub(super) fn refresh(
    context: &mut DrawContext<'_>,
    is_stale: impl Fn(&AtlasSlot) -> bool,
) -> GpuResult {
    let DrawContext { gl, frame, .. } = *context;
    for (image, slot) in frame.camera_images.iter().filter(|(_, slot)| is_stale(slot)) {
        let shows = |batch: &Batch| {
            batch.surface.maps.iter().flatten().any(|map| Arc::ptr_eq(&map.image, image))
        };
        let Some((atlas, _)) = context.passes_2d.textures.by_key.get(&slot.texture) else {
            continue;
        };
        if !frame.mesh_list.batches.iter().any(shows) {
            continue;
        }
        atlas.bind(gl, TextureUnit::Atlas);
        context.uploads.camera_image(gl, image)?.bind(gl);
        RasterState::OVERWRITE.apply(gl);
        gl.set_srgb_encoding(true);
        let drawn = context.draw_fullscreen(Shader::CameraImage, Features::NONE, |program| {
            program.set(gl, "corner", ivec2(slot.region.x.into(), slot.region.y.into()));
            program.set(gl, "page", i32::from(slot.page));
        });
        gl.set_srgb_encoding(false);
        drawn?;
        context.uploads.camera_image(gl, image)?.generate_mipmaps(gl);
    }
    Ok(())
}
