//! The kinds that need no other crate: bytes and text.

use std::borrow::Cow;

use mangle_core::BoxError;

use crate::{AssetKind, Loader};

/// The file, byte for byte.
impl AssetKind for Vec<u8> {
    fn load(bytes: &[u8], _: &mut Loader) -> Result<Self, BoxError> {
        Ok(bytes.to_vec())
    }
}

/// The file, as [`decode_text`] reads it.
impl AssetKind for String {
    fn load(bytes: &[u8], _: &mut Loader) -> Result<Self, BoxError> {
        decode_text(bytes).map(Cow::into_owned)
    }
}

/// A text file's characters. It must be UTF-8, or UTF-16 with a byte order mark. The mark is
/// dropped, and line ends stay as they are.
///
/// ```
/// # use mangle_assets::decode_text;
/// assert_eq!(decode_text(b"\xEF\xBB\xBFgo").unwrap(), "go");
/// assert_eq!(decode_text(b"\xFF\xFEg\0o\0").unwrap(), "go");
///
/// let error = decode_text(b"menu\ncaf\xE9").unwrap_err();
/// assert_eq!(error.to_string(), "line 2 is not valid UTF-8; save the file as UTF-8");
/// ```
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, BoxError> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let (line, name) = (before.split('\n').count(), encoding.name());
        return Err(format!("line {line} is not valid {name}; save the file as UTF-8").into());
    }
    Ok(text)
}
