//! Blends the cels of each frame into the sheet.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::ZlibDecoder;
use mangle_assets::Loader;
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::blend::{self, Pixel};
use super::document::{Cel, Content, Document, Frame, Layer};
use super::error::{AsepriteError, Flaws, Result};
use super::sheet::{MAX_PIXELS, row_mut};
use crate::base::Image;

/// The most pixels to unpack and to blend, since a linked cel takes few bytes and may be large.
const MAX_WORK: u64 = 1 << 30;

pub(super) fn image(file: &[u8], loader: &mut Loader) -> Result<Image> {
    let document = Document::parse(file)?;
    let layout = document.layout()?;
    let (flaws, tiles) = (Flaws::new(loader), FxHashMap::default());
    let size = UVec2::from(document.size.map(u32::from));
    let mut composer = Composer { document: &document, size, flaws, tiles, work: 0, held: 0 };
    composer.unpack_tilesets()?;
    let mut sheet = layout.blank_image();
    for (frame, &region) in document.frames.iter().zip(&layout.regions) {
        let plan = composer.plan(frame);
        if !plan.is_empty() {
            let canvas = composer.group(None, &plan, frame)?;
            for (row, pixels) in canvas.chunks(region.width.into()).enumerate() {
                row_mut(&mut sheet, region, row).copy_from_slice(pixels);
            }
        }
    }
    Ok(sheet)
}

/// For the frame, and for each group that is composed by itself, the layers to blend from the bottom up.
type Plan = FxHashMap<Option<usize>, Vec<usize>>;

struct Composer<'a> {
    document: &'a Document<'a>,
    size: UVec2,
    flaws: Flaws<'a>,
    /// The unpacked pixels of each tileset.
    tiles: FxHashMap<u32, Vec<u8>>,
    work: u64,
    /// The pixels of the tilesets, and of the canvases of the groups that are being composed.
    held: u64,
}

fn area(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}

fn check(amount: u64, limit: u64, what: &'static str) -> Result {
    if amount <= limit { Ok(()) } else { Err(AsepriteError::OverLimit { limit, what }) }
}

/// Grows only as the data unpacks, whatever `length` claims. Gives `None` if the data is too short.
fn inflate(packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    // Some exporters get the checksum wrong, so only the length counts.
    _ = ZlibDecoder::new(packed).take(length as u64).read_to_end(&mut bytes);
    (bytes.len() == length).then_some(bytes)
}

