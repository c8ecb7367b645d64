//! Packs the game's folders of assets.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use globset::{GlobBuilder, GlobSet};
use mangle_assets::{PackWriter, Source};
use walkdir::{DirEntry, WalkDir};

use crate::progress;
use crate::project::Project;

/// The folders of assets, relative to the package.
pub(crate) fn folders(project: &Project) -> Vec<String> {
    let default = project.folder().join("assets").is_dir().then(|| "assets".to_owned());
    project.settings.assets.clone().unwrap_or(default.into_iter().collect())
}

/// Writes `FOLDER.pack` into `out` for each folder of assets. Returns the packs' relative paths.
pub(crate) fn pack_all(project: &Project, out: &Path) -> Result<Vec<String>> {
    let settings = &project.settings;
    let include = settings.include.as_deref().map(patterns).transpose()?;
    let exclude = patterns(settings.exclude.as_deref().unwrap_or_default())?;
    // A pattern that matches a folder stands for all that is in the folder.
    let matches =
        |set: &GlobSet, path: &str| Path::new(path).ancestors().any(|it| set.is_match(it));
    let is_wanted = |path: &str| {
        include.as_ref().is_none_or(|set| matches(set, path)) && !matches(&exclude, path)
    };

    let mut packs = Vec::new();
    for folder in folders(project) {
        let name = folder.replace('\\', "/");
        let name = name.trim_start_matches("./").trim_end_matches('/');
        let is_inside = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        ensure!(is_inside && !name.is_empty(), "the assets `{folder}` must be inside the package");
        let pack = packs.push_mut(format!("{name}.pack"));
        let folder = project.folder().join(name);
        pack_folder(&folder, &is_wanted, &out.join(pack))
            .with_context(|| format!("can't pack {}", folder.display()))?;
    }
    Ok(packs)
}

/// Case is ignored, as it is when the game looks for a file.
fn patterns(texts: &[String]) -> Result<GlobSet> {
    let mut set = GlobSet::builder();
    for text in texts {
        set.add(GlobBuilder::new(text.trim_end_matches('/')).case_insensitive(true).build()?);
    }
    Ok(set.build()?)
}

fn pack_folder(folder: &Path, is_wanted: &dyn Fn(&str) -> bool, out: &Path) -> Result<()> {
    ensure!(folder.is_dir(), "there is no such folder");
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    let (mut files, mut bytes) = (Vec::new(), 0);
    for entry in walk.into_iter().filter_entry(is_shown) {
        let entry = entry?;
        let path = entry.path().strip_prefix(folder)?;
        let name = path.to_str().with_context(|| format!("the name {path:?} is not Unicode"))?;
        let name = name.replace('\\', "/");
        if entry.file_type().is_file() && is_wanted(&name) {
            let (length, limit) = (entry.metadata()?.len(), Source::MAX_FILE_SIZE);
            ensure!(length <= limit, "{name} has {length} bytes, and the limit is {limit}");
            bytes += length;
            files.push((name, entry.into_path()));
        }
    }

    let (count, kilobytes) = (files.len(), bytes.div_ceil(1000));
    progress("Packing", format_args!("{} ({count} files, {kilobytes} kB)", folder.display()));
    fs::create_dir_all(out.parent().expect("the pack is in a folder"))?;
    let mut pack = PackWriter::new(BufWriter::new(File::create(out)?))?;
    let (mut packed, mut reported) = (0, 0);
    for (name, file) in files {
        let contents = fs::read(file).with_context(|| format!("can't read {name}"))?;
        pack.add(&name, &contents)?;
        packed += contents.len() as u64;
        if packed - reported > 20_000_000 {
            progress("Packed", format_args!("{} of {kilobytes} kB", packed / 1000));
            reported = packed;
        }
    }
    pack.finish()?;
    Ok(())
}
