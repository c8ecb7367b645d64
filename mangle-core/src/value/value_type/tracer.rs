//! A deserializer that steers a type's `Deserialize` along a path, and stops at the path's end.
//!
//! No enclosing value is ever completed, so the type's own validation doesn't interfere.
//!
//! The tracer has two uses: to describe a [`ValueType`](super::ValueType), and to find the Rust
//! type of a field that a save lacks.

use std::cell::{Cell, RefCell};

use serde::de::Expected;

use super::ValueForm;
use super::access::Children;
use crate::handle::HANDLE_TOKEN;
use crate::value::Step;
use crate::value::erased::{
    AnyDeserializer, Build, BuiltType, Error, Request, Result, Source, Visit, Visitor, read_from,
};
use crate::value::reader::{MAX_DEPTH, Reader};

/// Steps, each with a reader of the value that the step starts from. That value supplies the tuple
/// items which a visitor must read before the wanted item.
pub(super) type Path<'a> = &'a [(Step, Reader<'a>)];

/// Aborts a `Deserialize` that was run only to observe it. The error is discarded.
pub(super) fn stop<T>() -> Result<T> {
    Err(Error::new(&""))
}

/// The text between the first two backticks.
pub(super) fn quoted(text: &str) -> Option<String> {
    Some(text.split_once('`')?.1.split_once('`')?.0.to_owned())
}

/// What the tracer observed at the end of its path.
#[derive(Default)]
pub(in crate::value) struct Trace {
    pub(super) form: Cell<Option<ValueForm>>,
    /// The serde name.
    pub(super) name: RefCell<Option<String>>,
    /// The result of deserializing the `candidate` given to [`Trace::run`].
    pub(super) outcome: RefCell<Option<Result<()>>>,
    /// The Rust type, as [`std::any::type_name`] spells it.
    pub(in crate::value) rust_type: Cell<Option<&'static str>>,
    /// The Rust type of the struct or map that the last step started from. `None` for a variant.
    pub(in crate::value) owner: Cell<Option<&'static str>>,
    /// The newtypes entered so far, limited so that `struct A(Box<A>)` can't recurse for ever.
    newtypes: Cell<usize>,
}

impl Trace {
    /// `build` reads the root type. With a `candidate`, the type at the end of the path deserializes
    /// that value.
    pub(super) fn run(
        path: Path<'_>,
        candidate: Option<Reader<'_>>,
        build: Build<'static>,
    ) -> Self {
        let trace = Self::default();
        drop(build(Source(&mut Tracer { path, candidate, trace: &trace })));
        trace
    }

    /// Traces the path that leads to a reader's value.
    pub(in crate::value) fn to(reader: &Reader<'_>, build: Build<'static>) -> Self {
        let mut path = Vec::from_iter(reader.links().map(|link| match link.step {
            // A sequence's items share a type, and reaching the first needs no other item to be
            // read.
            Step::Element(_) => (Step::Item(0), *link.from),
            step => (step.into_owned(), *link.from),
        }));
        path.reverse();
        Self::run(&path, None, build)
    }
}

/// A deserializer that observes the type at the end of a path.
#[derive(Clone, Copy)]
pub(super) struct Tracer<'a> {
    path: Path<'a>,
    candidate: Option<Reader<'a>>,
    trace: &'a Trace,
}

impl<'a> Tracer<'a> {
    /// Runs `read` on the rest of the path. Always returns an error, since after a success the
    /// visitor of a list or map would ask for items for ever.
    pub(super) fn enter<'de>(
        mut self,
        read: impl FnOnce(Source<'_, 'de>) -> Result<()>,
    ) -> Result<()> {
        match self.candidate.filter(|_| self.path.is_empty()) {
            Some(candidate) => drop(self.trace.outcome.replace(Some(read_from(candidate, read)))),
            None => drop(read(Source(&mut self))),
        }
        stop()
    }

    pub(super) fn record_type(self, ty: Option<&BuiltType>) {
        if self.path.is_empty() {
            self.trace.rust_type.set(ty.map(|ty| ty.name()));
        }
    }

    fn record_name(self, name: Option<String>) {
        if self.path.is_empty() && name.as_ref().is_some_and(|name| !name.is_empty()) {
            self.trace.name.replace(name);
        }
    }

    /// Takes the next step. At the end of the path, records `form` and `name`, and stops the trace.
    fn step(self, form: ValueForm, name: &str, visitor: &dyn Expected) -> Result<Children<'a>> {
        if let Some(((step, from), path)) = self.path.split_first() {
            return Ok(Children { step, from, rest: Self { path, ..self }, next: 0 });
        }
        let expected = || quoted(&visitor.to_string());
        self.record_name(if name.is_empty() { expected() } else { Some(name.to_owned()) });
        self.trace.form.set(Some(form));
        stop()
    }

    fn fields(self, form: ValueForm, name: &str, visitor: Visitor<'_, '_>) -> Result<()> {
        let is_variant = matches!(form, ValueForm::Struct(_)) && name.is_empty();
        if self.path.len() == 1 && !is_variant {
            self.trace.owner.set(visitor.ty.map(|ty| ty.built.name()));
        }
        let fields = &mut self.step(form, name, &visitor)?;
        visitor.visit(Visit::Map(fields))
    }

    fn items(self, form: ValueForm, name: &str, visitor: Visitor<'_, '_>) -> Result<()> {
        let items = &mut self.step(form, name, &visitor)?;
        visitor.visit(Visit::Seq(items))
    }

    fn newtype(mut self, name: &str, visitor: Visitor<'_, '_>) -> Result<()> {
        if self.trace.newtypes.replace(self.trace.newtypes.get() + 1) > MAX_DEPTH {
            return stop();
        }
        self.record_name(Some(name.to_owned()));
        visitor.visit(Visit::Newtype(Source(&mut self)))
    }
}

