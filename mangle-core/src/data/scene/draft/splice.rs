//! Changes to a text that can be taken back.

use crate::data::scanner::token::Span;

/// Replacements that don't overlap. Those at one place come in the order that they were given.
#[derive(Default)]
pub(super) struct Splices(Vec<(Span, String)>);

/// Splices that have been made: for each, how much text is kept before it, what goes, and what comes.
#[derive(Clone, Debug)]
pub(super) struct Step(Vec<(usize, Box<str>, Box<str>)>);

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

    pub(super) fn apply(self, text: &str) -> (String, Step) {
        self.apply_within(text, 0..text.len())
    }

    /// What a part of the text becomes. All the splices lie in it.
    pub(super) fn apply_within(mut self, text: &str, within: Span) -> (String, Step) {
        self.0.sort_by_key(|(span, _)| (span.start, span.end));
        let mut done = within.start;
        let step = Step(Vec::from_iter(self.0.into_iter().map(|(span, new)| {
            let kept = span.start.checked_sub(done).expect("splices don't overlap");
            done = span.end;
            (kept, text[span].into(), new.into())
        })));
        (step.apply(&text[within]).expect("the step was made for this text"), step)
    }
}

impl Step {
    pub(super) fn inverse(&self) -> Self {
        Self(self.0.iter().map(|(kept, old, new)| (*kept, new.clone(), old.clone())).collect())
    }

    /// Gives `None` if the text lacks what is to go.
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
