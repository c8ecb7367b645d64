//! Makes one object's row.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::de::{Reading, Resolve};
use super::expand::Expanded;
use super::merge::Origin;
use crate::data::contents::Kept;
use crate::file::error::FileError;
use crate::handle::AnyHandle;

pub(super) struct RowReader<'a> {
    pub(super) scene: &'a Expanded,
    pub(super) kept: &'a [Kept],
    /// One for each object.
    pub(super) handles: &'a [AnyHandle],
}

impl RowReader<'_> {
    /// `note` hears where each handle is written, and which object it names.
    pub(super) fn read(
        &self,
        number: usize,
        note: impl Fn(Origin, usize),
    ) -> Result<Box<dyn Any>, FileError> {
        let (scene, object) = (self.scene, &self.scene.objects[number]);
        let type_of = |number: usize| &self.kept[self.handles[number].raw.table()];
        let resolve = |name: &str, offset| {
            if name.is_empty() {
                return Ok(Default::default());
            }
            let origin = scene.origin(object, offset);
            let target = scene.find(name, origin)?;
            note(origin, target);
            Ok((self.handles[target], &*type_of(target).name))
        };
        read_row(type_of(number), scene.text(object), &resolve)
            .map_err(|(offset, cause)| scene.error(scene.origin(object, offset), cause))
    }
}

/// A failure has its offset in the text, and its cause.
pub(super) fn read_row<'a>(
    Kept { name, vtable, .. }: &Kept,
    text: &'a str,
    resolve: Resolve<'a>,
) -> Result<Box<dyn Any>, (usize, String)> {
    let read = vtable.read.ok_or_else(|| {
        (0, format!("`{name}` doesn't implement `Deserialize`, so no scene can hold it"))
    })?;
    let reading = Reading::new(text, resolve);
    let mut deserializer = <dyn erased_serde::Deserializer>::erase(reading.object());
    match catch_unwind(AssertUnwindSafe(|| read(&mut deserializer))) {
        Ok(Ok(row)) => reading.audit(read, vtable.codec, &*row).map(|()| row),
        Ok(Err(error)) => Err(reading.explain(&error.to_string())),
        Err(panic) => {
            let literal = panic.downcast_ref::<&str>().copied();
            let message = panic.downcast_ref::<String>().map_or(literal, |text| Some(text));
            let cause = format!("reading a `{name}` panicked: {}", message.unwrap_or("?"));
            Err(reading.explain(&cause))
        }
    }
}
