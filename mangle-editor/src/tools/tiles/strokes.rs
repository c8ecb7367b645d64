//! What the mouse does to a map.

use std::collections::HashSet;

use egui::{Color32, Response, Ui};
use mangle_core::prelude::*;
use mangle_render::{CellShape, Map, Placement2d, Tile, TileGrid, Tilemap, Transform2d};

use super::{Tiles, add_layer, change_map};
use crate::Editor;
use crate::viewport::{Brush, Lens};

/// The most cells that one box or fill sets.
const MOST_CELLS: usize = 1 << 16;

#[derive(Debug, thiserror::Error)]
#[error("that is open all round, or over {MOST_CELLS} cells")]
struct TooManyCells;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stroke {
    #[default]
    Paint,
    Erase,
    Box,
    Fill,
    Pick,
}

impl Stroke {
    pub(super) const ALL: [Self; 5] = [Self::Paint, Self::Erase, Self::Box, Self::Fill, Self::Pick];
}

impl Brush for Tiles {
    fn apply(&mut self, ui: &Ui, editor: &mut Editor, lens: &Lens, area: &Response) -> bool {
        let Some(row) = editor.selected() else { return false };
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let found = editor.world(|world| {
            let (tilemap, transform) = world.peek::<(&Tilemap, &Transform2d)>(row)?;
            let (map, mut at) =
                (tilemap.map().filter(|map| !map.tilesets.is_empty())?, transform.world());
            if let Some(layer) = map.layers.get(self.layer) {
                let middle = lens.on_plane(lens.area.center(), Vec3::ZERO, Vec3::Z);
                let view = at
                    .to_affine()
                    .inverse()
                    .transform_point2(middle.unwrap_or_default().truncate());
                at = at * layer.placement(map, view) * Placement2d::from(layer.offset);
            }
            let map = &cells_of(map, self.layer);
            let cell = |place| {
                let point = lens.on_plane(place?, Vec3::ZERO, Vec3::Z)?.truncate();
                let position = at.to_affine().inverse().transform_point2(point);
                position.is_finite().then(|| map.cell_at(position))
            };
            let cell = cell(area.interact_pointer_pos().or(area.hover_pos()));
            let start = self.dragged.filter(|_| self.stroke == Stroke::Box).map(|[start, _]| start);
            cell.into_iter()
                .for_each(|cell| outline(ui, lens, map, at, [start.unwrap_or(cell), cell]));
            Some(cell)
        });
        let Some(cell) = found else { return false };
        let is_down = area.is_pointer_button_down_on() && pointer.primary_down();
        let is_pressed = !modifiers.alt && (is_down || area.clicked() || self.dragged.is_some());
        if let Some(cell) = cell.filter(|_| is_pressed) {
            let tile =
                Some(self.tile()).filter(|_| self.stroke != Stroke::Erase && !modifiers.shift);
            self.press(editor, row, cell, tile, is_down);
        }
        self.dragged = self.dragged.filter(|_| is_down);
        true
    }
}

impl Tiles {
    fn press(
        &mut self,
        editor: &mut Editor,
        row: AnyHandle,
        cell: IVec2,
        tile: Option<Tile>,
        is_down: bool,
    ) {
        let is_first = self.dragged.is_none();
        let [start, last] = self.dragged.unwrap_or([cell; 2]);
        self.dragged = Some([start, cell]);
        let cells = editor.world(|world| {
            let (map, none) = (world.peek::<&Tilemap>(row)?.map()?, TileGrid::default());
            let grid = map.layers.get(self.layer).map_or(&none, |layer| &layer.tiles);
            let mut cells = match self.stroke {
                Stroke::Paint | Stroke::Erase => line(last, cell),
                Stroke::Box if !is_down => block(start.min(cell), start.max(cell)),
                Stroke::Fill if is_first => region(&cells_of(map, self.layer), grid, cell),
                Stroke::Pick if !is_down && let Some(tile) = grid.get(cell) => {
                    (self.tileset, self.id, self.flip, self.stroke) =
                        (tile.tileset, tile.id, tile.flip, Stroke::Paint);
                    self.sixths = tile.sixths;
                    Vec::new()
                }
                _ => Vec::new(),
            };
            let is_too_large = cells.len() > MOST_CELLS;
            cells.retain(|&cell| !grid.stack(cell).eq(tile));
            Some(if is_too_large { Err(TooManyCells) } else { Ok(cells) })
        });
        let Some(cells) =
            cells.and_then(|cells| editor.report(cells)).filter(|cells| !cells.is_empty())
        else {
            return;
        };
        change_map(editor, row, |map| {
            if map.layers.is_empty() {
                add_layer(map);
            }
            let Some(layer) = map.layers.get_mut(self.layer) else { return };
            cells.into_iter().for_each(|cell| _ = layer.tiles.set(cell, tile));
        });
    }
}

