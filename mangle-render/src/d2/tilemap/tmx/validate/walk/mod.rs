//! One pass over one file's XML.

mod elements;

use std::rc::Rc;

use quick_xml::Reader;
use quick_xml::escape::escape;
use quick_xml::events::Event;

use super::cells::Block;
use super::ids::{Numbering, TileIds};
use super::limits::MAX_NESTING;
use super::tag::{Tag, excerpt};
use super::{Guard, Known, rules};
use crate::d2::tilemap::tmx::copy::locate;

pub(super) struct Walk<'a, 'loader> {
    guard: &'a mut Guard<'loader>,
    /// Relative to the map, and as an asset. The map itself has neither.
    path: Option<&'a str>,
    file: Option<String>,
    root: &'a str,
    /// What is being read, or what an error is about.
    line: usize,
    /// Outermost first.
    open: Vec<Element>,
    /// The copy that is being written. A tileset inside the file gets one of its own, because the
    /// crate would take a fault in it for a missing `source`.
    copy: usize,
    known: Known,
    numbering: Numbering,
    /// The tileset that is being read, and the lines and tiles of its frames.
    tileset: Option<(TileIds, Vec<(usize, i64)>)>,
}

#[derive(Default)]
struct Element {
    tag: Tag,
    line: usize,
    text: String,
    /// The cells that its text must hold.
    block: Option<Block>,
    /// Nothing in it is copied, and nor is its end.
    is_skipped: bool,
}

impl<'a, 'loader> Walk<'a, 'loader> {
    pub(super) fn new(
        guard: &'a mut Guard<'loader>,
        path: Option<&'a str>,
        file: Option<String>,
        root: &'a str,
    ) -> Result<Self, String> {
        let copy = guard.new_copy(file.clone())?;
        let known = Known { copy, ids: Rc::default(), bytes: 0, elements: 0 };
        let (open, numbering, tileset) = Default::default();
        Ok(Self { guard, path, file, root, line: 1, open, copy, known, numbering, tileset })
    }

    pub(super) fn run(mut self, text: &str) -> Result<Known, String> {
        match self.events(text) {
            Ok(()) => Ok(self.known),
            Err(cause) => Err(locate(self.file.as_deref(), self.line, cause)),
        }
    }

    fn events(&mut self, text: &str) -> Result<(), String> {
        let mut reader = Reader::from_str(text);
        reader.expand_empty_elements(true);
        let (mut line, mut counted) = (1, 0);
        let malformed = |cause| format!("the XML is malformed: {cause}");
        loop {
            let position = reader.buffer_position().clamp(counted, text.len());
            line += text.as_bytes()[counted..position].iter().filter(|&&it| it == b'\n').count();
            (self.line, counted) = (line, position);
            let is_over = self.open.is_empty() && self.known.elements > 0;
            match reader.read_event().map_err(malformed)? {
                Event::Eof if is_over => return Ok(()),
                Event::Start(_) if is_over => return Err(format!("more follows </{}>", self.root)),
                Event::Start(start) => self.start(Tag::read(&start)?)?,
                Event::End(_) => self.end()?,
                Event::Text(words) => self.text(&words.unescape().map_err(malformed)?),
                Event::CData(words) => self.text(&String::from_utf8_lossy(&words)),
                Event::Eof => {
                    return Err(match self.open.last() {
                        Some(open) => format!("the file ends inside <{}>", excerpt(&open.tag.name)),
                        None => format!("there is no <{}>", self.root),
                    });
                }
                _ => {}
            }
        }
    }

    fn start(&mut self, tag: Tag) -> Result<(), String> {
        self.guard.budget.elements.spend(1)?;
        self.known.elements += 1;
        if self.open.len() == MAX_NESTING {
            return Err(format!("elements may be nested at most {MAX_NESTING} deep"));
        }
        if self.open.is_empty() && tag.name != self.root {
            return Err(format!("expected <{}>, but found <{}>", self.root, excerpt(&tag.name)));
        }
        let is_skipped = self.open.last().is_some_and(|parent| parent.is_skipped)
            || rules::is_skipped(self.parent(), &tag);
        let mut element = Element { tag, line: self.line, is_skipped, ..Element::default() };
        if !is_skipped {
            rules::check(self.parent(), &mut element.tag)?;
            self.enter(&mut element)?;
            self.write(element.tag.write(if element.is_skipped { "/" } else { "" }));
        }
        self.open.push(element);
        Ok(())
    }

    fn text(&mut self, words: &str) {
        if let Some(element) = self.open.last_mut() {
            element.text += words;
        }
    }

    fn end(&mut self) -> Result<(), String> {
        let Some(element) = self.open.pop().filter(|it| !it.is_skipped) else { return Ok(()) };
        self.line = element.line;
        let text = match (element.block, element.tag.name.as_str()) {
            (Some(block), _) => self.cells(block, &element)?,
            (_, "property" | "item" | "text") => escape(&element.text).into_owned(),
            (_, "data") if !element.text.trim().is_empty() => {
                return Err("an infinite map must keep its tiles in chunks".into());
            }
            _ => String::new(),
        };
        self.write(format!("{text}</{}>", element.tag.name));
        if element.tag.name == "tileset" { self.leave_tileset(&element.tag) } else { Ok(()) }
    }

    fn parent(&self) -> &str {
        self.open.last().map_or("", |parent| &parent.tag.name)
    }

    fn write(&mut self, piece: String) {
        self.known.bytes += piece.len() as u64;
        self.guard.copies[self.copy].pieces.push((self.line, piece));
    }
}
