//! [`Query`], the parameter that walks and looks up other rows.
#![expect(unsafe_code, reason = "borrows the fields that the clash check has set aside")]

use std::marker::PhantomData;
use std::ptr;

use super::iter::Iter;
use super::lend::{find_row, visit_matches};
use super::parameter::Parameter;
use super::signature::{ReadOnly, Signature};
use crate::handle::AnyHandle;
use crate::model::const_string::ConstString;
use crate::plan::clash::Nesting;
use crate::plan::query::{ParamAccess, Role};
use crate::run::batch::{Batch, Fetch};
use crate::run::call::Call;
use crate::run::queries::BoundQuery;

/// A system parameter that walks or looks up every match of the [`Signature`] `S`.
///
/// A query can stand beside fields, extra data, a [`Context`](crate::Context) and other queries. It
/// doesn't affect what the system itself matches, so a system with no field of its own runs once.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Alias)] struct Position(Vec2);
/// #[derive(Mangle)] struct Hunter;
/// #[derive(Mangle)] struct Prey;
/// #[derive(Mangle)] struct Fox { position: Position, hunter: Hunter }
/// #[derive(Mangle)] struct Hare { position: Position, prey: Prey }
///
/// #[system]
/// fn chase(position: &mut Position, _: &Hunter, hares: Query<(&Position, &Prey)>) {
///     if let Some((&goal, _)) = hares.first() {
///         *position = position.move_towards(goal, 1.0);
///     }
/// }
/// # #[derive(Schema)] #[mangle(types(Fox, Hare), systems(chase))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.add(Hare { position: Position(vec2(9.0, 0.0)), prey: Prey });
/// let fox = registry.add(Fox { position: Position(Vec2::ZERO), hunter: Hunter });
/// registry.process(0.1)?;
/// assert_eq!(registry.peek::<&Position>(fox), Some(&Vec2::X));
/// # Ok::<(), mangle_core::Error>(())
/// ```
///
/// If two parameters can reach the same field of the same type, and one writes it, the schema that
/// lists the system doesn't compile. Here `others` could read the position that is being written:
///
/// ```compile_fail,E0080
/// # use mangle_core::prelude::*;
/// # #[derive(Alias)] struct Position(Vec2);
/// # #[derive(Mangle)] struct Fox { position: Position }
/// #[system]
/// fn flock(position: &mut Position, others: Query<&Position>) {}
/// # #[derive(Schema)] #[mangle(types(Fox), systems(flock))] struct Game;
/// ```
///
/// Walks include parts, in the order that a system would see them. Rows that are queued for
/// dropping are included too, unless `S` has [`Live`](crate::Live).
pub struct Query<'a, S> {
    call: Call<'a>,
    bound: &'static BoundQuery,
    /// Invariant, so that subtyping can't change the signature that the plan is for.
    signature: PhantomData<fn(S) -> S>,
}

// The `SAFETY` comments below rely on this: `bound` is the confirmed plan of `S`, and no other
// parameter clashes with it. If `S` writes, only a method that takes `&mut self` returns references.
impl<'a, S: Signature> Query<'a, S> {
    /// Every match of a read-only signature. `for .. in &query` does the same.
    #[inline]
    pub fn iter(&self) -> Iter<'_, S>
    where
        S: ReadOnly,
    {
        // SAFETY: `S` only reads.
        unsafe { self.matches() }
    }

