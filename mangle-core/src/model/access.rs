//! Functions of one type each, with the type erased so that a constant can list them.
#![expect(unsafe_code, reason = "fields are reached through offsets that the derives give")]

use std::marker::PhantomData;
use std::mem::transmute;
use std::ptr;

use super::description::{Depth, Describe, Description, Form};
use super::identity::Identity;
use super::shape::Field;

/// A `&'static Description` that the compiler doesn't follow when it checks a constant. Following
/// it would be a cycle, for a type that owns itself.
#[derive(Clone, Copy)]
pub struct DescriptionLink(*const Description);

// SAFETY: it is a shared reference to plain data.
unsafe impl Sync for DescriptionLink {}

impl DescriptionLink {
    /// Links to a description.
    pub const fn new(description: &'static Description) -> Self {
        Self(description)
    }

    pub(crate) const fn get(self) -> &'static Description {
        // SAFETY: it was made from such a reference.
        unsafe { &*self.0 }
    }
}

/// A container's elements, which lie side by side.
#[derive(Clone, Copy)]
pub(crate) struct Elements {
    pub(crate) first: *mut u8,
    pub(crate) len: usize,
}

/// Takes a pointer to a container, and whether its elements will be written.
pub(crate) type Open = unsafe fn(*mut u8, bool) -> Elements;

/// Removes the elements that the test picks by index.
type Remove = unsafe fn(*mut u8, &dyn Fn(usize) -> bool);

/// Reaches into one type of container.
#[derive(Clone, Copy)]
pub(crate) struct ContainerAccess {
    pub(crate) open: Open,
    /// For the containers that `detach` can shrink.
    pub(crate) remove: Option<Remove>,
    pub(crate) stride: usize,
    pub(crate) is_option: bool,
}

/// A container that `own` reaches through.
///
/// # Safety
///
/// The slices must be of memory that the container owns alone, and inside it if `IS_INLINE`.
pub unsafe trait Contains: Identity {
    /// What it holds.
    type Element: Identity;
    /// Whether it stands in for its element.
    const IS_OPTION: bool = false;
    /// Whether its elements lie inside it.
    const IS_INLINE: bool = false;
    /// Whether `remove` does anything.
    const SHRINKS: bool = false;
    /// The elements.
    fn elements(&self) -> &[Self::Element];
    /// The elements.
    fn elements_mut(&mut self) -> &mut [Self::Element];
    /// Removes the elements that the test picks by index, and keeps the order of the rest.
    fn remove(&mut self, _picked: &dyn Fn(usize) -> bool) {}
}

macro_rules! contains {
    ($container:ty $([$length:ident])?, |$this:ident| $shared:expr, $unique:expr $(, $($more:tt)*)?) => {
        // SAFETY: the standard library's owning containers share their elements with nothing.
        unsafe impl<T: Identity $(, const $length: usize)?> Contains for $container {
            type Element = T;
            #[inline(always)]
            fn elements(&self) -> &[T] {
                let $this = self;
                $shared
            }
            #[inline(always)]
            fn elements_mut(&mut self) -> &mut [T] {
                let $this = self;
                $unique
            }
            $($($more)*)?
        }
    };
}

contains!([T; N][N], |array| array, array, const IS_INLINE: bool = true;);
contains!(Box<[T]>, |slice| slice, slice);
contains!(Box<T>, |boxed| std::slice::from_ref(boxed), std::slice::from_mut(boxed));
contains! {
    Vec<T>, |vector| vector, vector,
    const SHRINKS: bool = true;
    fn remove(&mut self, picked: &dyn Fn(usize) -> bool) {
        let mut indices = 0..;
        self.retain(|_| !indices.next().is_some_and(picked));
    }
}
contains! {
    Option<T>, |option| option.as_slice(), option.as_mut_slice(),
    const IS_OPTION: bool = true;
    const IS_INLINE: bool = true;
    const SHRINKS: bool = true;
    fn remove(&mut self, picked: &dyn Fn(usize) -> bool) {
        drop(self.take_if(|_| picked(0)));
    }
}

/// Describes a container at depth `D`.
pub struct Container<C, D>(PhantomData<(C, D)>);

