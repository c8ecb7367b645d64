//! One of the places where a source looks.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use crate::folder;
use crate::listings::Listings;
use crate::pack::Pack;
use crate::path_index::PathIndex;

pub(crate) type Bytes = Cow<'static, [u8]>;

#[derive(Clone)]
pub(crate) enum Layer {
    Folder(PathBuf),
    Embedded(PathIndex<&'static [u8]>),
    Pack(Arc<Pack>),
}

impl Layer {
    pub(crate) fn encloses(&self, path: &str) -> bool {
        match self {
            Self::Folder(root) => folder::contains(root, path),
            Self::Embedded(_) | Self::Pack(_) => true,
        }
    }

    /// Where it looked for the normalised `path`, and the bytes if they are there.
    pub(crate) fn read(
        &self,
        path: &str,
        listings: &Listings,
        mut visit: impl FnMut(&Path, &Path),
    ) -> (String, io::Result<Option<Bytes>>) {
        match self {
            Self::Embedded(files) => {
                (self.to_string(), files.find(path).map(|bytes| bytes.map(Cow::Borrowed)))
            }
            Self::Pack(pack) => {
                (self.to_string(), pack.read(path).map(|bytes| bytes.map(Cow::Owned)))
            }
            Self::Folder(root) => match folder::locate(root, path, listings) {
                Ok(file) => {
                    visit(root, &file);
                    let bytes = folder::read(&file).map(|bytes| bytes.map(Cow::Owned));
                    (file.display().to_string(), bytes)
                }
                Err(error) => {
                    visit(root, &root.join(path));
                    (self.to_string(), Err(error))
                }
            },
        }
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(root) => root.display().fmt(f),
            Self::Pack(pack) => pack.path.display().fmt(f),
            Self::Embedded(_) => f.write_str("the embedded files"),
        }
    }
}

impl fmt::Debug for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
