//! `Context` and `Walk`, which queue work and post events while fields are borrowed.

use std::marker::PhantomData;

use super::lend::{ExtraWriter, MatchRef};
use super::schema::{Schema, Stores};
use crate::events::posts::Direction;
use crate::handle::{AnyHandle, Handle};
use crate::model::shape::Shape;
use crate::model::structure::Structure;

/// A system parameter that identifies the current match, and can queue work and post events.
///
/// `R` is the game's schema or, in a plugin's system, the plugin's schema.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Alias)] struct Fuse(f32);
/// #[derive(Mangle)] struct Bomb { fuse: Fuse }
/// #[derive(Mangle)] struct Crater { depth: f32 }
///
/// #[system]
/// fn burn(fuse: &mut Fuse, delta: Delta, mut cx: Context<Game>) {
///     *fuse -= delta.seconds();
///     if *fuse <= 0.0 && cx.drop_deferred(cx.handle()) {
///         cx.append_deferred(Crater { depth: 2.0 });
///     }
/// }
/// # #[derive(Schema)] #[mangle(types(Bomb, Crater), systems(burn))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.add(Bomb { fuse: Fuse(0.5) });
/// registry.process(1.0)?;
/// assert_eq!((registry.len::<Bomb>(), registry.len::<Crater>()), (0, 1));
/// # Ok::<(), mangle_core::Error>(())
/// ```
pub struct Context<'a, R> {
    pub(super) match_ref: MatchRef<'a>,
    schema: PhantomData<fn() -> R>,
}

impl<'a, R: Schema> Context<'a, R> {
    #[inline(always)]
    pub(crate) fn new(match_ref: MatchRef<'a>) -> Self {
        Self { match_ref, schema: PhantomData }
    }

    match_methods!();
    queue_methods!(match_ref);
}

opaque_debug!(Context<R>);

/// The second argument of a [`walk`](crate::Registry::walk) closure. It can do everything that
/// [`Context`] can, and also access extra data.
pub struct Walk<'a, R> {
    match_ref: MatchRef<'a>,
    extras: ExtraWriter<'a>,
    schema: PhantomData<fn() -> R>,
}

impl<'a, R: Schema> Walk<'a, R> {
    #[inline(always)]
    pub(crate) fn new(match_ref: MatchRef<'a>, extras: ExtraWriter<'a>) -> Self {
        Self { match_ref, extras, schema: PhantomData }
    }

    match_methods!();
    queue_methods!(match_ref);
    extra_methods!();

    /// See [`Registry::extra_of`](crate::Registry::extra_of).
    #[inline]
    pub fn extra_of<T: 'static>(&self) -> Option<&T> {
        self.extras.extra()
    }

    /// See [`Registry::extra_of_mut`](crate::Registry::extra_of_mut).
    #[inline]
    pub fn extra_of_mut<T: 'static>(&mut self) -> Option<&mut T> {
        self.extras.extra_mut()
    }
}

opaque_debug!(Walk<R>);
