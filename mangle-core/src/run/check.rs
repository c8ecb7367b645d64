//! The compile errors for systems that can't run in a schema.
//!
//! The derives call these functions from constants that carry the user's tokens. `Registry::new`
//! calls [`registry`], which nothing unsound gets past.

use super::bound_system::{BoundSystem, Condition, Conditional, SystemList};
use super::exhaustive::Unreached;
use crate::model::const_string::ConstString;
use crate::model::names::is_name;
use crate::model::shape::{Kind, Shape};
use crate::plan::check::{ambiguous, candidates, could_bind, model_error, parameters, system};
use crate::plan::extra::ExtraError;
use crate::plan::mismatch::FailedEntries;
use crate::plan::query::{MAX_ENTRIES, ParamAccess, Query, Role};
use crate::schema::declaration::{Model, SchemaList};

/// Checks the system that the schema itself lists at `index`.
#[track_caller]
pub const fn listed_system(model: &Model, host: &'static SystemList, index: usize) {
    Checker::of_derive(model, host).system(&host.systems[index]);
}

/// Checks the systems of the plugin that the schema lists at `index`.
#[track_caller]
pub const fn listed_plugin(model: &Model, host: &'static SystemList, index: usize) {
    let checker = Checker::of_derive(model, host);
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
}

struct Checker<'a> {
    model: &'a Model,
    host: &'static SystemList,
    needs_matches: bool,
    needs_extras: bool,
}

