//! How each kind of system parameter gets its value.
#![expect(unsafe_code, reason = "turns field pointers into references")]

use std::any::TypeId;
use std::marker::PhantomData;
use std::ptr;

use super::context::Context;
use super::filter::{Live, Part, Root, Without};
use super::lend::{Match, MatchRef, Writer, first_entry};
#[cfg(feature = "parallel")]
use super::parallel::ParallelContext;
use super::schema::Schema;
use super::signature::Signature;
use super::world::World;
use crate::handle::{AnyHandle, RawHandle};
use crate::model::identity::Identity;
use crate::plan::query::{ParamAccess, Role};
use crate::run::batch::{Batch, Fetch};
use crate::run::time::Delta;

/// A type that a system can take as a parameter.
///
/// A system's loop calls `fetch` once per batch for each parameter. Then for each match it calls
/// `admits` on every parameter, and `get` only if all return `true`. `DENSE` says that the matches
/// are rows, with no bound field inside an `Option`, so that the fields form plain arrays.
///
/// # Safety
///
/// `ACCESS` must declare everything that the methods access.
#[diagnostic::on_unimplemented(
    message = "a system can't take `{Self}`",
    label = "a field is taken as `&T`, `&mut T`, or an `Option` of either",
    note = "the other parameters are `Without<T>`, `Root`, `Live`, `AnyHandle`, `Delta`, `Provided`, `Query`, `Context`, `World` and `Match`"
)]
pub unsafe trait Parameter {
    /// The value passed to the system.
    type Item<'a>;
    /// What the parameter accesses.
    const ACCESS: ParamAccess;

    /// Finds the parameter's data in a batch.
    ///
    /// # Safety
    ///
    /// The batch was bound with `ACCESS` as this entry, and nothing that the parameter accesses is
    /// borrowed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn fetch<const DENSE: bool>(_batch: &Batch<'_>, _entry: usize) -> Fetch {
        Fetch::NONE
    }

    /// Whether the match at `index` passes this parameter's filter.
    ///
    /// # Safety
    ///
    /// `fetch` is this parameter's, `index` is in the batch, and that match isn't borrowed.
    #[inline(always)]
    unsafe fn admits<const DENSE: bool>(_batch: &Batch<'_>, _fetch: &Fetch, _index: usize) -> bool {
        true
    }

    /// The parameter's value for the match at `index`.
    ///
    /// # Safety
    ///
    /// `admits` returned `true` for the match, and during `'a` nothing else makes a conflicting
    /// access to what `ACCESS` declares.
    unsafe fn get<'a, const DENSE: bool>(
        batch: &'a Batch<'a>,
        fetch: &Fetch,
        index: usize,
    ) -> Self::Item<'a>;
}

/// A parameter that may also be an entry of a signature.
///
/// # Safety
///
/// `Item` must not borrow from the batch.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be an entry of a signature",
    label = "expected `&T`, `&mut T`, an `Option` of either, `Without<T>`, `Root`, `Live` or `AnyHandle`"
)]
pub unsafe trait Entry: Parameter {
    /// Whether `admits` is a filter, which `Match::fields` skips, and not a check for a field.
    const IS_FILTER: bool = false;
}

/// A reference to a field, or an `Option` of one.
pub trait Reference: Parameter {
    /// The field's type.
    type Target: Identity;
}

/// A pointer to the value in an `Option<T>`, or null for `None`.
///
/// # Safety
///
/// `option` points at an `Option<T>` that may be read, and if `WRITES` is set, written.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn payload<T, const WRITES: bool>(option: *mut u8) -> *mut u8 {
    let option = option as *mut Option<T>;
    // SAFETY: the caller promises an `Option<T>`, which may be written if `WRITES` is set.
    unsafe {
        if WRITES && let Some(value) = &mut *option {
            value as *mut T as *mut u8
        } else if let Some(value) = &*option {
            value as *const T as *mut u8
        } else {
            ptr::null_mut()
        }
    }
}

impl Fetch {
    /// # Safety
    ///
    /// `first` isn't null, and `index` is in the batch.
    #[inline(always)]
    unsafe fn at(&self, index: usize) -> *mut u8 {
        // SAFETY: promised by the caller.
        unsafe { self.first.add(index * self.stride) }
    }

