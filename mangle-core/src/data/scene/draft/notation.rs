//! A value as a scene spells it. Unlike a `Value`, it knows a tuple from a list.

use std::borrow::Cow;

use super::syntax::INDENT;
use crate::handle::AnyHandle;
use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Term {
    /// A literal, a field's name, or a variant that holds nothing.
    Word(Cow<'static, str>),
    /// The bits of a raw handle.
    Handle(u64),
    Group(Group),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Group {
    /// The variant's, if it is one.
    pub(super) name: Cow<'static, str>,
    pub(super) kind: Brackets,
    /// A field or an entry has a key.
    pub(super) items: Vec<(Option<Term>, Term)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Brackets {
    Fields,
    Tuple,
    List,
    Map,
}

/// A longer list is broken into lines, so that tiles and heights can be compared by line.
const LONGEST_LINE: usize = 100;

pub(super) const NONE: Term = Term::Word(Cow::Borrowed("None"));

/// Gives the name that a handle is written as, or why it has none.
pub(super) type Namer<'a> = &'a dyn Fn(u64) -> Result<String, String>;

impl Term {
    pub(super) fn group(kind: Brackets, items: Vec<(Option<Self>, Self)>) -> Self {
        Self::Group(Group { name: "".into(), kind, items })
    }

    pub(super) fn key(name: &str) -> Self {
        let is_plain = name.chars().all(|it| it == '_' || it.is_alphanumeric());
        Self::Word(if is_plain { name.to_owned() } else { format!("r#{name}") }.into())
    }

    pub(super) fn handle(handle: AnyHandle) -> Self {
        Self::Handle(handle.raw.bits())
    }

    pub(super) fn number(debugged: String) -> Self {
        Self::Word(debugged.strip_suffix(".0").unwrap_or(&debugged).to_owned().into())
    }

    /// `Some` is left out, unless it would then be lost.
    pub(super) fn some(self) -> Self {
        if self.is_option() { self.in_variant("Some".into()) } else { self }
    }

    pub(super) fn is_option(&self) -> bool {
        *self == NONE || matches!(self, Self::Group(group) if group.name == "Some")
    }

    pub(super) fn in_variant(self, name: Cow<'static, str>) -> Self {
        Self::Group(Group { name, kind: Brackets::Tuple, items: vec![(None, self)] })
    }

    /// The likeliest spelling, where no type says which it is.
    pub(super) fn guess(value: &Value) -> Self {
        let list = |items: &[Value]| items.iter().map(|item| (None, Self::guess(item))).collect();
        match value {
            Value::Handle(handle) => Self::handle(*handle),
            Value::Option(Some(inner)) => Self::guess(inner).some(),
            Value::List(items) => Self::group(Brackets::List, list(items)),
            Value::Map(entries) => {
                let entry = |(key, value): &(_, _)| (Some(Self::guess(key)), Self::guess(value));
                Self::group(Brackets::Map, entries.iter().map(entry).collect())
            }
            Value::Struct(fields) => {
                let field =
                    |(name, value): &(Cow<_>, _)| (Some(Self::key(name)), Self::guess(value));
                Self::group(Brackets::Fields, fields.iter().map(field).collect())
            }
            Value::Variant(name, Some(inner)) => match Self::guess(inner) {
                Self::Group(Group { kind, items, .. })
                    if inner.as_list().is_some() || kind == Brackets::Fields =>
                {
                    let kind = if kind == Brackets::List { Brackets::Tuple } else { kind };
                    Self::Group(Group { name: name.clone(), kind, items })
                }
                other => other.in_variant(name.clone()),
            },
            _ => Self::Word(value.to_string().into()),
        }
    }

    pub(super) fn as_group(&self) -> Option<&Group> {
        if let Self::Group(group) = self { Some(group) } else { None }
    }

    pub(super) fn for_each_handle(&self, visit: &mut impl FnMut(u64)) {
        match self {
            Self::Word(_) => {}
            Self::Handle(bits) => visit(*bits),
            Self::Group(group) => {
                (group.items.iter().flat_map(|(key, value)| key.iter().chain([value])))
                    .for_each(|term| term.for_each_handle(visit))
            }
        }
    }

    /// This, with the changes that lead from `old` to `new`.
    pub(super) fn patched(&self, old: &Self, new: &Self) -> Self {
        let alike = old.as_group().zip(new.as_group()).zip(self.as_group());
        let ((old, new), own) = match alike {
            _ if old == new => return self.clone(),
            Some(all @ ((old, new), own)) if old.is_like(new) && old.is_like(own) => all,
            _ => return new.clone(),
        };
        let items = if own.kind == Brackets::Fields {
            let dropped = |key| old.get(key).is_some() && new.get(key).is_none();
            let kept = own.items.iter().filter(|(key, _)| new.get(key).is_none() && !dropped(key));
            let changed = new.items.iter().filter_map(|(key, value)| {
                Some((
                    key.clone(),
                    match (own.get(key), old.get(key)) {
                        (Some(own), Some(old)) => own.patched(old, value),
                        (None, Some(old)) if old == value => return None,
                        _ => value.clone(),
                    },
                ))
            });
            changed.chain(kept.cloned()).collect()
        } else if own.has_keys_of(old) && own.has_keys_of(new) {
            let all = own.items.iter().zip(&old.items).zip(&new.items);
            all.map(|((own, old), new)| (own.0.clone(), own.1.patched(&old.1, &new.1))).collect()
        } else {
            new.items.clone()
        };
        Self::Group(Group { name: own.name.clone(), kind: own.kind, items })
    }

    /// The same for any order of fields, or of the items of a set, which is written as a list.
    pub(super) fn sorted(mut self) -> Self {
        if let Self::Group(group) = &mut self {
            group.items = group.items.drain(..).map(|(key, value)| (key, value.sorted())).collect();
            if group.kind != Brackets::Tuple {
                group.items.sort();
            }
        }
        self
    }

    pub(super) fn spell(&self, namer: Namer) -> Result<String, String> {
        let Group { name, kind, items } = match self {
            Self::Word(word) => return Ok(word.to_string()),
            Self::Handle(bits) => return Ok(quoted(&namer(*bits)?)),
            Self::Group(group) => group,
        };
        let [open, close] = match kind {
            // As in Rust, only the comma makes a tuple of one.
            Brackets::Tuple if items.len() == 1 && name.is_empty() => ["(", ",)"],
            Brackets::Fields | Brackets::Tuple => ["(", ")"],
            Brackets::List => ["[", "]"],
            Brackets::Map => ["{", "}"],
        };
        let items: Result<Vec<_>, _> = items.iter().map(|item| spell_item(item, namer)).collect();
        let (items, line) = items.map(|items| (items.clone(), items.join(", ")))?;
        if line.len() <= LONGEST_LINE || !matches!(kind, Brackets::List | Brackets::Map) {
            return Ok(format!("{name}{open}{line}{close}"));
        }
        let longest = items.iter().map(String::len).max().unwrap_or_default();
        let lines = items
            .chunks((LONGEST_LINE / (longest + 2)).max(1))
            .map(|line| format!("\n{},", line.join(", ")));
        Ok(format!("{open}{}\n{close}", indented(&String::from_iter(lines), INDENT)))
    }

    /// As it is written after the name of its type.
    pub(super) fn spell_as_arguments(&self, namer: Namer) -> Result<String, String> {
        let text = self.spell(namer)?;
        Ok(if text.starts_with('(') { text } else { format!("({text})") })
    }
}

impl Group {
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (&self.name, self.kind) == (&other.name, other.kind)
    }

    pub(super) fn has_keys_of(&self, other: &Self) -> bool {
        self.items.iter().map(|item| &item.0).eq(other.items.iter().map(|item| &item.0))
    }

    pub(super) fn get(&self, key: &Option<Term>) -> Option<&Term> {
        self.items.iter().find(|item| item.0 == *key).map(|item| &item.1)
    }
}

pub(super) fn spell_item(
    (key, value): &(Option<Term>, Term),
    namer: Namer,
) -> Result<String, String> {
    let value = value.spell(namer)?;
    key.as_ref().map_or(Ok(value.clone()), |key| Ok(format!("{}: {value}", key.spell(namer)?)))
}

pub(super) fn quoted(text: &str) -> String {
    ron::to_string(text).expect("any string can be written")
}

/// For what has been spelt here, where no string has a line break in it.
pub(super) fn indented(text: &str, indent: &str) -> String {
    text.replace('\n', &format!("\n{indent}"))
}
