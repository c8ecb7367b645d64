//! One system, as it runs in one registry.

use std::any::TypeId;

use super::changes::Watched;
use super::kernel::Kernels;
use super::stage::Stage;
use crate::model::access::WhenFn;
use crate::model::identity::Identity;
use crate::model::type_info::Key;
use crate::plan::extra::{ExtraBinding, ExtraError, ExtraPlace};
use crate::plan::planner::Plan;
use crate::plan::query::{MAX_ENTRIES, ParamAccess, Query, Role};
use crate::schema::declaration::{Declaration, MAX_SCHEMAS, Model};
use crate::storage::vtable::TypeVtable;

/// What a system says about itself.
pub struct SystemInfo {
    /// Its name in compile errors.
    pub name: &'static str,
    /// Its name at run time, if that is better: that of a hand-written or generic system is only
    /// known then.
    pub type_name: Option<fn() -> &'static str>,
    /// When it is processed, if ever.
    pub stage: Option<Stage>,
    /// The type of event it receives, if any.
    pub event: Option<TypeId>,
    /// Its parameters.
    pub parameters: &'static [ParamAccess],
    /// Its own `when`.
    pub when: Option<When>,
    /// Whether it may match nothing.
    pub optional: bool,
    /// Whether it returns anything but `()`.
    pub fallible: bool,
    /// Whether its rows may be split over threads.
    pub parallel: bool,
    /// Its `#[changed]` parameters.
    pub watched: &'static [Watched],
    /// Those of its event, by which a save keeps delayed ones.
    pub event_vtable: Option<&'static TypeVtable>,
}

impl SystemInfo {
    pub(crate) fn name(&self) -> &'static str {
        let Some(type_name) = self.type_name else { return self.name };
        let full = type_name();
        let path = full.split('<').next().unwrap_or(full);
        &full[path.rfind("::").map_or(0, |colons| colons + 2)..]
    }
}

/// A `when` function, and the extra data it asks for.
#[derive(Clone, Copy)]
pub struct When {
    pub(crate) test: WhenFn,
    pub(crate) want: ParamAccess,
}

impl When {
    /// Takes what the user wrote.
    pub const fn new<T: Identity>(test: fn(&T) -> bool) -> Self {
        Self { test: WhenFn::new(test), want: ParamAccess::of(Role::Extra, T::TYPE_INFO) }
    }
}

/// A [`When`] that has found its data.
#[derive(Clone, Copy)]
pub struct Condition {
    pub(crate) when: When,
    pub(crate) place: ExtraPlace,
    pub(crate) error: Option<ExtraError>,
}

impl Condition {
    /// Binds a condition that `schema` lists.
    pub const fn new(when: When, model: &Model, schema: &'static Declaration) -> Self {
        let binding = ExtraBinding::new(model, schema, &Query::new(&[when.want]));
        Self { when, place: binding.places[0], error: binding.error }
    }
}

/// How a system must be run.
#[derive(Clone, Copy)]
pub(crate) struct RunMode {
    pub(crate) per_match: bool,
    /// It touches nothing but its own row, so it may be interleaved with others that don't.
    pub(crate) row_local: bool,
    /// It has a context or a lender, and so may queue, post and detach.
    pub(crate) has_context: bool,
    /// It has a lender, so anything may change while it runs.
    pub(crate) has_lender: bool,
    /// Its rows are split over threads.
    pub(crate) is_parallel: bool,
    /// Its `#[owner]` entries.
    pub(crate) owners: u32,
    /// Its `#[exhaustive]` entries.
    pub(crate) exhaustive: u32,
}

