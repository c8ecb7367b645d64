//! Parses an `.aseprite` file. Pixels stay compressed, so memory is in proportion to the file.
//!
//! The crates for this format either can't compose z-indices and tilemaps, or allocate whatever a
//! file's counts ask for.

use std::borrow::Cow;
use std::rc::Rc;

use mangle_assets::Loader;
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::chunks::Fields;
use super::error::{AsepriteError, Flaws, Result};
use super::sheet::Layout;
use super::{Tag, Timeline};

const MAX_GROUP_DEPTH: usize = 64;

pub(super) type Palette = [[u8; 4]; 256];

pub(super) struct Document<'a> {
    pub(super) size: [u16; 2],
    /// The bytes in a pixel: 4 for RGBA, 2 for grey and alpha, and 1 for an index into the palette.
    pub(super) pixel_length: usize,
    pub(super) transparent_index: u8,
    /// Whether each group is composed by itself, and then blended like a layer.
    pub(super) composes_groups: bool,
    has_opacities: bool,
    pub(super) layers: Vec<Layer<'a>>,
    pub(super) frames: Vec<Frame<'a>>,
    pub(super) tilesets: FxHashMap<u32, Tileset<'a>>,
    tags: Vec<Tag>,
    palette: Rc<Palette>,
    has_new_palette: bool,
    /// The groups around the last layer, outermost first, each with its number of children so far.
    open_groups: Vec<(Option<usize>, i32)>,
}

pub(super) struct Layer<'a> {
    pub(super) name: Cow<'a, str>,
    pub(super) parent: Option<usize>,
    /// The number of layers and groups below this one in the same group.
    pub(super) rank: i32,
    /// Whether the layer and all its groups are visible.
    pub(super) is_shown: bool,
    pub(super) is_background: bool,
    pub(super) mode: u16,
    pub(super) opacity: u8,
    pub(super) tileset: u32,
}

pub(super) struct Frame<'a> {
    milliseconds: u16,
    pub(super) palette: Rc<Palette>,
    /// By layer.
    pub(super) cels: FxHashMap<usize, Cel<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Cel<'a> {
    pub(super) corner: IVec2,
    pub(super) opacity: u8,
    pub(super) z_index: i32,
    /// `None` for an unknown kind of cel, or a link to nothing.
    pub(super) content: Option<Content<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Content<'a> {
    /// In pixels, or for a tilemap in tiles.
    pub(super) size: UVec2,
    pub(super) data: &'a [u8],
    pub(super) is_compressed: bool,
    /// For a tilemap, the bits of a tile's id, and of its horizontal, vertical and diagonal flips.
    pub(super) tile_masks: Option<[u32; 4]>,
}

pub(super) struct Tileset<'a> {
    pub(super) tile_size: UVec2,
    pub(super) count: u32,
    /// The compressed tiles, one below another.
    pub(super) data: &'a [u8],
    pub(super) is_zero_empty: bool,
}

impl<'a> Document<'a> {
    pub(super) fn parse(file: &'a [u8]) -> Result<Self> {
        let mut header = Fields::of_file(file);
        header.take(6)?;
        let (count, size) = (header.word()?, [header.word()?, header.word()?]);
        let pixel_length = match header.word()? {
            bits @ (8 | 16 | 32) => usize::from(bits / 8),
            _ => return header.malformed("a pixel must have 8, 16 or 32 bits"),
        };
        let (flags, old_duration, _) = (header.dword()?, header.word()?, header.take(8)?);
        let (layers, frames, tilesets, tags, has_new_palette) = Default::default();
        let mut document = Self {
            size,
            pixel_length,
            layers,
            frames,
            tilesets,
            tags,
            has_new_palette,
            transparent_index: header.byte()?,
            has_opacities: flags & 1 != 0,
            composes_groups: flags & 2 != 0,
            palette: Rc::new([[0, 0, 0, u8::MAX]; 256]),
            open_groups: vec![(None, 0)],
        };
        header.take(99)?;
        for _ in 0..count {
            document.frame(header.part("a frame")?, old_duration)?;
        }
        Ok(document)
    }

    pub(super) fn layout(&self) -> Result<Layout> {
        Layout::new(&vec![self.size; self.frames.len()])
    }

    pub(super) fn timeline(self, loader: &mut Loader) -> Result<Timeline> {
        let milliseconds = self.frames.iter().map(|frame| frame.milliseconds.into());
        Ok(self.layout()?.timeline(milliseconds, self.tags, &mut Flaws::new(loader)))
    }

    fn frame(&mut self, mut from: Fields<'a>, old_duration: u16) -> Result {
        if from.word()? != 0xf1fa {
            return from.malformed("a frame lacks its magic number");
        }
        let (old_count, duration, _, count) =
            (from.word()?, from.word()?, from.word()?, from.dword()?);
        let mut cels = FxHashMap::default();
        let count = if old_count == u16::MAX && count > 0 { count } else { old_count.into() };
        for _ in 0..count {
            let mut chunk = from.part("a chunk")?;
            match chunk.word()? {
                0x0004 if !self.has_new_palette => self.old_palette(chunk, |level| level)?,
                0x0011 if !self.has_new_palette => {
                    self.old_palette(chunk, |it| it << 2 | it >> 4)?
                }
                0x2004 => self.layer(chunk)?,
                0x2005 => {
                    let layer = usize::from(chunk.word()?);
                    cels.insert(layer, self.cel(chunk, layer)?);
                }
                0x2018 => self.tags(chunk)?,
                0x2019 => self.palette(chunk)?,
                0x2023 => self.tileset(chunk)?,
                // Slices, user data and colour profiles don't change the picture.
                _ => {}
            }
        }
        let milliseconds = if duration == 0 { old_duration } else { duration };
        self.frames.push(Frame { milliseconds, palette: self.palette.clone(), cels });
        Ok(())
    }

