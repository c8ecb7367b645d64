//! The compile errors for types, parameters and signatures.
//!
//! Planning only records errors. The derives call these functions from constants that have the
//! user's spans, so `cargo check` points at the mistake. `run/check.rs` checks whole systems.

use super::planner::{Ambiguity, Summary};
use super::query::{MAX_ENTRIES, ParamAccess, Request, Role};
use crate::model::const_string::ConstString;
use crate::model::description::MAX_NESTING;
use crate::model::names::is_name;
use crate::model::shape::{Kind, MAX_FIELDS, Shape};
use crate::model::structure::Split;
use crate::model::type_info::TypeInfo;
use crate::schema::declaration::{Model, ModelError, ModelErrorKind};

/// Checks that a system's parameters are compatible with each other.
#[track_caller]
pub const fn parameters(name: &str, params: &[ParamAccess]) {
    let (mut lender, mut entries) = (None, params.len());
    count!(index in 0, params.len() => {
        if let Role::Query(asked) = params[index].role && asked.len() > MAX_ENTRIES {
            query(name, &params[index]).text(" has more than ").number(MAX_ENTRIES as i128).text(" entries").fail();
        }
        if let Role::Lender(lent) = params[index].role {
            entries += lent.len();
            if lender.replace(index).is_some() {
                system(name).text(" takes more than one `World` or `Match`").fail();
            }
        }
    });
    if entries > MAX_ENTRIES {
        let mut message = system(name);
        message.text(" has more than ").number(MAX_ENTRIES as i128);
        message.text(" parameters and entries").fail();
    }
    let Some(lender) = lender else { return };
    count!(index in 0, params.len() => {
        if let Role::Field | Role::Owner | Role::Extra = params[index].role {
            let mut message = system(name);
            message.text(" takes the reference ").code(params[index].name).text(" beside ");
            message.code(params[lender].name).text(", which lends the same data: ");
            message.text("reach it through a `Match` or the `World` instead").fail();
        }
        if let Role::Query(_) = params[index].role {
            let mut message = system(name);
            message.text(" takes the query ").code(params[index].name).text(" beside ");
            message.code(params[lender].name).text(", which lends the same data: ");
            message.text("take fields, queries and a `Context` instead, or use only the lender").fail();
        }
    });
}

/// Checks that a system that has a `Provided` can't write what that parameter reads.
#[track_caller]
pub(crate) const fn provided(name: &str, params: &[ParamAccess]) {
    count!(index in 0, params.len() => {
        if let (Role::Field, true) | (Role::Lender(_), _) = (params[index].role, params[index].writes) {
            let mut message = system(name);
            message.text(" may write fields through ").code(params[index].name);
            message.text(", beside a `Provided`, which may read any of them").fail();
        }
    });
}

/// Checks that a name in `systems(..)` has the type that `#[system]` declares.
#[track_caller]
pub const fn is_declared(name: &str, is_undeclared: bool) {
    if is_undeclared {
        ConstString::new()
            .code(name)
            .text(" is not a system: write `#[system]` above the function")
            .fail();
    }
}

/// As [`is_declared`], for a system of another module, which may also be private.
#[track_caller]
pub const fn is_visible(name: &str, is_undeclared: bool) {
    if is_undeclared {
        ConstString::new()
            .code(name)
            .text(" is not a system that the schema can see: it needs `#[system]` and `pub`")
            .fail();
    }
}

/// Checks that the field `name`, of type `T`, can be composed.
#[track_caller]
pub const fn composed<T: Split>(name: &str, is_split: bool) {
    if !is_split {
        let mut message = ConstString::new();
        message.text("the field ").code(name);
        message.text(" can't be composed: its type must be a struct with fields ");
        message.text("that derives `Mangle` and is not a `leaf`").fail();
    } else if T::IMPLEMENTS_DROP {
        let kind = ModelErrorKind::SplitsDrop;
        model_error(&ModelError { kind, ty: T::TYPE_INFO, table: None });
    }
}

/// Reports the model's error if it is in the type at `index` in the schema's own `types(..)`.
#[track_caller]
pub const fn listed_type(model: &Model, index: usize) {
    if let Some(error @ ModelError { table: Some(table), .. }) = &model.error
        && *table == model.tables.len() - model.host.tables.len() + index
    {
        model_error(error);
    }
}

/// Reports the model's error if it is in extra data or in a plugin's type.
#[track_caller]
pub const fn joined_types(model: &Model) {
    match &model.error {
        Some(ModelError { table: Some(table), .. })
            if *table >= model.tables.len() - model.host.tables.len() => {}
        Some(error) => model_error(error),
        None => {}
    }
}

