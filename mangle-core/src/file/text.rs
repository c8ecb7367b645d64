//! Reads a file and decodes its text.

use std::borrow::Cow;

use super::error::FileError;

/// Reads at most one byte more than `limit`, so that a huge file is refused quickly.
#[cfg(feature = "scene")]
pub(crate) fn read_up_to(path: &std::path::Path, limit: usize) -> std::io::Result<Vec<u8>> {
    use std::io::Read;

    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Decodes UTF-8, or UTF-16 with a byte order mark. The mark is dropped, and line ends are kept.
///
/// ```
/// # use mangle_core::file::decode_text;
/// assert_eq!(decode_text(b"\xEF\xBB\xBFgo").unwrap(), "go");
/// assert_eq!(decode_text(b"\xFF\xFEg\0o\0").unwrap(), "go");
///
/// let error = decode_text(b"menu\ncaf\xE9").unwrap_err();
/// assert_eq!(error.to_string(), "line 2, column 4: this is not valid UTF-8; save the file as UTF-8");
/// ```
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, FileError> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, encoding, true) => {
            let cause = format!("this is not valid {}; save the file as UTF-8", encoding.name());
            Err(FileError::new(cause).at(&text, text.find('\u{FFFD}').unwrap_or(0)))
        }
    }
}
