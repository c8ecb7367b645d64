//! The bindings that differ from the defaults, by name, as the settings file holds them.

use serde::{Deserialize, Serialize};

use super::{Binding, Bindings, DeviceClass};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredSlots {
    action: String,
    #[serde(default)]
    player: usize,
    class: DeviceClass,
    slots: Vec<Option<Binding>>,
}

impl StoredSlots {
    pub(crate) fn is_of_one_class(&self) -> bool {
        self.slots.iter().flatten().all(|binding| binding.class() == self.class)
    }
}

impl Bindings {
    pub(crate) fn store(&self) -> Vec<StoredSlots> {
        let mut stored = self.waiting.clone();
        for (player, table) in self.tables.iter().enumerate() {
            for (row, slots) in table.iter().enumerate() {
                let defaults = self.default_slots(player, row);
                for class in [DeviceClass::Keyboard, DeviceClass::Gamepad] {
                    let slots = &slots[class as usize];
                    if *slots != defaults[class as usize] {
                        let (action, slots) = (self.row_name(row), slots.clone());
                        stored.push(StoredSlots { action, player, class, slots });
                    }
                }
            }
        }
        // The order must not depend on which were waiting, or the file would seem to change.
        stored.sort_by_cached_key(|it| (it.player, it.action.clone(), it.class as u8));
        stored
    }

    pub(crate) fn load(&mut self, stored: Vec<StoredSlots>) {
        self.waiting = stored;
        self.place_waiting();
    }

    pub(super) fn place_waiting(&mut self) {
        for mut stored in std::mem::take(&mut self.waiting) {
            let row = (0..self.rows.len()).find(|&row| self.row_name(row) == stored.action);
            match self.tables.get_mut(stored.player).zip(row) {
                Some((table, row)) => {
                    while stored.slots.pop_if(|last| last.is_none()).is_some() {}
                    table[row][stored.class as usize] = stored.slots;
                }
                None => self.waiting.push(stored),
            }
        }
    }

    fn row_name(&self, row: usize) -> String {
        let (entry, part) = (&self.entries[self.rows[row].0], self.rows[row].1);
        format!("{}.{}{}", entry.enum_name, entry.info.name, entry.info.parts[part].name)
    }
}
