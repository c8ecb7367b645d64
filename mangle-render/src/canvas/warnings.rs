//! Warnings about fields that have no effect, each logged once.

use mangle_core::log;

/// The `(struct, field type)` pairs that have been reported.
#[derive(Default)]
pub(crate) struct Warnings(Vec<(&'static str, &'static str)>);

impl Warnings {
    /// Reports that the struct `owner` has a field of type `D`, but lacks the field that `D` needs.
    pub(crate) fn missing_field<D>(&mut self, owner: &'static str, missing: &str) {
        let field = std::any::type_name::<D>();
        if !self.0.contains(&(owner, field)) {
            self.0.push((owner, field));
            let path = field.split_once('<').map_or(field, |(path, _)| path);
            let field = path.rsplit_once("::").map_or(path, |(_, name)| name);
            log::warn!("`{owner}` has a `{field}` but no `{missing}`, so it has no effect");
        }
    }
}
