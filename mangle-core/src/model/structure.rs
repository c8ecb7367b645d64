//! The traits that move a row's fields to and from its table's columns.
#![expect(unsafe_code, reason = "columns are untyped memory")]

use std::marker::PhantomData;
use std::ptr;

use super::access::DescriptionLink;
use super::description::{Depth, Describe, Description};
use super::identity::Identity;
use super::type_info::TypeInfo;

/// A type that a registry can store: one that derives [`Mangle`](crate::Mangle).
///
/// A struct is *split*: it gets a column for each field, after `compose` is flattened. An enum, a
/// unit struct or a type marked `#[mangle(leaf)]` is stored whole, in a single column.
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
/// Only the derive may implement this. The methods must visit exactly the described columns.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be stored in a registry",
    label = "it needs `#[derive(Mangle)]`"
)]
pub unsafe trait Structure: Identity {
    /// A shared view of a row: a struct with a reference to each field, under the field's name and
    /// declared type. A composed field holds a nested view. A type stored whole gives `&Self`.
    type Ref<'a>;

    /// Like [`Ref`](Self::Ref), with mutable references.
    type Mut<'a>;

    #[doc(hidden)]
    const IS_SPLIT: bool = false;

    /// Calls [`Columns::transfer`] for every field.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn transfer<const OPERATION: u8>(value: *mut Self, columns: &mut Columns) {
        // SAFETY: a type that is stored whole has one column, of `Self`.
        unsafe { columns.transfer::<Self, OPERATION>(value) }
    }

    #[doc(hidden)]
    unsafe fn view<'a>(columns: &mut Columns) -> Self::Ref<'a>;

    #[doc(hidden)]
    unsafe fn view_mut<'a>(columns: &mut Columns) -> Self::Mut<'a>;
}

/// A struct that is stored with a column for each field, and so can be composed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be composed",
    label = "`compose` needs a struct with fields that derives `Mangle` and is not a `leaf`"
)]
pub trait Split: Structure {
    /// Whether the struct implements `Drop`, which rules out splitting it.
    const IMPLEMENTS_DROP: bool;
}

/// Copy from the column to the value.
pub(crate) const LOAD: u8 = 0;
/// Copy from the value to the column.
pub(crate) const STORE: u8 = 1;
/// Copy within the column, from the row `Columns::from`.
pub(crate) const SHIFT: u8 = 2;

/// A cursor over the cells of one row. A *cell* is one row's element of one column.
pub struct Columns {
    /// A position in the table's list of column pointers: the column to visit next.
    pub(crate) next: *const *mut u8,
    pub(crate) row: usize,
    /// The row that [`SHIFT`] copies from.
    pub(crate) from: usize,
}

impl Columns {
    /// Returns the row's cell in the next column, and advances.
    ///
    /// # Safety
    ///
    /// There is a next column, it holds `F`s, and it has room for this row.
    #[inline]
    pub unsafe fn cell<F>(&mut self) -> *mut F {
        // SAFETY: guaranteed by the caller.
        unsafe {
            let column = *self.next;
            self.next = self.next.add(1);
            std::hint::assert_unchecked(!column.is_null());
            column.cast::<F>().add(self.row)
        }
    }

    /// Copies one value bitwise, and advances to the next column. `OPERATION` is `LOAD` (cell to
    /// `field`), `STORE` (`field` to cell) or `SHIFT` (the cell of the row `from` to this cell).
    ///
    /// # Safety
    ///
    /// As for [`cell`](Self::cell), and `field` is aligned and outside the column. For `SHIFT`,
    /// `from` is a different row within the column's capacity.
    #[inline]
    pub unsafe fn transfer<F, const OPERATION: u8>(&mut self, field: *mut F) {
        // SAFETY: guaranteed by the caller.
        unsafe {
            let cell = self.cell::<F>();
            let (from, to) = match OPERATION {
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

/// Substitutes an empty struct for a field that can't be composed. The derive's output then still
/// compiles, so `composed` in `plan/check.rs` gives the only error.
pub trait OrNothing {
    /// `T` if it can be split, or else `Nothing`.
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

// SAFETY: the type is described as a struct with no fields, and is its own `Value`.
unsafe impl Identity for Nothing {
    type Value = Self;
    type Probed = Self;
    const TYPE_INFO: &'static TypeInfo = &TypeInfo::new::<Self, Self>("Nothing", "", &[]);
    type Described<D: Depth> = Self;
}

impl Describe for Nothing {
    const LINK: DescriptionLink =
        DescriptionLink::new(&Description::of_struct::<Self>(&[], false, &[]));
}

impl Split for Nothing {
    const IMPLEMENTS_DROP: bool = false;
}

#[diagnostic::do_not_recommend]
// SAFETY: the type has no columns.
unsafe impl Structure for Nothing {
    type Ref<'a> = ();
    type Mut<'a> = ();
    const IS_SPLIT: bool = true;
    unsafe fn transfer<const OPERATION: u8>(_: *mut Self, _: &mut Columns) {}
    unsafe fn view<'a>(_: &mut Columns) -> Self::Ref<'a> {}
    unsafe fn view_mut<'a>(_: &mut Columns) -> Self::Mut<'a> {}
}
