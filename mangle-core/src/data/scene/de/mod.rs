//! Reads one object through its type's `Deserialize`.
//!
//! ron does the parsing. Between it and the type stands an adapter, which refuses what ron would
//! pass in silence, and turns names into handles. ron can't be asked where it is or what comes next,
//! so the adapter follows it through the text, a [`Head`] at a time.

mod access;
mod adapter;
mod arguments;
mod audit;
mod error;
mod visitor;

use std::cell::{Cell, RefCell};
use std::fmt::{Debug, Write};

pub(super) use self::arguments::Arguments;
use self::error::DeError;
use crate::data::scanner::token::Head;
use crate::data::scanner::{Contents, Scanner, from_ron};
use crate::handle::AnyHandle;

/// Gives the handle for a name at an offset, and the name of its type.
pub(super) type Resolve<'a> = &'a dyn Fn(&str, usize) -> Result<(AnyHandle, &'a str), String>;

/// How far the reading of an object has come.
pub(super) struct Reading<'de> {
    text: &'de str,
    resolve: Resolve<'de>,
    /// What ron will take next.
    next: Cell<Head<'de>>,
    /// The start of the value that an error would now be about.
    blamed: Cell<usize>,
    /// Where the latest handle was named, and the type of its row.
    named: Cell<Option<(usize, &'de str)>>,
    /// How many map keys are being read, one inside another.
    open_keys: Cell<usize>,
    /// The values in those keys, spelt one way, so that `"a"` and `r"a"` are seen to be the same.
    key: RefCell<String>,
    /// Whether serde has buffered or ignored a value.
    is_doubtful: Cell<bool>,
    /// Where there is a range, such as `0..1e40`, that would overflow if it is of `f32`s.
    wide_range: Cell<Option<usize>>,
    /// The handles that names have given, in order.
    handles: RefCell<Vec<AnyHandle>>,
}

impl<'de> Reading<'de> {
    pub(super) fn new(text: &'de str, resolve: Resolve<'de>) -> Self {
        let (blamed, named, open_keys, key, is_doubtful, wide_range, handles) = Default::default();
        let next = Cell::new(Head::at(text, 0));
        Self {
            text,
            resolve,
            next,
            blamed,
            named,
            open_keys,
            key,
            is_doubtful,
            wide_range,
            handles,
        }
    }

    /// The object as a deserializer.
    pub(super) fn object(&self) -> Arguments<'_, 'de> {
        Arguments { reading: self, head: self.next.get() }
    }

    /// The offset and the cause of the error that ended the reading.
    pub(super) fn explain(&self, error: &str) -> (usize, String) {
        let offset = self.blamed.get();
        let found = Head::at(self.text, offset).quote();
        let mut cause = from_ron(error, &found);
        if let Some((_, row_type)) = self.named.get().filter(|&(start, _)| start == offset)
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
        (offset, cause)
    }

    #[inline]
    fn take(&self) -> Head<'de> {
        let head = self.next.get();
        self.blamed.set(head.start);
        self.next.set(Head::after(self.text, head.end));
        head
    }

    /// Takes the next value with all that is in it.
    fn take_whole(&self) {
        let head = self.take();
        if let Ok(span) = Scanner::new(self.text, head.start).value() {
            self.next.set(Head::after(self.text, span.end));
        }
    }

    fn contents(&self, head: &Head) -> Contents {
        Scanner::contents(self.text, head)
    }

    /// Notes a value, if it is part of a map's key.
    #[inline]
    fn note(&self, value: impl Debug) {
        if self.open_keys.get() > 0 {
            _ = write!(self.key.borrow_mut(), "{value:?},");
        }
    }

    #[cold]
    fn refuse(&self, head: &Head, cause: impl std::fmt::Display) -> DeError {
        self.blamed.set(head.start);
        serde::de::Error::custom(cause)
    }

    #[cold]
    fn expected(&self, wanted: impl std::fmt::Display, head: &Head) -> DeError {
        self.refuse(head, format_args!("expected {wanted}, but found {}", head.quote()))
    }
}
