//! Reads an object a second time, if serde may have passed over a mistake in it.

use std::any::Any;
use std::cell::RefCell;

use super::Reading;
use crate::data::scanner::token::Head;
use crate::data::scene::error::unknown;
use crate::model::codec::Codec;
use crate::storage::vtable::Read;
use crate::value::validate::{Finding, Mistake, Recording};

impl Reading<'_> {
    /// `row` is what `read` has just made of the object. A failure has its offset and its cause.
    pub(in crate::data::scene) fn audit(
        &self,
        read: Read,
        codec: Codec,
        row: &dyn Any,
    ) -> Result<(), (usize, String)> {
        if !self.is_doubtful.get() && self.wide_range.get().is_none() {
            return Ok(());
        }
        // Resolving a name has effects, so the handles of the first reading are used again.
        let handles = RefCell::new(self.handles.take().into_iter());
        let resolve = |_: &str, _| Ok((handles.borrow_mut().next().unwrap_or_default(), ""));
        let again = Reading::new(self.text, &resolve);
        let source = &mut <dyn erased_serde::Deserializer>::erase(again.object());
        let Some(tape) = Recording::record(source, &|from| read(from), &|| again.blamed.get())
        else {
            return Ok(());
        };
        let too_large = |offset| {
            (offset, format!("{} is too large for an `f32`", Head::at(self.text, offset).quote()))
        };
        if let Some(offset) = self.wide_range.get().filter(|_| tape.has_infinite_f32()) {
            return Err(too_large(offset));
        }
        let Some(examine) = codec.replay else { return Ok(()) };
        let serialize = || crate::data::reflect::read(codec, row).ok();
        tape.validate(examine, serialize).map_err(|Finding { offset, mistake, .. }| match mistake {
            Mistake::UnknownField { name, known } => {
                (offset, unknown("field", &name, known.iter().map(String::as_str)))
            }
            Mistake::TooLargeForF32(_) => too_large(offset),
        })
    }
}
