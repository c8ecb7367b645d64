//! Reads the fields of binary files.

/// The file ends before the field at this offset does.
#[derive(Debug, thiserror::Error)]
#[error("it is cut short, in the part that starts at byte {0}")]
pub(crate) struct CutShort(pub(crate) usize);

pub(crate) fn slice(file: &[u8], offset: usize, length: usize) -> Result<&[u8], CutShort> {
    file.get(offset..).and_then(|rest| rest.get(..length)).ok_or(CutShort(offset))
}

/// A little-endian number of up to four bytes.
pub(crate) fn number(file: &[u8], offset: usize, length: usize) -> Result<u32, CutShort> {
    Ok(slice(file, offset, length)?.iter().rfold(0, |sum, &byte| sum << 8 | u32::from(byte)))
}
