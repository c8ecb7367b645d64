//! What one schema declares, and the `Model` that joins it with its plugins.

use std::any::TypeId;

use super::index::Index;
use crate::model::access::DescriptionLink;
use crate::model::description::{Describe, MakeDefault, Top};
use crate::model::identity::Identity;
use crate::model::shape::{Kind, Shape};
use crate::model::type_info::{Key, TypeInfo};
use crate::storage::table::TableType;
use crate::storage::vtable::TypeVtable;

/// The most schemas that may join in one registry.
pub(crate) const MAX_SCHEMAS: usize = 250;

/// The most structs of extra data in one registry.
pub(crate) const MAX_EXTRAS: usize = 250;

/// What one `#[derive(Schema)]` lists, apart from the systems themselves.
pub struct Declaration {
    /// The schema type.
    pub ty: &'static TypeInfo,
    /// The schema's `types(..)`.
    pub tables: &'static [TableType],
    /// The schema's `extra(..)`.
    pub extras: &'static [ExtraType],
    /// The schema's `events(..)`.
    pub events: &'static [(TypeId, TypeVtable)],
    /// The schema's `plugins(..)`.
    pub plugins: &'static [&'static Declaration],
    /// The length of the schema's `systems(..)`. It is a static of its own, so that an incremental
    /// build finds the declaration unchanged when a system is added.
    pub systems: &'static usize,
    /// Whether the schema has the `plugin` flag: its systems needn't match any of its own types.
    pub is_plugin: bool,
    /// The schema's `version = ..`.
    pub version: Option<u32>,
}

impl Declaration {
    /// The schedule's capacity: three steps for each system, which may have three stages, or a stage and an event.
    pub const fn most_steps(&'static self) -> usize {
        let (schemas, mut steps) = (SchemaList::of(self), 0);
        count!(index in 0, schemas.len => { steps += 3 * *schemas.list[index].systems });
        steps
    }

    /// Lists this schema and all its plugins, like [`SchemaList`] but by `TypeId` rather than key.
    fn list_schemas(&self, types: &mut Vec<&'static TypeInfo>) {
        if types.iter().all(|known| known.id != self.ty.id) {
            types.push(self.ty);
            self.plugins.iter().for_each(|plugin| plugin.list_schemas(types));
        }
    }
}

/// The type of a schema's extra data.
pub struct ExtraType {
    pub(crate) description: DescriptionLink,
    pub(crate) default: Option<MakeDefault>,
    #[cfg_attr(not(feature = "scene"), expect(dead_code))]
    pub(crate) vtable: TypeVtable,
    #[cfg_attr(not(feature = "scene"), expect(dead_code))]
    pub(crate) is_transient: bool,
}

/// A type that can be extra data.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be extra data",
    label = "it needs `#[derive(Mangle)]`"
)]
pub trait ExtraData: Identity {}

#[diagnostic::do_not_recommend]
impl<T: Identity> ExtraData for T {}

impl ExtraType {
    /// Describes `T`. `default` builds its default value, if it has one.
    pub const fn new<T: ExtraData>(default: Option<MakeDefault>, vtable: TypeVtable) -> Self {
        Self {
            description: <T::Described<Top>>::LINK,
            default,
            vtable,
            is_transient: T::IS_TRANSIENT,
        }
    }
}

/// A schema and its direct and indirect plugins, each once, and each after its own plugins.
pub(crate) struct SchemaList {
    list: [&'static Declaration; MAX_SCHEMAS],
    len: usize,
}

impl SchemaList {
    pub(crate) const fn of(host: &'static Declaration) -> Self {
        let mut joined = Self { list: [host; MAX_SCHEMAS], len: 0 };
        joined.add(host);
        joined
    }

    const fn add(&mut self, schema: &'static Declaration) {
        if self.contains(schema.ty.key) {
            return;
        }
        count!(index in 0, schema.plugins.len() => { self.add(schema.plugins[index]) });
        assert!(self.len < MAX_SCHEMAS, "a registry may join at most 250 schemas");
        self.list[self.len] = schema;
        self.len += 1;
    }

