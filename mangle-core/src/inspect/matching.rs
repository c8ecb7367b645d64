//! Reports which fields of a structure a system binds, or why the system doesn't match.

use std::fmt;

use crate::model::const_string::ConstString;
use crate::model::shape::{Field, Shape};
use crate::plan::mismatch::FailedEntries;
use crate::plan::query::{ParamAccess, Role};

/// Whether one system matches one structure, and with which fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchReport {
    /// The structure's type.
    pub shape: &'static Shape,
    /// The field bound to each parameter. Empty unless the type matches.
    pub bindings: Vec<Binding>,
    /// One for each parameter that can't be satisfied, so a short list means a near miss.
    pub mismatches: Vec<Mismatch>,
}

impl MatchReport {
    /// Whether there are no mismatches.
    pub fn matches(&self) -> bool {
        self.mismatches.is_empty()
    }
}

/// The field bound to one parameter. Displayed as `velocity = speed`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// The parameter's name or, if it has none, its type.
    pub parameter: String,
    /// Where the parameter's value comes from.
    pub source: Source,
    /// The type of the match, owner or extra data that holds the field.
    pub shape: &'static Shape,
    /// `None` for a whole struct of extra data, for an optional parameter that gets `None`, and for
    /// a `Without<T>` where the structure has several `Option<T>` fields.
    pub field: Option<&'static Field>,
    /// Whether the parameter asks for `T` and the field is an `Option<T>`.
    pub is_stand_in: bool,
    /// Whether the parameter is a `&mut`.
    pub writes: bool,
}

/// Where a parameter's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// A field of the match.
    Match,
    /// A field of the match that must be `None`, for a `Without`.
    Absence,
    /// A field of an owner of the match.
    Owner,
    /// The extra data.
    Extra,
}

impl Binding {
    pub(super) fn new(
        param: &ParamAccess,
        shape: &'static Shape,
        field: u8,
        in_option: bool,
    ) -> Self {
        let source = match param.role {
            Role::Without => Source::Absence,
            Role::Owner => Source::Owner,
            Role::Extra => Source::Extra,
            _ => Source::Match,
        };
        let parameter = match (param.name, source) {
            ("" | "_", _) | (_, Source::Absence) => param.ty.to_string(),
            (name, _) => name.to_owned(),
        };
        let field = shape.fields.get(usize::from(field));
        Self { parameter, source, shape, field, is_stand_in: in_option, writes: param.writes }
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { parameter, shape, .. } = self;
        let name = self.field.map(|field| {
            let is_shared = shape.fields.iter().filter(|it| it.name == field.name).count() > 1;
            match field.composed_in {
                outer if is_shared && !outer.is_empty() => format!("{outer}.{}", field.name),
                _ => field.name.to_owned(),
            }
        });
        match (self.source, name) {
            (Source::Extra, None) => write!(out, "{parameter} = {shape}"),
            (Source::Extra, Some(field)) => write!(out, "{parameter} = {shape}.{field}"),
            (Source::Absence, None) => write!(out, "while every Option<{parameter}> is None"),
            (Source::Absence, Some(field)) => write!(out, "while {field} is None"),
            (_, None) => write!(out, "{parameter} = None"),
            (_, Some(field)) if self.is_stand_in => write!(out, "{parameter} = {field} when Some"),
            (_, Some(field)) => write!(out, "{parameter} = {field}"),
        }
    }
}

/// One reason why a structure doesn't match. Displayed as "has no `Velocity` field".
#[derive(Clone, Copy)]
pub struct Mismatch {
    pub(super) kind: MismatchKind,
    pub(super) param: &'static ParamAccess,
    pub(super) shape: &'static Shape,
    pub(super) field: Option<&'static Field>,
}

/// The kinds of [`Mismatch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MismatchKind {
    /// The structure has no field of the requested type, or too few.
    Lacks,
    /// The structure has a field that a `Without` rules out.
    Has,
    /// The system asks for `Root`, and the structure is a part.
    IsPart,
    /// The system asks for `Part`, and the structure is a row.
    IsRow,
    /// No owner of the structure has a field of the requested type.
    NoOwner,
    /// The system requires `T`, and the `Option<T>` field is currently `None`.
    IsNone,
    /// The system asks for `Without<T>`, and an `Option<T>` field is currently `Some`.
    IsSome,
}

impl Mismatch {
    pub(super) fn of_type(param: &'static ParamAccess, shape: &'static Shape) -> Self {
        let kind = match param.role {
            Role::Without => MismatchKind::Has,
            Role::Root => MismatchKind::IsPart,
            Role::Part => MismatchKind::IsRow,
            Role::Owner => MismatchKind::NoOwner,
            _ => MismatchKind::Lacks,
        };
        Self { kind, param, shape, field: None }
    }

    /// The kind of mismatch.
    pub fn kind(&self) -> MismatchKind {
        self.kind
    }

    /// The type that the parameter names, unless that is `Root` or `Part`.
    pub fn wanted_type(&self) -> Option<String> {
        (!matches!(self.kind, MismatchKind::IsPart | MismatchKind::IsRow))
            .then(|| self.param.ty.to_string())
    }

    /// The `Option` field at fault, for [`MismatchKind::IsNone`] and [`MismatchKind::IsSome`].
    pub fn field(&self) -> Option<&'static Field> {
        self.field
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(field) = self.field {
            let state = if self.kind == MismatchKind::IsNone { "None" } else { "Some" };
            return write!(out, "has `{state}` in `{}`", field.name);
        }
        let mut reason = ConstString::new();
        FailedEntries::describe_entry(self.shape, self.param, &mut reason);
        out.write_str(reason.as_str())
    }
}

impl fmt::Debug for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}: {self}", self.kind)
    }
}
