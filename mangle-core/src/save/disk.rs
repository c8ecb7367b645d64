//! A save as a RON file.

use std::path::Path;

use ron::ser::PrettyConfig;

use super::Save;
use super::encoding::Unchecked;
use super::source::{self, Source};
use crate::FileError;
use crate::file::{decode_text, read_up_to, replace};

impl Save {
    /// The size of the largest file that is read or written: 256 MiB.
    pub const MAX_BYTES: usize = 256 << 20;

    /// Reads a RON file. Errors from loading it will give their line and column.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let in_file = |error: FileError| error.in_file(path.display());
        let bytes = read_up_to(path, Self::MAX_BYTES).map_err(FileError::new).map_err(in_file)?;
        check_size(bytes.len()).map_err(in_file)?;
        let source = Source::new(path, decode_text(&bytes).map_err(in_file)?.into_owned());
        drop(bytes);
        match source.parse::<Unchecked>()?.check() {
            Ok(save) => Ok(Self { source: Some(source), ..save }),
            Err(error) => Err(source.error(error)),
        }
    }

    /// Writes a RON file as [`replace`] does, so after an error or a crash the old one is whole.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let path = path.as_ref();
        // A row to a line.
        let style = PrettyConfig::new().depth_limit(5).indentor("  ").new_line("\n");
        let write = || {
            let text = source::options().to_string_pretty(self, style).map_err(FileError::new)?;
            let text = text + "\n";
            check_size(text.len())?;
            replace(path, text.as_bytes()).map_err(FileError::new)
        };
        write().map_err(|error| error.in_file(path.display()))
    }
}

fn check_size(bytes: usize) -> Result<(), FileError> {
    if bytes > Save::MAX_BYTES {
        let limit = Save::MAX_BYTES >> 20;
        return Err(FileError::new(format!("this save is larger than the limit of {limit} MiB")));
    }
    Ok(())
}