    /// Every match, mutably. `for .. in &mut query` does the same.
    ///
    /// The items can all be kept at once, which matches that *nest* don't allow: for example, if
    /// `S` writes a `Vec` of parts that match too. Then it is a compile error for the system to
    /// call this method, or to pass the query on. Use [`each`](Self::each), which is also faster.
    ///
    /// # Panics
    ///
    /// If the matches nest, and a macro has hidden the call from `#[system]`.
    #[inline]
    #[track_caller]
    pub fn iter_mut(&mut self) -> Iter<'_, S> {
        self.reborrow().into_iter()
    }

    /// Calls `visit` for every match.
    #[inline]
    pub fn each(&mut self, visit: impl FnMut(S::Fields<'_>)) {
        self.each_among(None, visit);
    }

    /// Like [`each`](Self::each), in one row and its parts.
    #[inline]
    pub fn each_in(&mut self, handle: impl Into<AnyHandle>, visit: impl FnMut(S::Fields<'_>)) {
        if let row @ Some(_) = self.call.state.locate(handle.into().raw) {
            self.each_among(row, visit);
        }
    }

    /// The fields of one row, if the row exists and matches. The row's parts aren't searched.
    #[inline]
    #[doc(alias = "peek")]
    pub fn get(&self, handle: impl Into<AnyHandle>) -> Option<S::Fields<'_>>
    where
        S: ReadOnly,
    {
        // SAFETY: `S` only reads.
        unsafe { self.find(handle.into()) }
    }

    /// Like [`get`](Self::get), for any signature.
    #[inline]
    #[doc(alias = "find")]
    pub fn get_mut(&mut self, handle: impl Into<AnyHandle>) -> Option<S::Fields<'_>> {
        // SAFETY: the query stays mutably borrowed.
        unsafe { self.find(handle.into()) }
    }

    /// Like [`get_mut`](Self::get_mut), in two rows at once. Returns `None` if they are the same row.
    #[inline]
    #[doc(alias("find_pair", "get_many_mut"))]
    pub fn get_pair_mut(
        &mut self,
        a: impl Into<AnyHandle>,
        b: impl Into<AnyHandle>,
    ) -> Option<(S::Fields<'_>, S::Fields<'_>)> {
        let (a, b) = (a.into(), b.into());
        // SAFETY: the query stays mutably borrowed. A row has one live handle, so the rows differ.
        (a.raw != b.raw).then(|| unsafe { Some((self.find(a)?, self.find(b)?)) })?
    }

    /// The first match of a read-only signature.
    #[inline]
    pub fn first(&self) -> Option<S::Fields<'_>>
    where
        S: ReadOnly,
    {
        self.iter().next()
    }

    /// Like [`first`](Self::first), for any signature.
    #[inline]
    pub fn first_mut(&mut self) -> Option<S::Fields<'_>> {
        // SAFETY: the query stays mutably borrowed, and only one item is taken.
        unsafe { self.matches() }.next()
    }

    /// The only match of a read-only signature, or `None` if there are none or several.
    #[inline]
    pub fn single(&self) -> Option<S::Fields<'_>>
    where
        S: ReadOnly,
    {
        let mut matches = self.iter();
        matches.next().filter(|_| matches.next().is_none())
    }

    /// Like [`single`](Self::single), for any signature.
    #[inline]
    pub fn single_mut(&mut self) -> Option<S::Fields<'_>> {
        if self.units().nth(1).is_some() { None } else { self.first_mut() }
    }

    /// The number of matches. It walks them to count them.
    #[inline]
    pub fn len(&self) -> usize {
        self.units().count()
    }

    /// Whether nothing matches at present.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.units().next().is_none()
    }

    /// Whether the row exists and matches. The row's parts aren't searched.
    #[inline]
    pub fn contains(&self, handle: impl Into<AnyHandle>) -> bool {
        // SAFETY: if `S` writes, `&self` shows that nothing is lent. The fields are dropped at once.
        unsafe { self.find(handle.into()) }.is_some()
    }

    /// A `()` for each match.
    #[inline(always)]
    fn units(&self) -> impl Iterator<Item = ()> {
        // SAFETY: if `S` writes, `&self` shows that nothing is lent. Each item is dropped at once.
        unsafe { self.matches() }.map(drop)
    }

    #[inline(always)]
    fn reborrow(&mut self) -> Query<'_, S> {
        Query { ..*self }
    }

    /// # Safety
    ///
    /// If `S` writes, nothing else is lent while an item lives. If the matches nest, that includes
    /// the other items.
    #[inline(always)]
    unsafe fn matches(&self) -> Iter<'a, S> {
        // SAFETY: promised by the caller.
        unsafe { Iter::new(self.call.state, self.bound.plan) }
    }

    /// # Safety
    ///
    /// If `S` writes, nothing else in the row is lent while the result lives.
    #[inline(always)]
    unsafe fn find(&self, handle: AnyHandle) -> Option<S::Fields<'_>> {
        let mut batch = Batch::of_signature(self.call.state, self.bound.plan.bindings);
        // SAFETY: promised by the caller.
        unsafe { find_row::<S>(&mut batch, handle) }
    }

    #[inline(always)]
    fn each_among(&mut self, only: Option<(usize, usize)>, mut visit: impl FnMut(S::Fields<'_>)) {
        // SAFETY: the query is mutably borrowed, and `only` comes from `locate`.
        let _ = unsafe {
            visit_matches::<S>(self.call, self.bound.plan, only, false, |fields, _, _| {
                visit(fields);
                Ok(())
            })
        };
    }
}

impl<'a, S: Signature> IntoIterator for Query<'a, S> {
    type Item = S::Fields<'a>;
    type IntoIter = Iter<'a, S>;

    /// See [`Query::iter_mut`].
    #[inline]
    #[track_caller]
    fn into_iter(self) -> Iter<'a, S> {
        #[cold]
        #[track_caller]
        fn refuse(nesting: &Nesting, call: Call<'_>) -> ! {
            nesting.describe(ConstString::new().text("a query"), call.state.model).fail()
        }
        if let Some(nesting) = &self.bound.nesting {
            refuse(nesting, self.call);
        }
        // SAFETY: the query is consumed, and its matches don't nest.
        unsafe { self.matches() }
    }
}

impl<'q, S: ReadOnly> IntoIterator for &'q Query<'_, S> {
    type Item = S::Fields<'q>;
    type IntoIter = Iter<'q, S>;

    #[inline]
    fn into_iter(self) -> Iter<'q, S> {
        self.iter()
    }
}

impl<'q, S: Signature> IntoIterator for &'q mut Query<'_, S> {
    type Item = S::Fields<'q>;
    type IntoIter = Iter<'q, S>;

    #[inline]
    #[track_caller]
    fn into_iter(self) -> Iter<'q, S> {
        self.iter_mut()
    }
}

opaque_debug!(Query<S>);

// SAFETY: accesses only what the entries of `S` declare, which `plan/clash` checks.
unsafe impl<S: Signature> Parameter for Query<'_, S> {
    type Item<'a> = Query<'a, S>;
    const ACCESS: ParamAccess = ParamAccess::plain(Role::Query(S::ACCESSES));

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn fetch<const DENSE: bool>(batch: &Batch<'_>, entry: usize) -> Fetch {
        let queries = batch.system.and_then(|system| system.queries);
        let bound = queries.and_then(|queries| queries.of_parameter[entry].as_ref());
        Fetch::single(ptr::from_ref(bound.expect("every query has a plan")).cast_mut().cast())
    }

    #[inline(always)]
    unsafe fn get<'a, const DENSE: bool>(
        batch: &'a Batch<'a>,
        fetch: &Fetch,
        _: usize,
    ) -> Query<'a, S> {
        // SAFETY: `fetch` stored a `&'static BoundQuery`.
        let bound = unsafe { &*fetch.first.cast::<BoundQuery>() };
        Query { call: batch.call, bound, signature: PhantomData }
    }
}
