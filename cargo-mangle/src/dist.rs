//! `cargo mangle dist`: a platform's folder, and a zip of it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::arguments::Dist;
use crate::platform::Platform;
use crate::project::Project;
use crate::{compile, desktop, licences, progress, site};

pub(crate) fn write(project: &Project, dist: &Dist) -> Result<()> {
    let platform = dist.platform;
    let target = platform.target(dist.target.as_deref())?;
    let out = dist.out.clone().unwrap_or_else(|| project.folder().join("dist"));
    let folder = out.join(platform.to_string());
    let is_empty = fs::read_dir(&folder).map_or(!folder.exists(), |mut it| it.next().is_none());
    ensure!(
        is_empty || folder.join(licences::FILE_NAME).is_file(),
        "{} would be replaced, and `dist` didn't write it; move it, or choose another --out",
        folder.display()
    );
    let built = compile::build(project, platform, &target, true)?;

    // The last good output stays until the new one is whole.
    let scratch = fs::create_dir_all(&out).and_then(|()| tempfile::tempdir_in(&out));
    let scratch = scratch.with_context(|| format!("can't write in {}", out.display()))?;
    let [new_folder, new_zip] = ["folder", "zip"].map(|name| scratch.path().join(name));
    fs::create_dir(&new_folder)?;
    let executable = match platform {
        Platform::Web => site::write(project, &built.executable, &new_folder, true).map(|()| None),
        Platform::Linux => desktop::linux(project, &built.executable, &new_folder).map(Some),
        Platform::Windows => desktop::windows(project, &built.executable, &new_folder).map(Some),
        Platform::Macos => desktop::macos(project, &built.executable, &new_folder).map(Some),
    }?;
    progress("Gathering", format_args!("the licences of {} packages", built.manifests.len()));
    fs::write(new_folder.join(licences::FILE_NAME), licences::gather(project, &built)?)?;

    let zip = out.join(format!("{}-{platform}.zip", project.name));
    progress("Zipping", zip.display());
    // A host looks for `index.html` at the top, and a player expects to unpack one folder.
    let top = if platform == Platform::Web { String::new() } else { format!("{}/", project.name) };
    write_zip(&new_folder, &top, executable.as_deref(), &new_zip)?;
    if folder.exists() {
        let moved = fs::rename(&folder, scratch.path().join("old"));
        moved
            .with_context(|| format!("can't replace {}; is the game running?", folder.display()))?;
    }
    fs::rename(new_folder, &folder).and_then(|()| fs::rename(new_zip, &zip))?;
    let kilobytes = zip.metadata()?.len().div_ceil(1000);
    progress(
        "Finished",
        format_args!("{} and {} ({kilobytes} kB)", folder.display(), zip.display()),
    );
    Ok(())
}

fn write_zip(folder: &Path, top: &str, executable: Option<&Path>, out: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(out)?);
    for (name, file) in files_in(folder)? {
        let options = SimpleFileOptions::default()
            .unix_permissions(if Some(&*file) == executable { 0o755 } else { 0o644 })
            .large_file(file.metadata()?.len() > 1 << 31);
        zip.start_file(format!("{top}{name}"), options)?;
        io::copy(&mut File::open(file)?, &mut zip)?;
    }
    zip.finish()?;
    Ok(())
}

/// Each file at any depth, sorted: its path from `folder` with forward slashes, and its full path.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<(String, std::path::PathBuf)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            files.push((path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/"), path));
        }
    }
    Ok(files)
}
