//! Builds the values of one type from a save.

use std::any::Any;
use std::cell::OnceCell;

use serde::de::Error;

use crate::data::contents::Kept;
use crate::handle::AnyHandle;
use crate::value::{
    Defaults, FieldDefaults, IgnoredFieldCheck, Node, Packer, ReadContext, Value, ValueError,
    check_round_trip,
};

type Result<T> = std::result::Result<T, ValueError>;

/// What the builders of one save have in common.
#[derive(Clone, Copy)]
pub(super) struct ReadOptions<'a> {
    /// Turns a save's handles into the registry's.
    pub(super) handles: &'a dyn Fn(AnyHandle) -> AnyHandle,
    /// With none, a missing field is an error.
    pub(super) defaults: Option<&'a Defaults>,
}

pub(super) struct ValueReader<'a> {
    kept: &'a Kept,
    reading: ReadContext<'a>,
    default: OnceCell<Option<Value>>,
    heeded: IgnoredFieldCheck,
    /// Holds a value that was built and written again.
    scratch: Packer,
}

impl<'a> ValueReader<'a> {
    pub(super) fn new(kept: &'a Kept, ReadOptions { handles, defaults }: ReadOptions<'a>) -> Self {
        let filling = kept.vtable.find.zip(defaults);
        let filling = filling.map(|(find, defaults)| FieldDefaults { find, defaults });
        Self {
            kept,
            reading: ReadContext::for_save(handles, filling),
            default: OnceCell::new(),
            heeded: IgnoredFieldCheck::default(),
            scratch: Packer::default(),
        }
    }

    pub(super) fn read(&self, value: Node<'_>) -> Result<Box<dyn Any>> {
        let vtable = self.kept.vtable;
        let Some(read) = vtable.read else {
            let cure = "derive `Deserialize` on it, or mark it `#[mangle(transient)]`";
            return Err(ValueError::new(format_args!("this type can't be loaded: {cure}")));
        };
        let make_default = || vtable.codec.default?.value();
        self.reading.read_with_defaults(
            value,
            || self.default.get_or_init(make_default).as_ref(),
            |reader| {
                read(&mut <dyn erased_serde::Deserializer>::erase(reader)).map_err(Error::custom)
            },
        )
    }

    /// Reads a value, and refuses a field that the type doesn't have.
    pub(super) fn build(&mut self, value: Node<'_>) -> Result<Box<dyn Any>> {
        let built = self.read(value)?;
        if self.reading.may_have_ignored_field() && self.write_again(&*built, value) {
            self.check_fields(value)?;
        }
        Ok(built)
    }

    /// Makes sure that a value which was just written loads, and as what it was. `skipped` names
    /// the fields that `skip_serializing_if` left out.
    pub(super) fn verify(&mut self, value: Node<'_>, skipped: &[&str]) -> Result<()> {
        let built = self.read(value)?;
        let may_drift = self.reading.used_deserialize_any() || !skipped.is_empty();
        let is_doubtful = self.reading.may_have_ignored_field();
        if !(may_drift || is_doubtful) || !self.write_again(&*built, value) {
            return Ok(());
        }
        drop(built);
        if value.equals(self.scratch.node(0), &|_, _| true) {
            return Ok(());
        }
        if is_doubtful {
            self.check_fields(value)?;
        }
        if may_drift { check_round_trip(value, self.scratch.node(0), skipped) } else { Ok(()) }
    }

    /// Puts a value that was built from `original` in `scratch`. Returns whether it could.
    fn write_again(&mut self, built: &dyn Any, original: Node<'_>) -> bool {
        self.scratch.restart(original);
        let write = self.kept.vtable.write;
        write.is_some_and(|write| self.scratch.pack(write(built), &|handle| handle.raw).is_ok())
    }

    fn check_fields(&mut self, value: Node<'_>) -> Result<()> {
        let mut heeded = std::mem::take(&mut self.heeded);
        let reads = |value: &Value| self.read(value.into()).is_ok();
        let checked = heeded.check(value, self.scratch.node(0), reads);
        self.heeded = heeded;
        checked
    }
}
