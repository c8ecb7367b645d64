//! Feeds the sanitized copies to the `tiled` crate, and maps its errors back to source lines.

use std::cell::Cell;
use std::io::{self, Read};
use std::path::Path;

use super::error::{Result, TmxError};

/// A sanitized map, tileset or template. Copies reference each other by their index in the list,
/// where the map is 0. All other paths in a copy are asset paths.
pub(super) struct SanitizedFile {
    /// The asset path of the original file, or `None` for the map.
    pub(super) file: Option<String>,
    /// The XML in fragments, each with its line in the original file.
    pub(super) fragments: Vec<(usize, String)>,
}

pub(super) fn parse(copies: &[SanitizedFile]) -> Result<tiled::Map> {
    let location = Cell::new((None, 1));
    let open = |name: &Path| {
        let index = name.to_str().and_then(|name| name.parse::<usize>().ok());
        let copy = index.and_then(|index| copies.get(index)).ok_or(io::ErrorKind::NotFound)?;
        let (file, fragments) = (copy.file.as_deref(), copy.fragments.iter());
        io::Result::Ok(FragmentReader { file, fragments, rest: &[], location: &location })
    };
    tiled::Loader::with_reader(open).load_tmx_map("0").map_err(|cause| {
        let (file, line) = location.get();
        TmxError::Tiled(cause.into()).within(format!("line {line}:")).in_file(file)
    })
}

/// Yields one fragment per read, and records its line. The `tiled` crate's errors carry no
/// location, but they always concern the fragment that was read last.
struct FragmentReader<'a, 'location> {
    file: Option<&'a str>,
    fragments: std::slice::Iter<'a, (usize, String)>,
    rest: &'a [u8],
    location: &'location Cell<(Option<&'a str>, usize)>,
}

impl Read for FragmentReader<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.rest.is_empty()
            && let Some((line, fragment)) = self.fragments.next()
        {
            self.rest = fragment.as_bytes();
            self.location.set((self.file, *line));
        }
        self.rest.read(buffer)
    }
}
