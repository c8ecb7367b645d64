//! What a type's values may be, as its own `Deserialize` tells it.

mod access;
mod blank;
mod tracer;

use std::fmt;

use serde::de::DeserializeOwned;

use self::blank::Search;
use self::tracer::{Hop, Make};
use super::{Step, Value, ValueError};

/// What a [`Value`] must be like to fit a type, or one place inside a type: the other variants of an
/// enum, what an empty list would hold, the range of an integer.
///
/// It is found by watching what the type's `Deserialize` asks for, one level at a time, so types
/// need nothing more than that, and may contain themselves. A place that can't be seen into, or
/// that isn't there, has the form [`Any`](ValueForm::Any).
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
    make: Make,
    /// The way here from the type that `make` makes.
    hops: Vec<Hop>,
    form: ValueForm,
    name: Option<String>,
}

/// The outermost level of a [`ValueType`]. A newtype has the form of what it wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueForm {
    /// The type doesn't say: it takes several forms, as an untagged enum does, or flattens a field.
    /// Go by the value that it has. [`ValueType::field`] may still see into it.
    Any,
    /// `()`, a unit struct, or what a unit variant holds.
    Unit,
    /// A `bool`.
    Bool,
    /// An integer.
    Int {
        /// The least of its primitive type.
        min: i128,
        /// The greatest.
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
    /// An enum with these variants, likewise.
    Enum(&'static [&'static str]),
    /// A handle. Its [`name`](ValueType::name) is the type of row that it wants, if any.
    Handle,
}

impl ValueType {
    /// That of a `T`.
    pub fn of<T: DeserializeOwned + 'static>() -> Self {
        Self::new(|from| Ok(Box::new(T::deserialize(from)?)))
    }

    pub(crate) fn new(make: Make) -> Self {
        Self::at(make, Vec::new())
    }

    fn at(make: Make, hops: Vec<Hop>) -> Self {
        let (form, name) = tracer::look(make, &hops);
        Self { make, hops, form, name }
    }

    fn inner(&self, step: Step) -> Self {
        Self::at(self.make, [&self.hops[..], &[(step, Vec::new())]].concat())
    }

    /// The type of the tuple item that follows items with these values.
    fn item_after(&self, before: &[Value]) -> Self {
        let hop = (Step::Item(before.len()), before.to_vec());
        Self::at(self.make, [&self.hops[..], &[hop]].concat())
    }

    /// Its outermost level.
    pub fn form(&self) -> ValueForm {
        self.form
    }

    /// The name that serde has for it, such as `Vec2`; for newtypes the innermost. A hand-written
    /// `Visitor` gives one by putting it in backticks in what it is `expecting`, as `Color` and
    /// `Asset<Image>` do.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// That of a struct's field, or of what an enum's variant holds.
    pub fn field(&self, name: &str) -> Self {
        self.inner(Step::Field(name.into()))
    }

    /// That of a tuple's item. Whatever the index, that of a list's items, of a map's values, or of
    /// what an option holds.
    pub fn item(&self, index: usize) -> Self {
        let blank = |kind: Self| kind.blank().unwrap_or_default();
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

    /// That of a map's keys.
    pub fn key(&self) -> Self {
        self.inner(Step::Key(0))
    }

    /// A plain value that fits. Fields that serde has defaults for are left out, a quaternion is the
    /// identity, an enum is its first variant that can be made, and the rest is zero or empty. Where
    /// the type refuses that, small numbers and optional fields are tried.
    ///
    /// # Errors
    ///
    /// The type refused all that was tried.
    pub fn blank(&self) -> Result<Value, ValueError> {
        Search::default().blank(self, 0)
    }
}

impl fmt::Debug for ValueType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut kind = formatter.debug_struct("ValueType");
        kind.field("name", &self.name).field("form", &self.form).finish_non_exhaustive()
    }
}
