//! How a system and a structure fit together, or fail to.

use std::fmt;

use crate::model::const_string::ConstString;
use crate::model::shape::{Field, Shape};
use crate::plan::miss::Miss;
use crate::plan::query::{ParamAccess, Role};

/// How one system fits one structure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchReport {
    /// The structure's type.
    pub shape: &'static Shape,
    /// What the parameters get. It is empty unless the type matches.
    pub bindings: Vec<Binding>,
    /// One for each parameter that fails, so the fewer, the nearer the miss.
    pub mismatches: Vec<Mismatch>,
}

impl MatchReport {
    /// Whether nothing fails.
    pub fn matches(&self) -> bool {
        self.mismatches.is_empty()
    }
}

/// What one parameter gets. It is displayed as `velocity = speed`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// The parameter's name or, if it has none, its type.
    pub parameter: String,
    /// Where it looks.
    pub source: Source,
    /// The structure that it finds there.
    pub shape: &'static Shape,
    /// There is none for a whole struct of extra data, for an optional parameter that gets `None`,
    /// and for a `Without` that several fields bear on.
    pub field: Option<&'static Field>,
    /// Whether the field is an `Option` that stands in for the type asked for.
    pub is_stand_in: bool,
    /// Whether the parameter is a `&mut`.
    pub writes: bool,
}

/// Where a parameter looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// In the match.
    Match,
    /// In the match, for a field that must be `None`.
    Absence,
    /// In an owner of the match.
    Owner,
    /// In the extra data.
    Extra,
}

impl Binding {
    pub(super) fn new(
        want: &ParamAccess,
        shape: &'static Shape,
        field: u8,
        is_stand_in: bool,
    ) -> Self {
        let source = match want.role {
            Role::Without => Source::Absence,
            Role::Owner => Source::Owner,
            Role::Extra => Source::Extra,
            _ => Source::Match,
        };
        let parameter = match (want.name, source) {
            ("" | "_", _) | (_, Source::Absence) => want.label.to_string(),
            (name, _) => name.to_owned(),
        };
        let field = shape.fields.get(usize::from(field));
        Self { parameter, source, shape, field, is_stand_in, writes: want.writes }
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

/// One reason why a structure doesn't match. It is displayed as "has no `Velocity` field".
#[derive(Clone, Copy)]
pub struct Mismatch {
    pub(super) cause: MismatchKind,
    pub(super) want: &'static ParamAccess,
    pub(super) shape: &'static Shape,
    pub(super) field: Option<&'static Field>,
}

/// The kinds of [`Mismatch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MismatchKind {
    /// It has no field of the type, or too few.
    Lacks,
    /// It has a field that a `Without` rules out.
    Has,
    /// The system asks for `Root`.
    IsPart,
    /// The system asks for `Part`.
    IsRow,
    /// None of its owners has a field of the type.
    NoOwner,
    /// An `Option` that stands in for a required field is `None` at present.
    IsNone,
    /// An `Option` that a `Without` bears on is `Some` at present.
    IsSome,
}

impl Mismatch {
    pub(super) fn of_type(want: &'static ParamAccess, shape: &'static Shape) -> Self {
        let cause = match want.role {
            Role::Without => MismatchKind::Has,
            Role::Root => MismatchKind::IsPart,
            Role::Part => MismatchKind::IsRow,
            Role::Owner => MismatchKind::NoOwner,
            _ => MismatchKind::Lacks,
        };
        Self { cause, want, shape, field: None }
    }

    /// What is wrong.
    pub fn kind(&self) -> MismatchKind {
        self.cause
    }

    /// The type that the parameter names, unless that is `Root` or `Part`.
    pub fn wanted_type(&self) -> Option<String> {
        (!matches!(self.cause, MismatchKind::IsPart | MismatchKind::IsRow))
            .then(|| self.want.label.to_string())
    }

    /// The `Option` that decides, if a change of value would mend this.
    pub fn field(&self) -> Option<&'static Field> {
        self.field
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(field) = self.field {
            let state = if self.cause == MismatchKind::IsNone { "None" } else { "Some" };
            return write!(out, "has `{state}` in `{}`", field.name);
        }
        let mut reason = ConstString::new();
        Miss::describe_entry(self.shape, self.want, &mut reason);
        out.write_str(reason.as_str())
    }
}

impl fmt::Debug for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}: {self}", self.cause)
    }
}
