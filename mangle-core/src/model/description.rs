//! The description that a derive generates for a type, and the probes that inspect its field types.

use std::alloc::Layout;
use std::any::type_name;
use std::marker::PhantomData;

use super::access::{ContainerAccess, DescriptionLink, MemberAccess};
use super::codec::Codec;
use super::identity::Identity;
use super::needs_system::NeedsSystem;
use super::provides::{Cast, Provides, Provision, cast};
use super::structure::Split;
use super::type_info::{AsAny, Key, TypeInfo, as_any};

/// A type's members, with links to the descriptions of their types.
pub struct Description {
    pub(crate) ty: &'static TypeInfo,
    pub(crate) form: Form,
    /// For a struct, a codec for each member, and then one that only makes the struct's default.
    /// For an enum, a codec for each member that only makes the default of the member's type.
    #[cfg_attr(not(feature = "scene"), expect(dead_code))]
    pub(crate) codecs: &'static [Codec],
}

pub(crate) enum Form {
    /// A type whose contents never match, such as `f32` or `HashMap`.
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
    /// A generic type whose members are left out, because it recurses or nests too deep. That is
    /// an error only if the schema needs the members and has no shallower description of the type.
    Truncated,
}

impl Description {
    pub(crate) const fn new(ty: &'static TypeInfo, form: Form) -> Self {
        Self { ty, form, codecs: &[] }
    }

    /// Describes a struct.
    pub const fn of_struct<T: Identity>(
        members: &'static [Member],
        implements_drop: bool,
        codecs: &'static [Codec],
    ) -> Self {
        Self { ty: T::TYPE_INFO, form: Form::Struct { members, implements_drop }, codecs }
    }

    /// Describes an enum. `member` locates a field by its number, if its variant is active.
    pub const fn of_enum<T: Identity>(
        variants: &'static [Variant],
        member: fn(&T, usize) -> Option<*const u8>,
        codecs: &'static [Codec],
    ) -> Self {
        Self {
            ty: T::TYPE_INFO,
            form: Form::Enum { variants, access: MemberAccess::new(member) },
            codecs,
        }
    }
}

/// A variant of an enum, with at least one field.
pub struct Variant {
    /// The variant's name.
    pub name: &'static str,
    /// The variant's fields.
    pub members: &'static [Member],
}

/// How a field takes part in matching.
#[derive(Clone, Copy)]
pub enum Mode {
    /// The field matches as its type, and structures inside it are parts.
    Own,
    /// The field's own fields count as the outer struct's.
    Compose,
    /// The field matches as its type or its `alias = ..`, and nothing inside it matches.
    Leaf,
}

/// A field as declared, before `compose` is flattened.
pub struct Member {
    pub(crate) name: &'static str,
    /// In a struct, the byte offset. In an enum, the member's number, counted through all variants.
    pub(crate) position: usize,
    pub(crate) mode: Mode,
    /// The type that the field matches as, if that type has an identity.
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

/// Provides a link to a description.
///
/// A non-generic type stores its description in a static. Unlike constants, statics may refer to
/// each other in a cycle. They are also cheaper in incremental builds, which hash a constant by
/// following every pointer in it, even repeated ones.
pub trait Describe {
    /// The description.
    const LINK: DescriptionLink;
}

/// Like [`Describe`], for a derived generic type. `D` counts how deeply generic types are nested
/// here, to cut off recursive types.
pub trait DescribeAt<D> {
    /// The description.
    const LINK: DescriptionLink;
}

/// Describes a derived type at depth `D`.
pub struct Derived<T, D>(PhantomData<(T, D)>);

impl<T: DescribeAt<D> + Identity, D: Depth> Describe for Derived<T, D> {
    // A generic type that contains itself is described twice, as a row and as a part. The third
    // level is truncated, without waiting for the depth counter.
    const LINK: DescriptionLink =
        if D::OWNERS[0] == T::TYPE_INFO.key && D::OWNERS[1] == T::TYPE_INFO.key {
            Truncated::<T>::LINK
        } else {
            <T as DescribeAt<D>>::LINK
        };
}

/// Describes a type whose contents never match.
pub struct Opaque<T>(PhantomData<T>);

impl<T: Identity> Describe for Opaque<T> {
    const LINK: DescriptionLink =
        DescriptionLink::new(&Description::new(T::TYPE_INFO, Form::Opaque));
}

/// Describes a generic type without its members, which ends a recursion.
pub struct Truncated<T>(PhantomData<T>);

impl<T: Identity> Describe for Truncated<T> {
    const LINK: DescriptionLink =
        DescriptionLink::new(&Description::new(T::TYPE_INFO, Form::Truncated));
}

/// A description's depth inside generic types. A generic type can't have a static, so it is
/// described again at each level. A type that contains itself directly is cut off after two levels
/// (see [`Derived`]), and any other nesting when this type-level counter reaches zero.
pub trait Depth: 'static {
    /// The keys of the two innermost enclosing generic types.
    const OWNERS: [Key; 2];
    /// Describes `T`, a field of `Owner`.
    type Below<T: Identity, Owner: Identity>: Describe;
}

