//! Notices changes to the files that a game is built from.
//!
//! Folders are watched, never files, since an editor that saves by renaming makes a new file.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use walkdir::{DirEntry, WalkDir};

use super::build::Build;
use crate::assets;
use crate::project::Project;

/// A save is several events, and a formatter may write the file again.
const QUIET: Duration = Duration::from_millis(20);
/// Whether one watch of a whole tree is cheap. These systems also punish many watches.
const WHOLE_TREES: bool = cfg!(any(windows, target_os = "macos"));
const MANIFEST: &str = "Cargo.toml";
const SETTINGS: [&str; 2] = ["Cargo.lock", ".cargo/config.toml"];

#[derive(Clone, Copy, Default)]
pub(super) struct Changes {
    pub(super) code: bool,
    pub(super) manifest: bool,
    pub(super) assets: bool,
}

impl Changes {
    pub(super) fn any(self) -> bool {
        self.code || self.manifest || self.assets
    }
}

/// A source file, as it was at its last event.
struct Version {
    checksum: u32,
    modified: SystemTime,
    /// How many times in a row the file has been written with the same contents.
    rewrites: u32,
}

pub(super) struct Sources {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    target_folder: PathBuf,
    /// Each watched folder. All paths here are canonical.
    folders: HashSet<PathBuf>,
    /// The folders of the game's package and of its path dependencies.
    packages: HashSet<PathBuf>,
    /// The files and folders that cargo lists for the program, such as those of `include_str!`.
    listed: HashSet<PathBuf>,
    /// `None` on the desktop, where the game reloads its assets itself.
    assets: Option<Vec<PathBuf>>,
    versions: HashMap<PathBuf, Version>,
    has_warned: bool,
}

impl Sources {
    pub(super) fn new(project: &Project, has_assets: bool) -> Result<Self> {
        let (sender, events) = channel();
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(sender, config).context("can't watch files")?;
        let (folders, packages, listed, versions) = Default::default();
        let (target_folder, assets) = (real(&project.target_folder), has_assets.then(Vec::new));
        let has_warned = false;
        let mut sources = Self {
            watcher,
            events,
            target_folder,
            folders,
            packages,
            listed,
            assets,
            versions,
            has_warned,
        };
        sources.follow_project(project);
        Ok(sources)
    }

    /// Watches all that a build has used. Returns whether any folder is new.
    pub(super) fn follow(&mut self, project: &Project, build: &Build) -> bool {
        let count = self.folders.len();
        build.packages.iter().for_each(|package| self.add_package(package));
        self.follow_project(project);
        if let Ok(program) = &build.outcome {
            let list = fs::read_to_string(program.path.with_extension("d")).unwrap_or_default();
            let listed = parse_dep_info(&list).map(|path| real(&project.workspace.join(path)));
            self.listed = listed.filter(|path| !path.starts_with(&self.target_folder)).collect();
            for path in self.listed.clone() {
                match path.parent() {
                    Some(parent) if !path.is_dir() => self.add_folder(parent, false),
                    _ => _ = self.add_tree(&path),
                }
            }
        }
        self.folders.len() > count
    }

    /// Waits up to `patience` for a change, and then until the changes pause.
    pub(super) fn wait(&mut self, patience: Duration) -> Changes {
        let (mut changes, mut end) = (Changes::default(), Instant::now() + patience);
        while let Ok(event) =
            self.events.recv_timeout(end.saturating_duration_since(Instant::now()))
        {
            let is_relevant = match event {
                Ok(event) if !event.need_rescan() => {
                    event.paths.iter().filter(|path| self.note(path, &mut changes)).count() > 0
                }
                // Events have been lost.
                _ => {
                    changes = Changes { code: true, manifest: true, assets: true };
                    true
                }
            };
            if is_relevant {
                end = Instant::now() + QUIET;
            }
        }
        changes
    }

    /// Returns whether the path matters.
    fn note(&mut self, path: &Path, changes: &mut Changes) -> bool {
        if !path.parent().is_some_and(|parent| self.folders.contains(parent)) {
            return false;
        }
        let mut files = vec![path.to_owned()];
        let is_gone = self.folders.contains(path) && !path.is_dir();
        if is_gone || path.is_dir() && !WHOLE_TREES {
            // The folder may have been replaced, and its old watches have then moved or ended.
            self.folders.retain(|folder| !folder.starts_with(path));
        }
        let is_in_package = path.ancestors().any(|folder| self.packages.contains(folder));
        if path.is_dir() && is_in_package && !self.folders.contains(path) {
            files = self.add_tree(path);
        }
        let is_asset = |file: &PathBuf| {
            self.assets.iter().flatten().any(|folder| file.starts_with(folder)) && !is_hidden(file)
        };
        let assets = files.iter().any(is_asset);
        let manifest = files.iter().any(|file| file.ends_with(MANIFEST));
        let code =
            is_gone || files.iter().any(|file| self.is_code(file) && !self.is_regenerated(file));
        changes.code |= code;
        changes.manifest |= manifest;
        changes.assets |= assets || manifest;
        code || manifest || assets
    }

