//! What saves and reflection keep in a registry.

use std::cell::{Cell, OnceCell};
use std::hash::{BuildHasher, RandomState};

use super::reflect::Catalogue;
use crate::run::state::State;

pub(crate) struct DataState {
    /// A random number, by which a save or a snapshot knows the registry of its transient rows.
    pub(crate) registry_id: u64,
    /// The game version of the save that was loaded last.
    pub(crate) loaded_version: Cell<u32>,
    pub(crate) catalogue: OnceCell<Catalogue>,
}

impl DataState {
    /// Creates the data on first use.
    pub(crate) fn of(state: &State) -> &Self {
        let data = state.data.get_or_init(|| {
            let registry_id = RandomState::new().hash_one(());
            Box::new(Self { registry_id, loaded_version: Cell::new(0), catalogue: OnceCell::new() })
        });
        data.downcast_ref().expect("only this function fills the cell")
    }
}
