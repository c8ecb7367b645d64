//! Deserializes the values of one type from a save, and checks that no data is lost.

use std::any::Any;
use std::cell::OnceCell;

use serde::de::Error;

use crate::data::catalogue::NamedType;
use crate::handle::AnyHandle;
use crate::value::erased::read_from;
use crate::value::{
    Defaults, FieldDefaults, IgnoredFieldCheck, Node, Packer, ReadContext, Value, ValueError,
    check_round_trip,
};

type Result<T> = std::result::Result<T, ValueError>;

/// The settings that all [`ValueReader`]s of one save share.
#[derive(Clone, Copy)]
pub(super) struct ReadOptions<'a> {
    /// Turns a save's handles into the registry's.
    pub(super) handles: &'a dyn Fn(AnyHandle) -> AnyHandle,
    /// The values for missing fields. With `None`, a missing field is an error.
    pub(super) defaults: Option<&'a Defaults>,
}

pub(super) struct ValueReader<'a> {
    ty: &'a NamedType,
    context: ReadContext<'a>,
    default: OnceCell<Option<Value>>,
    field_check: IgnoredFieldCheck,
    /// Holds a deserialized value that was serialized again, for comparison with the original.
    scratch: Packer,
}

impl<'a> ValueReader<'a> {
    pub(super) fn new(ty: &'a NamedType, options: ReadOptions<'a>) -> Self {
        let ReadOptions { handles, defaults } = options;
        let field_defaults = ty.vtable.read.zip(defaults);
        let field_defaults =
            field_defaults.map(|(build, defaults)| FieldDefaults { build, defaults });
        Self {
            ty,
            context: ReadContext::for_save(handles, field_defaults),
            default: OnceCell::new(),
            field_check: IgnoredFieldCheck::default(),
            scratch: Packer::default(),
        }
    }

    /// Takes the fields that later values lack from this value, in place of the type's `Default`.
    pub(super) fn set_default(&mut self, default: Value) {
        self.default = Some(default).into();
    }

    pub(super) fn read(&self, value: Node<'_>) -> Result<Box<dyn Any>> {
        let vtable = self.ty.vtable;
        let Some(read) = vtable.read else {
            let fix = "derive `Deserialize` on it, or mark it `#[mangle(transient)]`";
            return Err(ValueError::new(format_args!("this type can't be loaded: {fix}")));
        };
        let make_default = || vtable.codec.default?.value();
        self.context.read_with_defaults(
            value,
            || self.default.get_or_init(make_default).as_ref(),
            |reader| read_from(reader, read).map_err(Error::custom),
        )
    }

    /// Reads a value, and refuses a field that the type doesn't have.
    pub(super) fn read_strict(&mut self, value: Node<'_>) -> Result<Box<dyn Any>> {
        let built = self.read(value)?;
        if self.context.may_have_ignored_field() && self.reserialize(&*built, value) {
            self.check_fields(value)?;
        }
        Ok(built)
    }

    /// Checks that a newly serialized value deserializes to an equal value. `skipped` names the
    /// fields that `skip_serializing_if` left out.
    pub(super) fn verify(&mut self, value: Node<'_>, skipped: &[&str]) -> Result<()> {
        let built = self.read(value)?;
        let may_differ = self.context.used_deserialize_any() || !skipped.is_empty();
        let may_ignore = self.context.may_have_ignored_field();
        if !(may_differ || may_ignore) || !self.reserialize(&*built, value) {
            return Ok(());
        }
        drop(built);
        if value.equals(self.scratch.node(0), &|_, _| true) {
            return Ok(());
        }
        if may_ignore {
            self.check_fields(value)?;
        }
        if may_differ { check_round_trip(value, self.scratch.node(0), skipped) } else { Ok(()) }
    }

    /// Serializes `built`, which was read from `original`, into `scratch`. Returns whether it
    /// could.
    fn reserialize(&mut self, built: &dyn Any, original: Node<'_>) -> bool {
        self.scratch.restart(original);
        let item = self.ty.vtable.write.map(|erase| erase.item(built));
        item.is_some_and(|item| self.scratch.pack(&item, &|handle| handle.raw).is_ok())
    }

    fn check_fields(&mut self, value: Node<'_>) -> Result<()> {
        let mut field_check = std::mem::take(&mut self.field_check);
        let reads = |value: &Value| self.read(value.into()).is_ok();
        let checked = field_check.check(value, self.scratch.node(0), reads);
        self.field_check = field_check;
        checked
    }
}
