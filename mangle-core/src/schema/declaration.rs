//! A schema's types: as it declares them, and joined with its plugins'.

use std::any::TypeId;

use crate::model::access::DescriptionLink;
use crate::model::description::{Describe, MakeDefault, Top};
use crate::model::identity::Identity;
use crate::model::shape::{Kind, Shape};
use crate::model::type_info::{Key, Label};
use crate::storage::table::TableType;
use crate::storage::vtable::TypeVtable;

/// The most schemas that may join in one registry.
pub(crate) const MAX_SCHEMAS: usize = 250;

/// What one `#[derive(Schema)]` lists, apart from the systems themselves.
pub struct Declaration {
    /// The schema type.
    pub label: &'static Label,
    /// Its `types(..)`.
    pub tables: &'static [TableType],
    /// Its `extra(..)`.
    pub extra: Option<ExtraType>,
    /// Its `events(..)`.
    pub events: &'static [(TypeId, TypeVtable)],
    /// Its `plugins(..)`.
    pub plugins: &'static [&'static Declaration],
    /// The length of its `systems(..)`.
    pub systems: usize,
    /// Whether it has the `plugin` flag, which leaves its systems for the game to satisfy.
    pub is_plugin: bool,
    /// Its `version = ..`.
    pub version: Option<u32>,
}

impl Declaration {
    /// Unlike [`Joined`], this goes by `TypeId`.
    fn list_schemas(&self, labels: &mut Vec<&'static Label>) {
        if labels.iter().all(|known| known.id != self.label.id) {
            labels.push(self.label);
            self.plugins.iter().for_each(|plugin| plugin.list_schemas(labels));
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
    /// Describes `T`, with the way to build it if it has a default.
    pub const fn new<T: ExtraData>(default: Option<MakeDefault>, vtable: TypeVtable) -> Self {
        Self {
            description: <T::Described<Top>>::LINK,
            default,
            vtable,
            is_transient: T::IS_TRANSIENT,
        }
    }
}

/// A schema and all that it reaches, each once, plugins before what lists them.
pub(crate) struct Joined {
    list: [&'static Declaration; MAX_SCHEMAS],
    len: usize,
}

impl Joined {
    pub(crate) const fn of(host: &'static Declaration) -> Self {
        let mut joined = Self { list: [host; MAX_SCHEMAS], len: 0 };
        joined.add(host);
        joined
    }

    const fn add(&mut self, schema: &'static Declaration) {
        if self.contains(schema.label.key) {
            return;
        }
        count!(index in 0, schema.plugins.len() => { self.add(schema.plugins[index]) });
        assert!(self.len < MAX_SCHEMAS, "a registry may join at most 250 schemas");
        self.list[self.len] = schema;
        self.len += 1;
    }

    pub(crate) const fn contains(&self, key: Key) -> bool {
        count!(index in 0, self.len => {
            if self.list[index].label.key == key {
                return true;
            }
        });
        false
    }

    pub(crate) const fn as_slice(&self) -> &[&'static Declaration] {
        self.list.split_at(self.len).0
    }
}

/// Everything that one registry stores.
pub struct Model {
    pub(crate) host: &'static Declaration,
    /// First a row for each table, then the extra data, then everything owned.
    pub(crate) shapes: &'static [Shape],
    pub(crate) tables: &'static [&'static TableType],
    pub(crate) extras: &'static [ExtraSource],
    pub(crate) fault: Option<ModelFault>,
}

/// One schema's extra data.
#[derive(Clone, Copy)]
pub(crate) struct ExtraSource {
    pub(crate) schema: Key,
    pub(crate) default: Option<MakeDefault>,
}

/// A mistake in what the schemas list.
#[derive(Clone, Copy)]
pub(crate) struct ModelFault {
    pub(crate) kind: ModelFaultKind,
    pub(crate) culprit: &'static Label,
    /// The table that the culprit is, or is owned by.
    pub(crate) table: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) enum ModelFaultKind {
    ListedTwice,
    SplitsDrop,
    TooManyFields,
    TooDeep,
    NoDefault,
}

impl Model {
    pub(crate) const fn extra_shape(&self, extra: usize) -> &'static Shape {
        &self.shapes[self.tables.len() + extra]
    }

    pub(crate) const fn extra_shapes(&self) -> &'static [Shape] {
        self.shapes.split_at(self.tables.len()).1.split_at(self.extras.len()).0
    }

    /// The types of extra data, in the order of `extras`.
    #[cfg(feature = "scene")]
    pub(crate) fn declared_extras(&self) -> Vec<&'static ExtraType> {
        Joined::of(self.host).as_slice().iter().filter_map(|it| it.extra.as_ref()).collect()
    }

    /// The table whose type has this key.
    pub(crate) const fn table_with_key(&self, key: Key) -> Option<usize> {
        count!(table in 0, self.tables.len() => {
            if self.shapes[table].label.key == key {
                return Some(table);
            }
        });
        None
    }

    /// How many columns the table whose type has this key has.
    pub(crate) const fn columns_with_key(&self, key: Key) -> Option<usize> {
        match self.table_with_key(key) {
            Some(table) => Some(self.shapes[table].fields.len()),
            None => None,
        }
    }

    pub(crate) fn table_of(&self, id: TypeId) -> Option<usize> {
        self.shapes[..self.tables.len()].iter().position(|shape| shape.label.id == id)
    }

    /// Makes sure that within this model equal keys mean equal types. After that, confirming one
    /// field of a key against what a system asks for confirms them all.
    pub(crate) fn confirm_keys(&self) {
        let mut labels = Vec::new();
        self.host.list_schemas(&mut labels);
        for shape in self.shapes {
            labels.push(shape.label);
            labels.extend(
                shape.fields.iter().flat_map(|field| [field.label, field.payload]).flatten(),
            );
            if let Kind::Container { element, .. } = shape.kind {
                labels.push(element);
            }
        }
        labels.sort_unstable_by_key(|label| label.key);
        for pair in labels.windows(2).filter(|pair| pair[0].key == pair[1].key) {
            confirm(pair[0], pair[1]);
        }
    }
}

/// Panics unless two labels of one key are of one type.
#[inline]
pub(crate) fn confirm(a: &Label, b: &Label) {
    #[cold]
    fn collide(a: &Label, b: &Label) -> ! {
        panic!(
            "two different types, `{a}` and `{b}`, have the same compile-time identity, as happens \
             when one macro call defines both under one name: rename one of them"
        )
    }
    if a.id != b.id {
        collide(a, b);
    }
}
