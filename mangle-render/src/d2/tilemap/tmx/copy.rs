//! The checked copies that the `tiled` crate reads, and the line behind each part of them.

use std::cell::Cell;
use std::io::{self, Read};
use std::path::Path;

/// A map, a tileset or a template. Copies name each other by their places in the list, and the
/// map is the first. Other paths in them are those of assets.
#[derive(Default)]
pub(super) struct Checked {
    /// The asset path of the file that it came from, unless that is the map's.
    pub(super) file: Option<String>,
    /// Tags and texts, each with the line that it came from.
    pub(super) pieces: Vec<(usize, String)>,
}

/// Puts the place in front of a cause.
pub(super) fn locate(file: Option<&str>, line: usize, cause: impl std::fmt::Display) -> String {
    match file {
        Some(file) => format!("in `{file}`, line {line}: {cause}"),
        None => format!("line {line}: {cause}"),
    }
}

pub(super) fn parse(copies: &[Checked]) -> Result<tiled::Map, String> {
    let place = Cell::new((None, 1));
    let open = |name: &Path| {
        let index = name.to_str().and_then(|name| name.parse::<usize>().ok());
        let copy = index.and_then(|index| copies.get(index)).ok_or(io::ErrorKind::NotFound)?;
        let (file, pieces) = (copy.file.as_deref(), copy.pieces.iter());
        io::Result::Ok(Drip { file, pieces, rest: &[], place: &place })
    };
    tiled::Loader::with_reader(open).load_tmx_map("0").map_err(|cause| {
        let (file, line) = place.get();
        locate(file, line, cause)
    })
}

/// Gives one piece at a time. The crate's errors have no place, but they are about what it read
/// last.
struct Drip<'a, 'place> {
    file: Option<&'a str>,
    pieces: std::slice::Iter<'a, (usize, String)>,
    rest: &'a [u8],
    place: &'place Cell<(Option<&'a str>, usize)>,
}

impl Read for Drip<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.rest.is_empty()
            && let Some((line, piece)) = self.pieces.next()
        {
            self.rest = piece.as_bytes();
            self.place.set((self.file, *line));
        }
        self.rest.read(buffer)
    }
}