impl Composer<'_> {
    fn spend(&mut self, pixels: u64) -> Result {
        self.work += pixels;
        check(self.work, MAX_WORK, "pixels in the cels of all its frames")
    }

    fn hold(&mut self, pixels: u64) -> Result {
        self.held = self.held.saturating_add(pixels);
        check(self.held, 2 * MAX_PIXELS, "pixels in its tilesets and nested groups")
    }

    fn unpack_tilesets(&mut self) -> Result {
        for (&id, tileset) in &self.document.tilesets {
            let pixels = area(tileset.tile_size).saturating_mul(tileset.count.into());
            self.hold(pixels)?;
            let tiles = inflate(tileset.data, pixels as usize * self.document.pixel_length);
            self.tiles.extend(tiles.map(|tiles| (id, tiles)));
        }
        Ok(())
    }

    fn plan(&mut self, frame: &Frame) -> Plan {
        let Document { layers, composes_groups, .. } = self.document;
        let mut plan = Plan::default();
        for &index in frame.cels.keys() {
            if index >= layers.len() {
                self.flaws.warn(format_args!("a cel is in layer {index}, which the file lacks"));
            }
            let mut next = Some(index).filter(|&it| layers.get(it).is_some_and(|it| it.is_shown));
            while let Some(index) = next {
                let group = layers[index].parent.filter(|_| *composes_groups);
                let members = plan.entry(group).or_default();
                members.push(index);
                // A group joins its own group along with its first member.
                next = group.filter(|_| members.len() == 1);
            }
        }
        for members in plan.values_mut() {
            members.sort_unstable_by_key(|&index| {
                let z_index = frame.cels.get(&index).map_or(0, |cel| cel.z_index);
                let place = if *composes_groups { layers[index].rank } else { index as i32 };
                (place.saturating_add(z_index), z_index)
            });
        }
        plan
    }

    fn group(&mut self, group: Option<usize>, plan: &Plan, frame: &Frame) -> Result<Vec<Pixel>> {
        self.hold(area(self.size))?;
        let mut canvas = vec![[0; 4]; area(self.size) as usize];
        for &index in &plan[&group] {
            let layer = &self.document.layers[index];
            if plan.contains_key(&Some(index)) {
                self.spend(area(self.size))?;
                let (pixels, mode) = (self.group(Some(index), plan, frame)?, self.mode(layer));
                for (below, above) in canvas.iter_mut().zip(pixels) {
                    *below = blend::blend(*below, above, layer.opacity, mode);
                }
            } else if self.cel(&mut canvas, &frame.cels[&index], layer, frame)?.is_none() {
                self.flaws
                    .warn(format_args!("layer `{:.40}` has a cel that is broken", layer.name));
            }
        }
        self.held -= area(self.size);
        Ok(canvas)
    }

    fn mode(&self, layer: &Layer) -> u16 {
        // Grey has no hue or saturation to blend.
        let is_void = self.document.pixel_length == 2 && blend::WHOLE_COLOR.contains(&layer.mode);
        if is_void { 0 } else { layer.mode }
    }

    /// Gives `None` if the cel's pixels or its tileset can't be read.
    fn cel(
        &mut self,
        canvas: &mut [Pixel],
        cel: &Cel,
        layer: &Layer,
        frame: &Frame,
    ) -> Result<Option<()>> {
        let Some(Content { size, data, is_compressed, tile_masks }) = cel.content else {
            return Ok(None);
        };
        let document = self.document;
        let tileset = tile_masks.and(document.tilesets.get(&layer.tileset));
        let unit = tileset.map_or(UVec2::ONE, |tileset| tileset.tile_size);
        let first = cel.corner.max(IVec2::ZERO).as_uvec2();
        let end = (size * unit).saturating_add_signed(cel.corner).min(self.size);
        check(area(size), MAX_PIXELS, "pixels in a cel")?;
        self.spend(area(size).max(area(end.saturating_sub(first))))?;

        let length = area(size) as usize * tile_masks.map_or(document.pixel_length, |_| 4);
        let data = match is_compressed {
            true => inflate(data, length).map(Cow::Owned),
            false => data.get(..length).map(Cow::Borrowed),
        };
        let Some(data) = data else { return Ok(None) };
        let color = |pixels: &[u8], index: usize| {
            let start = index.checked_mul(document.pixel_length)?;
            match *pixels.get(start..)?.get(..document.pixel_length)? {
                [r, g, b, alpha] => Some([r, g, b, alpha]),
                [grey, alpha] => Some([grey, grey, grey, alpha]),
                [entry] if layer.is_background || entry != document.transparent_index => {
                    Some(frame.palette[usize::from(entry)])
                }
                _ => None,
            }
        };
        let (opacity, mode) = (blend::scale(cel.opacity, layer.opacity), self.mode(layer));
        let mut paint = |sample: &dyn Fn(UVec2) -> Option<Pixel>| {
            for y in first.y..end.y {
                for x in first.x..end.x {
                    if let Some(above) = sample((uvec2(x, y).as_ivec2() - cel.corner).as_uvec2()) {
                        let below = &mut canvas[(y * self.size.x + x) as usize];
                        *below = blend::blend(*below, above, opacity, mode);
                    }
                }
            }
        };
        match (tile_masks, tileset.zip(self.tiles.get(&layer.tileset))) {
            (None, _) => paint(&|at| color(&data, (at.y * size.x + at.x) as usize)),
            (Some(masks), Some((tileset, pixels))) => paint(&|at| {
                let cell = at / unit;
                let tile =
                    u32::from_le_bytes(data.as_chunks().0[(cell.y * size.x + cell.x) as usize]);
                let [id, flip_x, flip_y, diagonal] = masks.map(|mask| tile & mask);
                let inside = at % unit;
                let inside =
                    UVec2::select([flip_x != 0, flip_y != 0].into(), unit - 1 - inside, inside);
                let inside = if diagonal != 0 { inside.yx() } else { inside };
                let is_empty = id >= tileset.count || (id == 0 && tileset.is_zero_empty);
                (!is_empty && inside.cmplt(unit).all()).then_some(())?;
                color(pixels, ((id * unit.y + inside.y) * unit.x + inside.x) as usize)
            }),
            (Some(_), None) => return Ok(None),
        }
        Ok(Some(()))
    }
}
