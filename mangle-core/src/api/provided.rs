//! [`Provided`], the parameter for fields that are found by a trait.
#![expect(unsafe_code, reason = "turns field pointers into references")]

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use super::parameter::Parameter;
use crate::model::provides::Cast;
use crate::model::shape::{Shape, UNBOUND};
use crate::plan::query::{ParamAccess, Role};
use crate::run::batch::{Batch, Fetch};
use crate::run::parts::place::Place;

/// A parameter that iterates over the match's fields whose types [provide](crate::Provides) the
/// trait `T`, in the order of their declaration. An `Option` of such a type counts while it is `Some`.
///
/// The parameter is no filter: a match with no such field yields nothing.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_core::{Provided, Provides};
///
/// trait Burden {
///     fn weight(&self) -> u32;
/// }
///
/// #[derive(Mangle)] struct Sack { apples: u32 }
/// #[derive(Mangle)] struct Mule { name: String, left: Sack, right: Option<Sack> }
///
/// impl Burden for Sack {
///     fn weight(&self) -> u32 { 2 + self.apples }
/// }
///
/// impl Provides for Sack {
///     type Trait = dyn Burden;
///     fn provide(&self) -> &Self::Trait { self }
/// }
///
/// #[system]
/// fn weigh(_: &String, burdens: Provided<dyn Burden>) {
///     assert_eq!(burdens.map(Burden::weight).sum::<u32>(), 12);
/// }
/// # #[derive(Schema)] #[mangle(types(Mule), systems(weigh))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// # registry.add(Mule { name: "Bo".into(), left: Sack { apples: 3 }, right: Some(Sack { apples: 5 }) });
/// # registry.process(0.0).unwrap();
/// ```
///
/// Any field may be among them, so the system can write no field, and take no `World` or `Match`:
///
/// ```compile_fail,E0080
/// # use mangle_core::prelude::*;
/// # use mangle_core::Provided;
/// #[system]
/// fn rename(_: &mut String, _: Provided<dyn std::fmt::Debug>) {}
/// # #[derive(Mangle)] struct Mule(String);
/// # #[derive(Schema)] #[mangle(types(Mule), systems(rename))] struct Game;
/// ```
///
/// ```compile_fail,E0080
/// # use mangle_core::prelude::*;
/// # use mangle_core::Provided;
/// #[system]
/// fn meddle(_: World<Game>, _: Provided<dyn std::fmt::Debug>) {}
/// # #[derive(Mangle)] struct Mule(String);
/// # #[derive(Schema)] #[mangle(types(Mule), systems(meddle))] struct Game;
/// ```
pub struct Provided<'a, T: ?Sized + 'static> {
    /// Copied from the batch, which the optimiser can take apart only if nothing refers to it.
    shape: &'static Shape,
    place: Place,
    index: usize,
    /// The next field to look at, or `UNBOUND` if no later field provides anything.
    next: u8,
    item: PhantomData<&'a T>,
}

impl<'a, T: ?Sized> Iterator for Provided<'a, T> {
    type Item = &'a T;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a T> {
        while self.next != UNBOUND {
            std::hint::cold_path();
            let found;
            // SAFETY: the values are those of a match, whose system writes no field.
            (found, self.next) = unsafe { look_at(self.shape, self.place, self.index, self.next) };
            if let Some((value, provision)) = found
                && let Some(Cast(cast)) = provision.downcast_ref::<Cast<T>>()
                && let Some(value) = cast(value)
            {
                return Some(value);
            }
        }
        None
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, (self.next == UNBOUND).then_some(0))
    }
}

/// A field's value, and the cast that its type provides.
type Offer<'a> = (&'a dyn Any, &'static dyn Any);

/// Returns what a providing field offers, unless it is `None`, and the next such field.
///
/// # Safety
///
/// `place` holds a match of `shape` at `index`, whose fields aren't written during `'a`.
#[inline(never)]
unsafe fn look_at<'a>(
    shape: &Shape,
    place: Place,
    index: usize,
    position: u8,
) -> (Option<Offer<'a>>, u8) {
    let field = &shape.fields[usize::from(position)];
    let found = field.provider().and_then(|(ty, provision)| {
        // SAFETY: promised by the caller. The field is a `ty`, or with a payload an `Option` of one.
        unsafe {
            let (first, stride) = place.field(field, position.into());
            let value = first.add(index * stride);
            let value = if field.payload.is_some() { field.payload_in(value)? } else { value };
            Some((&*(ty.as_any)(value), provision as &dyn Any))
        }
    });
    let provides = |&later: &u8| shape.fields[usize::from(later)].provider().is_some();
    (found, (position + 1..shape.fields.len() as u8).find(provides).unwrap_or(UNBOUND))
}

impl<T: ?Sized> fmt::Debug for Provided<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Provided").finish_non_exhaustive()
    }
}

// SAFETY: only reads fields of the match. `check::provided` refuses a system that could write any.
unsafe impl<T: ?Sized + 'static> Parameter for Provided<'_, T> {
    type Item<'a> = Provided<'a, T>;
    const ACCESS: ParamAccess = ParamAccess::plain(Role::Provided);

    #[inline(always)]
    unsafe fn fetch<const DENSE: bool>(batch: &Batch<'_>, entry: usize) -> Fetch {
        let first = if batch.is_absent(entry) { UNBOUND } else { batch.shape.first_provider };
        // Kept here, so that the loop needn't read the shape again after each write.
        Fetch { stride: first.into(), ..Fetch::NONE }
    }

    #[inline(always)]
    unsafe fn get<'a, const DENSE: bool>(
        batch: &'a Batch<'a>,
        fetch: &Fetch,
        index: usize,
    ) -> Provided<'a, T> {
        let place = batch.part.map_or(Place::Columns(batch.columns), |part| part.place);
        Provided { shape: batch.shape, place, index, next: fetch.stride as u8, item: PhantomData }
    }
}
