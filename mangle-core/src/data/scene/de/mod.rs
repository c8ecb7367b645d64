//! Deserializes one object of a scene.
//!
//! ron does the parsing. An adapter between ron and the type's `Deserialize` rejects mistakes that
//! ron would ignore, and turns names into handles. ron doesn't expose its position or its next
//! token, so a [`Cursor`] follows it through the text, one [`Head`] at a time.

mod access;
mod adapter;
mod arguments;
mod audit;
mod error;
mod visitor;

use std::cell::{Cell, RefCell};
use std::fmt::{Debug, Display, Write};

use serde::de::Error;

use self::arguments::Arguments;
pub(super) use self::error::DeError;
use self::error::Result;
use super::error::NameError;
use crate::data::scanner::token::Head;
use crate::data::scanner::{Contents, Scanner, reword_ron_error};
use crate::handle::AnyHandle;

/// Given an object's name and the offset of that name, returns the object's handle and type name.
pub(super) type Resolve<'a> = &'a dyn Fn(&str, usize) -> Result<(AnyHandle, &'a str), NameError>;

/// The position of ron's parser in an object's text, and the state that the adapter's checks need.
pub(super) struct Cursor<'de> {
    text: &'de str,
    resolve: Resolve<'de>,
    /// The token that ron will parse next.
    next: Cell<Head<'de>>,
    /// The offset that an error would be reported at.
    error_offset: Cell<usize>,
    /// The offset of the latest handle, and the type name of its row.
    last_handle: Cell<Option<(usize, &'de str)>>,
    /// The number of map keys being read. A key can contain a map.
    key_depth: Cell<usize>,
    /// The map key being read, in `Debug` form, so that `"a"` and `r"a"` count as duplicates.
    key: RefCell<String>,
    /// Whether serde has buffered or ignored a value, which hides it from the adapter.
    has_hidden_value: Cell<bool>,
    /// The offset of a range, such as `0..1e40`, whose bounds would overflow `f32`.
    large_range: Cell<Option<usize>>,
    /// The handles resolved so far, in order.
    handles: RefCell<Vec<AnyHandle>>,
}

impl<'de> Cursor<'de> {
    pub(super) fn new(text: &'de str, resolve: Resolve<'de>) -> Self {
        Self {
            text,
            resolve,
            next: Cell::new(Head::at(text, 0)),
            error_offset: Cell::new(0),
            last_handle: Cell::new(None),
            key_depth: Cell::new(0),
            key: RefCell::default(),
            has_hidden_value: Cell::new(false),
            large_range: Cell::new(None),
            handles: RefCell::default(),
        }
    }

    /// The object as a deserializer.
    pub(super) fn object(&self) -> Arguments<'_, 'de> {
        Arguments { cursor: self, head: self.next.get() }
    }

    /// Adds the offset and any hints to the message of the error that ended deserialization.
    pub(super) fn explain(&self, error: &str) -> (usize, DeError) {
        let offset = self.error_offset.get();
        let found = Head::at(self.text, offset).quote();
        let mut cause = reword_ron_error(error, &found);
        if let Some((_, row_type)) = self.last_handle.get().filter(|&(start, _)| start == offset)
            && cause.starts_with("this must refer to")
        {
            _ = write!(cause, ", but {} is a `{row_type}`", found.replace('"', ""));
        }
        // The adapter never sees what serde has buffered.
        if cause.contains("variant of untagged enum")
            || cause.contains("expected a tuple of size 2")
        {
            cause += "; note that a handle can't be named inside a value that serde flattens, \
                      tags internally or leaves untagged";
        }
        (offset, DeError::custom(cause))
    }

    /// Moves past the next head, and returns it.
    #[inline]
    fn take(&self) -> Head<'de> {
        let head = self.next.get();
        self.error_offset.set(head.start);
        self.next.set(Head::after(self.text, head.end));
        head
    }

    /// Moves past the whole of the next value. Returns its head.
    fn take_whole(&self) -> Head<'de> {
        let head = self.take();
        if let Ok(span) = Scanner::new(self.text, head.start).value() {
            self.next.set(Head::after(self.text, span.end));
        }
        head
    }

    fn contents(&self, head: &Head) -> Contents {
        Scanner::contents(self.text, head)
    }

    /// Appends a value to `key`, if a map key is being read.
    #[inline]
    fn add_to_key(&self, value: impl Debug) {
        if self.key_depth.get() > 0 {
            _ = write!(self.key.borrow_mut(), "{value:?},");
        }
    }

    #[cold]
    fn error(&self, head: &Head, cause: impl Display) -> DeError {
        self.error_offset.set(head.start);
        DeError::custom(cause)
    }

    #[cold]
    fn expected(&self, wanted: impl Display, head: &Head) -> DeError {
        self.error(head, format_args!("expected {wanted}, but found {}", head.quote()))
    }
}
