//! What fields may hold, and plain values for new rows.

use super::{Reflect, build, no_deserialize, read};
use crate::value::{Step, Value, ValueError, ValueType};

impl Reflect<'_> {
    /// What a field may hold. Its type and name are as for [`field_names`](Self::field_names).
    ///
    /// # Errors
    ///
    /// There is no such type or field, or the field's type lacks `Deserialize`.
    pub fn field_type(&self, type_name: &str, name: &str) -> Result<ValueType, ValueError> {
        let listed = self.catalogue.named(type_name)?;
        let make = listed.codecs[listed.field(name)?].make;
        make.map(ValueType::new)
            .ok_or_else(|| no_deserialize().inside(&[type_name, name].map(Step::Field)))
    }

    /// A value for [`append_deferred`](Self::append_deferred) to make a plain row of: the type's
    /// `Default` if it has that and `Serialize`, and otherwise as for [`ValueType::blank`].
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// #[derive(Mangle, serde::Deserialize)]
    /// struct Chest { gold: u32, #[serde(default)] is_open: bool }
    /// # #[derive(Schema)] #[mangle(types(Chest))] struct Game;
    /// # let mut registry = Registry::<Game>::default();
    /// registry.with_world(|mut world: World<Game>| {
    ///     let mut world = world.reflect();
    ///     let chest = world.blank("Chest").unwrap();
    ///     assert_eq!(chest.to_string(), "(gold: 0)");
    ///     world.append_deferred("Chest", &chest).unwrap();
    /// })?;
    /// # Ok::<(), mangle_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Not exactly one type has that name, it lacks `Deserialize`, or it refused all that was tried.
    pub fn blank(&self, type_name: &str) -> Result<Value, ValueError> {
        let vtable = self.catalogue.rows[self.catalogue.table(type_name)?].kept.vtable;
        let default = vtable.default.and_then(|make| read(vtable.codec, &*make()).ok());
        let blank = match default.filter(|value| build(vtable.codec, value).is_ok()) {
            Some(value) => Ok(value),
            None => (vtable.codec.make.ok_or_else(no_deserialize))
                .and_then(|make| ValueType::new(make).blank()),
        };
        blank.map_err(|error| error.inside(&[Step::Field(type_name)]))
    }
}
