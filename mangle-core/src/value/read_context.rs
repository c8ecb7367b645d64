//! State shared while deserializing one value, or all the rows of one type in a save.
//!
//! An error that passes through a `Source` keeps only its message, so its path is stored here.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::erased::Build;
use super::reader::Reader;
use super::value_type::Trace;
use super::{Defaults, Node, Step, Value, ValueError};
use crate::handle::AnyHandle;

#[derive(Default)]
pub(crate) struct ReadContext<'a> {
    /// Turns a save's handles into the registry's.
    pub(super) handles: Option<&'a dyn Fn(AnyHandle) -> AnyHandle>,
    field_defaults: Option<FieldDefaults<'a>>,
    /// Fields that serde has reported missing, each with a hash that identifies its struct.
    required: RefCell<Vec<(u64, &'static str)>>,
    /// Cached defaults of those fields, keyed by a hash of the field's path within the type.
    defaults: RefCell<HashMap<u64, Rc<Value>>>,
    /// The innermost error so far, with its path.
    failure: RefCell<Option<ValueError>>,
    pub(super) may_have_ignored: Cell<bool>,
    /// Whether the type called `deserialize_any` while reading the last value.
    pub(super) used_any: Cell<bool>,
}

/// The means of finding the default of a field that a save lacks.
#[derive(Clone, Copy)]
pub(crate) struct FieldDefaults<'a> {
    /// The root type's `Deserialize`, which is traced to find the field's Rust type.
    pub(crate) build: Build<'static>,
    pub(crate) defaults: &'a Defaults,
}

impl<'a> ReadContext<'a> {
    /// Without `field_defaults`, a missing field is an error.
    pub(crate) fn for_save(
        handles: &'a dyn Fn(AnyHandle) -> AnyHandle,
        field_defaults: Option<FieldDefaults<'a>>,
    ) -> Self {
        Self { handles: Some(handles), field_defaults, ..Self::default() }
    }

    pub(super) fn reader<'r>(&'r self, value: impl Into<Node<'r>>) -> Reader<'r> {
        Reader { value: value.into(), default: None, link: None, depth: 0, context: self }
    }

    /// Deserializes a value in one attempt. Only fields already known to be required get defaults.
    pub(crate) fn read<'v, T>(
        &self,
        value: impl Into<Node<'v>>,
        default: Option<&Value>,
        read: impl FnOnce(Reader<'_>) -> Result<T, ValueError>,
    ) -> Result<T, ValueError> {
        self.may_have_ignored.set(false);
        self.used_any.set(false);
        let reader = Reader { default, ..self.reader(value.into()) };
        let result = read(reader).map_err(|error| reader.locate(error));
        let failure = self.failure.take();
        result.map_err(|error| failure.unwrap_or(error))
    }

    /// Deserializes a value that may lack newer fields. serde reports one missing field per
    /// attempt, so this retries with a default for each, and remembers the fields for later values.
    /// `default` returns the root type's `Default`, and isn't called until a field is missing.
    pub(crate) fn read_with_defaults<'d, T>(
        &self,
        value: Node<'_>,
        default: impl Fn() -> Option<&'d Value>,
        read: impl Fn(Reader<'_>) -> Result<T, ValueError>,
    ) -> Result<T, ValueError> {
        loop {
            let known = self.required.borrow().len();
            let result = self.read(value, if known == 0 { None } else { default() }, &read);
            if self.required.borrow().len() == known {
                return result;
            }
        }
    }

    /// Whether the type may have ignored a field of the last value.
    pub(crate) fn may_have_ignored_field(&self) -> bool {
        self.may_have_ignored.get()
    }

    /// Whether a type let the last value's kind decide what to build, as an untagged enum does.
    pub(crate) fn used_deserialize_any(&self) -> bool {
        self.used_any.get()
    }

    /// The default of the missing field `name`: its value in its struct's `Default`, or else the
    /// `Default` of its own type. `at` is the reader positioned at the field.
    pub(super) fn default_for(&self, at: &Reader<'_>, name: &str) -> Result<Rc<Value>, ValueError> {
        let mut place = DefaultHasher::new();
        for step in at.links().map(|link| link.step) {
            std::mem::discriminant(&step).hash(&mut place);
            match step {
                Step::Field(name) | Step::Variant(name) => name.hash(&mut place),
                Step::Item(index) => index.hash(&mut place),
                _ => {}
            }
        }
        if let Some(known) = self.defaults.borrow().get(&place.finish()) {
            return Ok(known.clone());
        }
        let value = self.field_defaults.and_then(|FieldDefaults { build, defaults }| {
            let trace = Trace::to(at, build);
            let in_owner = || defaults.of(trace.owner.get()?)?.remove(name);
            in_owner().or_else(|| defaults.of(trace.rust_type.get()?))
        });
        let value = Rc::new(value.ok_or_else(|| {
            ValueError::new(
                "the save lacks this field, and no default is known for it; give it \
                 `#[serde(default)]`, or add it in a migration",
            )
        })?);
        self.defaults.borrow_mut().insert(place.finish(), value.clone());
        Ok(value)
    }

    pub(super) fn required_fields(&self, owner: impl Fn() -> u64) -> Vec<&'static str> {
        let required = self.required.borrow();
        let owner = if required.is_empty() { 0 } else { owner() };
        required.iter().filter(|entry| entry.0 == owner).map(|entry| entry.1).collect()
    }

    pub(super) fn add_required(&self, owner: u64, field: &'static str) {
        let mut required = self.required.borrow_mut();
        if self.field_defaults.is_some() && !required.contains(&(owner, field)) {
            required.push((owner, field));
        }
    }

    /// Stores the error with its path, unless the same error is already stored with a deeper path.
    pub(super) fn fail(&self, mut error: ValueError, path: Vec<Step>) -> ValueError {
        if error.0.missing.take().is_some() && self.handles.is_some() {
            error.0.cause += "; give it `#[serde(default)]`, or add it in a migration";
        }
        let mut failure = self.failure.borrow_mut();
        let is_known =
            |known: &ValueError| known.0.cause == error.0.cause && known.0.path.starts_with(&path);
        if !failure.as_ref().is_some_and(is_known) {
            failure.insert(ValueError::new(&error.0.cause)).0.path = path;
        }
        error
    }
}
