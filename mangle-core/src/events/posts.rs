//! Events with their types erased, and the list of those that wait to be delivered.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::any::{Any, TypeId, type_name};
use std::cell::{Cell, RefCell};
use std::fmt;
use std::ptr::NonNull;

use bumpalo::Bump;

use super::held::{HeldPost, HeldPosts};
use crate::handle::{AnyHandle, RawHandle};
use crate::storage::weight::weight;

/// An event of any type. A receiver that takes `#[event] event: &AnyEvent` hears them all.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle, Default)] struct Totals { numbers: u32, others: u32 }
///
/// #[system]
/// fn tally(#[event] event: &AnyEvent, #[extra] totals: &mut Totals) {
///     match event.downcast_ref::<u32>() {
///         Some(number) => totals.numbers += number,
///         None => totals.others += 1,
///     }
/// }
/// # #[derive(Schema)] #[mangle(systems(tally), extra(Totals))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.emit(7_u32)?;
/// registry.emit("hello")?;
/// assert_eq!((registry.extra().numbers, registry.extra().others), (7, 1));
/// # Ok::<(), mangle_core::Error>(())
/// ```
pub struct AnyEvent {
    /// Alive for as long as anyone outside this module can see the event.
    value: NonNull<dyn Any>,
    pub(crate) id: TypeId,
    name: &'static str,
    target: Option<AnyHandle>,
    pub(crate) direction: Direction,
}

/// Where an event goes from its target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    /// Nowhere; with no target, everywhere.
    Direct,
    Up,
    Down,
}

impl AnyEvent {
    #[inline]
    fn new<E: 'static>(value: NonNull<E>, target: Option<AnyHandle>) -> Self {
        Self {
            value,
            id: TypeId::of::<E>(),
            name: type_name::<E>(),
            target,
            direction: Direction::Direct,
        }
    }

    /// Lends an event to `deliver` with its type erased.
    #[inline(always)]
    pub(crate) fn with<E: 'static, T>(
        event: &E,
        target: Option<AnyHandle>,
        deliver: impl FnOnce(&Self) -> T,
    ) -> T {
        deliver(&Self::new(NonNull::from(event), target))
    }

    /// Like [`with`](Self::with), for an event that travels.
    pub(crate) fn with_travelling<E: 'static, T>(
        event: &E,
        (from, direction): (AnyHandle, Direction),
        deliver: impl FnOnce(&Self) -> T,
    ) -> T {
        deliver(&Self { direction, ..Self::new(NonNull::from(event), Some(from)) })
    }

    /// Like [`with`](Self::with), for an event whose type is erased already.
    pub(crate) fn with_erased<T>(
        event: &dyn Any,
        name: &'static str,
        target: Option<AnyHandle>,
        deliver: impl FnOnce(&Self) -> T,
    ) -> T {
        deliver(&Self {
            value: event.into(),
            id: event.type_id(),
            name,
            target,
            direction: Direction::Direct,
        })
    }

    /// The event's type, as [`std::any::type_name`] spells it.
    pub fn type_name(&self) -> &'static str {
        self.name
    }

    /// The row that the event was sent to, or started from, unless it was sent to all.
    #[inline]
    pub fn target(&self) -> Option<AnyHandle> {
        self.target
    }

    /// Whether the event is an `E`.
    #[inline]
    pub fn is<E: 'static>(&self) -> bool {
        self.id == TypeId::of::<E>()
    }

    /// The event, if it is an `E`.
    #[inline]
    pub fn downcast_ref<E: 'static>(&self) -> Option<&E> {
        // SAFETY: the value is alive, and of the type of `id`.
        self.is::<E>().then(|| unsafe { self.value.cast().as_ref() })
    }

    #[cfg(feature = "scene")]
    pub(crate) fn as_any(&self) -> &dyn Any {
        // SAFETY: the value is alive.
        unsafe { self.value.as_ref() }
    }

    /// The event as a receiver of `E` gets it.
    pub(crate) fn heard_as<E: 'static>(&self) -> Option<&E> {
        self.downcast_ref().or_else(|| (self as &dyn Any).downcast_ref())
    }

    #[inline]
    pub(crate) fn as_ptr(&self) -> *mut u8 {
        self.value.as_ptr().cast()
    }
}

impl fmt::Debug for AnyEvent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("AnyEvent")
            .field("type", &self.name)
            .field("target", &self.target)
            .finish()
    }
}

/// Owns an event that lies in the arena, or in a box.
pub(crate) struct Post {
    event: AnyEvent,
    /// How many posts own the event, once it has been shared. The count lies in the arena.
    owners: Cell<Option<NonNull<Cell<usize>>>>,
    is_boxed: bool,
    /// How many posts came before it in its chain. It stops counting at its maximum.
    pub(crate) links: u8,
    /// If its delivery has been interrupted, the index of the receiver that is to hear it next.
    pub(crate) next_receiver: u16,
    /// What it costs a chain.
    pub(crate) weight: u32,
}

