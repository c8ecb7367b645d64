//! The way from a value to one inside it.

use std::borrow::Cow;
use std::fmt;

use super::{Node, Value, View};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step<'a> {
    Field(Cow<'a, str>),
    Variant(Cow<'a, str>),
    Item(usize),
    Some,
    /// The key of a map's entry at this index.
    Key(usize),
    /// The value of the entry at this index, which has this key.
    Entry(usize, Box<Value>),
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
            Self::Entry(index, key) => Step::Entry(*index, key.clone()),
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

/// A [`Step`] that only borrows, for walks that seldom need to show their path.
#[derive(Clone, Copy)]
pub(super) enum Hop<'a> {
    Field(&'a str),
    Variant(&'a str),
    /// An item of a tuple, or of a list whose items may differ in type.
    Item(usize),
    /// An item of a sequence, all of whose items have one type.
    Element(usize),
    Some,
    Key(usize),
    Entry(usize, Node<'a>),
}

impl<'a> Hop<'a> {
    pub(super) fn to_step(self) -> Step<'a> {
        match self {
            Self::Field(name) => Step::field(name),
            Self::Variant(name) => Step::Variant(name.into()),
            Self::Item(index) | Self::Element(index) => Step::Item(index),
            Self::Some => Step::Some,
            Self::Key(index) => Step::Key(index),
            Self::Entry(index, key) => Step::Entry(index, Box::new(key.to_value())),
        }
    }

    /// Takes the same hop in another value of the same type. The items of two sequences or maps
    /// have nothing to do with each other.
    pub(super) fn take(self, value: &Value) -> Option<&Value> {
        match (self, value) {
            (Self::Field(name), _) => value.get(name),
            (Self::Variant(wanted), Value::Variant(name, inner)) if wanted == name => {
                inner.as_deref()
            }
            (Self::Item(index), Value::List(items)) => items.get(index),
            (Self::Some, Value::Option(inner)) => inner.as_deref(),
            _ => None,
        }
    }
}

impl<'a> Node<'a> {
    /// Calls `visit` with each value that is one hop further in, until it fails.
    pub(super) fn each_inside<E>(
        self,
        mut visit: impl FnMut(Hop<'a>, Self) -> Result<(), E>,
    ) -> Result<(), E> {
        match self.view() {
            View::Option(Some(inner)) => visit(Hop::Some, inner),
            View::Variant(name, Some(inner)) => visit(Hop::Variant(name), inner),
            View::List(items) => {
                items.enumerate().try_for_each(|(at, it)| visit(Hop::Item(at), it))
            }
            View::Struct(mut fields) => {
                fields.try_for_each(|(name, it)| visit(Hop::Field(name), it))
            }
            View::Map(entries) => entries.enumerate().try_for_each(|(at, (key, value))| {
                visit(Hop::Key(at), key)?;
                visit(Hop::Entry(at, key), value)
            }),
            _ => Ok(()),
        }
    }

    /// The way to the first value inside that passes a test.
    pub(crate) fn path_to(self, test: &impl Fn(Self) -> bool) -> Option<Vec<Step<'a>>> {
        if test(self) {
            return Some(Vec::new());
        }
        let search = self.each_inside(|hop, inner| match inner.path_to(test) {
            Some(rest) => Err([vec![hop.to_step()], rest].concat()),
            None => Ok(()),
        });
        search.err()
    }
}
