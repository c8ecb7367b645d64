//! The tree of a row's fields, whose leaves are in a scene's syntax.

use std::cell::RefCell;

use super::field_type::FieldType;
use crate::data::scanner::token::quote;
use crate::data::scanner::{Contents, Scanner};
use crate::data::scene::draft::notation::{identifier, quoted};
use crate::handle::{AnyHandle, RawHandle};
use crate::value::{Value, ValueError, ValueForm};

type Result<T> = std::result::Result<T, ValueError>;

/// Starts the name that stands for a handle. No editor can put it in an object's name.
const HANDLE: char = '\0';

pub(super) enum Node {
    Leaf(String),
    /// A struct's fields, a tuple's items, a map's entries, or an enum's one variant.
    Group(Vec<(String, Node)>),
    List(Vec<Node>),
}

impl Node {
    pub(super) fn has(&self, path: &str) -> bool {
        let (first, rest) = path.split_once('.').unwrap_or((path, ""));
        let Self::Group(items) = self else { return true };
        path.is_empty() || items.iter().any(|(key, item)| key == first && item.has(rest))
    }

    /// Merges two groups item by item. Of any other two nodes, `other` is kept if it `replaces`.
    pub(super) fn merge(&mut self, other: Self, ty: &FieldType, replaces: bool) {
        let is_enum = matches!(ty.form(), ValueForm::Enum(_));
        let variant = |items: &[(String, Self)]| items.first().map(|(name, _)| name.clone());
        match (self, other) {
            (Self::Group(ours), Self::Group(theirs))
                if !is_enum || ours.is_empty() || variant(ours) == variant(&theirs) =>
            {
                for (key, item) in theirs {
                    match ours.iter_mut().find(|(known, _)| *known == key) {
                        Some((_, known)) => known.merge(item, &ty.child(&key), replaces),
                        None => ours.push((key, item)),
                    }
                }
            }
            (ours, theirs) if replaces => *ours = theirs,
            _ => {}
        }
    }
}

/// Converts values to nodes. A value that sets nothing gives `None`.
#[derive(Default)]
pub(super) struct Builder {
    handles: RefCell<Vec<AnyHandle>>,
}

impl Builder {
    /// The handle that a name in one of this builder's leaves stands for.
    pub(super) fn handle(&self, name: &str) -> Option<AnyHandle> {
        self.handles.borrow().get(name.strip_prefix(HANDLE)?.parse::<usize>().ok()?).copied()
    }

    pub(super) fn at_path(
        &self,
        ty: &FieldType,
        path: &str,
        value: &Value,
    ) -> Result<Option<Node>> {
        if path.is_empty() {
            return self.node(ty, value);
        }
        let (first, rest) = path.split_once('.').unwrap_or((path, ""));
        let key = ty.key(first)?;
        let node = self.at_path(&ty.child(&key), rest, value)?;
        Ok(node.map(|node| Node::Group(vec![(key, node)])))
    }

    pub(super) fn node(&self, ty: &FieldType, value: &Value) -> Result<Option<Node>> {
        let whole = value.as_f64().filter(|number| number.fract() == 0.0);
        Ok(Some(match (value, ty.form()) {
            (Value::String(text), _) => return text_node(ty, text),
            (Value::Option(Some(inner)), _) => return self.node(ty, inner),
            (Value::Handle(handle), _) if handle.raw == RawHandle::DEAD => Node::Leaf(quoted("")),
            (Value::Handle(handle), _) => {
                let mut handles = self.handles.borrow_mut();
                handles.push(*handle);
                Node::Leaf(quoted(&format!("{HANDLE}{}", handles.len() - 1)))
            }
            (Value::Struct(fields), _) => {
                self.group(ty, fields.iter().map(|it| (&*it.0, &it.1)))?
            }
            (Value::Variant(name, Some(payload)), _) => self.group(ty, [(&**name, &**payload)])?,
            (Value::Map(entries), _) => {
                let text = |key: &Value| key.as_str().map_or_else(|| key.to_string(), Into::into);
                let entry = |(key, value): &(_, _)| {
                    Ok(self.node(&ty.child(""), value)?.map(|node| (text(key), node)))
                };
                let entries = entries.iter().filter_map(|it| entry(it).transpose());
                Node::Group(entries.collect::<Result<_>>()?)
            }
            (Value::List(items), ValueForm::Tuple(length)) if items.len() == length => {
                let keys = Vec::from_iter((0..length).map(|index| index.to_string()));
                self.group(ty, keys.iter().map(String::as_str).zip(items))?
            }
            (Value::List(items), _) => {
                let ty = ty.child("");
                let items = items.iter().filter_map(|item| self.node(&ty, item).transpose());
                Node::List(items.collect::<Result<_>>()?)
            }
            (Value::Bool(_) | Value::Int(_) | Value::F32(_), ValueForm::String) => {
                Node::Leaf(quoted(&value.to_string()))
            }
            (&Value::Int(index), ValueForm::Enum(variants)) => {
                let name = usize::try_from(index).ok().and_then(|index| variants.get(index));
                let missing = || ty.error(format_args!("there is no variant number {index}"));
                Node::Leaf(identifier(name.ok_or_else(missing)?))
            }
            (Value::F32(_) | Value::F64(_), ValueForm::Int { .. }) if let Some(number) = whole => {
                Node::Leaf((number + 0.0).to_string())
            }
            (Value::Variant(name, None), _) => Node::Leaf(identifier(name)),
            _ => Node::Leaf(value.to_string()),
        }))
    }

