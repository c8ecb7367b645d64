//! Type-erased access to containers, enums and `when` functions, for storing in constants.
#![expect(unsafe_code, reason = "erases the argument types of function pointers")]

use std::marker::PhantomData;
use std::mem::{ManuallyDrop, transmute};
use std::ptr;

use super::description::{Depth, Describe, Description, Form};
use super::identity::Identity;
use super::shape::Field;

/// A `&'static Description` stored as a raw pointer. The compiler follows references when it
/// validates a constant, which would be a cycle for a recursive type.
#[derive(Clone, Copy)]
pub struct DescriptionLink(*const Description);

// SAFETY: the pointer is a `&'static` reference to immutable data.
unsafe impl Sync for DescriptionLink {}

impl DescriptionLink {
    /// Links to a description.
    pub const fn new(description: &'static Description) -> Self {
        Self(description)
    }

    pub(crate) const fn get(self) -> &'static Description {
        // SAFETY: `new` made the pointer from a `&'static Description`.
        unsafe { &*self.0 }
    }
}

/// A container's elements, as a type-erased slice.
#[derive(Clone, Copy, Default)]
pub(crate) struct Elements {
    pub(crate) first: *mut u8,
    pub(crate) len: usize,
}

/// Returns the elements of a container: [`open`] for one container type.
pub(crate) type Open = unsafe fn(*mut u8) -> Elements;

/// Removes elements from a container: [`remove`] for one container type.
type Remove = unsafe fn(*mut u8, &dyn Fn(usize) -> bool);

/// The type-erased form of [`Contains`]. Every walk over parts enters containers through this.
#[derive(Clone, Copy)]
pub(crate) struct ContainerAccess {
    pub(crate) open: Open,
    /// `None` if `detach` can't shrink the container.
    pub(crate) remove: Option<Remove>,
    pub(crate) stride: usize,
    pub(crate) is_option: bool,
    pub(crate) is_list: bool,
    pub(crate) is_inline: bool,
}

/// A container whose elements can be parts.
///
/// # Safety
///
/// The container must be the only owner of its elements, and store them inline if `IS_INLINE`.
pub unsafe trait Contains: Identity {
    /// The element type.
    type Element: Identity;
    /// Whether a part's path gives the element's index.
    const IS_LIST: bool = true;
    /// Whether a field of this type also matches as its element type.
    const IS_OPTION: bool = false;
    /// Whether the elements are stored in the container's own bytes.
    const IS_INLINE: bool = false;
    /// Whether `remove` does anything.
    const SHRINKS: bool = false;
    /// A pointer to the elements, with the right to write them if the caller has it. Only an
    /// `Option` borrows its elements meanwhile, so a query can enter any other container while
    /// the system holds a reference to another field of an element.
    ///
    /// # Safety
    ///
    /// `this` points at a container that isn't mutably borrowed.
    unsafe fn elements(this: *mut Self) -> *mut [Self::Element];
    /// Removes the elements whose index satisfies the predicate, and keeps the rest in order.
    fn remove(&mut self, _is_marked: &dyn Fn(usize) -> bool) {}
}

macro_rules! contains {
    ($container:ty $([$length:ident])?, |$this:ident| $elements:expr $(, $($more:tt)*)?) => {
        // SAFETY: these standard containers are the only owners of their elements.
        unsafe impl<T: Identity $(, const $length: usize)?> Contains for $container {
            type Element = T;
            #[inline(always)]
            #[allow(unused_unsafe, reason = "an array needs only a cast")]
            unsafe fn elements($this: *mut Self) -> *mut [T] {
                // SAFETY: guaranteed by the caller.
                unsafe { $elements }
            }
            $($($more)*)?
        }
    };
}

contains!([T; N][N], |array| array, const IS_INLINE: bool = true;);
contains!(Box<[T]>, |slice| &raw mut **slice);
contains! {
    Box<T>, |boxed| ptr::slice_from_raw_parts_mut(&raw mut **boxed, 1),
    const IS_LIST: bool = false;
}
contains! {
    // `as_mut_ptr` is called on a copy, since the vector itself may be borrowed for reading.
    Vec<T>, |vector| {
        let mut copy = ManuallyDrop::new(vector.read());
        ptr::slice_from_raw_parts_mut(copy.as_mut_ptr(), copy.len())
    },
    const SHRINKS: bool = true;
    fn remove(&mut self, is_marked: &dyn Fn(usize) -> bool) {
        let mut indices = 0..;
        self.retain(|_| !indices.next().is_some_and(is_marked));
    }
}
contains! {
    Option<T>, |option| ptr::from_ref((*option).as_slice()).cast_mut(),
    const IS_LIST: bool = false;
    const IS_OPTION: bool = true;
    const IS_INLINE: bool = true;
    const SHRINKS: bool = true;
    fn remove(&mut self, is_marked: &dyn Fn(usize) -> bool) {
        drop(self.take_if(|_| is_marked(0)));
    }
}

