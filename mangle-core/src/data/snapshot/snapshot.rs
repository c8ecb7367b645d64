//! A registry's contents, copied in memory.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::fmt;

use super::Links;
use super::restore::Ledger;
use crate::api::any_registry::AnyRegistry;
use crate::data::state::DataState;
use crate::error::Error;
use crate::run::changes::ValueCache;
use crate::run::state::State;
use crate::storage::panics::{resume_unless_panicking, retry_on_panic};
use crate::storage::table::Table;

/// A registry as it was at one moment, for undo, replay and rollback. The default one is empty, and
/// is there for [`snapshot_into`](AnyRegistry::snapshot_into) to fill.
///
/// It holds what a save does, through `Clone` instead of serde. Rows that are `Copy` are copied a
/// column at a time. Whatever a clone shares with its original, as an `Rc` does, isn't rewound.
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
pub struct Snapshot(Option<Taken>);

struct Taken {
    schema: (TypeId, &'static str),
    /// The identity of the registry.
    registry: u64,
    /// A row is moved out of its columns to be cloned, so they are never shared.
    tables: RefCell<Tables>,
    /// Absent where transient.
    extras: Vec<Option<Box<dyn Any>>>,
    /// For each watch, for each of its tables.
    caches: Vec<Vec<Box<dyn ValueCache>>>,
    ledger: Ledger,
}

/// Those of transient types stay empty.
pub(super) struct Tables(pub(super) Vec<Table>);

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

    /// Like [`snapshot`](Self::snapshot), in the memory of an older one.
    ///
    /// # Errors
    ///
    /// As for `snapshot`. The older one is then unchanged.
    pub fn snapshot_into(&mut self, snapshot: &mut Snapshot) -> Result<(), Error> {
        let state = &mut self.state;
        state.come_to_rest()?;
        let uncopied = |table: &&Table| !table.row_type.is_transient && table.copy_fn().is_none();
        if let Some(table) = state.tables.iter().find(uncopied) {
            return Err(Error::NotClone { name: table.shape.name() });
        }
        let extras = clone_extras(state)?;
        let mut tables = match snapshot.0.take() {
            Some(older) if older.schema.0 == state.host => older.tables.into_inner(),
            _ => {
                let empty = |table: &Table| Table::new(table.index(), table.shape, table.row_type);
                Tables(state.tables.iter().map(empty).collect())
            }
        };
        copy_tables(&mut state.tables, &mut tables.0);
        let caches = state
            .watches
            .iter()
            .map(|watch| watch.caches.iter().map(|cache| cache.borrow().cloned()).collect());
        snapshot.0 = Some(Taken {
            schema: (state.host, state.model.host.ty.name),
            registry: DataState::of(state).registry_id,
            tables: RefCell::new(tables),
            extras,
            caches: caches.collect(),
            ledger: state.ledger(),
        });
        Ok(())
    }

    /// Goes back to a snapshot, from this registry or another of its schema, and sends
    /// [`Restored`](crate::Restored). From there the same inputs give the same frames and handles
    /// as they did before.
    ///
    /// Transient rows, their delayed events and transient extra data stay as they are, except that
    /// such a row goes if its parent does. A restored row whose transient parent is gone passes to
    /// the nearest ancestor that is left, and hears [`Reparented`](crate::Reparented). If the
    /// snapshot was taken after the init stages and this registry has yet to run them,
    /// it does that first.
    ///
    /// # Errors
    ///
    /// The snapshot is empty or of another schema, or a system failed. Only if that was a receiver
    /// of `Restored`, or of a transient row's `Dropped`, has the snapshot been restored.
    ///
    /// # Panics
    ///
    /// If a `Clone` or a destructor does. The registry is then partly restored, and can be
    /// restored again.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let taken = match &snapshot.0 {
            Some(taken) if taken.schema.0 == self.state.host => taken,
            other => {
                let found = other.as_ref().map_or("()", |taken| taken.schema.1);
                return Err(Error::WrongSchema { expected: self.state.model.host.ty.name, found });
            }
        };
        let mut ledger = taken.ledger.clone();
        if taken.registry != DataState::of(&self.state).registry_id {
            ledger.links =
                Links::without(ledger.links.pairs, |row| self.state.is_transient_row(row));
        }
        self.rewind(ledger, |state| {
            copy_tables(&mut taken.tables.borrow_mut().0, &mut state.tables);
            for (index, (value, declared)) in
                taken.extras.iter().zip(state.model.declared_extras()).enumerate()
            {
                if let Some((value, clone)) = value.as_deref().zip(declared.vtable.clone) {
                    state.extras.replace(index, clone(value));
                }
            }
            for (watch, caches) in state.watches.iter().zip(&taken.caches) {
                let tables = watch.system.plan.tables.iter().map(|&table| usize::from(table));
                for ((table, cache), old) in tables.zip(&watch.caches).zip(caches) {
                    if !state.is_transient(table) {
                        cache.replace(old.cloned());
                    }
                }
            }
        })?;
        self.state.begin_call()
    }
}

fn copy_tables(sources: &mut [Table], targets: &mut [Table]) {
    let pairs = sources.iter_mut().zip(targets);
    pairs
        .filter(|(source, _)| !source.row_type.is_transient)
        .for_each(|(from, to)| to.copy_from(from));
}

fn clone_extras(state: &mut State) -> Result<Vec<Option<Box<dyn Any>>>, Error> {
    let each =
        state.model.declared_extras().into_iter().enumerate().map(
            |(index, declared)| match declared.vtable.clone {
                _ if declared.is_transient => Ok(None),
                Some(clone) => Ok(Some(clone(state.extras.whole(index)))),
                None => Err(Error::NotClone { name: state.model.extra_shape(index).name() }),
            },
        );
    each.collect()
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let schema = self.0.as_ref().map(|taken| taken.schema.1);
        formatter.debug_struct("Snapshot").field("schema", &schema).finish_non_exhaustive()
    }
}
