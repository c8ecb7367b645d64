//! Rows, extra data and events by name, for code that doesn't know their types.

mod kinds;
mod writing;

use std::any::Any;
use std::fmt;

use smallvec::SmallVec;

pub(crate) use self::writing::build;
use self::writing::write;
use super::catalogue::only;
pub(crate) use super::catalogue::{Catalogue, Listed};
use crate::api::lend::Writer;
use crate::api::schema::{NoSchema, Schema};
use crate::api::world::World;
use crate::error::Error;
use crate::events::posts::AnyEvent;
use crate::handle::{AnyHandle, RawHandle};
use crate::model::codec::Codec;
use crate::model::shape::Shape;
use crate::value::{Step, Value, ValueError};

/// A [`World`](crate::World) in which types, fields and events go by name, and hold [`Value`]s: what
/// a script, a console or an editor needs. [`World::reflect`](crate::World::reflect) lends it.
///
/// A field can be read if its type has `Serialize`, and written if it has `Deserialize` too. Its row
/// needs neither. Fields are those that systems see: `compose` is flattened, and aliases are
/// unwrapped. Where two composed fields share a name, say `body.mass`.
///
/// ```
/// # use mangle_core::{Value, prelude::*};
/// #[derive(Alias)] struct Health(i32);
/// #[derive(Mangle)] struct Troll { health: Health }
/// # #[derive(Schema)] #[mangle(types(Troll))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.add(Troll { health: Health(3) });
/// registry.with_world(|mut world: World<Game>| {
///     let mut world = world.reflect();
///     let troll = world.rows("Troll").unwrap().next().unwrap();
///     world.set_field(troll, "health", &Value::from(9)).unwrap();
///     assert_eq!(world.field(troll, "health").unwrap().as_i64(), Some(9));
///
///     let error = world.field(troll, "helth").unwrap_err();
///     assert_eq!(error.to_string(), "Troll: unknown field `helth`; did you mean `health`?");
/// })?;
/// # Ok::<(), mangle_core::Error>(())
/// ```
pub struct Reflect<'a> {
    writer: Writer<'a, NoSchema>,
    catalogue: &'a Catalogue,
}

/// A field of the extra data, or a whole struct of it.
struct ExtraPlace {
    extra: usize,
    field: Option<usize>,
    codec: Codec,
}

impl<R: Schema> World<'_, R> {
    /// Returns a reflection view of the world, in which types, fields and events go by name.
    pub fn reflect(&mut self) -> Reflect<'_> {
        Reflect::new(self.writer().without_schema())
    }
}

impl<'a> Reflect<'a> {
    pub(crate) fn new(writer: Writer<'a, NoSchema>) -> Self {
        Self { catalogue: writer.view().state.catalogue(), writer }
    }

