//! Edits the text of a value, so that text which deserialized as `from` deserializes as `to`.
//!
//! Both values are in scene notation (see `notation.rs`).

use super::group::{Brackets, Group, Key};
use super::naming::NameError;
use super::notation::{HandleNamer, NONE, arguments_text, indented, is_option, item_text, to_text};
use super::splice::Splices;
use super::syntax::{Item, Node};
use crate::value::Value;

/// How much text a rewrite produces. Only a type knows its defaults, so the scopes are tried in
/// order until the text reads back correctly.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// Only the innermost values that differ.
    Leaves,
    /// As `Leaves`, but a changed field that the text lacks is written whole.
    MissingFields,
    /// The whole of each top-level field that differs.
    TopFields,
}

impl Scope {
    pub(super) const ALL: [Self; 3] = [Self::Leaves, Self::MissingFields, Self::TopFields];
}

pub(super) struct Rewriter<'a> {
    pub(super) scope: Scope,
    /// Whether the text overrides an included object, whose fields stay unless they are written.
    pub(super) is_override: bool,
    pub(super) namer: HandleNamer<'a>,
    pub(super) splices: &'a mut Splices,
}

/// A new list item is compared with this many old items, to find one whose text it can copy.
const MAX_COMPARED: usize = 64;

/// A map with more entries than this is replaced whole, and not edited entry by entry.
const MAX_ENTRIES: usize = 1000;

type Result<T = ()> = std::result::Result<T, NameError>;

/// The sorted indices of the items to remove, and the index and text of each item to insert.
type ItemEdits = (Vec<usize>, Vec<(usize, String)>);

