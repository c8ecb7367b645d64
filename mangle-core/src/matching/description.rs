//! What a derive says about one type, and how it asks about the types of its fields.

use std::alloc::Layout;
use std::any::type_name;
use std::marker::PhantomData;

use super::label::{AsAny, Label, as_any};
use crate::Identity;
use crate::raw::access::{ContainerAccess, MemberAccess};

/// A type, with the types inside it.
pub struct Description {
    pub(crate) label: &'static Label,
    pub(crate) form: Form,
}

pub(crate) enum Form {
    Opaque,
    Struct {
        members: &'static [Member],
        implements_drop: bool,
    },
    Enum {
        variants: &'static [Variant],
        access: MemberAccess,
    },
    Container {
        element: &'static Description,
        access: ContainerAccess,
    },
    /// The depth counter ran out here. That is harmless if the type was also met higher up.
    Cut,
}

impl Description {
    /// A struct with these fields.
    pub const fn of_struct<T: Identity>(members: &'static [Member], implements_drop: bool) -> Self {
        Self { label: T::LABEL, form: Form::Struct { members, implements_drop } }
    }

    /// An enum. `member` finds a field by its number, if its variant is the active one.
    pub const fn of_enum<T: Identity>(
        variants: &'static [Variant],
        member: fn(&T, usize) -> Option<*const u8>,
    ) -> Self {
        Self { label: T::LABEL, form: Form::Enum { variants, access: MemberAccess::new(member) } }
    }
}

/// A variant of an enum, with at least one field.
pub struct Variant {
    /// Its name.
    pub name: &'static str,
    /// Its fields.
    pub members: &'static [Member],
}

/// How a field takes part in matching.
#[derive(Clone, Copy)]
pub enum Mode {
    /// It matches as its type and is entered.
    Own,
    /// Its fields count as its parent's.
    Compose,
    /// It matches as its described type and is not entered.
    Leaf,
}

/// A field as it is declared.
pub struct Member {
    pub(crate) name: &'static str,
    /// The offset in a struct; in an enum, the field's number, counted through all variants.
    pub(crate) position: usize,
    pub(crate) mode: Mode,
    /// What it matches as, if that has an identity.
    pub(crate) description: Option<&'static Description>,
    pub(crate) layout: Layout,
    pub(crate) as_any: AsAny,
    pub(crate) type_name: fn() -> &'static str,
}

impl Member {
    /// A field of type `T`.
    pub const fn new<T: 'static>(
        name: &'static str,
        position: usize,
        mode: Mode,
        description: Option<&'static Description>,
    ) -> Self {
        let layout = Layout::new::<T>();
        let (as_any, type_name) = (as_any::<T>, type_name::<T>);
        Self { name, position, mode, description, layout, as_any, type_name }
    }
}

/// Holds a description.
pub trait Describe {
    /// The description.
    const DESCRIPTION: &'static Description;
}

/// Implemented by the derive, for a type whose fields are described one level below `D`.
pub trait DescribeAt<D> {
    /// The description.
    const DESCRIPTION: &'static Description;
}

/// Describes a derived type at depth `D`.
pub struct Derived<T, D>(PhantomData<(T, D)>);

impl<T: DescribeAt<D>, D> Describe for Derived<T, D> {
    const DESCRIPTION: &'static Description = T::DESCRIPTION;
}

/// Describes a type that is never entered.
pub struct Opaque<T>(PhantomData<T>);

impl<T: Identity> Describe for Opaque<T> {
    const DESCRIPTION: &'static Description = &Description { label: T::LABEL, form: Form::Opaque };
}

/// Describes a type where the depth counter has run out.
pub struct Cut<T>(PhantomData<T>);

impl<T: Identity> Describe for Cut<T> {
    const DESCRIPTION: &'static Description = &Description { label: T::LABEL, form: Form::Cut };
}

/// A counter in the type system. Constants may not refer to themselves, so a type that owns itself
/// is described afresh at each level until this runs out.
pub trait Depth: 'static {
    /// Describes `T` one level down.
    type Below<T: Identity>: Describe;
}

/// No levels left.
pub struct Bottom;

/// One level more than `D`.
pub(crate) struct Above<D>(PhantomData<D>);

impl Depth for Bottom {
    type Below<T: Identity> = Cut<T>;
}

impl<D: Depth> Depth for Above<D> {
    type Below<T: Identity> = T::Described<D>;
}

type Four<D> = Above<Above<Above<Above<D>>>>;
type Sixteen<D> = Four<Four<Four<Four<D>>>>;

/// How many different types, containers included, may nest inside a registered one.
pub(crate) const MAX_NESTING: usize = 32;
pub(crate) type Top = Sixteen<Sixteen<Bottom>>;

/// Asks about a type without requiring anything of it: an inherent constant hides the one from
/// [`Unknown`] only where its bounds hold.
pub struct Probe<T, D = Bottom>(PhantomData<(T, D)>);

/// The answers for a type that doesn't meet a [`Probe`]'s bounds.
pub trait Unknown {
    /// It has no identity.
    const DESCRIPTION: Option<&'static Description> = None;
    /// It doesn't implement `Drop`.
    const IMPLEMENTS_DROP: bool = false;
    /// It doesn't implement `Default`.
    const DEFAULT: Option<MakeDefault> = None;
}

pub(crate) type MakeDefault = fn() -> Box<dyn std::any::Any>;

impl<T, D> Unknown for Probe<T, D> {}

impl<T: Identity, D: Depth> Probe<T, D> {
    /// The type's description.
    pub const DESCRIPTION: Option<&'static Description> = Some(<D::Below<T>>::DESCRIPTION);
}

#[expect(drop_bounds, reason = "the question is whether the type itself implements `Drop`")]
impl<T: Drop, D> Probe<T, D> {
    /// It implements `Drop`.
    pub const IMPLEMENTS_DROP: bool = true;
}

impl<T: Default + 'static, D> Probe<T, D> {
    /// Builds its default value.
    pub const DEFAULT: Option<MakeDefault> = Some(|| Box::new(T::default()));
}
