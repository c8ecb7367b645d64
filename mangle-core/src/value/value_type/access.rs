//! The accessors of the [`Tracer`], which steer a visitor to one child.

use serde::de::{Deserialize, DeserializeSeed};

use super::tracer::{Tracer, stop};
use crate::value::erased::{AnyEnum, AnyMap, AnySeq, Error, Payload, Request, Result, Seed};
use crate::value::reader::Reader;
use crate::value::{Node, Step, StepRef};

/// Supplies the key, variant name or earlier items that lead to one child, and traces that child.
pub(super) struct Children<'a> {
    pub(super) step: &'a Step,
    pub(super) from: &'a Reader<'a>,
    /// The tracer for the child, which has the rest of the path.
    pub(super) rest: Tracer<'a>,
    /// The index of the next item.
    pub(super) next: usize,
}

impl Children<'_> {
    fn supply(&self, step: StepRef<'_>, value: Node<'_>, seed: Seed<'_, '_>) -> Result<()> {
        self.from.enter(step, value, |from| seed.deserialize(from)).map_err(|it| Error::new(&it))
    }
}

impl<'de> AnySeq<'de> for Children<'_> {
    fn next(&mut self, seed: Seed<'_, 'de>) -> Result<()> {
        let index = self.next;
        self.next += 1;
        if !matches!(*self.step, Step::Item(wanted) if index < wanted) {
            return self.value(seed);
        }
        match self.from.value.as_list().and_then(|mut items| items.nth(index)) {
            Some(item) => self.supply(Step::Item(index), item, seed),
            None => stop(),
        }
    }
}

impl<'de> AnyMap<'de> for Children<'_> {
    fn key(&mut self, seed: Seed<'_, 'de>) -> Result<()> {
        let key = match self.step {
            Step::Field(name) | Step::Variant(name) => &name.as_str().into(),
            Step::Entry(_, key) => key,
            _ => return self.value(seed),
        };
        self.supply(Step::Key(0), Node::Tree(key), seed)
    }

    fn value(&mut self, seed: Seed<'_, 'de>) -> Result<()> {
        self.rest.record_type(seed.ty);
        self.rest.enter(|source| seed.read(source))
    }
}

impl<'de> AnyEnum<'de> for Children<'_> {
    fn variant(&mut self, seed: Seed<'_, 'de>) -> Result<()> {
        self.key(seed)
    }

    fn payload(&mut self, payload: Payload<'_, 'de>) -> Result<()> {
        let (request, visitor) = match payload {
            Payload::Unit => return self.rest.enter(|source| <()>::deserialize(source)),
            Payload::Newtype(seed) => return self.value(seed),
            Payload::Tuple(length, visitor) => (Request::Tuple(length), visitor),
            Payload::Struct(fields, visitor) => (Request::Struct("", fields), visitor),
        };
        self.rest.enter(|source| source.0.request(request, visitor))
    }
}
