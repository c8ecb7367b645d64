//! Draws the tiles of a layer's objects.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::crop::crop;
use super::{LayerPainter, MAX_COPIES, TileQuad, align_to_cell, corners, faded, tile_corners};
use crate::base::{Rect, Region};
use crate::canvas::quad::Paint;
use crate::d2::tilemap::cell_shape::{flip_y, grid_rect};
use crate::d2::tilemap::{Flip, MapLayer, MapObject, Tile, TileFit};

impl LayerPainter<'_> {
    pub(super) fn objects(&mut self, layer: &MapLayer) {
        let layer_color = self.color;
        for object in layer.objects.iter().filter(|object| object.visible) {
            let Some(tile) = object.tile else { continue };
            #[cfg(feature = "scene")]
            if self.tilemap.spawning.hides(self.map, object) {
                continue;
            }
            self.color = faded(layer_color, object.opacity);
            let stretched = (object.fit == TileFit::Stretch).then_some(object.size);
            if let Some(quad) = self.quad(tile, stretched) {
                self.object(object, tile, quad);
            }
        }
    }

    fn object(&mut self, object: &MapObject, tile: Tile, quad: TileQuad) {
        let (at, room) = (self.at * object.placement(), object.local_box());
        let scale = match object.fit {
            TileFit::Stretch => {
                let area = align_to_cell(&quad, tile.flip, room, object.size);
                return self.canvas.push(tile_corners(&at, area, tile), quad.paint, at.depth);
            }
            TileFit::Repeat => return self.repeat(&at, room, quad.paint, quad.size, tile.flip),
            TileFit::NineSlice(borders) => return self.nine_slice(&at, room, quad, borders),
            TileFit::Inside => (object.size / quad.size).min_element(),
            TileFit::Cover => (object.size / quad.size).max_element(),
            TileFit::Cropped | TileFit::Uncropped => 1.0,
        };
        let area = Rect::around(-object.anchor.0 * quad.size * scale, quad.size * scale);
        let clip = if object.fit == TileFit::Uncropped { area } else { room };
        self.push_cropped(&at, area, quad.paint, tile.flip, clip);
    }

    /// Fills `room` from its top left with copies of an image.
    fn repeat(&mut self, at: &Placement2d, room: Rect, paint: Paint, size: Vec2, flip: Flip) {
        let copies = (room.size() / size).ceil();
        if !(1.0..=MAX_COPIES as f32).contains(&copies.element_product()) {
            return self.push_cropped(at, room, paint, flip, room);
        }
        for y in 0..copies.y as i32 {
            for x in 0..copies.x as i32 {
                let area = grid_rect(ivec2(x, y), size).translated(vec2(room.min.x, room.max.y));
                self.push_cropped(at, area, paint, flip, room);
            }
        }
    }

    fn nine_slice(&mut self, at: &Placement2d, room: Rect, quad: TileQuad, borders: [u16; 4]) {
        let [top, right, bottom, left] = borders.map(f32::from);
        let cuts = |size: Vec2| {
            let near = vec2(left, top).min(size);
            [Vec2::ZERO, near, (size - vec2(right, bottom)).max(near), size]
        };
        let (from, to) = (cuts(quad.size), cuts(room.size()));
        for (x, y) in (0..9).map(|index| (index % 3, index / 3)) {
            let slice = |cuts: [Vec2; 4]| [0, 1].map(|end| vec2(cuts[x + end].x, cuts[y + end].y));
            let [[left, top], [right, bottom]] = slice(from).map(|it| [it.x as u16, it.y as u16]);
            let region = Region::new(left, top, right - left, bottom - top);
            let [a, b] = slice(to).map(|corner| vec2(room.min.x, room.max.y) + flip_y(corner));
            if let Some((paint, size)) = quad.paint.part(region) {
                self.repeat(at, Rect::new(a.min(b), a.max(b)), paint, size, Flip::None);
            }
        }
    }

    pub(super) fn push_cropped(
        &mut self,
        at: &Placement2d,
        area: Rect,
        paint: Paint,
        flip: Flip,
        clip: Rect,
    ) {
        if let Some((area, paint)) = crop(area, paint, flip, clip) {
            self.canvas.push(corners(at, area, flip), paint, at.depth);
        }
    }
}
