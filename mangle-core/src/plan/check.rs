//! Mistakes, each reported as one sentence.
//!
//! Plans only note what is wrong. The derives call these functions from constants that carry the
//! user's tokens, so `cargo check` shows each error in its place. `Registry::new` calls
//! [`registry`], which nothing unsound gets past.

use super::extra::ExtraFault;
use super::miss::Miss;
use super::planner::{Ambiguity, Summary};
use super::query::{MAX_ENTRIES, ParamAccess, Query, Role};
use crate::model::const_string::ConstString;
use crate::model::description::MAX_NESTING;
use crate::model::label::Label;
use crate::model::names::is_name;
use crate::model::shape::{Kind, MAX_FIELDS, Shape};
use crate::model::structure::Split;
use crate::run::exhaustive::Unreached;
use crate::run::record::{Condition, Gated, Record, SystemList};
use crate::schema::declaration::{Joined, Model, ModelFault, ModelFaultKind};

/// Checks that a system's parameters may stand together.
#[track_caller]
pub const fn parameters(name: &str, wants: &[ParamAccess]) {
    let (mut lender, mut entries) = (None, wants.len());
    count!(index in 0, wants.len() => {
        if let Role::Lender(lent) = wants[index].role {
            entries += lent.len();
            if lender.replace(index).is_some() {
                system(name).text(" takes more than one `World` or `Match`").fail();
            }
        }
    });
    if entries > MAX_ENTRIES {
        let mut sentence = system(name);
        sentence
            .text(" has more than ")
            .number(MAX_ENTRIES as i128)
            .text(" parameters and entries")
            .fail();
    }
    let Some(lender) = lender else { return };
    count!(index in 0, wants.len() => {
        if let Role::Field | Role::Owner | Role::Extra = wants[index].role {
            let mut sentence = system(name);
            sentence.text(" takes the reference ").code(wants[index].name).text(" beside ");
            sentence.code(wants[lender].name).text(", which lends the same data: ");
            sentence.text("reach it through a `Match` or the `World` instead").fail();
        }
    });
}

/// Checks that the field of this name can be composed, as a `T`.
#[track_caller]
pub const fn composed<T: Split>(name: &str, is_split: bool) {
    if !is_split {
        let mut sentence = ConstString::new();
        sentence
            .text("the field ")
            .code(name)
            .text(" can't be composed: its type must be a struct with fields ");
        sentence.text("that derives `Mangle` and is not a `leaf`").fail();
    } else if T::IMPLEMENTS_DROP {
        model_fault(&ModelFault {
            kind: ModelFaultKind::SplitsDrop,
            culprit: T::LABEL,
            table: None,
        });
    }
}

/// Checks the type that the schema itself lists at `index`.
#[track_caller]
pub const fn listed_type(model: &Model, index: usize) {
    if let Some(fault @ ModelFault { table: Some(table), .. }) = &model.fault
        && *table == model.tables.len() - model.host.tables.len() + index
    {
        model_fault(fault);
    }
}

/// Checks extra data and plugins' types.
#[track_caller]
pub const fn joined_types(model: &Model) {
    match &model.fault {
        Some(ModelFault { table: Some(table), .. })
            if *table >= model.tables.len() - model.host.tables.len() => {}
        Some(fault) => model_fault(fault),
        None => {}
    }
}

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
    if let Some(fault) = &model.fault {
        model_fault(fault);
    }
    Checker { model, host, needs_matches: true, needs_extras: true }.system_list(host);
}

/// Checks the signature of a look-up or a walk.
#[track_caller]
pub(crate) const fn signature(model: &Model, wants: &[ParamAccess], summary: &Summary) {
    assert!(wants.len() <= MAX_ENTRIES, "a signature may have at most 32 entries");
    if let Some(ambiguity) = summary.ambiguity {
        ambiguous(ConstString::new().text("a signature"), model, &Query::new(wants), ambiguity)
            .fail();
    }
}

