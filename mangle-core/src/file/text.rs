//! From a file to its text, and from a misspelt name to the one that was meant.

use std::io::{self, Read};
use std::path::Path;

use super::FileError;

/// Reads at most one byte more than `limit`, so that a huge file is refused quickly.
pub(crate) fn read_up_to(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// UTF-8, or UTF-16 with a byte order mark. The mark is dropped.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, FileError> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, encoding, true) => {
            let cause = format!("this is not valid {}; save the file as UTF-8", encoding.name());
            Err(FileError::new(cause).at(&text, text.find('\u{FFFD}').unwrap_or(0)))
        }
    }
}

/// The known name that is most like `name`, if any is close.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (name, length) = (name.to_lowercase(), name.chars().count());
    let close = known.into_iter().filter(|known| known.chars().count().abs_diff(length) <= 3);
    let distances = close.map(|known| (strsim::osa_distance(&name, &known.to_lowercase()), known));
    let (distance, best) = distances.min_by_key(|&(distance, _)| distance)?;
    (distance <= (length / 3).max(1)).then_some(best)
}
