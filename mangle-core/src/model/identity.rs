//! The traits that make a type something a system can ask for.
#![expect(unsafe_code, reason = "fields are reached through offsets that the derives give")]

use super::description::{Depth, Describe};
use super::type_info::Label;

/// A type that systems can ask for, because the compiler can tell it from all others.
///
/// These have an identity:
///
/// - whatever derives [`Mangle`](crate::Mangle) or [`Alias`](crate::Alias);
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
/// Only the derives implement it. The description must be true to the type's layout, and `Value`
/// must be the type itself or its only field.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no compile-time identity, so it can't be asked for",
    label = "derive `Mangle` on it, or wrap it: `#[derive(Alias)] struct Name({Self});`",
    note = "if it is an event, write `#[event]` before the parameter"
)]
pub unsafe trait Identity: Sized + 'static {
    /// What a system gets a reference to: the inner value of an alias, or else the type itself.
    type Value: 'static;

    #[doc(hidden)]
    const LABEL: &'static Label;

    #[doc(hidden)]
    const IS_TRANSIENT: bool = false;

    /// `Value`, unless that has a reference in it: see `probed` in the derive.
    #[doc(hidden)]
    type Probed: 'static;

    #[doc(hidden)]
    type Described<D: Depth>: Describe;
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
