//! Handles: generational ids of rows, which stay safe to use after the row is dropped.

mod pending_post;
#[cfg(feature = "scene")]
mod serialize;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::{NonZeroU32, NonZeroU64};

pub use self::pending_post::PendingPost;
#[cfg(feature = "scene")]
pub(crate) use self::serialize::{ANY_KIND, HANDLE_TOKEN};

// A *tag* is the low half of a handle, which a look-up compares with the tag in the row's slot. It
// holds, from its lowest bit: the table (11 bits), `VACANT`, and the generation (20 bits).
pub(crate) const MAX_TABLES: usize = 1 << 11;
/// Set in the tag of an unused slot, and never in a handle's.
pub(crate) const VACANT: u32 = MAX_TABLES as u32;
pub(crate) const GENERATION_STEP: NonZeroU32 = NonZeroU32::new(VACANT << 1).unwrap();

/// A slot index (high half) and a tag (low half). One word, so it is loaded and stored whole.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RawHandle(NonZeroU64);

impl RawHandle {
    pub(crate) const DEAD: Self = Self::new(u32::MAX, GENERATION_STEP);

    #[inline(always)]
    pub(crate) const fn new(index: u32, tag: NonZeroU32) -> Self {
        Self(NonZeroU64::new((index as u64) << 32 | tag.get() as u64).unwrap())
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        (self.0.get() >> 32) as usize
    }

    #[inline(always)]
    pub(crate) fn tag(self) -> u32 {
        self.0.get() as u32
    }

    #[inline(always)]
    pub(crate) fn table(self) -> usize {
        self.tag() as usize % MAX_TABLES
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        self.0.get()
    }

    /// The first generation is 1.
    pub(crate) fn generation(self) -> u32 {
        self.tag() / GENERATION_STEP
    }

    /// The next handle of the same slot, unless its generations have run out.
    #[inline(always)]
    pub(crate) fn successor(self) -> Option<Self> {
        self.tag().checked_add(GENERATION_STEP.get())?;
        self.0.checked_add(GENERATION_STEP.get().into()).map(Self)
    }
}

impl fmt::Debug for RawHandle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::DEAD => formatter.write_str("dead"),
            _ => write!(formatter, "{}:{}v{}", self.table(), self.index(), self.generation()),
        }
    }
}

/// The id of one row of type `T`, in eight bytes.
///
/// Once its row is dropped, a handle is dead for good: it never refers to a later row. The default
/// handle is dead from the start.
///
/// A handle is valid only in the registry that made it. Using it in another registry is
/// memory-safe, but may find an unrelated row.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle)] struct Coin { value: u32 }
/// # #[derive(Schema)] #[mangle(types(Coin))] struct Game;
/// let mut registry = Registry::<Game>::default();
/// let first = registry.add(Coin { value: 1 });
/// registry.remove(first);
/// let second = registry.add(Coin { value: 2 });
/// assert!(!registry.contains(first) && registry.contains(second));
///
/// let any = AnyHandle::from(second);
/// assert_eq!(any.downcast::<Coin>(), Some(second));
/// ```
pub struct Handle<T> {
    pub(crate) raw: RawHandle,
    row_type: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    #[inline]
    pub(crate) const fn new(raw: RawHandle) -> Self {
        Self { raw, row_type: PhantomData }
    }
}

/// A [`Handle`] to a row of any type. The default handle is dead.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AnyHandle {
    pub(crate) raw: RawHandle,
    /// The low half of the row type's `Key`, for downcasts. Look-ups use the table index in `raw`.
    pub(crate) kind: u32,
}

impl AnyHandle {
    #[inline]
    pub(crate) const fn new(raw: RawHandle, key: u64) -> Self {
        Self { raw, kind: key as u32 }
    }

    /// A sort key below 2⁴³ that, unlike a row's position in its table, never changes while the row
    /// lives. Types sort in the order listed, and rows of one type in the order added, except that
    /// a new row may reuse a dropped row's rank.
    #[inline]
    pub fn rank(self) -> u64 {
        (self.raw.table() as u64) << u32::BITS | self.raw.index() as u64
    }
}

impl<T> PartialEq<AnyHandle> for Handle<T> {
    fn eq(&self, other: &AnyHandle) -> bool {
        self.raw == other.raw
    }
}

impl<T> PartialEq<Handle<T>> for AnyHandle {
    fn eq(&self, other: &Handle<T>) -> bool {
        self.raw == other.raw
    }
}

impl Default for AnyHandle {
    fn default() -> Self {
        Self::new(RawHandle::DEAD, 0)
    }
}

impl fmt::Debug for AnyHandle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "AnyHandle({:?})", self.raw)
    }
}

// Deriving these traits would require `T` to implement them too.

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> Default for Handle<T> {
    fn default() -> Self {
        Self::new(RawHandle::DEAD)
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialOrd for Handle<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Handle<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.raw.cmp(&other.raw)
    }
}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.raw.hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Handle({:?})", self.raw)
    }
}