    fn group<'a>(
        &self,
        ty: &FieldType,
        items: impl IntoIterator<Item = (&'a str, &'a Value)>,
    ) -> Result<Node> {
        let mut group = Node::Group(Vec::new());
        for (path, value) in items {
            self.at_path(ty, path, value)?.into_iter().for_each(|it| group.merge(it, ty, true));
        }
        Ok(group)
    }
}

/// Text stays text for a type that takes it, and is otherwise a value in a scene's syntax.
pub(super) fn text_node(ty: &FieldType, text: &str) -> Result<Option<Node>> {
    let trimmed = text.trim();
    let is_text = match ty.form() {
        ValueForm::String => true,
        ValueForm::Handle => !trimmed.starts_with('"') && !["", "None"].contains(&trimmed),
        // Given a bad colour such as `#f00`, the type's own error says more than the scanner's.
        ValueForm::Any => text.starts_with('#') || ty.ty.accepts(&text.into()),
        _ => false,
    };
    let mut letters = text.chars();
    if is_text {
        return Ok(Some(Node::Leaf(quoted(text))));
    } else if let (ValueForm::Char, Some(letter), None) =
        (ty.form(), letters.next(), letters.next())
    {
        return Ok(Some(Node::Leaf(format!("{letter:?}"))));
    } else if trimmed.is_empty() {
        return Ok(None);
    }
    // Tiled writes a set of flags as `A,B`, and people write a vector as `1, 2`.
    let is_bracketed = ["[", "Some(", "None"].iter().any(|start| trimmed.starts_with(start));
    let text = match ty.form() {
        ValueForm::List if !is_bracketed => &format!("[{trimmed}\n]"),
        ValueForm::Tuple(_) if !is_bracketed && !trimmed.contains('(') => &format!("({trimmed}\n)"),
        _ => trimmed,
    };
    let mut scanner = Scanner::new(text, 0);
    let span = scanner.value().and_then(|span| match scanner.peek() {
        None => Ok(span),
        Some(_) => Err(scanner.expected("nothing more", scanner.offset)),
    });
    let span = span.map_err(|error| {
        let cause = error.message().replace("the file", "the text");
        ty.error(format_args!("in {}: {cause}", quote(trimmed)))
    })?;
    Ok(Some(split(ty, &text[span])))
}

/// Splits a struct into its fields, so that more can be added. The text has been scanned.
fn split(ty: &FieldType, text: &str) -> Node {
    let mut scanner = Scanner::new(text, 0);
    let head = scanner.head();
    let is_struct = matches!(ty.form(), ValueForm::Struct(_))
        && head.has_parentheses()
        && (head.word.is_empty() || Some(head.name()) == ty.ty.name())
        && matches!(Scanner::contents(text, &head), Contents::Fields | Contents::Nothing);
    let mut fields = || {
        let mut fields: Vec<(String, Node)> = Vec::new();
        while scanner.has_item(&head).ok()? {
            let key = ty.key(scanner.field().ok()?.name()).ok()?;
            let node = split(&ty.child(&key), &text[scanner.value().ok()?]);
            fields.iter().all(|(known, _)| *known != key).then_some(())?;
            fields.push((key, node));
        }
        Some(Node::Group(fields))
    };
    // A struct with a mistake stays whole, and the scene's reader reports the mistake.
    is_struct.then(&mut fields).flatten().unwrap_or_else(|| Node::Leaf(text.to_owned()))
}
