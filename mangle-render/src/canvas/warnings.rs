//! Warnings about fields that have no effect, each logged once.

use mangle_core::log;

#[derive(Default)]
pub(crate) struct Warnings {
    /// The `(struct, field type)` pairs that have been reported.
    fields: Vec<(&'static str, &'static str)>,
    messages: Vec<String>,
}

impl Warnings {
    #[cold]
    pub(crate) fn once(&mut self, message: impl std::fmt::Display) {
        let message = message.to_string();
        if !self.messages.contains(&message) {
            log::warn!("{message}");
            self.messages.push(message);
        }
    }

    /// Reports that the struct `owner` has a field of type `D`, but lacks the field that `D` needs.
    pub(crate) fn missing_field<D>(&mut self, owner: &'static str, missing: &str) {
        let field = std::any::type_name::<D>();
        if !self.fields.contains(&(owner, field)) {
            self.fields.push((owner, field));
            let path = field.split_once('<').map_or(field, |(path, _)| path);
            let field = path.rsplit_once("::").map_or(path, |(_, name)| name);
            log::warn!("`{owner}` has a `{field}` but no `{missing}`, so it has no effect");
        }
    }
}