/// Checks the signature of a look-up or an iteration.
#[track_caller]
pub(crate) const fn signature(model: &Model, params: &[ParamAccess], summary: &Summary) {
    assert!(params.len() <= MAX_ENTRIES, "a signature may have at most 32 entries");
    if let Some(ambiguity) = summary.ambiguity {
        ambiguous(ConstString::new().text("a signature"), model, &Request::new(params), ambiguity)
            .fail();
    }
}

/// Checks that a type is registered, for callers that can't require a `Stores` bound.
#[track_caller]
pub(crate) const fn registered(model: &Model, ty: &TypeInfo) {
    if model.table_with_key(ty.key).is_none() {
        let mut message = ConstString::new();
        message.type_name(ty).text(" is not registered in ").type_name(model.host.ty);
        message.text(": list it in `types(..)`").fail();
    }
}

#[track_caller]
pub(crate) const fn model_error(error: &ModelError) {
    let mut message = ConstString::new();
    message.type_name(error.ty);
    match error.kind {
        ModelErrorKind::ListedTwice => {
            message.text(" is listed twice among this schema and its plugins")
        }
        ModelErrorKind::SplitsDrop => message.text(
            " implements `Drop`, so it can't be split into columns: \
             mark the type `#[mangle(leaf)]`, or own it as a field",
        ),
        ModelErrorKind::TooManyFields => message
            .text(" has more than ")
            .number(MAX_FIELDS as i128)
            .text(" fields after `compose`"),
        ModelErrorKind::TooDeep => {
            message.text(" is nested more than ").number(MAX_NESTING as i128);
            message.text(" generic types deep")
        }
        ModelErrorKind::NoDefault => {
            message.text(" is a plugin's extra data, so it must implement `Default`")
        }
        ModelErrorKind::LaterWithoutDefault => {
            message.text(" isn't the first struct in `extra(..)`, so it must implement `Default`")
        }
    };
    message.fail()
}

/// Starts a message about a system.
pub(crate) const fn system(name: &str) -> ConstString {
    let mut message = ConstString::new();
    if name.is_empty() {
        message.text("a hand-written system");
    } else {
        message.text("system ").code(name);
    }
    message
}

/// Starts a message about a system's query.
pub(crate) const fn query(name: &str, param: &ParamAccess) -> ConstString {
    let mut message = ConstString::new();
    message.text("the query ").code(param.name).text(" of system ").code(name);
    message
}

pub(crate) const fn ambiguous<'a>(
    message: &'a mut ConstString,
    model: &Model,
    request: &Request,
    Ambiguity { shape, entry }: Ambiguity,
) -> &'a mut ConstString {
    let shape = &model.shapes[shape];
    message.text(" is ambiguous on ").shape(shape).text(": ");
    could_bind(message, &request.entries()[entry], std::slice::from_ref(shape));
    message
}

/// Appends the fields that an ambiguous entry could bind, and how to choose one.
pub(crate) const fn could_bind(message: &mut ConstString, param: &ParamAccess, shapes: &[Shape]) {
    message.entry(param).text(" could bind ");
    candidates(message, param, shapes, shapes.len() > 1);
    message.text(match param.role {
        _ if is_name(param.name) => {
            "; rename the parameter or a field so that exactly one field has the parameter's name"
        }
        Role::Extra if param.name.is_empty() => "; ask for the whole struct",
        _ => "; name the parameter like one field (in place of a tuple, derive `Signature`)",
    });
    message.text(", or give each field that isn't meant an `Alias`");
}

/// Appends the fields, and the whole structs of extra data, that have an entry's type.
pub(crate) const fn candidates(
    message: &mut ConstString,
    param: &ParamAccess,
    shapes: &[Shape],
    with_owner: bool,
) {
    let mut separator = "`";
    count!(index in 0, shapes.len() => {
        let shape = &shapes[index];
        if matches!(shape.kind, Kind::Extra) && shape.ty.key == param.key {
            message.text(separator).write_type(shape.ty).text("` itself");
            separator = " or `";
        }
        count!(field in 0, shape.fields.len() => {
            if shape.fields[field].offers(param.key) {
                message.text(separator);
                if with_owner {
                    message.write_type(shape.ty).text(".");
                }
                message.field(&shape.fields[field]).text("`");
                separator = " or `";
            }
        });
    });
}

impl ConstString {
    /// Appends an entry as `name: Type` or `Type`, in backticks.
    pub(crate) const fn entry(&mut self, param: &ParamAccess) -> &mut Self {
        self.text("`");
        if !param.name.is_empty() {
            self.text(param.name).text(": ");
        }
        self.write_type(param.ty).text("`")
    }
}
