//! Shapes: the fields of a structure as systems see them, after `compose` is flattened.

use std::alloc::Layout;
use std::any::TypeId;
use std::fmt;

use super::access::{ContainerAccess, MemberAccess, Open};
use super::identity::Identity;
use super::names::{is_joined, is_name, same_name};
use super::provides::Provision;
use super::type_info::{AsAny, Key, MASK_BITS, NO_KEY, Traits, TypeInfo, as_any};

/// A field index that means "no field".
pub(crate) const UNBOUND: u8 = u8::MAX;

/// A field index that means "several fields". A `Without<T>` entry is bound to it if the shape has
/// several `Option<T>` fields, all of which must then be `None`.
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
    pub(crate) ty: &'static TypeInfo,
    pub(crate) variant: Option<&'static str>,
    pub(crate) kind: Kind,
    pub(crate) fields: &'static [Field],
    pub(crate) edges: &'static [Edge],
    /// A Bloom filter of the fields' `key`s and `payload_key`s (see `type_info::bit`).
    pub(crate) mask: u128,
    /// A Bloom filter of the fields' `element_key`s.
    pub(crate) element_mask: u128,
    /// For each bit of `mask`, the index of the field that sets it, or `UNBOUND` or `SEVERAL`. This
    /// saves the planner a search of the fields.
    pub(crate) field_of_bit: [u8; MASK_BITS],
    /// The index of the first field that provides a trait, or `UNBOUND`.
    pub(crate) first_provider: u8,
}

/// The kind of a node in a schema's graph of shapes. Only `Row`, `Struct` and `Variant` can match.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// A registered type, with a column for each field.
    Row,
    /// An owned struct.
    Struct,
    /// One variant of an owned enum.
    Variant(MemberAccess),
    /// A schema's struct of extra data.
    Extra,
    /// An owned enum, with an edge to each variant.
    Enum(MemberAccess),
    /// A container, with one edge to its element type.
    Container { access: ContainerAccess, element: &'static TypeInfo },
}

/// An edge from a shape to a shape that it owns.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// From a row, struct or variant: the index of the field that holds the owned value. From an
    /// enum: the `Member::position` of the variant's first member, with which `MemberAccess` tests
    /// whether the variant is active. From a container: 0.
    pub(crate) through: u16,
    /// The owned shape's index in `Model::shapes`.
    pub(crate) to: u16,
}

/// One field of a [`Shape`].
#[derive(Clone, Copy)]
pub struct Field {
    pub(crate) name: &'static str,
    /// The name of the innermost `compose` field that contains this field, or an empty string.
    pub(crate) composed_in: &'static str,
    /// The key and type that the field matches as: `NO_KEY` and `None` if it has no identity.
    pub(crate) key: Key,
    pub(crate) ty: Option<&'static TypeInfo>,
    /// For an `Option<T>`, the key and type of `T`.
    pub(crate) payload_key: Key,
    pub(crate) payload: Option<&'static TypeInfo>,
    /// For containers that aren't `leaf`, the key of their innermost elements.
    pub(crate) element_key: Key,
    pub(crate) open_option: Option<Open>,
    /// For a field of an enum variant, the `Member::position` of the member that holds it: the
    /// field as declared, or the outermost `compose` field around it. Otherwise 0.
    pub(crate) member: usize,
    /// The byte offset within the whole struct or, for a field of a variant, within that member.
    pub(crate) offset: usize,
    pub(crate) layout: Layout,
    pub(crate) as_any: AsAny,
    pub(crate) type_name: fn() -> &'static str,
}

impl Shape {
    /// An empty shape: a placeholder, and the shape that a system gets if it runs only once.
    pub(crate) const NOTHING: Self = Self {
        ty: <()>::TYPE_INFO,
        variant: None,
        kind: Kind::Extra,
        fields: &[],
        edges: &[],
        mask: 0,
        element_mask: 0,
        field_of_bit: [UNBOUND; MASK_BITS],
        first_provider: UNBOUND,
    };

    /// The type's name, without path or generic arguments.
    pub fn name(&self) -> &'static str {
        self.ty.name
    }

    /// The variant's name, if the structure is a variant of an enum.
    pub fn variant(&self) -> Option<&'static str> {
        self.variant
    }

    /// Whether the structure is a `T`, or a variant of it.
    pub fn is<T: 'static>(&self) -> bool {
        self.ty.id == TypeId::of::<T>()
    }

    /// The fields in declaration order, with each composed field replaced by its own fields.
    pub fn fields(&self) -> &'static [Field] {
        self.fields
    }

    /// Whether the structure is a row, rather than a part or extra data.
    pub const fn is_row(&self) -> bool {
        matches!(self.kind, Kind::Row)
    }

    /// The field's name in a path. A composed field is written `outer.name` if the shape is a part
    /// or another field has the same name.
    pub(crate) fn field_name(&self, index: usize) -> String {
        let Field { name, composed_in, .. } = self.fields[index];
        let is_shared = || self.fields.iter().filter(|it| it.name == name).count() > 1;
        let is_part = self.can_match() && !self.is_row();
        match !composed_in.is_empty() && (is_part || is_shared()) {
            true => format!("{composed_in}.{name}"),
            false => name.to_owned(),
        }
    }

    pub(crate) const fn can_match(&self) -> bool {
        matches!(self.kind, Kind::Row | Kind::Struct | Kind::Variant(_))
    }

    /// How many fields have the type `key`, or are an `Option` of it.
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
        ty: None,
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
        self.ty.is_some_and(|ty| ty.id == TypeId::of::<T>())
    }

    /// Whether the field has the type `key`, or is an `Option` of it.
    pub(crate) const fn offers(&self, key: Key) -> bool {
        self.key == key || self.payload_key == key
    }

    /// The type of the field or of its payload, and that type's cast, if it provides a trait.
    pub(crate) const fn provider(&self) -> Option<(&'static TypeInfo, Provision)> {
        match if self.payload.is_some() { self.payload } else { self.ty } {
            Some(ty @ TypeInfo { traits: Traits { provision: Some(cast), .. }, .. }) => {
                Some((ty, *cast))
            }
            _ => None,
        }
    }

    /// Whether the field, or the `compose` field that contains it, has a name rather than an index.
    pub(crate) const fn has_name(&self) -> bool {
        is_name(self.name) || is_name(self.composed_in)
    }

    /// Whether `name` is this composed field's path: `head` or `head_position` for `head.position`.
    pub(crate) const fn has_path(&self, name: &str) -> bool {
        !self.composed_in.is_empty()
            && (same_name(name, self.composed_in) || is_joined(name, self.composed_in, self.name))
    }
}

/// Writes the type with its generic arguments and its variant, without module paths.
impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.ty)?;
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
