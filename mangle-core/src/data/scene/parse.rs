//! Parses one scene file into entries. Objects stay as text, since their types aren't known yet.

use std::collections::HashSet;

use super::error::unknown;
use super::limits::{CHILD_DEPTH, ENTRIES, NAME_BYTES, too_many_entries};
use crate::data::scanner::token::{Head, Span, is_name, quote};
use crate::data::scanner::{Scanned, Scanner};

/// The newest version of the format.
const VERSION: u64 = 1;

/// One item of `objects` or `children`.
#[derive(Default)]
pub(super) struct Entry {
    /// The offset at which the whole entry starts.
    pub(super) start: usize,
    /// The object's text, or the include's path.
    pub(super) span: Span,
    pub(super) name: Option<StringLiteral>,
    /// The index of the entry that has this one in its `children`. It always comes earlier.
    pub(super) parent: Option<u32>,
    pub(super) kind: EntryKind,
}

#[derive(Default)]
pub(super) enum EntryKind {
    #[default]
    Object,
    /// An object whose entry names its type in a `type` field.
    Typed(Box<StringLiteral>),
    Include(Box<Include>),
}

pub(super) struct Include {
    pub(super) path: StringLiteral,
    pub(super) overrides: Vec<(StringLiteral, Span)>,
    /// The index of the included file among the scene's files, set once that file has been read.
    pub(super) file: usize,
}

/// A string's value, and its offset in the file.
pub(super) struct StringLiteral {
    pub(super) text: Box<str>,
    pub(super) offset: usize,
}

/// Returns the offset of the top-level struct, and the entries in order of their offsets.
pub(super) fn parse_file(text: &str) -> Scanned<(usize, Vec<Entry>)> {
    let mut parser = Parser { scanner: Scanner::new(text, 0), entries: Vec::new() };
    parser.attributes()?;
    let start = parser.scanner.offset;
    parser.file()?;
    Ok((start, parser.entries))
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    entries: Vec<Entry>,
}

/// Parses the field names of the top-level struct or of an entry, and records their offsets.
struct Fields<const N: usize> {
    names: &'static [&'static str; N],
    offsets: [Option<usize>; N],
}

impl<const N: usize> Fields<N> {
    fn new(names: &'static [&'static str; N]) -> Self {
        Self { names, offsets: [None; N] }
    }

    fn next(&mut self, scanner: &mut Scanner, head: &Head) -> Scanned<Option<&'static str>> {
        if !scanner.has_item(head)? {
            return Ok(None);
        }
        let field = scanner.field()?;
        let cause = match self.names.iter().position(|&name| name == field.name()) {
            None => unknown("field", field.name(), *self.names).to_string(),
            Some(index) => match self.offsets[index].replace(field.start) {
                None => return Ok(Some(self.names[index])),
                Some(_) => format!("the field {} is given twice", field.quote()),
            },
        };
        Err(scanner.error(field.start, cause))
    }
}

