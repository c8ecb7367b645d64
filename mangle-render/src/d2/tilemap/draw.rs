//! Turns the visible part of a map into quads.

mod crop;
mod objects;

use std::f32::consts::FRAC_PI_3;

use mangle_assets::{Asset, AssetState};
use mangle_core::prelude::*;
use mangle_transform::Placement2d;

pub(super) use self::crop::overlap;
use super::cell_shape::grid_rect;
use super::in_view::{self, Cells};
use super::{CellShape, Flip, LayerImage, Map, MapLayer, Tile, TileOrder, Tilemap};
use crate::base::{Anchor, Blend, Color, Image, Rect, Region, invert};
use crate::canvas::Canvas;
use crate::canvas::image_cache::LoadState;
use crate::canvas::quad::{Corners, Paint};
use crate::d2::drawables::{Draw, Rectangle};

/// The side of the placeholder for a map that failed to load.
const PLACEHOLDER_SIDE: f32 = 128.0;
/// The most copies of a repeating image to draw, since a zoomed-out view could contain any number.
const MAX_COPIES: i32 = 1 << 16;

impl Draw for Tilemap {
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        if let Some(map) = self.map() {
            return self.draw_map(map, canvas, at);
        }
        // No map yet: the tilemap was added this frame, isn't in a row, or its asset isn't loaded.
        let Some(asset) = self.asset() else { return };
        let file = canvas.assets.get(asset);
        if let Some(part) = file.as_ref().and_then(|file| self.source.part_of(file)) {
            self.draw_map(&self.source.apply_edits(&part).0, canvas, at);
        } else if file.is_some() || matches!(canvas.assets.state(asset), AssetState::Failed(_)) {
            let corners = Corners::of_box(&at, Vec2::splat(PLACEHOLDER_SIDE), Anchor::TOP_LEFT);
            canvas.push(corners, canvas.images.placeholder_paint(), at.depth);
        }
    }
}

impl Tilemap {
    fn draw_map(&self, map: &Map, canvas: &mut Canvas, at: Placement2d) {
        let Some(to_map) = invert(at.to_affine()) else { return };
        map.share_embedded_images(&canvas.assets);
        if let Some(hints) = canvas.picking.hints() {
            let whole = map.area().unwrap_or(map.cell_rect(IVec2::ZERO));
            hints.footprint = Some(Corners::of_rect(&at, whole));
        }
        let visible = canvas.visible();
        let middle = visible.point(Anchor::CENTER);
        if let Some(color) = map.background.filter(|_| self.draws_background) {
            let lowest = map.layers.iter().map(|layer| layer.depth).fold(0.0, f32::min);
            let behind = Placement2d { depth: at.depth + lowest, ..middle.into() };
            canvas.draw(Rectangle::new(visible.size(), color * self.color), behind);
        }
        for level in map.levels.shown().filter(|_| self.draws_background) {
            let Some(color) = level.alone.background else { continue };
            let paint = canvas.images.solid_paint((color * self.color).pack(Blend::Alpha));
            canvas.push(Corners::of_rect(&at, level.bounds), paint, at.depth + level.depth);
        }
        let view = to_map.transform_point2(middle);
        let overhang = map.tilesets.iter().map(|it| it.overhang(map.cell_size)).fold(0.0, f32::max);
        for layer in map.layers.iter().filter(|layer| layer.visible) {
            let color = (layer.color * self.color).pack(layer.blend);
            let parallax = layer.placement(map, view);
            let shifted = parallax * Placement2d::from(layer.offset);
            let Some(from_map) = invert(shifted.to_affine()) else { continue };
            let (shape, cell_size) = map.grid(layer);
            canvas.blended(layer.blend, |canvas| {
                let mut painter = LayerPainter {
                    canvas,
                    tilemap: self,
                    map,
                    color,
                    at: at * shifted,
                    to_layer: from_map * to_map,
                    shape,
                    cell_size,
                    clip: layer.clip,
                };
                if painter.areas().next().is_some() {
                    if let Some(image) = &layer.image {
                        painter.image(image);
                    }
                    // A tile reaches further past a smaller cell.
                    let further = (map.cell_size.min_element() - cell_size.min_element()).max(0.0);
                    painter.tiles(layer, overhang + further);
                    painter.stacks(layer, overhang + further);
                }
                if self.draws_objects {
                    LayerPainter { at: at * parallax, ..painter }.objects(layer);
                }
            });
        }
    }
}

#[derive(Clone, Copy)]
struct TileQuad {
    paint: Paint,
    size: Vec2,
    offset: Vec2,
}