    /// Cargo's list lacks new modules, and is missing until a build succeeds.
    fn is_code(&self, file: &Path) -> bool {
        file.extension().is_some_and(|it| it == "rs") && !is_hidden(file)
            || SETTINGS.iter().any(|name| file.ends_with(name))
            || file.ancestors().any(|path| self.listed.contains(path))
    }

    /// A build script may write the same source in every build, which would rebuild for ever.
    fn is_regenerated(&mut self, file: &Path) -> bool {
        let (Ok(bytes), Ok(modified)) =
            (fs::read(file), file.metadata().and_then(|it| it.modified()))
        else {
            self.versions.remove(file);
            return false;
        };
        let checksum = crc32fast::hash(&bytes);
        let last = self.versions.get(file).filter(|last| last.checksum == checksum);
        let rewrites = last.map_or(0, |last| last.rewrites + u32::from(last.modified != modified));
        self.versions.insert(file.to_owned(), Version { checksum, modified, rewrites });
        rewrites > 1
    }

    fn follow_project(&mut self, project: &Project) {
        let paths = project.package.dependencies.iter().filter_map(|it| it.path.as_ref());
        for package in paths.map(PathBuf::from).chain([project.folder()]) {
            self.add_package(&package);
        }
        for folder in [project.workspace.clone(), project.folder()].map(|it| real(&it)) {
            self.add_folder(&folder, false);
            self.add_folder(&folder.join(".cargo"), false);
        }
        if self.assets.is_some() {
            let folders = assets::folders(project).into_iter();
            let folders = Vec::from_iter(folders.map(|it| real(&project.folder().join(it))));
            folders.iter().for_each(|folder| self.add_package(folder));
            self.assets = Some(folders);
        }
    }

    fn add_package(&mut self, folder: &Path) {
        let folder = real(folder);
        if self.packages.insert(folder.clone()) || !self.folders.contains(&folder) {
            self.add_tree(&folder);
        }
    }

    /// Watches a folder and the folders in it, but for builds' output. Returns their files.
    fn add_tree(&mut self, top: &Path) -> Vec<PathBuf> {
        let target_folder = self.target_folder.clone();
        let is_root = self.packages.contains(top);
        let is_wanted = |entry: &DirEntry| {
            let path = entry.path();
            let is_output = || path == target_folder || path.join("CACHEDIR.TAG").exists();
            entry.depth() == 0 && is_root
                || !(is_hidden(path) || entry.file_type().is_dir() && is_output())
        };
        let mut files = Vec::new();
        for entry in WalkDir::new(top).into_iter().filter_entry(is_wanted).flatten() {
            if !entry.file_type().is_dir() {
                files.push(entry.into_path());
            } else if WHOLE_TREES && entry.depth() > 0 {
                self.folders.insert(entry.into_path());
            } else {
                self.add_folder(entry.path(), WHOLE_TREES);
            }
        }
        files
    }

    fn add_folder(&mut self, folder: &Path, is_whole_tree: bool) {
        if !folder.is_dir() || !self.folders.insert(folder.to_owned()) {
            return;
        }
        let mode =
            if is_whole_tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        if let Err(cause) = self.watcher.watch(folder, mode)
            && folder.is_dir()
            && !std::mem::replace(&mut self.has_warned, true)
        {
            eprintln!("warning: changes in {} will be missed: {cause}", folder.display());
        }
    }
}

/// The prerequisites in a rule of `make`, whose paths have `\ ` for a space.
fn parse_dep_info(rule: &str) -> impl Iterator<Item = String> {
    let paths = rule.lines().next().and_then(|line| line.split_once(": ")).unwrap_or_default().1;
    let paths = paths.replace("\\ ", "\0");
    Vec::from_iter(paths.split_whitespace().map(|path| path.replace('\0', " "))).into_iter()
}

/// Editors give their lock files and swap files such names.
fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
