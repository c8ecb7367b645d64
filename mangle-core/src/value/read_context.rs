//! What the readers of one value, or of all the rows of a save, have in common.
//!
//! An error that passes through `erased_serde` keeps only its text, so its place is kept here.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::reader::Reader;
use super::{Defaults, Node, Step, TypeFinder, Value, ValueError};
use crate::handle::AnyHandle;

#[derive(Default)]
pub(crate) struct ReadContext<'a> {
    /// Turns a save's handles into the registry's.
    pub(super) handles: Option<&'a dyn Fn(AnyHandle) -> AnyHandle>,
    filling: Option<FieldDefaults<'a>>,
    /// Fields that serde has no default for, each with a hash that stands for its struct.
    needed: RefCell<Vec<(u64, &'static str)>>,
    /// Their defaults, by a hash of the place in the type.
    found: RefCell<HashMap<u64, Rc<Value>>>,
    failure: RefCell<Option<ValueError>>,
    pub(super) doubtful: Cell<bool>,
    pub(super) guessed: Cell<bool>,
}

/// What it takes to give a missing field its default.
#[derive(Clone, Copy)]
pub(crate) struct FieldDefaults<'a> {
    /// Runs the `Deserialize` of the type that is being read.
    pub(crate) find: fn(TypeFinder<'_>),
    pub(crate) defaults: &'a Defaults,
}

impl<'a> ReadContext<'a> {
    /// With no `filling`, a missing field is an error.
    pub(crate) fn for_save(
        handles: &'a dyn Fn(AnyHandle) -> AnyHandle,
        filling: Option<FieldDefaults<'a>>,
    ) -> Self {
        Self { handles: Some(handles), filling, ..Self::default() }
    }

    /// Reads a value, with the fields that it is already known to need.
    pub(crate) fn read<'v, T>(
        &self,
        value: impl Into<Node<'v>>,
        default: Option<&Value>,
        read: impl FnOnce(Reader<'_>) -> Result<T, ValueError>,
    ) -> Result<T, ValueError> {
        self.doubtful.set(false);
        self.guessed.set(false);
        let reader = Reader { value: value.into(), default, trail: None, depth: 0, reading: self };
        let result = read(reader).map_err(|error| reader.place(error));
        let failure = self.failure.take();
        result.map_err(|error| failure.unwrap_or(error))
    }

    /// Reads a value that may be older than its type. Each needed field costs one failed attempt in
    /// the whole reading. `default` is called only once there is one.
    pub(crate) fn read_with_defaults<'d, T>(
        &self,
        value: Node<'_>,
        default: impl Fn() -> Option<&'d Value>,
        read: impl Fn(Reader<'_>) -> Result<T, ValueError>,
    ) -> Result<T, ValueError> {
        loop {
            let known = self.needed.borrow().len();
            let result = self.read(value, if known == 0 { None } else { default() }, &read);
            if self.needed.borrow().len() == known {
                return result;
            }
        }
    }

    /// Whether the last value may have had a field that went unread.
    pub(crate) fn may_have_ignored_field(&self) -> bool {
        self.doubtful.get()
    }

    /// Whether a type went by the form of the last value, as an untagged enum does.
    pub(crate) fn used_deserialize_any(&self) -> bool {
        self.guessed.get()
    }

    /// The default of the missing field that the reader is at.
    pub(super) fn default_for(&self, at: &Reader<'_>, name: &str) -> Result<Rc<Value>, ValueError> {
        let mut place = DefaultHasher::new();
        for hop in at.hops_back().map(|trail| trail.hop) {
            std::mem::discriminant(&hop).hash(&mut place);
            match hop {
                Step::Field(name) | Step::Variant(name) => name.hash(&mut place),
                Step::Item(index) => index.hash(&mut place),
                _ => {}
            }
        }
        if let Some(known) = self.found.borrow().get(&place.finish()) {
            return Ok(known.clone());
        }
        let value = self.filling.and_then(|FieldDefaults { find, defaults }| {
            let types = TypeFinder::run(find, at);
            let in_owner = || defaults.of(types.owner?)?.remove(name);
            in_owner().or_else(|| defaults.of(types.field?))
        });
        let value = Rc::new(value.ok_or_else(|| {
            ValueError::new(
                "the save lacks this field, and no default is known for it; give it \
                 `#[serde(default)]`, or add it in a migration",
            )
        })?);
        self.found.borrow_mut().insert(place.finish(), value.clone());
        Ok(value)
    }

    pub(super) fn needs(&self, owner: impl Fn() -> u64) -> Vec<&'static str> {
        let needed = self.needed.borrow();
        let owner = if needed.is_empty() { 0 } else { owner() };
        needed.iter().filter(|need| need.0 == owner).map(|need| need.1).collect()
    }

    pub(super) fn learn(&self, owner: u64, field: &'static str) {
        let mut needed = self.needed.borrow_mut();
        if self.filling.is_some() && !needed.contains(&(owner, field)) {
            needed.push((owner, field));
        }
    }

    /// Notes where an error is, unless it is on its way out from further in.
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
