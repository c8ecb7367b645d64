//! The compile errors for systems that can't run in a schema.
//!
//! The derives call these functions from constants that carry the user's spans. `Registry::new`
//! calls [`registry`], which is the check that soundness relies on.

use super::bound_system::{BoundSystem, Condition, Conditional, SystemList};
use super::exhaustive::UnboundField;
use super::queries::Queries;
use crate::model::const_string::ConstString;
use crate::model::names::{is_name, same_name};
use crate::model::shape::{Kind, Shape};
use crate::model::type_info::TypeKind;
use crate::plan::check::{
    ambiguous, candidates, could_bind, model_error, parameters, provided, query, system,
};
use crate::plan::extra::ExtraError;
use crate::plan::mismatch::FailedEntries;
use crate::plan::query::{MAX_ENTRIES, ParamAccess, Request, Role};
use crate::schema::declaration::{Model, SchemaList};

/// Checks the system that the schema itself lists at `index`.
#[track_caller]
pub const fn listed_system(model: &Model, host: &'static SystemList, index: usize) {
    Checker::for_derive(model, host).system(&host.systems[index]);
}

/// Checks the systems of the plugin that the schema lists at `index`.
#[track_caller]
pub const fn listed_plugin(model: &Model, host: &'static SystemList, index: usize) {
    let checker = Checker::for_derive(model, host);
    checker.conditions(host.plugins[index].1);
    checker.system_list(host.plugins[index].0);
}

/// Checks everything, including what a plugin may leave for a game to satisfy.
#[track_caller]
pub(crate) const fn registry(model: &Model, host: &'static SystemList) {
    if let Some(error) = &model.error {
        model_error(error);
    }
    Checker { model, host, needs_matches: true, needs_extras: true }.system_list(host);
    UnboundField::refuse_unserved(model, host);
}

struct Checker<'a> {
    model: &'a Model,
    host: &'static SystemList,
    /// Whether a system that matches no type is an error.
    needs_matches: bool,
    /// Whether missing extra data, or a context for a schema that isn't listed, is an error.
    needs_extras: bool,
}

impl<'a> Checker<'a> {
    /// The checks that a derive can make. A game may yet supply what a plugin lacks, and a schema
    /// with no types of its own may be a plugin, so its systems needn't match yet.
    const fn for_derive(model: &'a Model, host: &'static SystemList) -> Self {
        let is_game = !model.host.is_plugin;
        Self {
            model,
            host,
            needs_matches: is_game && !model.host.tables.is_empty(),
            needs_extras: is_game,
        }
    }

    #[track_caller]
    const fn system_list(&self, system_list: &'static SystemList) {
        let (lists, len) = system_list.joined();
        count!(index in 0, len => {
            let SystemList { plugins, systems, .. } = lists[index];
            count!(plugin in 0, plugins.len() => { self.conditions(plugins[plugin].1) });
            count!(system in 0, systems.len() => { self.system(&systems[system]) });
        });
    }

    #[track_caller]
    const fn system(&self, Conditional(bound, conditions): &Conditional<BoundSystem>) {
        if self.model.error.is_some() {
            return;
        }
        let (name, accesses) = (bound.info.name, bound.info.parameters);
        if bound.mode.has_context || bound.mode.has_query || accesses.len() > MAX_ENTRIES {
            parameters(name, accesses);
            self.schemas_named(name, accesses);
        }
        if bound.mode.reads_any_field {
            provided(name, accesses);
        }
        // Skipped for plugins, because the game may list more systems for the type.
        if bound.mode.exhaustive != 0
            && self.needs_matches
            && let Some(unbound) = UnboundField::find(self.model, self.host, bound)
        {
            let mut message = system(name);
            unbound.describe(self.model, bound, &mut message);
            message.fail();
        }
        if let Some(ambiguity) = bound.plan.summary.ambiguity {
            ambiguous(&mut system(name), self.model, &Request::new(accesses), ambiguity).fail();
        }
        if let [watched, ..] = bound.info.watched
            && bound.plan.summary.has_parts
        {
            let mut message = system(name);
            message.text(" matches owned parts, but ").code(accesses[watched.entry].name);
            message.text(" is `#[changed]`, which only a row can be: add `_: Root`").fail();
        }
        let unmatched = bound.mode.per_match && bound.plan.tables.is_empty();
        if unmatched && self.needs_matches && !bound.info.optional {
            self.unmatched(name, &Request::new(accesses));
        }
        if let Some(queries) = bound.queries {
            self.queries(bound, queries);
        }
        if let Some(error) = bound.extras.error {
            self.extra(&mut system(name), accesses, error);
        }
        self.conditions(bound.condition.as_slice());
        self.conditions(bound.state_condition.as_slice());
        self.conditions(conditions);
    }

