//! How a top-level type is laid out in columns.
#![expect(unsafe_code, reason = "fields are reached through offsets that the derives give")]

use std::marker::PhantomData;
use std::ptr;

use super::access::DescriptionLink;
use super::description::{Depth, Describe, Description};
use super::identity::Identity;
use super::type_info::Label;

/// A type that a registry can store: one that derives [`Mangle`](crate::Mangle).
///
/// A struct is split, with a column for each field after `compose`. An enum, a unit struct, and a
/// type marked `#[mangle(leaf)]` are kept whole, as a row whose one field is the value itself.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle)] struct Crate { weight: f32 }
/// # #[derive(Schema)] #[mangle(types(Crate))] struct Game;
/// let mut registry = Registry::<Game>::default();
/// let handle = registry.add(Crate { weight: 2.0 });
/// *registry.get_mut(handle).unwrap().weight += 1.0;
/// assert_eq!(*registry.get(handle).unwrap().weight, 3.0);
/// ```
///
/// # Safety
///
/// Only the derive implements it. The methods must visit exactly the columns of the description.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be stored in a registry",
    label = "it needs `#[derive(Mangle)]`"
)]
pub unsafe trait Structure: Identity {
    /// A shared view of a row: a reference for each field, under the field's own name and as its
    /// declared type. For a composed field it holds a view in turn. A type kept whole gives `&Self`.
    type Ref<'a>;

    /// Like [`Ref`](Self::Ref), with mutable references.
    type Mut<'a>;

    #[doc(hidden)]
    const IS_SPLIT: bool = false;

    /// Copies every field, in the way of [`Columns::transfer`].
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn transfer<const HOW: u8>(value: *mut Self, columns: &mut Columns) {
        // SAFETY: a type that is kept whole is its only column.
        unsafe { columns.transfer::<Self, HOW>(value) }
    }

    #[doc(hidden)]
    unsafe fn view<'a>(columns: &mut Columns) -> Self::Ref<'a>;

    #[doc(hidden)]
    unsafe fn view_mut<'a>(columns: &mut Columns) -> Self::Mut<'a>;
}

/// A struct that can be split into columns. Its items are those of [`Structure`].
///
/// # Safety
///
/// As for [`Structure`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be composed",
    label = "`compose` needs a struct with fields that derives `Mangle` and is not a `leaf`"
)]
#[expect(missing_docs, clippy::missing_safety_doc, reason = "see `Structure`")]
pub unsafe trait Split: Identity {
    type Ref<'a>;
    type Mut<'a>;
    const IMPLEMENTS_DROP: bool;
    unsafe fn transfer<const HOW: u8>(value: *mut Self, columns: &mut Columns);
    unsafe fn view<'a>(columns: &mut Columns) -> Self::Ref<'a>;
    unsafe fn view_mut<'a>(columns: &mut Columns) -> Self::Mut<'a>;
}

#[diagnostic::do_not_recommend]
// SAFETY: `Split` makes the same promises.
unsafe impl<T: Split> Structure for T {
    type Ref<'a> = <T as Split>::Ref<'a>;
    type Mut<'a> = <T as Split>::Mut<'a>;
    const IS_SPLIT: bool = true;

    #[inline(always)]
    unsafe fn transfer<const HOW: u8>(value: *mut Self, columns: &mut Columns) {
        // SAFETY: the caller's promise is passed on.
        unsafe { <T as Split>::transfer::<HOW>(value, columns) }
    }

    #[inline(always)]
    unsafe fn view<'a>(columns: &mut Columns) -> Self::Ref<'a> {
        // SAFETY: the caller's promise is passed on.
        unsafe { <T as Split>::view(columns) }
    }

    #[inline(always)]
    unsafe fn view_mut<'a>(columns: &mut Columns) -> Self::Mut<'a> {
        // SAFETY: the caller's promise is passed on.
        unsafe { <T as Split>::view_mut(columns) }
    }
}

/// From the cell to the field.
pub(crate) const LOAD: u8 = 0;
/// From the field to the cell.
pub(crate) const STORE: u8 = 1;
/// From another row's cell to this one's.
pub(crate) const SHIFT: u8 = 2;

/// Steps through the cells of one row.
pub struct Columns {
    pub(crate) next: *const *mut u8,
    pub(crate) row: usize,
    /// The row that [`SHIFT`] copies from.
    pub(crate) from: usize,
}

impl Columns {
    /// The next cell.
    ///
    /// # Safety
    ///
    /// There is a next column, it holds `F`s, and it has room for this row.
    #[inline]
    pub unsafe fn cell<F>(&mut self) -> *mut F {
        // SAFETY: promised by the caller.
        unsafe {
            let column = *self.next;
            self.next = self.next.add(1);
            std::hint::assert_unchecked(!column.is_null());
            column.cast::<F>().add(self.row)
        }
    }

    /// Copies to or from the next cell: `HOW` is `LOAD`, `STORE` or `SHIFT`.
    ///
    /// # Safety
    ///
    /// As for [`cell`](Self::cell), and `field` is aligned and lies outside the column. To
    /// shift, `from` is another row that the column has room for.
    #[inline]
    pub unsafe fn transfer<F, const HOW: u8>(&mut self, field: *mut F) {
        // SAFETY: promised by the caller.
        unsafe {
            let cell = self.cell::<F>();
            let (from, to) = match HOW {
                LOAD => (cell, field),
                STORE => (field, cell),
                _ => (cell.sub(self.row).add(self.from), cell),
            };
            ptr::copy_nonoverlapping(from, to, 1);
        }
    }
}

/// The type `T` of a composed field, and whether it implements [`Split`].
pub struct Composed<T, const IS_SPLIT: bool>(PhantomData<T>);

/// Lets the derive's output compile around a field that can't be composed, so that the check which
/// refuses that field gives the only error.
pub trait OrNothing {
    /// `T`, if it can be split.
    type Split: Split;
}

impl<T: Split> OrNothing for Composed<T, true> {
    type Split = T;
}

impl<T> OrNothing for Composed<T, false> {
    type Split = Nothing;
}

/// A struct with no fields.
pub struct Nothing;

// SAFETY: the description is true.
unsafe impl Identity for Nothing {
    type Value = Self;
    type Probed = Self;
    const LABEL: &'static Label = &Label::new::<Self, Self>("Nothing", "", &[]);
    type Described<D: Depth> = Self;
}

impl Describe for Nothing {
    const LINK: DescriptionLink =
        DescriptionLink::new(&Description::of_struct::<Self>(&[], false, &[]));
}

// SAFETY: it has no columns.
unsafe impl Split for Nothing {
    type Ref<'a> = ();
    type Mut<'a> = ();
    const IMPLEMENTS_DROP: bool = false;
    unsafe fn transfer<const HOW: u8>(_: *mut Self, _: &mut Columns) {}
    unsafe fn view<'a>(_: &mut Columns) -> Self::Ref<'a> {}
    unsafe fn view_mut<'a>(_: &mut Columns) -> Self::Mut<'a> {}
}
