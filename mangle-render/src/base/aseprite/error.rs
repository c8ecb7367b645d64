//! Why a file of Aseprite can't be loaded, and warnings of its lesser flaws.

use std::fmt::Display;

use mangle_assets::{AssetError, Loader};
use mangle_core::BoxError;
use rustc_hash::FxHashSet;

pub(super) type Result<T = (), E = AsepriteError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(super) enum AsepriteError {
    #[error("byte {offset}: {part} is cut short")]
    CutShort { offset: usize, part: &'static str },
    #[error("byte {offset}: {cause}")]
    Malformed { offset: usize, cause: &'static str },
    #[error("line {}: it is not a sheet that Aseprite has exported: {}", .0.line(), .0)]
    Json(#[from] serde_json::Error),
    #[error("it has no frames")]
    NoFrames,
    #[error(
        "its frames need an image of {width} by {height}; a side is at most {side}, and the area {area}"
    )]
    TooLarge { width: u64, height: u64, side: u32, area: u64 },
    #[error("it may have at most {limit} {what}")]
    OverLimit { limit: u64, what: &'static str },
    #[error(transparent)]
    MissingImage(#[from] AssetError),
    #[error("in `{path}`, {cause}")]
    BadImage { path: String, cause: BoxError },
}

/// Tells of each flaw once, and of only so many.
pub(super) struct Flaws<'a> {
    pub(super) loader: &'a mut Loader,
    told: FxHashSet<String>,
}

impl<'a> Flaws<'a> {
    pub(super) fn new(loader: &'a mut Loader) -> Self {
        Self { loader, told: FxHashSet::default() }
    }

    pub(super) fn warn(&mut self, flaw: impl Display) {
        const MOST: usize = 32;
        if self.told.len() < MOST && self.told.insert(flaw.to_string()) {
            self.loader.warn(format!("in `{}`, {flaw}", self.loader.path()));
        }
    }
}
