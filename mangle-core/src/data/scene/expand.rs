//! Flattens a scene into a list of objects, with includes expanded and overrides applied.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use super::error::NameError;
use super::files::File;
use super::limits::{EXPANDED_BYTES, too_many_bytes};
use super::merge::{MergedText, Origin};
use super::names::Names;
use super::parse::{Entry, EntryKind, Include, StringLiteral};
use crate::data::scanner::token::{Span, quote};
use crate::file::error::FileError;
use crate::handle::AnyHandle;

#[derive(Default)]
pub(super) struct Expanded {
    /// The root file is last.
    pub(super) files: Arc<[File]>,
    /// The root file's instance is first.
    instances: Vec<FileInstance>,
    pub(super) objects: Vec<Object>,
    pub(super) names: Arc<Names>,
    /// For each entry of the root file, the index of its first object.
    pub(super) first_objects: Vec<u32>,
    /// The size of the expanded text and full names, which `EXPANDED_BYTES` limits.
    bytes: usize,
}

/// One use of a file. A file that is included twice has two instances.
struct FileInstance {
    file: usize,
    /// The prefix of its entries' full names, such as `left/`.
    prefix: String,
    included_at: Option<Origin>,
}

/// One object of the expanded scene: entry number `entry` in the file instance `instance`.
pub(super) struct Object {
    instance: u32,
    entry: u32,
    /// The index of its parent, which always comes earlier.
    pub(super) parent: Option<u32>,
    /// The object's text with its overrides applied, if it has any.
    overridden: Option<Box<MergedText>>,
}

impl Expanded {
    pub(super) fn new(files: Vec<File>) -> Result<Self, FileError> {
        let root = files.len() - 1;
        let named = files[root].entries.iter().filter(|entry| entry.name.is_some()).count();
        let mut scene = Self {
            objects: Vec::with_capacity(files[root].expanded.entries),
            names: Arc::new(Names(HashMap::with_capacity(named))),
            bytes: files[root].expanded.bytes,
            files: files.into(),
            ..Self::default()
        };
        let instance = FileInstance { file: root, prefix: String::new(), included_at: None };
        scene.first_objects = scene.add_instance(instance, None)?;
        Ok(scene)
    }

    fn file(&self, instance: u32) -> &File {
        &self.files[self.instances[instance as usize].file]
    }

    pub(super) fn entry(&self, object: &Object) -> (&File, &Entry) {
        let file = self.file(object.instance);
        (file, &file.entries[object.entry as usize])
    }

    /// The handle of an object's parent, given the handles of all objects.
    pub(super) fn parent_row(&self, object: usize, handles: &[AnyHandle]) -> Option<AnyHandle> {
        Some(handles[self.objects[object].parent? as usize])
    }

    /// A name such as `left/gun`. It starts with `/` if the object is inside an unnamed include.
    pub(super) fn full_name(&self, object: &Object) -> Option<String> {
        let name = self.entry(object).1.name.as_ref()?;
        Some([&*self.instances[object.instance as usize].prefix, &name.text].concat())
    }

    /// An object's name relative to the root file's include that brought it in, as that include's
    /// `overrides` would write it. `None` if the object has no name.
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

    /// The value and the position of the `type` field of the object's entry.
    pub(super) fn stated_type(&self, object: &Object) -> Option<(&str, Origin)> {
        let EntryKind::Typed(name) = &self.entry(object).1.kind else { return None };
        Some((&name.text, Origin { instance: object.instance, offset: name.offset }))
    }

    /// Converts an offset in the object's text to a position in a file.
    pub(super) fn origin(&self, object: &Object, offset: usize) -> Origin {
        let Some(merged) = &object.overridden else {
            let start = self.entry(object).1.span.start;
            return Origin { instance: object.instance, offset: start + offset };
        };
        merged.origin(offset)
    }

    /// The index of the object that `name` refers to when it is written at `origin`.
    pub(super) fn find(&self, name: &str, origin: Origin) -> Result<usize, NameError> {
        self.names.find(&self.instances[origin.instance as usize].prefix, name)
    }

