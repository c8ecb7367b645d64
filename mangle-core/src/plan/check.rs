//! Mistakes, each reported as one sentence.
//!
//! Plans only note what is wrong. The derives call these functions from constants that carry the
//! user's tokens, so `cargo check` shows each error in its place. `run/check.rs` checks whole systems.

use super::planner::{Ambiguity, Summary};
use super::query::{MAX_ENTRIES, ParamAccess, Query, Role};
use crate::model::const_string::ConstString;
use crate::model::description::MAX_NESTING;
use crate::model::names::is_name;
use crate::model::shape::{Kind, MAX_FIELDS, Shape};
use crate::model::structure::Split;
use crate::model::type_info::Label;
use crate::schema::declaration::{Model, ModelFault, ModelFaultKind};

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
pub(crate) const fn model_fault(fault: &ModelFault) {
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

pub(crate) const fn system(name: &str) -> ConstString {
    let mut sentence = ConstString::new();
    if name.is_empty() {
        sentence.text("a hand-written system");
    } else {
        sentence.text("system ").code(name);
    }
    sentence
}

pub(crate) const fn ambiguous<'a>(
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

pub(crate) const fn could_bind(sentence: &mut ConstString, want: &ParamAccess, shapes: &[Shape]) {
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
pub(crate) const fn candidates(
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

impl ConstString {
    /// An entry's name, if it has one, and its type, in backticks.
    pub(crate) const fn entry(&mut self, want: &ParamAccess) -> &mut Self {
        self.text("`");
        if !want.name.is_empty() {
            self.text(want.name).text(": ");
        }
        self.label(want.label).text("`")
    }
}
