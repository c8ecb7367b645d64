//! Reads a file and all that it includes, each once.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;

use super::limits;
use super::limits::{ENTRIES, EXPANDED_BYTES, FILE_BYTES, INCLUDE_DEPTH};
use super::parse::{Entry, EntryKind, parse_file};
use crate::data::scanner::token::quote;
use crate::file::error::FileError;
use crate::file::{decode_text, resolve};

pub(super) struct File {
    /// As errors show it.
    pub(super) name: String,
    /// With `\n` for every line's end.
    pub(super) text: String,
    /// Past any comments and attributes.
    pub(super) start: usize,
    pub(super) entries: Vec<Entry>,
    pub(super) expanded: Size,
}

/// What a file comes to with its includes.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) bytes: usize,
    pub(super) entries: usize,
    depth: usize,
}

impl File {
    pub(super) fn error(&self, offset: usize, cause: impl Display) -> FileError {
        FileError::new(cause).at(&self.text, offset).in_file(&self.name)
    }

    /// Adds to an error that it is in a file that this one includes.
    pub(super) fn included(&self, offset: usize, error: FileError) -> FileError {
        let place = self.error(offset, "").to_string();
        error.with_note(format_args!("included from {}", place.trim_end_matches(": ")))
    }
}

pub(super) type Reader<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// The files of a scene. Each comes after those that it includes, so the first to be read is last.
/// The reader's paths are shown as being in `folder`.
pub(super) fn read_files(
    folder: &Path,
    path: &str,
    bytes: &[u8],
    reader: Reader,
) -> Result<Vec<File>, FileError> {
    let (files, read, chain) = Default::default();
    let mut collector = Collector { folder, reader, files, read, chain, bytes: 0 };
    collector.add(path, bytes)?;
    Ok(collector.files)
}

struct Collector<'a, 'r> {
    folder: &'a Path,
    reader: Reader<'r>,
    files: Vec<File>,
    read: HashMap<String, usize>,
    /// The paths of the files that are waiting for an include.
    chain: Vec<String>,
    /// In all the files so far.
    bytes: usize,
}

impl Collector<'_, '_> {
    fn add(&mut self, path: &str, bytes: &[u8]) -> Result<usize, FileError> {
        let name = self.folder.join(path).display().to_string();
        let text = text_of(bytes).map_err(|error| error.in_file(&name))?;
        let (start, mut entries) = parse_file(&text).map_err(|error| error.in_file(&name))?;
        let expanded = Size { bytes: text.len(), entries: entries.len(), depth: 0 };
        let mut file = File { name, text, start, entries: Vec::new(), expanded };
        self.bytes += expanded.bytes;

        self.chain.push(resolve("", path));
        for entry in &mut entries {
            let EntryKind::Include(include) = &mut entry.kind else { continue };
            let offset = include.path.offset;
            include.file = self.include(&file, offset, resolve(path, &include.path.text))?;
            let inner = self.files[include.file].expanded;
            file.expanded.bytes += inner.bytes;
            file.expanded.entries += inner.entries;
            file.expanded.depth = file.expanded.depth.max(inner.depth + 1);
            if file.expanded.entries > ENTRIES {
                return Err(file.error(offset, limits::too_many_entries()));
            } else if file.expanded.bytes.max(self.bytes) > EXPANDED_BYTES {
                return Err(file.error(offset, limits::too_many_bytes()));
            }
        }
        self.chain.pop();
        self.files.push(File { entries, ..file });
        Ok(self.files.len() - 1)
    }

    fn include(&mut self, from: &File, offset: usize, path: String) -> Result<usize, FileError> {
        if let Some(first) = self.chain.iter().position(|waiting| *waiting == path) {
            let cycle = self.chain[first..].join(" includes ");
            let cause = format_args!("the includes form a cycle: {cycle} includes {path}");
            return Err(from.error(offset, cause));
        }
        let known = self.read.get(&path).copied();
        let depth = self.chain.len() + known.map_or(0, |file| self.files[file].expanded.depth);
        if depth > INCLUDE_DEPTH {
            let cause = format_args!("includes are nested over {INCLUDE_DEPTH} deep");
            return Err(from.error(offset, cause));
        } else if let Some(file) = known {
            return Ok(file);
        } else if self.bytes > EXPANDED_BYTES {
            return Err(from.error(offset, limits::too_many_bytes()));
        }
        let bytes = (self.reader)(&path).map_err(|cause| {
            from.error(offset, format_args!("can't include {}: {cause}", quote(&path)))
        })?;
        let file = self.add(&path, &bytes).map_err(|error| from.included(offset, error))?;
        self.read.insert(path, file);
        Ok(file)
    }
}

fn text_of(bytes: &[u8]) -> Result<String, FileError> {
    if bytes.len() > FILE_BYTES {
        return Err(FileError::new(format_args!("the file is over {} MiB", FILE_BYTES >> 20)));
    }
    let text = decode_text(bytes)?.into_owned();
    // So that a string of several lines is the same however the file was saved.
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}
