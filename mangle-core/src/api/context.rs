//! `Context`, which queues work and posts events while fields are borrowed.

use std::marker::PhantomData;

use super::lend::MatchRef;
use super::relatives::{Order, Relatives};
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
