//! The way from a value to one inside it.

use std::borrow::Cow;
use std::fmt;

use super::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step<'a> {
    Field(Cow<'a, str>),
    Variant(Cow<'a, str>),
    Item(usize),
    Some,
    /// The key of a map's entry at this index.
    Key(usize),
    /// The value of the entry at this index, which has this key.
    Entry(usize, Cow<'a, Value>),
}

impl<'a> Step<'a> {
    pub(crate) fn field(name: &'a str) -> Self {
        Self::Field(name.into())
    }

    pub(crate) fn to_static(&self) -> Step<'static> {
        match self {
            Self::Field(name) => Step::Field(name.to_string().into()),
            Self::Variant(name) => Step::Variant(name.to_string().into()),
            Self::Item(index) => Step::Item(*index),
            Self::Some => Step::Some,
            Self::Key(index) => Step::Key(*index),
            Self::Entry(index, key) => Step::Entry(*index, Cow::Owned(Value::clone(key))),
        }
    }

    /// Takes the same step in another value of the same type.
    pub(crate) fn take<'v>(&self, value: &'v Value) -> Option<&'v Value> {
        match (self, value) {
            (Self::Field(name), _) => value.get(name),
            (Self::Variant(wanted), Value::Variant(name, inner)) if wanted == name => {
                inner.as_deref()
            }
            (Self::Item(index), Value::List(items)) => items.get(*index),
            (Self::Some, Value::Option(inner)) => inner.as_deref(),
            _ => None,
        }
    }
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(name) | Self::Variant(name) => write!(formatter, ".{name}"),
            Self::Item(index) => write!(formatter, "[{index}]"),
            Self::Some => Ok(()),
            Self::Key(index) => write!(formatter, ".keys[{index}]"),
            Self::Entry(_, key) => write!(formatter, "[{key}]"),
        }
    }
}

impl Value {
    /// The values that are one step further in.
    pub(super) fn inside(&self) -> Vec<(Step<'_>, &Self)> {
        match self {
            Self::Option(Some(inner)) => vec![(Step::Some, inner)],
            Self::Variant(name, Some(inner)) => vec![(Step::Variant(Cow::Borrowed(name)), inner)],
            Self::List(items) => (0..).map(Step::Item).zip(items).collect(),
            Self::Struct(fields) => fields.iter().map(|it| (Step::field(&it.0), &it.1)).collect(),
            Self::Map(entries) => (entries.iter().enumerate())
                .flat_map(|(at, (key, value))| {
                    [(Step::Key(at), key), (Step::Entry(at, Cow::Borrowed(key)), value)]
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The way to the first value inside that passes a test.
    pub(crate) fn path_to(&self, test: &impl Fn(&Self) -> bool) -> Option<Vec<Step<'_>>> {
        if test(self) {
            return Some(Vec::new());
        }
        let mut inside = self.inside().into_iter();
        inside.find_map(|(step, inner)| inner.path_to(test).map(|rest| [vec![step], rest].concat()))
    }
}

/// The steps taken so far. It lives on the stack, so it costs nothing until there is an error.
pub(super) struct Trail<'a> {
    pub(super) before: Option<&'a Trail<'a>>,
    pub(super) step: Step<'a>,
}

pub(super) fn steps(trail: Option<&Trail<'_>>) -> Vec<Step<'static>> {
    let backwards = std::iter::successors(trail, |trail| trail.before);
    let mut steps: Vec<_> = backwards.map(|trail| trail.step.to_static()).collect();
    steps.reverse();
    steps
}
