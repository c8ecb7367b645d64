//! Deserializes an object a second time to find mistakes in values that the adapter couldn't see.

use std::any::Any;
use std::cell::RefCell;

use serde::de::Error;

use super::{Cursor, DeError};
use crate::data::scanner::token::Head;
use crate::data::scene::error::unknown;
use crate::model::codec::Codec;
use crate::storage::vtable::Read;
use crate::value::erased::read_from;
use crate::value::validate::{Finding, Mistake, Recording};

impl Cursor<'_> {
    /// Looks for unknown fields and `f32` overflows in values that serde buffered or ignored. `row`
    /// is the result of the first pass. An error comes with its offset in the text.
    pub(in crate::data::scene) fn validate(
        &self,
        read: Read,
        codec: Codec,
        row: &dyn Any,
    ) -> Result<(), (usize, DeError)> {
        if !self.has_hidden_value.get() && self.large_range.get().is_none() {
            return Ok(());
        }
        // `resolve` has side effects, so the handles from the first pass are reused.
        let handles = RefCell::new(self.handles.take().into_iter());
        let resolve = |_: &str, _| Ok((handles.borrow_mut().next().unwrap_or_default(), ""));
        let again = Cursor::new(self.text, &resolve);
        let offset = &|| again.error_offset.get();
        let Some(tape) =
            read_from(again.object(), |source| Recording::record(source, read, offset))
        else {
            return Ok(());
        };
        let too_large = |offset| {
            let found = Head::at(self.text, offset).quote();
            (offset, DeError::custom(format_args!("{found} is too large for an `f32`")))
        };
        if let Some(offset) = self.large_range.get().filter(|_| tape.has_infinite_f32()) {
            return Err(too_large(offset));
        }
        let serialize = || crate::data::reflect::read(codec, row).ok();
        tape.validate(read, serialize).map_err(|Finding { offset, mistake, .. }| match mistake {
            Mistake::UnknownField { name, known } => {
                (offset, DeError::custom(unknown("field", &name, known.iter().map(|it| &**it))))
            }
            Mistake::TooLargeForF32(_) => too_large(offset),
        })
    }
}