    /// The types of rows, each under the name that [`rows`](Self::rows) takes.
    pub fn types(&self) -> impl Iterator<Item = (&'a str, &'static Shape)> + use<'a> {
        self.catalogue.rows.iter().map(|listed| (&*listed.kept.name, listed.shape))
    }

    /// The structs of extra data, likewise.
    pub fn extra_types(&self) -> impl Iterator<Item = (&'a str, &'static Shape)> + use<'a> {
        self.catalogue.extras.iter().map(|listed| (&*listed.kept.name, listed.shape))
    }

    /// For each field in the shape of a type of rows, or else of extra data, the name that
    /// [`field`](Self::field) takes: `mass`, or where that isn't enough `body.mass`.
    ///
    /// # Errors
    ///
    /// No type has that name.
    pub fn field_names(
        &self,
        type_name: &str,
    ) -> Result<impl ExactSizeIterator<Item = &'a str> + Clone + use<'a>, ValueError> {
        Ok(self.catalogue.named(type_name)?.field_names())
    }

    /// The name of a row's type, if the row is there.
    pub fn type_of(&self, row: impl Into<AnyHandle>) -> Option<&'a str> {
        let (table, _) = self.writer.view().state.locate(row.into().raw)?;
        Some(&self.catalogue.rows[table].kept.name)
    }

    /// The events that have names: those with serde's traits, `Send` and `Sync` that a `#[system]`
    /// receives or a schema lists in `events(..)`.
    pub fn event_types(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.catalogue.events.iter().map(|(_, kept)| &*kept.name)
    }

    /// The rows of a type, in the order that systems visit them.
    ///
    /// # Errors
    ///
    /// Not exactly one type has that name.
    pub fn rows(
        &self,
        type_name: &str,
    ) -> Result<impl ExactSizeIterator<Item = AnyHandle> + use<'a>, ValueError> {
        let table = &self.writer.view().state.tables[self.catalogue.table(type_name)?];
        Ok((0..table.len()).map(|row| table.handle(row)))
    }

    /// As [`rows`](Self::rows), without those that are queued for dropping.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// #[derive(Mangle)] struct Coin;
    /// # #[derive(Schema)] #[mangle(types(Coin))] struct Game;
    /// # let mut registry = Registry::<Game>::default();
    /// let (taken, left) = (registry.add(Coin), registry.add(Coin));
    /// registry.with_world(|mut world: World<Game>| {
    ///     world.drop_deferred(taken);
    ///     assert!(world.reflect().living_rows("Coin").unwrap().eq([AnyHandle::from(left)]));
    /// })?;
    /// # Ok::<(), mangle_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Not exactly one type has that name.
    pub fn living_rows(
        &self,
        type_name: &str,
    ) -> Result<impl Iterator<Item = AnyHandle> + use<'a>, ValueError> {
        let state = self.writer.view().state;
        Ok(self.rows(type_name)?.filter(move |&row| !state.is_dropping(row)))
    }

    /// A handle as text, such as `Ship:3v1` for the first row to have the type's fourth slot. The
    /// default handle is `dead`.
    pub fn id(&self, row: impl Into<AnyHandle>) -> String {
        let raw = row.into().raw;
        match self.catalogue.rows.get(raw.table()).filter(|_| raw != RawHandle::DEAD) {
            Some(listed) => format!("{}:{}v{}", listed.kept.name, raw.index(), raw.generation()),
            None => "dead".to_owned(),
        }
    }

    /// The handle that has this [`id`](Self::id), whether or not its row is still there.
    ///
    /// # Errors
    ///
    /// It is no id, or not exactly one type has its name.
    pub fn handle(&self, id: &str) -> Result<AnyHandle, ValueError> {
        if id == "dead" {
            return Ok(AnyHandle::default());
        }
        let malformed =
            || ValueError::new(format_args!("`{id}` is not a row's id, such as `Ship:3v1`"));
        let (type_name, slot) = id.rsplit_once(':').ok_or_else(malformed)?;
        let (table, (index, generation)) =
            (self.catalogue.table(type_name)?, slot.split_once('v').ok_or_else(malformed)?);
        let numbers = index.parse().ok().zip(generation.parse().ok());
        let raw =
            numbers.and_then(|(index, generation)| RawHandle::from_parts(table, index, generation));
        Ok(self.writer.view().state.any_handle(raw.ok_or_else(malformed)?))
    }

    /// The value of a row's field.
    ///
    /// # Errors
    ///
    /// The row is gone, it has no such field, or the field's type lacks `Serialize`.
    pub fn field(&self, row: impl Into<AnyHandle>, name: &str) -> Result<Value, ValueError> {
        let (table, row, field) = self.locate(row.into(), name)?;
        let listed = &self.catalogue.rows[table];
        read(listed.codecs[field], self.writer.reader().field(table, row, field))
            .map_err(|error| error.inside(&[&listed.kept.name, name].map(Step::Field)))
    }

    /// Replaces the value of a row's field. What serde skips inside it stays as it was, as if each
    /// visible part had been assigned. A part whose `Deserialize` isn't derived is built afresh if it
    /// has changed.
    ///
    /// # Errors
    ///
    /// As for [`field`](Self::field), or the value doesn't fit. The field is then as it was.
    pub fn set_field(
        &mut self,
        row: impl Into<AnyHandle>,
        name: &str,
        value: &Value,
    ) -> Result<(), ValueError> {
        let (table, row, field) = self.locate(row.into(), name)?;
        let listed = &self.catalogue.rows[table];
        let place = self.writer.writer().field_mut(table, row, field);
        write(listed.codecs[field], value, place, &self.catalogue.layouts)
            .map_err(|error| error.inside(&[&listed.kept.name, name].map(Step::Field)))
    }

    /// The value of a field of the extra data, such as `score` or `Session.score`, or of a whole
    /// struct of it, such as `Session`.
    ///
    /// # Errors
    ///
    /// Not exactly one has that name, or its type lacks `Serialize`.
    pub fn extra(&self, name: &str) -> Result<Value, ValueError> {
        let ExtraPlace { extra, field, codec } = self.extra_place(name)?;
        read(codec, self.writer.reader().any_extra(extra, field))
            .map_err(|error| error.inside(&[Step::Field(name)]))
    }

    /// Replaces what [`extra`](Self::extra) gives.
    ///
    /// # Errors
    ///
    /// As for `extra`, or the value doesn't fit. The data is then as it was.
    pub fn set_extra(&mut self, name: &str, value: &Value) -> Result<(), ValueError> {
        let ExtraPlace { extra, field, codec } = self.extra_place(name)?;
        let place = self.writer.writer().any_extra_mut(extra, field);
        write(codec, value, place, &self.catalogue.layouts)
            .map_err(|error| error.inside(&[Step::Field(name)]))
    }

    /// Queues a new row, made by its type's own `Deserialize`, as a scene's would be.
    ///
    /// # Errors
    ///
    /// Not exactly one type has that name, or the value doesn't fit it.
    pub fn append_deferred(
        &mut self,
        type_name: &str,
        value: &Value,
    ) -> Result<AnyHandle, ValueError> {
        let table = self.catalogue.table(type_name)?;
        let row = build(self.catalogue.rows[table].kept.vtable.codec, value)
            .map_err(|error| error.inside(&[Step::Field(type_name)]))?;
        let state = self.writer.view().state;
        Ok(state.any_handle(state.queue.append_boxed(&state.tables[table], row)))
    }

    /// Emits one of the [`event_types`](Self::event_types), to one row or to all.
    ///
    /// # Errors
    ///
    /// [`Error::Value`] if there is no such event or the value doesn't fit it, and otherwise as for
    /// [`World::emit`](crate::World::emit).
    pub fn emit(&mut self, to: Option<AnyHandle>, event: &str, value: &Value) -> Result<(), Error> {
        let found = self.catalogue.events.iter().filter(|(_, kept)| kept.name == event);
        let vtable = only(("event", event), found, self.event_types())?.1.vtable;
        let built = build(vtable.codec, value).map_err(|it| it.inside(&[Step::Field(event)]))?;
        self.writer.writer().emit_erased(built, (vtable.type_name)(), to)
    }

    /// The name of an event that was heard, if it is one of the [`event_types`](Self::event_types).
    pub fn event_name(&self, event: &AnyEvent) -> Option<&'a str> {
        self.catalogue.events.iter().find(|(id, _)| *id == event.id).map(|(_, kept)| &*kept.name)
    }

    /// The value of such an event.
    ///
    /// # Errors
    ///
    /// It isn't one of those, or its `Serialize` failed.
    pub fn event(&self, event: &AnyEvent) -> Result<Value, ValueError> {
        let listed = self.catalogue.events.iter().find(|(id, _)| *id == event.id);
        read(listed.map_or(Codec::NONE, |(_, kept)| kept.vtable.codec), event.as_any())
            .map_err(|error| error.inside(&[Step::Field(event.type_name())]))
    }

    /// The table, the row and the field.
    fn locate(&self, row: AnyHandle, name: &str) -> Result<(usize, usize, usize), ValueError> {
        let place = self.writer.view().state.locate(row.raw);
        let (table, row) = place.ok_or_else(|| ValueError::new("the row isn't there"))?;
        Ok((table, row, self.catalogue.rows[table].field(name)?))
    }

    fn extra_place(&self, name: &str) -> Result<ExtraPlace, ValueError> {
        let extras = &self.catalogue.extras;
        let found = extras.iter().enumerate().flat_map(|(extra, listed)| {
            let Listed { kept, codecs, .. } = listed;
            let whole = ExtraPlace { extra, field: None, codec: kept.vtable.codec };
            let field = name.strip_prefix(&kept.name).and_then(|rest| rest.strip_prefix('.'));
            let fields = listed.fields_named(field.unwrap_or(name));
            (fields.map(move |field| ExtraPlace {
                extra,
                field: Some(field),
                codec: codecs[field],
            }))
            .chain((kept.name == name).then_some(whole))
        });
        let known = extras.iter().flat_map(|it| it.field_names().chain([&*it.kept.name]));
        // The game's own wins, so that what a plugin gains later breaks none of its scripts.
        let own = self.writer.view().state.model.host.extra.as_ref().map(|_| extras.len() - 1);
        let is_own = |place: &ExtraPlace| Some(place.extra) == own;
        let mut found: SmallVec<[_; 2]> = found.collect();
        if found.iter().any(is_own) {
            found.retain(|place| is_own(place));
        }
        only(("extra data", name), found.into_iter(), known)
    }
}

pub(crate) fn read(codec: Codec, value: &dyn Any) -> Result<Value, ValueError> {
    let value = codec.erase.and_then(|erase| erase(value));
    Value::of(value.ok_or_else(|| ValueError::new("its type doesn't implement `Serialize`"))?)
}

fn no_deserialize() -> ValueError {
    ValueError::new("its type doesn't implement `Deserialize`")
}

impl fmt::Debug for Reflect<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Reflect").finish_non_exhaustive()
    }
}
