//! The bytes of a pack that the page has fetched. They stay in JavaScript's memory, and only the
//! files that are read get copied.

use std::io;
use std::path::Path;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = mangle)]
extern "C" {
    #[wasm_bindgen(catch, js_name = fileLength)]
    fn file_length(name: &str) -> Result<Option<u32>, JsValue>;
    #[wasm_bindgen(js_name = readFile)]
    fn read_file(name: &str, offset: u32, length: usize) -> Vec<u8>;
}

pub(super) struct Storage(String);

impl Storage {
    /// Returns the storage and its length, or `None` if there is no such file.
    pub(super) fn open(path: &Path) -> io::Result<Option<(Self, u64)>> {
        let name = crate::path::normalise(&path.to_string_lossy());
        Ok(file_length(&name).ok().flatten().map(|length| (Self(name), length.into())))
    }

    pub(super) fn read_at(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        let bytes = read_file(&self.0, offset.try_into().map_err(io::Error::other)?, length);
        if bytes.len() == length { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }
}
