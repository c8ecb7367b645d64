//! The values in a text that is known to be sound, and how items are added to and taken from them.

use super::splice::Splices;
use crate::data::scanner::token::{Head, Span, skip_blanks};

/// One level of indentation.
pub(super) const INDENT: &str = "    ";

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    text: &'a str,
    pub(super) head: Head<'a>,
    pub(super) end: usize,
}

/// What stands between two commas.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub(super) key: Option<Node<'a>>,
    pub(super) value: Node<'a>,
    /// Just after its comma.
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

    /// The blanks that its first line begins with.
    pub(super) fn indent(self) -> &'a str {
        indent_at(self.text, self.head.start)
    }

    /// Whether its lines can be indented anew without changing a string.
    pub(super) fn can_be_indented(self) -> bool {
        let mut has_break = false;
        walk(self.text, self.head, |word| has_break |= word.contains('\n'));
        !has_break
    }

    /// What a new item's lines begin with, if it has an item on each line or would like to.
    pub(super) fn item_indent(self, items: &[Item], likes_lines: bool) -> Option<String> {
        match items.first() {
            None => likes_lines.then(|| format!("{}{INDENT}", self.indent())),
            Some(first) => (self.text[self.head.end..first.start()].contains('\n'))
                .then(|| indent_at(self.text, first.start()).to_owned()),
        }
    }

    /// Removes some of its items, and adds others, each after so many of the old ones. They follow
    /// the layout that it has. Comments go only with the lines that they end.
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
            splices.replace(self.head.end..self.head.end, format!("\n{}", self.indent()));
        }
        let last =
            kept.last().filter(|&&last| indent.is_none() && !self.has_comment(&items[last..]));
        for index in (0..items.len()).filter(|&index| is_removed(index)) {
            let is_in_tail = last.is_some_and(|&last| last < index);
            splices.replace(self.extent(items, index, is_in_tail), "");
        }
    }

    /// Whether one stands between these items.
    fn has_comment(self, items: &[Item]) -> bool {
        items.windows(2).any(|pair| self.text[pair[0].value.end..pair[1].start()].contains('/'))
    }

    /// Whether one would be left if all its items were removed.
    pub(super) fn has_loose_comment(self, items: &[Item]) -> bool {
        let mut done = self.head.end;
        let extents = (0..items.len()).map(|index| self.extent(items, index, false));
        extents
            .chain(Some(self.end..self.end))
            .any(|it| self.text[std::mem::replace(&mut done, it.end)..it.start].contains('/'))
    }

    /// The comment that would go with an item, since it ends the item's own line.
    pub(super) fn comment_of(self, items: &[Item], index: usize) -> &'a str {
        self.text[items[index].end()..self.extent(items, index, false).end].trim()
    }

    /// What goes with an item. In the tail of a line, that is the comma before it.
    fn extent(self, items: &[Item], index: usize, is_in_tail: bool) -> Span {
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

    /// The end of the line, if only a comment comes before it.
    fn line_end(self, offset: usize) -> Option<usize> {
        let rest = self.text[offset..].trim_start_matches([' ', '\t']);
        let length = rest.starts_with(['\n', '/']).then(|| rest.find('\n'))??;
        (!rest.starts_with("/*")).then_some(self.text.len() - rest.len() + length)
    }
}

fn indent_at(text: &str, offset: usize) -> &str {
    // A scene that a program wrote may be one line, which mustn't be searched for each object.
    const REACH: usize = 4096;
    let near = &text[text.floor_char_boundary(offset.saturating_sub(REACH))..offset];
    let line =
        near.rsplit_once('\n').map_or(if near.len() == offset { near } else { "" }, |it| it.1);
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Shows each word of a value, and gives its end. Unlike a `Scanner` it goes to any depth.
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
