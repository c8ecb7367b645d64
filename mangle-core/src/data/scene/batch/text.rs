//! Writes a tree of fields as a scene's object, with defaults for what it lacks, and reads that.

use std::any::Any;
use std::ops::Range;
use std::rc::Rc;

use super::field_type::FieldType;
use super::node::{Builder, Node, text_node};
use crate::data::catalogue::NamedType;
use crate::data::scene::de::Resolve;
use crate::data::scene::draft::notation::identifier;
use crate::data::scene::error::NameError;
use crate::data::scene::row_reader::read_row;
use crate::handle::AnyHandle;
use crate::value::{Defaults, Value, ValueError, ValueForm};

type Result<T = ()> = std::result::Result<T, ValueError>;

/// serde reports one missing field at a time. Each is remembered for the type's other rows.
pub(super) fn read<'t>(
    row: &NamedType,
    ty: &Rc<FieldType>,
    root: &Node,
    defaults: &Defaults,
    resolve: impl Fn(&str, usize) -> std::result::Result<(AnyHandle, &'t str), NameError>,
) -> Result<Box<dyn Any>> {
    let default = ty.default.get_or_init(|| defaults.of((row.vtable.type_name)())).as_ref();
    loop {
        let mut writer = Writer { text: String::new(), spans: Vec::new(), defaults };
        // An object's fields are in its parentheses, and any other value goes inside them.
        let is_wrapped = matches!(ty.form(), ValueForm::Enum(_));
        writer.text += if is_wrapped { "(" } else { "" };
        writer.node(ty, root, default)?;
        writer.text += if is_wrapped { ")" } else { "" };

        let resolve: Resolve = &|name, offset| resolve(name, offset);
        let (offset, error) = match read_row(row, &writer.text, resolve) {
            Ok(value) => return Ok(value),
            Err((offset, error)) => (offset, error.to_string()),
        };
        let span = writer.spans.iter().find(|(span, ..)| span.contains(&offset));
        let Some((span, at, is_group)) = span else { return Err(ty.error(error)) };
        let missing =
            error.strip_prefix("the field `").and_then(|it| it.split_once("` is missing"));
        match missing.filter(|_| *is_group && span.start == offset) {
            Some((name, _)) if !at.required.borrow().iter().any(|known| known == name) => {
                at.required.borrow_mut().push(name.to_owned());
            }
            _ => return Err(at.error(without_handle_names(&error))),
        }
    }
}

/// The names that stand for handles mean nothing to the reader of an error.
fn without_handle_names(error: &str) -> String {
    let Some(start) = error.find("`\\0").or_else(|| error.find("`\"\\0")) else {
        return error.to_owned();
    };
    let rest = error[start + 1..].split_once('`').map_or("", |(_, rest)| rest);
    format!("{}the object that it refers to{rest}", &error[..start])
}

struct Writer<'a> {
    text: String,
    /// Where each node is in the text, inner nodes first, with its type and whether it is a group.
    spans: Vec<(Range<usize>, Rc<FieldType>, bool)>,
    defaults: &'a Defaults,
}

impl Writer<'_> {
    /// `default` is the node's value in the row's `Default`.
    fn node(&mut self, ty: &Rc<FieldType>, node: &Node, default: Option<&Value>) -> Result {
        let start = self.text.len();
        match (node, ty.form()) {
            (Node::Leaf(text), _) => self.text += text,
            (Node::List(items), _) => {
                self.text.push('[');
                for item in items {
                    self.node(&ty.child(""), item, None)?;
                    self.text.push(',');
                }
                self.text.push(']');
            }
            (Node::Group(items), ValueForm::Enum(_)) => self.variant(ty, items)?,
            (Node::Group(items), ValueForm::Map) => self.map(ty, items)?,
            (Node::Group(items), _) => self.fields(ty, items, default)?,
        }
        self.spans.push((start..self.text.len(), ty.clone(), matches!(node, Node::Group(_))));
        Ok(())
    }

    fn variant(&mut self, ty: &FieldType, items: &[(String, Node)]) -> Result {
        let [(name, payload)] = items else { return Err(ty.error("no variant is given")) };
        let (start, inner) = (self.text.len(), ty.child(name));
        self.text += &identifier(name);
        if inner.form() == ValueForm::Unit {
            return Ok(());
        }
        let is_newtype = inner.declared.is_named_type();
        self.text += if is_newtype { "(" } else { "" };
        self.node(&inner, payload, None)?;
        match self.spans.last_mut() {
            // A missing field is reported at the variant's name or at its parenthesis.
            Some((_, _, is_group)) if !is_newtype => {
                let span = (start..self.text.len(), inner, *is_group);
                self.spans.push(span);
            }
            _ => self.text.push(')'),
        }
        Ok(())
    }

    fn map(&mut self, ty: &FieldType, entries: &[(String, Node)]) -> Result {
        let key_type = Rc::new(FieldType::root(ty.ty.key()));
        self.text.push('{');
        for (key, value) in entries {
            let Some(key) = text_node(&key_type, key).map_err(|it| ty.error(it))? else { continue };
            self.node(&key_type, &key, None)?;
            self.text.push(':');
            self.node(&ty.child(""), value, None)?;
            self.text.push(',');
        }
        self.text.push('}');
        Ok(())
    }

    /// Writes a struct or a tuple.
    fn fields(
        &mut self,
        ty: &FieldType,
        given: &[(String, Node)],
        default: Option<&Value>,
    ) -> Result {
        let find = |key: &str| given.iter().find(|(known, _)| known == key).map(|(_, node)| node);
        let length = if let ValueForm::Tuple(length) = ty.form() { Some(length) } else { None };
        let keys = match length {
            Some(length) => Vec::from_iter((0..length).map(|index| index.to_string())),
            None => {
                let required = ty.required.borrow();
                let missing = required.iter().filter(|key| find(key).is_none());
                given.iter().map(|(key, _)| key).chain(missing).cloned().collect()
            }
        };
        self.text.push('(');
        for key in &keys {
            if length.is_none() {
                self.text += &identifier(key);
                self.text.push(':');
            }
            let child = ty.child(key);
            let inherited = default.and_then(|default| match default {
                Value::List(items) => items.get(key.parse::<usize>().ok()?),
                other => other.get(key),
            });
            match find(key) {
                Some(node) => self.node(&child, node, inherited)?,
                None => self.default(&child, inherited)?,
            }
            self.text.push(',');
        }
        self.text.push(')');
        Ok(())
    }

    fn default(&mut self, ty: &Rc<FieldType>, inherited: Option<&Value>) -> Result {
        let own = || ty.declared.default(self.defaults).or_else(|| ty.default_from_inside());
        let value = inherited.or_else(|| ty.default.get_or_init(own).as_ref());
        let node = value.map(|value| Builder::default().node(ty, value)).transpose()?.flatten();
        let missing = || ty.error("no value is given, and its type has no `Default` that is known");
        self.node(ty, &node.ok_or_else(missing)?, None)
    }
}