impl Post {
    #[inline]
    fn new<E: 'static>(arena: &Bump, event: E, target: Option<AnyHandle>) -> Self {
        let event = AnyEvent::new(NonNull::from(arena.alloc(event)), target);
        Self::owning(event, weight(size_of::<E>(), std::mem::needs_drop::<E>()))
    }

    #[cfg(feature = "scene")]
    pub(crate) fn boxed(event: Box<dyn Any>, name: &'static str, target: AnyHandle) -> Self {
        let (id, weight) = ((*event).type_id(), weight(size_of_val(&*event), true));
        let value = NonNull::from(Box::leak(event));
        let event =
            AnyEvent { value, id, name, target: Some(target), direction: Direction::Direct };
        let mut post = Self::owning(event, weight);
        post.is_boxed = true;
        post
    }

    #[inline]
    fn owning(event: AnyEvent, weight: u32) -> Self {
        Self { event, owners: Cell::new(None), is_boxed: false, links: 0, next_receiver: 0, weight }
    }

    fn going(mut self, direction: Direction) -> Self {
        self.event.direction = direction;
        self
    }

    /// Another owner of the same event, which has yet to be delivered.
    fn share(&self, arena: &Bump) -> Self {
        let owners = self.owners.get().unwrap_or_else(|| NonNull::from(arena.alloc(Cell::new(1))));
        self.owners.set(Some(owners));
        // SAFETY: the arena is kept while posts exist.
        unsafe { owners.as_ref() }.update(|count| count + 1);
        let (event, owners) = (AnyEvent { ..self.event }, Cell::new(Some(owners)));
        Self { event, owners, links: 0, next_receiver: 0, ..*self }
    }

    #[inline]
    pub(crate) fn event(&self) -> &AnyEvent {
        &self.event
    }
}

impl Drop for Post {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the arena is kept while posts exist, and only the last owner destroys the value.
        unsafe {
            if let Some(owners) = self.owners.get().map(|owners| owners.as_ref()) {
                owners.update(|count| count - 1);
                if owners.get() > 0 {
                    return;
                }
            }
            match self.is_boxed {
                true => drop(Box::from_raw(self.event.value.as_ptr())),
                false => self.event.value.drop_in_place(),
            }
        }
    }
}

/// What a receiver has decided about a travelling event.
#[derive(Default)]
pub(crate) struct ReceiverOutcome {
    pub(crate) stopped: bool,
    pub(crate) replacement: Option<Post>,
}

/// Keeps the outcome of the receiver that is interrupted, and gives it back when dropped.
pub(crate) struct OutcomeScope<'a> {
    frame: &'a PostBuffer,
    outer: ReceiverOutcome,
}

impl OutcomeScope<'_> {
    /// The caller drops it before the outside call ends.
    pub(crate) fn finish(self) -> ReceiverOutcome {
        self.frame.outcome.take()
    }
}

impl Drop for OutcomeScope<'_> {
    fn drop(&mut self) {
        drop(self.frame.outcome.replace(std::mem::take(&mut self.outer)));
    }
}

/// What lasts for one outside call: scratch memory, and the posted events in it.
#[derive(Default)]
pub(crate) struct PostBuffer {
    /// A stack, so that each running system has its own posts at the top. Declared before the
    /// arena, so that it is dropped first.
    posts: RefCell<Vec<Option<Post>>>,
    /// Empty except during an [`OutcomeScope`].
    outcome: RefCell<ReceiverOutcome>,
    pub(crate) held: RefCell<HeldPosts>,
    arena: Bump,
}

impl PostBuffer {
    #[inline]
    pub(crate) fn arena(&self) -> &Bump {
        &self.arena
    }

    #[inline]
    pub(crate) fn reset(&mut self) {
        self.posts.get_mut().clear();
        self.held.get_mut().clear();
        self.arena.reset();
    }

