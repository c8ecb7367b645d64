//! Structures as systems see them: after `compose` is flattened.

use std::alloc::Layout;
use std::any::TypeId;
use std::fmt;

use super::access::{ContainerAccess, MemberAccess, Open};
use super::identity::Identity;
use super::names::{is_name, joins, same_name};
use super::type_info::{AsAny, Key, Label, MASK_BITS, NO_KEY, as_any};

/// In place of a field's index: there is none.
pub(crate) const UNBOUND: u8 = u8::MAX;

/// In place of a field's index: there are several. A `Without` needs them all to be `None`.
pub(crate) const SEVERAL: u8 = u8::MAX - 1;

/// The most fields a structure may have after `compose`.
pub(crate) const MAX_FIELDS: usize = 250;

/// The type and fields of a structure that a system matched.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle)] struct Body { mass: f32 }
/// #[derive(Mangle)] struct Rock { #[mangle(compose)] body: Body, cracks: u8 }
///
/// #[system]
/// fn inspect(_: &f32, cx: Context<Game>) {
///     let names: Vec<_> = cx.shape().fields().iter().map(|field| field.name()).collect();
///     assert_eq!((cx.shape().name(), names), ("Rock", vec!["mass", "cracks"]));
///     assert!(cx.shape().is::<Rock>());
/// }
/// # #[derive(Schema)] #[mangle(types(Rock), systems(inspect))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// # registry.add(Rock { body: Body { mass: 1.0 }, cracks: 0 });
/// # registry.process(0.0).unwrap();
/// ```
#[derive(Clone, Copy)]
pub struct Shape {
    pub(crate) label: &'static Label,
    pub(crate) variant: Option<&'static str>,
    pub(crate) kind: Kind,
    pub(crate) fields: &'static [Field],
    pub(crate) edges: &'static [Edge],
    /// The bits of all keys that its fields match as or stand in for.
    pub(crate) mask: u128,
    /// The bits of all its fields' `element_key`s.
    pub(crate) element_mask: u128,
    /// For each bit of `mask` the one field that has it, or `SEVERAL`. It spares the compiler a search.
    pub(crate) field_of_bit: [u8; MASK_BITS],
}

/// A schema's shapes form a graph. Only the kinds with fields are ever matched.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// A top-level type, with a column for each field.
    Row,
    /// An owned struct.
    Struct,
    /// One variant of an owned enum.
    Variant(MemberAccess),
    /// Extra data.
    Extra,
    /// Leads to its variants.
    Enum(MemberAccess),
    /// Leads to its elements, by its only edge.
    Container { access: ContainerAccess, element: &'static Label },
}

/// The way from a shape to one that it owns.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// A field's index; from an enum, the number of the variant's first member.
    pub(crate) through: u16,
    pub(crate) to: u16,
}

/// One field of a [`Shape`].
#[derive(Clone, Copy)]
pub struct Field {
    pub(crate) name: &'static str,
    /// The name of the composed field that it came from, if any.
    pub(crate) composed_in: &'static str,
    pub(crate) key: Key,
    pub(crate) label: Option<&'static Label>,
    /// For an `Option<T>`, the key and label of `T`.
    pub(crate) payload_key: Key,
    pub(crate) payload: Option<&'static Label>,
    /// For containers that aren't `leaf`, the key of their innermost elements.
    pub(crate) element_key: Key,
    pub(crate) open_option: Option<Open>,
    /// In a variant, the number of the declared member that this is, or is composed into.
    pub(crate) member: usize,
    /// From the start of the struct, or of that member.
    pub(crate) offset: usize,
    pub(crate) layout: Layout,
    pub(crate) as_any: AsAny,
    pub(crate) type_name: fn() -> &'static str,
}

impl Shape {
    /// What a system with no field entries is matched to.
    pub(crate) const NOTHING: Self = Self {
        label: <()>::LABEL,
        variant: None,
        kind: Kind::Extra,
        fields: &[],
        edges: &[],
        mask: 0,
        element_mask: 0,
        field_of_bit: [UNBOUND; MASK_BITS],
    };

    /// The type's name, without path or generic arguments.
    pub fn name(&self) -> &'static str {
        self.label.name
    }

    /// The variant's name, if the structure is a variant of an enum.
    pub fn variant(&self) -> Option<&'static str> {
        self.variant
    }

    /// Whether the structure is a `T`, or a variant of it.
    pub fn is<T: 'static>(&self) -> bool {
        self.label.id == TypeId::of::<T>()
    }

    /// The direct fields in the order declared, each composed one replaced by its own.
    pub fn fields(&self) -> &'static [Field] {
        self.fields
    }

    /// Whether the structure is a top-level row, and no owned part or extra data.
    pub const fn is_row(&self) -> bool {
        matches!(self.kind, Kind::Row)
    }

    /// A field's name, after that of the field it is composed into if it needs that to be found.
    pub(crate) fn field_name(&self, index: usize) -> String {
        let Field { name, composed_in, .. } = self.fields[index];
        let is_shared = || self.fields.iter().filter(|it| it.name == name).count() > 1;
        match composed_in {
            "" => name.to_owned(),
            _ if self.can_match() && !self.is_row() || is_shared() => {
                format!("{composed_in}.{name}")
            }
            _ => name.to_owned(),
        }
    }

    pub(crate) const fn can_match(&self) -> bool {
        matches!(self.kind, Kind::Row | Kind::Struct | Kind::Variant(_))
    }

    /// How many fields match as `key` or stand in for it.
    pub(crate) const fn candidates(&self, key: Key) -> usize {
        let mut found = 0;
        count!(index in 0, self.fields.len() => {
            found += self.fields[index].offers(key) as usize;
        });
        found
    }
}

impl Field {
    pub(crate) const BLANK: Self = Self {
        name: "",
        composed_in: "",
        key: NO_KEY,
        label: None,
        payload_key: NO_KEY,
        payload: None,
        element_key: NO_KEY,
        open_option: None,
        member: 0,
        offset: 0,
        layout: Layout::new::<()>(),
        as_any: as_any::<()>,
        type_name: std::any::type_name::<()>,
    };

    /// The field's name; in a tuple struct, its number.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The declared type, as [`std::any::type_name`] spells it.
    pub fn type_name(&self) -> &'static str {
        (self.type_name)()
    }

    /// Whether the field matches as a `T`.
    pub fn is<T: Identity>(&self) -> bool {
        self.label.is_some_and(|label| label.id == TypeId::of::<T>())
    }

    pub(crate) const fn offers(&self, key: Key) -> bool {
        self.key == key || self.payload_key == key
    }

    /// Whether the field, or the field that it is composed into, has a name and not a number.
    pub(crate) const fn has_name(&self) -> bool {
        is_name(self.name) || is_name(self.composed_in)
    }

    /// Whether `name` spells the way to a composed field: `head` or `head_position` for
    /// `head.position`.
    pub(crate) const fn has_path(&self, name: &str) -> bool {
        !self.composed_in.is_empty()
            && (same_name(name, self.composed_in) || joins(name, self.composed_in, self.name))
    }
}

/// The type with its generic arguments and its variant, and no paths.
impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.label)?;
        self.variant.map_or(Ok(()), |variant| write!(formatter, "::{variant}"))
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shape = formatter.debug_struct("Shape");
        shape.field("name", &self.name()).field("variant", &self.variant);
        shape.field("fields", &self.fields).finish()
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.name, self.type_name())
    }
}
