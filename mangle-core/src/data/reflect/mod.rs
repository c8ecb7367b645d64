//! Reflection: rows, extra data and events by name, for code that doesn't know their types.

mod writing;

use std::any::Any;
use std::fmt;

use smallvec::SmallVec;

pub(crate) use self::writing::build;
use self::writing::write;
use super::catalogue::{Catalogue, NamedType, exactly_one};
use crate::api::lend::Writer;
use crate::api::schema::{NoSchema, Schema};
use crate::api::world::World;
use crate::error::Error;
use crate::events::posts::AnyEvent;
use crate::handle::{AnyHandle, RawHandle};
use crate::model::codec::Codec;
use crate::model::shape::Shape;
use crate::value::{Step, Value, ValueError, ValueType};

/// A view of a [`World`] that accesses types, fields and events by name, as [`Value`]s. It is meant
/// for scripts, consoles and editors, which get it from [`World::reflect`].
///
/// A field can be read if its type has `Serialize`, and written if it also has `Deserialize`. The
/// row's type needs neither. Fields are as systems see them: `compose` is flattened, and aliases
/// are unwrapped. If two composed fields share a name, write `body.mass`.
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

/// One field of a struct of extra data or, if `field` is `None`, the whole struct.
struct ExtraPlace {
    extra: usize,
    field: Option<usize>,
    codec: Codec,
}

impl<R: Schema> World<'_, R> {
    /// Returns a reflection view of the world, which accesses types, fields and events by name.
    pub fn reflect(&mut self) -> Reflect<'_> {
        Reflect::new(self.writer().without_schema())
    }
}

impl<'a> Reflect<'a> {
    pub(crate) fn new(writer: Writer<'a, NoSchema>) -> Self {
        Self { catalogue: Catalogue::of(writer.view().state), writer }
    }

