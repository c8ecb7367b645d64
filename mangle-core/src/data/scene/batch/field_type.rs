//! A type and the types inside it, each traced once for all the rows of a batch.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::rc::Rc;

use crate::data::scanner::token::quote;
use crate::data::scene::error::unknown;
use crate::value::{Value, ValueError, ValueForm, ValueType};

/// The most steps from a row to a value.
const MAX_DEPTH: usize = 32;

const AXES: [&str; 4] = ["x", "y", "z", "w"];

pub(super) struct FieldType {
    /// The type inside any `Option`s, since a scene may leave out `Some`.
    pub(super) ty: ValueType,
    /// The type as it is declared.
    pub(super) declared: ValueType,
    /// The path from the row, for errors.
    pub(super) path: RefCell<String>,
    depth: usize,
    children: RefCell<BTreeMap<String, Rc<Self>>>,
    /// The fields that serde has reported missing.
    pub(super) required: RefCell<Vec<String>>,
    /// The value for when the field is missing.
    pub(super) default: OnceCell<Option<Value>>,
}

impl FieldType {
    pub(super) fn root(declared: ValueType) -> Self {
        let inner = |ty: &ValueType| (ty.form() == ValueForm::Option).then(|| ty.item(0));
        let ty = std::iter::successors(Some(declared.clone()), inner).take(MAX_DEPTH).last();
        let (ty, (path, children, required, default)) =
            (ty.expect("there is a first"), Default::default());
        Self { ty, declared, path, depth: 0, children, required, default }
    }

    pub(super) fn form(&self) -> ValueForm {
        self.ty.form()
    }

    pub(super) fn error(&self, cause: impl Display) -> ValueError {
        match self.path.borrow().as_str() {
            "" => ValueError::new(cause),
            path => ValueError::new(format_args!("{}: {cause}", quote(path))),
        }
    }

    /// Checks a step of a path, and returns its usual spelling: `0` for a vector's `x`.
    pub(super) fn key(&self, step: &str) -> Result<String, ValueError> {
        let listed = |kind, names: &[&str]| match names.contains(&step) {
            true => Ok(step.to_owned()),
            false => Err(self.error(unknown(kind, step, names.iter().copied()))),
        };
        let is_word = step.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
        match self.form() {
            _ if self.depth == MAX_DEPTH => {
                Err(self.error(format_args!("this nests deeper than {MAX_DEPTH} levels")))
            }
            ValueForm::Struct(fields) => listed("field", fields),
            ValueForm::Enum(variants) => listed("variant", variants),
            ValueForm::Tuple(length) => {
                let axes = &AXES[..length.min(AXES.len())];
                let index = axes.iter().position(|&axis| axis == step).or(step.parse().ok());
                let index = index.filter(|&index| index < length);
                index.map_or_else(|| listed("field", axes), |index| Ok(index.to_string()))
            }
            ValueForm::Map => Ok(step.to_owned()),
            ValueForm::Any if is_word && !step.is_empty() => Ok(step.to_owned()),
            _ => listed("field", &[]),
        }
    }

    /// The type at a [key](Self::key). All items of a list, and all values of a map, share one.
    pub(super) fn child(&self, key: &str) -> Rc<Self> {
        let key = if matches!(self.form(), ValueForm::List | ValueForm::Map) { "" } else { key };
        let known = self.children.borrow().get(key).cloned();
        known.unwrap_or_else(|| match self.form() {
            ValueForm::Tuple(_) => self.add_child(key, self.ty.item(key.parse().unwrap_or(0))),
            _ if key.is_empty() => self.add_child(key, self.ty.item(0)),
            _ => self.add_child(key, self.ty.field(key)),
        })
    }

    pub(super) fn add_child(&self, key: &str, ty: ValueType) -> Rc<Self> {
        let path = match (self.path.borrow().as_str(), key) {
            (path, "") => format!("{path}[]"),
            ("", key) => key.to_owned(),
            (path, key) => format!("{path}.{key}"),
        };
        let child = Rc::new(Self { path: path.into(), depth: self.depth + 1, ..Self::root(ty) });
        self.children.borrow_mut().insert(key.to_owned(), child.clone());
        child
    }

    pub(super) fn follow(self: &Rc<Self>, path: &str) -> Result<Rc<Self>, ValueError> {
        let mut steps = path.split('.').filter(|_| !path.is_empty());
        steps.try_fold(self.clone(), |ty, step| Ok(ty.child(&ty.key(step)?)))
    }

    /// For a type with no `Default`: a struct or a newtype gets the defaults of what is inside it.
    /// No enum's variant is guessed, nor the path of an asset.
    pub(super) fn default_from_inside(&self) -> Option<Value> {
        match self.declared.form() {
            _ if self.depth == MAX_DEPTH => None,
            // A longer tuple may be a quaternion or a matrix, whose default isn't zero.
            ValueForm::Struct(_) | ValueForm::Tuple(..=3) => Some(Value::Struct(Vec::new())),
            ValueForm::Any | ValueForm::Char | ValueForm::Enum(_) | ValueForm::Tuple(_) => None,
            _ if self.ty.name().is_some_and(|name| name.starts_with("Asset<")) => None,
            _ => self.declared.blank().ok(),
        }
    }
}
