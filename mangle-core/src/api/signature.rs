//! The `Signature` trait, for look-ups, walks and `Match`.
#![expect(unsafe_code, reason = "forwards to the entries' unsafe methods")]

use super::filter::{Live, Part, Root, Without};
use super::parameter::{Entry, Parameter};
use crate::handle::AnyHandle;
use crate::model::identity::Identity;
use crate::plan::query::ParamAccess;
use crate::run::batch::{Batch, Fetch};

/// The fields that a look-up, a walk, a [`Query`](crate::Query) or a [`Match`](crate::Match) asks for.
///
/// A signature is one entry, a tuple of up to 16, or a struct that derives
/// [`Signature`](macro@crate::Signature). An entry is `&T`, `&mut T`, an `Option` of either,
/// [`Without<T>`], [`Root`], [`Part`], [`Live`] or [`AnyHandle`].
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Alias)] struct Heat(f32);
/// #[derive(Mangle)] struct Engine { heat: Heat, running: bool }
/// # #[derive(Schema)] #[mangle(types(Engine))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.add(Engine { heat: Heat(1.0), running: true });
/// registry.each::<(&mut Heat, &bool)>(|(heat, running)| *heat += f32::from(*running));
/// assert_eq!(registry.iter::<&Heat>().sum::<f32>(), 2.0);
/// ```
///
/// # Safety
///
/// Only this crate and its derive implement it. `ACCESSES` must declare everything that the methods
/// access.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a signature",
    label = "expected an entry such as `&T` or `&mut T`, a tuple of them, or a struct that derives `Signature`"
)]
pub unsafe trait Signature {
    /// The references for one match, with aliases unwrapped.
    type Fields<'a>;

    #[doc(hidden)]
    const ACCESSES: &'static [ParamAccess];

    #[doc(hidden)]
    type Fetches: Copy;

    // These are `Parameter`'s methods and have their safety conditions, for every entry at once.
    // `first` is the index of the signature's first entry in the batch's binding.

    #[doc(hidden)]
    unsafe fn fetches<const DENSE: bool>(batch: &Batch<'_>, first: usize) -> Self::Fetches;

    /// If `FILTERS` is false, checks only that the required fields are present.
    #[doc(hidden)]
    unsafe fn admits<const DENSE: bool, const FILTERS: bool>(
        batch: &Batch<'_>,
        fetches: &Self::Fetches,
        index: usize,
    ) -> bool;

    #[doc(hidden)]
    unsafe fn get<'a, const DENSE: bool>(
        batch: &Batch<'_>,
        fetches: &Self::Fetches,
        index: usize,
    ) -> Self::Fields<'a>;
}

/// A [`Signature`] with no `&mut` in it.
///
/// # Safety
///
/// Only this crate and its derive implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a read-only signature",
    label = "to write, use `each` or `find`, or on a query `iter_mut` or `get_mut`"
)]
pub unsafe trait ReadOnly: Signature {}

/// [`Signature::admits`] for one entry.
///
/// # Safety
///
/// As for [`Parameter::admits`].
#[inline(always)]
pub unsafe fn entry_admits<E: Entry, const DENSE: bool, const FILTERS: bool>(
    batch: &Batch<'_>,
    fetch: &Fetch,
    index: usize,
) -> bool {
    // SAFETY: the fetch is `E`'s, and the match is in the batch and isn't borrowed.
    (E::IS_FILTER && !FILTERS) || unsafe { E::admits::<DENSE>(batch, fetch, index) }
}

/// [`Signature::get`] for one entry.
///
/// # Safety
///
/// As for [`Parameter::get`].
#[inline(always)]
pub unsafe fn entry_get<'a, E: Entry, const DENSE: bool>(
    batch: &Batch<'_>,
    fetch: &Fetch,
    index: usize,
) -> E::Item<'a> {
    // SAFETY: the match was admitted, and nothing makes a conflicting access. An `Entry`'s item
    // doesn't borrow the batch, so the batch's lifetime may be extended.
    unsafe { E::get::<DENSE>(&*std::ptr::from_ref(batch).cast(), fetch, index) }
}

macro_rules! signature {
    ([$($generics:tt)*] $type:ty => $fields:ty, $wrap:ident, $len:expr; $($index:tt $entry:ty),*) => {
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit, reason = "the empty tuple")]
        // SAFETY: a signature declares and accesses exactly what its entries do.
        unsafe impl<$($generics)*> Signature for $type {
            type Fields<'a> = $fields;
            const ACCESSES: &'static [ParamAccess] = &[$(<$entry>::ACCESS),*];
            type Fetches = [Fetch; $len];

            #[inline(always)]
            unsafe fn fetches<const DENSE: bool>(batch: &Batch<'_>, first: usize) -> Self::Fetches {
                // SAFETY: the batch binds these entries from `first` on, and no match is borrowed.
                unsafe { [$(<$entry>::fetch::<DENSE>(batch, first + $index)),*] }
            }

            #[inline(always)]
            unsafe fn admits<const DENSE: bool, const FILTERS: bool>(
                batch: &Batch<'_>,
                fetches: &Self::Fetches,
                index: usize,
            ) -> bool {
                // SAFETY: each entry gets its own fetch, and the match isn't borrowed.
                unsafe { true $(&& entry_admits::<$entry, DENSE, FILTERS>(batch, &fetches[$index], index))* }
            }

            #[inline(always)]
            unsafe fn get<'a, const DENSE: bool>(batch: &Batch<'_>, fetches: &Self::Fetches, index: usize) -> Self::Fields<'a> {
                // SAFETY: the match was admitted, and each entry is bound to a different field.
                unsafe { $wrap!($(entry_get::<$entry, DENSE>(batch, &fetches[$index], index)),*) }
            }
        }
    };
}

macro_rules! alone {
    ($value:expr) => {
        $value
    };
}

macro_rules! tuple {
    ($($value:expr),*) => { ($($value,)*) };
}

macro_rules! single {
    ($([$($generics:tt)*] $entry:ty $(: $read_only:ident)?),*) => {$(
        signature!([$($generics)*] $entry => <Self as Parameter>::Item<'a>, alone, 1; 0 Self);
        single!(@mark [$($generics)*] $entry $(, $read_only)?);
    )*};
    (@mark [$($generics:tt)*] $entry:ty) => {};
    (@mark [$($generics:tt)*] $entry:ty, $read_only:ident) => {
        // SAFETY: only entries that don't write are marked.
        unsafe impl<$($generics)*> $read_only for $entry {}
    };
}

single! {
    [T: Identity] &T: ReadOnly, [T: Identity] Option<&T>: ReadOnly,
    [T: Identity] &mut T, [T: Identity] Option<&mut T>,
    [T: Identity] Without<T>: ReadOnly, [] Root: ReadOnly, [] Part: ReadOnly,
    [] Live: ReadOnly, [] AnyHandle: ReadOnly
}

macro_rules! tuples {
    ([$($index:tt $entry:ident)*] $len:tt $($rest:tt)*) => {
        signature!([$($entry: Entry),*] ($($entry,)*) => ($($entry::Item<'a>,)*), tuple, $len; $($index $entry),*);
        // SAFETY: none of its entries writes.
        unsafe impl<$($entry: Entry + ReadOnly),*> ReadOnly for ($($entry,)*) {}
        tuples!(@next [$($index $entry)* $len] $($rest)*);
    };
    (@next [$($done:tt)*] $entry:ident $($rest:tt)*) => { tuples!([$($done)* $entry] $($rest)*); };
    (@next [$($done:tt)*]) => {};
}

tuples!([] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L 12 M 13 N 14 O 15 P 16);