/// The state for drawing one layer of a map.
struct LayerPainter<'a> {
    canvas: &'a mut Canvas,
    tilemap: &'a Tilemap,
    map: &'a Map,
    color: u32,
    at: Placement2d,
    /// From the canvas's coordinates to the map layer's, for finding the cells in view.
    to_layer: Affine2,
    shape: CellShape,
    cell_size: Vec2,
    clip: Option<Rect>,
}

impl LayerPainter<'_> {
    /// The part of the layer that each camera sees.
    fn areas(&self) -> impl Iterator<Item = Rect> {
        let areas = self.canvas.visible_each().map(|area| area.mapped(self.to_layer));
        areas.filter_map(|area| self.clip.map_or(Some(area), |clip| overlap(area, clip)))
    }

    /// The blocks of cells within `overhang` of a view, since a tile may extend past its cell.
    fn in_view(
        &self,
        shape: CellShape,
        cell_size: Vec2,
        overhang: f32,
    ) -> impl Iterator<Item = Cells> + use<> {
        let areas = self.areas().map(|it| Rect::new(it.min - overhang, it.max + overhang));
        in_view::blocks(areas, shape, cell_size).into_iter().flatten()
    }

    fn image(&mut self, image: &LayerImage) {
        let Some(paint) = self.paint(&image.image, image.color_key, Some) else { return };
        let at = self.at;
        let most = if image.repeat_x && image.repeat_y { MAX_COPIES.isqrt() } else { MAX_COPIES };
        let copies = |repeats, first: i32, last: i32| {
            let start = first.max(first.midpoint(last).saturating_sub(most / 2));
            let end = last.min(start.saturating_add(most - 1));
            if repeats { start..=end } else { first.max(0)..=last.min(0) }
        };
        for Cells { first, last } in self.in_view(CellShape::Rectangle, image.size, 0.0) {
            for y in copies(image.repeat_y, first.y, last.y) {
                for x in copies(image.repeat_x, first.x, last.x) {
                    let area = grid_rect(ivec2(x, y), image.size);
                    self.push_cropped(&at, area, paint, Flip::None, self.clip.unwrap_or(area));
                }
            }
        }
    }

    fn tiles(&mut self, layer: &MapLayer, overhang: f32) {
        let (shape, cell_size, order) = (self.shape, self.cell_size, self.map.order);
        // A tile that is turned by sixths reaches further.
        let turned = if let CellShape::Staggered(..) = shape { cell_size.length() } else { 0.0 };
        let blocks = self.in_view(shape, cell_size, overhang + turned);
        let visible = |order| {
            blocks.flat_map(move |it| layer.tiles.within::<false>(it.first, it.last, order))
        };
        if let Some(order) = shape.order(order) {
            return self.each_tile(visible(order));
        }
        let mut cells = std::mem::take(&mut self.canvas.sorted_cells);
        cells.extend(visible(TileOrder::RightDown).map(|(cell, _)| cell));
        cells.sort_unstable_by_key(|&cell| shape.depth(cell));
        self.each_tile(cells.drain(..).filter_map(|cell| Some((cell, layer.tiles.get(cell)?))));
        self.canvas.sorted_cells = cells;
    }

    fn each_tile(&mut self, tiles: impl Iterator<Item = (IVec2, Tile)>) {
        // A direct-mapped cache of resolved tiles, since a layer mostly repeats a few of them.
        let mut cache = [None::<(_, Option<TileQuad>)>; 64];
        tiles.for_each(|(cell, tile)| {
            let (key, slot) = ((tile.tileset, tile.id), &mut cache[tile.id as usize % 64]);
            let quad = match *slot {
                Some((cached, quad)) if cached == key => quad,
                _ => slot.insert((key, self.quad(tile, None))).1,
            };
            if let Some(quad) = quad {
                self.push_tile(cell, tile, &quad);
            }
        });
    }

    fn stacks(&mut self, layer: &MapLayer, overhang: f32) {
        let Some(seen) = self.areas().reduce(Rect::union) else { return };
        let seen = Rect::new(seen.min - overhang, seen.max + overhang);
        let (shape, size, color) = (self.shape, self.cell_size, self.color);
        let area = |cell, offset: IVec2| shape.cell_rect(cell, size).translated(offset.as_vec2());
        for it in layer.tiles.stacked(|it| overlap(area(it.cell, it.offset), seen).is_some()) {
            self.color = faded(color, f32::from(it.alpha) / 255.0);
            if let Some(quad) = self.quad(it.tile, None) {
                let offset = quad.offset + it.offset.as_vec2();
                self.push_tile(it.cell, it.tile, &TileQuad { offset, ..quad });
            }
        }
        self.color = color;
    }

    #[inline(always)]
    fn push_tile(&mut self, cell: IVec2, tile: Tile, quad: &TileQuad) {
        let (at, size) = (self.at, self.cell_size);
        let area = align_to_cell(quad, tile.flip, self.shape.cell_rect(cell, size), size);
        match self.clip {
            Some(clip) if tile.sixths == 0 => {
                self.push_cropped(&at, area, quad.paint, tile.flip, clip)
            }
            _ => self.canvas.push(tile_corners(&at, area, tile), quad.paint, at.depth),
        }
    }

    /// The quad for a tile, in a cell or `stretched` to a size. `None` while its image loads.
    fn quad(&mut self, tile: Tile, stretched: Option<Vec2>) -> Option<TileQuad> {
        let map = self.map;
        let size = stretched.unwrap_or(self.cell_size);
        let paint = self.canvas.images.placeholder_paint();
        let missing = Some(TileQuad { paint, size, offset: Vec2::ZERO });
        let Some(tileset) = map.tilesets.get(usize::from(tile.tileset)) else { return missing };
        let id = tileset.frame(tile.id, self.tilemap.seconds);
        let info = tileset.tiles.get(&id);
        if let Some(color) = info.and_then(|info| info.color) {
            let paint = self.canvas.images.solid_paint(tinted(self.color, color));
            return Some(TileQuad { paint, size, offset: Vec2::ZERO });
        }
        let (paint, pixels) = match info.and_then(|info| info.image.as_ref()) {
            Some((image, part)) => (self.paint(image, None, |_| Some(*part))?, part.size()),
            None => {
                let Some(sheet) = &tileset.image else { return missing };
                let paint =
                    self.paint(sheet, tileset.color_key, |whole| tileset.region(id, whole.width))?;
                (paint, tileset.tile_size.as_vec2())
            }
        };
        let (size, offset) =
            tileset.size_and_offset(pixels, stretched.or(tileset.fits_cell.then_some(size)));
        Some(TileQuad { paint, size, offset })
    }

    /// The paint for a region of an image, or the placeholder's if the image failed to load or
    /// lacks the region. `None` while the image loads.
    fn paint(
        &mut self,
        image: &Asset<Image>,
        color_key: Option<Color>,
        part: impl FnOnce(Region) -> Option<Region>,
    ) -> Option<Paint> {
        let paint = match self.canvas.images.get_keyed(image, color_key, &self.canvas.assets) {
            LoadState::Loading => return None,
            LoadState::Broken => None,
            LoadState::Ready(slot) => part(Region { x: 0, y: 0, ..slot.region }).and_then(|part| {
                let whole = Paint::image(&slot, self.color, self.tilemap.filter);
                let (paint, size) = whole.part(part)?;
                (size == part.size()).then_some(paint)
            }),
        };
        Some(paint.unwrap_or_else(|| self.canvas.images.placeholder_paint()))
    }
}

