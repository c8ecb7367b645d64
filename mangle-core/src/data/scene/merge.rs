//! Applies an override to an object by merging their texts.

use std::collections::HashMap;

use crate::data::scanner::token::{Head, Span, skip_blanks};
use crate::data::scanner::{Contents, Scanner};

/// A byte offset in one use of a file. `instance` is an index into `Expanded::instances`.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) instance: u32,
    pub(super) offset: usize,
}

/// An object's text, assembled from pieces of the files that define and override it.
#[derive(Default)]
pub(super) struct MergedText {
    pub(super) text: String,
    /// For each piece, its offset in `text` and its position in its file.
    pieces: Vec<(usize, Origin)>,
}

impl MergedText {
    pub(super) fn new(text: &str, origin: Origin) -> Self {
        Self { text: text.to_owned(), pieces: vec![(0, origin)] }
    }

    pub(super) fn origin(&self, offset: usize) -> Origin {
        let (start, origin) = self.pieces[self.pieces_up_to(offset) - 1];
        Origin { offset: origin.offset + (offset - start), ..origin }
    }

    fn pieces_up_to(&self, offset: usize) -> usize {
        self.pieces.partition_point(|&(start, _)| start <= offset)
    }

    /// Returns this object with the override `patch` applied.
    pub(super) fn overridden(&self, patch: &Self) -> Self {
        let base = Value::new(self, 0..self.text.len());
        let patch = Value::new(patch, 0..patch.text.len());
        let mut merged = Self::default();
        if !patch.head.word.is_empty() && patch.head.name() != base.head.name() {
            merged.copy(patch.source, patch.span());
        } else if !merged.merge(base, patch) {
            if patch.head.word.is_empty() {
                merged.copy(self, 0..base.head.word.len());
            }
            merged.copy(patch.source, patch.span());
        }
        merged
    }

    fn copy(&mut self, source: &Self, span: Span) {
        let later = source.pieces[source.pieces_up_to(span.start)..].iter().copied();
        let later = later.take_while(|&(start, _)| start < span.end);
        for (start, origin) in [(span.start, source.origin(span.start))].into_iter().chain(later) {
            self.pieces.push((self.text.len() + (start - span.start), origin));
        }
        self.text += &source.text[span];
    }

    fn merge_or_replace(&mut self, base: Value, patch: Value) {
        if !self.merge(base, patch) {
            self.copy(patch.source, patch.span());
        }
    }

    /// Appends `base` with the fields of `patch` applied, if both are the same struct, perhaps
    /// inside `Some` or a newtype. Otherwise appends nothing and returns `false`.
    fn merge(&mut self, base: Value, patch: Value) -> bool {
        let (base_name, patch_name) = (base.head.name(), patch.head.name());
        match (base.wrapped(), patch.wrapped()) {
            _ if patch.is_empty() && base.head.has_parentheses() => {
                self.copy(base.source, base.span());
            }
            (_, Some(inner)) if patch_name == "Some" => self.wrap(patch, base, inner),
            (Some(inner), _) if base_name == "Some" => return self.merge(inner, patch),
            (Some(old), Some(new)) if base_name == patch_name => self.wrap(patch, old, new),
            (Some(inner), None) if patch.is_bare_struct() && inner.holds_struct() => {
                self.wrap(base, inner, patch);
            }
            (None, Some(inner)) if base.is_bare_struct() => self.wrap(patch, base, inner),
            _ if base.is_struct() && patch.is_struct() => match (base_name, patch_name) {
                (_, "") => self.merge_fields(base, base, patch),
                _ if base_name.is_empty() || base_name == patch_name => {
                    self.merge_fields(patch, base, patch);
                }
                _ => return false,
            },
            _ => return false,
        }
        true
    }

    /// Appends the merged value inside the name and parentheses of `wrapper`.
    fn wrap(&mut self, wrapper: Value, base: Value, patch: Value) {
        self.copy(wrapper.source, wrapper.head.start..wrapper.head.end);
        self.merge_or_replace(base, patch);
        self.text.push(')');
    }

    /// Appends the merged fields under the name of `named`. A repeated field stays repeated, so
    /// that deserialization reports it.
    fn merge_fields(&mut self, named: Value, base: Value, patch: Value) {
        self.copy(named.source, named.head.start..named.head.end);
        let changes = patch.fields();
        let first_changes =
            changes.iter().enumerate().rev().map(|(index, (key, _))| (key.name(), index));
        let mut first_changes: HashMap<_, _> = first_changes.collect();
        let mut changes: Vec<_> = changes.into_iter().map(Some).collect();
        for (key, old) in base.fields() {
            match first_changes.remove(key.name()).and_then(|index| changes[index].take()) {
                Some((key, new)) => {
                    self.copy(patch.source, key.start..new.start);
                    self.merge_or_replace(
                        Value::new(base.source, old),
                        Value::new(patch.source, new),
                    );
                }
                None => self.copy(base.source, key.start..old.end),
            }
            self.text.push(',');
        }
        for (key, new) in changes.into_iter().flatten() {
            self.copy(patch.source, key.start..new.end);
            self.text.push(',');
        }
        self.text.push(')');
    }
}

/// One RON value in a [`MergedText`].
#[derive(Clone, Copy)]
struct Value<'a> {
    source: &'a MergedText,
    head: Head<'a>,
    contents: Contents,
    end: usize,
}

impl<'a> Value<'a> {
    fn new(source: &'a MergedText, span: Span) -> Self {
        let head = Head::at(&source.text, span.start);
        Self { source, head, contents: Scanner::contents(&source.text, &head), end: span.end }
    }

    fn span(self) -> Span {
        self.head.start..self.end
    }

    fn is_struct(self) -> bool {
        self.head.has_parentheses() && matches!(self.contents, Contents::Fields | Contents::Nothing)
    }

    fn is_bare_struct(self) -> bool {
        self.is_struct() && self.head.word.is_empty()
    }

    fn is_empty(self) -> bool {
        self.is_bare_struct() && self.contents == Contents::Nothing
    }

    /// Whether a struct is inside this value's wrappers. It looks only at opening tokens, so that
    /// nested wrappers aren't scanned repeatedly.
    fn holds_struct(self) -> bool {
        let text = &self.source.text;
        let first_item = |head: &Head| {
            head.has_parentheses().then(|| Head::at(text, skip_blanks(text, head.end)))
        };
        let innermost = std::iter::successors(first_item(&self.head), first_item).last();
        innermost.is_some_and(|head| head.is_key || text[head.start..].starts_with(')'))
    }

    /// The `x` of `Name(x)` or `(x)`.
    fn wrapped(self) -> Option<Self> {
        let Contents::One(start, end) = self.contents else { return None };
        Some(Self::new(self.source, start..end))
    }

    fn fields(self) -> Vec<(Head<'a>, Span)> {
        let mut scanner = Scanner::new(&self.source.text, self.head.end);
        let next = || {
            scanner.has_item(&self.head).ok().filter(|&more| more)?;
            Some((scanner.field().ok()?, scanner.value().ok()?))
        };
        std::iter::from_fn(next).collect()
    }
}
