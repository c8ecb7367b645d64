//! `cargo mangle watch`: rebuilds a game when its source changes, and restarts it where it was.

mod build;
mod desktop;
mod sources;
mod web;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use self::build::Program;
use self::desktop::Desktop;
use self::sources::{Changes, Sources};
use self::web::Web;
use crate::arguments::{Run, Selection};
use crate::progress;
use crate::project::Project;

/// How often the game and Ctrl+C are looked at while no source changes.
const TICK: Duration = Duration::from_millis(50);

/// Where the game runs: in a window, or in the tabs of a browser.
trait Host {
    /// Shows why the code doesn't build. An empty text clears the errors.
    fn show_errors(&mut self, text: &str) -> Result<()>;

    /// Has the program take over from the running game, unless it is that game.
    fn start(&mut self, project: &Project, program: &Program, changes: Changes) -> Result<()>;

    /// Whether the player has ended the game.
    fn is_closed(&mut self) -> Result<bool>;
}

/// Set by Ctrl+C.
#[derive(Clone, Default)]
struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

pub(crate) fn run(selection: &Selection, run: &Run) -> Result<()> {
    let mut project = Project::find(selection.clone())?;
    let state = run.resume.as_ref().map(|path| {
        fs::read(path).with_context(|| format!("can't read the save {}", path.display()))
    });
    let (state, interrupt) = (state.transpose()?, Interrupt::default());
    let flag = interrupt.clone();
    ctrlc::set_handler(move || flag.0.store(true, Ordering::Relaxed))?;

    let folder = Folder::claim(&project, run.web)?;
    let mut host: Box<dyn Host> = match run.web {
        true => Box::new(Web::new(&project, run, folder, state)?),
        false => Box::new(Desktop::new(run, folder, state, interrupt.clone())?),
    };
    let mut sources = Sources::new(&project, run.web)?;
    let (mut changes, mut has_started) = (Changes { code: true, ..Changes::default() }, false);
    while !interrupt.is_set() && !host.is_closed()? {
        if !changes.any() {
            changes = sources.wait(TICK);
            continue;
        }
        // If a manifest is broken, the build says how.
        if changes.manifest
            && let Ok(found) = Project::find(selection.clone())
        {
            project = found;
        }
        let built = build::run(&project, run)?;
        if interrupt.is_set() {
            break;
        }
        // A new folder's files may have changed during the build, before they were watched.
        let has_new_folders = sources.follow(&project, &built);
        let mut next = sources.wait(Duration::ZERO);
        let is_outdated = next.any() && has_started;
        next.code |= has_new_folders;
        let started = match built.outcome {
            // The state shouldn't pass through a version of the types that is already gone.
            _ if is_outdated => Ok(()),
            Ok(program) => host.show_errors("").and_then(|()| {
                has_started = true;
                host.start(&project, &program, std::mem::take(&mut changes))
            }),
            Err(errors) => host
                .show_errors(&errors)
                .inspect(|()| progress("Waiting", "for the errors to be mended")),
        };
        if let Err(error) = started {
            eprintln!("error: {error:#}");
            host.show_errors(&format!("error: {error:#}"))?;
        }
        next.assets |= changes.assets && is_outdated;
        changes = next;
    }
    Ok(())
}

/// The folder for one game's state. Its file `lock` is locked for as long as this value lives.
struct Folder {
    path: PathBuf,
    lock: File,
}

impl Folder {
    fn claim(project: &Project, is_web: bool) -> Result<Self> {
        let platform = if is_web { "web" } else { "desktop" };
        let path = project.target_folder.join("mangle-watch").join(platform).join(&project.name);
        let lock = fs::create_dir_all(&path).and_then(|()| File::create(path.join("lock")));
        let lock = lock.with_context(|| format!("can't write in {}", path.display()))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path, lock }),
            Err(TryLockError::WouldBlock) => bail!("`{}` is already being watched", project.name),
            Err(TryLockError::Error(cause)) => bail!("can't lock in {}: {cause}", path.display()),
        }
    }

    fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }
}
