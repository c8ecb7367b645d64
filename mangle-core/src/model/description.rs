//! What a derive says about one type, and how it asks about the types of its fields.

use std::alloc::Layout;
use std::any::type_name;
use std::marker::PhantomData;

use super::access::{ContainerAccess, DescriptionLink, MemberAccess};
use super::codec::Codec;
use super::identity::Identity;
use super::structure::Split;
use super::type_info::{AsAny, Key, Label, as_any};

/// A type, with the types inside it.
pub struct Description {
    pub(crate) label: &'static Label,
    pub(crate) form: Form,
    /// One for each member of a struct, and then some that only make defaults.
    #[cfg(feature = "scene")]
    pub(crate) codecs: &'static [Codec],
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
        element: DescriptionLink,
        access: ContainerAccess,
    },
    /// The description stops here. That is harmless if the type was also met higher up.
    Cut,
}

impl Description {
    pub(crate) const fn new(label: &'static Label, form: Form) -> Self {
        Self {
            label,
            form,
            #[cfg(feature = "scene")]
            codecs: &[],
        }
    }

    /// A struct with these fields.
    pub const fn of_struct<T: Identity>(
        members: &'static [Member],
        implements_drop: bool,
        _codecs: &'static [Codec],
    ) -> Self {
        Self {
            label: T::LABEL,
            form: Form::Struct { members, implements_drop },
            #[cfg(feature = "scene")]
            codecs: _codecs,
        }
    }

    /// An enum. `member` finds a field by its number, if its variant is the active one.
    pub const fn of_enum<T: Identity>(
        variants: &'static [Variant],
        member: fn(&T, usize) -> Option<*const u8>,
        _codecs: &'static [Codec],
    ) -> Self {
        Self {
            label: T::LABEL,
            form: Form::Enum { variants, access: MemberAccess::new(member) },
            #[cfg(feature = "scene")]
            codecs: _codecs,
        }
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
    pub(crate) description: Option<DescriptionLink>,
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
        description: Option<DescriptionLink>,
    ) -> Self {
        let layout = Layout::new::<T>();
        let (as_any, type_name) = (as_any::<T>, type_name::<T>);
        Self { name, position, mode, description, layout, as_any, type_name }
    }
}

/// Holds a link to a description.
///
/// A type without generics keeps its description in a static. That lets types own each other, which
/// constants can't, and spares incremental builds, which hash a constant by following every pointer
/// in it, however often they meet the same one.
pub trait Describe {
    /// The description.
    const LINK: DescriptionLink;
}

/// Implemented by the derive, for a type whose fields are described one level below `D`.
pub trait DescribeAt<D> {
    /// The description.
    const LINK: DescriptionLink;
}

/// Describes a derived type at depth `D`.
pub struct Derived<T, D>(PhantomData<(T, D)>);

impl<T: DescribeAt<D> + Identity, D: Depth> Describe for Derived<T, D> {
    // A generic type that owns itself is spelt out twice: as a row, and as a part.
    const LINK: DescriptionLink = if D::OWNERS[0] == T::LABEL.key && D::OWNERS[1] == T::LABEL.key {
        Cut::<T>::LINK
    } else {
        <T as DescribeAt<D>>::LINK
    };
}

/// Describes a type that is never entered.
pub struct Opaque<T>(PhantomData<T>);

impl<T: Identity> Describe for Opaque<T> {
    const LINK: DescriptionLink = DescriptionLink::new(&Description::new(T::LABEL, Form::Opaque));
}

/// Describes a type by its label alone.
pub struct Cut<T>(PhantomData<T>);

impl<T: Identity> Describe for Cut<T> {
    const LINK: DescriptionLink = DescriptionLink::new(&Description::new(T::LABEL, Form::Cut));
}

/// How deep in generic types a description is. Those have no statics, so one that owns itself is
/// described afresh at each level until a counter in the type system runs out.
pub trait Depth: 'static {
    /// The keys of the two nearest generic types around.
    const OWNERS: [Key; 2];
    /// Describes `T`, a field of `Owner`.
    type Below<T: Identity, Owner: Identity>: Describe;
}

/// A depth with `Left` levels to go.
pub struct Level<Left, Owner = (), Outer = ()>(PhantomData<(Left, Owner, Outer)>);

impl<Left: Counter, Owner: Identity, Outer: Identity> Depth for Level<Left, Owner, Outer> {
    const OWNERS: [Key; 2] = [Owner::LABEL.key, Outer::LABEL.key];
    type Below<T: Identity, Inner: Identity> = Left::Describes<T, Inner, Owner>;
}

/// A number of levels.
pub trait Counter: 'static {
    /// Describes `T` with one level less.
    type Describes<T: Identity, Owner: Identity, Outer: Identity>: Describe;
}

/// No levels left.
pub struct Zero;

/// One level more than `C`.
pub struct Next<C>(PhantomData<C>);

impl Counter for Zero {
    type Describes<T: Identity, Owner: Identity, Outer: Identity> = Cut<T>;
}

impl<C: Counter> Counter for Next<C> {
    type Describes<T: Identity, Owner: Identity, Outer: Identity> =
        T::Described<Level<C, Owner, Outer>>;
}

type Four<C> = Next<Next<Next<Next<C>>>>;

/// How many different generic types may nest directly in each other.
pub(crate) const MAX_NESTING: usize = 10;

/// The depth outside all generic types. One level is for the fields of the innermost.
pub type Top = Level<Four<Four<Next<Next<Next<Zero>>>>>>;

/// Asks about a type without requiring anything of it: an inherent constant hides the one from
/// [`Unknown`] only where its bounds hold.
pub struct Probe<T, D = Top, Owner = ()>(PhantomData<(T, D, Owner)>);

/// The answers for a type that doesn't meet a [`Probe`]'s bounds.
pub trait Unknown {
    /// It has no identity.
    const LINK: Option<DescriptionLink> = None;
    /// It can't be composed.
    const IS_SPLIT: bool = false;
    /// It doesn't implement `Drop`.
    const IMPLEMENTS_DROP: bool = false;
    /// It doesn't implement `Default`.
    const DEFAULT: Option<MakeDefault> = None;
}

pub(crate) type MakeDefault = fn() -> Box<dyn std::any::Any>;

impl<T, D, Owner> Unknown for Probe<T, D, Owner> {}

impl<T: Identity, D: Depth, Owner: Identity> Probe<T, D, Owner> {
    /// The type's description.
    pub const LINK: Option<DescriptionLink> = Some(<D::Below<T, Owner>>::LINK);
}

impl<T: Split> Probe<T> {
    /// It can be composed.
    pub const IS_SPLIT: bool = true;
}

#[expect(drop_bounds, reason = "the question is whether the type itself implements `Drop`")]
impl<T: Drop> Probe<T> {
    /// It implements `Drop`.
    pub const IMPLEMENTS_DROP: bool = true;
}

impl<T: Default + 'static> Probe<T> {
    /// Builds its default value.
    pub const DEFAULT: Option<MakeDefault> = Some(|| Box::new(T::default()));
}