    #[track_caller]
    const fn queries(&self, BoundSystem { info, .. }: &BoundSystem, queries: &Queries) {
        count!(index in 0, info.parameters.len() => {
            let Some(bound) = &queries.of_parameter[index] else { continue };
            let (param, request) = (&info.parameters[index], &Request::new(bound.entries));
            let mut message = query(info.name, param);
            if !request.per_match {
                message.text(" has no entry: to visit every row, ask for `(AnyHandle, Root)`").fail();
            }
            if let Some(ambiguity) = bound.plan.summary.ambiguity {
                ambiguous(&mut message, self.model, request, ambiguity).fail();
            }
            if bound.plan.tables.is_empty() && self.needs_matches && !info.optional {
                self.nearest(&mut message, request);
                message.text(" (`#[system(optional)]` allows this)").fail();
            }
        });
        if let Some(clash) = &queries.clash {
            clash.describe(&mut system(info.name), self.model, info.parameters).fail();
        }
        count!(index in 0, info.parameters.len() => {
            if let Some(bound) = &queries.of_parameter[index]
                && let Some(nesting) = &bound.nesting
                && !info.parameters[index].avoids_iter_mut
            {
                nesting.describe(&mut query(info.name, &info.parameters[index]), self.model).fail();
            }
        });
    }

    #[track_caller]
    const fn conditions(&self, conditions: &[Condition]) {
        count!(index in 0, conditions.len() => {
            if let Condition { when, error: Some(error), .. } = conditions[index] {
                self.extra(ConstString::new().text("a `when` condition"), &[when.access], error);
            }
        });
    }

    /// Fails if a context or a lender names a schema that is neither the game nor a plugin of it.
    #[track_caller]
    const fn schemas_named(&self, name: &str, accesses: &[ParamAccess]) {
        count!(index in 0, accesses.len() => {
            let access = &accesses[index];
            if let Role::Context | Role::Lender(_) = access.role
                && access.key != self.model.host.ty.key
                && self.needs_extras
                && !SchemaList::of(self.model.host).contains(access.key)
            {
                let mut message = system(name);
                message.text(" names the schema ").type_name(access.ty).text(", which is neither ");
                message.type_name(self.model.host.ty).text(" nor one of its plugins").fail();
            }
        });
    }

    /// Fails with the reason why a system matches no type.
    #[track_caller]
    const fn unmatched(&self, name: &str, request: &Request) {
        self.missing_attribute(name, request.entries());
        let mut message = system(name);
        self.nearest(&mut message, request);
        let fix =
            if name.is_empty() { "const OPTIONAL: bool = true" } else { "#[system(optional)]" };
        message.text(" (").code(fix).text(" allows this)").fail();
    }

    /// Appends that no type matches, and what the nearest type lacks.
    const fn nearest(&self, message: &mut ConstString, request: &Request) {
        let mut nearest: Option<(&Shape, FailedEntries)> = None;
        count!(index in 0, self.model.shapes.len() => {
            let shape = &self.model.shapes[index];
            if shape.can_match() {
                let miss = FailedEntries::of(shape, request);
                if !matches!(nearest, Some((_, best)) if !miss.is_nearer_than(&best)) {
                    nearest = Some((shape, miss));
                }
            }
        });
        message.text(" matches no type in ").type_name(self.model.host.ty);
        if let Some((shape, miss)) = nearest {
            message.text(": the nearest is ").shape(shape).text(", which ");
            miss.describe(shape, request, message);
        }
    }

