//! A `ValueType` that remembers what it has found inside itself, since finding it is slow.

use std::collections::HashMap;

use mangle_core::{ValueForm, ValueType};

/// What a value means, where its type's serde description doesn't say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Layers,
    Radians,
    Curve,
    Gradient,
    FontSize,
}

/// By the names of the struct and of the field.
const ROLES: [(&str, &str, Role); 7] = [
    ("Span", "size", Role::FontSize),
    ("Camera2d", "layers", Role::Layers),
    ("Camera3d", "layers", Role::Layers),
    ("Emitter", "rotation", Role::Radians),
    ("Emitter", "spin", Role::Radians),
    ("Emitter", "size_over_life", Role::Curve),
    ("Emitter", "color_over_life", Role::Gradient),
];

pub(super) struct Kind {
    pub(super) own: ValueType,
    pub(super) role: Option<Role>,
    fields: HashMap<String, Kind>,
    /// A map's key is under `None`.
    items: HashMap<Option<usize>, Kind>,
}

impl Kind {
    pub(super) fn new(own: ValueType, role: Option<Role>) -> Self {
        Self { own, role, fields: HashMap::new(), items: HashMap::new() }
    }

    pub(super) fn name(&self) -> &str {
        self.own.name().unwrap_or_default()
    }

    pub(super) fn form(&self) -> ValueForm {
        self.own.form()
    }

    pub(super) fn field(&mut self, name: &str) -> &mut Self {
        self.fields.entry(name.to_owned()).or_insert_with(|| {
            let is_it = |&&(owner, field, _): &&_| self.own.name() == Some(owner) && name == field;
            Self::new(self.own.field(name), ROLES.iter().find(is_it).map(|it| it.2))
        })
    }

    pub(super) fn item(&mut self, index: usize) -> &mut Self {
        let index = if matches!(self.form(), ValueForm::Tuple(_)) { index } else { 0 };
        let role = self.role.filter(|_| self.form() == ValueForm::Option);
        self.items.entry(Some(index)).or_insert_with(|| Self::new(self.own.item(index), role))
    }

    pub(super) fn key(&mut self) -> &mut Self {
        self.items.entry(None).or_insert_with(|| Self::new(self.own.key(), None))
    }
}
