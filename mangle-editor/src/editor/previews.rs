//! Keeps emitters' previews playing through an edit, which replaces the whole field.

use mangle_core::Identity;
use mangle_core::prelude::*;
use mangle_render::prelude::*;

use super::Editor;

/// Copies of the emitters of a row and its parts.
pub(super) struct Previews {
    row: AnyHandle,
    in_plane: Vec<Emitter2d>,
    #[cfg(feature = "3d")]
    in_space: Vec<Emitter3d>,
}

impl Previews {
    pub(super) fn of(editor: &mut Editor, row: AnyHandle) -> Self {
        Self {
            row,
            in_plane: copy(editor, row),
            #[cfg(feature = "3d")]
            in_space: copy(editor, row),
        }
    }

    pub(super) fn put_back(self, editor: &mut Editor) {
        pair_up(editor, self.row, self.in_plane, Emitter2d::continue_preview);
        #[cfg(feature = "3d")]
        pair_up(editor, self.row, self.in_space, Emitter3d::continue_preview);
    }
}

fn copy<T: Identity<Value = T> + Clone>(editor: &mut Editor, row: AnyHandle) -> Vec<T> {
    let mut copies = Vec::new();
    editor.world(|world| world.each_in::<&T>(row, |field| copies.push(field.clone())));
    copies
}

fn pair_up<T: Identity<Value = T>>(
    editor: &mut Editor,
    row: AnyHandle,
    copies: Vec<T>,
    merge: fn(&mut T, T),
) {
    let mut copies = copies.into_iter();
    editor.world(|world| {
        world.each_in::<&mut T>(row, |field| {
            if let Some(copy) = copies.next() {
                merge(field, copy);
            }
        });
    });
}
