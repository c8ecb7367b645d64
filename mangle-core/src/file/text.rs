//! Reads a file and decodes its text.

use std::borrow::Cow;

use super::error::FileError;

/// Reads at most one byte more than `limit`, so that a huge file is refused quickly.
#[cfg(feature = "scene")]
pub(crate) fn read_up_to(path: &std::path::Path, limit: usize) -> std::io::Result<Vec<u8>> {
    use std::io::Read;

    let mut bytes = Vec::new();
    super::backend::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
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
    match decode_lossy(bytes) {
        (text, None) => Ok(text),
        (text, Some(encoding)) => {
            let cause = format!("this is not valid {encoding}; save the file as UTF-8");
            Err(FileError::new(cause).at(&text, text.find('\u{FFFD}').unwrap_or(0)))
        }
    }
}

/// Replaces what is malformed with U+FFFD, and then also returns the encoding's name. `encoding_rs`
/// does the same, but its tables of other encodings would add 125 kB to a game's download.
pub(crate) fn decode_lossy(bytes: &[u8]) -> (Cow<'_, str>, Option<&'static str>) {
    let (rest, to_unit, encoding): (_, fn([u8; 2]) -> u16, _) = match bytes {
        [0xFF, 0xFE, rest @ ..] => (rest, u16::from_le_bytes, "UTF-16LE"),
        [0xFE, 0xFF, rest @ ..] => (rest, u16::from_be_bytes, "UTF-16BE"),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => {
            return match str::from_utf8(rest) {
                Ok(text) => (text.into(), None),
                Err(_) => (String::from_utf8_lossy(rest), Some("UTF-8")),
            };
        }
    };
    // A last odd byte counts as half of a surrogate pair, which is malformed.
    let (pairs, half) = rest.as_chunks();
    let units = pairs.iter().copied().map(to_unit).chain(half.iter().map(|_| 0xD800));
    let units: Vec<u16> = units.collect();
    match String::from_utf16(&units) {
        Ok(text) => (text.into(), None),
        Err(_) => (String::from_utf16_lossy(&units).into(), Some(encoding)),
    }
}
