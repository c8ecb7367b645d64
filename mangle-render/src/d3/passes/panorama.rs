//! Keeps the frame's panorama on the GPU.

use std::sync::{Arc, Weak};

use mangle_core::prelude::*;

use crate::d3::frame::Frame3d;
use crate::d3::panorama::{ALL_LAYERS, BLUR_SIZE, Panorama};
use crate::gpu::{Gl, GpuResult, Texture, TextureUnit};

/// The last panorama that was used, with its sharp and its blurred texture.
#[derive(Default)]
pub(super) struct PanoramaMaps(Option<(Weak<Panorama>, [Texture; 2])>);

impl PanoramaMaps {
    /// Uploads and binds the frame's panorama if it is new, and returns whether it was.
    pub(super) fn update(&mut self, gl: Gl<'_>, frame: &Frame3d) -> GpuResult<bool> {
        let wanted = frame.lighting.environment.as_ref().map(|it| &it.panorama);
        let stale = self.0.take_if(|(known, _)| match wanted {
            Some(wanted) => known.as_ptr() != Arc::as_ptr(wanted),
            None => known.strong_count() == 0,
        });
        stale.into_iter().flat_map(|(_, textures)| textures).for_each(|it| it.delete(gl));
        let Some(panorama) = wanted.filter(|_| self.0.is_none()) else { return Ok(false) };

        let limit = gl.max_texture_side();
        let fitting = panorama.levels.iter().filter(|(size, _)| size.x <= limit);
        let levels = Vec::from_iter(fitting.map(|(size, texels)| (*size, &texels[..])));
        let sharp = Texture::panoramic(gl, levels[0].0, None)?;
        sharp.write_mipmaps(gl, TextureUnit::Panorama, levels.iter().map(|it| it.1));
        let blurs = Texture::panoramic(gl, BLUR_SIZE, Some(ALL_LAYERS as u32))?;
        for (layer, texels) in (0..).zip(panorama.blurs.chunks(panorama.blurs.len() / ALL_LAYERS)) {
            let (offset, bytes) = (uvec3(0, 0, layer), bytemuck::cast_slice(texels));
            blurs.write(gl, TextureUnit::PanoramaBlurs, offset, BLUR_SIZE, bytes);
        }
        self.0 = Some((Arc::downgrade(panorama), [sharp, blurs]));
        Ok(true)
    }
}
