//! Lays out a scene's objects in order, with every include expanded and every override applied.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use super::files::File;
use super::limits::{EXPANDED_BYTES, too_many_bytes};
use super::merge::{MergedText, Origin};
use super::names::Names;
use super::parse::{Entry, EntryKind, Include, StringLiteral};
use crate::data::scanner::token::{Span, quote};
use crate::file::error::FileError;

#[derive(Default)]
pub(super) struct Expanded {
    pub(super) files: Vec<File>,
    instances: Vec<FileInstance>,
    pub(super) objects: Vec<Object>,
    pub(super) names: Arc<Names>,
    /// For each entry of the first file, how many objects come before it.
    pub(super) first_objects: Vec<u32>,
}

/// One use of a file.
struct FileInstance {
    file: usize,
    /// What the full names of its entries begin with.
    prefix: String,
    included_at: Option<Origin>,
}

pub(super) struct Object {
    instance: u32,
    entry: u32,
    /// An earlier object.
    pub(super) parent: Option<u32>,
    overridden: Option<Box<MergedText>>,
}

impl Expanded {
    pub(super) fn new(files: Vec<File>) -> Result<Self, FileError> {
        let root = files.len() - 1;
        let (bytes, entries) = (files[root].expanded.bytes, files[root].expanded.entries);
        let named = files[root].entries.iter().filter(|entry| entry.name.is_some()).count();
        let mut expander = Expander {
            files: &files,
            instances: Vec::new(),
            objects: Vec::with_capacity(entries),
            names: Names(HashMap::with_capacity(named)),
            bytes,
        };
        let whole = FileInstance { file: root, prefix: String::new(), included_at: None };
        let first_objects = expander.add(whole, None)?;
        let Expander { instances, objects, names, .. } = expander;
        Ok(Self { files, instances, objects, names: Arc::new(names), first_objects })
    }

    pub(super) fn entry(&self, object: &Object) -> (&File, &Entry) {
        let file = &self.files[self.instances[object.instance as usize].file];
        (file, &file.entries[object.entry as usize])
    }

    /// It begins with `/` if the object is in an include that has no name.
    pub(super) fn full_name(&self, object: &Object) -> Option<String> {
        let name = self.entry(object).1.name.as_ref()?;
        Some([&*self.instances[object.instance as usize].prefix, &name.text].concat())
    }

    /// The object's name in the file that the first file includes it by, if it can be reached.
    pub(super) fn name_in_include(&self, object: &Object) -> Option<String> {
        let mut outer = &self.instances[object.instance as usize];
        while let Some(origin) = outer.included_at.filter(|origin| origin.instance != 0) {
            outer = &self.instances[origin.instance as usize];
        }
        Some(self.full_name(object)?.strip_prefix(&outer.prefix)?.to_owned())
    }

    pub(super) fn text<'a>(&'a self, object: &'a Object) -> &'a str {
        let (file, entry) = self.entry(object);
        object.overridden.as_ref().map_or(&file.text[entry.span.clone()], |merged| &merged.text)
    }

    /// What the entry's `type` says, and where.
    pub(super) fn stated_type(&self, object: &Object) -> Option<(&str, Origin)> {
        let EntryKind::Typed(word) = &self.entry(object).1.kind else { return None };
        Some((&word.text, Origin { instance: object.instance, offset: word.offset }))
    }

    /// Where a byte of the object's text was written.
    pub(super) fn origin(&self, object: &Object, offset: usize) -> Origin {
        match &object.overridden {
            Some(merged) => merged.origin(offset),
            None => Origin {
                instance: object.instance,
                offset: self.entry(object).1.span.start + offset,
            },
        }
    }

    /// The object that a name means where it was written.
    pub(super) fn find(&self, name: &str, origin: Origin) -> Result<usize, String> {
        self.names.find(&self.instances[origin.instance as usize].prefix, name)
    }

    pub(super) fn error(&self, origin: Origin, cause: impl Display) -> FileError {
        error_at(&self.files, &self.instances, origin, cause)
    }
}

