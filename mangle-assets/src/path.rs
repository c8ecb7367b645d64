//! Asset paths, which are text and mean the same on every system.

use std::io;

/// Splits off what makes a path with `/` for its separator absolute: `/`, `C:/` or a share's `//`.
pub(crate) fn split_root(path: &str) -> (&str, &str) {
    path.split_at(match path.as_bytes() {
        [b'/', b'/', ..] => 2,
        [b'/', ..] => 1,
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => 3,
        _ => 0,
    })
}

/// The plainest spelling: `/` between names, no `.`, and `..` only at the start.
pub(crate) fn normalise(path: &str) -> String {
    let path = path.replace('\\', "/");
    let (root, rest) = split_root(&path);
    let mut names = Vec::new();
    for name in rest.split('/') {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => drop(names.pop()),
            ".." if !root.is_empty() => {}
            _ => names.push(name),
        }
    }
    root.to_owned() + &names.join("/")
}

/// The path that `relative` means when it is written in `file`.
pub(crate) fn resolve(file: &str, relative: &str) -> String {
    let relative = normalise(relative);
    if split_root(&relative).0.is_empty() {
        normalise(&format!("{}/../{relative}", normalise(file)))
    } else {
        relative
    }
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
    let mut alike: Vec<_> = names.filter(|name| fold(name) == folded).collect();
    if alike.len() > 1 {
        alike.sort();
        let choices = alike.join("` or `");
        return Err(io::Error::other(format!("`{wanted}` could mean `{choices}`")));
    }
    Ok(alike.pop())
}
