//! Why a Tiled file can't be loaded.

use mangle_assets::AssetError;
use mangle_core::FileError;

use super::limits::MAX_ATTRIBUTES;
pub(super) use crate::d2::tilemap::reading::excerpt;
use crate::d2::tilemap::reading::limits::{MAX_PATH, OverLimit};

pub(super) type Result<T = (), E = TiledError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(super) enum TiledError {
    /// An error at a byte of the file being read. The reader turns that byte into a line.
    #[error("{cause}")]
    At { offset: usize, cause: Box<Self> },
    /// Another error, after the file, the line or the cell that it concerns.
    #[error("{place} {cause}")]
    Within { place: String, cause: Box<Self> },

    #[error(transparent)]
    Asset(#[from] AssetError),
    #[error(transparent)]
    Encoding(#[from] FileError),
    #[error("the XML is malformed: {0}")]
    Xml(#[from] quick_xml::Error),
    #[error("the JSON is malformed: {0}")]
    Json(#[from] serde_json::Error),
    #[error("expected {0}")]
    JsonType(&'static str),
    #[error("there is no <{0}>")]
    NoRoot(&'static str),
    #[error("expected <{expected}>, but found <{found}>")]
    WrongRoot { expected: &'static str, found: String },
    #[error("more follows </{0}>")]
    AfterRoot(&'static str),
    #[error("the file ends inside <{0}>")]
    Unclosed(String),
    #[error("<{tag}> has no `{key}`")]
    MissingAttribute { tag: String, key: &'static str },
    #[error("the `{key}` of <{tag}> is `{value}`, and must be {expected}")]
    BadAttribute { tag: String, key: &'static str, value: String, expected: String },

    #[error("`{0}` leads back to itself")]
    IncludeCycle(String),
    #[error("a tileset's file can't name another in its place")]
    TilesetRedirect,
    #[error("no tileset has the tile numbered {0}")]
    NoSuchGid(u32),
    #[error("`{0}` is not a tile's number")]
    NotAGid(String),
    #[error("{width} by {height} cells need {} tiles, but there are {found}", .width * .height)]
    TileCount { width: i64, height: i64, found: String },
    #[error("the base64 is broken: {0}")]
    Base64(#[from] base64::DecodeError),
    #[error("the {format} data is broken: {cause}")]
    Decompress { format: String, cause: std::io::Error },

    #[error(transparent)]
    OverLimit(#[from] OverLimit),
    #[error("{what} at most {limit} deep")]
    TooDeep { what: &'static str, limit: usize },
    #[error("<{0}> has more than {MAX_ATTRIBUTES} attributes")]
    TooManyAttributes(String),
    #[error("a path may have at most {MAX_PATH} bytes")]
    PathTooLong,
}

impl TiledError {
    /// Gives the error a place in the file, unless it has one.
    pub(super) fn at(self, offset: usize) -> Self {
        match self {
            Self::At { .. } => self,
            _ => Self::At { offset, cause: self.into() },
        }
    }

    pub(super) fn within(self, place: String) -> Self {
        Self::Within { place, cause: self.into() }
    }
}
