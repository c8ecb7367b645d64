//! The lenders: system parameters that can access the whole registry, one borrow at a time.

use std::any::Any;
use std::ops::ControlFlow;

use super::context::Walk;
use super::lend::{MatchRef, MatchWriter, Reader, View, Writer};
use super::schema::{Schema, Stores};
use super::signature::Signature;
use crate::error::Error;
use crate::events::posts::Direction;
use crate::handle::{AnyHandle, Handle};
use crate::model::shape::{Field, Shape};
use crate::model::structure::Structure;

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
pub struct World<'a, R>(Writer<'a, R>);

impl<'a, R: Schema> World<'a, R> {
    #[inline(always)]
    pub(crate) fn new(writer: Writer<'a, R>) -> Self {
        Self(writer)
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

    lookup_methods!();
    lender_methods!();
    queue_methods!(view);
}

opaque_debug!(World<R>);

/// A system parameter for one match of the signature `S`. It can do everything that
/// [`Context`](crate::Context) and [`World`] can, and like `World` it is a lender.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Alias)] struct Position(Vec2);
/// #[derive(Alias)] struct Target(AnyHandle);
/// #[derive(Mangle)] struct Fox { position: Position, target: Target }
/// #[derive(Mangle)] struct Hare { position: Position }
///
/// #[system]
/// fn chase(mut it: Match<(&mut Position, &Target), Game>) {
///     let Some((_, &target)) = it.fields() else { return };
///     let Some(&goal) = it.peek::<&Position>(target) else { return };
///     if let Some((position, _)) = it.fields() {
///         *position = position.move_towards(goal, 1.0);
///     }
/// }
/// # #[derive(Schema)] #[mangle(types(Fox, Hare), systems(chase))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let hare = registry.add(Hare { position: Position(vec2(9.0, 0.0)) });
/// let fox = registry.add(Fox { position: Position(Vec2::ZERO), target: Target(hare.into()) });
/// registry.process(0.1)?;
/// assert_eq!(registry.peek::<&Position>(fox), Some(&Vec2::X));
/// # Ok::<(), mangle_core::Error>(())
/// ```
pub struct Match<'a, S, R>(MatchWriter<'a, S, R>);

impl<'a, Own: Signature, R: Schema> Match<'a, Own, R> {
    #[inline(always)]
    pub(crate) fn new(matched: MatchWriter<'a, Own, R>) -> Self {
        Self(matched)
    }

    /// Borrows the matched fields. Returns `None` if, since the system was called, the matched part
    /// has been removed, or an `Option` that stood in for a required field has become `None`.
    /// Filters aren't evaluated again.
    ///
    /// The match stays on the same part when other elements of its `Vec` are detached. If the `Vec`
    /// is modified directly, the match is whichever element then has the part's index.
    #[inline]
    pub fn fields(&mut self) -> Option<Own::Fields<'_>> {
        self.0.fields()
    }

    /// Calls `visit` with every field of the matched structure, including those that the signature
    /// doesn't ask for. Aliases are unwrapped. If the part has been removed, nothing is visited.
    pub fn visit_fields(&mut self, visit: impl FnMut(&'static Field, &mut dyn Any)) {
        self.0.visit_fields(visit);
    }

    /// Like [`emit_up`](Self::emit_up), starting at the matched structure. From a part, the event
    /// goes through each of its owners to the row, and then on to that row's ancestors.
    ///
    /// # Errors
    ///
    /// As for [`emit`](Self::emit).
    pub fn emit_up_from_here<E: 'static>(&mut self, event: E) -> Result<(), Error> {
        self.0.emit_from_here(event, Direction::Up)
    }

    /// Like [`emit_down`](Self::emit_down), starting at the matched structure. From a part, the
    /// event reaches that part and the parts inside it.
    ///
    /// # Errors
    ///
    /// As for [`emit`](Self::emit).
    pub fn emit_down_from_here<E: 'static>(&mut self, event: E) -> Result<(), Error> {
        self.0.emit_from_here(event, Direction::Down)
    }

    /// Borrows the match as a [`World`], for functions that take one.
    #[inline]
    pub fn world(&mut self) -> World<'_, R> {
        World(self.writer())
    }

    match_methods!();
    lookup_methods!();
    lender_methods!();
    queue_methods!(view);

    #[inline(always)]
    fn match_ref(&self) -> MatchRef<'a> {
        self.0.match_ref
    }

    #[inline(always)]
    fn view(&self) -> View<'a, R> {
        View::new(self.0.match_ref.batch.call.state)
    }

    #[inline(always)]
    fn reader(&self) -> Reader<'_, R> {
        self.0.reader()
    }

    #[inline(always)]
    fn writer(&mut self) -> Writer<'_, R> {
        self.0.writer()
    }
}

opaque_debug!(Match<S, R>);
