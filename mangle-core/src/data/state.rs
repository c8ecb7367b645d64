//! The data that saves and reflection store in a registry.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::catalogue::Catalogue;
use crate::host::random_seed;
use crate::run::state::State;

pub(crate) struct DataState {
    /// A random id. Transient rows that a save or snapshot refers to exist only if its id matches.
    pub(crate) registry_id: u64,
    /// The game version of the save that was loaded last.
    pub(crate) loaded_version: Cell<u32>,
    pub(crate) catalogue: OnceCell<Rc<Catalogue>>,
}

impl DataState {
    /// Creates the data on first use.
    pub(crate) fn of(state: &State) -> &Self {
        let data = state.data.get_or_init(|| {
            let registry_id = random_seed();
            Box::new(Self { registry_id, loaded_version: Cell::new(0), catalogue: OnceCell::new() })
        });
        data.downcast_ref().expect("only this function fills the cell")
    }
}
