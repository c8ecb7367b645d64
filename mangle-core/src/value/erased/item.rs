//! A reference to any value that is `Serialize`.
#![expect(unsafe_code, reason = "erases the argument type of `Serialize::serialize`")]

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::mem::transmute;

use serde::Serialize;

use super::sink::{AnySerializer, Sink};
use super::{BuiltType, Result};

/// `Serialize::serialize` of one type.
///
/// # Safety
///
/// The pointer must be an [`Item`]'s, for that type.
type SerializeFn = unsafe fn(*const u8, Sink<'_>) -> Result<()>;

#[derive(Clone, Copy)]
struct ItemType {
    built: BuiltType,
    /// Whether a reference to the type is a plain address, unlike one to a slice or a `str`.
    is_thin: bool,
    serialize: SerializeFn,
}

impl ItemType {
    /// Points at serde's own functions, since a shim would be compiled for each type.
    const fn of<'a, T: Serialize + ?Sized + 'a>() -> Self {
        let is_thin = size_of::<&T>() == size_of::<usize>();
        // SAFETY: a thin reference and a raw pointer have the same ABI, and `serialize` is
        // implemented for a sink of any lifetime.
        let serialize = unsafe {
            match is_thin {
                true => transmute::<fn(&T, Sink<'static>) -> _, SerializeFn>(T::serialize),
                false => transmute::<fn(&&'a T, Sink<'static>) -> _, SerializeFn>(<&T>::serialize),
            }
        };
        Self { built: BuiltType::of::<T>(), is_thin, serialize }
    }
}

/// A borrowed value of any type that is `Serialize`.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    /// The value's address if its type is thin, and otherwise the address of a reference to it.
    pointer: *const u8,
    size: usize,
    ty: ItemType,
    borrow: PhantomData<&'a ()>,
}

impl<'a> Item<'a> {
    pub(crate) fn new<T: Serialize + ?Sized>(value: &'a &T) -> Self {
        let ty = const { ItemType::of::<T>() };
        let pointer =
            if ty.is_thin { &raw const **value as _ } else { &raw const *value as *const u8 };
        Self { pointer, size: size_of_val(*value), ty, borrow: PhantomData }
    }

    pub(crate) fn ty(&self) -> BuiltType {
        self.ty.built
    }

    /// The value's address and size, unless its type is unsized.
    pub(crate) fn extent(&self) -> Option<(usize, usize)> {
        self.ty.is_thin.then(|| (self.pointer.addr(), self.size))
    }

    pub(crate) fn write_to(&self, serializer: &mut dyn AnySerializer) -> Result<()> {
        // SAFETY: both constructors give `pointer` the meaning that `ty` expects, and the value
        // stays borrowed.
        unsafe { (self.ty.serialize)(self.pointer, Sink(serializer)) }
    }
}

/// Makes an [`Item`] of a `dyn Any` of one type.
#[derive(Clone, Copy)]
pub struct Erase {
    id: TypeId,
    ty: ItemType,
}

impl Erase {
    pub(crate) const fn of<T: Serialize + 'static>() -> Self {
        Self { id: TypeId::of::<T>(), ty: ItemType::of::<T>() }
    }

    /// Returns `None` for a value of another type.
    pub(crate) fn try_item<'a>(&self, value: &'a dyn Any) -> Option<Item<'a>> {
        let (pointer, size) = (std::ptr::from_ref(value).cast(), size_of_val(value));
        let item = Item { pointer, size, ty: self.ty, borrow: PhantomData };
        (value.type_id() == self.id).then_some(item)
    }

    pub(crate) fn item<'a>(&self, value: &'a dyn Any) -> Item<'a> {
        self.try_item(value).expect("a type's functions are used on its own values")
    }
}
