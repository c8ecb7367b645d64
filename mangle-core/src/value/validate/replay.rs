//! The deserializer that replays a [`Recording`], optionally with one value replaced.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::vec;

use serde::de::{Error as _, Unexpected};

use super::recording::{Recording, Visit};
use crate::value::erased::{
    self, AnyDeserializer, AnyEnum, AnyMap, AnySeq, Error, Payload, Request, Result, Seed, Source,
    Visitor,
};
use crate::value::reader::Names;
use crate::value::skipped_fields::{Layouts, TypeOrField};

/// `Settings::prunes` shortens a list with more descendants than this, or a map with more entries.
const LARGE: usize = 64;

/// How many entries at each end of a pruned map are kept.
const MAP_EDGE: usize = 16;

#[derive(Default)]
pub(super) struct Settings<'a> {
    /// Replayed in place of the value at `Replay::focus`, or of the whole entry if that is a key.
    pub(super) replacement: &'a [&'a Recording],
    /// Whether to leave out most of each large collection, so that a probe costs little.
    pub(super) prunes: bool,
    /// If set, records the types and fields that the replay builds.
    pub(super) layouts: Option<&'a RefCell<Layouts>>,
    /// The number of values queued for replay so far.
    pub(super) cost: Cell<usize>,
}

/// A deserializer of a recorded value.
#[derive(Clone, Copy)]
pub(super) struct Replay<'a> {
    pub(super) recording: &'a Recording,
    /// The path from `recording` to the value that `Settings::replacement` replaces, as indices
    /// into `children`. Empty if nothing inside `recording` is replaced.
    pub(super) focus: &'a [usize],
    pub(super) settings: &'a Settings<'a>,
}

impl<'a> Replay<'a> {
    fn learn(self, update: impl FnOnce(&mut Layouts)) {
        if let Some(layouts) = self.settings.layouts {
            update(&mut layouts.borrow_mut());
        }
    }

    /// Records in [`Layouts`] the type that a visitor builds. `read` is a struct's field names.
    /// Returns the type if the visitor is a derived one, whose fields should be recorded too.
    fn record_type(self, visitor: &Visitor<'_, '_>, read: Option<Names>) -> Option<Owner<'a>> {
        let type_id = self.settings.layouts?.borrow_mut().record_visitor(visitor.ty?, read)?;
        Some(Owner { type_id, variant: "" })
    }

    /// The children to replay, after pruning and replacement. A list of up to `fixed_length` items
    /// may be a tuple, which needs all its items, so it is never pruned.
    fn children(self, fixed_length: usize, owner: Option<Owner<'a>>) -> Children<'a> {
        let (children, settings) = (&self.recording.children, self.settings);
        let width = if matches!(self.recording.visit, Visit::Map) { 2 } else { 1 };
        let (count, focused) = (children.len() / width, self.focus.first().map(|at| at / width));
        let kept: Vec<_> = match self.recording.visit {
            Visit::Seq
                if settings.prunes && count > fixed_length && self.recording.size > LARGE =>
            {
                vec![focused.unwrap_or(0)]
            }
            Visit::Map if settings.prunes && count > LARGE => {
                let middle = focused.filter(|at| (MAP_EDGE..count - MAP_EDGE).contains(at));
                (0..MAP_EDGE).chain(middle).chain(count - MAP_EDGE..count).collect()
            }
            _ => (0..count).collect(),
        };
        let mut items = Vec::with_capacity(kept.len() * width);
        let plain = |recording| Self { recording, focus: &[], settings };
        for first in kept.into_iter().map(|item| item * width) {
            for (index, recording) in children.iter().enumerate().skip(first).take(width) {
                match self.focus {
                    [at] if *at == index => {
                        items.extend(settings.replacement.iter().copied().map(plain));
                        break;
                    }
                    [at, focus @ ..] if *at == index => {
                        items.push(Self { recording, focus, settings })
                    }
                    _ => items.push(plain(recording)),
                }
            }
        }
        settings.cost.update(|cost| cost + items.len());
        Children { items: items.into_iter(), parent: self, owner, key: None, index: 0 }
    }

    fn only_child(self) -> Result<Self> {
        self.children(usize::MAX, None).take()
    }

    fn mismatch(self, visitor: &Visitor<'_, '_>) -> Error {
        match &self.recording.visit {
            Visit::Bytes(bytes) => Error::invalid_type(Unexpected::Bytes(bytes), visitor),
            _ => rejection(),
        }
    }

    fn replay_seq(
        self,
        fixed_length: usize,
        owner: Option<Owner<'a>>,
        to: Visitor<'_, '_>,
    ) -> Result<()> {
        match self.recording.visit {
            Visit::Seq => to.visit(erased::Visit::Seq(&mut self.children(fixed_length, owner))),
            _ => Err(self.mismatch(&to)),
        }
    }

    fn replay_map(self, owner: Option<Owner<'a>>, to: Visitor<'_, '_>) -> Result<()> {
        match self.recording.visit {
            Visit::Map => to.visit(erased::Visit::Map(&mut self.children(0, owner))),
            _ => Err(self.mismatch(&to)),
        }
    }

    /// Makes the call that was recorded.
    fn replay(self, to: Visitor<'_, '_>) -> Result<()> {
        use erased::Visit as As;
        match self.recording.visit {
            Visit::Unit => to.visit(As::Unit),
            Visit::Bool(value) => to.visit(As::Bool(value)),
            Visit::I64(value) => to.visit(As::I64(value)),
            Visit::U64(value) => to.visit(As::U64(value)),
            Visit::I128(value) => to.visit(As::I128(value)),
            Visit::U128(value) => to.visit(As::U128(value)),
            Visit::F32(value) => to.visit(As::F32(value)),
            Visit::F64(value) => to.visit(As::F64(value)),
            Visit::Char(value) => to.visit(As::Char(value)),
            Visit::Str(ref value) => to.visit(As::Str(value)),
            Visit::Bytes(ref value) => to.visit(As::Bytes(value)),
            Visit::None => to.visit(As::None),
            Visit::Some => to.visit(As::Some(Source(&mut self.only_child()?))),
            Visit::Newtype => to.visit(As::Newtype(Source(&mut self.only_child()?))),
            Visit::Seq => self.replay_seq(4, None, to),
            Visit::Map => self.replay_map(None, to),
            Visit::Enum => to.visit(As::Enum(&mut self.children(usize::MAX, None))),
        }
    }
}