fn error_at(
    files: &[File],
    instances: &[FileInstance],
    at: Origin,
    cause: impl Display,
) -> FileError {
    let mut instance = &instances[at.instance as usize];
    let mut error = files[instance.file].error(at.offset, cause);
    while let Some(include) = instance.included_at {
        instance = &instances[include.instance as usize];
        error = files[instance.file].included(include.offset, error);
    }
    error
}

struct Expander<'a> {
    files: &'a [File],
    instances: Vec<FileInstance>,
    objects: Vec<Object>,
    names: Names,
    /// Of all the text, and of the full names so far.
    bytes: usize,
}

impl Expander<'_> {
    /// Gives how many objects come before each of its entries.
    fn add(&mut self, instance: FileInstance, under: Option<u32>) -> Result<Vec<u32>, FileError> {
        let entries = &self.files[instance.file].entries;
        self.instances.push(instance);
        let instance = self.instances.len() as u32 - 1;
        let mut first_objects = Vec::with_capacity(entries.len());
        for (index, entry) in entries.iter().enumerate() {
            let object = self.objects.len() as u32;
            first_objects.push(object);
            let parent = entry.parent.map(|parent| first_objects[parent as usize]).or(under);
            if let Some(name) = &entry.name {
                self.name(
                    instance,
                    name,
                    (!matches!(entry.kind, EntryKind::Include(_))).then_some(object),
                )?;
            }
            match &entry.kind {
                EntryKind::Include(include) => {
                    self.include(instance, &entry.name, include, parent)?
                }
                _ => self.objects.push(Object {
                    instance,
                    entry: index as u32,
                    parent,
                    overridden: None,
                }),
            }
        }
        Ok(first_objects)
    }

    fn name(
        &mut self,
        instance: u32,
        name: &StringLiteral,
        object: Option<u32>,
    ) -> Result<(), FileError> {
        let full = self.full_name(instance, name)?;
        if self.names.0.insert(full.into(), object).is_none() {
            return Ok(());
        }
        let file = &self.files[self.instances[instance as usize].file];
        let namesakes = file.entries.iter().filter_map(|entry| entry.name.as_ref());
        let mut others = namesakes.filter(|other| other.text == name.text);
        let first = others.next().map_or(0, |first| first.offset);
        let line = file.error(first, "").line().unwrap_or(1);
        let cause = format_args!("the name {} is taken, on line {line}", quote(&name.text));
        Err(self.error(instance, name.offset, cause))
    }

    fn full_name(&mut self, instance: u32, name: &StringLiteral) -> Result<String, FileError> {
        let prefix = &self.instances[instance as usize].prefix;
        self.bytes += prefix.len();
        if self.bytes > EXPANDED_BYTES {
            return Err(self.error(instance, name.offset, too_many_bytes()));
        }
        Ok([prefix, &*name.text].concat())
    }

    fn include(
        &mut self,
        instance: u32,
        name: &Option<StringLiteral>,
        include: &Include,
        parent: Option<u32>,
    ) -> Result<(), FileError> {
        let inner = self.instances.len();
        let prefix = match name {
            Some(name) => self.full_name(instance, name)? + "/",
            None => format!("/{inner}/"),
        };
        let included_at = Some(Origin { instance, offset: include.path.offset });
        self.add(FileInstance { file: include.file, prefix, included_at }, parent)?;
        for (name, span) in &include.overrides {
            let target = self.names.find(&self.instances[inner].prefix, &name.text);
            let target = target.map_err(|cause| self.error(instance, name.offset, cause))?;
            let (patch, object) = (self.piece(instance, span), &self.objects[target]);
            let merged = match &object.overridden {
                Some(merged) => merged.overridden(&patch),
                None => {
                    let file = &self.files[self.instances[object.instance as usize].file];
                    self.piece(object.instance, &file.entries[object.entry as usize].span)
                        .overridden(&patch)
                }
            };
            self.objects[target].overridden = Some(Box::new(merged));
        }
        Ok(())
    }

    fn piece(&self, instance: u32, span: &Span) -> MergedText {
        let text = &self.files[self.instances[instance as usize].file].text;
        MergedText::new(&text[span.clone()], Origin { instance, offset: span.start })
    }

    fn error(&self, instance: u32, offset: usize, cause: impl Display) -> FileError {
        error_at(self.files, &self.instances, Origin { instance, offset }, cause)
    }
}
