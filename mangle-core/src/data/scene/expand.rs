//! Lays out a scene's objects in order, with every include expanded and every override applied.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use super::files::File;
use super::limits::{EXPANDED_BYTES, too_many_bytes};
use super::merge::{Origin, Patchwork};
use super::names::Names;
use super::parse::{Entry, Include, Kind, Word};
use super::token::{Span, quote};
use crate::file::error::FileError;

#[derive(Default)]
pub(super) struct Expanded {
    pub(super) files: Vec<File>,
    copies: Vec<FileCopy>,
    pub(super) objects: Vec<Object>,
    pub(super) names: Arc<Names>,
    /// For each entry of the first file, how many objects come before it.
    pub(super) firsts: Vec<u32>,
}

/// One use of a file.
struct FileCopy {
    file: usize,
    /// What the full names of its entries begin with.
    prefix: String,
    included_at: Option<Origin>,
}

pub(super) struct Object {
    copy: u32,
    entry: u32,
    /// An earlier object.
    pub(super) parent: Option<u32>,
    overridden: Option<Box<Patchwork>>,
}

impl Expanded {
    pub(super) fn new(files: Vec<File>) -> Result<Self, FileError> {
        let root = files.len() - 1;
        let (bytes, entries) = (files[root].expanded.bytes, files[root].expanded.entries);
        let named = files[root].entries.iter().filter(|entry| entry.name.is_some()).count();
        let mut expander = Expander {
            files: &files,
            copies: Vec::new(),
            objects: Vec::with_capacity(entries),
            names: Names(HashMap::with_capacity(named)),
            bytes,
        };
        let whole = FileCopy { file: root, prefix: String::new(), included_at: None };
        let firsts = expander.add(whole, None)?;
        let Expander { copies, objects, names, .. } = expander;
        Ok(Self { files, copies, objects, names: Arc::new(names), firsts })
    }

    pub(super) fn entry(&self, object: &Object) -> (&File, &Entry) {
        let file = &self.files[self.copies[object.copy as usize].file];
        (file, &file.entries[object.entry as usize])
    }

    /// It begins with `/` if the object is in an include that has no name.
    pub(super) fn full_name(&self, object: &Object) -> Option<String> {
        let name = self.entry(object).1.name.as_ref()?;
        Some([&*self.copies[object.copy as usize].prefix, &name.text].concat())
    }

    /// The object's name in the file that the first file includes it by, if it can be reached.
    pub(super) fn name_in_include(&self, object: &Object) -> Option<String> {
        let mut outer = &self.copies[object.copy as usize];
        while let Some(origin) = outer.included_at.filter(|origin| origin.copy != 0) {
            outer = &self.copies[origin.copy as usize];
        }
        Some(self.full_name(object)?.strip_prefix(&outer.prefix)?.to_owned())
    }

    pub(super) fn text<'a>(&'a self, object: &'a Object) -> &'a str {
        let (file, entry) = self.entry(object);
        object.overridden.as_ref().map_or(&file.text[entry.span.clone()], |merged| &merged.text)
    }

    /// What the entry's `type` says, and where.
    pub(super) fn stated_type(&self, object: &Object) -> Option<(&str, Origin)> {
        let Kind::Typed(word) = &self.entry(object).1.kind else { return None };
        Some((&word.text, Origin { copy: object.copy, offset: word.offset }))
    }

    /// Where a byte of the object's text was written.
    pub(super) fn origin(&self, object: &Object, offset: usize) -> Origin {
        match &object.overridden {
            Some(merged) => merged.origin(offset),
            None => Origin { copy: object.copy, offset: self.entry(object).1.span.start + offset },
        }
    }

    /// The object that a name means where it was written.
    pub(super) fn find(&self, name: &str, origin: Origin) -> Result<usize, String> {
        self.names.find(&self.copies[origin.copy as usize].prefix, name)
    }

    pub(super) fn error(&self, origin: Origin, cause: impl Display) -> FileError {
        error_at(&self.files, &self.copies, origin, cause)
    }
}

