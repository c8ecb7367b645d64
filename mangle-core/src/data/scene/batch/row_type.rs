//! Finds where each of a row's fields, as systems see them, is in the row's serde form.

use std::borrow::Cow;
use std::rc::Rc;

use super::field_type::FieldType;
use crate::data::catalogue::NamedType;
use crate::data::scene::error::unknown;
use crate::model::type_info::without_paths;
use crate::value::{ValueError, ValueForm, ValueType};

/// A field of a row type, with `compose` flattened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RowField {
    /// The name that the field is declared with. A field of a tuple struct is named after its type:
    /// `rigid_body` for a `RigidBody2d`, or for an `Option` of one.
    pub name: String,
    /// The path that a [`RowDraft`](super::RowDraft) takes for it.
    pub path: String,
    /// The field's type, inside any `Option`.
    pub ty: ValueType,
}

pub(super) struct RowType {
    pub(super) root: Rc<FieldType>,
    /// The fields that serde reads.
    pub(super) fields: Rc<[RowField]>,
}

impl RowType {
    pub(super) fn new(row: &NamedType) -> Self {
        let make = row.vtable.read.expect("the batch has checked the type");
        let root = Rc::new(FieldType::root(ValueType::new(make)));
        let fields = row.paths.iter().zip(&row.codecs).zip(row.shape.fields());
        let fields = fields.filter_map(|((declared, codec), field)| {
            let wanted = FieldType::root(ValueType::new(codec.make?));
            let own = || codec.default?.value();
            wanted.default.get_or_init(|| own().or_else(|| wanted.default_from_inside()));
            let path = Search { row, wanted: &wanted }.path(&root, declared)?.join(".");
            let name = match *declared.last().unwrap_or(&"") {
                number if number.parse::<usize>().is_ok() => {
                    let name = name_for_type(field.type_name());
                    // Errors then say `sprite.image`, as the user wrote it, and not `1.image`.
                    if let Some(ty) = root.follow(&path).ok().filter(|_| !path.is_empty()) {
                        ty.path.replace(name.clone());
                    }
                    name
                }
                name => name.to_owned(),
            };
            Some(RowField { name, path, ty: wanted.ty })
        });
        Self { fields: fields.collect(), root }
    }

    /// Puts the names of `compose` fields before a path that skips them, and a tuple's number in
    /// place of a type's name.
    pub(super) fn full_path<'a>(&self, path: &'a str) -> Result<Cow<'a, str>, ValueError> {
        let (first, rest) = path.split_at(path.find('.').unwrap_or(path.len()));
        let own = if let ValueForm::Struct(names) = self.root.form() { names } else { &[] };
        if own.contains(&first) || path.is_empty() || first.parse::<usize>().is_ok() {
            return Ok(path.into());
        }
        let mut found = self.fields.iter().filter(|field| field.name == first);
        match (found.next(), found.next()) {
            (Some(field), None) => Ok(format!("{}{rest}", field.path).into()),
            (Some(one), Some(other)) => {
                let (one, other) = (&one.path, &other.path);
                Err(ValueError::new(format_args!("`{first}` could be `{one}` or `{other}`")))
            }
            _ if own.is_empty() && !matches!(self.root.form(), ValueForm::Tuple(_)) => {
                Ok(path.into())
            }
            _ => {
                let others = self.fields.iter().filter(|it| !own.contains(&&*it.path));
                let known = own.iter().copied().chain(others.map(|field| &*field.name));
                Err(ValueError::new(unknown("field", first, known)))
            }
        }
    }
}

fn name_for_type(type_name: &str) -> String {
    let short = without_paths(type_name);
    let bare = short.trim_start_matches("Option<").split(['<', '>']).next().unwrap_or_default();
    let mut name = String::new();
    for letter in bare.trim_end_matches("2d").trim_end_matches("3d").chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.extend(letter.to_lowercase());
    }
    name
}

struct Search<'a> {
    row: &'a NamedType,
    wanted: &'a FieldType,
}

impl Search<'_> {
    /// The serde names of the `declared` steps. `None` if serde skips the field.
    fn path(&self, from: &FieldType, declared: &[&'static str]) -> Option<Vec<&'static str>> {
        let Some((&step, rest)) = declared.split_first() else {
            // An alias of a number has a name, and `wanted` is the number.
            let is_named = self.wanted.ty.name().is_none_or(|it| from.ty.name() == Some(it));
            return (from.form() == self.wanted.form() && is_named).then(Vec::new);
        };
        let through = |key| Some([vec![key], self.path(&from.child(key), rest)?].concat());
        // A newtype, a transparent struct and a flattened field have no step of their own.
        let inside = || self.path(from, rest);
        match from.form() {
            ValueForm::Struct(names) if names.contains(&step) => through(step),
            ValueForm::Struct(names) => inside().or_else(|| {
                let is_renamed = |name: &_| !self.row.paths.iter().any(|path| path.contains(name));
                names.iter().copied().filter(is_renamed).find_map(through)
            }),
            ValueForm::Tuple(_) if from.key(step).is_ok() => through(step).or_else(inside),
            ValueForm::Any if from.child(step).form() != ValueForm::Any => through(step),
            // serde hides the types under `flatten`.
            ValueForm::Any if rest.is_empty() => {
                let child = from.add_child(step, self.wanted.declared.clone());
                child.default.get_or_init(|| self.wanted.default.get()?.clone());
                Some(vec![step])
            }
            _ => inside(),
        }
    }
}