impl Parser<'_> {
    /// Skips `#![enable(..)]` attributes. Scenes always enable `implicit_some` and
    /// `unwrap_newtypes`.
    fn attributes(&mut self) -> Scanned {
        while self.scanner.peek() == Some(b'#') {
            let mark = self.scanner.head();
            if mark.word != "#!" || self.scanner.peek() != Some(b'[') {
                return Err(self.scanner.expected(EXPECTED_START, mark.start));
            }
            self.scanner.offset += 1;
            let attribute = loop {
                match self.scanner.peek() {
                    Some(b']') => break &self.scanner.text[mark.start..self.scanner.offset],
                    _ => self.scanner.value()?,
                };
            };
            self.scanner.offset += 1;
            if attribute.contains("unwrap_variant_newtypes") {
                let cause = "scenes can't enable `unwrap_variant_newtypes`";
                return Err(self.scanner.error(mark.start, cause));
            }
        }
        Ok(())
    }

    fn file(&mut self) -> Scanned {
        let head = self.scanner.head();
        if !head.has_parentheses() || !matches!(head.word, "" | "Scene") {
            return Err(self.scanner.expected(EXPECTED_START, head.start));
        }
        let mut fields = Fields::new(&["version", "objects"]);
        while let Some(field) = fields.next(&mut self.scanner, &head)? {
            if field == "version" { self.version()? } else { self.list(None, 0)? }
        }
        if self.scanner.peek().is_some() {
            return Err(self.scanner.expected("the end of the file", self.scanner.offset));
        }
        match fields.offsets {
            [None, _] => Err(self.scanner.error(head.start, "the scene lacks `version: 1`")),
            [_, None] => Err(self.scanner.error(head.start, "the scene lacks `objects: [..]`")),
            _ => Ok(()),
        }
    }

    fn version(&mut self) -> Scanned {
        let head = self.scanner.head();
        match head.word.parse::<u64>() {
            Ok(1..=VERSION) => Ok(()),
            Ok(newer @ 1..) => Err(self.scanner.error(
                head.start,
                format_args!("the scene is of version {newer}, and the newest known is {VERSION}"),
            )),
            _ => Err(self.scanner.expected("a version such as `1`", head.start)),
        }
    }

    fn list(&mut self, parent: Option<u32>, depth: usize) -> Scanned {
        let head = self.scanner.open(b'[', "a list in `[` and `]`")?;
        while self.scanner.has_item(&head)? {
            let (index, start) = (self.entries.len(), self.scanner.offset);
            if depth > CHILD_DEPTH {
                let cause = format_args!("children are nested over {CHILD_DEPTH} deep");
                return Err(self.scanner.error(start, cause));
            } else if index == ENTRIES {
                return Err(self.scanner.error(start, too_many_entries()));
            }
            self.entries.push(Entry { start, parent, ..Entry::default() });
            if self.scanner.peek() == Some(b'(') {
                self.long_entry(index, depth)?;
            } else {
                self.entries[index].span = self.object(false)?;
            }
        }
        Ok(())
    }

    fn object(&mut self, may_lack_type: bool) -> Scanned<Span> {
        let head = self.scanner.head();
        if head.word.contains('<') || self.scanner.text[head.end..].starts_with("::") {
            let cause = "a type with a path or arguments is written as in \
                         `(type: \"Crate<u64>\", object: (..))`";
            Err(self.scanner.error(head.start, cause))
        } else if is_name(head.word) || may_lack_type && head.has_parentheses() {
            self.scanner.value_from(&head)
        } else {
            Err(self.scanner.expected("an object such as `Rock(size: 1)`", head.start))
        }
    }

    /// Parses an entry in parentheses, such as `(name: "gate", object: Door())`.
    fn long_entry(&mut self, index: usize, depth: usize) -> Scanned {
        let head = self.scanner.head();
        let mut fields =
            Fields::new(&["name", "type", "object", "children", "include", "overrides"]);
        let (mut path, mut overrides) = (None, Vec::new());
        while let Some(field) = fields.next(&mut self.scanner, &head)? {
            match field {
                "name" => self.entries[index].name = Some(self.name()?),
                "type" => self.entries[index].kind = EntryKind::Typed(Box::new(self.string()?)),
                "object" => self.entries[index].span = self.object(true)?,
                "children" => self.list(Some(index as u32), depth + 1)?,
                "include" => path = Some((self.string()?, self.scanner.offset)),
                _ => overrides = self.overrides()?,
            }
        }
        if let Some((path, end)) = path {
            let entry = &mut self.entries[index];
            entry.span = path.offset..end;
            entry.kind = EntryKind::Include(Box::new(Include { path, overrides, file: 0 }));
        }
        self.check_entry(index, head.start, fields.offsets)
    }

    /// Refuses fields that don't go together. `given` has the offset of each field that is present.
    fn check_entry(&self, index: usize, start: usize, given: [Option<usize>; 6]) -> Scanned {
        let [_, row_type, object, children, include, overrides] = given;
        let span = &self.entries[index].span;
        let (offset, cause) = match (include, object.or(row_type).or(children), overrides) {
            (Some(_), Some(offset), _) => {
                (offset, "an `include` takes only `name` and `overrides`")
            }
            (Some(_), None, _) => return Ok(()),
            (None, _, Some(offset)) => (offset, "`overrides` goes with `include`"),
            _ if object.is_none() => (start, "the entry lacks an `object` or an `include`"),
            _ if row_type.is_none() && self.scanner.text[span.start..].starts_with('(') => {
                (span.start, "the object lacks its type, as in `Rock(size: 1)`")
            }
            _ => return Ok(()),
        };
        Err(self.scanner.error(offset, cause))
    }

    fn overrides(&mut self) -> Scanned<Vec<(StringLiteral, Span)>> {
        let head = self.scanner.open(b'{', "a map such as `{ \"gun\": (range: 9) }`")?;
        let (mut overrides, mut seen) = (Vec::new(), HashSet::new());
        while self.scanner.has_item(&head)? {
            let name = self.string()?;
            if !seen.insert(name.text.clone()) {
                let cause = format_args!("{} is overridden twice", quote(&name.text));
                return Err(self.scanner.error(name.offset, cause));
            }
            self.scanner.colon()?;
            overrides.push((name, self.object(true)?));
        }
        Ok(overrides)
    }

    fn name(&mut self) -> Scanned<StringLiteral> {
        let name = self.string()?;
        if name.text.is_empty() || name.text.contains('/') {
            return Err(self.scanner.error(name.offset, "a name can't be empty or contain `/`"));
        } else if name.text.len() > NAME_BYTES {
            let cause = format_args!("the name is over {NAME_BYTES} bytes long");
            return Err(self.scanner.error(name.offset, cause));
        }
        Ok(name)
    }

    fn string(&mut self) -> Scanned<StringLiteral> {
        self.scanner.string().map(|(text, offset)| StringLiteral { text: text.into(), offset })
    }
}

const EXPECTED_START: &str = "a scene, which is `(version: 1, objects: [..])`";
