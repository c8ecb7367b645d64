//! Locates values in scene text that has already parsed, and inserts and removes their items.

use super::splice::Splices;
use crate::data::scanner::token::{Head, Span, skip_blanks};

/// One level of indentation.
pub(super) const INDENT: &str = "    ";

/// A value in the text.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    text: &'a str,
    pub(super) head: Head<'a>,
    pub(super) end: usize,
}

/// A field, a map entry, or an item of a list or tuple.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub(super) key: Option<Node<'a>>,
    pub(super) value: Node<'a>,
    /// The offset just after the item's trailing comma, if it has one.
    comma: Option<usize>,
}

impl<'a> Item<'a> {
    pub(super) fn start(&self) -> usize {
        self.key.unwrap_or(self.value).head.start
    }

    pub(super) fn name(&self) -> Option<&'a str> {
        Some(self.key?.head.name())
    }

    fn end(&self) -> usize {
        self.comma.unwrap_or(self.value.end)
    }
}

impl<'a> Node<'a> {
    pub(super) fn at(text: &'a str, start: usize) -> Self {
        let head = Head::at(text, start);
        Self { text, head, end: walk(text, head, |_| ()) }
    }

    pub(super) fn span(self) -> Span {
        self.head.start..self.end
    }

    pub(super) fn source(self) -> &'a str {
        &self.text[self.span()]
    }

    pub(super) fn items(self) -> Vec<Item<'a>> {
        let (text, mut items) = (self.text, Vec::new());
        let past = |offset, mark| {
            let next = skip_blanks(text, offset);
            text[next..].starts_with(mark).then_some(next + 1)
        };
        let mut offset = skip_blanks(text, self.head.end);
        while self.head.bracket.is_some() && offset + 1 < self.end {
            let first = Self::at(text, offset);
            let second = past(first.end, ':').map(|after| Self::at(text, skip_blanks(text, after)));
            let value = second.unwrap_or(first);
            let item = Item { key: second.map(|_| first), value, comma: past(value.end, ',') };
            offset = skip_blanks(text, item.end());
            items.push(item);
        }
        items
    }

    pub(super) fn field(self, name: &str) -> Option<Self> {
        self.items().into_iter().find(|item| item.name() == Some(name)).map(|item| item.value)
    }

    /// The indentation of the line on which the value starts.
    pub(super) fn indent(self) -> &'a str {
        indent_at(self.text, self.head.start)
    }

    /// Whether the value can be reindented, which is so if none of its strings spans lines.
    pub(super) fn can_be_indented(self) -> bool {
        let mut has_break = false;
        walk(self.text, self.head, |word| has_break |= word.contains('\n'));
        !has_break
    }

    /// The indentation for a new item, or `None` if the items share a line. `prefers_lines` decides
    /// for a value that has no items.
    pub(super) fn item_indent(self, items: &[Item], prefers_lines: bool) -> Option<String> {
        match items.first() {
            None => prefers_lines.then(|| format!("{}{INDENT}", self.indent())),
            Some(first) => (self.text[self.head.end..first.start()].contains('\n'))
                .then(|| indent_at(self.text, first.start()).to_owned()),
        }
    }

    /// Removes items, and inserts each `(index, text)` of `added` before the old item at `index`.
    /// `indent` is from `item_indent`. A comment is removed only if it ends a removed item's line.
    pub(super) fn edit_items(
        self,
        items: &[Item],
        is_removed: impl Fn(usize) -> bool,
        added: &[(usize, String)],
        indent: Option<&str>,
        splices: &mut Splices,
    ) {
        let kept: Vec<_> = (0..items.len()).filter(|&index| !is_removed(index)).collect();
        let mut lacks_comma = kept.last().is_some_and(|&last| items[last].comma.is_none());
        for (count, (place, text)) in added.iter().enumerate() {
            let before = kept.partition_point(|index| index < place).checked_sub(1);
            let before = before.map(|at| &items[kept[at]]);
            match (indent, before) {
                (Some(indent), _) => {
                    let end = before.map_or(self.head.end, Item::end);
                    if before.is_some_and(|it| it.comma.is_none())
                        && std::mem::take(&mut lacks_comma)
                    {
                        splices.insert(end, ",");
                    }
                    splices.insert(self.line_end(end).unwrap_or(end), format!("\n{indent}{text},"));
                }
                (None, Some(before)) => splices.insert(before.value.end, format!(", {text}")),
                (None, None) => {
                    let gap = if kept.is_empty() && count + 1 == added.len() { "" } else { ", " };
                    splices.insert(self.head.end, format!("{text}{gap}"));
                }
            }
        }
        if items.is_empty() && indent.is_some() && !self.source().contains('\n') {
            splices.insert(self.head.end, format!("\n{}", self.indent()));
        }
        let last =
            kept.last().filter(|&&last| indent.is_none() && !self.has_comment(&items[last..]));
        for index in (0..items.len()).filter(|&index| is_removed(index)) {
            let is_in_tail = last.is_some_and(|&last| last < index);
            splices.replace(self.removal_span(items, index, is_in_tail), "");
        }
    }

    /// Whether there is a comment between any two of these items.
    fn has_comment(self, items: &[Item]) -> bool {
        items.windows(2).any(|pair| self.text[pair[0].value.end..pair[1].start()].contains('/'))
    }

    /// Whether a comment would remain if all the items were removed.
    pub(super) fn has_loose_comment(self, items: &[Item]) -> bool {
        let mut done = self.head.end;
        let removal_spans = (0..items.len()).map(|index| self.removal_span(items, index, false));
        removal_spans
            .chain(Some(self.end..self.end))
            .any(|it| self.text[std::mem::replace(&mut done, it.end)..it.start].contains('/'))
    }

    /// The comment that ends an item's line, and that removing the item would remove.
    pub(super) fn comment_of(self, items: &[Item], index: usize) -> &'a str {
        self.text[items[index].end()..self.removal_span(items, index, false).end].trim()
    }

    /// The span to delete in order to remove an item. `is_in_tail` is for an item after the last
    /// kept item of a one-line value. Its span has the comma before it instead of the comma after.
    fn removal_span(self, items: &[Item], index: usize, is_in_tail: bool) -> Span {
        let item = &items[index];
        if is_in_tail {
            return items[index - 1].value.end..item.value.end;
        }
        let line_start = self.text[..item.start()].trim_end_matches([' ', '\t']).len();
        match self.line_end(item.end()) {
            Some(end) if self.text[..line_start].ends_with('\n') => line_start - 1..end,
            _ => {
                item.start()
                    ..self.text.len() - self.text[item.end()..].trim_start_matches(' ').len()
            }
        }
    }

    /// The end of the line, if nothing but blanks or a line comment follows `offset`.
    fn line_end(self, offset: usize) -> Option<usize> {
        let rest = self.text[offset..].trim_start_matches([' ', '\t']);
        let length = rest.starts_with(['\n', '/']).then(|| rest.find('\n'))??;
        (!rest.starts_with("/*")).then_some(self.text.len() - rest.len() + length)
    }
}

fn indent_at(text: &str, offset: usize) -> &str {
    // A generated scene may be one long line, and searching it for every object would be quadratic.
    const MAX_LOOKBACK: usize = 4096;
    let near = &text[text.floor_char_boundary(offset.saturating_sub(MAX_LOOKBACK))..offset];
    let line =
        near.rsplit_once('\n').map_or(if near.len() == offset { near } else { "" }, |it| it.1);
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Calls `visit` with each identifier and literal inside a value, and returns the value's end.
/// Unlike a `Scanner`, it has no depth limit.
fn walk(text: &str, head: Head, mut visit: impl FnMut(&str)) -> usize {
    let (mut depth, mut offset) = (usize::from(head.bracket.is_some()), head.end);
    while depth > 0 {
        offset = skip_blanks(text, offset);
        match text.as_bytes()[offset] {
            b')' | b']' | b'}' => (depth, offset) = (depth - 1, offset + 1),
            b',' | b':' => offset += 1,
            _ => {
                let inner = Head::at(text, offset);
                visit(inner.word);
                (depth, offset) = (depth + usize::from(inner.bracket.is_some()), inner.end);
            }
        }
    }
    offset
}
