//! Files in the browser's `localStorage`: one item for each file, with one character for each byte.
//!
//! IndexedDB has more room, but it answers later, so a game couldn't be told that a save failed.

use std::io::{self, Cursor, ErrorKind, Write};
use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;

use super::resolve;
use crate::host::browser::notify;

/// Starts every key. The number is the version of the items' format.
const PREFIX: &str = "mangle-1:";

#[wasm_bindgen]
extern "C" {
    type Exception;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Exception) -> Option<String>;

    #[wasm_bindgen(catch, js_namespace = localStorage, js_name = getItem)]
    fn get_item(key: &str) -> Result<Option<String>, Exception>;
    #[wasm_bindgen(catch, js_namespace = localStorage, js_name = setItem)]
    fn set_item(key: &str, value: &str) -> Result<(), Exception>;
    #[wasm_bindgen(catch, js_namespace = localStorage, js_name = removeItem)]
    fn remove_item(key: &str) -> Result<(), Exception>;
    #[wasm_bindgen(catch, js_namespace = localStorage, js_name = key)]
    fn key_at(index: u32) -> Result<Option<String>, Exception>;

    #[wasm_bindgen(catch, js_namespace = mangle, js_name = gameName)]
    fn game_name() -> Result<String, JsValue>;
    #[wasm_bindgen(catch, js_namespace = mangle, js_name = noteMissing)]
    fn note_missing(path: &str) -> Result<(), JsValue>;
}

impl From<Exception> for io::Error {
    fn from(exception: Exception) -> Self {
        if exception.name().as_deref() == Some("QuotaExceededError") {
            return Self::new(
                ErrorKind::StorageFull,
                "the browser's storage for this site is full",
            );
        }
        Self::new(ErrorKind::PermissionDenied, "the browser doesn't let this page store data")
    }
}

/// Games on one site share the storage, so a relative path starts in a folder named for the game.
fn key_of(path: &Path) -> String {
    let current_folder = format!("/{}/", game_name().unwrap_or_default());
    PREFIX.to_owned() + &resolve(&current_folder, &path.to_string_lossy())
}

#[cfg(feature = "scene")]
pub(crate) type Reader = Cursor<Vec<u8>>;

#[cfg_attr(not(feature = "scene"), expect(dead_code, reason = "only scenes and saves stream"))]
pub(crate) fn open(path: &Path) -> io::Result<Cursor<Vec<u8>>> {
    read(path).map(Cursor::new)
}

#[cfg(feature = "scene")]
pub(crate) fn length(file: &Reader) -> io::Result<Option<u64>> {
    Ok(Some(file.get_ref().len() as u64))
}

pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let bytes = stored(path)?.chars().map(u8::try_from).collect::<Result<_, _>>();
    bytes.map_err(|_| io::Error::new(ErrorKind::InvalidData, "the stored file is damaged"))
}

fn stored(path: &Path) -> io::Result<String> {
    get_item(&key_of(path))?.ok_or_else(|| {
        _ = note_missing(&path.to_string_lossy());
        io::Error::new(ErrorKind::NotFound, "the browser's storage has no such file")
    })
}

pub(crate) fn replace_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    let text: String = bytes.into_iter().map(char::from).collect();
    // Only the player can mend the cause, so the page shows it even if the game doesn't.
    set_item(&key_of(path), &text)
        .map_err(io::Error::from)
        .inspect_err(|cause| notify(&format!("Can't save {}: {cause}.", path.display())))
}

pub(super) fn remove_file(path: &Path) -> io::Result<()> {
    stored(path)?;
    Ok(remove_item(&key_of(path))?)
}

pub(super) fn data_folder() -> PathBuf {
    "/".into()
}

pub(super) fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let start = format!("{}/", key_of(folder).trim_end_matches('/'));
    let mut files = Vec::new();
    for key in (0..).map_while(|index| key_at(index).transpose()) {
        let key = key?;
        let name = key.strip_prefix(&start).filter(|name| !name.contains('/'));
        files.extend(name.map(|name| folder.join(name)));
    }
    Ok(files)
}