impl<C: Contains, D: Depth> Describe for Container<C, D> {
    const LINK: DescriptionLink = DescriptionLink::new(
        const {
            &Description::new(
                C::LABEL,
                Form::Container {
                    element: <<C::Element as Identity>::Described<D>>::LINK,
                    access: ContainerAccess {
                        open: open::<C>,
                        remove: if C::SHRINKS { Some(remove::<C>) } else { None },
                        stride: size_of::<C::Element>(),
                        is_option: C::IS_OPTION,
                    },
                },
            )
        },
    );
}

/// # Safety
///
/// `container` points at a `C` that may be read, and if `writes` is set, written.
#[inline]
unsafe fn open<C: Contains>(container: *mut u8, writes: bool) -> Elements {
    // SAFETY: promised by the caller.
    let elements = unsafe {
        match writes && !C::IS_INLINE {
            true => ptr::from_mut((*container.cast::<C>()).elements_mut()),
            false => ptr::from_ref((*container.cast::<C>()).elements()).cast_mut(),
        }
    };
    // Taken from the container's own pointer, they stay valid when an enum around it is read.
    let first = if C::IS_INLINE { container.with_addr(elements.addr()) } else { elements.cast() };
    Elements { first, len: elements.len() }
}

/// # Safety
///
/// `container` points at a `C` that may be written.
unsafe fn remove<C: Contains>(container: *mut u8, picked: &dyn Fn(usize) -> bool) {
    // SAFETY: promised by the caller.
    unsafe { (*container.cast::<C>()).remove(picked) }
}

impl Field {
    /// What is in an `Option` field, for reading.
    ///
    /// # Safety
    ///
    /// `field` points at this field, which isn't mutably borrowed.
    #[inline(always)]
    pub(crate) unsafe fn payload_in(&self, field: *mut u8) -> Option<*mut u8> {
        // SAFETY: promised by the caller.
        let elements = unsafe { self.open_option?(field, false) };
        (elements.len == 1).then_some(elements.first)
    }
}

/// Finds the fields of one enum, for which there is no `offset_of!`.
#[derive(Clone, Copy)]
pub(crate) struct MemberAccess(unsafe fn(*const u8, usize) -> Option<*const u8>);

impl MemberAccess {
    pub(crate) const fn new<T>(member: fn(&T, usize) -> Option<*const u8>) -> Self {
        type Erased = unsafe fn(*const u8, usize) -> Option<*const u8>;
        // SAFETY: a reference to a sized type and a raw pointer are passed alike.
        Self(unsafe { transmute::<fn(&T, usize) -> Option<*const u8>, Erased>(member) })
    }

    /// The field with this number, if its variant is the active one.
    ///
    /// # Safety
    ///
    /// `value` points at such an enum, no part of which is mutably borrowed.
    #[inline(always)]
    pub(crate) unsafe fn find(self, value: *mut u8, member: usize) -> Option<*mut u8> {
        // SAFETY: promised by the caller.
        let found = unsafe { (self.0)(value, member) }?;
        // Only the address is kept, because `found` came from a shared reference.
        Some(value.with_addr(found.addr()))
    }
}

/// A `when` function.
#[derive(Clone, Copy)]
pub(crate) struct WhenFn {
    test: unsafe fn(*const u8) -> bool,
    open_option: Open,
}

impl WhenFn {
    pub(crate) const fn new<T: Identity>(test: fn(&T) -> bool) -> Self {
        // SAFETY: a reference to a sized type and a raw pointer are passed alike.
        let test = unsafe { transmute::<fn(&T) -> bool, unsafe fn(*const u8) -> bool>(test) };
        Self { test, open_option: open::<Option<T>> }
    }

    /// # Safety
    ///
    /// `value` points at the function's argument type, or if `stand_in` is set at an `Option` of
    /// it, and isn't mutably borrowed.
    pub(crate) unsafe fn holds(self, value: *mut u8, stand_in: bool) -> bool {
        // SAFETY: promised by the caller.
        unsafe {
            let found = if stand_in {
                (self.open_option)(value, false)
            } else {
                Elements { first: value, len: 1 }
            };
            found.len == 1 && (self.test)(found.first)
        }
    }
}