    /// Whether the match has the field, which must be `Some` if `in_option` is set.
    ///
    /// # Safety
    ///
    /// The fields are `T`, or `Option<T>` if `in_option` is set, and `index` is in the batch.
    #[inline(always)]
    unsafe fn has<T, const DENSE: bool>(&self, index: usize) -> bool {
        // SAFETY: `index` is in the batch, and with `in_option` the field is an `Option<T>`.
        !self.first.is_null()
            && (DENSE
                || !self.in_option
                || unsafe { !payload::<T, false>(self.at(index)).is_null() })
    }

    /// A pointer to the match's field, inside any `Option` and with any alias unwrapped.
    ///
    /// # Safety
    ///
    /// As for [`has`](Self::has), which must have returned `true`.
    #[inline(always)]
    unsafe fn value<T: Identity, const DENSE: bool, const WRITES: bool>(
        &self,
        index: usize,
    ) -> *mut T::Value {
        // SAFETY: `has` found a field of this type at `index`. An alias has the layout of its
        // value, as `TypeInfo::new` asserts.
        unsafe {
            if DENSE {
                return (self.first as *mut T::Value).add(index);
            }
            let field = self.at(index);
            (if self.in_option { payload::<T, WRITES>(field) } else { field }) as *mut T::Value
        }
    }
}

macro_rules! references {
    ($writes:literal, $($mutable:tt)?) => {
        // SAFETY: accesses only the bound field, as `ACCESS` declares.
        unsafe impl<T: Identity> Parameter for &$($mutable)? T {
            type Item<'a> = &'a $($mutable)? T::Value;
            const ACCESS: ParamAccess = ParamAccess { writes: $writes, ..ParamAccess::of(Role::Field, T::TYPE_INFO) };

            #[cfg_attr(not(debug_assertions), inline(always))]
            unsafe fn fetch<const DENSE: bool>(batch: &Batch<'_>, entry: usize) -> Fetch {
                // SAFETY: a required entry is always bound, and no match is borrowed.
                unsafe { batch.fetch::<DENSE>(entry, false) }
            }

            #[inline(always)]
            unsafe fn admits<const DENSE: bool>(_: &Batch<'_>, fetch: &Fetch, index: usize) -> bool {
                // SAFETY: the fetch points at fields of `T`, and `index` is in the batch.
                DENSE || unsafe { fetch.has::<T, false>(index) }
            }

            #[inline(always)]
            unsafe fn get<'a, const DENSE: bool>(_: &'a Batch<'a>, fetch: &Fetch, index: usize) -> Self::Item<'a> {
                // SAFETY: `admits` found the field, and nothing else makes a conflicting access.
                unsafe { &$($mutable)? *fetch.value::<T, DENSE, $writes>(index) }
            }
        }

        // SAFETY: accesses only the bound field, as `ACCESS` declares.
        unsafe impl<T: Identity> Parameter for Option<&$($mutable)? T> {
            type Item<'a> = Option<&'a $($mutable)? T::Value>;
            const ACCESS: ParamAccess = ParamAccess { optional: true, ..<&$($mutable)? T>::ACCESS };

            #[cfg_attr(not(debug_assertions), inline(always))]
            unsafe fn fetch<const DENSE: bool>(batch: &Batch<'_>, entry: usize) -> Fetch {
                // SAFETY: the batch was bound with this entry, and no match is borrowed.
                unsafe { batch.fetch::<DENSE>(entry, true) }
            }

            #[inline(always)]
            unsafe fn get<'a, const DENSE: bool>(_: &'a Batch<'a>, fetch: &Fetch, index: usize) -> Self::Item<'a> {
                // SAFETY: the fetch is for `T`, and nothing else makes a conflicting access.
                unsafe { fetch.has::<T, DENSE>(index).then(|| &$($mutable)? *fetch.value::<T, DENSE, $writes>(index)) }
            }
        }

        // SAFETY: the item borrows a field, not the batch.
        unsafe impl<T: Identity> Entry for &$($mutable)? T {}
        // SAFETY: the item borrows a field, not the batch.
        unsafe impl<T: Identity> Entry for Option<&$($mutable)? T> {}

        impl<T: Identity> Reference for &$($mutable)? T {
            type Target = T;
        }

        impl<T: Identity> Reference for Option<&$($mutable)? T> {
            type Target = T;
        }
    };
}

references!(false,);
references!(true, mut);

/// An `#[owner]` parameter.
pub struct Owner<X>(PhantomData<X>);

/// An `#[extra]` parameter.
pub struct Extra<X>(PhantomData<X>);

