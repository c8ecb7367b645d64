//! The order in which types of rows run their scripts.
//!
//! It is the schema's. But scripts share dice and write to each other's rows, so a save keeps the
//! order that it was played in, and a game whose types have since been reordered goes on in that.

use std::collections::{HashMap, HashSet};

use mangle_core::Restored;
use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Script, ScriptPlugin, Scripts};

/// The names of the types that can have a script.
#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[mangle(leaf)]
pub(crate) struct ScriptOrder {
    types: Vec<String>,
}

/// What follows from the [`ScriptOrder`] and the schema.
#[derive(Default)]
pub(crate) struct Order {
    is_known: bool,
    /// The position of each type. Empty if the order is the schema's.
    ranks: HashMap<String, usize>,
    /// The rows still to be visited by a broadcast that their scripts have already heard.
    told: usize,
}

/// A row, and whether its script has started.
pub(crate) type Scripted = (AnyHandle, bool);

#[system(stage = PreInit)]
pub(crate) fn note_script_order(mut world: World<ScriptPlugin>) {
    Order::of(&mut world);
}

#[system]
pub(crate) fn resume_scripts(#[event] _: &Restored, mut world: World<ScriptPlugin>) {
    Scripts::of(&mut world).order = Order::default();
    Order::rows(&mut world);
}

impl Order {
    pub(crate) fn of<'a>(world: &'a mut World<ScriptPlugin>) -> &'a mut Self {
        if !Scripts::of(world).order.is_known {
            let scripted = world.reflect().types().filter(|(_, shape)| Script::is_in(shape));
            let names: Vec<_> = scripted.map(|(name, _)| name.to_owned()).collect();
            let saved =
                &mut world.extra_of_mut::<ScriptOrder>().expect("the plugin lists it").types;
            let new: Vec<_> = names.iter().filter(|name| !saved.contains(name)).cloned().collect();
            saved.extend(new);
            let mut ranks: HashMap<_, _> = saved.iter().cloned().zip(0..).collect();
            if names.is_sorted_by_key(|name| ranks[name]) {
                ranks.clear();
            }
            Scripts::of(world).order = Self { is_known: true, ranks, told: 0 };
        }
        &mut Scripts::of(world).order
    }

    /// The rows that have a script, in order. This also counts their memory afresh.
    pub(crate) fn rows(world: &mut World<ScriptPlugin>) -> Vec<Scripted> {
        let (mut rows, mut bytes) = (Vec::new(), 0);
        for (script, row, _) in world.iter::<(&Script, AnyHandle, Root)>() {
            rows.push((row, script.started));
            bytes += script.state.bytes();
        }
        Scripts::of(world).state_bytes = bytes;
        let ranks = Self::of(world).ranks.clone();
        if !ranks.is_empty() {
            let game = world.reflect();
            rows.sort_by_cached_key(|&(row, _)| game.type_of(row).and_then(|it| ranks.get(it)));
        }
        rows
    }

    /// Called for each row that a broadcast visits. Visits come in the schema's order, so if that is
    /// the wrong one, all the rows are told at the first.
    pub(crate) fn broadcast(
        world: &mut World<ScriptPlugin>,
        visited: AnyHandle,
        tell: impl Fn(&mut World<ScriptPlugin>, AnyHandle),
    ) {
        let order = Self::of(world);
        if order.ranks.is_empty() {
            return tell(world, visited);
        } else if order.told > 0 {
            order.told -= 1;
            return;
        }
        let rows = Self::rows(world);
        rows.iter().for_each(|&(row, _)| tell(world, row));
        // A row that a hook has just given a script is visited only if it comes later.
        let before: HashSet<_> = rows.into_iter().map(|(row, _)| row).collect();
        let now = world.iter::<(&Script, AnyHandle, Root)>().map(|(_, row, _)| row);
        let left =
            now.skip_while(|row| !before.contains(row)).filter(|&row| row != visited).count();
        Self::of(world).told = left;
    }
}
