//! The fields of the selected row, or of the extra data.

mod collections;
mod curves;
mod kinds;
mod labels;
mod references;
mod scalars;
mod values;

use std::collections::HashMap;

use egui::{TextEdit, Ui};
use mangle_core::prelude::AnyHandle;
use mangle_core::{Value, ValueError};
use mangle_render::{Layers, Transform2d};

use self::kinds::{Kind, Role};
use self::labels::{begin_form, labeled};
use self::values::Form;
use crate::editor::{Request, holds};
use crate::{Editor, Mode, Origin};

/// A row, or else a struct of extra data.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Owner {
    Row(AnyHandle),
    Extra(String),
}

#[derive(Default)]
pub(crate) struct Inspector {
    /// By the names of the type and of the field.
    kinds: HashMap<(String, String), Result<Kind, ValueError>>,
    /// What has been read since the editor's revision last changed.
    values: HashMap<(Owner, String), Result<Value, ValueError>>,
    revision: u64,
    /// The part whose fields were last opened.
    part: Option<String>,
}

impl Inspector {
    pub(crate) fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        begin_form(ui);
        let Some(row) = editor.selected() else { return self.show_extras(ui, editor) };
        let type_name = editor.type_name(row);
        heading(ui, editor, row, &type_name);
        let part = editor.part().map(str::to_owned);
        let to_open = part.clone().filter(|_| self.part != part);
        self.part = part;
        // A section stays open or shut from one row of a type to the next.
        ui.push_id(&type_name, |ui| {
            for name in editor.field_names(&type_name) {
                let others = editor.selection().to_vec();
                self.edit(ui, editor, (&Owner::Row(row), &name), to_open.as_deref(), &others);
            }
        });
    }

    /// One field of any row.
    #[cfg(feature = "3d")]
    pub(crate) fn field(&mut self, ui: &mut Ui, editor: &mut Editor, row: AnyHandle, name: &str) {
        begin_form(ui);
        self.edit(ui, editor, (&Owner::Row(row), name), None, &[]);
    }

    fn show_extras(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.heading("Extra data");
        ui.weak("Nothing is selected. No scene holds these, so they aren't saved.");
        let types: Vec<_> =
            editor.reflect(|it| it.extra_types().map(|(name, _)| name.to_owned()).collect());
        for type_name in types {
            let (owner, mut names) =
                (Owner::Extra(type_name.clone()), editor.field_names(&type_name));
            names.retain(|name| self.kind(editor, &type_name, name).is_ok());
            if !names.is_empty() {
                ui.collapsing(&type_name, |ui| {
                    names.iter().for_each(|name| self.edit(ui, editor, (&owner, name), None, &[]));
                });
            }
        }
    }

    /// What is changed is changed in `others` too, where they have such a field.
    fn edit(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        (owner, name): (&Owner, &str),
        to_open: Option<&str>,
        others: &[AnyHandle],
    ) {
        if std::mem::replace(&mut self.revision, editor.revision()) != editor.revision() {
            self.values.clear();
        }
        let (type_name, place) = match owner {
            Owner::Row(row) => (editor.type_name(*row), name.to_owned()),
            Owner::Extra(extra) => (extra.clone(), format!("{extra}.{name}")),
        };
        let read = |editor: &mut Editor| {
            editor.reflect(|reflect| match owner {
                Owner::Row(row) => reflect.field(*row, name),
                Owner::Extra(_) => reflect.extra(&place),
            })
        };
        let key = (owner.clone(), name.to_owned());
        let known = self.values.remove(&key).unwrap_or_else(|| read(editor));
        let (mut value, kind) = match (known, self.kind(editor, &type_name, name)) {
            (Ok(value), Ok(kind)) => (value, kind),
            (Ok(value), Err(why)) => return read_only(ui, name, &value.to_string(), why),
            (Err(why), _) => return read_only(ui, name, "—", &why),
        };
        let is_in_pixels =
            matches!(owner, Owner::Row(row) if editor.field_name::<Transform2d>(*row).is_some());
        let mut form = Form { editor, path: name.to_owned(), to_open, is_in_pixels };
        if !form.value(ui, name, &mut value, kind) {
            self.values.insert(key, Ok(value));
        } else if let (Owner::Row(row), Ok(old)) = (owner, read(editor)) {
            editor.attempt(|editor| editor.set_field(*row, name, &value));
            for &other in others.iter().filter(|&other| other != row) {
                if let Ok(own) = editor.field(other, name) {
                    _ = editor.set_field(other, name, &patched(own, &old, &value));
                }
            }
        } else {
            editor.attempt(|editor| editor.set_extra(&place, &value));
        }
    }

    fn kind(
        &mut self,
        editor: &mut Editor,
        type_name: &str,
        name: &str,
    ) -> &mut Result<Kind, ValueError> {
        self.kinds.entry((type_name.to_owned(), name.to_owned())).or_insert_with(|| {
            editor.reflect(|reflect| {
                let own = reflect.field_type(type_name, name)?;
                let position = reflect.field_names(type_name)?.position(|it| it == name);
                let shape =
                    reflect.types().find(|(it, _)| *it == type_name).map(|(_, shape)| shape);
                let field = shape.zip(position).and_then(|(shape, at)| shape.fields().get(at));
                Ok(Kind::new(own, field.is_some_and(holds::<Layers>).then_some(Role::Layers)))
            })
        })
    }
}