/// Implements `Parameter` for a reference that is the same for every match of a batch.
macro_rules! shared_by_batch {
    ($kind:ident, |$batch:ident, $entry:ident| $find:expr) => {
        // SAFETY: accesses only the declared data, and writes only if `X` does.
        unsafe impl<X: Reference> Parameter for $kind<X> {
            type Item<'a> = X::Item<'a>;
            const ACCESS: ParamAccess = ParamAccess { role: Role::$kind, ..X::ACCESS };

            #[cfg_attr(not(debug_assertions), inline(always))]
            unsafe fn fetch<const DENSE: bool>($batch: &Batch<'_>, $entry: usize) -> Fetch {
                // SAFETY: the batch is a system's and has this entry, whose data isn't borrowed.
                Fetch::single(unsafe { $find })
            }

            #[inline(always)]
            unsafe fn admits<const DENSE: bool>(
                batch: &Batch<'_>,
                fetch: &Fetch,
                index: usize,
            ) -> bool {
                // SAFETY: the fetch points at `X`'s type or is null. Its stride is 0 for any index.
                unsafe { X::admits::<false>(batch, fetch, index) }
            }

            #[inline(always)]
            unsafe fn get<'a, const DENSE: bool>(
                batch: &'a Batch<'a>,
                fetch: &Fetch,
                index: usize,
            ) -> X::Item<'a> {
                // SAFETY: `admits` accepted the fetch, and nothing else makes a conflicting access.
                unsafe { X::get::<false>(batch, fetch, index) }
            }
        }
    };
}

shared_by_batch!(Owner, |batch, entry| {
    const { assert!(!X::ACCESS.writes, "an `#[owner]` field is read-only") };
    // A dense batch has only rows, and a row has no owner.
    if DENSE || batch.is_absent(entry) { ptr::null_mut() } else { batch.owner(entry) }
});

shared_by_batch!(Extra, |batch, entry| {
    if batch.in_lanes {
        return Fetch::single(batch.shared(entry));
    }
    match batch.call.state.extras.at(batch.system.unwrap_unchecked().extras.places[entry]) {
        (value, false) => value,
        (option, true) if X::ACCESS.writes => payload::<X::Target, true>(option),
        (option, true) => payload::<X::Target, false>(option),
    }
});

/// An `#[event]` parameter.
pub struct EventParam<E>(PhantomData<E>);

// SAFETY: the event lives on its sender's stack or in the arena, and is only ever read.
unsafe impl<E: 'static> Parameter for EventParam<E> {
    type Item<'a> = &'a E;
    const ACCESS: ParamAccess = ParamAccess::plain(Role::Event(TypeId::of::<E>()));

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn fetch<const DENSE: bool>(batch: &Batch<'_>, entry: usize) -> Fetch {
        if batch.in_lanes {
            // SAFETY: the batch is in lanes, and this entry is the event.
            return Fetch::single(unsafe { batch.shared(entry) });
        }
        Fetch::single(batch.call.event_as(const { TypeId::of::<E>() }))
    }

    #[inline(always)]
    unsafe fn get<'a, const DENSE: bool>(_: &'a Batch<'a>, fetch: &Fetch, _: usize) -> &'a E {
        // SAFETY: a receiver runs only on the event type in its `SystemInfo`, which was checked to
        // be `E`. If `E` is `AnyEvent`, the fetch points at that wrapper.
        unsafe { &*(fetch.first as *const E) }
    }
}

// SAFETY: reads only the `Option` fields of `T`, and only before the match is borrowed.
unsafe impl<T: Identity> Parameter for Without<T> {
    type Item<'a> = Self;
    const ACCESS: ParamAccess = ParamAccess::of(Role::Without, T::TYPE_INFO);

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn fetch<const DENSE: bool>(batch: &Batch<'_>, entry: usize) -> Fetch {
        // SAFETY: the batch was bound with this entry, and no match is borrowed.
        if DENSE { Fetch::NONE } else { unsafe { batch.fetch::<false>(entry, true) } }
    }

    #[inline(always)]
    unsafe fn admits<const DENSE: bool>(batch: &Batch<'_>, fetch: &Fetch, index: usize) -> bool {
        // SAFETY: `index` is in the batch, and that match isn't borrowed.
        unsafe {
            match (fetch.in_option, fetch.first.is_null()) {
                (false, _) => true,
                (true, false) => !fetch.has::<T, false>(index),
                // The shape has several `Option<T>` fields, so the fetch points at none of them.
                (true, true) => batch.all_none(index, T::TYPE_INFO.key),
            }
        }
    }