/// Describes a container at depth `D`.
pub struct Container<C, D>(PhantomData<(C, D)>);

impl<C: Contains, D: Depth> Describe for Container<C, D> {
    const LINK: DescriptionLink = DescriptionLink::new(
        const {
            &Description::new(
                C::TYPE_INFO,
                Form::Container {
                    element: <<C::Element as Identity>::Described<D>>::LINK,
                    access: ContainerAccess {
                        open: open::<C>,
                        remove: if C::SHRINKS { Some(remove::<C>) } else { None },
                        stride: size_of::<C::Element>(),
                        is_option: C::IS_OPTION,
                        is_list: C::IS_LIST,
                        is_inline: C::IS_INLINE,
                    },
                },
            )
        },
    );
}

/// # Safety
///
/// `container` points at a `C` that may be read.
#[inline]
unsafe fn open<C: Contains>(container: *mut u8) -> Elements {
    // SAFETY: guaranteed by the caller.
    let elements = unsafe { C::elements(container.cast()) };
    // Inline elements keep `container`'s provenance. A pointer derived from a reference would
    // become invalid as soon as an enclosing enum was read.
    let first = if C::IS_INLINE { container.with_addr(elements.addr()) } else { elements.cast() };
    Elements { first, len: elements.len() }
}

/// # Safety
///
/// `container` points at a `C` that may be written.
unsafe fn remove<C: Contains>(container: *mut u8, is_marked: &dyn Fn(usize) -> bool) {
    // SAFETY: guaranteed by the caller.
    unsafe { (*container.cast::<C>()).remove(is_marked) }
}

impl Field {
    /// A read-only pointer to the value in an `Option` field, if the field is `Some`.
    ///
    /// # Safety
    ///
    /// `field` points at this field, which isn't mutably borrowed.
    #[inline(always)]
    pub(crate) unsafe fn payload_in(&self, field: *mut u8) -> Option<*mut u8> {
        // SAFETY: guaranteed by the caller.
        let elements = unsafe { self.open_option?(field) };
        (elements.len == 1).then_some(elements.first)
    }
}

/// Locates the members of one enum type, because `offset_of!` doesn't support enums.
#[derive(Clone, Copy)]
pub(crate) struct MemberAccess(unsafe fn(*const u8, usize) -> Option<*const u8>);

impl MemberAccess {
    pub(crate) const fn new<T>(member: fn(&T, usize) -> Option<*const u8>) -> Self {
        type Erased = unsafe fn(*const u8, usize) -> Option<*const u8>;
        // SAFETY: a reference to a sized type and a raw pointer have the same ABI.
        Self(unsafe { transmute::<fn(&T, usize) -> Option<*const u8>, Erased>(member) })
    }

    /// A pointer to the member with this `Member::position`, if its variant is the active one.
    ///
    /// # Safety
    ///
    /// `value` points at the enum type given to `new`, and nothing in it is mutably borrowed.
    #[inline(always)]
    pub(crate) unsafe fn find(self, value: *mut u8, member: usize) -> Option<*mut u8> {
        // SAFETY: guaranteed by the caller.
        let found = unsafe { (self.0)(value, member) }?;
        // Keep `value`'s provenance: `found` came from a shared reference, and so can't be written.
        Some(value.with_addr(found.addr()))
    }
}

/// The predicate of a system's `when` condition, with its argument type erased.
#[derive(Clone, Copy)]
pub(crate) struct WhenFn {
    test: unsafe fn(*const u8) -> bool,
    open_option: Open,
}

impl WhenFn {
    pub(crate) const fn new<T: Identity>(test: fn(&T) -> bool) -> Self {
        // SAFETY: a reference to a sized type and a raw pointer have the same ABI.
        let test = unsafe { transmute::<fn(&T) -> bool, unsafe fn(*const u8) -> bool>(test) };
        Self { test, open_option: open::<Option<T>> }
    }

    /// # Safety
    ///
    /// `value` points at the function's argument type, or if `in_option` is set at an `Option` of
    /// it, and isn't mutably borrowed.
    pub(crate) unsafe fn holds(self, value: *mut u8, in_option: bool) -> bool {
        // SAFETY: guaranteed by the caller.
        unsafe {
            let plain = Elements { first: value, len: 1 };
            let found = if in_option { (self.open_option)(value) } else { plain };
            found.len == 1 && (self.test)(found.first)
        }
    }
}