/// A depth with `Left` levels to go, inside the generic type `Owner`, which is inside `Outer`.
pub struct Level<Left, Owner = (), Outer = ()>(PhantomData<(Left, Owner, Outer)>);

impl<Left: Counter, Owner: Identity, Outer: Identity> Depth for Level<Left, Owner, Outer> {
    const OWNERS: [Key; 2] = [Owner::TYPE_INFO.key, Outer::TYPE_INFO.key];
    type Below<T: Identity, Inner: Identity> = Left::Describes<T, Inner, Owner>;
}

/// A type-level natural number.
pub trait Counter: 'static {
    /// Describes `T` with one level less.
    type Describes<T: Identity, Owner: Identity, Outer: Identity>: Describe;
}

/// No levels left.
pub struct Zero;

/// One level more than `C`.
pub struct Succ<C>(PhantomData<C>);

impl Counter for Zero {
    type Describes<T: Identity, Owner: Identity, Outer: Identity> = Truncated<T>;
}

impl<C: Counter> Counter for Succ<C> {
    type Describes<T: Identity, Owner: Identity, Outer: Identity> =
        T::Described<Level<C, Owner, Outer>>;
}

type Four<C> = Succ<Succ<Succ<Succ<C>>>>;

/// How many different generic types may nest directly in each other.
pub(crate) const MAX_NESTING: usize = 10;

/// The initial depth: `MAX_NESTING` levels, and one for the fields of the innermost type.
pub type Top = Level<Four<Four<Succ<Succ<Succ<Zero>>>>>>;

/// Tests which traits `T` implements, without requiring any. Each inherent constant exists only if
/// its bounds hold, and then shadows the constant of the same name in [`ProbeFallback`].
pub struct Probe<T, D = Top, Owner = ()>(PhantomData<(T, D, Owner)>);

/// The values of a [`Probe`]'s constants for a type that doesn't meet their bounds.
pub trait ProbeFallback {
    /// The type has no identity.
    const LINK: Option<DescriptionLink> = None;
    /// The type can't be composed.
    const IS_SPLIT: bool = false;
    /// The type doesn't implement `Drop`.
    const IMPLEMENTS_DROP: bool = false;
    /// The type isn't `Copy`.
    const IS_COPY: bool = false;
    /// The type isn't `Clone`.
    const IS_CLONE: bool = false;
    /// The type isn't both `Send` and `Sync`.
    const IS_SYNC: bool = false;
    /// The type isn't [`Undeclared`].
    const IS_UNDECLARED: bool = false;
    /// The type doesn't implement `Default`.
    const DEFAULT: Option<MakeDefault> = None;
    /// The type provides no trait.
    const PROVISION: Option<Provision> = None;
    /// The type needs no system.
    const NEEDS_SYSTEM: Option<&'static &'static str> = None;
}

/// Stands in for a type that contains a reference, when probing for serde's traits. Probes ignore
/// lifetimes, and so would wrongly report `&'static str` as `DeserializeOwned`.
pub struct NoSerde;

/// Stands in for a type that a module doesn't have.
pub struct Undeclared;

pub(crate) type MakeDefault = fn() -> Box<dyn std::any::Any>;

impl<T, D, Owner> ProbeFallback for Probe<T, D, Owner> {}

impl<T: Identity, D: Depth, Owner: Identity> Probe<T, D, Owner> {
    /// The type's description.
    pub const LINK: Option<DescriptionLink> = Some(<D::Below<T, Owner>>::LINK);
}

impl<T: Split> Probe<T> {
    /// The type can be composed.
    pub const IS_SPLIT: bool = true;
}

#[expect(drop_bounds, reason = "the question is whether the type itself implements `Drop`")]
impl<T: Drop> Probe<T> {
    /// The type implements `Drop`.
    pub const IMPLEMENTS_DROP: bool = true;
}

impl Probe<Undeclared> {
    /// The type is [`Undeclared`].
    pub const IS_UNDECLARED: bool = true;
}

impl<T: Copy> Probe<T> {
    /// The type is `Copy`.
    pub const IS_COPY: bool = true;
}

impl<T: Clone> Probe<T> {
    /// The type is `Clone`.
    pub const IS_CLONE: bool = true;
}

impl<T: Send + Sync> Probe<T> {
    /// The type is `Send` and `Sync`.
    pub const IS_SYNC: bool = true;
}

impl<T: Default + 'static> Probe<T> {
    /// Builds the type's default value.
    pub const DEFAULT: Option<MakeDefault> = Some(|| Box::new(T::default()));
}

impl<T: NeedsSystem> Probe<T> {
    /// What to list for a field of the type.
    pub const NEEDS_SYSTEM: Option<&'static &'static str> = Some(&T::FIX);
}

impl<T: Provides> Probe<T> {
    /// The cast to the trait that the type provides.
    pub const PROVISION: Option<Provision> = Some(&Cast(cast::<T>));
}