impl<'de> AnyDeserializer<'de> for Tracer<'_> {
    fn request(&mut self, request: Request, visitor: Visitor<'_, 'de>) -> Result<()> {
        macro_rules! int {
            ($ty:ident) => {
                ValueForm::Int { min: $ty::MIN as i128, max: $ty::MAX as u128 }
            };
        }
        let form = match request {
            Request::Any | Request::IgnoredAny if matches!(self.path, [(Step::Item(_), _), ..]) => {
                return self.items(ValueForm::List, "", visitor);
            }
            Request::Any | Request::IgnoredAny => return self.fields(ValueForm::Any, "", visitor),
            Request::Seq => return self.items(ValueForm::List, "", visitor),
            Request::Tuple(len) => return self.items(ValueForm::Tuple(len), "", visitor),
            Request::TupleStruct(name, len) => {
                return self.items(ValueForm::Tuple(len), name, visitor);
            }
            Request::Struct(name, fields) => {
                return self.fields(ValueForm::Struct(fields), name, visitor);
            }
            // A struct with a flattened field can be recognized only by its `expecting` text.
            Request::Map => {
                return match (&visitor as &dyn Expected).to_string().strip_prefix("struct ") {
                    Some(name) => self.fields(ValueForm::Any, name, visitor),
                    None => self.fields(ValueForm::Map, "", visitor),
                };
            }
            Request::Enum(name, variants) => {
                let variant = &mut self.step(ValueForm::Enum(variants), name, &visitor)?;
                return visitor.visit(Visit::Enum(variant));
            }
            Request::Option => {
                let some = self.step(ValueForm::Option, "", &visitor)?;
                // A reader accepts a bare value for `Some`, and its path then has no such step.
                let inner = if matches!(some.step, Step::Some) { some.rest } else { *self };
                return inner.enter(|source| visitor.visit(Visit::Some(source)));
            }
            Request::NewtypeStruct(HANDLE_TOKEN) => ValueForm::Handle,
            Request::NewtypeStruct(name) => return self.newtype(name, visitor),
            Request::UnitStruct(name) => {
                return self.step(ValueForm::Unit, name, &visitor).and(stop());
            }
            Request::Identifier => ValueForm::Any,
            Request::Unit => ValueForm::Unit,
            Request::Bool => ValueForm::Bool,
            Request::I8 => int!(i8),
            Request::I16 => int!(i16),
            Request::I32 => int!(i32),
            Request::I64 => int!(i64),
            Request::I128 => int!(i128),
            Request::U8 => int!(u8),
            Request::U16 => int!(u16),
            Request::U32 => int!(u32),
            Request::U64 => int!(u64),
            Request::U128 => int!(u128),
            Request::F32 => ValueForm::F32,
            Request::F64 => ValueForm::F64,
            Request::Char => ValueForm::Char,
            Request::Str | Request::String => ValueForm::String,
            Request::Bytes | Request::ByteBuf => ValueForm::Bytes,
        };
        self.step(form, "", &visitor).and(stop())
    }
}