fn error_at(files: &[File], copies: &[FileCopy], at: Origin, cause: impl Display) -> FileError {
    let mut copy = &copies[at.copy as usize];
    let mut error = files[copy.file].error(at.offset, cause);
    while let Some(include) = copy.included_at {
        copy = &copies[include.copy as usize];
        error = files[copy.file].included(include.offset, error);
    }
    error
}

struct Expander<'a> {
    files: &'a [File],
    copies: Vec<FileCopy>,
    objects: Vec<Object>,
    names: Names,
    /// Of all the text, and of the full names so far.
    bytes: usize,
}

impl Expander<'_> {
    /// Gives how many objects come before each of its entries.
    fn add(&mut self, copy: FileCopy, under: Option<u32>) -> Result<Vec<u32>, FileError> {
        let entries = &self.files[copy.file].entries;
        self.copies.push(copy);
        let copy = self.copies.len() as u32 - 1;
        let mut first_objects = Vec::with_capacity(entries.len());
        for (index, entry) in entries.iter().enumerate() {
            let object = self.objects.len() as u32;
            first_objects.push(object);
            let parent = entry.parent.map(|parent| first_objects[parent as usize]).or(under);
            if let Some(name) = &entry.name {
                self.name(copy, name, (!matches!(entry.kind, Kind::Include(_))).then_some(object))?;
            }
            match &entry.kind {
                Kind::Include(include) => self.include(copy, &entry.name, include, parent)?,
                _ => self.objects.push(Object {
                    copy,
                    entry: index as u32,
                    parent,
                    overridden: None,
                }),
            }
        }
        Ok(first_objects)
    }

    fn name(&mut self, copy: u32, name: &Word, object: Option<u32>) -> Result<(), FileError> {
        let full = self.full_name(copy, name)?;
        if self.names.0.insert(full.into(), object).is_none() {
            return Ok(());
        }
        let file = &self.files[self.copies[copy as usize].file];
        let namesakes = file.entries.iter().filter_map(|entry| entry.name.as_ref());
        let mut others = namesakes.filter(|other| other.text == name.text);
        let first = others.next().map_or(0, |first| first.offset);
        let line = file.error(first, "").line().unwrap_or(1);
        let cause = format_args!("the name {} is taken, on line {line}", quote(&name.text));
        Err(self.error(copy, name.offset, cause))
    }

    fn full_name(&mut self, copy: u32, name: &Word) -> Result<String, FileError> {
        let prefix = &self.copies[copy as usize].prefix;
        self.bytes += prefix.len();
        if self.bytes > EXPANDED_BYTES {
            return Err(self.error(copy, name.offset, too_many_bytes()));
        }
        Ok([prefix, &*name.text].concat())
    }

    fn include(
        &mut self,
        copy: u32,
        name: &Option<Word>,
        include: &Include,
        parent: Option<u32>,
    ) -> Result<(), FileError> {
        let inner = self.copies.len();
        let prefix = match name {
            Some(name) => self.full_name(copy, name)? + "/",
            None => format!("/{inner}/"),
        };
        let included_at = Some(Origin { copy, offset: include.path.offset });
        self.add(FileCopy { file: include.file, prefix, included_at }, parent)?;
        for (name, span) in &include.overrides {
            let target = self.names.find(&self.copies[inner].prefix, &name.text);
            let target = target.map_err(|cause| self.error(copy, name.offset, cause))?;
            let (patch, object) = (self.piece(copy, span), &self.objects[target]);
            let merged = match &object.overridden {
                Some(merged) => merged.overridden(&patch),
                None => {
                    let file = &self.files[self.copies[object.copy as usize].file];
                    self.piece(object.copy, &file.entries[object.entry as usize].span)
                        .overridden(&patch)
                }
            };
            self.objects[target].overridden = Some(Box::new(merged));
        }
        Ok(())
    }

    fn piece(&self, copy: u32, span: &Span) -> Patchwork {
        let text = &self.files[self.copies[copy as usize].file].text;
        Patchwork::new(&text[span.clone()], Origin { copy, offset: span.start })
    }

    fn error(&self, copy: u32, offset: usize, cause: impl Display) -> FileError {
        error_at(self.files, &self.copies, Origin { copy, offset }, cause)
    }
}