    #[inline]
    pub(crate) fn post<E: 'static>(&self, event: E, target: Option<AnyHandle>) {
        self.posts.borrow_mut().push(Some(Post::new(&self.arena, event, target)));
    }

    pub(crate) fn post_travelling<E: 'static>(&self, event: E, from: (AnyHandle, Direction)) {
        self.posts.borrow_mut().push(Some(self.alloc(event, from)));
    }

    /// Moves an event into the arena. The caller drops it, or holds it, before the outside call ends.
    pub(crate) fn alloc<E: 'static>(
        &self,
        event: E,
        (from, direction): (AnyHandle, Direction),
    ) -> Post {
        Post::new(&self.arena, event, Some(from)).going(direction)
    }

    /// Keeps an event until a row has arrived.
    #[cold]
    pub(crate) fn hold(&self, row: RawHandle, post: &Post) {
        self.held.borrow_mut().push(HeldPost { row, post: post.share(&self.arena) });
    }

    #[inline]
    pub(crate) fn post_count(&self) -> usize {
        self.posts.borrow().len()
    }

    /// Arranges the posts from `first` on so that `pop_above` gives them in order, and then the
    /// post that they have `interrupted`. Returns their weight.
    pub(crate) fn stack(&self, first: usize, links: u8, interrupted: Option<Post>) -> u64 {
        let (mut posts, mut weight) = (self.posts.borrow_mut(), 0);
        for post in posts[first..].iter_mut().flatten() {
            post.links = links;
            weight += u64::from(post.weight);
        }
        if interrupted.is_some() {
            posts.push(interrupted);
        }
        posts[first..].reverse();
        weight
    }

    /// Takes the newest post, if there are more than `floor`.
    #[inline]
    pub(crate) fn pop_above(&self, floor: usize) -> Option<Post> {
        let mut posts = self.posts.borrow_mut();
        if posts.len() > floor { posts.pop().flatten() } else { None }
    }

    /// Collects what one receiver of a travelling event decides.
    pub(crate) fn outcome_scope(&self) -> OutcomeScope<'_> {
        OutcomeScope { frame: self, outer: self.outcome.take() }
    }

    /// Returns whether `heard` travels, and so is in an [`OutcomeScope`].
    pub(crate) fn stop(&self, heard: Option<&AnyEvent>) -> bool {
        let travels = heard.is_some_and(|heard| heard.direction != Direction::Direct);
        self.outcome.borrow_mut().stopped |= travels;
        travels
    }

    /// As for [`stop`](Self::stop).
    pub(crate) fn replace<E: 'static>(&self, heard: Option<&AnyEvent>, event: E) -> bool {
        let Some(heard) = heard.filter(|heard| heard.direction != Direction::Direct) else {
            return false;
        };
        let post = Post::new(&self.arena, event, heard.target).going(heard.direction);
        let _earlier = self.outcome.borrow_mut().replacement.replace(post);
        true
    }

    /// Collects what is posted from now on.
    #[inline]
    pub(crate) fn outbox(&self) -> Outbox<'_> {
        Outbox { frame: self, first: self.post_count() }
    }
}

/// The posts of one system. Those that are left when it is dropped are discarded.
pub(crate) struct Outbox<'a> {
    frame: &'a PostBuffer,
    first: usize,
}

impl Outbox<'_> {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.frame.post_count() == self.first
    }

    /// Hands over the posts in order, until one fails.
    #[inline(always)]
    pub(crate) fn deliver<E>(
        self,
        mut deliver: impl FnMut(&mut Option<Post>) -> Result<(), E>,
    ) -> Result<(), E> {
        for index in self.first..self.frame.post_count() {
            let mut post = self.frame.posts.borrow_mut()[index].take();
            deliver(&mut post)?;
        }
        Ok(())
    }
}

impl Drop for Outbox<'_> {
    #[inline]
    fn drop(&mut self) {
        self.frame.posts.borrow_mut().truncate(self.first);
    }
}

/// The posts of one thread of a parallel system, each with the chunk of rows that made it.
#[cfg(feature = "parallel")]
#[derive(Default)]
pub(crate) struct WorkerPosts {
    /// Declared before the arena, so that it is dropped first.
    posts: RefCell<std::collections::VecDeque<(usize, Post)>>,
    arena: Bump,
}

#[cfg(feature = "parallel")]
impl WorkerPosts {
    #[inline]
    pub(crate) fn post<E: Send + 'static>(
        &self,
        chunk: usize,
        event: E,
        target: Option<AnyHandle>,
    ) {
        self.posts.borrow_mut().push_back((chunk, Post::new(&self.arena, event, target)));
    }

    pub(crate) fn discard(&self) {
        self.posts.borrow_mut().clear();
    }

    pub(crate) fn reset(&mut self) {
        self.discard();
        self.arena.reset();
    }
}

#[cfg(feature = "parallel")]
impl PostBuffer {
    /// Takes over the threads' posts, in the order of their chunks.
    ///
    /// # Safety
    ///
    /// No side is reset or dropped before this frame's posts are gone.
    pub(crate) unsafe fn adopt<'a>(&self, sides: impl Iterator<Item = &'a WorkerPosts> + Clone) {
        let first_chunk = |side: &'a WorkerPosts| Some((side.posts.borrow().front()?.0, side));
        while let Some((chunk, side)) =
            sides.clone().filter_map(first_chunk).min_by_key(|&(chunk, _)| chunk)
        {
            let mut posts = side.posts.borrow_mut();
            let count = posts.partition_point(|&(of, _)| of == chunk);
            self.posts.borrow_mut().extend(posts.drain(..count).map(|(_, post)| Some(post)));
        }
    }
}
