//! `World`: a system parameter that can access the whole registry, one borrow at a time.

use std::ops::ControlFlow;

use super::lend::{Reader, View, Walk, Writer};
use super::relatives::{Order, Relatives};
use super::schema::{Schema, Stores};
use super::signature::Signature;
use crate::error::Error;
use crate::events::posts::Direction;
use crate::handle::{AnyHandle, Handle};
use crate::model::shape::Shape;
use crate::model::structure::Structure;
use crate::run::state::State;

/// A system parameter that can look at any row, walk, emit, queue and use extra data.
///
/// `World` is a *lender*: the references that it returns borrow it. A system with a lender can take
/// no second lender, and no reference to a field or to extra data. So the borrow checker proves
/// that nothing aliases.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Alias)] struct Position(Vec2);
/// #[derive(Mangle)] struct Star { position: Position }
///
/// #[system]
/// fn centre(mut world: World<Game>) {
///     let middle = world.iter::<&Position>().sum::<Vec2>() / world.len::<Star>() as f32;
///     world.each::<&mut Position>(|position| *position -= middle);
/// }
/// # #[derive(Schema)] #[mangle(types(Star), systems(centre))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.extend([1.0, 3.0].map(|x| Star { position: Position(vec2(x, 0.0)) }));
/// registry.process(0.1)?;
/// assert!(registry.iter::<&Position>().eq(&[Vec2::NEG_X, Vec2::X]));
/// # Ok::<(), mangle_core::Error>(())
/// ```
///
/// # In a plugin
///
/// Look-ups and walks always see all the game's types. A system that is generic over the schema, as
/// in `fn f<R: Schema>(world: World<R>)`, has their signatures bound at compile time. A system that
/// takes a `World<ThePlugin>` is compiled before the game is known, so each signature is bound when
/// it is first used, and panics then if it is ambiguous.
pub struct World<'a, R>(pub(super) Writer<'a, R>);

impl<'a, R: Schema> World<'a, R> {
    #[inline(always)]
    fn state(&self) -> &'a State {
        self.0.view().state
    }

    #[inline(always)]
    fn view(&self) -> View<'a, R> {
        self.0.view()
    }

    #[inline(always)]
    fn reader(&self) -> Reader<'_, R> {
        self.0.reader()
    }

    #[inline(always)]
    pub(crate) fn writer(&mut self) -> Writer<'_, R> {
        self.0.writer()
    }

    /// The world as a system of the plugin `P` gets it, for code that can't be generic over `R`.
    #[doc(hidden)]
    pub fn as_plugin<P: Schema>(&mut self) -> World<'_, P> {
        World(self.0.as_schema())
    }

    /// The same for reading.
    #[doc(hidden)]
    pub fn read_as_plugin<P: Schema, T>(&self, read: impl FnOnce(&World<'_, P>) -> T) -> T {
        self.0.read_as(read)
    }

    lookup_methods!();
    lender_methods!();
    queue_methods!(state());
}

opaque_debug!(World<R>);
