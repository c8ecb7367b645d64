//! Filters: entries that select matches but provide no value.

use std::fmt;
use std::marker::PhantomData;

/// Matches only structures with no field of type `T`. A structure with an `Option<T>` field matches
/// while that field is `None`.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle)] struct Frozen;
/// #[derive(Mangle)] struct Duck { steps: u32, frozen: Option<Frozen> }
///
/// #[system]
/// fn waddle(steps: &mut u32, _: Without<Frozen>) {
///     *steps += 1;
/// }
/// # #[derive(Schema)] #[mangle(types(Duck), systems(waddle))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.extend([None, Some(Frozen)].map(|frozen| Duck { steps: 0, frozen }));
/// registry.process(0.1)?;
/// assert!(registry.iter::<&u32>().eq(&[1, 0]));
/// # Ok::<(), mangle_core::Error>(())
/// ```
pub struct Without<T>(PhantomData<fn() -> T>);

impl<T> Default for Without<T> {
    #[inline(always)]
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T> Clone for Without<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Without<T> {}

impl<T> fmt::Debug for Without<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Without<{}>", std::any::type_name::<T>())
    }
}

/// Matches only rows, not their parts.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle)] struct Doll { size: u8, inside: Option<Box<Doll>> }
/// # #[derive(Schema)] #[mangle(types(Doll))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.add(Doll { size: 2, inside: Some(Box::new(Doll { size: 1, inside: None })) });
/// assert_eq!(registry.iter::<&u8>().count(), 2);
/// assert_eq!(registry.iter::<(&u8, Root)>().count(), 1);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Root;

/// Matches only parts, not rows. A struct that derives `Signature` can't use this filter, because
/// the derive recognises filters by name and many games have a `Part` type of their own.
///
/// ```
/// # use mangle_core::{Part, prelude::*};
/// #[derive(Mangle)] struct Doll { size: u8, inside: Option<Box<Doll>> }
/// # #[derive(Schema)] #[mangle(types(Doll))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.add(Doll { size: 2, inside: Some(Box::new(Doll { size: 1, inside: None })) });
/// assert!(registry.iter::<(&u8, Part)>().map(|(size, _)| size).eq(&[1]));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Part;

/// Skips rows that are queued for dropping, and their parts.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle)] struct Bubble { size: f32 }
///
/// #[system]
/// fn pop(_: &f32, mut cx: Context<Game>) {
///     cx.drop_deferred(cx.handle());
/// }
///
/// #[system]
/// fn grow(_: &mut f32, _: Live) {
///     panic!("every bubble has popped");
/// }
/// # #[derive(Schema)] #[mangle(types(Bubble), systems(pop, grow))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// # registry.add(Bubble { size: 1.0 });
/// # registry.process(0.1).unwrap();
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Live;