    /// An error at `origin`, with a note for each include that leads there.
    pub(super) fn error(&self, mut origin: Origin, cause: impl Display) -> FileError {
        let mut error = self.file(origin.instance).error(origin.offset, cause);
        while let Some(include) = self.instances[origin.instance as usize].included_at {
            error = self.file(include.instance).included(include.offset, error);
            origin = include;
        }
        error
    }

    /// Appends a file's objects under `root`. Returns the index of each entry's first object.
    fn add_instance(
        &mut self,
        instance: FileInstance,
        root: Option<u32>,
    ) -> Result<Vec<u32>, FileError> {
        let entries = &self.files.clone()[instance.file].entries;
        self.instances.push(instance);
        let instance = self.instances.len() as u32 - 1;
        let mut first_objects = Vec::with_capacity(entries.len());
        for (entry, Entry { name, parent, kind, .. }) in (0..).zip(entries) {
            let object = self.objects.len() as u32;
            first_objects.push(object);
            let parent = parent.map(|parent| first_objects[parent as usize]).or(root);
            if let Some(name) = name {
                let is_object = !matches!(kind, EntryKind::Include(_));
                self.add_name(instance, name, is_object.then_some(object))?;
            }
            match kind {
                EntryKind::Include(include) => self.add_include(instance, name, include, parent)?,
                _ => self.objects.push(Object { instance, entry, parent, overridden: None }),
            }
        }
        Ok(first_objects)
    }

    fn add_name(
        &mut self,
        instance: u32,
        name: &StringLiteral,
        object: Option<u32>,
    ) -> Result<(), FileError> {
        let full = self.qualify(instance, name)?;
        if Arc::make_mut(&mut self.names).0.insert(full.into(), object).is_none() {
            return Ok(());
        }
        let file = self.file(instance);
        let mut names = file.entries.iter().filter_map(|entry| entry.name.as_ref());
        let first = names.find(|other| other.text == name.text).map_or(0, |first| first.offset);
        let line = file.error(first, "").line().unwrap_or(1);
        let cause = format_args!("the name {} is taken, on line {line}", quote(&name.text));
        Err(self.error(Origin { instance, offset: name.offset }, cause))
    }

    /// Prefixes a name with the names of its includes. The prefix counts toward the size limit.
    fn qualify(&mut self, instance: u32, name: &StringLiteral) -> Result<String, FileError> {
        let prefix = &self.instances[instance as usize].prefix;
        self.bytes += prefix.len();
        if self.bytes > EXPANDED_BYTES {
            return Err(self.error(Origin { instance, offset: name.offset }, too_many_bytes()));
        }
        Ok([prefix, &*name.text].concat())
    }

    fn add_include(
        &mut self,
        instance: u32,
        name: &Option<StringLiteral>,
        include: &Include,
        parent: Option<u32>,
    ) -> Result<(), FileError> {
        let (inner, at) = (self.instances.len(), |offset| Origin { instance, offset });
        let prefix = match name {
            Some(name) => self.qualify(instance, name)? + "/",
            None => format!("/{inner}/"),
        };
        let included_at = Some(at(include.path.offset));
        self.add_instance(FileInstance { file: include.file, prefix, included_at }, parent)?;
        for (name, span) in &include.overrides {
            let target = self.names.find(&self.instances[inner].prefix, &name.text);
            let target = target.map_err(|cause| self.error(at(name.offset), cause))?;
            let (patch, object) = (self.excerpt(instance, span), &self.objects[target]);
            let merged = match &object.overridden {
                Some(merged) => merged.overridden(&patch),
                None => {
                    self.excerpt(object.instance, &self.entry(object).1.span).overridden(&patch)
                }
            };
            self.objects[target].overridden = Some(Box::new(merged));
        }
        Ok(())
    }

    fn excerpt(&self, instance: u32, span: &Span) -> MergedText {
        let text = &self.file(instance).text[span.clone()];
        MergedText::new(text, Origin { instance, offset: span.start })
    }
}
