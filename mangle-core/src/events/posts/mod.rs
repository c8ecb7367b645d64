//! Type-erased events, and the buffer of posts that wait to be delivered.
#![expect(unsafe_code, reason = "events are owned through type-erased pointers")]

#[cfg(feature = "parallel")]
pub(crate) mod worker;

use std::alloc::Layout;
use std::any::{Any, TypeId, type_name};
use std::cell::{Cell, RefCell};
use std::fmt;
use std::ptr::NonNull;

use bumpalo::Bump;

use super::held::{HeldPost, HeldPosts};
use crate::handle::{AnyHandle, RawHandle};
use crate::storage::panics::on_drop;
use crate::storage::weight::weight;

/// An event of any type. A receiver that takes `#[event] event: &AnyEvent` receives every event.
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
    /// Valid whenever code outside this module has a reference to the `AnyEvent`.
    value: NonNull<dyn Any>,
    pub(crate) id: TypeId,
    name: &'static str,
    target: Option<AnyHandle>,
    pub(crate) direction: Direction,
}

/// Where an event goes from its target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    /// The event doesn't travel. It reaches its target, or every match if it has no target.
    Direct,
    Up,
    Down,
}

impl AnyEvent {
    #[inline]
    fn new<E: 'static>(value: NonNull<E>, target: Option<AnyHandle>) -> Self {
        let (id, name) = (const { TypeId::of::<E>() }, type_name::<E>());
        Self { value, id, name, target, direction: Direction::Direct }
    }

    /// Calls `deliver` with the event as an `AnyEvent`.
    #[inline(always)]
    pub(crate) fn with<E: 'static, T>(
        event: &E,
        target: Option<AnyHandle>,
        deliver: impl FnOnce(&Self) -> T,
    ) -> T {
        deliver(&Self::new(NonNull::from(event), target))
    }

    /// Like [`with`](Self::with), for an event that travels.
    pub(super) fn with_travelling<E: 'static, T>(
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
        let (value, id) = (event.into(), event.type_id());
        deliver(&Self { value, id, name, target, direction: Direction::Direct })
    }

    /// The row that a travelling event started from, and its direction. `None` for other events.
    fn route(&self) -> Option<(AnyHandle, Direction)> {
        Some((self.target?, self.direction)).filter(|_| self.direction != Direction::Direct)
    }

    /// The event's type, as [`std::any::type_name`] spells it.
    pub fn type_name(&self) -> &'static str {
        self.name
    }

    /// The row that the event was sent to or started from. `None` for a broadcast.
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
        // SAFETY: `value` is valid, and `id` says that it is an `E`.
        self.is::<E>().then(|| unsafe { self.value.cast().as_ref() })
    }

    #[cfg(feature = "scene")]
    pub(crate) fn as_any(&self) -> &dyn Any {
        // SAFETY: `value` is valid while `self` is borrowed.
        unsafe { self.value.as_ref() }
    }

    /// The argument for a receiver of `E`: the event's value, or `self` if `E` is `AnyEvent`.
    pub(crate) fn as_parameter<E: 'static>(&self) -> Option<&E> {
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

/// Owns an event that is allocated in the arena or in a `Box`.
pub(crate) struct Post {
    event: AnyEvent,
    /// The reference count, allocated in the arena. `None` until the event is shared.
    owners: Cell<Option<NonNull<Cell<usize>>>>,
    is_boxed: bool,
    /// How many posts led to this one, each causing the next. Saturates at `u8::MAX`.
    pub(crate) depth: u8,
    /// The index of the receiver at which an interrupted delivery resumes.
    pub(super) next_receiver: u16,
    /// The post's estimated bytes, which count against the limit in `budget`.
    pub(crate) weight: u32,
}

impl Post {
    #[inline]
    fn new<E: 'static>(arena: &Bump, event: E, target: Option<AnyHandle>) -> Self {
        let room = allocate(arena, const { Layout::new::<E>() }).cast::<E>();
        // SAFETY: the room is new, and has the layout of an `E`.
        unsafe { room.write(event) };
        let event = AnyEvent::new(room, target);
        Self::owning(event, weight(const { size_of::<E>() }, const { std::mem::needs_drop::<E>() }))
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
        Self { event, owners: Cell::new(None), is_boxed: false, depth: 0, next_receiver: 0, weight }
    }

    /// Another reference to the same event, whose delivery starts from the first receiver.
    fn share(&self, arena: &Bump) -> Self {
        let owners = self.owners.get().unwrap_or_else(|| NonNull::from(arena.alloc(Cell::new(1))));
        self.owners.set(Some(owners));
        // SAFETY: the arena is kept while posts exist.
        unsafe { owners.as_ref() }.update(|count| count + 1);
        let (event, owners) = (AnyEvent { ..self.event }, Cell::new(Some(owners)));
        Self { event, owners, depth: 0, next_receiver: 0, ..*self }
    }

    #[inline]
    pub(crate) fn event(&self) -> &AnyEvent {
        &self.event
    }
}

