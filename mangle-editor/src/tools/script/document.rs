//! A script that is open.

use std::path::PathBuf;

use mangle_core::file::{TextEncoding, decode_text, replace};
use mangle_script::{Script, ScriptFailed, ScriptFile, ScriptPlugin, Scripts};

use crate::Editor;
use crate::editor::rescue;

pub(super) struct Document {
    pub(super) text: String,
    /// The file as it was read, unless it is new.
    bytes: Option<Vec<u8>>,
    /// What that says.
    saved: Option<String>,
    /// The text that was last checked, and its first mistake.
    checked: Option<(String, Option<ScriptFailed>)>,
    /// Where unsaved edits go if the program ends unasked.
    rescue_file: Option<PathBuf>,
}

impl Document {
    pub(super) fn new(path: &str, editor: &Editor) -> Self {
        let (text, rescue_file) =
            ("fn update(seconds) {\n}\n".to_owned(), editor.rescue_file(path));
        Self { text, bytes: None, saved: None, checked: None, rescue_file }
    }

    pub(super) fn abandon(&mut self) {
        self.rescue_file = None;
    }

    pub(super) fn read(path: &str, editor: &Editor) -> Result<Self, String> {
        let bytes = editor.assets().read(path).map_err(|error| error.to_string())?;
        let text =
            decode_text(&bytes).map_err(|cause| format!("{path}: {cause}"))?.replace("\r\n", "\n");
        Ok(Self {
            saved: Some(text.clone()),
            text,
            bytes: Some(bytes),
            checked: None,
            rescue_file: editor.rescue_file(path),
        })
    }

    /// Takes the file's text if another program has changed it, unless there are unsaved edits.
    pub(super) fn follow_file(&mut self, path: &str, editor: &Editor) {
        if !self.is_modified()
            && editor.assets().read(path).is_ok_and(|bytes| self.bytes.as_ref() != Some(&bytes))
            && let Ok(document) = Self::read(path, editor)
        {
            *self = document;
        }
    }

    pub(super) fn is_modified(&self) -> bool {
        self.saved.as_ref() != Some(&self.text)
    }

    /// A file that another program has changed is written over only at the second try.
    pub(super) fn save(&mut self, path: &str, editor: &Editor) -> Result<(), String> {
        let file = editor
            .assets()
            .file(path)
            .ok_or_else(|| crate::Error::NoFolder(path.to_owned()).to_string())?;
        let found = editor.assets().read(path).ok();
        if found.is_some() && std::mem::replace(&mut self.bytes, found.clone()) != found {
            return Err(format!(
                "{path} has been changed by another program. Save again to replace that."
            ));
        }
        let bytes =
            self.bytes.as_deref().map(TextEncoding::of).unwrap_or_default().encode(&self.text);
        replace(&file, &bytes).map_err(|cause| format!("{}: {cause}", file.display()))?;
        (self.bytes, self.saved) = (Some(bytes), Some(self.text.clone()));
        editor.assets().reload::<ScriptFile>(&path.to_owned().into());
        Ok(())
    }

    /// Its mistake of syntax, or else what stopped the saved text when it ran.
    pub(super) fn mistake(&mut self, path: &str, editor: &mut Editor) -> Option<ScriptFailed> {
        editor.registry().extra_of::<Scripts>()?;
        if self.checked.as_ref().is_none_or(|(text, _)| *text != self.text) {
            let check = |mut world: mangle_core::World<ScriptPlugin>| {
                Scripts::check(&mut world, path, &self.text).err()
            };
            self.checked =
                Some((self.text.clone(), editor.registry_mut().with_world(check).ok().flatten()));
        }
        let of_syntax = self.checked.as_ref().and_then(|(_, mistake)| mistake.clone());
        if of_syntax.is_some() || self.is_modified() {
            return of_syntax;
        }
        let of_file = editor.extra::<Scripts>().error(&path.to_owned().into()).cloned();
        of_file.or_else(|| {
            editor.world(|world| {
                world
                    .iter::<&Script>()
                    .filter_map(Script::error)
                    .find(|it| it.file == path)
                    .cloned()
            })
        })
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        if let Some(file) = self.rescue_file.as_ref().filter(|_| self.is_modified()) {
            rescue(file, self.text.as_bytes());
        }
    }
}