    #[inline(always)]
    unsafe fn get<'a, const DENSE: bool>(_: &'a Batch<'a>, _: &Fetch, _: usize) -> Self {
        Self::default()
    }
}

// SAFETY: reads only the table's list of handles, which no system changes.
unsafe impl Parameter for AnyHandle {
    type Item<'a> = Self;
    const ACCESS: ParamAccess = ParamAccess::plain(Role::Handle);

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn fetch<const DENSE: bool>(batch: &Batch<'_>, _: usize) -> Fetch {
        batch
            .table
            .map_or(Fetch::NONE, |table| Fetch::single(table.rows.as_ptr().cast_mut().cast()))
    }

    #[inline(always)]
    unsafe fn get<'a, const DENSE: bool>(
        batch: &'a Batch<'a>,
        fetch: &Fetch,
        index: usize,
    ) -> Self {
        if !DENSE {
            return batch.handle(index);
        }
        // SAFETY: a dense batch has a table, in which `index` is a row.
        Self::new(unsafe { fetch.first.cast::<RawHandle>().add(index).read() }, batch.shape.ty.key)
    }
}

/// Implements `Parameter` for a type that needs no `Fetch`.
macro_rules! parameter {
    (
        [$($generics:tt)*] $type:ty => $item:ty, $access:expr,
        |$batch:pat_param, $index:pat_param| $get:expr $(, admits if $admits:expr)?
    ) => {
        // SAFETY: each such parameter accesses no field, or is declared as a lender.
        unsafe impl<$($generics)*> Parameter for $type {
            type Item<'a> = $item;
            const ACCESS: ParamAccess = $access;

            $(#[inline(always)]
            unsafe fn admits<const DENSE: bool>($batch: &Batch<'_>, _: &Fetch, $index: usize) -> bool {
                $admits
            })?

            #[inline(always)]
            #[allow(unused_variables, reason = "some need the match only to admit it")]
            unsafe fn get<'a, const DENSE: bool>($batch: &'a Batch<'a>, _: &Fetch, $index: usize) -> $item {
                $get
            }
        }
    };
}

parameter!([] Root => Self, ParamAccess::plain(Role::Root), |_, _| Root);
parameter!([] Part => Self, ParamAccess::plain(Role::Part), |_, _| Part);
parameter!([] Delta => Self, ParamAccess::plain(Role::Delta), |batch, _| batch.delta);
parameter! {
    [] Live => Self, ParamAccess::plain(Role::Live), |batch, index| Live,
    admits if batch.in_lanes || !batch.call.state.is_dropping(batch.handle(index))
}
parameter! {
    [R: Schema] Context<'_, R> => Context<'a, R>, ParamAccess::of(Role::Context, R::DECLARATION.ty),
    |batch, index| Context::new(MatchRef::new(batch, index))
}
#[cfg(feature = "parallel")]
parameter! {
    [R: Schema] ParallelContext<'_, R> => ParallelContext<'a, R>, <Context<'_, R>>::ACCESS,
    |batch, index| ParallelContext(Context::new(MatchRef::new(batch, index)))
}
parameter! {
    [R: Schema] World<'_, R> => World<'a, R>, ParamAccess::of(Role::Lender(&[]), R::DECLARATION.ty),
    // SAFETY: the compile-time checks allow no other lender and no reference beside a lender.
    |batch, _| World(unsafe { Writer::new_unchecked(batch.call.state) })
}
parameter! {
    [S: Signature, R: Schema] Match<'_, S, R> => Match<'a, S, R>,
    ParamAccess::of(Role::Lender(S::ACCESSES), R::DECLARATION.ty),
    // SAFETY: this is the system's only lender, it has no references, and the batch binds `S`.
    |batch, index| unsafe { Match::new(batch, index) },
    // SAFETY: the batch binds `S`, and nothing is borrowed before the system is called.
    admits if unsafe {
        S::admits::<DENSE, true>(batch, &S::fetches::<DENSE>(batch, first_entry(batch)), index)
    }
}

// SAFETY: a handle holds no pointer.
unsafe impl Entry for AnyHandle {}
// SAFETY: the item is zero-sized.
unsafe impl Entry for Root {}
// SAFETY: the item is zero-sized.
unsafe impl Entry for Part {}
// SAFETY: the item is zero-sized.
unsafe impl Entry for Live {
    const IS_FILTER: bool = true;
}
// SAFETY: the item is zero-sized.
unsafe impl<T: Identity> Entry for Without<T> {
    const IS_FILTER: bool = true;
}
