//! Describes a type's values by observing its `Deserialize`.

mod access;
mod blank;
mod tracer;

use std::fmt;

use serde::de::{DeserializeOwned, Error};

use self::blank::Search;
pub(super) use self::tracer::Trace;
use super::erased::{Build, build, read_from};
use super::reader::Reader;
use super::{Defaults, ReadContext, Step, Value, ValueError};
use crate::handle::{AnyHandle, RawHandle};

const NO_SUCH_PLACE: &str = "its type has no such place";

/// Describes the [`Value`]s that fit a type, or a field or item inside a type: an enum's variants,
/// a list's item type, an integer's range.
///
/// The description comes from observing what the type's `Deserialize` requests, one level at a
/// time. Types therefore need no other trait, and may be recursive. A field or item that can't be
/// inspected, or doesn't exist, has the form [`Any`](ValueForm::Any).
///
/// ```
/// # use mangle_core::{ValueForm, ValueType, prelude::*};
/// # use serde::Deserialize;
/// #[derive(Deserialize)] enum Order { Wait, Patrol { stops: Vec<Vec2>, laps: u8 } }
///
/// let order = ValueType::of::<Order>();
/// assert_eq!(order.form(), ValueForm::Enum(&["Wait", "Patrol"]));
///
/// let patrol = order.field("Patrol");
/// assert_eq!(patrol.field("laps").form(), ValueForm::Int { min: 0, max: 255 });
/// assert_eq!(patrol.field("stops").item(0).name(), Some("Vec2"));
/// assert_eq!(patrol.blank()?.to_string(), "(stops: [], laps: 0)");
/// # Ok::<(), mangle_core::ValueError>(())
/// ```
#[derive(Clone)]
pub struct ValueType {
    make: Build<'static>,
    /// The path to this type from the root type, which `make` deserializes. A step into a tuple is
    /// paired with a list of values for the earlier items, which the visitor must read first.
    /// `Step::Field` also selects an enum's variant.
    path: Vec<(Step, Value)>,
    form: ValueForm,
    name: Option<String>,
}

/// The outermost level of a [`ValueType`]. A newtype has the form of what it wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueForm {
    /// Unknown: the type accepts several forms, as an untagged enum does, or flattens a field. Use
    /// the form of an existing value. [`ValueType::field`] may still work.
    Any,
    /// `()`, a unit struct, or a unit variant's payload.
    Unit,
    /// A `bool`.
    Bool,
    /// An integer.
    Int {
        /// The primitive type's minimum.
        min: i128,
        /// The primitive type's maximum.
        max: u128,
    },
    /// An `f32`.
    F32,
    /// An `f64`.
    F64,
    /// A `char`.
    Char,
    /// A string.
    String,
    /// Bytes.
    Bytes,
    /// An `Option` of its [`item`](ValueType::item).
    Option,
    /// Any number of its [`item`](ValueType::item).
    List,
    /// A tuple, tuple struct or array with this many items.
    Tuple(usize),
    /// A map from its [`key`](ValueType::key) to its [`item`](ValueType::item).
    Map,
    /// A struct with these fields. serde lists their aliases too.
    Struct(&'static [&'static str]),
    /// An enum with these variants, aliases included.
    Enum(&'static [&'static str]),
    /// A handle. For a typed handle, [`name`](ValueType::name) is the row type.
    Handle,
}

