//! Deserializes a scene's objects into rows.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::de::Error;

use super::de::{Cursor, DeError, Resolve};
use super::expand::Expanded;
use super::merge::Origin;
use crate::data::catalogue::NamedType;
use crate::file::error::FileError;
use crate::handle::AnyHandle;
use crate::host::with_deep_stack;
use crate::value::erased::read_from;

type Row = (AnyHandle, Box<dyn Any>);

pub(super) struct RowReader<'a> {
    pub(super) scene: &'a Expanded,
    pub(super) types: &'a [NamedType],
    /// The handle of each object.
    pub(super) handles: &'a [AnyHandle],
}

impl RowReader<'_> {
    /// Reads the objects with these indices.
    pub(super) fn read_all(
        &self,
        objects: impl Iterator<Item = usize>,
    ) -> Result<Vec<Row>, FileError> {
        let read = |index| Ok((self.handles[index], self.read(index, |_, _| ())?));
        with_deep_stack(|| objects.map(read).collect())
    }

    /// Reads one object. `on_handle` gets the position and the target object of each handle in it.
    pub(super) fn read(
        &self,
        index: usize,
        on_handle: impl Fn(Origin, usize),
    ) -> Result<Box<dyn Any>, FileError> {
        let (scene, object) = (self.scene, &self.scene.objects[index]);
        let type_of = |index: usize| &self.types[self.handles[index].raw.table()];
        let resolve = |name: &str, offset| {
            if name.is_empty() {
                return Ok(Default::default());
            }
            let origin = scene.origin(object, offset);
            let target = scene.find(name, origin)?;
            on_handle(origin, target);
            Ok((self.handles[target], &*type_of(target).name))
        };
        read_row(type_of(index), scene.text(object), &resolve)
            .map_err(|(offset, cause)| scene.error(scene.origin(object, offset), cause))
    }
}

/// Deserializes one object's text. An error comes with its offset in the text.
pub(super) fn read_row<'a>(
    NamedType { name, vtable, .. }: &NamedType,
    text: &'a str,
    resolve: Resolve<'a>,
) -> Result<Box<dyn Any>, (usize, DeError)> {
    let read = vtable.read.ok_or_else(|| {
        let cause = format!("`{name}` doesn't implement `Deserialize`, so no scene can hold it");
        (0, DeError::custom(cause))
    })?;
    let cursor = Cursor::new(text, resolve);
    with_deep_stack(|| match catch_unwind(AssertUnwindSafe(|| read_from(cursor.object(), read))) {
        Ok(Ok(row)) => cursor.validate(read, vtable.codec, &*row).map(|()| row),
        Ok(Err(error)) => Err(cursor.explain(&error.to_string())),
        Err(panic) => {
            let literal = panic.downcast_ref::<&str>().copied();
            let message = panic.downcast_ref::<String>().map_or(literal, |text| Some(text));
            let cause = format!("reading a `{name}` panicked: {}", message.unwrap_or("?"));
            Err(cursor.explain(&cause))
        }
    })
}