    /// The registered types, each with the name that [`rows`](Self::rows) takes.
    pub fn types(&self) -> impl Iterator<Item = (&'a str, &'static Shape)> + use<'a> {
        self.catalogue.rows.iter().map(|ty| (&*ty.name, ty.shape))
    }

    /// The structs of extra data, each with the name that [`extra`](Self::extra) takes.
    pub fn extra_types(&self) -> impl Iterator<Item = (&'a str, &'static Shape)> + use<'a> {
        self.catalogue.extras.iter().map(|ty| (&*ty.name, ty.shape))
    }

    /// The names of those [`extra_types`](Self::extra_types) that are stacks of
    /// [`States`](crate::States).
    pub fn state_types(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.catalogue.extras.iter().filter(|ty| ty.is_stack_of_states()).map(|ty| &*ty.name)
    }

    /// The names that [`field`](Self::field) takes for the fields of a registered type or a struct
    /// of extra data, in the order of its shape: `mass`, or `body.mass` if `mass` is ambiguous.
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

    /// The values that a field can hold. Names are as in [`field_names`](Self::field_names).
    ///
    /// # Errors
    ///
    /// There is no such type or field, or the field's type lacks `Deserialize`.
    pub fn field_type(&self, type_name: &str, name: &str) -> Result<ValueType, ValueError> {
        let ty = self.catalogue.named(type_name)?;
        let make = ty.codecs[ty.field(name)?].make;
        make.map(ValueType::new)
            .ok_or_else(|| no_deserialize().inside(&[type_name, name].map(Step::Field)))
    }

    /// A value from which [`append_deferred`](Self::append_deferred) can make a new row: the type's
    /// `Default` if it has `Default` and `Serialize`, and otherwise a [`ValueType::blank`].
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// #[derive(Mangle, serde::Deserialize)]
    /// struct Chest { gold: u32, #[serde(default)] is_open: bool }
    /// # #[derive(Schema)] #[mangle(types(Chest))] struct Game;
    /// # let mut registry = Registry::<Game>::default();
    /// registry.with_world(|mut world: World<Game>| {
    ///     let mut world = world.reflect();
    ///     let chest = world.blank("Chest").unwrap();
    ///     assert_eq!(chest.to_string(), "(gold: 0)");
    ///     world.append_deferred("Chest", &chest).unwrap();
    /// })?;
    /// # Ok::<(), mangle_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The name is unknown or ambiguous, or the type lacks `Deserialize` or accepts no blank value.
    pub fn blank(&self, type_name: &str) -> Result<Value, ValueError> {
        let vtable = self.catalogue.rows[self.catalogue.table(type_name)?].vtable;
        let default = vtable.default.and_then(|make| read(vtable.codec, &*make()).ok());
        let blank = match default.filter(|value| build(vtable.codec, value).is_ok()) {
            Some(value) => Ok(value),
            None => (vtable.codec.make.ok_or_else(no_deserialize))
                .and_then(|make| ValueType::new(make).blank()),
        };
        blank.map_err(|error| error.inside(&[Step::Field(type_name)]))
    }

    /// The name of a row's type, if the row exists.
    pub fn type_of(&self, row: impl Into<AnyHandle>) -> Option<&'a str> {
        let (table, _) = self.writer.view().state.locate(row.into().raw)?;
        Some(&self.catalogue.rows[table].name)
    }

    /// The names of the events that reflection can use: those that have serde's traits, `Send` and
    /// `Sync`, and that a `#[system]` receives or a schema lists in `events(..)`.
    pub fn event_types(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.catalogue.events.iter().map(|ty| &*ty.name)
    }

    /// The rows of a type, in the order that systems visit them.
    ///
    /// # Errors
    ///
    /// The name is unknown or ambiguous.
    pub fn rows(
        &self,
        type_name: &str,
    ) -> Result<impl ExactSizeIterator<Item = AnyHandle> + use<'a>, ValueError> {
        let table = &self.writer.view().state.tables[self.catalogue.table(type_name)?];
        Ok((0..table.len()).map(|row| table.handle(row)))
    }

    /// Like [`rows`](Self::rows), but skips rows that are queued for dropping.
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
    /// The name is unknown or ambiguous.
    pub fn living_rows(
        &self,
        type_name: &str,
    ) -> Result<impl Iterator<Item = AnyHandle> + use<'a>, ValueError> {
        let state = self.writer.view().state;
        Ok(self.rows(type_name)?.filter(move |&row| !state.is_dropping(row)))
    }

    /// Formats a handle: `Ship:3v1` is generation 1 of slot 3. The default handle is `dead`.
    pub fn id(&self, row: impl Into<AnyHandle>) -> String {
        let raw = row.into().raw;
        match self.catalogue.rows.get(raw.table()).filter(|_| raw != RawHandle::DEAD) {
            Some(ty) => format!("{}:{}v{}", ty.name, raw.index(), raw.generation()),
            None => "dead".to_owned(),
        }
    }

    /// Parses an [`id`](Self::id) into a handle, whether or not its row still exists.
    ///
    /// # Errors
    ///
    /// The text isn't an id, or its type name is unknown or ambiguous.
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
        let ty = &self.catalogue.rows[table];
        read(ty.codecs[field], self.writer.reader().field(table, row, field))
            .map_err(|error| error.inside(&[&ty.name, name].map(Step::Field)))
    }

    /// Replaces the value of a row's field. Nested fields that serde skips keep their contents, as
    /// if only the visible ones were assigned. A nested value with a hand-written `Deserialize` is
    /// rebuilt if it has changed.
    ///
    /// # Errors
    ///
    /// As for [`field`](Self::field), or the value doesn't fit. The field is then unchanged.
    pub fn set_field(
        &mut self,
        row: impl Into<AnyHandle>,
        name: &str,
        value: &Value,
    ) -> Result<(), ValueError> {
        let (table, row, field) = self.locate(row.into(), name)?;
        let ty = &self.catalogue.rows[table];
        let place = self.writer.writer().field_mut(table, row, field);
        write(ty.codecs[field], value, place, &self.catalogue.layouts)
            .map_err(|error| error.inside(&[&ty.name, name].map(Step::Field)))
    }

    /// The value of a field of the extra data, such as `score` or `Session.score`, or of a whole
    /// struct of it, such as `Session`.
    ///
    /// # Errors
    ///
    /// The name is unknown or ambiguous, or the data's type lacks `Serialize`.
    pub fn extra(&self, name: &str) -> Result<Value, ValueError> {
        let ExtraPlace { extra, field, codec } = self.extra_place(name)?;
        read(codec, self.writer.reader().any_extra(extra, field))
            .map_err(|error| error.inside(&[Step::Field(name)]))
    }

    /// Replaces the value that [`extra`](Self::extra) returns for this name.
    ///
    /// # Errors
    ///
    /// As for `extra`, or the value doesn't fit. The data is then unchanged.
    pub fn set_extra(&mut self, name: &str, value: &Value) -> Result<(), ValueError> {
        let ExtraPlace { extra, field, codec } = self.extra_place(name)?;
        let place = self.writer.writer().any_extra_mut(extra, field);
        write(codec, value, place, &self.catalogue.layouts)
            .map_err(|error| error.inside(&[Step::Field(name)]))
    }

    /// Queues a new row, built by its type's `Deserialize` like a row in a scene.
    ///
    /// # Errors
    ///
    /// The name is unknown or ambiguous, or the value doesn't fit the type.
    pub fn append_deferred(
        &mut self,
        type_name: &str,
        value: &Value,
    ) -> Result<AnyHandle, ValueError> {
        let table = self.catalogue.table(type_name)?;
        let row = build(self.catalogue.rows[table].vtable.codec, value)
            .map_err(|error| error.inside(&[Step::Field(type_name)]))?;
        Ok(self.writer.view().append_boxed(table, row))
    }

    /// Emits one of the [`event_types`](Self::event_types), to one row or to all.
    ///
    /// # Errors
    ///
    /// [`Error::Value`] if there is no such event or the value doesn't fit it, and otherwise as for
    /// [`World::emit`](crate::World::emit).
    pub fn emit(&mut self, to: Option<AnyHandle>, event: &str, value: &Value) -> Result<(), Error> {
        let found = self.catalogue.events.iter().filter(|ty| ty.name == event);
        let vtable = exactly_one(("event", event), found, self.event_types())?.vtable;
        let built = build(vtable.codec, value).map_err(|it| it.inside(&[Step::Field(event)]))?;
        self.writer.writer().emit_erased(built, (vtable.type_name)(), to)
    }

    /// The name of a received event, if it is one of the [`event_types`](Self::event_types).
    pub fn event_name(&self, event: &AnyEvent) -> Option<&'a str> {
        self.catalogue.event(event.id).map(|ty| &*ty.name)
    }

    /// The value of a received event.
    ///
    /// # Errors
    ///
    /// The event isn't one of the [`event_types`](Self::event_types), or its `Serialize` failed.
    pub fn event(&self, event: &AnyEvent) -> Result<Value, ValueError> {
        let codec = self.catalogue.event(event.id).map_or(Codec::NONE, |ty| ty.vtable.codec);
        read(codec, event.as_any()).map_err(|error| error.inside(&[Step::Field(event.type_name())]))
    }

    /// The indices of the table, the row and the field.
    fn locate(&self, row: AnyHandle, name: &str) -> Result<(usize, usize, usize), ValueError> {
        let place = self.writer.view().state.locate(row.raw);
        let (table, row) = place.ok_or_else(|| ValueError::new("the row isn't there"))?;
        Ok((table, row, self.catalogue.rows[table].field(name)?))
    }

    fn extra_place(&self, name: &str) -> Result<ExtraPlace, ValueError> {
        let extras = &self.catalogue.extras;
        // Adding `states(..)` must not make a script's `stack` or `pending` ambiguous.
        let has_bare_names = |ty: &NamedType| !ty.is_stack_of_states();
        let found = extras.iter().enumerate().flat_map(|(extra, ty)| {
            let field = name.strip_prefix(&ty.name).and_then(|rest| rest.strip_prefix('.'));
            let is_searched = field.is_some() || has_bare_names(ty);
            let fields = ty.fields_named(field.unwrap_or(name)).filter(move |_| is_searched);
            let fields = fields.map(|it| (Some(it), ty.codecs[it]));
            let places = fields.chain((ty.name == name).then_some((None, ty.vtable.codec)));
            places.map(move |(field, codec)| ExtraPlace { extra, field, codec })
        });
        let known = extras
            .iter()
            .flat_map(|it| it.field_names().filter(|_| has_bare_names(it)).chain([&*it.name]));
        // The game's own data wins, so that a plugin's new field can't break the game's scripts.
        let first_own = extras.len() - self.writer.view().state.model.host.extras.len();
        let is_own = |place: &ExtraPlace| place.extra >= first_own;
        let mut found: SmallVec<[_; 2]> = found.collect();
        if found.iter().any(is_own) {
            found.retain(|place| is_own(place));
        }
        exactly_one(("extra data", name), found.into_iter(), known)
    }
}

pub(crate) fn read(codec: Codec, value: &dyn Any) -> Result<Value, ValueError> {
    let value = codec.erase.and_then(|erase| erase.try_item(value));
    Value::of(&value.ok_or_else(|| ValueError::new("its type doesn't implement `Serialize`"))?)
}

fn no_deserialize() -> ValueError {
    ValueError::new("its type doesn't implement `Deserialize`")
}

impl fmt::Debug for Reflect<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Reflect").finish_non_exhaustive()
    }
}
