//! Allocates texture space for images and glyphs. The renderer does the uploads.

use std::sync::Arc;

use etagere::{AllocId, AtlasAllocator};
use mangle_core::prelude::*;

use crate::base::{Image, Region};

/// The side of a page in texels, a size that every driver supports. The pages are layers of one
/// array texture, so one draw call can use them all. A larger image gets its own texture.
pub(crate) const PAGE_SIDE: u32 = 2048;
/// 512 MiB of pages. Once they are full, each further image gets its own texture.
const MAX_PAGES: usize = 32;

/// Where one image is stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AtlasSlot {
    /// 0 for the shared pages, or else the number of the image's own texture.
    pub(crate) texture: u16,
    pub(crate) page: u8,
    pub(crate) region: Region,
    /// The image's key in `Atlas::entries`.
    entry: u32,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum AtlasError {
    #[error("it is {}x{}, and a side must be 1 to {limit}", size.x, size.y)]
    BadSize { size: UVec2, limit: u32 },
    #[error("too many pictures are loaded")]
    TooManyTextures,
}

pub(crate) struct Entry {
    pub(crate) slot: AtlasSlot,
    pub(crate) image: Arc<Image>,
    /// The atlas's revision just after the image was added.
    pub(crate) added: u64,
    /// The image's space in a shared page, or `None` if it has its own texture.
    allocation: Option<AllocId>,
}

/// Packs images into pages. They need no padding, because the shader never samples outside a quad's
/// region.
#[derive(Default)]
pub(crate) struct Atlas {
    pages: Vec<AtlasAllocator>,
    entries: slab::Slab<Entry>,
    /// The numbers in use by images that have their own texture, each stored minus one.
    own_textures: slab::Slab<()>,
    revision: u64,
    /// Slots removed in this frame. They stay allocated, because the frame's quads may use them.
    removed: Vec<AtlasSlot>,
    /// Compared by pointer, to tell this atlas from another with the same revision.
    pub(crate) identity: Arc<()>,
    /// The longest texture side that the driver supports, once an app has asked it.
    pub(crate) max_side: Option<u32>,
}

impl Atlas {
    pub(crate) fn insert(&mut self, image: Arc<Image>) -> Result<AtlasSlot, AtlasError> {
        let (size, limit) = (image.size(), self.max_side.unwrap_or(u32::MAX).min(Image::MAX_SIDE));
        if size.min_element() == 0 || size.max_element() > limit {
            return Err(AtlasError::BadSize { size, limit });
        }
        let mut slot = AtlasSlot {
            texture: 0,
            page: 0,
            region: Region::new(0, 0, size.x as u16, size.y as u16),
            entry: self.entries.vacant_key() as u32,
        };
        let shared = self.allocate(etagere::size2(size.x as i32, size.y as i32));
        if let Some((page, etagere::Allocation { rectangle, .. })) = shared {
            slot.page = page as u8;
            (slot.region.x, slot.region.y) = (rectangle.min.x as u16, rectangle.min.y as u16);
        } else {
            slot.texture = u16::try_from(self.own_textures.vacant_key() + 1)
                .map_err(|_| AtlasError::TooManyTextures)?;
            self.own_textures.insert(());
        }
        self.revision += 1;
        let allocation = shared.map(|(_, allocation)| allocation.id);
        self.entries.insert(Entry { slot, image, added: self.revision, allocation });
        Ok(slot)
    }

    fn allocate(&mut self, size: etagere::Size) -> Option<(usize, etagere::Allocation)> {
        let side = PAGE_SIDE as i32;
        if size.width.max(size.height) > side {
            return None;
        }
        (0..MAX_PAGES).find_map(|page| {
            if page == self.pages.len() {
                self.pages.push(AtlasAllocator::new(etagere::size2(side, side)));
            }
            Some((page, self.pages[page].allocate(size)?))
        })
    }

    /// The alpha at a position in a texture, for picking. Searches all the images, and returns 255
    /// if none is there, as when the image has been freed since it was drawn.
    pub(super) fn alpha_at(&self, texture: u16, page: u8, texel: UVec2) -> u8 {
        let alpha = self.entries.iter().find_map(|(_, Entry { slot, image, .. })| {
            let inside = texel.checked_sub(uvec2(slot.region.x.into(), slot.region.y.into()))?;
            ((slot.texture, slot.page) == (texture, page) && inside.cmplt(image.size()).all())
                .then(|| image.pixel(inside.x, inside.y)[3])
        });
        alpha.unwrap_or(u8::MAX)
    }

    /// Frees a slot when the next frame begins.
    pub(crate) fn remove(&mut self, slot: AtlasSlot) {
        self.removed.push(slot);
    }

    /// Frees the removed slots. Call only while no quad refers to a slot.
    pub(super) fn begin_frame(&mut self) {
        for slot in self.removed.drain(..) {
            match self.entries.remove(slot.entry as usize).allocation {
                Some(allocation) => self.pages[usize::from(slot.page)].deallocate(allocation),
                None => self.own_textures.remove(usize::from(slot.texture) - 1),
            }
            self.revision += 1;
        }
    }

    /// Increases whenever a slot is allocated or freed.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn page_count(&self) -> usize {
        self.pages.len()
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().map(|(_, entry)| entry)
    }
}