/// Checks a type where no trait bound could.
#[track_caller]
pub(crate) const fn registered(model: &Model, label: &Label) {
    if model.table_with_key(label.key).is_none() {
        ConstString::new()
            .type_name(label)
            .text(" is not registered in ")
            .type_name(model.host.label)
            .text(": list it in `types(..)`")
            .fail();
    }
}

#[track_caller]
const fn model_fault(fault: &ModelFault) {
    let mut sentence = ConstString::new();
    sentence.type_name(fault.culprit);
    match fault.kind {
        ModelFaultKind::ListedTwice => {
            sentence.text(" is listed twice among this schema and its plugins")
        }
        ModelFaultKind::SplitsDrop => sentence.text(
            " implements `Drop`, so it can't be split into columns: \
             mark the type `#[mangle(leaf)]`, or own it as a field",
        ),
        ModelFaultKind::TooManyFields => sentence
            .text(" has more than ")
            .number(MAX_FIELDS as i128)
            .text(" fields after `compose`"),
        ModelFaultKind::TooDeep => {
            sentence.text(" is nested more than ").number(MAX_NESTING as i128);
            sentence.text(" generic types deep")
        }
        ModelFaultKind::NoDefault => {
            sentence.text(" is a plugin's extra data, so it must implement `Default`")
        }
    };
    sentence.fail()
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
    const fn system(&self, Gated(record, conditions): &Gated<Record>) {
        if self.model.fault.is_some() {
            return;
        }
        let (name, wants) = (record.info.name, record.info.parameters);
        if record.traits.acts || wants.len() > MAX_ENTRIES {
            parameters(name, wants);
            self.schemas_named(name, wants);
        }
        // A plugin's check leaves this to the game's, which may list more systems for the type.
        if record.traits.exhaustive != 0
            && self.needs_matches
            && let Some(unreached) = Unreached::find(self.model, self.host, record)
        {
            let mut sentence = system(name);
            unreached.describe(self.model, record, &mut sentence);
            sentence.fail();
        }
        if let Some(ambiguity) = record.plan.summary.ambiguity {
            ambiguous(&mut system(name), self.model, &Query::new(wants), ambiguity).fail();
        }
        if let [watched, ..] = record.info.watched
            && record.plan.summary.has_parts
        {
            let mut sentence = system(name);
            sentence.text(" matches owned parts, but ").code(wants[watched.entry].name);
            sentence.text(" is `#[changed]`, which only a row can be: add `_: Root`").fail();
        }
        let unmatched = record.traits.per_match && record.plan.tables.is_empty();
        if unmatched && self.needs_matches && !record.info.optional {
            self.unmatched(name, &Query::new(wants));
        }
        if let Some(fault) = record.extras.fault {
            self.extra(&mut system(name), wants, fault);
        }
        self.conditions(record.condition.as_slice());
        self.conditions(conditions);
    }

    #[track_caller]
    const fn conditions(&self, conditions: &[Condition]) {
        count!(index in 0, conditions.len() => {
            if let Condition { when, fault: Some(fault), .. } = conditions[index] {
                self.extra(ConstString::new().text("a `when` condition"), &[when.want], fault);
            }
        });
    }

    #[track_caller]
    const fn schemas_named(&self, name: &str, wants: &[ParamAccess]) {
        count!(index in 0, wants.len() => {
            let want = &wants[index];
            if let Role::Context | Role::Lender(_) = want.role
                && want.key != self.model.host.label.key
                && self.needs_extras
                && !Joined::of(self.model.host).contains(want.key)
            {
                let mut sentence = system(name);
                sentence.text(" names the schema ").type_name(want.label).text(", which is neither ");
                sentence.type_name(self.model.host.label).text(" nor one of its plugins").fail();
            }
        });
    }

    #[track_caller]
    const fn unmatched(&self, name: &str, query: &Query) {
        self.forgets_extra(name, query.entries());
        let mut nearest: Option<(&Shape, Miss)> = None;
        count!(index in 0, self.model.shapes.len() => {
            let shape = &self.model.shapes[index];
            if shape.can_match() {
                let miss = Miss::of(shape, query);
                if !matches!(nearest, Some((_, best)) if !miss.is_nearer_than(&best)) {
                    nearest = Some((shape, miss));
                }
            }
        });
        let mut sentence = system(name);
        sentence.text(" matches no type in ").type_name(self.model.host.label);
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
                is_extra |= matches!(shape.kind, Kind::Extra) && (has_it || shape.label.key == want.key);
            });
            if matches!(want.role, Role::Field) && !want.optional && is_extra && !is_field && !name.is_empty() {
                let mut sentence = system(name);
                sentence.text(" matches no type in ").type_name(self.model.host.label).text(": ");
                sentence.type_name(want.label).text(" is extra data, so write `#[extra]` before its parameter").fail();
            }
        });
    }

    #[track_caller]
    const fn extra(&self, sentence: &mut ConstString, wants: &[ParamAccess], fault: ExtraFault) {
        // The game's data may still have a field with the entry's name.
        if !self.needs_extras && !matches!(fault, ExtraFault::Overlap { .. }) {
            return;
        }
        match fault {
            ExtraFault::Misnamed { entry } => {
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
            ExtraFault::Missing { entry } => {
                sentence
                    .text(" asks for ")
                    .type_name(wants[entry].label)
                    .text(", which the extra data of ");
                sentence
                    .type_name(self.model.host.label)
                    .text(" lacks: list the plugin that brings it, or make it a field of its `extra(..)` struct, or of one that is `compose`d there");
            }
            ExtraFault::TooFew { entry } => {
                sentence
                    .text(" asks for more ")
                    .type_name(wants[entry].label)
                    .text(" fields than the extra data has");
            }
            ExtraFault::Ambiguous { entry } => {
                sentence.text(" is ambiguous in the extra data: ");
                could_bind(sentence, &wants[entry], self.model.extra_shapes());
            }
            ExtraFault::Overlap { whole, other } => {
                sentence.text(" takes all of ").type_name(wants[whole].label).text(" as ");
                sentence.code(wants[whole].name).text(" and also ").code(wants[other].name);
                sentence.text(", which overlaps it, and one of them is `&mut`");
            }
        }
        sentence.fail();
    }
}

