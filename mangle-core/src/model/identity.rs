//! The traits that give a type a compile-time identity, so that systems can ask for it.
#![expect(unsafe_code, reason = "unsafe code trusts the layouts that these traits describe")]

use super::description::{Depth, Describe};
use super::type_info::TypeInfo;

/// A type that systems can ask for, because it can be told from other types at compile time.
///
/// These types have an identity:
///
/// - types that derive [`Mangle`](crate::Mangle) or [`Alias`](crate::Alias);
/// - primitives, `String`, `&'static str`, `PathBuf`, `Duration` and glam's types;
/// - [`Handle`](crate::Handle) and [`AnyHandle`](crate::AnyHandle);
/// - tuples, arrays, and the standard library's containers of all these.
///
/// A field may be of any `'static` type. To ask for one that has no identity, wrap it in an alias:
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Alias)]
/// struct Born(std::time::Instant);
///
/// #[system]
/// fn report(born: &Born) {
///     println!("{:?} old", born.elapsed());
/// }
/// ```
///
/// # Safety
///
/// Only the derives may implement this. The description must match the type's layout, and `Value`
/// must be the type itself or its only field. `TYPE_INFO` may claim only traits that the type has.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no compile-time identity, so it can't be asked for as a field",
    label = "write `#[event]` before an event's parameter; for a field, derive `Mangle` on the type or wrap it in an `Alias`"
)]
pub unsafe trait Identity: Sized + 'static {
    /// The type that a system gets a reference to: an alias's inner type, or else `Self`.
    type Value: 'static;

    #[doc(hidden)]
    const TYPE_INFO: &'static TypeInfo;

    #[doc(hidden)]
    const IS_TRANSIENT: bool = false;

    /// The type to probe for serde's traits: `Value`, or `NoSerde` if `Value` contains a reference.
    #[doc(hidden)]
    type Probed: 'static;

    #[doc(hidden)]
    type Described<D: Depth>: Describe;
}

/// [`Identity`], as a system's parameter needs it. The detour keeps the compiler from listing other
/// types and traits in its error.
pub trait FieldType {
    /// `Self`.
    type Type: Identity;
    /// [`Identity::Value`].
    type Value: 'static;
}

#[diagnostic::do_not_recommend]
impl<T: Identity> FieldType for T {
    type Type = T;
    type Value = T::Value;
}

/// An alias of `Inner`.
///
/// # Safety
///
/// `Inner` must be the type's [`Identity::Value`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an alias of `{Inner}`",
    label = "`alias = ..` needs a type that derives `Alias` and wraps this field's type"
)]
pub unsafe trait Wraps<Inner>: Identity {}
