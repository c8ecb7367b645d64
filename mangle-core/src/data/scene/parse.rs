//! Finds the entries of one file. It knows no types.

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
    /// Where all of it begins.
    pub(super) start: usize,
    /// The object's text, or the include's path.
    pub(super) span: Span,
    pub(super) name: Option<StringLiteral>,
    /// The entry in whose `children` this is. It comes earlier.
    pub(super) parent: Option<u32>,
    pub(super) kind: EntryKind,
}

#[derive(Default)]
pub(super) enum EntryKind {
    #[default]
    Object,
    /// An object with a `type`.
    Typed(Box<StringLiteral>),
    Include(Box<Include>),
}

pub(super) struct Include {
    pub(super) path: StringLiteral,
    pub(super) overrides: Vec<(StringLiteral, Span)>,
    /// Its place among the scene's files, once it has been read.
    pub(super) file: usize,
}

/// A string, and where it is.
pub(super) struct StringLiteral {
    pub(super) text: Box<str>,
    pub(super) offset: usize,
}

/// Where the file's struct begins, and the entries in the order in which they do.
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

/// The fields of a struct of the format itself, and where each was given.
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
            None => unknown("field", field.name(), *self.names),
            Some(index) => match self.offsets[index].replace(field.start) {
                None => return Ok(Some(self.names[index])),
                Some(_) => format!("the field {} is given twice", field.quote()),
            },
        };
        Err(scanner.error(field.start, cause))
    }
}

impl Parser<'_> {
    /// Skips each `#![enable(..)]`, which asks for what scenes allow anyway.
    fn attributes(&mut self) -> Scanned {
        while self.scanner.peek() == Some(b'#') {
            let mark = self.scanner.head();
            if mark.word != "#!" || self.scanner.peek() != Some(b'[') {
                return Err(self.scanner.expected(BEGINNING, mark.start));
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
            return Err(self.scanner.expected(BEGINNING, head.start));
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
            self.begin_entry(parent, depth)?;
            if self.scanner.peek() == Some(b'(') {
                self.long_entry(depth)?;
            } else {
                let index = self.entries.len() - 1;
                self.entries[index].span = self.object(false)?;
            }
        }
        Ok(())
    }

    fn begin_entry(&mut self, parent: Option<u32>, depth: usize) -> Scanned {
        let cause = if depth > CHILD_DEPTH {
            format!("children are nested over {CHILD_DEPTH} deep")
        } else if self.entries.len() == ENTRIES {
            too_many_entries()
        } else {
            self.entries.push(Entry { start: self.scanner.offset, parent, ..Entry::default() });
            return Ok(());
        };
        Err(self.scanner.error(self.scanner.offset, cause))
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

    fn long_entry(&mut self, depth: usize) -> Scanned {
        let (index, head) = (self.entries.len() - 1, self.scanner.head());
        let mut fields =
            Fields::new(&["name", "type", "object", "children", "include", "overrides"]);
        let mut overrides = Vec::new();
        while let Some(field) = fields.next(&mut self.scanner, &head)? {
            match field {
                "children" => self.list(Some(index as u32), depth + 1)?,
                "overrides" => overrides = self.overrides()?,
                _ => self.entry_field(index, field)?,
            }
        }
        if let EntryKind::Include(include) = &mut self.entries[index].kind {
            include.overrides = overrides;
        }
        self.check_entry(index, head.start, fields.offsets)
    }

    fn entry_field(&mut self, index: usize, field: &str) -> Scanned {
        match field {
            "name" => self.entries[index].name = Some(self.name()?),
            "type" => self.entries[index].kind = EntryKind::Typed(Box::new(self.word()?)),
            "object" => self.entries[index].span = self.object(true)?,
            _ => {
                let (path, entry) = (self.word()?, &mut self.entries[index]);
                entry.span = path.offset..self.scanner.offset;
                entry.kind =
                    EntryKind::Include(Box::new(Include { path, overrides: vec![], file: 0 }));
            }
        }
        Ok(())
    }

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
            let name = self.word()?;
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
        let name = self.word()?;
        if name.text.is_empty() || name.text.contains('/') {
            return Err(self.scanner.error(name.offset, "a name can't be empty or contain `/`"));
        } else if name.text.len() > NAME_BYTES {
            let cause = format_args!("the name is over {NAME_BYTES} bytes long");
            return Err(self.scanner.error(name.offset, cause));
        }
        Ok(name)
    }

    fn word(&mut self) -> Scanned<StringLiteral> {
        self.scanner.string().map(|(text, offset)| StringLiteral { text: text.into(), offset })
    }
}

const BEGINNING: &str = "a scene, which is `(version: 1, objects: [..])`";