/// An empty map that has the cells of one layer, which may differ from the cells of the layer's map.
fn cells_of(map: &Map, layer: usize) -> Map {
    let layer = map.layers.get(layer);
    let mut cells = Map::new(layer.and_then(|it| it.cell_size).unwrap_or(map.cell_size));
    cells.cell_shape = layer.and_then(|it| it.cell_shape).unwrap_or(map.cell_shape);
    let clipped = layer.and_then(|it| it.clip).map(|clip| vec2(clip.max.x, -clip.min.y));
    cells.size = clipped.map(|end| (end / cells.cell_size).ceil().as_uvec2()).or(map.size);
    cells
}

fn outline(ui: &Ui, lens: &Lens, map: &Map, at: Placement2d, cells: [IVec2; 2]) {
    let ring = |corners: &mut dyn Iterator<Item = Vec2>| {
        let corners: Vec<_> = corners.map(|corner| at.point(corner).extend(0.0)).collect();
        lens.ring(ui.painter(), &corners, (1.5, Color32::WHITE));
    };
    let (first, last) = (cells[0].min(cells[1]), cells[0].max(cells[1]));
    let ends = [first, ivec2(first.x, last.y), last, ivec2(last.x, first.y)];
    if let CellShape::Staggered(..) = map.cell_shape {
        // A block of such cells has no straight edges.
        ends.into_iter().for_each(|cell| ring(&mut map.cell_corners(cell).into_iter()));
    } else {
        ring(&mut ends.iter().enumerate().map(|(corner, &cell)| map.cell_corners(cell)[corner]));
    }
}

/// A quick hand leaves no gaps.
fn line(from: IVec2, to: IVec2) -> Vec<IVec2> {
    let steps = (to.as_dvec2() - from.as_dvec2()).abs().max_element().max(1.0);
    let cell =
        |step: usize| from.as_dvec2().lerp(to.as_dvec2(), step as f64 / steps).round().as_ivec2();
    (0..=steps as usize).take(MOST_CELLS + 1).map(cell).collect()
}

fn block(min: IVec2, max: IVec2) -> Vec<IVec2> {
    (min.y..=max.y)
        .flat_map(|y| (min.x..=max.x).map(move |x| ivec2(x, y)))
        .take(MOST_CELLS + 1)
        .collect()
}

/// The cells that are joined to one by their sides, and have the same tile.
fn region(map: &Map, grid: &TileGrid, start: IVec2) -> Vec<IVec2> {
    let is_inside = |cell: IVec2| {
        map.size
            .is_none_or(|size| cell.cmpge(IVec2::ZERO).all() && cell.as_uvec2().cmplt(size).all())
    };
    let (mut found, mut seen, mut done) = (vec![start], HashSet::from([start]), 0);
    while let Some(&cell) = found.get(done).filter(|_| found.len() <= MOST_CELLS) {
        found.extend(map.neighbours(cell).filter(|&next| {
            is_inside(next) && grid.get(next) == grid.get(start) && seen.insert(next)
        }));
        done += 1;
    }
    found
}