    fn layer(&mut self, mut from: Fields<'a>) -> Result {
        let (flags, kind, level, _) = (from.word()?, from.word()?, from.word()?, from.take(4)?);
        let (mode, opacity, _, name) = (from.word()?, from.byte()?, from.take(3)?, from.string()?);
        let [is_visible, is_background, is_reference] = [1, 8, 64].map(|bit| flags & bit != 0);
        self.open_groups.truncate(usize::from(level) + 1);
        let (parent, children) = self.open_groups.last_mut().expect("the root is never closed");
        let (parent, rank) = (*parent, std::mem::replace(children, children.saturating_add(1)));
        if kind == 1 {
            if self.open_groups.len() > MAX_GROUP_DEPTH {
                let (limit, what) = (MAX_GROUP_DEPTH as u64, "groups inside one another");
                return Err(AsepriteError::OverLimit { limit, what });
            }
            self.open_groups.push((Some(self.layers.len()), 0));
        }
        self.layers.push(Layer {
            name,
            parent,
            rank,
            is_background,
            is_shown: is_visible
                && !is_reference
                && parent.is_none_or(|it| self.layers[it].is_shown),
            mode: if is_background { 0 } else { mode },
            opacity: if self.has_opacities && !is_background { opacity } else { u8::MAX },
            tileset: if kind == 2 { from.dword()? } else { 0 },
        });
        Ok(())
    }

    fn cel(&self, mut from: Fields<'a>, layer: usize) -> Result<Cel<'a>> {
        let (corner, opacity) = (ivec2(from.short()?, from.short()?), from.byte()?);
        let (kind, z_index, _) = (from.word()?, from.short()?, from.take(5)?);
        let content = match kind {
            1 => {
                let frame = self.frames.get(usize::from(from.word()?));
                frame.and_then(|frame| frame.cels.get(&layer)?.content)
            }
            0 | 2 | 3 => {
                let (size, mut tile_masks) =
                    (uvec2(from.word()?.into(), from.word()?.into()), None);
                if kind == 3 {
                    if from.word()? != 32 {
                        return from.malformed("a tile must have 32 bits");
                    }
                    tile_masks = Some([from.dword()?, from.dword()?, from.dword()?, from.dword()?]);
                    from.take(10)?;
                }
                Some(Content { size, data: from.rest, is_compressed: kind != 0, tile_masks })
            }
            _ => None,
        };
        Ok(Cel { corner, opacity, z_index, content })
    }

    fn tags(&mut self, mut from: Fields) -> Result {
        let (count, _) = (from.word()?, from.take(8)?);
        for _ in 0..count {
            let ends = [from.word()?.into(), from.word()?.into()];
            let (direction, repeat, _) = (from.byte()?, from.word()?, from.take(10)?);
            self.tags.push(Tag::new(&from.string()?, ends, direction, repeat.into()));
        }
        Ok(())
    }

    fn palette(&mut self, mut from: Fields) -> Result {
        let (_, first, last, _) = (from.dword()?, from.dword()?, from.dword()?, from.take(8)?);
        self.has_new_palette = true;
        for index in first..=last.min(255) {
            let has_name = from.word()? & 1 != 0;
            Rc::make_mut(&mut self.palette)[index as usize] = from.bytes()?;
            if has_name {
                from.string()?;
            }
        }
        Ok(())
    }

    fn old_palette(&mut self, mut from: Fields, widen: fn(u8) -> u8) -> Result {
        let mut index = 0;
        for _ in 0..from.word()? {
            index += usize::from(from.byte()?);
            // A count of 0 means 256.
            for _ in 0..=from.byte()?.wrapping_sub(1) {
                let [r, g, b] = from.bytes()?.map(widen);
                if let Some(color) = Rc::make_mut(&mut self.palette).get_mut(index) {
                    *color = [r, g, b, u8::MAX];
                }
                index += 1;
            }
        }
        Ok(())
    }

    fn tileset(&mut self, mut from: Fields<'a>) -> Result {
        let (id, flags, count) = (from.dword()?, from.dword()?, from.dword()?);
        let tile_size = uvec2(from.word()?.into(), from.word()?.into());
        let [is_linked, is_inside, is_zero_empty] = [1, 2, 4].map(|bit| flags & bit != 0);
        _ = (from.take(16)?, from.string()?, from.take(if is_linked { 8 } else { 0 })?);
        if is_inside && tile_size.min_element() > 0 {
            from.dword()?;
            self.tilesets.insert(id, Tileset { tile_size, count, data: from.rest, is_zero_empty });
        }
        Ok(())
    }
}
