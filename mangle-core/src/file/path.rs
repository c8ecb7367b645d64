//! Resolves paths as text, with the same result on every operating system.

/// Resolves the path `written` against the folder of `file`. The result has `/` between names, no
/// `.`, and `..` only at the start. The disk isn't accessed, so no link is followed.
///
/// ```
/// use mangle_core::file::resolve;
///
/// assert_eq!(resolve("levels/1.ron", r"..\art\./door.png"), "art/door.png");
/// assert_eq!(resolve("levels/1.ron", "C:/../door.png"), "C:/door.png");
/// assert_eq!(resolve("", "a/../../b"), "../b");
/// ```
pub fn resolve(file: &str, written: &str) -> String {
    let (file, written) = (file.replace('\\', "/"), written.replace('\\', "/"));
    let folder = file.rfind('/').filter(|_| root(&written).is_empty());
    let joined = folder.map_or("", |end| &file[..=end]).to_owned() + &written;
    let root = root(&joined);
    let mut names = Vec::new();
    for name in joined[root.len()..].split('/') {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => drop(names.pop()),
            ".." if !root.is_empty() => {}
            _ => names.push(name),
        }
    }
    root.to_owned() + &names.join("/")
}

/// The prefix that makes a path absolute: `/`, `C:/` or a network share's `//`. Empty if relative.
fn root(path: &str) -> &str {
    match path.as_bytes() {
        [b'/', b'/', ..] => &path[..2],
        [b'/', ..] => &path[..1],
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => &path[..3],
        _ => "",
    }
}