/// A packed colour is premultiplied, so opacity scales all four channels.
fn faded(packed: u32, opacity: f32) -> u32 {
    let fade = |part: u8| (f32::from(part) * opacity.min(1.0)).round() as u8;
    u32::from_le_bytes(packed.to_le_bytes().map(fade))
}

fn tinted(packed: u32, tint: Color) -> u32 {
    let [a, b] = [packed, tint.pack(Blend::Alpha)].map(u32::to_le_bytes);
    u32::from_le_bytes(std::array::from_fn(|it| (u16::from(a[it]) * u16::from(b[it]) / 255) as u8))
}

/// Aligns a tile to a cell's bottom left corner. A cell-sized tile gets exactly the cell's edges.
#[inline]
fn align_to_cell(quad: &TileQuad, flip: Flip, cell: Rect, cell_size: Vec2) -> Rect {
    let size = if flip.swaps_sides() { quad.size.yx() } else { quad.size };
    Rect::new(cell.min + quad.offset, cell.max + (size - cell_size) + quad.offset)
}

#[inline]
fn tile_corners(at: &Placement2d, area: Rect, tile: Tile) -> Corners {
    if tile.sixths == 0 {
        return corners(at, area, tile.flip);
    }
    let x_axis = Vec2::from_angle(-FRAC_PI_3 * f32::from(tile.sixths));
    let position = area.point(Anchor::CENTER);
    let turn = Placement2d { x_axis, y_axis: x_axis.perp(), position, depth: 0.0 };
    corners(&(*at * turn), Rect::around(Vec2::ZERO, area.size()), tile.flip)
}

#[inline]
fn corners(at: &Placement2d, Rect { min, max }: Rect, flip: Flip) -> Corners {
    let upright = [vec2(min.x, max.y), max, min, vec2(max.x, min.y)];
    Corners(flip.arrange(upright).map(|corner| at.point(corner).into()))
}
