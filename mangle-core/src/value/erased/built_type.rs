//! The name and identity of a type that serde's traits don't require to be `'static`.
#![expect(unsafe_code, reason = "takes the `TypeId` of a type that may have lifetimes")]

use std::any::{TypeId, type_name};
use std::marker::PhantomData;
use std::mem::transmute;

/// A type that is serialized or deserialized. Its ids ignore lifetimes.
///
/// The `typeid` crate does the like, but compiles three functions for each id.
#[derive(Clone, Copy)]
pub(crate) struct BuiltType {
    name: fn() -> &'static str,
    ids: &'static dyn Ids,
}

trait Ids: Sync {
    /// The ids of the type, and of a `Box` of it.
    fn ids(&self) -> [TypeId; 2]
    where
        Self: 'static;
}

impl<T: ?Sized> Ids for PhantomData<fn() -> T> {
    fn ids(&self) -> [TypeId; 2]
    where
        Self: 'static,
    {
        const { [TypeId::of::<T>(), TypeId::of::<Box<T>>()] }
    }
}

impl BuiltType {
    pub(crate) const fn of<T: ?Sized>() -> Self {
        let ids: &dyn Ids = &PhantomData::<fn() -> T>;
        // SAFETY: only the lifetimes change, and the object is a constant with no data in it.
        let ids = unsafe { transmute::<&dyn Ids, &'static (dyn Ids + 'static)>(ids) };
        Self { name: type_name::<T>, ids }
    }

    pub(crate) fn name(self) -> &'static str {
        (self.name)()
    }

    pub(crate) fn id(self) -> TypeId {
        self.ids.ids()[0]
    }

    pub(crate) fn id_of_box(self) -> TypeId {
        self.ids.ids()[1]
    }
}
