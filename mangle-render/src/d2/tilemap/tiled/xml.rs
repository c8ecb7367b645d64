//! Parses `.tmx`, `.tsx` and `.tx` files.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::element::Element;
use super::error::{Result, TiledError, excerpt};
use crate::d2::tilemap::reading::limits::Quota;

pub(super) fn parse(text: &str, root: &'static str, elements: &mut Quota) -> Result<Element> {
    let mut reader = Reader::from_str(text);
    reader.expand_empty_elements(true);
    let mut parser = Parser { reader, root, elements, open: Vec::new(), done: None };
    loop {
        let offset = parser.reader.buffer_position();
        if let Some(element) = parser.step(offset).map_err(|error| error.at(offset))? {
            return Ok(element);
        }
    }
}

struct Parser<'a> {
    reader: Reader<&'a [u8]>,
    root: &'static str,
    elements: &'a mut Quota,
    /// The elements that are not closed yet, outermost first.
    open: Vec<Element>,
    /// The root, once it is closed.
    done: Option<Element>,
}

impl Parser<'_> {
    /// Returns the root at the end of the file.
    fn step(&mut self, offset: usize) -> Result<Option<Element>> {
        match self.reader.read_event()? {
            Event::Start(start) => self.start(&start, offset)?,
            Event::End(_) => match (self.open.pop(), self.open.last_mut()) {
                (closed, Some(parent)) => parent.children.extend(closed),
                (closed, None) => self.done = closed,
            },
            Event::Text(words) => self.text(&words.unescape()?),
            Event::CData(words) => self.text(&String::from_utf8_lossy(&words)),
            Event::Eof => {
                let unclosed = |open: &Element| TiledError::Unclosed(excerpt(&open.name));
                let error = self.open.last().map_or(TiledError::NoRoot(self.root), unclosed);
                return self.done.take().map(Some).ok_or(error);
            }
            _ => {}
        }
        Ok(None)
    }

    fn start(&mut self, start: &BytesStart<'_>, offset: usize) -> Result {
        let name = String::from_utf8_lossy(start.name().into_inner());
        match self.open.last_mut() {
            None if self.done.is_some() => return Err(TiledError::AfterRoot(self.root)),
            None if name != self.root => {
                return Err(TiledError::WrongRoot { expected: self.root, found: excerpt(&name) });
            }
            // An element for each cell would take far more memory than the same cells as CSV.
            Some(data) if name == "tile" && matches!(&*data.name, "data" | "chunk") => {
                let gid = start.try_get_attribute("gid")?.map(|it| it.unescape_value());
                data.text.extend([gid.transpose()?.as_deref().unwrap_or("0"), ","]);
                return Ok(self.reader.read_to_end(start.name()).map(drop)?);
            }
            _ => {}
        }
        let mut element = Element::new(name.into_owned(), offset, self.open.len(), self.elements)?;
        for attribute in start.attributes() {
            let attribute = attribute.map_err(quick_xml::Error::from)?;
            let key = String::from_utf8_lossy(attribute.key.as_ref());
            element.set(key, attribute.unescape_value()?)?;
        }
        self.open.push(element);
        Ok(())
    }

    fn text(&mut self, words: &str) {
        if let Some(element) = self.open.last_mut() {
            element.text += words;
        }
    }
}
