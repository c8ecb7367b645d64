//! Makes rows from the loosely typed fields that another editor stores, such as a map's objects.
//!
//! Each object's fields are gathered in a tree (`node`), guided by the type (`field_type`). The tree
//! is written as a scene's text (`text`), so the values and the errors are those of scenes.

mod field_type;
mod node;
mod row_type;
mod text;

use std::any::Any;
use std::fmt;
use std::rc::Rc;

use self::field_type::FieldType;
use self::node::{Builder, Node};
pub use self::row_type::RowField;
use self::row_type::RowType;
use super::error::{NameError, unknown};
use super::type_names::TypeNames;
use crate::api::lend::View;
use crate::api::schema::{NoSchema, Schema};
use crate::api::world::World;
use crate::data::catalogue::Catalogue;
use crate::data::save::types::all_defaults;
use crate::handle::{AnyHandle, RawHandle};
use crate::value::{Defaults, Value, ValueError, ValueType};

/// Rows that are read from loosely typed fields, may hold each other's handles, and are appended
/// together. Dropping the batch adds nothing.
///
/// ```
/// # use mangle_core::prelude::*;
/// use mangle_core::tools::RowBatch;
///
/// #[data] struct Crab { home: Vec2, speed: f32, shells: u8 }
/// # #[derive(Schema)] #[mangle(types(Crab))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let crab = registry.with_world(|mut world: World<Game>| {
///     let mut batch = RowBatch::new(&mut world);
///     let crab = batch.reserve("Crab")?;
///     let mut draft = batch.draft(crab);
///     draft.set("home", &"(1, 2)".into())?;
///     draft.set("speed", &3.into())?;
///     batch.read(draft, &|_| None)?;
///     batch.append_deferred();
///     Ok::<_, mangle_core::ValueError>(crab)
/// })??;
/// assert_eq!(registry.peek::<(&Vec2, &f32, &u8)>(crab), Some((&vec2(1.0, 2.0), &3.0, &0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RowBatch<'a> {
    view: View<'a, NoSchema>,
    catalogue: &'a Catalogue,
    names: TypeNames<'a>,
    defaults: Defaults,
    /// Indexed by table, and filled on first use.
    types: Vec<Option<Rc<RowType>>>,
    /// How many handles of each table have been reserved.
    reserved: Vec<usize>,
    rows: Vec<(AnyHandle, Box<dyn Any>)>,
}

/// The fields that have been given for one row of a [`RowBatch`].
///
/// A path is field names with dots between them. It may skip the name of a `compose` field, and may
/// name a vector's `x`, a tuple's `0`, a map's key or an enum's variant.
pub struct RowDraft {
    row: AnyHandle,
    ty: Rc<RowType>,
    root: Node,
    builder: Builder,
}

impl<'a> RowBatch<'a> {
    /// An empty batch. It borrows the world, so that no other row takes a reserved handle.
    pub fn new<R: Schema>(world: &'a mut World<'_, R>) -> Self {
        let view = world.writer().without_schema().view();
        let (catalogue, model) = (&**Catalogue::of(view.state), view.state.model);
        Self {
            view,
            catalogue,
            names: TypeNames::new(&catalogue.rows),
            defaults: Defaults::new(move || all_defaults(model)),
            types: vec![None; catalogue.rows.len()],
            reserved: vec![0; catalogue.rows.len()],
            rows: Vec::new(),
        }
    }

    /// Whether a name, spelt as in a scene, is that of one or more row types.
    pub fn has_type(&self, type_name: &str) -> bool {
        !self.names.candidates(type_name).is_empty()
    }