impl<'a> Checker<'a> {
    /// A schema with no types of its own can only be meant as a plugin.
    const fn of_derive(model: &'a Model, host: &'static SystemList) -> Self {
        let whole = !model.host.is_plugin;
        Self {
            model,
            host,
            needs_matches: whole && !model.host.tables.is_empty(),
            needs_extras: whole,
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
        let (name, wants) = (bound.info.name, bound.info.parameters);
        if bound.mode.has_context || wants.len() > MAX_ENTRIES {
            parameters(name, wants);
            self.schemas_named(name, wants);
        }
        // A plugin's check leaves this to the game's, which may list more systems for the type.
        if bound.mode.exhaustive != 0
            && self.needs_matches
            && let Some(unreached) = Unreached::find(self.model, self.host, bound)
        {
            let mut sentence = system(name);
            unreached.describe(self.model, bound, &mut sentence);
            sentence.fail();
        }
        if let Some(ambiguity) = bound.plan.summary.ambiguity {
            ambiguous(&mut system(name), self.model, &Query::new(wants), ambiguity).fail();
        }
        if let [watched, ..] = bound.info.watched
            && bound.plan.summary.has_parts
        {
            let mut sentence = system(name);
            sentence.text(" matches owned parts, but ").code(wants[watched.entry].name);
            sentence.text(" is `#[changed]`, which only a row can be: add `_: Root`").fail();
        }
        let unmatched = bound.mode.per_match && bound.plan.tables.is_empty();
        if unmatched && self.needs_matches && !bound.info.optional {
            self.unmatched(name, &Query::new(wants));
        }
        if let Some(error) = bound.extras.error {
            self.extra(&mut system(name), wants, error);
        }
        self.conditions(bound.condition.as_slice());
        self.conditions(conditions);
    }

    #[track_caller]
    const fn conditions(&self, conditions: &[Condition]) {
        count!(index in 0, conditions.len() => {
            if let Condition { when, error: Some(error), .. } = conditions[index] {
                self.extra(ConstString::new().text("a `when` condition"), &[when.want], error);
            }
        });
    }

    #[track_caller]
    const fn schemas_named(&self, name: &str, wants: &[ParamAccess]) {
        count!(index in 0, wants.len() => {
            let want = &wants[index];
            if let Role::Context | Role::Lender(_) = want.role
                && want.key != self.model.host.ty.key
                && self.needs_extras
                && !SchemaList::of(self.model.host).contains(want.key)
            {
                let mut sentence = system(name);
                sentence.text(" names the schema ").type_name(want.ty).text(", which is neither ");
                sentence.type_name(self.model.host.ty).text(" nor one of its plugins").fail();
            }
        });
    }

    #[track_caller]
    const fn unmatched(&self, name: &str, query: &Query) {
        self.forgets_extra(name, query.entries());
        let mut nearest: Option<(&Shape, FailedEntries)> = None;
        count!(index in 0, self.model.shapes.len() => {
            let shape = &self.model.shapes[index];
            if shape.can_match() {
                let miss = FailedEntries::of(shape, query);
                if !matches!(nearest, Some((_, best)) if !miss.is_nearer_than(&best)) {
                    nearest = Some((shape, miss));
                }
            }
        });
        let mut sentence = system(name);
        sentence.text(" matches no type in ").type_name(self.model.host.ty);
        if let Some((shape, miss)) = nearest {
            sentence.text(": the nearest is ").shape(shape).text(", which ");
            miss.describe(shape, query, &mut sentence);
        }
        let remedy =
            if name.is_empty() { "const OPTIONAL: bool = true" } else { "#[system(optional)]" };
        sentence.text(" (").code(remedy).text(" allows this)").fail();
    }

    /// Fails for a field entry that only the extra data has.
    #[track_caller]
    const fn forgets_extra(&self, name: &str, wants: &[ParamAccess]) {
        count!(entry in 0, wants.len() => {
            let (want, mut is_extra, mut is_field) = (&wants[entry], false, false);
            count!(index in 0, self.model.shapes.len() => {
                let shape = &self.model.shapes[index];
                let has_it = shape.candidates(want.key) > 0;
                is_field |= has_it && shape.can_match();
                is_extra |= matches!(shape.kind, Kind::Extra) && (has_it || shape.ty.key == want.key);
            });
            if matches!(want.role, Role::Field) && !want.optional && is_extra && !is_field && !name.is_empty() {
                let mut sentence = system(name);
                sentence.text(" matches no type in ").type_name(self.model.host.ty).text(": ");
                sentence.type_name(want.ty).text(" is extra data, so write `#[extra]` before its parameter").fail();
            }
        });
    }

    #[track_caller]
    const fn extra(&self, sentence: &mut ConstString, wants: &[ParamAccess], error: ExtraError) {
        // The game's data may still have a field with the entry's name.
        if !self.needs_extras && !matches!(error, ExtraError::Overlap(..)) {
            return;
        }
        match error {
            ExtraError::Misnamed(entry) => {
                sentence.text(" asks for ").entry(&wants[entry]);
                sentence.text(", but only another schema's extra data has that type, as ");
                candidates(sentence, &wants[entry], self.model.extra_shapes(), true);
                sentence.text("; add a field for it to the schema's own `extra(..)` struct or, to share that field, ");
                sentence.text(if is_name(wants[entry].name) {
                    "give the parameter and the field the same name"
                } else {
                    "ask for its whole struct or give it an `Alias`"
                });
            }
            ExtraError::Missing(entry) => {
                sentence
                    .text(" asks for ")
                    .type_name(wants[entry].ty)
                    .text(", which the extra data of ");
                sentence
                    .type_name(self.model.host.ty)
                    .text(" lacks: list the plugin that brings it, or make it a field of its `extra(..)` struct, or of one that is `compose`d there");
            }
            ExtraError::TooFew(entry) => {
                sentence
                    .text(" asks for more ")
                    .type_name(wants[entry].ty)
                    .text(" fields than the extra data has");
            }
            ExtraError::Ambiguous(entry) => {
                sentence.text(" is ambiguous in the extra data: ");
                could_bind(sentence, &wants[entry], self.model.extra_shapes());
            }
            ExtraError::Overlap(whole, other) => {
                sentence.text(" takes all of ").type_name(wants[whole].ty).text(" as ");
                sentence.code(wants[whole].name).text(" and also ").code(wants[other].name);
                sentence.text(", which overlaps it, and one of them is `&mut`");
            }
        }
        sentence.fail();
    }
}
