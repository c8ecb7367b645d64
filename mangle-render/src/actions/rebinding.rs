//! What a screen for rebinding reads and changes.

use std::fmt::{self, Display};
use std::ops::Range;

use super::{Action, Binding, Bindings, DeviceClass};

/// A place in [`Bindings`] that holds one binding, or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    /// Whose it is, counted from 0.
    pub player: usize,
    /// Which row, below [`Bindings::row_count`].
    pub row: usize,
    /// Which devices it is for.
    pub class: DeviceClass,
    /// Which of the row's slots of that class, below [`Bindings::slot_count`].
    pub index: usize,
}

/// What [`Bindings::set`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rebound {
    /// The slot has the binding, and nothing else has changed.
    Set,
    /// The slot has the binding, which this other slot had before.
    Swapped(Slot),
    /// Nothing has changed, because this other slot's row would have been left unbound.
    Needed(Slot),
    /// Nothing has changed, because the slot doesn't exist or is of another class.
    Unfit,
}

impl Bindings {
    /// How many [players](crate::Actions::set_player_count) there are.
    pub fn player_count(&self) -> usize {
        self.player_count
    }

    /// How many rows each player has. They are in the order of the variants.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The rows of one action: one, or negative and positive, or up, down, left and right.
    pub fn rows_of(&self, action: impl Action) -> Range<usize> {
        self.find(action).map_or(0..0, |entry| self.entries[entry].rows.clone())
    }

    /// What players read for a row, such as "Fly up". It is empty if there is no such row.
    pub fn row_label(&self, row: usize) -> impl Display + use<> {
        let (label, suffix) = self.rows.get(row).map_or(("", ""), |&(entry, part)| {
            let info = &self.entries[entry].info;
            (info.label, info.parts[part].suffix)
        });
        fmt::from_fn(move |out| write!(out, "{label}{suffix}"))
    }

    /// How many slots of this class every row has: as many as any row needs, and at least two.
    pub fn slot_count(&self, class: DeviceClass) -> usize {
        self.tables.iter().flatten().map(|slots| slots[class as usize].len()).fold(2, usize::max)
    }

    /// What a slot holds.
    pub fn get(&self, slot: Slot) -> Option<Binding> {
        *self.row_slots(slot)?.get(slot.index)?
    }

    /// What an action is bound to, row by row, for hints such as "Press E".
    pub fn of(&self, player: usize, action: impl Action) -> impl Iterator<Item = Binding> {
        self.rows_of(action).flat_map(move |row| self.of_row(player, row))
    }

    /// Puts a binding in a slot. A slot that had the binding gets this slot's old one in exchange.
    /// If this slot was empty and the other row has nothing else of the class, the other row gets
    /// another binding of this row.
    ///
    /// Only actions of the same enum clash. A key clashes across players, and a gamepad's button
    /// doesn't.
    pub fn set(&mut self, slot: Slot, binding: Binding) -> Rebound {
        let exists = self.row_slots(slot).is_some() && slot.index < self.slot_count(slot.class);
        if !exists || binding.class() != slot.class {
            return Rebound::Unfit;
        }
        let old = self.get(slot);
        if old == Some(binding) {
            return Rebound::Set;
        }
        let clashes = self.clashes(slot, binding);
        let is_needed = |other: &Slot| {
            let is_same_row = (other.player, other.row) == (slot.player, slot.row);
            let mut kept = self.row_slots(*other).into_iter().flatten().flatten();
            !is_same_row && kept.all(|&kept| kept == binding)
        };
        let (mut given, mut giver) = (old, slot);
        if let Some(&needy) = clashes.iter().find(|other| old.is_none() && is_needed(other)) {
            let is_spare = |held: &Option<Binding>| held.is_some_and(|held| held != binding);
            let spare = self.row_slots(slot).and_then(|slots| slots.iter().rposition(is_spare));
            let Some(index) = spare else { return Rebound::Needed(needy) };
            giver = Slot { index, ..slot };
            given = self.get(giver);
        }
        clashes.iter().for_each(|&other| self.put(other, given));
        self.put(giver, None);
        self.put(slot, Some(binding));
        clashes.first().map_or(Rebound::Set, |&other| Rebound::Swapped(other))
    }

    /// Empties a slot.
    pub fn clear(&mut self, slot: Slot) {
        if self.get(slot).is_some() {
            self.put(slot, None);
        }
    }

    /// Gives a player the default bindings again. Another player who has since taken one of those
    /// keys gets the default keys for that row too.
    pub fn reset(&mut self, player: usize) {
        if player >= self.tables.len() {
            return;
        }
        let rows = 0..self.rows.len();
        self.tables[player] = rows.clone().map(|row| self.default_slots(player, row)).collect();
        let class = DeviceClass::Keyboard;
        let mut unchecked: Vec<_> = rows.map(|row| Slot { player, row, class, index: 0 }).collect();
        // A row is added only as it changes to its defaults, so this ends.
        while let Some(slot) = unchecked.pop() {
            let keys = self.row_slots(slot).cloned().unwrap_or_default();
            let clashes = keys.into_iter().flatten().flat_map(|key| self.clashes(slot, key));
            for other in clashes.collect::<Vec<_>>() {
                let [defaults, _] = self.default_slots(other.player, other.row);
                let [keys, _] = &mut self.tables[other.player][other.row];
                if *keys != defaults {
                    *keys = defaults;
                    unchecked.push(other);
                }
            }
        }
    }

    fn row_slots(&self, slot: Slot) -> Option<&Vec<Option<Binding>>> {
        Some(&self.tables.get(slot.player)?.get(slot.row)?[slot.class as usize])
    }

    fn put(&mut self, slot: Slot, binding: Option<Binding>) {
        let slots = &mut self.tables[slot.player][slot.row][slot.class as usize];
        slots.resize(slots.len().max(slot.index + 1), None);
        slots[slot.index] = binding;
        while slots.pop_if(|last| last.is_none()).is_some() {}
    }

    /// The slots that hold `binding` and would go off together with `slot`.
    fn clashes(&self, slot: Slot, binding: Binding) -> Vec<Slot> {
        let enum_of = |row: usize| self.entries[self.rows[row].0].enum_type;
        let is_shared = slot.class == DeviceClass::Keyboard;
        let mut found = Vec::new();
        for player in (0..self.tables.len()).filter(|&player| is_shared || player == slot.player) {
            for row in (0..self.rows.len()).filter(|&row| enum_of(row) == enum_of(slot.row)) {
                let slots = self.tables[player][row][slot.class as usize].iter().enumerate();
                let same = slots.filter(|(_, held)| **held == Some(binding));
                found.extend(same.map(|(index, _)| Slot { player, row, index, ..slot }));
            }
        }
        found
    }
}
