//! What the macros' output refers to. It is no part of the public API, and changes at will.

pub use core::any::{TypeId, type_name};
pub use core::convert::From;
pub use core::default::Default;
pub use core::marker::PhantomData;
pub use core::mem::offset_of;
pub use core::ops::{Deref, DerefMut};
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, i128, u8, usize};
pub use core::result::Result::{Err, Ok};
pub use core::{column, concat, line, module_path};

pub use crate::changes::{Seen, Unwatchable, Watched};
pub use crate::error::{Outcome, Returned, Settle};
#[cfg(feature = "scene")]
pub use crate::matching::abilities::Unable;
pub use crate::matching::abilities::{Abilities, Codec, Unprobed};
pub use crate::matching::compiled::{HasRoster, Sizes, record};
pub use crate::matching::description::{
    Depth, Derived, Describe, DescribeAt, Description, Member, Mode, Opaque, Probe, Top, Unknown,
    Variant,
};
pub use crate::matching::graph::{Counts, Graph};
pub use crate::matching::label::{Argument, Label};
pub use crate::matching::model::{Declaration, ExtraType, Model};
pub use crate::matching::record::{Condition, Gated, Roster, SystemInfo, When};
pub use crate::matching::routes::Routes;
pub use crate::matching::want::Want;
pub use crate::raw::access::Link;
pub use crate::raw::batch::{Batch, Lane};
pub use crate::raw::identity::Wraps;
pub use crate::raw::kernel::Kernel;
#[cfg(feature = "parallel")]
pub use crate::raw::parallel::{InParallel, threaded};
pub use crate::raw::parameter::{Entry, Extra, Heard, Owner, Parameter};
pub use crate::raw::schema::{Decoy, Forwards, NoSchema, Open, Route};
pub use crate::raw::signature::{entry_admits, entry_get};
pub use crate::raw::structure::{Columns, Composed, OrNothing, Split};
pub use crate::raw::table::TableType;
pub use crate::{__abilities as abilities, __codecs as codecs};
pub use crate::{
    Identity, ReadOnly, Schema, Shape, Signature, Stage, Stores, Structure, SystemResult,
};

/// The compile-time checks.
pub mod check {
    pub use crate::matching::check::{
        composed, joined_types, listed_plugin, listed_system, listed_type, parameters,
    };
}

/// The description of a field of type `T` that matches as the alias `A`.
pub const fn aliased<A: Wraps<T>, T>() -> Option<Link> {
    Probe::<A>::LINK
}

/// Where a variant's field is.
#[inline(always)]
pub fn address<T>(field: *const T) -> Option<*const u8> {
    Some(field.cast())
}