/// Nothing reads the message of a replay's error.
fn rejection() -> Error {
    Error::new(&"")
}

impl<'de> AnyDeserializer<'de> for Replay<'_> {
    fn request(&mut self, request: Request, to: Visitor<'_, 'de>) -> Result<()> {
        use erased::Visit as As;
        let recorded = &self.recording.visit;
        match request {
            Request::IgnoredAny | Request::UnitStruct(_) => to.visit(As::Unit),
            Request::Identifier if !matches!(recorded, Visit::Str(_) | Visit::Bytes(_)) => {
                Err(rejection())
            }
            Request::Option => match (self.record_type(&to, None), recorded) {
                (_, Visit::None | Visit::Unit) => to.visit(As::None),
                (_, Visit::Some) => self.replay(to),
                _ => Err(self.mismatch(&to)),
            },
            Request::NewtypeStruct(_) => match (self.record_type(&to, None), recorded) {
                // `Layouts` needs the type of the newtype's field. A derived visitor accepts the field
                // as a one-item sequence too, and then gives its type in a seed.
                (owner @ Some(_), Visit::Newtype) => {
                    to.visit(As::Seq(&mut self.children(usize::MAX, owner)))
                }
                // ron's `RawValue` asks for a newtype, and is given its text as a string.
                (_, Visit::Newtype | Visit::Str(_)) => self.replay(to),
                _ => Err(self.mismatch(&to)),
            },
            Request::Seq => self.replay_seq(0, None, to),
            Request::Tuple(_) | Request::TupleStruct(..) => {
                self.replay_seq(usize::MAX, self.record_type(&to, None), to)
            }
            Request::Map => self.replay_map(self.record_type(&to, None), to),
            Request::Struct(_, fields) => self.replay_map(self.record_type(&to, Some(fields)), to),
            Request::Enum(..) => match (self.record_type(&to, None), recorded) {
                (owner, Visit::Enum) => to.visit(As::Enum(&mut self.children(usize::MAX, owner))),
                _ => Err(self.mismatch(&to)),
            },
            _ => {
                to.ty.inspect(|ty| self.learn(|layouts| layouts.record_any((ty.name)())));
                self.replay(to)
            }
        }
    }
}

/// The struct or variant that a derived visitor is building.
#[derive(Clone, Copy)]
struct Owner<'a> {
    type_id: TypeId,
    variant: &'a str,
}

/// The children of a list, map or enum that are still to be replayed.
struct Children<'a> {
    items: vec::IntoIter<Replay<'a>>,
    parent: Replay<'a>,
    owner: Option<Owner<'a>>,
    /// The latest map key, if it is a string: the name of the field that is read next.
    key: Option<&'a str>,
    /// The position of that field.
    index: usize,
}

impl<'a> Children<'a> {
    fn take(&mut self) -> Result<Replay<'a>> {
        self.items.next().ok_or_else(rejection)
    }

    fn record_collections(&self, seed: &Seed<'_, '_>) {
        seed.collections.inspect(|it| self.parent.learn(|layouts| layouts.record_collections(it)));
    }
}

impl<'de> AnySeq<'de> for Children<'_> {
    fn next(&mut self, seed: Seed<'_, 'de>) -> Result<()> {
        self.record_collections(&seed);
        if self.items.as_slice().is_empty() { Ok(()) } else { self.value(seed) }
    }
}

impl<'de> AnyMap<'de> for Children<'_> {
    fn key(&mut self, seed: Seed<'_, 'de>) -> Result<()> {
        self.record_collections(&seed);
        let Some(mut key) = self.items.next() else { return Ok(()) };
        self.key = key.recording.as_str();
        seed.read(Source(&mut key))
    }

    fn value(&mut self, seed: Seed<'_, 'de>) -> Result<()> {
        if let Some((Owner { type_id, variant }, ty)) = self.owner.zip(seed.ty) {
            let field =
                TypeOrField::field(type_id, variant, self.key.map(str::as_bytes), self.index);
            self.parent.learn(|layouts| layouts.record_field(field, *ty, seed.is_plain));
            self.index += 1;
        }
        seed.read(Source(&mut self.take()?))
    }
}

impl<'de> AnyEnum<'de> for Children<'_> {
    fn variant(&mut self, seed: Seed<'_, 'de>) -> Result<()> {
        let mut name = self.take()?;
        self.owner =
            self.owner.zip(name.recording.as_str()).map(|(it, variant)| Owner { variant, ..it });
        seed.read(Source(&mut name))
    }

    fn payload(&mut self, payload: Payload<'_, 'de>) -> Result<()> {
        match payload {
            Payload::Unit => Ok(()),
            Payload::Newtype(seed) => self.value(seed),
            Payload::Tuple(_, visitor) => self.take()?.replay_seq(usize::MAX, self.owner, visitor),
            Payload::Struct(_, visitor) => self.take()?.replay_map(self.owner, visitor),
        }
    }
}
