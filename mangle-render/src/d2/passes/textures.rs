//! Keeps the GPU's textures as the atlas describes them.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::sync::Arc;

use glow::{HasContext, PixelUnpackData, RGBA, TEXTURE_2D_ARRAY, UNSIGNED_BYTE};
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use crate::base::error::Error;
use crate::canvas::atlas::{Atlas, Entry, PAGE_SIDE};
use crate::renderer::{Gl, PICTURE_UNIT};

struct Texture {
    texture: glow::Texture,
    size: UVec2,
    pages: usize,
    /// The atlas's revision when it was made.
    made: u64,
}

#[derive(Default)]
pub(crate) struct Textures {
    /// By `Patch::texture`.
    textures: FxHashMap<u16, Texture>,
    revision: u64,
    atlas: Arc<()>,
}

impl Textures {
    pub(crate) fn len(&self) -> usize {
        self.textures.len()
    }

    /// Binds a texture, and gives its size.
    pub(crate) fn bind(&self, gl: Gl<'_>, texture: u16) -> Option<UVec2> {
        let Texture { texture, size, .. } = self.textures.get(&texture)?;
        gl.bind(PICTURE_UNIT, TEXTURE_2D_ARRAY, *texture);
        Some(*size)
    }

    pub(crate) fn update(&mut self, gl: Gl<'_>, atlas: &Atlas) -> Result<(), Error> {
        let is_same_atlas = Arc::ptr_eq(&self.atlas, &atlas.identity);
        if !is_same_atlas {
            (self.atlas, self.revision) = (atlas.identity.clone(), 0);
        } else if atlas.revision() == self.revision {
            return Ok(());
        }
        self.textures.retain(|&index, held| {
            let is_its = |entry: &Entry| entry.slot.texture == index && entry.added <= held.made;
            let keep = match index {
                _ if !is_same_atlas => false,
                0 => atlas.page_count() <= held.pages,
                _ => atlas.entries().any(is_its),
            };
            if !keep {
                // SAFETY: the context is current.
                unsafe { gl.delete_texture(held.texture) };
            }
            keep
        });
        for entry in atlas.entries() {
            let (size, pages) = match entry.slot.texture {
                0 => (UVec2::splat(PAGE_SIDE), atlas.page_count().next_power_of_two()),
                _ => (entry.image.size(), 1),
            };
            let texture = match self.textures.entry(entry.slot.texture) {
                Occupied(held) => held.into_mut(),
                Vacant(place) => place.insert(Texture::new(gl, size, pages, atlas.revision())?),
            };
            if entry.added.max(texture.made) > self.revision {
                texture.write(gl, entry);
            }
        }
        gl.check()?;
        self.revision = atlas.revision();
        Ok(())
    }
}

impl Texture {
    fn new(gl: Gl<'_>, size: UVec2, pages: usize, made: u64) -> Result<Self, Error> {
        let texture = gl.new_texture(PICTURE_UNIT, TEXTURE_2D_ARRAY, glow::LINEAR)?;
        let (IVec2 { x, y }, format) = (size.as_ivec2(), glow::RGBA8 as i32);
        let (z, nothing) = (pages as i32, PixelUnpackData::Slice(None));
        // SAFETY: the context is current, and no data is passed.
        unsafe {
            gl.tex_image_3d(TEXTURE_2D_ARRAY, 0, format, x, y, z, 0, RGBA, UNSIGNED_BYTE, nothing)
        };
        Ok(Self { texture, size, pages, made })
    }

    /// Premultiplies, or the colour of invisible pixels would tint their neighbours' edges.
    fn write(&self, gl: Gl<'_>, Entry { slot: patch, image, .. }: &Entry) {
        let premultiply = |&[r, g, b, alpha]: &[u8; 4]| {
            let scale = |part| ((u16::from(part) * u16::from(alpha) + 127) / 255) as u8;
            [scale(r), scale(g), scale(b), alpha]
        };
        let pixels: Vec<_> = image.pixels().iter().map(premultiply).collect();
        let bytes = PixelUnpackData::Slice(Some(pixels.as_flattened()));
        let (x, y, z) = (patch.region.x.into(), patch.region.y.into(), patch.page.into());
        let (IVec2 { x: width, y: height }, kind) = (image.size().as_ivec2(), UNSIGNED_BYTE);
        gl.bind(PICTURE_UNIT, TEXTURE_2D_ARRAY, self.texture);
        // SAFETY: the context is current, and an image has as many pixels as its size says.
        unsafe {
            gl.tex_sub_image_3d(TEXTURE_2D_ARRAY, 0, x, y, z, width, height, 1, RGBA, kind, bytes)
        };
    }
}
