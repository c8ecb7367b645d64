//! Keeps the GPU's textures in step with the atlas.

use std::sync::Arc;

use mangle_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Filter;
use crate::canvas::atlas::{AtlasSlot, Entry, PAGE_SIDE};
use crate::canvas::image_cache::ImageCache;
use crate::gpu::{Format, Gl, GpuResult, Texture, TextureUnit, entry_or_create};

#[derive(Default)]
pub(crate) struct AtlasTextures {
    /// Each array texture, with the atlas's revision when it was created. Key 0 holds the shared
    /// pages, and any other key holds one large image.
    pub(crate) by_key: FxHashMap<u16, (Texture, u64)>,
    /// The identity and revision of the atlas at the last update.
    atlas: Arc<()>,
    revision: u64,
    /// The textures whose mipmaps are up to date.
    mipmapped: FxHashSet<u16>,
}

impl AtlasTextures {
    /// Frees the textures that are stale or too small, and uploads the images that are missing.
    pub(crate) fn update(&mut self, gl: Gl<'_>, images: &ImageCache) -> GpuResult {
        let atlas = &images.atlas;
        let is_same_atlas = Arc::ptr_eq(&self.atlas, &atlas.identity);
        if !is_same_atlas {
            (self.atlas, self.revision) = (atlas.identity.clone(), 0);
        } else if atlas.revision() == self.revision {
            return Ok(());
        }
        let stale = self.by_key.extract_if(|&key, (texture, created)| match key {
            _ if !is_same_atlas => true,
            0 => texture.layers.is_some_and(|layers| atlas.page_count() > layers as usize),
            // A newer image may have reused the key.
            _ => !atlas.entries().any(|it| it.slot.texture == key && it.added <= *created),
        });
        for (key, (texture, _)) in stale {
            self.mipmapped.remove(&key);
            texture.delete(gl);
        }
        // A new glyph leaves the mipmaps of the images as they are.
        if images.last_added > self.revision {
            self.mipmapped.remove(&0);
        }
        for entry in atlas.entries() {
            let (size, layers) = match entry.slot.texture {
                0 => (UVec2::splat(PAGE_SIDE), atlas.page_count().next_power_of_two() as u32),
                _ => (entry.image.size(), 1),
            };
            let (texture, created) =
                entry_or_create(self.by_key.entry(entry.slot.texture), || {
                    let texture =
                        Texture::new(gl, size, Some(layers), Format::RGBA8, Filter::Linear)?;
                    Ok((texture, atlas.revision()))
                })?;
            if entry.added.max(*created) > self.revision {
                upload(gl, texture, entry);
            }
        }
        gl.check()?;
        self.revision = atlas.revision();
        Ok(())
    }

    pub(super) fn refresh_mipmaps(&mut self, gl: Gl<'_>) {
        let stale = self.by_key.iter().filter(|&(&key, _)| self.mipmapped.insert(key));
        stale.for_each(|(_, (texture, _))| texture.generate_mipmaps(gl));
    }

    /// Copies a rectangle of the bound framebuffer to the same place in a slot.
    pub(super) fn copy_from_framebuffer(
        &mut self,
        gl: Gl<'_>,
        slot: &AtlasSlot,
        corner: IVec2,
        size: IVec2,
    ) {
        let Some((texture, _)) = self.by_key.get(&slot.texture) else { return };
        let offset = corner + ivec2(slot.region.x.into(), slot.region.y.into());
        texture.copy_from_framebuffer(gl, corner, size, offset.extend(slot.page.into()));
        self.mipmapped.remove(&slot.texture);
    }
}

/// Copies an image to its slot with premultiplied alpha, without which filtering would bleed the
/// colour of invisible pixels into visible edges.
fn upload(gl: Gl<'_>, texture: &Texture, Entry { slot, image, .. }: &Entry) {
    let premultiply = |&[r, g, b, alpha]: &[u8; 4]| {
        let scale = |channel| ((u16::from(channel) * u16::from(alpha) + 127) / 255) as u8;
        [scale(r), scale(g), scale(b), alpha]
    };
    let pixels: Vec<_> = image.pixels().iter().map(premultiply).collect();
    let offset = uvec3(slot.region.x.into(), slot.region.y.into(), slot.page.into());
    texture.write(gl, TextureUnit::Atlas, offset, image.size(), pixels.as_flattened());
}
