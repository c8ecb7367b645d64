//! A script or a shader that is open.

use std::io;
use std::path::PathBuf;

use mangle_core::FileError;
use mangle_core::file::{TextEncoding, decode_text, replace};
use mangle_render::assets::AssetError;
use serde::{Deserialize, Serialize};

use super::language::Language;
use super::mistakes::{self, Mistake};
use crate::Editor;
use crate::editor::{forget_rescue, rescue};

/// Why a file can't be opened or saved.
#[derive(Debug, thiserror::Error)]
pub(super) enum DocumentError {
    #[error(transparent)]
    Read(#[from] AssetError),
    #[error("{path}: {cause}")]
    NotText { path: String, cause: FileError },
    #[error(transparent)]
    Editor(#[from] crate::Error),
    #[error("{path} has been changed by another program. Save again to replace that.")]
    ChangedOnDisk { path: String },
    #[error("{}: {cause}", file.display())]
    Write { file: PathBuf, cause: io::Error },
}

pub(super) struct Document {
    pub(super) text: String,
    /// The file's contents when last read or written; `None` for a new file.
    bytes: Option<Vec<u8>>,
    /// `bytes`, decoded.
    saved: Option<String>,
    /// The text that was last checked, and its first mistake.
    checked: Option<(String, Option<Mistake>)>,
    /// Where unsaved edits are written if the program ends without asking the user.
    rescue_file: Option<PathBuf>,
}

/// A [`Document`], for the next build.
#[derive(Serialize, Deserialize)]
pub(super) struct DocumentHandover {
    text: String,
    bytes: Option<Vec<u8>>,
    saved: Option<String>,
    /// Has the unsaved edits, in case the next build never opens them.
    rescued: Option<PathBuf>,
}

impl Document {
    pub(super) fn hand_over(&self) -> DocumentHandover {
        let (text, bytes, saved) = (self.text.clone(), self.bytes.clone(), self.saved.clone());
        DocumentHandover { text, bytes, saved, rescued: self.rescue() }
    }

    pub(super) fn take_over(handover: DocumentHandover, path: &str, editor: &Editor) -> Self {
        let DocumentHandover { text, bytes, saved, rescued } = handover;
        rescued.inspect(|file| forget_rescue(file, text.as_bytes()));
        Self { text, bytes, saved, checked: None, rescue_file: editor.rescue_file(path) }
    }

    fn rescue(&self) -> Option<PathBuf> {
        rescue(self.rescue_file.as_ref().filter(|_| self.is_modified())?, self.text.as_bytes())
    }

    pub(super) fn new(path: &str, language: Language, editor: &Editor) -> Self {
        let (text, rescue_file) = (language.template().to_owned(), editor.rescue_file(path));
        Self { text, bytes: None, saved: None, checked: None, rescue_file }
    }

    pub(super) fn abandon(&mut self) {
        self.rescue_file = None;
    }

    pub(super) fn read(path: &str, editor: &Editor) -> Result<Self, DocumentError> {
        let bytes = editor.assets().read(path)?;
        let text = decode_text(&bytes)
            .map_err(|cause| DocumentError::NotText { path: path.to_owned(), cause })?
            .replace("\r\n", "\n");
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
    pub(super) fn save(&mut self, path: &str, editor: &Editor) -> Result<(), DocumentError> {
        let file =
            editor.assets().file(path).ok_or_else(|| crate::Error::NoFolder(path.to_owned()))?;
        let found = editor.assets().read(path).ok();
        if found.is_some() && std::mem::replace(&mut self.bytes, found.clone()) != found {
            return Err(DocumentError::ChangedOnDisk { path: path.to_owned() });
        }
        let bytes =
            self.bytes.as_deref().map(TextEncoding::of).unwrap_or_default().encode(&self.text);
        replace(&file, &bytes).map_err(|cause| DocumentError::Write { file, cause })?;
        (self.bytes, self.saved) = (Some(bytes), Some(self.text.clone()));
        if let Some(language) = Language::of(path) {
            language.reload(path, editor);
        }
        Ok(())
    }

    /// The text's first syntax error, or else what the game has found wrong with the saved file.
    pub(super) fn mistakes(&mut self, path: &str, editor: &mut Editor) -> Vec<Mistake> {
        if self.checked.as_ref().is_none_or(|(text, _)| *text != self.text) {
            self.checked = Some((self.text.clone(), mistakes::in_text(path, &self.text, editor)));
        }
        let of_syntax = self.checked.as_ref().and_then(|(_, mistake)| mistake.clone());
        if of_syntax.is_some() || self.is_modified() {
            return Vec::from_iter(of_syntax);
        }
        mistakes::in_use(path, editor)
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.rescue();
    }
}
