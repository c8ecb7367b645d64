//! Why an asset didn't load.

use std::error::Error;
use std::sync::Arc;

use mangle_core::BoxError;

/// Why an asset didn't load. Its message names the path, where it was looked for, and the cause.
///
/// Clones are cheap, and two errors are equal if they say the same.
///
/// ```
/// # use mangle_assets::*;
/// let assets = Assets::default();
/// assets.set_blocking(true);
/// assets.set_source(Source::embedded(&[]));
/// let story = Asset::<String>::new("story.txt");
/// assets.load(&story);
/// assert_eq!(
///     assets.error(&story).unwrap().to_string(),
///     "can't load `story.txt` from the embedded files: there is no such file",
/// );
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct AssetError(Arc<Details>);

#[derive(Debug)]
struct Details {
    kind: AssetErrorKind,
    path: String,
    message: String,
    cause: BoxError,
}

/// The sort of an [`AssetError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AssetErrorKind {
    /// No layer of the source has the file.
    NotFound,
    /// Something is there, but it is no plain file, is too large, or can't be read. Or the path
    /// leaves a [confined](crate::Assets::set_confined) source.
    Unreadable,
    /// [`AssetKind::load`](crate::AssetKind::load) returned an error, or panicked.
    Invalid,
}

impl AssetError {
    pub(crate) fn new(kind: AssetErrorKind, path: &str, place: &str, cause: BoxError) -> Self {
        let text = cause.to_string();
        let mut message = match text.strip_prefix(path).filter(|rest| rest.starts_with(':')) {
            // A cause such as `1.ron:2:3: ..` names the file itself, in a form that editors follow.
            Some(rest) if std::path::Path::new(place).ends_with(path) => format!("{place}{rest}"),
            _ => format!("can't load `{path}` from {place}: {text}"),
        };
        for link in std::iter::successors(cause.source(), |&link| link.source()) {
            // Some errors repeat their source in their own message.
            let text = link.to_string();
            if !message.ends_with(&text) {
                message = format!("{message}: {text}");
            }
        }
        Self(Arc::new(Details { kind, path: path.to_owned(), message, cause }))
    }

    /// What sort of failure it was.
    pub fn kind(&self) -> AssetErrorKind {
        self.0.kind
    }

    /// The asset's path.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The error underneath, such as the one that the kind returned. The message includes it.
    pub fn get_ref(&self) -> &(dyn Error + Send + Sync + 'static) {
        &*self.0.cause
    }
}

impl PartialEq for AssetError {
    fn eq(&self, other: &Self) -> bool {
        self.0.message == other.0.message
    }
}

impl Eq for AssetError {}
