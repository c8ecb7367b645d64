//! The game's files, and how far each has been loaded.

use std::collections::HashMap;

use egui::{Align2, Color32, FontId, Rect, Response, ScrollArea, Sense, TextEdit, Ui};
use mangle_render::assets::{AssetState, KnownAsset};

use super::code::{Language, mistakes};
use crate::Editor;
use crate::assets::{DraggedAsset, FileKind, Pictures};
use crate::editor::Request;

const CARD: egui::Vec2 = egui::vec2(82.0, 66.0);

#[derive(Default)]
pub(crate) struct AssetList {
    search: String,
    only: Option<FileKind>,
}

impl AssetList {
    pub(crate) fn show(&mut self, ui: &mut Ui, editor: &mut Editor, pictures: &mut Pictures) {
        let known: HashMap<_, _> =
            editor.assets().known().into_iter().map(|it| (it.path.clone(), it)).collect();
        let files = editor.files();
        // What the game has asked for in vain is worth seeing too.
        let mut paths: Vec<_> = known
            .values()
            .filter(|it| it.error.is_some())
            .map(|it| &it.path)
            .chain(&*files)
            .collect();
        paths.sort_by_cached_key(|&path| (FileKind::of(path), path));
        paths.dedup();
        let mut kinds: Vec<_> = paths.iter().map(|path| FileKind::of(path)).collect();
        kinds.dedup();
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut self.search)
                    .hint_text("Find a file")
                    .desired_width(130.0),
            );
            ui.selectable_value(&mut self.only, None, "All");
            kinds.into_iter().for_each(|kind| {
                _ = ui.selectable_value(&mut self.only, Some(kind), format!("{kind:?}s"))
            });
        });
        let search = self.search.to_lowercase();
        paths.retain(|path| {
            self.only.is_none_or(|it| it == FileKind::of(path))
                && path.to_lowercase().contains(&search)
        });
        let columns = ((ui.available_width() - 10.0) / (CARD.x + ui.spacing().item_spacing.x))
            .max(1.0) as usize;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            CARD.y,
            paths.len().div_ceil(columns),
            |ui, lines| {
                for line in paths.chunks(columns).skip(lines.start).take(lines.len()) {
                    ui.horizontal(|ui| {
                        for &path in line {
                            let error = error(editor, path, known.get(path));
                            let response = card(ui, editor, pictures, path, error.is_some());
                            respond(&response, editor, path, known.get(path), error);
                        }
                    });
                }
            },
        );
        if let Some((file, at)) =
            egui::DragAndDrop::payload::<DraggedAsset>(ui.ctx()).zip(ui.ctx().pointer_latest_pos())
        {
            let above = ui.ctx().layer_painter(egui::LayerId::new(
                egui::Order::Tooltip,
                egui::Id::unique("dragged"),
            ));
            above.text(
                at + egui::vec2(14.0, 0.0),
                Align2::LEFT_CENTER,
                &file.0,
                FontId::proportional(12.0),
                Color32::WHITE,
            );
        }
    }
}

/// Why the file didn't load, or for a script or a shader why it doesn't work.
fn error(editor: &mut Editor, path: &str, known: Option<&KnownAsset>) -> Option<String> {
    let of_loading = known?.error.as_ref().map(ToString::to_string);
    of_loading.or_else(|| mistakes::in_use(path, editor).into_iter().next().map(|it| it.report))
}

fn card(
    ui: &mut Ui,
    editor: &Editor,
    pictures: &mut Pictures,
    path: &str,
    has_failed: bool,
) -> Response {
    let (_, rect) = ui.allocate_space(CARD);
    let response = ui.interact(rect, egui::Id::unique(("asset", path)), Sense::CLICK | Sense::DRAG);
    let (painter, visuals, kind) = (ui.painter_at(rect), ui.visuals(), FileKind::of(path));
    painter.rect_filled(
        rect,
        3.0,
        if response.hovered() {
            visuals.widgets.inactive.bg_fill
        } else {
            visuals.extreme_bg_color
        },
    );
    let middle = rect.center_top() + egui::vec2(0.0, 26.0);
    match Some(path)
        .filter(|_| kind == FileKind::Image)
        .and_then(|it| pictures.get(ui, editor, &it.to_owned().into()))
    {
        Some((texture, size)) => {
            let shown =
                Rect::from_center_size(middle, size * (egui::vec2(74.0, 44.0) / size).min_elem());
            painter.image(
                texture,
                shown,
                Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        None => {
            let extension = path.rsplit_once('.').map_or("", |(_, end)| end).to_uppercase();
            painter.text(
                middle,
                Align2::CENTER_CENTER,
                extension,
                FontId::proportional(16.0),
                visuals.weak_text_color(),
            );
        }
    }
    let color = if has_failed { visuals.error_fg_color } else { visuals.text_color() };
    let name = painter.layout_no_wrap(
        path.rsplit('/').next().unwrap_or(path).to_owned(),
        FontId::proportional(10.5),
        color,
    );
    let left = (rect.center().x - name.size().x / 2.0).max(rect.left() + 3.0);
    painter.galley(egui::pos2(left, rect.bottom() - 15.0), name, color);
    response
}

fn respond(
    response: &Response,
    editor: &mut Editor,
    path: &str,
    known: Option<&KnownAsset>,
    error: Option<String>,
) {
    response.dnd_set_drag_payload(DraggedAsset(path.to_owned()));
    match FileKind::of(path) {
        _ if !response.double_clicked() && !response.triple_clicked() => {}
        FileKind::Scene => editor.request(Request::Open(path.to_owned())),
        _ if Language::of(path).is_some() => editor.request(Request::EditCode(path.to_owned())),
        _ => {}
    }
    let state = match known {
        _ if let Some(error) = error => error,
        Some(KnownAsset { state: AssetState::Loaded, .. }) => "loaded".to_owned(),
        Some(KnownAsset { state: AssetState::Loading, .. }) => "loading".to_owned(),
        _ => "not loaded".to_owned(),
    };
    response.clone().on_hover_text(format!("{path}\n{state}"));
}
