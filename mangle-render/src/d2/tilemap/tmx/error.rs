//! Why a Tiled file can't be loaded.

use mangle_assets::AssetError;
use mangle_core::FileError;

use super::validate::limits::{MAX_ATTRIBUTES, MAX_PATH};

pub(super) type Result<T = (), E = TmxError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(super) enum TmxError {
    /// Another error, after the file, the line or the cell that it concerns.
    #[error("{place} {cause}")]
    Within { place: String, cause: Box<Self> },

    #[error(transparent)]
    Asset(#[from] AssetError),
    #[error(transparent)]
    Encoding(#[from] FileError),
    #[error(transparent)]
    Tiled(Box<tiled::Error>),
    #[error("the XML is malformed: {0}")]
    Xml(#[from] quick_xml::Error),
    #[error("<{tag}> is malformed: {cause}")]
    MalformedTag { tag: String, cause: quick_xml::Error },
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
    #[error("tilesets must come in the order of their `firstgid`")]
    TilesetOrder,
    #[error("tileset `{tileset}` has no tile {id}")]
    NoSuchTile { tileset: String, id: i64 },
    #[error("no tileset has the tile numbered {0}")]
    NoSuchGid(i64),
    #[error("`{0}` is not a tile's number")]
    NotAGid(String),
    #[error("an infinite map must keep its tiles in chunks")]
    ChunksRequired,
    #[error("only an infinite map may have chunks")]
    ChunksForbidden,
    #[error("{width} by {height} cells need {} tiles, but there are {found}", .width * .height)]
    TileCount { width: i64, height: i64, found: String },
    #[error("the base64 is broken: {0}")]
    Base64(#[from] base64::DecodeError),
    #[error("the {format} data is broken: {cause}")]
    Decompress { format: &'static str, cause: std::io::Error },

    #[error("a map may have at most {limit} {what}")]
    OverLimit { limit: u64, what: &'static str },
    #[error("{what} at most {limit} deep")]
    TooDeep { what: &'static str, limit: usize },
    #[error("<{0}> has more than {MAX_ATTRIBUTES} attributes")]
    TooManyAttributes(String),
    #[error("a path may have at most {MAX_PATH} bytes")]
    PathTooLong,

    #[error("the {what} `{value}` is not supported; use `{}`", .supported.join("` or `"))]
    UnsupportedValue { what: &'static str, value: String, supported: &'static [&'static str] },
    #[error("<{tag}> inside <{parent}> is not supported")]
    UnsupportedChild { tag: String, parent: String },
    #[error("JSON is not supported; save the {0} as XML")]
    Json(&'static str),
    #[error("tiles stored as XML are not supported; use `csv` or `base64`")]
    XmlTiles,
    #[error("a template that uses another is not supported")]
    NestedTemplate,
    #[error("a colour key (`trans`) is not supported; give the image an alpha channel instead")]
    ColorKey,
    #[error("an image stored inside the file is not supported; it needs a `source`")]
    EmbeddedImage,
}

impl TmxError {
    pub(super) fn within(self, place: String) -> Self {
        Self::Within { place, cause: self.into() }
    }

    /// Adds the file's path. The map itself has `None`, since the asset error already names it.
    pub(super) fn in_file(self, file: Option<&str>) -> Self {
        let Some(file) = file else { return self };
        self.within(format!("in `{file}`,"))
    }
}