const fn system(name: &str) -> ConstString {
    let mut sentence = ConstString::new();
    if name.is_empty() {
        sentence.text("a hand-written system");
    } else {
        sentence.text("system ").code(name);
    }
    sentence
}

const fn ambiguous<'a>(
    sentence: &'a mut ConstString,
    model: &Model,
    query: &Query,
    Ambiguity { shape, entry }: Ambiguity,
) -> &'a mut ConstString {
    let shape = &model.shapes[shape];
    sentence.text(" is ambiguous on ").shape(shape).text(": ");
    could_bind(sentence, &query.entries()[entry], std::slice::from_ref(shape));
    sentence
}

const fn could_bind(sentence: &mut ConstString, want: &ParamAccess, shapes: &[Shape]) {
    sentence.entry(want).text(" could bind ");
    candidates(sentence, want, shapes, shapes.len() > 1);
    sentence.text(match want.role {
        _ if is_name(want.name) => {
            "; rename the parameter or a field so that exactly one field has the parameter's name"
        }
        Role::Extra if want.name.is_empty() => "; ask for the whole struct",
        _ => "; name the parameter like one field (in place of a tuple, derive `Signature`)",
    });
    sentence.text(", or give each field that isn't meant an `Alias`");
}

/// Lists the fields and the whole extra structs that have an entry's type.
const fn candidates(
    sentence: &mut ConstString,
    want: &ParamAccess,
    shapes: &[Shape],
    with_owner: bool,
) {
    let mut separator = "`";
    count!(index in 0, shapes.len() => {
        let shape = &shapes[index];
        if matches!(shape.kind, Kind::Extra) && shape.label.key == want.key {
            sentence.text(separator).label(shape.label).text("` itself");
            separator = " or `";
        }
        count!(field in 0, shape.fields.len() => {
            if shape.fields[field].offers(want.key) {
                sentence.text(separator);
                if with_owner {
                    sentence.label(shape.label).text(".");
                }
                sentence.field(&shape.fields[field]).text("`");
                separator = " or `";
            }
        });
    });
}
