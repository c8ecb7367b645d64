//! Chooses the widgets for a value. Each method gives whether the value was changed.

use egui::collapsing_header::CollapsingState;
use egui::{Align, ComboBox, Sense, Ui};
use mangle_core::{Value, ValueForm};

use super::kinds::{Kind, Role};
use super::labels::{caption, labeled};
use super::{curves, scalars};
use crate::Editor;
use crate::assets::FileKind;
use crate::editor::make_visible;

/// What the engine's types keep for saves, and no one would edit.
const BOOKKEEPING: [(&str, &[&str]); 9] = [
    ("Transform2d", &["owner"]),
    ("Transform3d", &["owner"]),
    ("Tilemap", &["announced_to", "seconds"]),
    ("Terrain", &["dabs"]),
    ("Animation", &["progress"]),
    ("Animator", &["progress", "fading"]),
    ("ClipBlend", &["eased"]),
    ("ThirdPersonCamera", &["eased"]),
    ("Emitter", &["progress"]),
];

pub(super) struct Form<'a, 'e> {
    pub(super) editor: &'a mut Editor<'e>,
    /// The way to the value from its row, spelt as a part's path is.
    pub(super) path: String,
    /// The sections on the way to this path are to be opened.
    pub(super) to_open: Option<&'a str>,
    /// Whether new sizes are to be in pixels, and not in metres.
    pub(super) is_in_pixels: bool,
}

impl Form<'_, '_> {
    /// A line, with a section under it if the value has more inside than fits on one.
    pub(super) fn value(
        &mut self,
        ui: &mut Ui,
        label: &str,
        value: &mut Value,
        kind: &mut Kind,
    ) -> bool {
        self.value_with(ui, label, value, kind, |_| ())
    }

    /// `buttons` come first on the line.
    pub(super) fn value_with(
        &mut self,
        ui: &mut Ui,
        label: &str,
        value: &mut Value,
        kind: &mut Kind,
        buttons: impl FnOnce(&mut Ui),
    ) -> bool {
        let (id, is_section) = (ui.make_persistent_id(&self.path), has_body(value, kind));
        let line = |form: &mut Self, ui: &mut Ui, value: &mut Value, kind: &mut Kind| {
            buttons(ui);
            ui.push_id(id, |ui| form.head(ui, value, kind)).inner
        };
        if !is_section {
            return labeled(ui, label, |ui| line(self, ui, value, kind));
        }
        let mut section =
            CollapsingState::load_with_default_open(ui.ctx(), id, !self.path.contains(['.', '[']));
        if self.to_open.is_some_and(|path| path.starts_with(&self.path)) {
            section.set_open(true);
            ui.scroll_to_cursor(Some(Align::TOP));
        }
        let mut is_clicked = false;
        let mut header = section.show_header(ui, |ui| {
            is_clicked = caption(ui, label, Sense::click()).clicked();
            line(self, ui, value, kind)
        });
        if is_clicked {
            header.toggle();
        }
        let (_, head, body) = header.body_unindented(|ui| {
            ui.spacing_mut().indent = 10.0;
            ui.indent(id, |ui| {
                ui.spacing_mut().indent = ui.ctx().global_style().spacing.indent;
                self.body(ui, value, kind)
            })
        });
        head.inner || body.is_some_and(|body| body.inner.inner)
    }

    /// What stands on the value's own line.
    pub(super) fn head(&mut self, ui: &mut Ui, value: &mut Value, kind: &mut Kind) -> bool {
        match value {
            _ if kind.name() == "Color" => scalars::color(ui, value),
            Value::List(items) if kind.name() == "Quat" => scalars::rotation(ui, items),
            Value::Variant(name, Some(inner)) if kind.name() == "Rotation" && name == "Quat" => {
                inner.as_list_mut().is_some_and(|items| scalars::rotation(ui, items))
            }
            Value::Variant(_, Some(inner)) if kind.name() == "Angle" => scalars::angle(ui, inner),
            Value::F32(_) if self.path == "rotation" || self.path.ends_with(".rotation") => {
                scalars::angle(ui, value)
            }
            Value::F32(_) if kind.role == Some(Role::Radians) => scalars::angle(ui, value),
            Value::List(items) if kind.role == Some(Role::Radians) => scalars::angles(ui, items),
            Value::List(items) if kind.role == Some(Role::Layers) => scalars::layers(ui, items),
            Value::List(_) if matches!(kind.role, Some(Role::Curve | Role::Gradient)) => {
                let is_changed = self.count(ui, value, kind);
                let is_curve = kind.role == Some(Role::Curve);
                let paint = if is_curve { curves::curve } else { curves::gradient };
                paint(ui, value.as_list().unwrap_or_default());
                is_changed
            }
            Value::Option(inner) => {
                let mut is_some = inner.is_some();
                if ui.checkbox(&mut is_some, "").changed() {
                    *inner = is_some.then(|| self.blank(kind.item(0))).flatten().map(Box::new);
                    return true;
                }
                inner.as_mut().is_some_and(|inner| self.head(ui, inner, kind.item(0)))
            }
            Value::Variant(..) => self.variant(ui, value, kind),
            Value::Handle(handle) => self.handle(ui, handle, kind.own.name()),
            Value::String(path) if let Some(files) = file_kind(path, kind) => {
                self.asset(ui, path, files)
            }
            Value::List(items) if is_vector(items, kind) => {
                scalars::vector(ui, items, kind, &self.path)
            }
            Value::List(_) | Value::Map(_) => self.count(ui, value, kind),
            Value::Struct(_) | Value::Unit => ui.weak(kind.name()).changed(),
            _ => scalars::scalar(ui, value, kind.form()),
        }
    }

