//! [`Provides`], through which a system finds a field by a trait of its type.

use std::any::Any;

use super::identity::Identity;

/// Offers a type's values as a trait object, to systems that take a [`Provided`](crate::Provided).
///
/// A plugin can then serve types that it has never heard of, and a game has no system to list for
/// each of them. The type must derive [`Mangle`](crate::Mangle). A type provides one trait.
pub trait Provides: Identity<Value = Self> {
    /// A trait object's type, such as `dyn Display`.
    type Trait: ?Sized + 'static;

    /// Usually returns `self`.
    fn provide(&self) -> &Self::Trait;
}

/// A [`Cast`] to any trait.
pub(crate) type Provision = &'static (dyn Any + Send + Sync);

/// Returns `None` for a value of another type than the one that the cast was made for.
pub(crate) struct Cast<T: ?Sized>(pub(crate) fn(&dyn Any) -> Option<&T>);

pub(super) fn cast<T: Provides>(value: &dyn Any) -> Option<&T::Trait> {
    value.downcast_ref().map(T::provide)
}
