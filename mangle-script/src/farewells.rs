//! Counts chains of `on_dropped`. The core ends the frame with an error if rows go on being appended
//! in one flush, and a script must be stopped before that.

use std::collections::HashMap;

use mangle_core::MAX_EVENT_DEPTH;
use mangle_core::prelude::*;

use crate::{ScriptPlugin, Scripts};

/// Leaves room for what the game's own receivers append.
const LONGEST: usize = MAX_EVENT_DEPTH - 28;

#[derive(Default)]
pub(crate) struct Farewells {
    /// For rows that are to go because others have, how many went before.
    places: HashMap<AnyHandle, usize>,
    /// That of the row whose `on_dropped` is running.
    current: Option<usize>,
}

impl Farewells {
    pub(crate) fn during(
        world: &mut World<ScriptPlugin>,
        row: AnyHandle,
        hook: impl FnOnce(&mut World<ScriptPlugin>),
    ) {
        let farewells = &mut Scripts::of(world).farewells;
        farewells.current = Some(farewells.places.remove(&row).unwrap_or(0));
        hook(world);
        for child in world.children(row).collect::<Vec<_>>() {
            Scripts::of(world).farewells.note_drop(child);
        }
        Scripts::of(world).farewells.current = None;
    }

    pub(crate) fn note_drop(&mut self, row: AnyHandle) {
        if let Some(place) = self.current {
            self.places.entry(row).or_insert(place + 1);
        }
    }

    pub(crate) fn admit_append(&self) -> Result<(), String> {
        match self.current {
            Some(LONGEST..) => {
                Err(format!("it appends after {LONGEST} rows, each dropped by the one before"))
            }
            _ => Ok(()),
        }
    }
}
