//! A record of a bitmap font's file, such as `char id=65 x=0` or `<char id="65" x="0"/>`.

use std::fmt::Display;

use mangle_core::BoxError;

pub(super) struct Record<'a> {
    pub(super) tag: &'a str,
    attributes: Vec<(&'a str, &'a str)>,
    line: usize,
}

impl<'a> Record<'a> {
    /// Skips whatever isn't an attribute, since tools write even `letter="""`.
    pub(super) fn parse(text: &'a str, line: usize) -> Self {
        let ends_word = |it: char| it.is_whitespace() || it == '>';
        let (tag, mut rest) = text.trim().split_once(ends_word).unwrap_or((text.trim(), ""));
        let mut attributes = Vec::new();
        while let Some((before, after)) = rest.split_once('=') {
            let after = after.trim_start();
            let found = match after.chars().next() {
                Some(quote @ ('"' | '\'')) => after[1..].split_once(quote),
                _ => after.split_once(ends_word),
            };
            let value;
            (value, rest) = found.unwrap_or((after, ""));
            attributes.push((before.split_whitespace().next_back().unwrap_or(""), value));
        }
        Self { tag, attributes, line }
    }

    pub(super) fn error(&self, cause: impl Display) -> BoxError {
        format!("line {}: {cause}", self.line).into()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.attributes.iter().map(|&(name, _)| name)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.names().any(|it| it == name)
    }

    pub(super) fn text(&self, name: &str) -> Result<&'a str, BoxError> {
        let found = self.attributes.iter().find(|&&(key, _)| key == name);
        found
            .map(|it| it.1)
            .ok_or_else(|| self.error(format_args!("`{}` has no `{name}`", self.tag)))
    }

    pub(super) fn number(&self, name: &str) -> Result<f32, BoxError> {
        /// Above every character's code.
        const LIMIT: f32 = 2e6;
        let text = self.text(name)?;
        let number = text.trim().parse::<f32>().ok().filter(|it| it.abs() <= LIMIT);
        number.ok_or_else(|| {
            self.error(format_args!("`{name}` is `{text:.20}`, and not a number up to {LIMIT}"))
        })
    }

    pub(super) fn number_or(&self, name: &str, default: f32) -> Result<f32, BoxError> {
        if self.has(name) { self.number(name) } else { Ok(default) }
    }

    pub(super) fn count(&self, name: &str) -> Result<u32, BoxError> {
        match self.number(name)? {
            0.0.. => Ok(self.number(name)? as u32),
            _ => Err(self.error(format_args!("`{name}` is negative"))),
        }
    }
}
