//! Snapshots, and the code for replacing a registry's contents that saves share with them.

mod links;
mod restore;
mod staged;

use std::any::Any;
use std::cell::RefCell;
use std::fmt;

pub(crate) use self::links::Links;
use self::restore::replace_caches;
pub(crate) use self::restore::{Clock, prepare_to_save};
pub(crate) use self::staged::{Delayed, LoadError, StagedLoad, each_seen};
use crate::api::any_registry::AnyRegistry;
use crate::data::state::DataState;
use crate::error::Error;
use crate::events::delays::Timeline;
use crate::model::type_info::TypeInfo;
use crate::run::changes::ValueCache;
use crate::run::state::State;
use crate::storage::panics::{resume_unless_panicking, retry_on_panic};
use crate::storage::table::Table;

/// An in-memory copy of a registry, for undo, replay and rollback. The default snapshot is empty,
/// for [`snapshot_into`](AnyRegistry::snapshot_into) to fill.
///
/// It holds the same data as a save, copied with `Clone` instead of serde. `Copy` rows are copied a
/// column at a time. Data that a clone shares with its original, as in an `Rc`, isn't restored.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle, Clone, Copy)] struct Pawn { square: u8 }
/// # #[derive(Schema)] #[mangle(types(Pawn))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let pawn = registry.add(Pawn { square: 12 });
/// let before = registry.snapshot()?;
/// registry.remove(pawn);
/// registry.restore(&before)?;
/// assert_eq!(registry.peek::<&u8>(pawn), Some(&12));
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Default)]
pub struct Snapshot(Option<Contents>);

struct Contents {
    schema: &'static TypeInfo,
    registry_id: u64,
    /// Cloning a row moves it out of its columns and back, which needs mutable access.
    tables: RefCell<Tables>,
    /// `None` for transient data.
    extras: Vec<Option<Box<dyn Any>>>,
    /// The values that `#[changed]` parameters last saw: for each parameter, one cache per table.
    caches: Vec<Vec<Box<dyn ValueCache>>>,
    links: Links,
    clock: Clock,
    delays: Timeline,
}

/// Tables outside a registry, which drop their own rows. Those of transient types stay empty.
struct Tables(Vec<Table>);

impl Tables {
    fn empty(state: &State) -> Self {
        Self(state.tables.iter().map(|it| Table::new(it.index(), it.shape, it.row_type)).collect())
    }
}

impl Drop for Tables {
    fn drop(&mut self) {
        resume_unless_panicking(retry_on_panic(|| {
            self.0.iter_mut().for_each(Table::run_destructors)
        }));
    }
}

impl AnyRegistry {
    /// Copies the rows, handles, relations, extra data, clocks and delayed events, except for types
    /// that are `#[mangle(transient)]`.
    ///
    /// # Errors
    ///
    /// A type is neither `Clone` nor transient, or work left over from an earlier call failed.
    pub fn snapshot(&mut self) -> Result<Snapshot, Error> {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot).map(|()| snapshot)
    }

    /// Like [`snapshot`](Self::snapshot), but reuses the memory of an older snapshot.
    ///
    /// # Errors
    ///
    /// As for `snapshot`. The older snapshot is then unchanged.
    pub fn snapshot_into(&mut self, snapshot: &mut Snapshot) -> Result<(), Error> {
        let state = &mut self.state;
        prepare_to_save(state)?;
        let uncopied = |table: &&Table| !table.row_type.is_transient && table.copy_fn().is_none();
        if let Some(table) = state.tables.iter().find(uncopied) {
            return Err(Error::NotClone { name: table.shape.name() });
        }
        let extras = clone_extras(state)?;
        let mut tables = match snapshot.0.take() {
            Some(older) if older.schema.id == state.host => older.tables.into_inner(),
            _ => Tables::empty(state),
        };
        copy_tables(&mut state.tables, &mut tables.0);
        let caches = (state.watches.iter())
            .map(|watch| watch.caches.iter().map(|cache| cache.borrow().cloned()).collect());
        snapshot.0 = Some(Contents {
            schema: state.model.host.ty,
            registry_id: DataState::of(state).registry_id,
            tables: RefCell::new(tables),
            extras,
            caches: caches.collect(),
            links: Links::to_save(state),
            clock: Clock::of(state),
            delays: state.events.delays.borrow().saved.clone(),
        });
        Ok(())
    }

    /// Restores a snapshot of this registry, or of another with the same schema, and sends
    /// [`Restored`](crate::Restored). The same inputs then give the same frames and handles as they
    /// did after the snapshot.
    ///
    /// Transient rows, their delayed events and transient extra data are kept, except that a
    /// transient row is dropped if its parent is gone. A restored row whose transient parent is
    /// gone moves to its nearest remaining ancestor, and hears [`Reparented`](crate::Reparented).
    /// Init stages that had run before the snapshot, but haven't in this registry, run first.
    ///
    /// # Errors
    ///
    /// The snapshot is empty or of another schema, or a system failed. If the system ran after the
    /// rows were replaced, as receivers of `Restored`, `Reparented` and a transient row's `Dropped`
    /// do, the snapshot was still restored.
    ///
    /// # Panics
    ///
    /// If a `Clone` or a destructor panics. The partly restored registry can be restored again.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let saved = match &snapshot.0 {
            Some(saved) if saved.schema.id == self.state.host => saved,
            other => {
                let found = other.as_ref().map_or("()", |saved| saved.schema.name);
                return Err(Error::WrongSchema { expected: self.state.model.host.ty.name, found });
            }
        };
        let mut links = saved.links.clone();
        if saved.registry_id != DataState::of(&self.state).registry_id {
            links = Links::without(links.pairs, |row| self.state.is_transient_row(row));
        }
        let drop_rows = self.state.prepare_states_for(&saved.extras);
        self.restore_with(links, saved.clock, saved.delays.clone(), drop_rows, |state| {
            copy_tables(&mut saved.tables.borrow_mut().0, &mut state.tables);
            let extras = saved.extras.iter().zip(state.model.declared_extras());
            for (index, (value, declared)) in extras.enumerate() {
                if let Some((value, clone)) = value.as_deref().zip(declared.vtable.clone) {
                    state.extras.replace(index, clone(value));
                }
            }
            replace_caches(state, &saved.caches, |cache| cache.cloned());
        })?;
        self.state.begin_call()
    }
}

fn copy_tables(sources: &mut [Table], targets: &mut [Table]) {
    let pairs = sources.iter_mut().zip(targets).filter(|(from, _)| !from.row_type.is_transient);
    pairs.for_each(|(from, to)| to.copy_from(from));
}

fn clone_extras(state: &mut State) -> Result<Vec<Option<Box<dyn Any>>>, Error> {
    let extras = state.model.declared_extras().into_iter().enumerate();
    let clones = extras.map(|(index, declared)| match declared.vtable.clone {
        _ if declared.is_transient => Ok(None),
        Some(clone) => Ok(Some(clone(state.extras.whole(index)))),
        None => Err(Error::NotClone { name: state.model.extra_shape(index).name() }),
    });
    clones.collect()
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let schema = self.0.as_ref().map(|saved| saved.schema.name);
        formatter.debug_struct("Snapshot").field("schema", &schema).finish_non_exhaustive()
    }
}
