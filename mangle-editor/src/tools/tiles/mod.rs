//! Painting tiles on the selected row's `Tilemap`.

mod palette;
mod strokes;

use egui::{ComboBox, DragValue, Panel, ScrollArea, Ui};
use mangle_core::prelude::*;
use mangle_render::{Flip, Map, MapLayer, Tile, Tilemap, Tileset};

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
    /// The turn of a hexagon that was picked.
    sixths: u8,
    /// The cells where the button went down, and where it was a frame ago.
    dragged: Option<[IVec2; 2]>,
}

impl Tiles {
    pub(crate) fn show(&mut self, ui: &mut Ui, editor: &mut Editor, pictures: &mut Pictures) {
        let read = |tilemap: &Tilemap| {
            let Some(map) = tilemap.map() else {
                return Err(tilemap.conflict().map(str::to_owned));
            };
            let name = |layer: &MapLayer| match layer.level.is_empty()
                || tilemap.level() == Some(&layer.level)
            {
                true => layer.name.clone(),
                false => format!("{}/{}", layer.level, layer.name),
            };
            let layers: Vec<_> = map.layers.iter().map(name).collect();
            let conflict = tilemap.conflict().map(str::to_owned);
            Ok((layers, map.tilesets.clone(), tilemap.asset().cloned(), conflict))
        };
        let Some((row, map)) = selected(editor, read) else {
            return offer::<Tilemap>(ui, editor, "a Tilemap");
        };
        let (layers, tilesets, asset, conflict) = match map {
            Ok(map) => map,
            Err(why) => {
                return drop(ui.weak(why.as_deref().unwrap_or("Its map hasn't been loaded.")));
            }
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
                    if let Some(tileset) = tilesets.get(usize::from(self.tileset)) {
                        ui.horizontal(|ui| self.cuts(ui, editor, row, tileset));
                        self.flips(ui);
                    }
                    if let Some(asset) = &asset {
                        discard_button(ui, editor, row, asset.path());
                    }
                });
            },
        );
        if let Some((asset, conflict)) = asset.zip(conflict) {
            ui.colored_label(ui.visuals().warn_fg_color, format!(" {asset}: {conflict}."));
        }
        match tilesets.get(usize::from(self.tileset)) {
            Some(tileset) => palette::show(ui, editor, pictures, tileset, &mut self.id),
            None => _ = ui.weak(" Add a tileset, which is an image of tiles."),
        }
    }

    fn tile(&self) -> Tile {
        let mut tile = Tile::new(self.tileset, self.id);
        (tile.flip, tile.sixths) = (self.flip, self.sixths);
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

    fn flips(&mut self, ui: &mut Ui) {
        let menu = ComboBox::from_id_salt("flip").width(130.0);
        menu.selected_text(format!("Flip: {:?}", self.flip)).show_ui(ui, |ui| {
            Flip::ALL.map(|flip| ui.selectable_value(&mut self.flip, flip, format!("{flip:?}")))
        });
        if self.sixths != 0 {
            ui.add(egui::Slider::new(&mut self.sixths, 0..=5).text("sixths of a turn"));
        }
    }

    /// How the sheet is cut into tiles.
    fn cuts(&self, ui: &mut Ui, editor: &mut Editor, row: AnyHandle, tileset: &Tileset) {
        let old = [tileset.tile_size.x, tileset.tile_size.y, tileset.margin, tileset.spacing];
        let mut new = old;
        for (number, (name, least)) in
            new.iter_mut().zip([("width", 1), ("height", 1), ("margin", 0), ("spacing", 0)])
        {
            let field = DragValue::new(number).range(least..=4096).clamp_existing_to_range(false);
            let field =
                field.speed(0.1).update_while_editing(false).prefix(format!("{} ", &name[..1]));
            ui.add(field).on_hover_text(format!("The tiles' {name}"));
        }
        if new != old {
            change_map(editor, row, |map| {
                let size = uvec2(new[0], new[1]);
                // Cells that fitted the tiles go on doing so.
                if map.tilesets.len() == 1 && map.cell_size == tileset.tile_size.as_vec2() {
                    map.cell_size = size.as_vec2();
                }
                let tileset = &mut map.tilesets[usize::from(self.tileset)];
                (tileset.tile_size, tileset.margin, tileset.spacing) = (size, new[2], new[3]);
            });
        }
    }
}

fn discard_button(ui: &mut Ui, editor: &mut Editor, row: AnyHandle, path: &str) {
    let hint = format!("The scene keeps what you paint over {path}.");
    if ui.button("Discard the painting").on_hover_text(hint).clicked() {
        editor.change(row, Tilemap::revert);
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
