//! One way from a schema to each plugin with types that it reaches.
//!
//! `Stores` is forwarded along these. Forwarding along every way would make `add` ambiguous for a
//! plugin that is reached twice.

use super::declaration::{Declaration, MAX_SCHEMAS};
use crate::model::type_info::Key;

/// How many plugins that it doesn't list itself a schema has routes to. The derive emits as many.
const INDIRECT: usize = 24;

/// A schema's routes by number: to itself, to the plugins it lists, and then to theirs.
pub struct Routes {
    /// For each, which of the listed plugins it goes through.
    pub first_step: [usize; CAPACITY],
    /// For each, which of that plugin's own routes it goes on by.
    pub rest: [usize; CAPACITY],
    targets: [Key; CAPACITY],
    len: usize,
}

const CAPACITY: usize = 1 + MAX_SCHEMAS + INDIRECT;

impl Routes {
    /// The routes of a schema. Those that are left over go through no plugin.
    pub const fn of(schema: &Declaration) -> Self {
        let (first_step, rest, targets) =
            ([usize::MAX; CAPACITY], [0; CAPACITY], [schema.label.key; CAPACITY]);
        let mut routes = Self { first_step, rest, targets, len: 1 };
        count!(plugin in 0, schema.plugins.len() => {
            if !schema.plugins[plugin].tables.is_empty() {
                routes.add(schema.plugins[plugin].label.key, plugin, 0);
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