    pub(crate) const fn contains(&self, key: Key) -> bool {
        count!(index in 0, self.len => {
            if self.list[index].ty.key == key {
                return true;
            }
        });
        false
    }

    pub(crate) const fn as_slice(&self) -> &[&'static Declaration] {
        self.list.split_at(self.len).0
    }
}

/// The types of one registry. `host` is the registry's own schema, as opposed to its plugins.
pub struct Model {
    pub(crate) host: &'static Declaration,
    /// The shapes of the tables, then of the extra data, then of all owned types.
    pub(crate) shapes: &'static [Shape],
    pub(crate) tables: &'static [&'static TableType],
    /// For each struct of extra data, the key of the schema that declares it.
    pub(crate) extras: &'static [Key],
    pub(crate) index: Index,
    pub(crate) error: Option<ModelError>,
}

/// An error in the schemas' types, which `plan/check.rs` reports.
#[derive(Clone, Copy)]
pub(crate) struct ModelError {
    pub(crate) kind: ModelErrorKind,
    pub(crate) ty: &'static TypeInfo,
    /// The table whose rows are, or own, that type.
    pub(crate) table: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) enum ModelErrorKind {
    ListedTwice,
    SplitsDrop,
    TooManyFields,
    TooDeep,
    NoDefault,
    LaterWithoutDefault,
}

impl Model {
    pub(crate) const fn extra_shape(&self, extra: usize) -> &'static Shape {
        &self.shapes[self.tables.len() + extra]
    }

    pub(crate) const fn extra_shapes(&self) -> &'static [Shape] {
        self.shapes.split_at(self.tables.len()).1.split_at(self.extras.len()).0
    }

    /// The declared types of the extra data, in the order of `extras`.
    pub(crate) fn declared_extras(&self) -> Vec<&'static ExtraType> {
        SchemaList::of(self.host).as_slice().iter().flat_map(|it| it.extras).collect()
    }

    /// The table whose type has this key.
    pub(crate) const fn table_with_key(&self, key: Key) -> Option<usize> {
        count!(table in 0, self.tables.len() => {
            if self.shapes[table].ty.key == key {
                return Some(table);
            }
        });
        None
    }

    /// The number of columns in the table whose type has this key.
    pub(crate) const fn columns_with_key(&self, key: Key) -> Option<usize> {
        match self.table_with_key(key) {
            Some(table) => Some(self.shapes[table].fields.len()),
            None => None,
        }
    }

    pub(crate) fn table_of(&self, id: TypeId) -> Option<usize> {
        self.shapes[..self.tables.len()].iter().position(|shape| shape.ty.id == id)
    }

    /// Panics if two different types in the model share a key. All fields of one key then have one
    /// type, so a system needs to check each entry's `TypeId` against only one field.
    pub(crate) fn confirm_keys(&self) {
        let mut types = Vec::new();
        self.host.list_schemas(&mut types);
        for shape in self.shapes {
            types.push(shape.ty);
            types.extend(shape.fields.iter().flat_map(|field| [field.ty, field.payload]).flatten());
            if let Kind::Container { element, .. } = shape.kind {
                types.push(element);
            }
        }
        let mut first_of_key = std::collections::HashMap::with_capacity(types.len());
        for ty in types {
            confirm(first_of_key.entry(ty.key).or_insert(ty), ty);
        }
    }
}

/// Panics unless two types with equal keys are the same type.
#[inline]
pub(crate) fn confirm(a: &TypeInfo, b: &TypeInfo) {
    #[cold]
    fn collide(a: &TypeInfo, b: &TypeInfo) -> ! {
        panic!(
            "two different types, `{a}` and `{b}`, have the same compile-time identity, as happens \
             when one macro call, or two blocks of one module, define both under one name: rename one of them"
        )
    }
    if a.id != b.id {
        collide(a, b);
    }
}
