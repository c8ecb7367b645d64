//! What the readers of one value, or of all the rows of a save, have in common.
//!
//! An error that passes through `erased_serde` keeps only its text, so its place is kept here.

use std::cell::{Cell, RefCell};

use super::reader::Reader;
use super::{Step, Value, ValueError};
use crate::AnyHandle;

#[derive(Default)]
pub(crate) struct Reading<'a> {
    /// Turns a save's handles into the registry's. With it, missing fields are filled in.
    pub(super) handles: Option<&'a dyn Fn(AnyHandle) -> AnyHandle>,
    /// Fields that serde has no default for, each with a hash that stands for its struct.
    needed: RefCell<Vec<(u64, &'static str)>>,
    failure: RefCell<Option<ValueError>>,
    pub(super) doubtful: Cell<bool>,
}

impl<'a> Reading<'a> {
    pub(crate) fn of_save(handles: &'a dyn Fn(AnyHandle) -> AnyHandle) -> Self {
        Self { handles: Some(handles), ..Self::default() }
    }

    /// Reads a value, with the fields that it is already known to need.
    pub(crate) fn once<T>(
        &self,
        value: &Value,
        default: Option<&Value>,
        read: impl FnOnce(Reader<'_>) -> Result<T, ValueError>,
    ) -> Result<T, ValueError> {
        self.doubtful.set(false);
        let reader = Reader { value, default, trail: None, depth: 0, reading: self };
        let result = read(reader).map_err(|error| reader.place(error));
        let failure = self.failure.take();
        result.map_err(|error| failure.unwrap_or(error))
    }

    /// Reads a value that may be older than its type. Each needed field costs one failed attempt in
    /// the whole reading. `default` is called only once there is one.
    pub(crate) fn filling<'d, T>(
        &self,
        value: &Value,
        default: impl Fn() -> Option<&'d Value>,
        read: impl Fn(Reader<'_>) -> Result<T, ValueError>,
    ) -> Result<T, ValueError> {
        loop {
            let known = self.needed.borrow().len();
            let result = self.once(value, if known == 0 { None } else { default() }, &read);
            if self.needed.borrow().len() == known {
                return result;
            }
        }
    }

    /// Whether the last value may have had a field that went unread.
    pub(crate) fn is_doubtful(&self) -> bool {
        self.doubtful.get()
    }

    pub(super) fn needs(&self, owner: impl Fn() -> u64) -> Vec<&'static str> {
        let needed = self.needed.borrow();
        let owner = if needed.is_empty() { 0 } else { owner() };
        needed.iter().filter(|need| need.0 == owner).map(|need| need.1).collect()
    }

    pub(super) fn learn(&self, owner: u64, field: &'static str) {
        let mut needed = self.needed.borrow_mut();
        if self.handles.is_some() && !needed.contains(&(owner, field)) {
            needed.push((owner, field));
        }
    }

    /// Notes where an error is, unless it is on its way out from further in.
    pub(super) fn fail(&self, mut error: ValueError, path: Vec<Step<'static>>) -> ValueError {
        if error.0.missing.take().is_some() && self.handles.is_some() {
            error.0.cause += "; give it `#[serde(default)]`, or add it in a migration";
        }
        let mut failure = self.failure.borrow_mut();
        let is_known =
            |known: &ValueError| known.0.cause == error.0.cause && known.0.path.starts_with(&path);
        if !failure.as_ref().is_some_and(is_known) {
            *failure = Some(ValueError::new(&error.0.cause).inside(&path));
        }
        error
    }
}