    /// Fails if a field entry's type exists only in the extra data, and so needs `#[extra]`, or
    /// nowhere, as is so for an event.
    #[track_caller]
    const fn missing_attribute(&self, name: &str, accesses: &[ParamAccess]) {
        count!(entry in 0, accesses.len() => {
            let (access, mut is_extra, mut is_field) = (&accesses[entry], false, false);
            count!(index in 0, self.model.shapes.len() => {
                let shape = &self.model.shapes[index];
                let has_it = shape.candidates(access.key) > 0;
                is_field |= has_it && shape.can_match();
                is_extra |= matches!(shape.kind, Kind::Extra) && (has_it || shape.ty.key == access.key);
            });
            if !matches!(access.role, Role::Field) || access.optional || is_field || name.is_empty() {
                continue;
            }
            let mut message = system(name);
            message.text(" matches no type in ").type_name(self.model.host.ty).text(": ");
            if is_extra {
                message.type_name(access.ty).text(" is extra data, so write `#[extra]` before its parameter").fail();
            } else if !access.writes && matches!(access.ty.kind, TypeKind::Derived) && self.model.table_with_key(access.key).is_none() {
                message.text("none has a ").type_name(access.ty).text(" field, so list a type that has, or for an event ");
                message.text("write `#[event]` before ").code(access.name).fail();
            }
        });
    }

    #[track_caller]
    const fn extra(&self, message: &mut ConstString, accesses: &[ParamAccess], error: ExtraError) {
        // In a plugin, the game's extra data may still provide the entry.
        if !self.needs_extras && !matches!(error, ExtraError::Overlap(..)) {
            return;
        }
        match error {
            ExtraError::Misnamed(entry) => {
                message.text(" asks for ").entry(&accesses[entry]);
                message.text(", but only another schema's extra data has that type, as ");
                candidates(message, &accesses[entry], self.model.extra_shapes(), true);
                message.text("; add a field for it to the schema's own `extra(..)` struct or, to share that field, ");
                message.text(if is_name(accesses[entry].name) {
                    "give the parameter and the field the same name"
                } else {
                    "ask for its whole struct or give it an `Alias`"
                });
            }
            ExtraError::Missing(entry) if is_stack_of_states(&accesses[entry]) => {
                message.text(" asks for ").type_name(accesses[entry].ty);
                message
                    .text(": list that enum in the `states(..)` of ")
                    .type_name(self.model.host.ty);
            }
            ExtraError::Missing(entry) => {
                message.text(" asks for ").type_name(accesses[entry].ty);
                message.text(", which the extra data of ").type_name(self.model.host.ty);
                message.text(" lacks: list the plugin that brings it, or make it a field of its `extra(..)` struct, or of one that is `compose`d there");
            }
            ExtraError::TooFew(entry) => {
                message.text(" asks for more ").type_name(accesses[entry].ty);
                message.text(" fields than the extra data has");
            }
            ExtraError::Ambiguous(entry) => {
                message.text(" is ambiguous in the extra data: ");
                could_bind(message, &accesses[entry], self.model.extra_shapes());
            }
            ExtraError::Overlap(whole, other) => {
                message.text(" takes all of ").type_name(accesses[whole].ty).text(" as ");
                message.code(accesses[whole].name).text(" and also ").code(accesses[other].name);
                message.text(", which overlaps it, and one of them is `&mut`");
            }
        }
        message.fail();
    }
}

const fn is_stack_of_states(access: &ParamAccess) -> bool {
    same_name(access.ty.name, "States") && !access.ty.arguments.is_empty()
}
