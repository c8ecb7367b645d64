//! Picks one route from a schema to each direct or indirect plugin that has types.
//!
//! A *route* is a chain of plugins, each listed by the one before. Through each route, the derive
//! implements `Stores<T>` on the schema for the last plugin's types. With two routes to one plugin
//! there would be two impls, and a call of `add` would be ambiguous.

use super::declaration::{Declaration, MAX_SCHEMAS};
use crate::model::type_info::Key;

/// The most routes to indirect plugins. It must equal `INDIRECT_ROUTES` in mangle-derive.
const INDIRECT: usize = 24;

/// A schema's routes: first to itself, then to the plugins that it lists, then to their plugins.
pub struct Routes {
    /// For each route, the index of the listed plugin that it starts with.
    pub first_step: [usize; CAPACITY],
    /// For each route, the index of its continuation among that plugin's routes.
    pub rest: [usize; CAPACITY],
    targets: [Key; CAPACITY],
    len: usize,
}

const CAPACITY: usize = 1 + MAX_SCHEMAS + INDIRECT;

impl Routes {
    /// Computes a schema's routes. Unused entries have `usize::MAX` as their first step.
    pub const fn of(schema: &Declaration) -> Self {
        let (first_step, rest, targets) =
            ([usize::MAX; CAPACITY], [0; CAPACITY], [schema.ty.key; CAPACITY]);
        let mut routes = Self { first_step, rest, targets, len: 1 };
        count!(plugin in 0, schema.plugins.len() => {
            if !schema.plugins[plugin].tables.is_empty() {
                routes.add(schema.plugins[plugin].ty.key, plugin, 0);
            }
        });
        let most = routes.len + INDIRECT;
        count!(plugin in 0, schema.plugins.len() => {
            let onward = Self::of(schema.plugins[plugin]);
            count!(route in 1, onward.len => {
                if routes.len < most {
                    routes.add(onward.targets[route], plugin, route);
                }
            });
        });
        routes
    }

    const fn add(&mut self, target: Key, first_step: usize, rest: usize) {
        count!(route in 0, self.len => {
            if self.targets[route] == target {
                return;
            }
        });
        (self.targets[self.len], self.first_step[self.len], self.rest[self.len]) =
            (target, first_step, rest);
        self.len += 1;
    }
}