impl Rewriter<'_> {
    /// Rewrites a whole object. `node` begins with the object's type name, unless it is an override.
    pub(super) fn object(&mut self, node: Node, from: &Value, to: &Value) -> Result {
        let items = node.items();
        match (Group::pair(from, to), &items[..]) {
            (Some((from, to)), _) if from.name.is_empty() && fits(node, &items, &from, &to) => {
                self.group(node, &items, &from, &to)
            }
            (_, [Item { key: None, value, .. }]) => self.value(*value, from, to),
            _ => {
                let arguments = arguments_text(&self.difference(from, to), self.namer)?;
                let text = node.head.word.to_owned() + &indented(&arguments, node.indent());
                self.splices.replace(node.span(), text);
                Ok(())
            }
        }
    }

    /// The fields of `to` that differ from `from`, for a place where the text has no fields yet and
    /// so reads as `from`. Any value but a struct is returned whole.
    pub(super) fn difference(&self, from: &Value, to: &Value) -> Value {
        let structs = Group::pair(from, to).filter(|(old, _)| old.brackets == Brackets::Fields);
        let Some((old, new)) = structs else { return to.clone() };
        let changed = new.items.iter().filter(|&&(key, value)| old.get(key) != Some(value));
        let changed = changed.map(|&(key, value)| (key, self.new_text(old.get(key), value)));
        new.with_items(changed.chain(self.cleared(&old, &new)))
    }

    /// The value to write afresh: its difference from `from` in `Scope::Leaves`, or else all of
    /// `to`.
    fn new_text(&self, from: Option<&Value>, to: &Value) -> Value {
        match from {
            Some(from) if self.scope == Scope::Leaves => self.difference(from, to),
            Some(from) if let Some((old, new)) = Group::pair(from, to) => {
                let items = new.items.iter().map(|&(key, value)| (key, value.clone()));
                new.with_items(items.chain(self.cleared(&old, &new)))
            }
            _ => to.clone(),
        }
    }

    /// In an override, an empty value for each field that `old` has and `new` lacks, or the
    /// included value would stay. Such a field is assumed to be one that `skip_serializing_if`
    /// found empty.
    fn cleared<'v>(&self, old: &Group<'v>, new: &Group<'v>) -> Vec<(Key<'v>, Value)> {
        let has_fields = self.is_override && old.brackets == Brackets::Fields;
        let gone = old.items.iter().filter(|item| has_fields && new.get(item.0).is_none());
        let empty = |value: &Value| match value {
            Value::List(_) => Value::List(Vec::new()),
            Value::Map(_) => Value::Map(Vec::new()),
            _ => NONE,
        };
        gone.map(|&(key, value)| (key, empty(value))).collect()
    }

    fn value(&mut self, node: Node, from: &Value, to: &Value) -> Result {
        if from == to {
            return Ok(());
        } else if self.scope == Scope::TopFields || is_option(from) || is_option(to) {
            return self.replace(node, &self.new_text(Some(from), to));
        }
        let (items, name, group) = (node.items(), node.head.name(), Group::of(from));
        let owns_parentheses = group.as_ref().is_some_and(|it| {
            it.name == name && it.brackets == Brackets::Tuple && it.items.len() == 1
        });
        if let [Item { key: None, value, .. }] = items[..]
            && node.head.has_parentheses()
            && !owns_parentheses
            && (self.scope == Scope::Leaves || name == "Some")
            && group.is_none_or(|it| it.name.is_empty() || value.head.name() == it.name)
        {
            // The text wraps the value in `Some` or in a newtype.
            return self.value(value, from, to);
        }
        let is_plain_list =
            node.head.bracket == Some(b'[') && !node.source().contains(['\n', '/', '(']);
        match Group::pair(from, to) {
            // The list has become too long for one line.
            _ if is_plain_list && to_text(to, self.namer).is_ok_and(|it| it.contains('\n')) => {
                self.replace(node, to)
            }
            Some((old, new))
                if (old.name.is_empty() || old.name == name) && fits(node, &items, &old, &new) =>
            {
                self.group(node, &items, &old, &new)
            }
            _ => self.replace(node, to),
        }
    }

    fn replace(&mut self, node: Node, to: &Value) -> Result {
        let text = to_text(to, self.namer)?;
        self.splices.replace(node.span(), indented(&text, node.indent()));
        Ok(())
    }

    fn group(&mut self, node: Node, items: &[Item], from: &Group, to: &Group) -> Result {
        // An override merges only structs. Inside any other value, the text stands alone.
        let was_override = self.is_override;
        self.is_override &= from.brackets == Brackets::Fields;
        let edits = match from.brackets {
            Brackets::Fields | Brackets::Map => self.keyed_items(items, from, to),
            Brackets::Tuple | Brackets::List => self.sequence(items, from, to),
        };
        self.is_override = was_override;
        let ((removed, added), indent) = (edits?, node.item_indent(items, false));
        let inner = indent.as_deref().unwrap_or(node.indent());
        let added = Vec::from_iter(added.iter().map(|(at, text)| (*at, indented(text, inner))));
        let is_removed = |index| removed.binary_search(&index).is_ok();
        node.edit_items(items, is_removed, &added, indent.as_deref(), self.splices);
        Ok(())
    }

    fn keyed_items(&mut self, items: &[Item], from: &Group, to: &Group) -> Result<ItemEdits> {
        let (cleared, mut added) = (self.cleared(from, to), Vec::new());
        for (key, value) in to.items.iter().copied().chain(cleared.iter().map(|it| (it.0, &it.1))) {
            match (from.get(key), position(items, key)) {
                (Some(old), _) if old == value => {}
                (Some(old), Some(index)) => self.value(items[index].value, old, value)?,
                (None, Some(index)) => self.replace(items[index].value, value)?,
                (old, None) => {
                    let text = item_text(key, &self.new_text(old, value), self.namer)?;
                    added.push((items.len(), text));
                }
            }
        }
        let gone = from.items.iter().filter(|item| !self.is_override && to.get(item.0).is_none());
        let mut removed: Vec<_> = gone.filter_map(|item| position(items, item.0)).collect();
        removed.sort_unstable();
        Ok((removed, added))
    }

    /// Leaves the common prefix and suffix alone, and edits the items between them.
    fn sequence(&mut self, items: &[Item], from: &Group, to: &Group) -> Result<ItemEdits> {
        let (old, new) = (&from.items, &to.items);
        let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
        let end = ends.take_while(|(a, b)| a == b).count();
        let paired = old.len().min(new.len()) - end;
        (start..paired).try_for_each(|at| self.value(items[at].value, old[at].1, new[at].1))?;
        // A new item that equals an old one copies its text, and so the author's way of writing it.
        let text = |value| match old.iter().take(MAX_COMPARED).position(|it| it.1 == value) {
            Some(equal) if !items[equal].value.source().contains('\n') => {
                Ok(items[equal].value.source().to_owned())
            }
            _ => to_text(value, self.namer),
        };
        let added = new[paired..new.len() - end].iter().map(|item| Ok((paired, text(item.1)?)));
        Ok(((paired..old.len() - end).collect(), added.collect::<Result<_>>()?))
    }
}

/// Whether the text's items can be matched with those of `from`, and so be edited one by one.
fn fits(node: Node, items: &[Item], from: &Group, to: &Group) -> bool {
    let has_keys = items.first().map(|item| item.key.is_some());
    let is_as_long = items.len() == from.items.len() && has_keys != Some(true);
    match from.brackets {
        Brackets::Fields => node.head.has_parentheses() && has_keys != Some(false),
        Brackets::Tuple => node.head.bracket.is_some() && is_as_long && from.has_keys_of(to),
        Brackets::List => node.head.bracket == Some(b'[') && is_as_long,
        Brackets::Map => {
            node.head.bracket == Some(b'{')
                && from.items.len().max(to.items.len()) <= MAX_ENTRIES
                && from.items.iter().all(|item| position(items, item.0).is_some())
        }
    }
}

/// The index of the item with this key. A map's key is found only if it is a scalar, spelt as
/// `to_text` would spell it.
fn position(items: &[Item], key: Key) -> Option<usize> {
    let word = match key {
        Key::Field(name) => name,
        Key::Entry(Value::Variant(text, None)) => text.strip_prefix("r#").unwrap_or(text),
        _ => return None,
    };
    items.iter().position(|item| {
        item.key.is_some_and(|key| key.head.bracket.is_none() && key.head.name() == word)
    })
}