    /// The name of the row type that is most like a misspelt name, if any is close.
    pub fn nearest_type(&self, type_name: &str) -> Option<&'a str> {
        crate::value::suggest::nearest(type_name, self.catalogue.rows.iter().map(|ty| &*ty.name))
    }

    /// Whether a type is transient, and its fields as systems see them.
    ///
    /// # Errors
    ///
    /// As for [`reserve`](Self::reserve).
    pub fn describe(&mut self, type_name: &'a str) -> Result<(bool, Rc<[RowField]>), ValueError> {
        let table = self.table(type_name)?;
        Ok((self.catalogue.rows[table].is_transient, self.row_type(table).fields.clone()))
    }

    /// The handle that the next row of a type will have. Each reserved row must then be
    /// [read](Self::read), in the order of these calls.
    ///
    /// # Errors
    ///
    /// The name is unknown or ambiguous, or the type lacks `Deserialize`.
    pub fn reserve(&mut self, type_name: &'a str) -> Result<AnyHandle, ValueError> {
        let (table, state) = (self.table(type_name)?, self.view.state);
        self.row_type(table);
        self.reserved[table] += 1;
        Ok(state.any_handle(state.tables[table].predict(self.reserved[table] - 1)))
    }

    /// Whether a row exists, and has a type of this name.
    pub fn is_row_of(&mut self, row: AnyHandle, type_name: &'a str) -> bool {
        let table = self.view.state.locate(row.raw).map(|(table, _)| table);
        table.is_some() && table == self.table(type_name).ok()
    }

    /// Starts on the fields of a reserved row.
    ///
    /// # Panics
    ///
    /// If no row of that type was reserved.
    pub fn draft(&self, row: AnyHandle) -> RowDraft {
        let ty = self.types[row.raw.table()].clone().expect("the row was reserved");
        RowDraft { row, ty, root: Node::Group(Vec::new()), builder: Builder::default() }
    }

    /// Deserializes a row. A field that the draft lacks gets serde's default, or else the default
    /// that a [save](crate::Save) would give a new field. `named` finds the row for a handle that
    /// was given as text.
    ///
    /// # Errors
    ///
    /// A value doesn't fit its field, or a field has neither a value nor a default.
    pub fn read(
        &mut self,
        draft: RowDraft,
        named: &dyn Fn(&str) -> Option<AnyHandle>,
    ) -> Result<(), ValueError> {
        let RowDraft { row, ty, root, builder } = draft;
        let types = &self.catalogue.rows;
        let resolve = |name: &str, _| {
            let found = builder.handle(name).or_else(|| named(name));
            let found = found.or(name.is_empty().then(AnyHandle::default));
            let found = found.ok_or_else(|| unknown("object named", name, []))?;
            let is_dead = found.raw == RawHandle::DEAD;
            let ty = types.get(found.raw.table()).filter(|_| !is_dead);
            Ok((found, ty.map_or("", |ty| &*ty.name)))
        };
        let value = text::read(&types[row.raw.table()], &ty.root, &root, &self.defaults, resolve)?;
        self.rows.push((row, value));
        Ok(())
    }

    /// Queues the rows that were read.
    ///
    /// # Panics
    ///
    /// If the rows of a type weren't read in the order that they were reserved.
    pub fn append_deferred(self) {
        for (reserved, row) in self.rows {
            let handle = self.view.append_boxed(reserved.raw.table(), row);
            assert_eq!(handle, reserved, "rows are read in the order that they were reserved");
        }
    }

    fn table(&mut self, type_name: &'a str) -> Result<usize, ValueError> {
        let table = self.names.find(type_name).map_err(|error| match error {
            NameError::AmbiguousType { choices, .. } => {
                ValueError::new(format_args!("the type could be `{}`", choices.join("` or `")))
            }
            other => ValueError::new(other),
        })?;
        match self.catalogue.rows[table].vtable.read {
            Some(_) => Ok(table),
            None => Err(ValueError::new("the type doesn't implement `Deserialize`")),
        }
    }

    fn row_type(&mut self, table: usize) -> &RowType {
        self.types[table].get_or_insert_with(|| Rc::new(RowType::new(&self.catalogue.rows[table])))
    }
}

impl RowDraft {
    /// Sets a field, or merges a struct into it. A string is read as a scene's text, unless the field
    /// takes text, and a blank one sets nothing. Numbers are converted where nothing is lost, and an
    /// integer picks an enum's variant by its index.
    ///
    /// # Errors
    ///
    /// There is no such field, or a string isn't one value in a scene's syntax.
    pub fn set(&mut self, path: &str, value: &Value) -> Result<(), ValueError> {
        self.merge(path, value, true)
    }

    /// Like [`set`](Self::set), but keeps whatever has been set already, at any depth.
    ///
    /// # Errors
    ///
    /// As for `set`.
    pub fn suggest(&mut self, path: &str, value: &Value) -> Result<(), ValueError> {
        self.merge(path, value, false)
    }

    /// Whether a field has been set, by itself or as a part of an outer value.
    pub fn is_set(&self, path: &str) -> bool {
        self.ty.full_path(path).is_ok_and(|path| self.root.has(&path))
    }

    /// The type of a field, inside any `Option`.
    ///
    /// # Errors
    ///
    /// There is no such field.
    pub fn field_type(&self, path: &str) -> Result<ValueType, ValueError> {
        Ok(self.ty.root.follow(&self.ty.full_path(path)?)?.ty.clone())
    }

    fn merge(&mut self, path: &str, value: &Value, replaces: bool) -> Result<(), ValueError> {
        let root: &FieldType = &self.ty.root;
        if let Some(node) = self.builder.at_path(root, &self.ty.full_path(path)?, value)? {
            self.root.merge(node, root, replaces);
        }
        Ok(())
    }
}

impl fmt::Debug for RowBatch<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("RowBatch").finish_non_exhaustive()
    }
}

impl fmt::Debug for RowDraft {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("RowDraft").field("row", &self.row).finish_non_exhaustive()
    }
}
