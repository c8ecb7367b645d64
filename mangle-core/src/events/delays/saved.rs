//! Which delayed events a save can hold, and the names of the receivers that they wait for.

use std::any::TypeId;
use std::collections::HashSet;

use super::{DelayedEvent, is_waited_for};
use crate::error::Error;
use crate::model::type_info::without_paths;
use crate::run::schedule::Schedule;
use crate::run::state::State;
use crate::schema::declaration::SchemaList;
use crate::storage::vtable::TypeVtable;

impl Schedule {
    /// The event types that a `#[system]` receives or a schema lists. May contain duplicates.
    pub(crate) fn known_events(&self) -> Vec<(TypeId, &'static TypeVtable)> {
        let infos = self.receivers().iter().map(|step| step.system.info);
        let schemas = SchemaList::of(self.system_list.schema);
        let listed = schemas.as_slice().iter().flat_map(|schema| schema.events);
        let received = infos.filter_map(|info| info.event.zip(info.event_vtable));
        received.chain(listed.map(|(id, it)| (*id, it))).collect()
    }

    /// The known event types that can be saved, without duplicates: those that have serde's traits,
    /// `Send` and `Sync`.
    pub(crate) fn saved_events(&self) -> Vec<(TypeId, &'static TypeVtable)> {
        let (mut events, mut seen) = (self.known_events(), HashSet::new());
        events.retain(|(id, it)| it.read.and(it.write).and(it.share).is_some() && seen.insert(*id));
        events
    }
}

impl State {
    /// On the first delayed post of each type, fails the frame if the event would make a save fail.
    pub(super) fn check_first_post(&self, event: TypeId, type_name: &'static str) {
        let checked = &mut self.events.delays.borrow_mut().checked;
        if checked.contains(&event) {
            return;
        }
        checked.push(event);
        if self.has_receiver(event)
            && self.can_be_saved()
            && let Err(error) = self.saved_event_index(event, type_name)
        {
            self.after_frame.push(|_| Err(error.into()));
        }
    }

    /// Whether the event has a receiver, and its target still exists.
    pub(crate) fn is_needed(&self, delayed: &DelayedEvent) -> bool {
        self.has_receiver(delayed.event_type())
            && delayed.target.is_none_or(|row| self.is_alive(row.raw))
    }

    /// The event type's index in `saved_events`.
    pub(crate) fn saved_event_index(&self, event: TypeId, type_name: &str) -> Result<usize, Error> {
        let (events, name) = (self.schedule.saved_events(), without_paths(type_name));
        let same_name = events.iter().filter(|(_, it)| without_paths((it.type_name)()) == name);
        let cure = match events.iter().position(|&(id, _)| id == event) {
            Some(index) if same_name.count() == 1 => return Ok(index),
            Some(_) => "another event has the same name, so rename one of them",
            None => {
                "derive `Serialize` and `Deserialize` on it, and list it in the schema's `events(..)`"
            }
        };
        Err(Error::UnsavedEvent { event: name, cure })
    }

    /// The names that a save stores for the receivers that an event is held for.
    pub(crate) fn held_names(&self, delayed: &DelayedEvent) -> Vec<String> {
        if delayed.held_for.is_empty() {
            return Vec::new();
        }
        let receivers = self.conditional_receivers(delayed).into_iter();
        let held = receivers.filter(|(index, _)| delayed.held_for.contains(index));
        held.map(|(_, name)| name).collect()
    }

    /// The receivers' indices for the names that `held_names` gave. If a name is unknown, as after
    /// a rename, the event is held for all conditional receivers, so that it isn't lost.
    pub(crate) fn held_indices(&self, delayed: &DelayedEvent, names: &[String]) -> Vec<usize> {
        let receivers = self.conditional_receivers(delayed);
        let are_known = names.iter().all(|name| receivers.iter().any(|(_, known)| known == name));
        let held = receivers.into_iter().filter(|(_, name)| !are_known || names.contains(name));
        held.map(|(index, _)| index).collect()
    }

    /// The index and a unique name of each receiver that the event could be held for.
    fn conditional_receivers(&self, delayed: &DelayedEvent) -> Vec<(usize, String)> {
        let (event, target, mut names) = (delayed.event_type(), delayed.target, HashSet::new());
        let steps = self.schedule.receivers().iter().enumerate();
        let conditional = steps
            .filter(|(_, it)| it.is_conditional && it.receives(event) && is_waited_for(it, target));
        let named = conditional.map(|(index, step)| {
            let mut name = without_paths(step.system.info.name());
            while !names.insert(name.clone()) {
                name.push('\'');
            }
            (index, name)
        });
        named.collect()
    }

    fn has_receiver(&self, event: TypeId) -> bool {
        self.schedule.receivers().iter().any(|step| step.receives(event))
    }

    /// Whether the game has rows or extra data of its own to save, and all saved types have serde.
    fn can_be_saved(&self) -> bool {
        let rows = self.model.tables.iter().map(|table| (table.is_transient, &table.vtable));
        let extras = self.model.declared_extras();
        let extras = extras.into_iter().map(|extra| (extra.is_transient, &extra.vtable));
        let has_state = rows.clone().any(|(is_transient, _)| !is_transient)
            || self.model.host.extras.iter().any(|extra| !extra.is_transient);
        let has_serde = |vtable: &TypeVtable| vtable.read.and(vtable.write).is_some();
        has_state
            && rows.chain(extras).all(|(is_transient, vtable)| is_transient || has_serde(vtable))
    }
}
