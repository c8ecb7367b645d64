//! The storage of rows: tables, handle slots, queued appends and drops, and relations.

pub(crate) mod columns;
#[cfg(feature = "scene")]
pub(crate) mod copy;
pub(crate) mod panics;
pub(crate) mod queue;
pub(crate) mod relations;
pub(crate) mod revision;
pub(crate) mod slot_set;
pub(crate) mod slots;
pub(crate) mod table;
mod untyped;
#[cfg(feature = "scene")]
pub(crate) mod vtable;
pub(crate) mod weight;

#[cfg(not(feature = "scene"))]
pub(crate) mod vtable {
    /// Without the `scene` feature, a vtable has no functions.
    #[derive(Clone, Copy)]
    pub struct TypeVtable;

    impl TypeVtable {
        pub(crate) const NONE: Self = Self;
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __vtable(($($ignored:tt)*) => ($crate::__private::TypeVtable));
}
