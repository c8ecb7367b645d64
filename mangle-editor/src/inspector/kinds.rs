//! A `ValueType` that remembers what it has found inside itself, since finding it is slow.

use std::collections::HashMap;

use mangle_core::{ValueForm, ValueType};

pub(super) struct Kind {
    pub(super) own: ValueType,
    fields: HashMap<String, Kind>,
    /// A map's key is under `None`.
    items: HashMap<Option<usize>, Kind>,
}

impl Kind {
    pub(super) fn new(own: ValueType) -> Self {
        Self { own, fields: HashMap::new(), items: HashMap::new() }
    }

    pub(super) fn name(&self) -> &str {
        self.own.name().unwrap_or_default()
    }

    pub(super) fn form(&self) -> ValueForm {
        self.own.form()
    }

    pub(super) fn field(&mut self, name: &str) -> &mut Self {
        self.fields.entry(name.to_owned()).or_insert_with(|| Self::new(self.own.field(name)))
    }

    pub(super) fn item(&mut self, index: usize) -> &mut Self {
        let index = if matches!(self.form(), ValueForm::Tuple(_)) { index } else { 0 };
        self.items.entry(Some(index)).or_insert_with(|| Self::new(self.own.item(index)))
    }

    pub(super) fn key(&mut self) -> &mut Self {
        self.items.entry(None).or_insert_with(|| Self::new(self.own.key()))
    }
}
