//! Change detection: the value that each `#[changed]` parameter had when its system last ran.
//!
//! Systems write through plain references, so writes can't be intercepted. Comparing with a copy
//! costs writers nothing, and detects every kind of write.

use std::any::{Any, TypeId};
use std::cell::{RefCell, RefMut};

use super::batch::Batch;
use super::bound_system::BoundSystem;
use super::schedule::Schedule;
use crate::handle::RawHandle;
use crate::storage::vtable::TypeVtable;

/// The bounds that a `#[changed]` field needs.
#[diagnostic::on_unimplemented(
    message = "`#[changed]` can't watch a `{Self}`",
    label = "it is compared with a copy, so it needs `Clone` and `PartialEq`"
)]
pub trait Watchable: Clone + PartialEq + 'static {}

#[diagnostic::do_not_recommend]
impl<V: Clone + PartialEq + 'static> Watchable for V {}

/// A `#[changed]` parameter, as its system declares it.
pub struct Watched {
    system: TypeId,
    pub(crate) entry: usize,
    pub(crate) new_cache: fn() -> Box<dyn ValueCache>,
    #[cfg_attr(not(feature = "scene"), expect(dead_code))]
    pub(crate) vtable: TypeVtable,
}

impl Watched {
    /// Declares the parameter with index `entry` of the system `S`, whose value is a `V`.
    pub const fn new<S: 'static, V: Watchable>(entry: usize, vtable: TypeVtable) -> Self {
        let new_cache = || Box::new(Copies::<V>::new()) as _;
        Self { system: TypeId::of::<S>(), entry, new_cache, vtable }
    }
}

/// Last-seen values, indexed by slot. A row that is new, or didn't match last time, has no element
/// with its handle.
type Copies<V> = Vec<Option<(RawHandle, V)>>;

/// The [`Copies`] of one table, with the value type erased.
#[cfg_attr(not(feature = "scene"), expect(dead_code))]
pub(crate) trait ValueCache: Any {
    fn cloned(&self) -> Box<dyn ValueCache>;
    fn copies(&self) -> Box<dyn Iterator<Item = (RawHandle, &dyn Any)> + '_>;
    /// Stores a copy of `value` for the row, unless `value` has the wrong type.
    fn insert(&mut self, row: RawHandle, value: &dyn Any);
}

impl<V: Watchable> ValueCache for Copies<V> {
    fn cloned(&self) -> Box<dyn ValueCache> {
        Box::new(self.clone())
    }

    fn copies(&self) -> Box<dyn Iterator<Item = (RawHandle, &dyn Any)> + '_> {
        Box::new(self.iter().flatten().map(|(row, value)| (*row, value as _)))
    }

    fn insert(&mut self, row: RawHandle, value: &dyn Any) {
        value.downcast_ref().into_iter().for_each(|value| remember(self, row, value));
    }
}

#[inline]
fn remember<V: Clone>(copies: &mut Copies<V>, row: RawHandle, value: &V) {
    if copies.len() <= row.index() {
        copies.resize_with(row.index() + 1, || None);
    }
    match &mut copies[row.index()] {
        Some((of, copy)) if *of == row => copy.clone_from(value),
        slot => *slot = Some((row, value.clone())),
    }
}

/// The state of one `#[changed]` parameter in one registry.
pub(crate) struct Watch {
    pub(crate) system: &'static BoundSystem,
    pub(crate) watched: &'static Watched,
    /// One for each table of the system's plan.
    pub(crate) caches: Box<[RefCell<Box<dyn ValueCache>>]>,
}

impl Watch {
    /// One watch for each `#[changed]` parameter. A system that is listed twice shares its watches.
    pub(super) fn all_of(schedule: &Schedule) -> Box<[Self]> {
        let mut all: Vec<Self> = Vec::new();
        for system in schedule.steps.iter().map(|step| step.system) {
            for watched in system.info.watched {
                if !all.iter().any(|watch| watch.is(watched.system, watched.entry)) {
                    let caches = system.plan.tables.iter().map(|_| (watched.new_cache)().into());
                    all.push(Self { system, watched, caches: caches.collect() });
                }
            }
        }
        all.into()
    }

    fn is(&self, system: TypeId, entry: usize) -> bool {
        self.watched.entry == entry && self.watched.system == system
    }

    pub(crate) fn cache(&self, table: usize) -> Option<&RefCell<Box<dyn ValueCache>>> {
        Some(&self.caches[self.system.plan.tables.binary_search(&(table as u16)).ok()?])
    }
}

/// A parameter's last-seen values, borrowed while its system runs on a batch of rows.
pub struct ChangeTracker<'a, V> {
    copies: RefMut<'a, Copies<V>>,
    rows: &'a [RawHandle],
}

impl<'a, V: 'static> ChangeTracker<'a, V> {
    /// Borrows the values for a parameter of the system `S`. A system with a field reference can't
    /// emit, so it is never re-entered and the borrow can't fail.
    #[inline]
    pub fn of<S: 'static>(batch: &Batch<'a>, entry: usize) -> Self {
        const PLANNED: &str = "a watched field is in a table of its system's plan";
        let (watches, table) = (&batch.call.state.watches, batch.table.expect(PLANNED));
        let watch = watches.iter().find(|watch| watch.is(TypeId::of::<S>(), entry));
        let cache = watch.and_then(|watch| watch.cache(table.index())).expect(PLANNED);
        let copies = RefMut::map(cache.borrow_mut(), |cache| {
            (&mut **cache as &mut dyn Any).downcast_mut().expect(PLANNED)
        });
        Self { copies, rows: &table.rows }
    }

    /// Removes the copy of a row that doesn't match, so that it counts as changed when it next
    /// does.
    #[inline]
    pub fn forget(&mut self, row: usize) {
        self.copies.get_mut(self.rows[row].index()).and_then(Option::take);
    }
}

impl<V: Watchable> ChangeTracker<'_, V> {
    /// Whether the row has no copy, or a copy that differs from `value`.
    #[inline(always)]
    pub fn differs(&self, row: usize, value: &V) -> bool {
        let row = self.rows[row];
        !matches!(self.copies.get(row.index()), Some(Some((of, copy))) if *of == row && copy == value)
    }

    /// Stores a copy of the row's value.
    #[inline]
    pub fn remember(&mut self, row: usize, value: &V) {
        remember(&mut self.copies, self.rows[row], value);
    }
}

/// Supplies the methods that a [`ChangeTracker`] lacks if its field isn't `Watchable`, so that
/// [`Watched::new`] gives the only compile error.
pub trait Unwatchable<V> {
    /// Never called in a program that compiles.
    fn differs(&self, _row: usize, _value: &V) -> bool {
        true
    }

    /// Never called in a program that compiles.
    fn remember(&mut self, _row: usize, _value: &V) {}
}

impl<V> Unwatchable<V> for ChangeTracker<'_, V> {}