impl ValueType {
    /// Describes `T`.
    pub fn of<T: DeserializeOwned + 'static>() -> Self {
        Self::new(build::<T>)
    }

    pub(crate) fn new(make: Build<'static>) -> Self {
        Self::at(make, Vec::new())
    }

    fn at(make: Build<'static>, path: Vec<(Step, Value)>) -> Self {
        let mut ty = Self { make, path, form: ValueForm::Any, name: None };
        let trace = ty.trace(None);
        ty.form = trace.form.get().unwrap_or(ValueForm::Any);
        ty.name = if ty.form == ValueForm::Handle { ty.row_type() } else { trace.name.take() };
        ty
    }

    /// The `T` of a `Handle<T>`, taken from its error on being given a handle of no type.
    fn row_type(&self) -> Option<String> {
        let untyped = AnyHandle { raw: RawHandle::from_parts(0, 0, 1)?, kind: 0 };
        tracer::quoted(&self.try_value(&untyped.into()).err()?.0.cause)
    }

    fn trace(&self, candidate: Option<Reader<'_>>) -> Trace {
        let context = ReadContext::default();
        let path = self.path.iter().map(|(step, before)| (step.clone(), context.reader(before)));
        Trace::run(&Vec::from_iter(path), candidate, self.make)
    }

    /// Deserializes `value` as this type.
    fn try_value(&self, value: &Value) -> Result<(), ValueError> {
        ReadContext::default().read(value, None, |reader| match self.path[..] {
            [] => read_from(reader, self.make).map(drop).map_err(ValueError::new),
            _ if let Some(outcome) = self.trace(Some(reader)).outcome.take() => {
                outcome.map_err(ValueError::new)
            }
            _ => Err(ValueError::new(NO_SUCH_PLACE)),
        })
    }

    pub(crate) fn accepts(&self, value: &Value) -> bool {
        self.try_value(value).is_ok()
    }

    /// Whether this is a type of its own, unlike the fields of a struct variant or a tuple variant.
    pub(crate) fn is_named_type(&self) -> bool {
        self.trace(None).rust_type.get().is_some()
    }

    /// A field's value in the `Default` of its struct, or else the `Default` of its own type.
    pub(crate) fn default(&self, defaults: &Defaults) -> Option<Value> {
        let trace = self.trace(None);
        let in_owner = || match self.path.last()? {
            (Step::Field(name), _) => defaults.of(trace.owner.get()?)?.remove(name),
            _ => None,
        };
        in_owner().or_else(|| defaults.of(trace.rust_type.get()?))
    }

    fn inner(&self, step: Step) -> Self {
        use ValueForm::{Any, Enum, List, Map, Struct};
        let make: Build<'static> = match (&step, self.form) {
            (Step::Field(_), Any | Map | Struct(_) | Enum(_))
            | (Step::Entry(..) | Step::Key(_), Map)
            | (Step::Item(_), List)
            | (Step::Some, ValueForm::Option) => self.make,
            _ => |_| Err(Error::custom(NO_SUCH_PLACE)),
        };
        Self::at(make, [&self.path[..], &[(step, Value::Unit)]].concat())
    }

    /// The type of the tuple item that follows items with these values.
    fn item_after(&self, before: &[Value]) -> Self {
        let step = (Step::Item(before.len()), before.to_vec().into());
        Self::at(self.make, [&self.path[..], &[step]].concat())
    }

    /// The type's outermost level.
    pub fn form(&self) -> ValueForm {
        self.form
    }

    /// The type's serde name, such as `Vec2`; for nested newtypes, the innermost name. A
    /// hand-written `Visitor` supplies a name by putting it in backticks in its `expecting` text,
    /// as `Color` and `Asset<Image>` do.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The type of a struct's field, or of the payload of an enum's variant.
    pub fn field(&self, name: &str) -> Self {
        self.inner(Step::Field(name.into()))
    }

    /// The type of a tuple's item. For a list, a map or an option, `index` is ignored, and this is
    /// the type of the items, of the values or of the payload.
    pub fn item(&self, index: usize) -> Self {
        let blank = |ty: Self| ty.blank().unwrap_or_default();
        match self.form {
            ValueForm::Option => self.inner(Step::Some),
            ValueForm::Map => self.inner(Step::Entry(0, blank(self.key()))),
            ValueForm::Tuple(length) => {
                let mut before = Vec::new();
                for _ in 0..index.min(length) {
                    before.push(blank(self.item_after(&before)));
                }
                self.item_after(&before)
            }
            _ => self.inner(Step::Item(0)),
        }
    }

    /// The type of a map's keys.
    pub fn key(&self) -> Self {
        self.inner(Step::Key(0))
    }

    /// A minimal value of the type. Fields with serde defaults are left out, a quaternion is the
    /// identity, an enum is its first variant that can be built, and the rest is zero or empty. If
    /// the type rejects that value, small numbers and optional fields are tried.
    ///
    /// # Errors
    ///
    /// The type rejected every value that was tried.
    pub fn blank(&self) -> Result<Value, ValueError> {
        Search::default().blank(self, 0)
    }
}

impl fmt::Debug for ValueType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut ty = formatter.debug_struct("ValueType");
        ty.field("name", &self.name).field("form", &self.form).finish_non_exhaustive()
    }
}
