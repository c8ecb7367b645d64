//! One view of the structs, tuples, lists and maps in scene notation, and a three-way merge.

use super::notation::variant;
use crate::value::Value;

/// The outermost level of a value that is written in brackets.
pub(super) struct Group<'a> {
    /// The variant name before the brackets, or `""`.
    pub(super) name: &'a str,
    pub(super) brackets: Brackets,
    pub(super) items: Vec<(Key<'a>, &'a Value)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Brackets {
    Fields,
    Tuple,
    List,
    Map,
}

/// What is written before an item's colon.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key<'a> {
    None,
    Field(&'a str),
    Entry(&'a Value),
}

impl<'a> Group<'a> {
    /// Returns `None` for a scalar or a handle.
    pub(super) fn of(value: &'a Value) -> Option<Self> {
        let (name, list, body) = match value {
            Value::Variant(name, payload) => (&**name, Brackets::Tuple, payload.as_deref()?),
            _ => ("", Brackets::List, value),
        };
        let (brackets, items) = match body {
            Value::List(items) => (list, items.iter().map(|it| (Key::None, it)).collect()),
            Value::Struct(fields) => {
                (Brackets::Fields, fields.iter().map(|it| (Key::Field(&it.0), &it.1)).collect())
            }
            Value::Map(entries) => {
                (Brackets::Map, entries.iter().map(|it| (Key::Entry(&it.0), &it.1)).collect())
            }
            _ => return None,
        };
        Some(Self { name, brackets, items })
    }

    /// The groups of two values, if they have the same name and brackets.
    pub(super) fn pair(a: &'a Value, b: &'a Value) -> Option<(Self, Self)> {
        Self::of(a).zip(Self::of(b)).filter(|(a, b)| (a.name, a.brackets) == (b.name, b.brackets))
    }

    pub(super) fn has_keys_of(&self, other: &Self) -> bool {
        self.items.iter().map(|item| item.0).eq(other.items.iter().map(|item| item.0))
    }

    pub(super) fn get(&self, key: Key<'a>) -> Option<&'a Value> {
        self.items.iter().find(|item| item.0 == key).map(|item| item.1)
    }

    /// A value with this group's name and brackets, and other items.
    pub(super) fn with_items(&self, items: impl IntoIterator<Item = (Key<'a>, Value)>) -> Value {
        let (mut list, mut fields, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        for (key, value) in items {
            match key {
                Key::None => list.push(value),
                Key::Field(name) => fields.push((name.to_owned().into(), value)),
                Key::Entry(key) => entries.push((key.clone(), value)),
            }
        }
        match self.brackets {
            Brackets::Fields if self.name.is_empty() => Value::Struct(fields),
            Brackets::Fields => variant(self.name, Value::Struct(fields)),
            Brackets::Tuple => variant(self.name, Value::List(list)),
            Brackets::List => Value::List(list),
            Brackets::Map => Value::Map(entries),
        }
    }
}

/// Applies to `base` the changes that lead from `old` to `new`.
pub(super) fn patched(base: &Value, old: &Value, new: &Value) -> Value {
    let groups = Group::pair(base, old).zip(Group::pair(old, new));
    match groups {
        _ if old == new => base.clone(),
        Some(((base, old), (_, new))) if base.brackets == Brackets::Fields => {
            let changed =
                new.items.iter().filter_map(|&(key, value)| match (base.get(key), old.get(key)) {
                    (Some(base), Some(old)) => Some((key, patched(base, old, value))),
                    (None, Some(old)) if old == value => None,
                    _ => Some((key, value.clone())),
                });
            let kept = base.items.iter().filter(|it| old.get(it.0).or(new.get(it.0)).is_none());
            base.with_items(changed.chain(kept.map(|&(key, value)| (key, value.clone()))))
        }
        Some(((base, old), (_, new))) if base.has_keys_of(&old) && base.has_keys_of(&new) => {
            let all = base.items.iter().zip(&old.items).zip(&new.items);
            base.with_items(all.map(|((base, old), new)| (base.0, patched(base.1, old.1, new.1))))
        }
        _ => new.clone(),
    }
}
