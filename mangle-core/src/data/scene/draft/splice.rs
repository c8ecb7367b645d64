//! Reversible replacements in a text.

use crate::data::scanner::token::Span;

/// Replacements that don't overlap. Insertions at one offset keep the order in which they were
/// added.
#[derive(Default)]
pub(super) struct Splices(Vec<(Span, String)>);

/// Applied splices, each as `(unchanged bytes since the previous splice, old text, new text)`.
#[derive(Clone, Debug)]
pub(super) struct Patch(Vec<(usize, Box<str>, Box<str>)>);

impl Splices {
    pub(super) fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.0.push((span, text.into()));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn insert(&mut self, offset: usize, text: impl Into<String>) {
        self.replace(offset..offset, text);
    }

    pub(super) fn apply(self, text: &str) -> (String, Patch) {
        self.apply_within(text, 0..text.len())
    }

    /// Returns the new text of the range `within`, which must contain every splice.
    pub(super) fn apply_within(mut self, text: &str, within: Span) -> (String, Patch) {
        self.0.sort_by_key(|(span, _)| (span.start, span.end));
        let mut done = within.start;
        let patch = Patch(Vec::from_iter(self.0.into_iter().map(|(span, new)| {
            let kept = span.start.checked_sub(done).expect("splices don't overlap");
            done = span.end;
            (kept, text[span].into(), new.into())
        })));
        (patch.apply(&text[within]).expect("the step was made for this text"), patch)
    }
}

impl Patch {
    pub(super) fn inverse(&self) -> Self {
        Self(self.0.iter().map(|(kept, old, new)| (*kept, new.clone(), old.clone())).collect())
    }

    /// Returns `None` if `text` doesn't have the old text at the expected offsets.
    pub(super) fn apply(&self, mut text: &str) -> Option<String> {
        let mut spliced = String::with_capacity(text.len());
        for (kept, old, new) in &self.0 {
            let (before, rest) = text.split_at_checked(*kept)?;
            spliced.extend([before, new]);
            text = rest.strip_prefix(&**old)?;
        }
        Some(spliced + text)
    }
}
