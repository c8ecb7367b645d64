//! A system's declaration, and the result of binding it to one registry's types.

use std::any::TypeId;

use super::changes::Watched;
use super::kernel::Kernels;
use super::queries::Queries;
use super::reason::Reason;
use super::stage::Stage;
use crate::model::access::WhenFn;
use crate::model::identity::Identity;
use crate::model::type_info::Key;
use crate::plan::extra::{ExtraBinding, ExtraError, ExtraPlace};
use crate::plan::planner::Plan;
use crate::plan::query::{MAX_ENTRIES, ParamAccess, Request, Role};
use crate::schema::declaration::{Declaration, MAX_SCHEMAS, Model};
use crate::states::changes::StateMachine;
use crate::storage::vtable::TypeVtable;

/// A system's declaration, independent of any registry.
pub struct SystemInfo {
    /// The name to use in compile errors.
    pub name: &'static str,
    /// Overrides `name` at run time. A hand-written or generic system has no constant name.
    pub type_name: Option<fn() -> &'static str>,
    /// The stage that the system runs in, if any.
    pub stage: Option<Stage>,
    /// The stages after the first in `stage = A | B`, as a bit set.
    pub more_stages: u32,
    /// The event type that the system receives, if any.
    pub event: Option<TypeId>,
    /// What each parameter accesses.
    pub parameters: &'static [ParamAccess],
    /// The condition in `#[system(when = ..)]`.
    pub when: Option<When>,
    /// The condition in `during`, `on_enter` or `on_exit`.
    pub state: Option<When>,
    /// Whether the system is `#[system(while_paused)]`.
    pub while_paused: bool,
    /// Whether the system is allowed to match no type.
    pub optional: bool,
    /// Whether the system returns anything but `()`.
    pub fallible: bool,
    /// Whether the system is `#[system(parallel)]`.
    pub parallel: bool,
    /// The `#[changed]` parameters.
    pub watched: &'static [Watched],
    /// Serde functions for the event type, used to save delayed events and to log events.
    pub event_vtable: Option<&'static TypeVtable>,
}

impl SystemInfo {
    pub(super) const BLANK: Self = Self {
        name: "",
        type_name: None,
        stage: None,
        more_stages: 0,
        event: None,
        parameters: &[],
        when: None,
        state: None,
        while_paused: false,
        optional: true,
        fallible: false,
        parallel: false,
        watched: &[],
        event_vtable: None,
    };

    /// All the stages that the system runs in, as a bit set.
    pub(crate) const fn stages(&self) -> u32 {
        match self.stage {
            Some(stage) => 1 << stage as u32 | self.more_stages,
            None => 0,
        }
    }

    /// What ties the system to the order of its rows, if anything does.
    pub(crate) const fn why_not_row_local(&self) -> Option<Reason> {
        count!(index in 0, self.parameters.len() => {
            let access = &self.parameters[index];
            match access.role {
                Role::Field | Role::Owner | Role::Without | Role::Root | Role::Part | Role::Live => {}
                Role::Delta | Role::Event(_) => {}
                Role::Extra if access.writes => return Some(Reason::WritesExtra(access.name)),
                // A `Cell` or a lock lets a system write through a shared reference.
                Role::Extra if !access.ty.traits.is_sync => return Some(Reason::NotSync(access.name)),
                Role::Extra if access.ty.traits.names_lock => return Some(Reason::MayLock(access.name)),
                Role::Extra => {}
                Role::Provided => return Some(Reason::TakesProvided),
                Role::Handle => return Some(Reason::TakesHandle),
                Role::Context => return Some(Reason::TakesContext),
                Role::Lender(_) => return Some(Reason::TakesLender),
                Role::Query(_) => return Some(Reason::TakesQuery),
            }
        });
        match self.watched {
            [_, ..] => Some(Reason::WatchesChanges),
            [] if self.fallible => Some(Reason::CanFail),
            [] => None,
        }
    }