/// Shows a field that can't be edited, with the reason as its tooltip.
fn read_only(ui: &mut Ui, name: &str, text: &str, why: &ValueError) {
    labeled(ui, name, |ui| {
        ui.add(egui::Label::new(egui::RichText::new(text).weak()).truncate())
            .on_hover_text(why.to_string())
    });
}

fn heading(ui: &mut Ui, editor: &mut Editor, row: AnyHandle, type_name: &str) {
    ui.horizontal(|ui| {
        ui.heading(type_name);
        if editor.selection().len() > 1 {
            ui.weak(format!("and {} more", editor.selection().len() - 1));
        }
    });
    if let Origin::Prefab(path) = editor.origin(row) {
        let path = path.to_owned();
        let link = labeled(ui, "prefab", |ui| {
            ui.link(&path).on_hover_text("Edits are saved as overrides. Click to open it.")
        });
        if link.clicked() {
            editor.request(Request::Open(path));
        }
    }
    if editor.origin(row) == Origin::Game {
        ui.weak("The game made this row, so edits to it aren't saved.");
    } else if editor.mode() != Mode::Editing {
        ui.weak("Edits last until the game is stopped.");
    } else if editor.outermost(row) == row {
        let mut name = editor.entry_name(row);
        let field = |ui: &mut Ui| {
            let id = ui.make_persistent_id(editor.key(row));
            scalars::line(ui, id, &mut name, |field: TextEdit| field.hint_text("none")).changed()
        };
        if labeled(ui, "name", field) {
            editor.attempt(|editor| editor.rename(row, name.trim()));
        }
    }
    ui.separator();
}

/// `own`, with the changes that lead from `old` to `new`.
fn patched(mut own: Value, old: &Value, new: &Value) -> Value {
    match (&mut own, old, new) {
        _ if old == new => {}
        (Value::Struct(fields), Value::Struct(_), Value::Struct(_)) => {
            for (name, field) in fields {
                if let Some((old, new)) = old.get(name).zip(new.get(name)) {
                    *field = patched(std::mem::take(field), old, new);
                }
            }
        }
        (Value::List(items), Value::List(old), Value::List(new))
            if [old.len(), new.len()] == [items.len(); 2] =>
        {
            for (item, (old, new)) in items.iter_mut().zip(old.iter().zip(new)) {
                *item = patched(std::mem::take(item), old, new);
            }
        }
        (Value::Option(Some(inner)), Value::Option(Some(old)), Value::Option(Some(new))) => {
            **inner = patched(std::mem::take(inner), old, new);
        }
        _ => return new.clone(),
    }
    own
}
