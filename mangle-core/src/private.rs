//! The items that the macros' output refers to. They aren't public API, and may change at any time.

pub use core::any::{TypeId, type_name};
pub use core::convert::From;
pub use core::default::Default;
pub use core::marker::PhantomData;
pub use core::mem::offset_of;
pub use core::ops::{Deref, DerefMut};
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, i128, u8, usize};
pub use core::result::Result::{Err, Ok};
pub use core::{column, concat, line, matches, module_path};

#[cfg(feature = "scene")]
pub use serde;

pub use crate::api::parameter::{Entry, EventParam, Extra, Owner, Parameter};
pub use crate::api::schema::{DummyRow, Forwards, GenericHost, NoSchema, Route, Schema, Stores};
pub use crate::api::signature::{ReadOnly, Signature, entry_admits, entry_get};
pub use crate::error::{IntoSystemResult, ReturnValue, SystemOutput, SystemResult};
pub use crate::model::access::DescriptionLink;
pub use crate::model::codec::Codec;
pub use crate::model::description::{
    Depth, Derived, Describe, DescribeAt, Description, Member, Mode, NoSerde, Opaque, Probe,
    ProbeFallback, Top, Undeclared, Variant,
};
pub use crate::model::identity::{FieldType, Identity, Wraps};
pub use crate::model::shape::Shape;
pub use crate::model::structure::{Columns, Composed, OrNothing, Split, Structure};
pub use crate::model::type_info::{Argument, Traits, TypeInfo};
pub use crate::plan::query::ParamAccess;
pub use crate::run::batch::{Batch, Fetch};
pub use crate::run::bound_system::{Condition, Conditional, SystemInfo, SystemList, When};
pub use crate::run::changes::{ChangeTracker, Unwatchable, Watched};
pub use crate::run::constants::{HasSystemList, Ordered, Sizes, bind_system};
pub use crate::run::kernel::Kernel;
pub use crate::run::lanes::bound_loop::Block;
pub use crate::run::lanes::shared::{Shared, WithShared};
pub use crate::run::stage::Stage;
#[cfg(feature = "parallel")]
pub use crate::run::threads::{InParallel, threaded};
pub use crate::schema::declaration::{Declaration, ExtraType, Model};
pub use crate::schema::graph::{Counts, Graph};
pub use crate::schema::routes::Routes;
pub use crate::states::changes::{Entered, Exited, Left, StateMachine, leave_state};
pub use crate::states::conditions::{in_stack, on_top};
pub use crate::states::{StateEnum, States};
pub use crate::storage::table::TableType;
pub use crate::storage::vtable::TypeVtable;
#[cfg(feature = "scene")]
pub use crate::storage::vtable::VtableFallback;
pub use crate::{__codecs as codecs, __vtable as vtable};

/// The derives that the attributes add.
pub mod derive {
    pub use core::clone::Clone;
    pub use core::cmp::PartialEq;
    pub use core::default::Default;
    pub use core::fmt::Debug;

    pub use mangle_derive::{Alias, Mangle};
    #[cfg(not(feature = "scene"))]
    pub use mangle_derive::{NoSerde as Deserialize, NoSerde as Serialize};
    #[cfg(feature = "scene")]
    pub use serde::{Deserialize, Serialize};
}

/// The compile-time checks.
pub mod check {
    pub use crate::plan::check::{
        composed, is_declared, is_visible, joined_types, listed_type, parameters,
    };
    pub use crate::run::check::{listed_plugin, listed_system};
}

/// The description of a field of type `T` that matches as the alias `A`.
pub const fn aliased<A: Wraps<T>, T>() -> Option<DescriptionLink> {
    Probe::<A>::LINK
}

/// Erases the type of a pointer to a variant's field.
#[inline(always)]
pub fn address<T>(field: *const T) -> Option<*const u8> {
    Some(field.cast())
}

/// `false`: the guard of the arms that `#[system]` puts into a `match`. The loop hides the result
/// until the system has been inlined into its lane loop. Any earlier, LLVM would know the enum's range,
/// and make the default of a switch on four or eight variants unreachable again.
#[inline(always)]
pub const fn never() -> bool {
    let mut count = 0;
    while count < 2 {
        count += 1;
    }
    count != 2
}