    /// What keeps a `#[system(parallel)]` on one thread: a dependence on what earlier rows queue.
    pub(crate) const fn why_not_parallel(&self) -> Option<Reason> {
        let (mut has_live, mut has_context) = (false, false);
        count!(index in 0, self.parameters.len() => {
            match self.parameters[index].role {
                Role::Context if self.parameters[index].uses_return_values => return Some(Reason::UsesReturnValues),
                Role::Context => has_context = true,
                Role::Live => has_live = true,
                Role::Query(entries) => count!(entry in 0, entries.len() => {
                    has_live |= matches!(entries[entry].role, Role::Live);
                }),
                _ => {}
            }
        });
        if has_live && has_context { Some(Reason::LiveAndContext) } else { None }
    }

    /// What keeps a row-local system off threads unless it is `parallel`. Rows that share a lock or
    /// an atomic would see each other's writes in an order that varies. The extra data of a
    /// row-local system is `Sync`.
    pub(crate) fn why_not_thread_safe(&self) -> Option<Reason> {
        self.parameters.iter().find_map(|&ParamAccess { name, role, ty, .. }| match role {
            Role::Event(_) => Some(Reason::Receives),
            Role::Field | Role::Owner if !ty.traits.is_sync => Some(Reason::NotSync(name)),
            Role::Field | Role::Owner if ty.traits.names_lock => Some(Reason::MayLock(name)),
            Role::Extra if !ty.traits.is_clone => Some(Reason::MayLock(name)),
            _ => None,
        })
    }

    /// The system's name, without its module path.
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
    /// For a pattern of states, whether it matches a pausing state or one above that.
    pub(crate) in_pause: Option<WhenFn>,
    pub(crate) access: ParamAccess,
}

impl When {
    /// Wraps the function named in `when`.
    pub const fn new<T: Identity>(test: fn(&T) -> bool) -> Self {
        let access = ParamAccess::of(Role::Extra, T::TYPE_INFO);
        Self { test: WhenFn::new(test), in_pause: None, access }
    }

    /// Wraps the tests for a pattern of states.
    pub const fn of_states<T: Identity>(test: fn(&T) -> bool, in_pause: fn(&T) -> bool) -> Self {
        Self { in_pause: Some(WhenFn::new(in_pause)), ..Self::new(test) }
    }
}

/// A [`When`] that is bound to its extra data.
#[derive(Clone, Copy)]
pub struct Condition {
    pub(crate) when: When,
    pub(crate) place: ExtraPlace,
    pub(crate) error: Option<ExtraError>,
}

impl Condition {
    /// Binds a `when` that appears in `schema`.
    pub const fn new(when: When, model: &Model, schema: &'static Declaration) -> Self {
        let binding = ExtraBinding::new(model, schema, &Request::new(&[when.access]));
        Self { when, place: binding.places[0], error: binding.error }
    }
}

/// The constraints on running a system, derived from its parameters.
#[derive(Clone, Copy)]
pub(crate) struct RunMode {
    /// Whether the system runs for each match, instead of once.
    pub(crate) per_match: bool,
    /// Whether the system writes only its current row, reads no other and can't fail, so that its
    /// rows can be taken in any order.
    pub(crate) row_local: bool,
    /// Whether the system has a context or a lender, and so may queue, post and detach.
    pub(crate) has_context: bool,
    /// Whether the system has a lender, through which it may change any row.
    pub(crate) has_lender: bool,
    /// Whether the system has a `Provided`, and so may read any field of its match.
    pub(crate) reads_any_field: bool,
    /// Whether the system has a `Query`.
    pub(crate) has_query: bool,
    /// Whether the system is `parallel`, and may be run so.
    pub(crate) is_parallel: bool,
    /// Bit set of the `#[owner]` entries.
    pub(crate) owners: u32,
    /// Bit set of the `#[exhaustive]` entries.
    pub(crate) exhaustive: u32,
}