impl RunMode {
    pub(crate) const fn of(info: &SystemInfo, query: &Query) -> Self {
        let per_match = query.per_match;
        let mut this = Self {
            per_match,
            row_local: per_match && !info.fallible && info.watched.is_empty(),
            has_context: false,
            has_lender: false,
            is_parallel: false,
            owners: query.owners,
            exhaustive: 0,
        };
        let mut asks_live = false;
        count!(index in 0, info.parameters.len() => {
            let want = &info.parameters[index];
            match want.role {
                Role::Field if want.exhaustive && index < MAX_ENTRIES => this.exhaustive |= 1 << index,
                Role::Field | Role::Owner | Role::Without | Role::Root | Role::Part | Role::Delta => {}
                Role::Live => asks_live = true,
                Role::Extra => this.row_local &= !want.writes,
                Role::Handle | Role::Event(_) => this.row_local = false,
                Role::Context => (this.row_local, this.has_context) = (false, true),
                Role::Lender(_) => (this.row_local, this.has_context, this.has_lender) = (false, true, true),
            }
        });
        // With a context, whether a row is live depends on what all the rows before it did.
        this.is_parallel = info.parallel && per_match && !(asks_live && this.has_context);
        this.row_local &= !this.is_parallel;
        this
    }
}

/// A system with its matches and its loops.
pub struct BoundSystem {
    pub(crate) info: &'static SystemInfo,
    pub(crate) mode: RunMode,
    pub(crate) plan: Plan<'static>,
    pub(crate) kernels: Kernels,
    pub(crate) extras: ExtraBinding,
    pub(crate) condition: Option<Condition>,
}

impl BoundSystem {
    /// One that matches no type is left out of the schedule.
    pub(crate) const fn can_run(&self) -> bool {
        !self.mode.per_match || !self.plan.tables.is_empty()
    }

    /// Panics unless everything that the system binds really has the type it asks for.
    pub(crate) fn confirm(&self, model: &Model) {
        let parameters = self.info.parameters;
        self.plan.confirm(0, parameters);
        for (want, place) in parameters.iter().zip(self.extras.places) {
            place.confirm(model, want);
            if let Role::Event(heard) = want.role {
                assert!(
                    self.info.event == Some(heard),
                    "a parameter takes the event for another type"
                );
            }
            if let Role::Lender(lent) = want.role {
                self.plan.confirm(parameters.len(), lent);
            }
        }
    }
}

/// The systems and plugins of one schema, bound to one registry.
pub struct SystemList {
    /// The schema.
    pub schema: &'static Declaration,
    /// Its plugins.
    pub plugins: &'static [Conditional<SystemList>],
    /// Its systems.
    pub systems: &'static [Conditional<BoundSystem>],
}

/// Something listed inside any number of `when(..)` groups.
pub struct Conditional<T: 'static>(pub &'static T, pub &'static [Condition]);

impl SystemList {
    /// Each schema once, plugins before what lists them, and how many those are.
    pub(crate) const fn joined(&'static self) -> ([&'static Self; MAX_SCHEMAS], usize) {
        let (mut list, mut len) = ([self; MAX_SCHEMAS], 0);
        self.join(&mut list, &mut len);
        (list, len)
    }

    const fn join(&'static self, list: &mut [&'static Self], len: &mut usize) {
        count!(index in 0, *len => {
            if list[index].schema.ty.key == self.schema.ty.key {
                return;
            }
        });
        count!(index in 0, self.plugins.len() => { self.plugins[index].0.join(list, len) });
        list[*len] = self;
        *len += 1;
    }

    /// Whether some chain of plugins with no `when` on it leads to a schema.
    pub(crate) const fn always_reaches(&self, schema: Key) -> bool {
        count!(index in 0, self.plugins.len() => {
            let Conditional(plugin, conditions) = self.plugins[index];
            if conditions.is_empty() && plugin.always_reaches(schema) {
                return true;
            }
        });
        self.schema.ty.key == schema
    }

    /// Whether some chain of plugins whose conditions all hold leads to a schema.
    pub(crate) fn reaches(&self, schema: Key, holds: &impl Fn(&Condition) -> bool) -> bool {
        self.schema.ty.key == schema
            || self.plugins.iter().any(|Conditional(plugin, conditions)| {
                plugin.reaches(schema, holds) && conditions.iter().all(holds)
            })
    }

    /// Calls `visit` with every condition, however deep.
    pub(crate) fn each_condition(&self, visit: &mut impl FnMut(&Condition)) {
        for Conditional(plugin, conditions) in self.plugins {
            conditions.iter().for_each(&mut *visit);
            plugin.each_condition(visit);
        }
        for Conditional(system, conditions) in self.systems {
            conditions.iter().chain(&system.condition).for_each(&mut *visit);
        }
    }
}
