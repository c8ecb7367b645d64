//! Reads a scene's root file and every file that it includes, each once.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;

use super::limits::{self, ENTRIES, EXPANDED_BYTES, FILE_BYTES, INCLUDE_DEPTH};
use super::parse::{Entry, EntryKind, parse_file};
use crate::data::scanner::token::quote;
use crate::file::error::FileError;
use crate::file::{decode_text, resolve};

pub(super) struct File {
    /// The path, as error messages show it.
    pub(super) name: String,
    /// The text, with every line end converted to `\n`.
    pub(super) text: String,
    /// The offset of the top-level struct, after any comments and attributes.
    pub(super) start: usize,
    pub(super) entries: Vec<Entry>,
    pub(super) expanded: Size,
}

/// The size of a file with its includes expanded.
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

    /// Adds an "included from" note to an error, for the include at `offset` in this file.
    pub(super) fn included(&self, offset: usize, error: FileError) -> FileError {
        let place = self.error(offset, "").to_string();
        error.with_note(format_args!("included from {}", place.trim_end_matches(": ")))
    }
}

/// Reads a scene's files. Each file comes after the files that it includes, so the root is last.
/// Error messages show paths joined to `folder`.
pub(super) fn read_files<E: Display>(
    folder: &Path,
    path: &str,
    bytes: &[u8],
    reader: impl FnMut(&str) -> Result<Vec<u8>, E>,
) -> Result<Vec<File>, FileError> {
    let (files, indices, stack) = Default::default();
    let mut collector = Collector { folder, reader, files, indices, stack, bytes: 0 };
    collector.add(path, bytes)?;
    Ok(collector.files)
}

struct Collector<'a, R> {
    folder: &'a Path,
    reader: R,
    files: Vec<File>,
    /// The index in `files` of each included path.
    indices: HashMap<String, usize>,
    /// The paths of the files being read, from the root to the innermost include.
    stack: Vec<String>,
    /// The total size of the files read so far.
    bytes: usize,
}

impl<E: Display, R: FnMut(&str) -> Result<Vec<u8>, E>> Collector<'_, R> {
    fn add(&mut self, path: &str, bytes: &[u8]) -> Result<usize, FileError> {
        let name = self.folder.join(path).display().to_string();
        let text = text_of(bytes).map_err(|error| error.in_file(&name))?;
        let (start, mut entries) = parse_file(&text).map_err(|error| error.in_file(&name))?;
        let expanded = Size { bytes: text.len(), entries: entries.len(), depth: 0 };
        let mut file = File { name, text, start, entries: Vec::new(), expanded };
        self.bytes += expanded.bytes;

        self.stack.push(resolve("", path));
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
        self.stack.pop();
        self.files.push(File { entries, ..file });
        Ok(self.files.len() - 1)
    }

    fn include(&mut self, from: &File, offset: usize, path: String) -> Result<usize, FileError> {
        if let Some(first) = self.stack.iter().position(|outer| *outer == path) {
            let cycle = self.stack[first..].join(" includes ");
            let cause = format_args!("the includes form a cycle: {cycle} includes {path}");
            return Err(from.error(offset, cause));
        }
        let known = self.indices.get(&path).copied();
        let depth = self.stack.len() + known.map_or(0, |file| self.files[file].expanded.depth);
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
        self.indices.insert(path, file);
        Ok(file)
    }
}

fn text_of(bytes: &[u8]) -> Result<String, FileError> {
    if bytes.len() > FILE_BYTES {
        return Err(FileError::new(format_args!("the file is over {} MiB", FILE_BYTES >> 20)));
    }
    let text = decode_text(bytes)?.into_owned();
    // A multi-line string must have the same value whatever the file's line ends are.
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}
