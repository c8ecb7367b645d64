//! Gathers the licences of the packages that are part of a program.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use crate::compile::{Built, read_manifest};
use crate::project::Project;

pub(crate) const FILE_NAME: &str = "LICENCES.txt";

/// Each text stands once, and later packages refer to it by its number.
pub(crate) fn gather(project: &Project, built: &Built) -> Result<String> {
    let mut list = format!(
        "{} includes this software. The numbers refer to the texts below.\n\n\
         The Rust standard library: MIT OR Apache-2.0 (https://github.com/rust-lang/rust)\n",
        project.title()
    );
    let (mut texts, mut numbers) = (String::new(), HashMap::new());
    for manifest in &built.manifests {
        let folder = manifest.parent().expect("a manifest is in a folder");
        let table = read_manifest(manifest)?;
        // A value that the package inherits from its workspace is no string.
        let field = |key| table.get("package")?.get(key)?.as_str();
        list += field("name").unwrap_or_default();
        for (key, before, after) in
            [("version", " ", ""), ("license", ": ", ""), ("repository", " (", ")")]
        {
            list.extend(field(key).into_iter().flat_map(|value| [before, value, after]));
        }

        // A dependency may bundle a font or a C library. The game's folder has `dist` and `target`.
        let is_game = *manifest == project.package.manifest_path;
        let mut files = find_texts(folder, if is_game { 1 } else { 3 });
        files.extend(
            field("license-file").map(|name| folder.join(name)).filter(|it| !files.contains(it)),
        );
        for file in files {
            let bytes =
                fs::read(&file).with_context(|| format!("can't read {}", file.display()))?;
            let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").trim().to_owned();
            let next = numbers.len() + 1;
            let number = numbers.entry(text).or_insert_with_key(|text| {
                texts += &format!("\n{:=<100}\n\n{text}\n", format!("[{next}] "));
                next
            });
            write!(list, " [{number}]")?;
        }
        list.push('\n');
    }
    Ok(list + &texts)
}

fn find_texts(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().to_uppercase();
    let is_shipped = |entry: &DirEntry| {
        !matches!(&*name(entry), ".GIT" | "BENCHES" | "DOCS" | "EXAMPLES" | "TARGET" | "TESTS")
    };
    let is_licence = |entry: &DirEntry| {
        let (name, starts) = (
            name(entry),
            ["LICENSE", "LICENCE", "UNLICENSE", "COPYING", "COPYRIGHT", "NOTICE", "OFL"],
        );
        starts.iter().any(|start| name.starts_with(start))
            && !name.ends_with(".RS")
            && entry.path().is_file()
    };
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(is_shipped).flatten();
    entries.filter(is_licence).map(DirEntry::into_path).collect()
}