/// `Bump::alloc` is always inlined, and so would be compiled for each event type in a debug build.
#[cfg_attr(not(debug_assertions), inline(always))]
fn allocate(arena: &Bump, layout: Layout) -> NonNull<u8> {
    arena.alloc_layout(layout)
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

/// Whether a receiver has stopped or replaced a travelling event.
#[derive(Default)]
pub(crate) struct ReceiverOutcome {
    pub(crate) stopped: bool,
    pub(crate) replacement: Option<Post>,
}

/// The undelivered posts, and the arena that stores them and systems' scratch data. It is reset
/// between outside calls.
#[derive(Default)]
pub(crate) struct PostBuffer {
    /// The innermost running system's posts are on top. Must be dropped before `arena`.
    stack: RefCell<Vec<Option<Post>>>,
    /// Empty except during [`record_outcome`](Self::record_outcome).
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
        self.stack.get_mut().clear();
        self.held.get_mut().clear();
        self.arena.reset();
    }

    #[inline]
    pub(crate) fn post<E: 'static>(&self, event: E, target: Option<AnyHandle>) {
        self.push(Post::new(&self.arena, event, target));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&self, post: Post) {
        self.stack.borrow_mut().push(Some(post));
    }

    pub(crate) fn post_travelling<E: 'static>(&self, event: E, from: (AnyHandle, Direction)) {
        self.push(self.alloc(event, from));
    }

    /// Moves an event into the arena. The caller must drop or hold the post before the outside call
    /// ends.
    pub(crate) fn alloc<E: 'static>(
        &self,
        event: E,
        (from, direction): (AnyHandle, Direction),
    ) -> Post {
        let mut post = Post::new(&self.arena, event, Some(from));
        post.event.direction = direction;
        post
    }

    /// Keeps a post until the flush has added `row`.
    #[cold]
    pub(crate) fn hold(&self, row: RawHandle, post: &Post) {
        self.held.borrow_mut().push(HeldPost { row, post: post.share(&self.arena) });
    }

    #[inline]
    pub(super) fn post_count(&self) -> usize {
        self.stack.borrow().len()
    }

    /// Sets the depth of the posts from `first` on, and reorders them so that `pop_above` returns
    /// them oldest first, followed by `interrupted`. Returns the sum of their `Post::weight`s.
    pub(super) fn push_chain(&self, first: usize, depth: u8, interrupted: Option<Post>) -> u64 {
        let (mut posts, mut weight) = (self.stack.borrow_mut(), 0);
        for post in posts[first..].iter_mut().flatten() {
            post.depth = depth;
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
    pub(super) fn pop_above(&self, floor: usize) -> Option<Post> {
        let mut posts = self.stack.borrow_mut();
        if posts.len() > floor { posts.pop().flatten() } else { None }
    }

    /// Runs one receiver of a travelling event, and returns whether it stopped or replaced the
    /// event. An outer receiver's outcome is set aside meanwhile. The caller must drop the result
    /// before the arena is reset.
    pub(super) fn record_outcome<E>(
        &self,
        receive: impl FnOnce() -> Result<(), E>,
    ) -> Result<ReceiverOutcome, E> {
        let mut outer = self.outcome.take();
        let _restores = on_drop(move || drop(self.outcome.replace(std::mem::take(&mut outer))));
        receive().map(|()| self.outcome.take())
    }

    /// Stops the event that is being received. Returns `false` if that event doesn't travel.
    pub(crate) fn stop(&self, current: Option<&AnyEvent>) -> bool {
        let travels = current.and_then(AnyEvent::route).is_some();
        self.outcome.borrow_mut().stopped |= travels;
        travels
    }

    /// Replaces the event that is being received. Returns `false` if that event doesn't travel.
    pub(crate) fn replace<E: 'static>(&self, current: Option<&AnyEvent>, event: E) -> bool {
        let Some(from) = current.and_then(AnyEvent::route) else { return false };
        let post = self.alloc(event, from);
        let _earlier = self.outcome.borrow_mut().replacement.replace(post);
        true
    }

    /// Collects what is posted from now on.
    #[inline]
    pub(crate) fn outbox(&self) -> Outbox<'_> {
        Outbox { buffer: self, first: self.post_count() }
    }
}

/// The posts of one system. Dropping the outbox discards any that are undelivered.
pub(crate) struct Outbox<'a> {
    buffer: &'a PostBuffer,
    first: usize,
}

impl Outbox<'_> {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.buffer.post_count() == self.first
    }

    /// Calls `deliver` with each post in order, until a call fails.
    #[inline(always)]
    pub(crate) fn deliver<E>(
        self,
        mut deliver: impl FnMut(&mut Option<Post>) -> Result<(), E>,
    ) -> Result<(), E> {
        for index in self.first..self.buffer.post_count() {
            let mut post = self.buffer.stack.borrow_mut()[index].take();
            deliver(&mut post)?;
        }
        Ok(())
    }
}

impl Drop for Outbox<'_> {
    #[inline]
    fn drop(&mut self) {
        self.buffer.stack.borrow_mut().truncate(self.first);
    }
}