    fn variant(&mut self, ui: &mut Ui, value: &mut Value, kind: &mut Kind) -> bool {
        let Value::Variant(name, inner) = value else { return false };
        let mut chosen = None;
        let variants = if let ValueForm::Enum(variants) = kind.form() { variants } else { &[] };
        ComboBox::from_id_salt("variant").width(60.0).selected_text(&**name).show_ui(ui, |ui| {
            let is_chosen =
                |&&variant: &&&str| ui.selectable_label(variant == name, variant).clicked();
            chosen = variants.iter().filter(is_chosen).last().filter(|&&variant| variant != name);
        });
        let Some(&chosen) = chosen else {
            return match inner.as_deref_mut() {
                Some(Value::Struct(_)) | None => false,
                Some(inner) => self.head(ui, inner, kind.field(name)),
            };
        };
        let Some(mut held) = self.blank(kind.field(chosen)) else { return false };
        if kind.name() == "Occluder" {
            make_visible(&format!("Occluder::{chosen}"), "", &mut held, self.is_in_pixels);
        }
        // A radius is worth keeping from one shape to the next.
        if let Value::Struct(fields) = &mut held {
            for (key, field) in fields {
                let kept = inner.as_ref().and_then(|old| old.get(key));
                let kept = kept
                    .filter(|old| std::mem::discriminant(*old) == std::mem::discriminant(field));
                kept.into_iter().for_each(|kept| field.clone_from(kept));
            }
        }
        *value = Value::Variant(chosen.into(), (held != Value::Unit).then(|| held.into()));
        true
    }

    fn body(&mut self, ui: &mut Ui, value: &mut Value, kind: &mut Kind) -> bool {
        match value {
            Value::Option(Some(inner)) => self.body(ui, inner, kind.item(0)),
            Value::Variant(name, Some(inner)) => {
                self.within(&format!(".{name}"), |form| form.body(ui, inner, kind.field(name)))
            }
            Value::Struct(_) => self.fields(ui, value, kind),
            Value::List(items) => self.list(ui, items, kind),
            Value::Map(entries) => self.map(ui, entries, kind),
            _ => false,
        }
    }

    fn fields(&mut self, ui: &mut Ui, value: &mut Value, kind: &mut Kind) -> bool {
        let hidden =
            BOOKKEEPING.iter().find(|(name, _)| *name == kind.name()).map_or(&[][..], |it| it.1);
        let (Value::Struct(fields), mut is_changed) = (&mut *value, false) else { return false };
        let mut show = |form: &mut Self, name: &str, field: &mut Value, kind: &mut Kind| {
            !hidden.contains(&name)
                && form
                    .within(&format!(".{name}"), |it| it.value(ui, name, field, kind.field(name)))
        };
        for (name, field) in fields {
            is_changed |= show(self, name, field, kind);
        }
        // A type may leave out what is empty.
        let known = if let ValueForm::Struct(names) = kind.form() { names } else { &[] };
        for name in known {
            let mut empty = match kind.field(name).form() {
                _ if value.get(name).is_some() => continue,
                ValueForm::Option => Value::Option(None),
                ValueForm::List => Value::List(Vec::new()),
                _ => continue,
            };
            is_changed |= show(self, name, &mut empty, kind) && value.insert(name, empty);
        }
        is_changed
    }

    pub(super) fn within<R>(&mut self, step: &str, work: impl FnOnce(&mut Self) -> R) -> R {
        let length = self.path.len();
        self.path += step;
        let outcome = work(self);
        self.path.truncate(length);
        outcome
    }

    pub(super) fn blank(&mut self, kind: &Kind) -> Option<Value> {
        if kind.role == Some(Role::Layers) {
            return Some(vec![Value::Int(0)].into());
        }
        if kind.role == Some(Role::FontSize) {
            return Some(Value::F32(if self.is_in_pixels { 24.0 } else { 1.0 }));
        }
        let mut value = self.editor.report(kind.own.blank())?;
        make_visible(kind.name(), "", &mut value, self.is_in_pixels);
        Some(value)
    }
}

/// A script is a path, though its type doesn't say so.
fn file_kind(path: &str, kind: &Kind) -> Option<FileKind> {
    FileKind::wanted_by(kind.name())
        .or((kind.form() == ValueForm::Any && FileKind::of(path) == FileKind::Script)
            .then_some(FileKind::Script))
}

fn is_vector(items: &[Value], kind: &Kind) -> bool {
    kind.form() != ValueForm::List
        && (1..=4).contains(&items.len())
        && items.iter().all(|it| it.as_f64().is_some())
}

fn has_body(value: &Value, kind: &mut Kind) -> bool {
    match value {
        _ if matches!(kind.name(), "Color" | "Quat" | "Rotation" | "Angle")
            && !matches!(value, Value::Struct(_) if kind.name() != "Color") =>
        {
            false
        }
        _ if kind.role == Some(Role::Layers) => false,
        Value::Option(Some(inner)) => has_body(inner, kind.item(0)),
        Value::Variant(name, Some(inner)) => has_body(inner, kind.field(name)),
        Value::List(items) => !items.is_empty() && !is_vector(items, kind),
        Value::Map(entries) => !entries.is_empty(),
        Value::Struct(fields) => !fields.is_empty(),
        _ => false,
    }
}
