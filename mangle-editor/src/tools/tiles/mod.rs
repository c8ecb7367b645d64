//! Painting tiles on the selected row's `Tilemap`.

mod palette;
mod strokes;

use egui::{ComboBox, DragValue, Panel, ScrollArea, Ui};
use mangle_core::prelude::*;
use mangle_render::{Flip, Map, Tile, Tilemap, Tileset};

use self::strokes::Stroke;
use super::{offer, selected};
use crate::Editor;
use crate::assets::{FileKind, Pictures, choose_file};

#[derive(Default)]
pub(crate) struct Tiles {
    stroke: Stroke,
    layer: usize,
    tileset: u16,
    id: u32,
    flip: Flip,
    /// The cells where the button went down, and where it was a frame ago.
    dragged: Option<[IVec2; 2]>,
}

impl Tiles {
    pub(crate) fn show(&mut self, ui: &mut Ui, editor: &mut Editor, pictures: &mut Pictures) {
        let read = |tilemap: &Tilemap| {
            let map = tilemap.map()?;
            let layers: Vec<_> = map.layers.iter().map(|layer| layer.name.clone()).collect();
            Some((layers, map.tilesets.clone(), tilemap.asset().cloned()))
        };
        let Some((row, map)) = selected(editor, read) else {
            return offer::<Tilemap>(ui, editor, "a `Tilemap`");
        };
        let Some((layers, tilesets, asset)) = map else {
            return drop(ui.weak("Its map hasn't been loaded."));
        };
        self.layer = self.layer.min(layers.len().saturating_sub(1));
        self.tileset = self.tileset.min(tilesets.len().saturating_sub(1) as u16);
        Panel::left("tile tools").resizable(false).exact_size(250.0).frame(egui::Frame::NONE).show(
            ui,
            |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    ui.horizontal(|ui| {
                        Stroke::ALL
                            .map(|it| ui.selectable_value(&mut self.stroke, it, format!("{it:?}")))
                    });
                    ui.horizontal(|ui| self.layers(ui, editor, row, &layers));
                    ui.horizontal(|ui| self.tilesets(ui, editor, row, &tilesets));
                    ui.horizontal(|ui| {
                        self.tile_size(ui, editor, row, tilesets.get(usize::from(self.tileset)))
                    });
                    if let Some(asset) = asset {
                        ui.weak(format!("Painting copies {asset} into the scene."));
                    }
                });
            },
        );
        match tilesets.get(usize::from(self.tileset)) {
            Some(tileset) => palette::show(ui, editor, pictures, tileset, &mut self.id),
            None => _ = ui.weak(" Add a tileset, which is an image of tiles."),
        }
    }

    fn tile(&self) -> Tile {
        let mut tile = Tile::new(self.tileset, self.id);
        tile.flip = self.flip;
        tile
    }

    fn layers(&mut self, ui: &mut Ui, editor: &mut Editor, row: AnyHandle, layers: &[String]) {
        let names = |at: usize| layers.get(at).map_or("no layer", String::as_str);
        ComboBox::from_id_salt("layer").width(130.0).truncate().show_index(
            ui,
            &mut self.layer,
            layers.len(),
            names,
        );
        if ui.button("Add a layer").clicked() {
            change_map(editor, row, add_layer);
            self.layer = layers.len();
        }
    }

    fn tilesets(&mut self, ui: &mut Ui, editor: &mut Editor, row: AnyHandle, tilesets: &[Tileset]) {
        let name = |at: usize| match tilesets.get(at) {
            Some(Tileset { name, image: Some(image), .. }) if name.is_empty() => image.path(),
            other => other.map_or("no tileset", |tileset| &tileset.name),
        };
        let mut chosen = usize::from(self.tileset);
        ComboBox::from_id_salt("tileset").width(130.0).truncate().show_index(
            ui,
            &mut chosen,
            tilesets.len(),
            name,
        );
        self.tileset = chosen as u16;
        ui.menu_button("Add a tileset", |ui| {
            let Some(image) = choose_file(ui, editor, FileKind::Image) else { return };
            let add = |map: &mut Map| {
                map.add_tileset(Tileset::sheet(image, map.cell_size.as_uvec2().max(UVec2::ONE)))
            };
            (self.tileset, self.id) = (change_map(editor, row, add).unwrap_or_default(), 0);
        });
    }

    fn tile_size(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        row: AnyHandle,
        tileset: Option<&Tileset>,
    ) {
        ComboBox::from_id_salt("flip")
            .width(100.0)
            .selected_text(format!("Flip: {:?}", self.flip))
            .truncate()
            .show_ui(ui, |ui| {
                Flip::ALL.map(|flip| ui.selectable_value(&mut self.flip, flip, format!("{flip:?}")))
            });
        let Some(old) = tileset.map(|tileset| tileset.tile_size) else { return };
        let mut size = old;
        for side in size.as_mut() {
            ui.add(
                DragValue::new(side)
                    .range(1..=4096)
                    .clamp_existing_to_range(false)
                    .speed(0.2)
                    .update_while_editing(false),
            )
            .on_hover_text("The size of a tile");
        }
        if size != old {
            change_map(editor, row, |map| {
                // Cells that fitted the tiles go on doing so.
                if map.tilesets.len() == 1 && map.cell_size == old.as_vec2() {
                    map.cell_size = size.as_vec2();
                }
                map.tilesets[usize::from(self.tileset)].tile_size = size;
            });
        }
    }
}

fn add_layer(map: &mut Map) {
    let (number, depth) =
        (map.layers.len() + 1, map.layers.last().map_or(0.0, |layer| layer.depth));
    map.add_layer(format!("Layer {number}")).depth = depth;
}

fn change_map<T>(
    editor: &mut Editor,
    row: AnyHandle,
    change: impl FnOnce(&mut Map) -> T,
) -> Option<T> {
    editor.change(row, |tilemap: &mut Tilemap| tilemap.map_mut().map(change))?
}
