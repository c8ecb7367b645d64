//! The table of every player's bindings, for the actions of every enum.

use std::any::TypeId;
use std::ops::Range;

use mangle_core::prelude::*;

use super::{
    Action, ActionInfo, ActionPressed, ActionReleased, Binding, DeviceClass, SharedActionsPlugin,
};

/// Posts the event of an enum's variant, for a player, as it goes down or comes up.
type Post = fn(usize, usize, bool, &mut Context<SharedActionsPlugin>);

/// One action of one enum.
#[derive(Debug)]
pub(super) struct Entry {
    pub(super) info: ActionInfo,
    pub(super) enum_type: TypeId,
    #[cfg_attr(not(feature = "scene"), expect(dead_code, reason = "there is no settings file"))]
    pub(super) enum_name: &'static str,
    pub(super) variant: usize,
    pub(super) post: Post,
    /// One row for each of `info.parts`.
    pub(super) rows: Range<usize>,
}

/// The slots of one row, indexed by `DeviceClass`. Empty slots at the end are left out.
pub(super) type Slots = [Vec<Option<Binding>>; 2];

/// What each player's actions are bound to, for a screen that lets players change it. Get it from
/// [`Actions::bindings_mut`](crate::Actions::bindings_mut).
///
/// A *row* is a button action, or one direction of an axis or a vector. It has a few [`Slot`]s for
/// each player and [`DeviceClass`]. The rows of an enum are there from the first frame on.
///
/// ```
/// # use mangle_core::prelude::*;
/// # use mangle_render::prelude::*;
/// use mangle_render::{Binding, DeviceClass, Rebound, Slot};
///
/// #[derive(Action)]
/// enum Act { #[bind(WASD)] Fly }
/// # let mut registry = Registry::<ActionsPlugin<Act>>::default();
/// # registry.process(0.0)?;
///
/// let bindings = registry.extra_of_mut::<Actions>().unwrap().bindings_mut();
/// assert_eq!(bindings.row_label(0).to_string(), "Fly up");
/// let up = Slot { player: 0, row: 0, class: DeviceClass::Keyboard, index: 0 };
/// let down = Slot { row: 1, ..up };
/// assert_eq!(bindings.set(up, Key::S.into()), Rebound::Swapped(down));
/// assert_eq!(bindings.get(down), Some(Binding::Key(Key::W)));
/// # Ok::<(), mangle_core::Error>(())
/// ```
///
/// [`Slot`]: crate::Slot
#[derive(Debug)]
pub struct Bindings {
    pub(super) entries: Vec<Entry>,
    /// The entry and the part of each row.
    pub(super) rows: Vec<(usize, usize)>,
    /// Indexed by player and row. A player who leaves keeps a table, for coming back.
    pub(super) tables: Vec<Vec<Slots>>,
    pub(super) player_count: usize,
    /// Stored bindings whose action or player isn't known, or not yet.
    #[cfg(feature = "scene")]
    pub(super) waiting: Vec<super::stored::StoredSlots>,
}

impl Bindings {
    pub(super) fn new() -> Self {
        Self {
            entries: Vec::new(),
            rows: Vec::new(),
            tables: vec![Vec::new()],
            player_count: 1,
            #[cfg(feature = "scene")]
            waiting: Vec::new(),
        }
    }

    /// The index of an action's entry, if its enum is registered.
    pub(super) fn find<A: Action>(&self, action: A) -> Option<usize> {
        self.first_of(TypeId::of::<A>()).map(|first| first + action.index())
    }

    fn first_of(&self, enum_type: TypeId) -> Option<usize> {
        self.entries.iter().position(|entry| entry.enum_type == enum_type)
    }

    /// Returns the index of the enum's first entry.
    pub(super) fn register<A: Action>(&mut self) -> usize {
        let enum_type = TypeId::of::<A>();
        self.first_of(enum_type).unwrap_or_else(|| {
            let first = self.entries.len();
            for (variant, action) in A::ALL.iter().enumerate() {
                let (info, start) = (action.info(), self.rows.len());
                self.rows.extend((0..info.parts.len()).map(|part| (first + variant, part)));
                let (enum_name, post, rows) = (A::NAME, post::<A>, start..self.rows.len());
                self.entries.push(Entry { info, enum_type, enum_name, variant, post, rows });
            }
            self.fill_tables();
            first
        })
    }

    /// Gives every player every row.
    pub(super) fn fill_tables(&mut self) {
        self.tables.resize_with(self.tables.len().max(self.player_count), Vec::new);
        for player in 0..self.tables.len() {
            for row in self.tables[player].len()..self.rows.len() {
                let slots = self.default_slots(player, row);
                self.tables[player].push(slots);
            }
        }
        #[cfg(feature = "scene")]
        self.place_waiting();
    }

    pub(super) fn default_slots(&self, player: usize, row: usize) -> Slots {
        let (entry, part) = self.rows[row];
        let mut slots = Slots::default();
        for default in self.entries[entry].info.defaults.iter().filter(|it| it.part == part) {
            let class = default.binding.class();
            let is_shared = class == DeviceClass::Keyboard;
            if default.player.map_or(player == 0 || !is_shared, |only| only == player) {
                slots[class as usize].push(Some(default.binding));
            }
        }
        slots
    }

    /// The bindings of a row, of both classes.
    pub(super) fn of_row(&self, player: usize, row: usize) -> impl Iterator<Item = Binding> {
        let slots = self.tables.get(player).and_then(|table| table.get(row));
        slots.into_iter().flatten().flatten().flatten().copied()
    }
}

fn post<A: Action>(
    variant: usize,
    player: usize,
    is_held: bool,
    cx: &mut Context<SharedActionsPlugin>,
) {
    let action = A::ALL[variant];
    match is_held {
        true => cx.post(ActionPressed { action, player }),
        false => cx.post(ActionReleased { action, player }),
    }
}
