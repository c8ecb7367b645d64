//! Steps over RON values without deserializing them, and checks their brackets, commas and colons.
//! Unlike ron's parser it gives the offset of every value, so edits can keep comments and layout.

pub(crate) mod token;

use std::borrow::Cow;
use std::fmt::Display;

use self::token::{Head, Span, is_name, quote, skip_blanks};
use crate::file::error::FileError;

/// The most levels of brackets in one object of a scene.
pub(crate) const VALUE_DEPTH: usize = 64;

pub(crate) type Scanned<T = ()> = Result<T, Box<FileError>>;

pub(crate) struct Scanner<'a> {
    pub(crate) text: &'a str,
    pub(crate) offset: usize,
    pub(crate) max_depth: usize,
}

/// What is between a pair of parentheses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    Nothing,
    Fields,
    /// One unnamed value, with its start and end offsets.
    One(usize, usize),
    Several,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str, offset: usize) -> Self {
        Self { text, offset, max_depth: VALUE_DEPTH }
    }

    #[cold]
    pub(crate) fn error(&self, offset: usize, cause: impl Display) -> Box<FileError> {
        Box::new(FileError::new(cause).at(self.text, offset))
    }

    /// Skips white space and comments, and returns the next byte without consuming it.
    #[inline]
    pub(crate) fn peek(&mut self) -> Option<u8> {
        self.offset = skip_blanks(self.text, self.offset);
        self.text.as_bytes().get(self.offset).copied()
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.offset += usize::from(found);
        found
    }

    #[inline]
    pub(crate) fn head(&mut self) -> Head<'a> {
        self.peek();
        let head = Head::at(self.text, self.offset);
        self.offset = head.end;
        head
    }

    /// The error "expected `wanted`, but found ..", for the token at `offset`.
    #[cold]
    pub(crate) fn expected(&self, wanted: &str, offset: usize) -> Box<FileError> {
        let (head, rest) = (Head::at(self.text, offset), &self.text[offset..]);
        let found = match rest.chars().next() {
            None => "the end of the file".to_owned(),
            Some(_) if head.end > offset => head.quote(),
            Some('/') if rest.starts_with("/*") => "a comment that is never closed".to_owned(),
            Some('"' | '\'' | 'r' | 'b') => "a quotation mark that is never closed".to_owned(),
            Some(other) => format!("`{other}`"),
        };
        self.error(offset, format_args!("expected {wanted}, but found {found}"))
    }

    /// Consumes an opening bracket that has no name before it.
    pub(crate) fn open(&mut self, bracket: u8, wanted: &str) -> Scanned<Head<'a>> {
        let head = self.head();
        if head.word.is_empty() && head.bracket == Some(bracket) {
            Ok(head)
        } else {
            Err(self.expected(wanted, head.start))
        }
    }

    /// Moves to the next item in the brackets that `head` opened. If there is none, consumes the
    /// closing bracket and returns `false`.
    #[inline]
    pub(crate) fn has_item(&mut self, head: &Head) -> Scanned<bool> {
        let close = match head.bracket {
            Some(b'(') => b')',
            Some(b'[') => b']',
            _ => b'}',
        };
        let is_separated = self.offset == head.end || self.eat(b',');
        match self.peek() {
            Some(byte) if byte == close => self.offset += 1,
            Some(_) if is_separated => return Ok(true),
            next => return Err(self.unclosed(head, close, next)),
        }
        Ok(false)
    }

    #[cold]
    fn unclosed(&self, head: &Head, close: u8, next: Option<u8>) -> Box<FileError> {
        if next.is_some() {
            return self.expected(&format!("`,` or `{}`", char::from(close)), self.offset);
        }
        self.error(head.start, format_args!("the file ends before this {} is closed", head.quote()))
    }

    #[inline]
    pub(crate) fn colon(&mut self) -> Scanned {
        if self.eat(b':') { Ok(()) } else { Err(self.expected("`:`", self.offset)) }
    }

    /// Consumes a field's name and its colon.
    #[inline]
    pub(crate) fn field(&mut self) -> Scanned<Head<'a>> {
        let head = self.head();
        if !is_name(head.word) || head.bracket.is_some() {
            return Err(self.expected("the name of a field", head.start));
        }
        self.colon().map(|()| head)
    }

    pub(crate) fn string(&mut self) -> Scanned<(Cow<'a, str>, usize)> {
        let head = self.head();
        if !head.is_string() {
            return Err(self.expected("a string in double quotes", head.start));
        }
        let string = match head.word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(plain) if !plain.contains('\\') => Cow::Borrowed(plain),
            _ => Cow::Owned(ron::from_str(head.word).map_err(|error| {
                self.error(head.start, reword_ron_error(&error.code.to_string(), &quote(head.word)))
            })?),
        };
        Ok((string, head.start))
    }

    /// Steps over a value.
    pub(crate) fn value(&mut self) -> Scanned<Span> {
        let head = self.head();
        self.value_from(&head)
    }

    /// Steps over the rest of the value whose head has just been consumed.
    pub(crate) fn value_from(&mut self, head: &Head) -> Scanned<Span> {
        self.rest_of(head, 0).map(|()| head.start..self.offset)
    }

    #[inline]
    fn rest_of(&mut self, head: &Head, depth: usize) -> Scanned {
        match head.bracket {
            None if head.word.is_empty() => Err(self.expected("a value", head.start)),
            None => Ok(()),
            Some(bracket) => self.items(head, bracket, depth),
        }
    }

    fn items(&mut self, head: &Head, bracket: u8, depth: usize) -> Scanned {
        if depth == self.max_depth {
            let cause = format_args!("brackets are nested over {depth} deep in one object");
            return Err(self.error(head.start, cause));
        }
        // In parentheses, the first item says whether the items have names.
        let mut keyed = (bracket != b'(').then_some(bracket == b'{');
        while self.has_item(head)? {
            let mut item = self.head();
            self.rest_of(&item, depth + 1)?;
            if *keyed.get_or_insert(item.is_key) {
                if bracket == b'(' && (item.bracket.is_some() || !is_name(item.word)) {
                    return Err(self.expected("the name of a field", item.start));
                }
                self.colon()?;
                item = self.head();
                self.rest_of(&item, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Classifies what is in the parentheses of `head`. The text must already have been checked.
    pub(crate) fn contents(text: &str, head: &Head) -> Contents {
        let mut scanner = Scanner::new(text, head.end);
        if !head.has_parentheses() || scanner.peek() == Some(b')') {
            return Contents::Nothing;
        }
        let first = scanner.head();
        if first.is_key {
            return Contents::Fields;
        }
        let end = scanner.rest_of(&first, 0).map(|()| scanner.offset);
        // As in Rust, `(1,)` is a tuple, but `Name(1,)` wraps one value.
        let closed =
            scanner.eat(b')') || !head.word.is_empty() && scanner.eat(b',') && scanner.eat(b')');
        match end {
            Ok(end) if closed => Contents::One(first.start, end),
            _ => Contents::Several,
        }
    }
}

/// Rewords one of ron's error messages, given the token `found` where it arose. Messages from serde
/// and from this crate start in lower case, so no pattern here matches them.
pub(crate) fn reword_ron_error(message: &str, found: &str) -> String {
    const MAX_BYTES: usize = 600;
    let message = &message[..message.floor_char_boundary(MAX_BYTES)];
    // The scanner has checked the punctuation, so these mean that ron stopped inside a word.
    if ["Expected comma", "Expected closing", "Expected colon", "Non-whitespace trailing"]
        .iter()
        .any(|start| message.starts_with(start))
    {
        let is_fraction = found.trim_matches('`').parse::<f64>().is_ok();
        let help = if is_fraction { ", which takes a whole number" } else { "" };
        return format!("{found} is not a value of the type that belongs here{help}");
    }
    match message.strip_prefix("Expected ") {
        Some(wanted) if wanted.contains(" found ") => format!("expected {wanted}"),
        Some(wanted) => format!("expected {wanted}, but found {found}"),
        None if message.starts_with("Integer is out") => format!("{found} is out of range"),
        None if message.starts_with("Exceeded recursion") => "this is nested too deep".to_owned(),
        None => message.to_owned(),
    }
}