impl RunMode {
    pub(crate) const fn of(info: &SystemInfo, request: &Request) -> Self {
        let per_match = request.per_match;
        let mut this = Self {
            per_match,
            row_local: per_match && info.why_not_row_local().is_none(),
            has_context: false,
            has_lender: false,
            reads_any_field: false,
            has_query: false,
            is_parallel: info.parallel && per_match && info.why_not_parallel().is_none(),
            owners: request.owners,
            exhaustive: 0,
        };
        count!(index in 0, info.parameters.len() => {
            let access = &info.parameters[index];
            match access.role {
                Role::Field if access.exhaustive && index < MAX_ENTRIES => this.exhaustive |= 1 << index,
                Role::Context => this.has_context = true,
                Role::Provided => this.reads_any_field = true,
                Role::Query(_) => this.has_query = true,
                Role::Lender(_) => (this.has_context, this.has_lender) = (true, true),
                _ => {}
            }
        });
        this
    }
}

/// A system bound to one registry's types: its plan and its compiled loops.
pub struct BoundSystem {
    pub(crate) info: &'static SystemInfo,
    pub(crate) mode: RunMode,
    pub(crate) plan: Plan<'static>,
    /// `Some` if the system has a `Query`.
    pub(crate) queries: Option<&'static Queries>,
    pub(crate) kernels: Kernels,
    pub(crate) extras: ExtraBinding,
    pub(crate) condition: Option<Condition>,
    pub(crate) state_condition: Option<Condition>,
}

impl BoundSystem {
    /// The conditions in the system's own attribute.
    #[inline]
    pub(super) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.condition.iter().chain(&self.state_condition)
    }

    /// Whether the system runs once or matches some type. Others are left out of the schedule.
    pub(crate) const fn can_run(&self) -> bool {
        !self.mode.per_match || !self.plan.tables.is_empty()
    }

    /// Panics unless every bound field has the `TypeId` that its parameter asks for.
    pub(super) fn confirm(&self, model: &Model) {
        let parameters = self.info.parameters;
        self.plan.confirm(0, parameters);
        self.queries().for_each(|(_, query)| query.plan.confirm(0, query.entries));
        for (access, place) in parameters.iter().zip(self.extras.places) {
            place.confirm(model, access);
            if let Role::Event(event) = access.role {
                assert!(
                    self.info.event == Some(event),
                    "a parameter takes the event for another type"
                );
            }
            if let Role::Lender(entries) = access.role {
                self.plan.confirm(parameters.len(), entries);
            }
        }
    }
}

/// The systems and plugins of one schema, bound to one registry.
pub struct SystemList {
    /// The schema that lists them.
    pub schema: &'static Declaration,
    /// The plugins that the schema lists directly.
    pub plugins: &'static [Conditional<SystemList>],
    /// The schema's own systems.
    pub systems: &'static [Conditional<BoundSystem>],
    /// The schema's `states(..)`.
    pub states: &'static [StateMachine],
}

/// A system or plugin, with the conditions of the `when(..)` groups around it.
pub struct Conditional<T: 'static>(pub &'static T, pub &'static [Condition]);

impl SystemList {
    /// This list and those of its plugins at any depth, as `(array, length)`. Each appears once,
    /// and a plugin comes before the schema that lists it.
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

    /// Whether `schema` is reachable through plugins that have no `when` condition.
    pub(super) const fn always_reaches(&self, schema: Key) -> bool {
        count!(index in 0, self.plugins.len() => {
            let Conditional(plugin, conditions) = self.plugins[index];
            if conditions.is_empty() && plugin.always_reaches(schema) {
                return true;
            }
        });
        self.schema.ty.key == schema
    }

    /// Whether `schema` is reachable through plugins whose conditions all hold.
    pub(super) fn reaches(&self, schema: Key, holds: &impl Fn(&Condition) -> bool) -> bool {
        self.schema.ty.key == schema
            || self.plugins.iter().any(|Conditional(plugin, conditions)| {
                plugin.reaches(schema, holds) && conditions.iter().all(holds)
            })
    }

    /// Calls `visit` with every condition, including those inside plugins.
    pub(super) fn each_condition(&self, visit: &mut impl FnMut(&Condition)) {
        for Conditional(plugin, conditions) in self.plugins {
            conditions.iter().for_each(&mut *visit);
            plugin.each_condition(visit);
        }
        for Conditional(system, conditions) in self.systems {
            conditions.iter().chain(system.conditions()).for_each(&mut *visit);
        }
    }
}
