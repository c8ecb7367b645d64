//! Paths from a value to a value nested inside it.

use std::fmt;

use super::{Node, Value, View};

/// One level of a path. It owns its name and key; [`StepRef`] borrows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step<Name = String, Key = Value> {
    Field(Name),
    Variant(Name),
    /// An item of a tuple, or of a list whose items may differ in type.
    Item(usize),
    /// An item of a sequence, whose items all have one type. `into_owned` turns it into `Item`.
    Element(usize),
    Some,
    /// The key of the map entry at this index.
    Key(usize),
    /// The value of the map entry that has this index and key.
    Entry(usize, Key),
}

/// A [`Step`] that costs no allocation, for traversals that need their path only after an error.
pub(crate) type StepRef<'a> = Step<&'a str, Node<'a>>;

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(name) | Self::Variant(name) => write!(formatter, ".{name}"),
            Self::Item(index) | Self::Element(index) => write!(formatter, "[{index}]"),
            Self::Some => Ok(()),
            Self::Key(index) => write!(formatter, ".keys[{index}]"),
            Self::Entry(_, key) => write!(formatter, "[{key}]"),
        }
    }
}

impl<'a> StepRef<'a> {
    pub(crate) fn into_owned(self) -> Step {
        match self {
            Self::Field(name) => Step::Field(name.to_owned()),
            Self::Variant(name) => Step::Variant(name.to_owned()),
            Self::Item(index) | Self::Element(index) => Step::Item(index),
            Self::Some => Step::Some,
            Self::Key(index) => Step::Key(index),
            Self::Entry(index, key) => Step::Entry(index, key.to_value()),
        }
    }

    /// The child at this step in `value`, which is another value of the same type. `None` for a
    /// sequence's item or a map's entry, since those don't correspond between two values.
    pub(super) fn follow(self, value: &Value) -> Option<&Value> {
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
    /// Calls `visit` with each direct child, stopping at the first error.
    pub(super) fn try_for_each_child<E>(
        self,
        mut visit: impl FnMut(StepRef<'a>, Self) -> Result<(), E>,
    ) -> Result<(), E> {
        match self.view() {
            View::Option(Some(inner)) => visit(Step::Some, inner),
            View::Variant(name, Some(inner)) => visit(Step::Variant(name), inner),
            View::List(items) => {
                items.enumerate().try_for_each(|(at, it)| visit(Step::Item(at), it))
            }
            View::Struct(mut fields) => {
                fields.try_for_each(|(name, it)| visit(Step::Field(name), it))
            }
            View::Map(entries) => entries.enumerate().try_for_each(|(at, (key, value))| {
                visit(Step::Key(at), key)?;
                visit(Step::Entry(at, key), value)
            }),
            _ => Ok(()),
        }
    }

    /// The path to the first value, depth first, that passes `test`.
    pub(crate) fn path_to(self, test: &impl Fn(Self) -> bool) -> Option<Vec<StepRef<'a>>> {
        if test(self) {
            return Some(Vec::new());
        }
        let search = self.try_for_each_child(|step, inner| match inner.path_to(test) {
            Some(rest) => Err([vec![step], rest].concat()),
            None => Ok(()),
        });
        search.err()
    }
}
