//! A single pass over one file's XML, which validates each element and writes the sanitized copy.

mod elements;

use std::rc::Rc;

use quick_xml::Reader;
use quick_xml::escape::escape;
use quick_xml::events::Event;

use super::cells::Block;
use super::ids::{GidTable, TileIds};
use super::limits::MAX_NESTING;
use super::tag::{Tag, excerpt};
use super::{ValidatedFile, Validator, rules};
use crate::d2::tilemap::tmx::error::{Result, TmxError};

pub(super) struct Walk<'a, 'loader> {
    validator: &'a mut Validator<'loader>,
    /// The file's path relative to the map, or `None` for the map itself.
    path: Option<&'a str>,
    /// The file's asset path, or `None` for the map itself.
    file: Option<String>,
    /// The name that the root element must have.
    root: &'static str,
    /// The line being read. A check that fails sets it to the line to report.
    line: usize,
    /// The elements that are not closed yet, outermost first.
    open: Vec<Element>,
    /// The index of the copy being written. An inline tileset gets a separate copy, because the
    /// `tiled` crate would report any error inside it as a missing `source`.
    copy: usize,
    result: ValidatedFile,
    gids: GidTable,
    /// The ids of the tileset being read, and the `(line, tile id)` of each animation frame.
    tileset: Option<(TileIds, Vec<(usize, i64)>)>,
}

#[derive(Default)]
struct Element {
    tag: Tag,
    line: usize,
    text: String,
    /// For `<data>` and `<chunk>`, the cells that the text must fill.
    block: Option<Block>,
    /// Whether the element's children and end tag are left out of the copy.
    is_skipped: bool,
}

impl<'a, 'loader> Walk<'a, 'loader> {
    pub(super) fn run(
        validator: &'a mut Validator<'loader>,
        path: Option<&'a str>,
        file: Option<String>,
        root: &'static str,
        text: &str,
    ) -> Result<ValidatedFile> {
        let copy = validator.new_copy(file.clone())?;
        let result = ValidatedFile { copy, ids: Rc::default(), bytes: 0, elements: 0 };
        let (open, gids, tileset) = Default::default();
        let mut walk =
            Self { validator, path, file, root, line: 1, open, copy, result, gids, tileset };
        let outcome = walk.events(text).map_err(|it| it.within(format!("line {}:", walk.line)));
        outcome.map(|()| walk.result).map_err(|it| it.in_file(walk.file.as_deref()))
    }

    fn events(&mut self, text: &str) -> Result {
        let mut reader = Reader::from_str(text);
        reader.expand_empty_elements(true);
        let (mut line, mut counted) = (1, 0);
        loop {
            let position = reader.buffer_position().clamp(counted, text.len());
            line += text.as_bytes()[counted..position].iter().filter(|&&it| it == b'\n').count();
            (self.line, counted) = (line, position);
            let is_root_closed = self.open.is_empty() && self.result.elements > 0;
            match reader.read_event()? {
                Event::Eof if is_root_closed => return Ok(()),
                Event::Start(_) if is_root_closed => return Err(TmxError::AfterRoot(self.root)),
                Event::Start(start) => self.start(Tag::read(&start)?)?,
                Event::End(_) => self.end()?,
                Event::Text(words) => self.text(&words.unescape()?),
                Event::CData(words) => self.text(&String::from_utf8_lossy(&words)),
                Event::Eof => {
                    let unclosed = |open: &Element| TmxError::Unclosed(excerpt(&open.tag.name));
                    return Err(self.open.last().map_or(TmxError::NoRoot(self.root), unclosed));
                }
                _ => {}
            }
        }
    }

    fn start(&mut self, tag: Tag) -> Result {
        self.validator.budget.elements.spend(1)?;
        self.result.elements += 1;
        if self.open.len() == MAX_NESTING {
            return Err(TmxError::TooDeep { what: "elements may be nested", limit: MAX_NESTING });
        }
        if self.open.is_empty() && tag.name != self.root {
            return Err(TmxError::WrongRoot { expected: self.root, found: excerpt(&tag.name) });
        }
        let is_skipped = self.open.last().is_some_and(|parent| parent.is_skipped)
            || rules::is_skipped(self.parent(), &tag);
        let mut element = Element { tag, line: self.line, is_skipped, ..Element::default() };
        if !is_skipped {
            rules::check(self.parent(), &mut element.tag)?;
            self.enter(&mut element)?;
            self.write(element.tag.to_xml(if element.is_skipped { "/" } else { "" }));
        }
        self.open.push(element);
        Ok(())
    }

    fn text(&mut self, words: &str) {
        if let Some(element) = self.open.last_mut() {
            element.text += words;
        }
    }

    fn end(&mut self) -> Result {
        let Some(element) = self.open.pop().filter(|it| !it.is_skipped) else { return Ok(()) };
        self.line = element.line;
        let text = match (element.block, element.tag.name.as_str()) {
            (Some(block), _) => self.cells(block, &element)?,
            (_, "property" | "item" | "text") => escape(&element.text).into_owned(),
            (_, "data") if !element.text.trim().is_empty() => return Err(TmxError::ChunksRequired),
            _ => String::new(),
        };
        self.write(format!("{text}</{}>", element.tag.name));
        if element.tag.name == "tileset" { self.leave_tileset(&element.tag) } else { Ok(()) }
    }

    fn parent(&self) -> &str {
        self.open.last().map_or("", |parent| &parent.tag.name)
    }

    fn write(&mut self, fragment: String) {
        self.result.bytes += fragment.len() as u64;
        self.validator.copies[self.copy].fragments.push((self.line, fragment));
    }
}
