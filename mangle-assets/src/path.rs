//! Asset paths, which are text and mean the same on every system.

use std::io;

/// The plainest spelling.
pub(crate) fn normalise(path: &str) -> String {
    mangle_core::file::resolve("", path)
}

/// Whether a file or folder of this name is left out of lists.
pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

/// What all spellings of a name that mean the same file have in common.
pub(crate) fn fold(name: &str) -> String {
    name.to_lowercase()
}

/// The one of `names` that differs from `wanted` only in case. Several are an error.
pub(crate) fn only_lookalike(
    wanted: &str,
    names: impl Iterator<Item = String>,
) -> io::Result<Option<String>> {
    let folded = fold(wanted);
    let mut alike = Vec::new();
    for name in names.filter(|name| fold(name) == folded) {
        // Each kind of sort would add 2 kB to a game's download.
        alike.insert(alike.partition_point(|it| *it < name), name);
    }
    if alike.len() > 1 {
        let choices = alike.join("` or `");
        return Err(io::Error::other(format!("`{wanted}` could mean `{choices}`")));
    }
    Ok(alike.pop())
}
