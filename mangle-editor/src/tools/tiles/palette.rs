//! A tileset's tiles, to choose one from.

use egui::{Color32, Rect, ScrollArea, Sense, StrokeKind, Ui};
use mangle_render::{Asset, Color, Image, Region, Tileset};

use crate::Editor;
use crate::assets::Pictures;

const SIDE: f32 = 34.0;

pub(super) fn show(
    ui: &mut Ui,
    editor: &Editor,
    pictures: &mut Pictures,
    tileset: &Tileset,
    chosen: &mut u32,
) {
    if tileset.tiles.values().any(|info| info.color.is_some()) {
        return values(ui, tileset, chosen);
    }
    let sheet =
        tileset.image.as_ref().and_then(|image| Some((image, pictures.get(ui, editor, image)?.1)));
    let in_sheet = sheet.into_iter().flat_map(|(image, size)| {
        let region = move |id| {
            tileset.region(id, size.x as u16).filter(|it| f32::from(it.y) + it.size().y <= size.y)
        };
        (0..u32::from(u16::MAX)).map_while(move |id| Some((id, image, region(id)?)))
    });
    let own = tileset
        .tiles
        .iter()
        .filter_map(|(&id, info)| info.image.as_ref().map(|(image, region)| (id, image, *region)));
    let tiles: Vec<_> = in_sheet.chain(own).collect();
    // As they lie in the sheet, if there is room for that.
    let room = ((ui.available_width() - 16.0) / SIDE).max(1.0) as usize;
    let first_line = tiles.iter().take_while(|tile| tile.2.y == tiles[0].2.y).count();
    let columns = first_line.clamp(1, room);
    ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
    let area = ScrollArea::vertical().id_salt("palette").auto_shrink(false);
    area.show_rows(ui, SIDE, tiles.len().div_ceil(columns), |ui, lines| {
        for line in tiles.chunks(columns).skip(lines.start).take(lines.len()) {
            ui.horizontal(|ui| {
                ui.add_space(6.0);
                for &(id, image, region) in line {
                    if button(ui, editor, pictures, (image, region), id == *chosen)
                        .on_hover_text(id.to_string())
                        .clicked()
                    {
                        *chosen = id;
                    }
                }
            });
        }
    });
}

/// The values of an int grid, each with its colour and name.
fn values(ui: &mut Ui, tileset: &Tileset, chosen: &mut u32) {
    ScrollArea::vertical().id_salt("values").auto_shrink(false).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (&id, info) in &tileset.tiles {
                let Color { r, g, b, .. } = info.color.unwrap_or(Color::BLACK);
                let [r, g, b] = [r, g, b].map(|level| (level * 255.0).round() as u8);
                egui::color_picker::show_color(
                    ui,
                    Color32::from_rgb(r, g, b),
                    egui::Vec2::splat(16.0),
                );
                ui.selectable_value(chosen, id, format!("{id} {}", info.class).trim_end());
            }
        });
    });
}

fn button(
    ui: &mut Ui,
    editor: &Editor,
    pictures: &mut Pictures,
    (image, region): (&Asset<Image>, Region),
    is_chosen: bool,
) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(SIDE), Sense::CLICK);
    if let Some((texture, whole)) = pictures.get(ui, editor, image) {
        let size = egui::vec2(region.width.into(), region.height.into());
        let part = Rect::from_min_size(
            (egui::vec2(region.x.into(), region.y.into()) / whole).to_pos2(),
            size / whole,
        );
        let shown = Rect::from_center_size(rect.center(), size * (SIDE - 2.0) / size.max_elem());
        ui.painter().image(texture, shown, part, Color32::WHITE);
    }
    if is_chosen || response.hovered() {
        ui.painter().rect_stroke(
            rect,
            0.0,
            (if is_chosen { 2.0 } else { 1.0 }, Color32::WHITE),
            StrokeKind::Inside,
        );
    }
    response
}
