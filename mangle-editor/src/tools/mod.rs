//! The panels for one kind of thing each.

mod asset_list;
mod code;
#[cfg(feature = "3d")]
mod lighting;
#[cfg(feature = "3d")]
mod terrain;
mod tiles;
mod timeline;

use egui::Ui;
use mangle_core::Identity;
use mangle_core::prelude::AnyHandle;

pub(crate) use self::code::{CodeHandover, Language};
#[cfg(feature = "3d")]
pub(crate) use self::lighting::show_lighting;
use crate::Editor;
use crate::assets::Pictures;
use crate::viewport::Brush;

#[derive(Default)]
pub(crate) struct Tools {
    pub(crate) pictures: Pictures,
    pub(crate) assets: asset_list::AssetList,
    pub(crate) tiles: tiles::Tiles,
    pub(crate) timeline: timeline::Timeline,
    #[cfg(feature = "3d")]
    pub(crate) terrain: terrain::Sculptor,
    pub(crate) code: code::CodeEditor,
}

/// Those that work in the viewport.
#[derive(Clone, Copy)]
pub(crate) enum Tool {
    Tiles,
    #[cfg(feature = "3d")]
    Terrain,
}

impl Tools {
    pub(crate) fn brush(&mut self, tool: Tool) -> &mut dyn Brush {
        match tool {
            Tool::Tiles => &mut self.tiles,
            #[cfg(feature = "3d")]
            Tool::Terrain => &mut self.terrain,
        }
    }
}

/// Reads the selected row's field of a type.
fn selected<T: Identity<Value = T>, U>(
    editor: &mut Editor,
    read: impl FnOnce(&T) -> U,
) -> Option<(AnyHandle, U)> {
    let row = editor.selected()?;
    Some((row, editor.world(|world| world.peek::<&T>(row).map(read))?))
}

/// For a panel whose field the selection lacks: buttons for the rows that have one.
fn offer<T: Identity<Value = T>>(ui: &mut Ui, editor: &mut Editor, name: &str) {
    let mut rows: Vec<_> =
        editor.world(|world| world.iter::<(&T, AnyHandle)>().map(|it| it.1).take(12).collect());
    rows.retain(|&row| editor.field_name::<T>(row).is_some());
    ui.horizontal_wrapped(|ui| {
        ui.weak(format!("Select a row that has {name}."));
        for row in rows {
            if ui.button(editor.label(row)).clicked() {
                editor.select([row]);
            }
        }
    });
}
