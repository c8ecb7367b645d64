//! All that lights the world, and how its picture is developed, in one place.

use egui::{ScrollArea, Ui, UiBuilder};
use mangle_core::Identity;
use mangle_core::prelude::AnyHandle;
use mangle_render::{
    AmbientLight, Camera3d, DirectionalLight, Environment, Fog, PointLight, Sky, SpotLight,
    Transform3d,
};

use crate::Editor;
use crate::inspector::Inspector;

const COLUMN: f32 = 290.0;
/// Of each kind.
const MOST: usize = 16;

pub(crate) fn show_lighting(ui: &mut Ui, editor: &mut Editor, inspector: &mut Inspector) {
    let fields = [
        having::<Sky>(editor, false),
        having::<Environment>(editor, false),
        having::<Fog>(editor, false),
        having::<AmbientLight>(editor, false),
        having::<DirectionalLight>(editor, true),
        having::<Camera3d>(editor, false),
        having::<PointLight>(editor, false),
        having::<SpotLight>(editor, true),
    ];
    if fields.iter().all(Vec::is_empty) {
        ui.weak("No row has a Sky, an Environment, a light or a Camera3d, so the world has the default light.");
    }
    let height = ui.available_height() - 10.0;
    ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            for (index, (row, names)) in fields.into_iter().flatten().enumerate() {
                let (_, rect) = ui.allocate_space(egui::vec2(COLUMN, height));
                if ui.is_rect_visible(rect) {
                    let builder = UiBuilder::new()
                        .id_salt(index)
                        .max_rect(rect)
                        .layout(egui::Layout::default());
                    column(&mut ui.new_child(builder), editor, inspector, row, &names);
                }
                ui.separator();
            }
        });
    });
}

fn column(
    ui: &mut Ui,
    editor: &mut Editor,
    inspector: &mut Inspector,
    row: AnyHandle,
    names: &[String],
) {
    if ui.selectable_label(editor.selected() == Some(row), editor.label(row)).clicked() {
        editor.select([row]);
    }
    ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| names.iter().for_each(|name| inspector.field(ui, editor, row, name)));
}

/// Each row that has a `T`, with the name of that field and, if it matters, of its transform.
fn having<T: Identity<Value = T>>(
    editor: &mut Editor,
    is_aimed: bool,
) -> Vec<(AnyHandle, Vec<String>)> {
    let rows: Vec<_> =
        editor.world(|world| world.iter::<(&T, AnyHandle)>().map(|it| it.1).take(MOST).collect());
    let names = |row| {
        let transform = editor.field_name::<Transform3d>(row).filter(|_| is_aimed);
        Some((row, [editor.field_name::<T>(row)?].into_iter().chain(transform).collect()))
    };
    rows.into_iter().filter_map(names).collect()
}
