//! Runs the watched game as a child process.
//!
//! The variable `MANGLE_WATCH` names a folder, and the game and the tool talk through its files:
//!
//! | File | Written by | Meaning |
//! | --- | --- | --- |
//! | `lock` | the tool | It is locked while the tool runs. The game quits when it isn't. |
//! | `linked` | the game | The game will answer. |
//! | `errors.txt`, `note.txt` | the tool | Texts for the game to show. |
//! | `restart` | the tool | The game renames it to `saving`, and then to `saved` or else deletes it. |
//! | `state.ron` | the game | The state for the next build. |
//! | `kept-N.ron` | the game | A state that didn't load. |

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result};

use super::build::Program;
use super::sources::Changes;
use super::{Folder, Host, Interrupt};
use crate::arguments::Run;
use crate::progress;
use crate::project::Project;

/// A game that runs no frame for this long is taken to hang.
const PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(1);
const LIBRARY_PATH: &str = cfg_select! {
    windows => "PATH",
    target_os = "macos" => "DYLD_FALLBACK_LIBRARY_PATH",
    _ => "LD_LIBRARY_PATH",
};

pub(super) struct Desktop {
    folder: Folder,
    flags: Vec<OsString>,
    interrupt: Interrupt,
    game: Option<Child>,
    /// The last program that was started.
    program: Option<Program>,
    /// How the last game ended, if it handed no state over.
    loss: Option<String>,
    is_closed: bool,
}

impl Desktop {
    pub(super) fn new(
        run: &Run,
        folder: Folder,
        state: Option<Vec<u8>>,
        interrupt: Interrupt,
    ) -> Result<Self> {
        fs::write(folder.join("state.ron"), state.unwrap_or_default())?;
        let (flags, (game, program, loss, is_closed)) =
            (run.game_flags.clone(), Default::default());
        Ok(Self { folder, flags, interrupt, game, program, loss, is_closed })
    }

    fn has(&self, file: &str) -> bool {
        self.folder.join(file).exists()
    }

    /// Has the game save and end. The game goes on if it can't write its state.
    fn stop(&mut self) -> Result<()> {
        fs::write(self.folder.join("restart"), "")?;
        let asked = Instant::now();
        while !self.is_closed()? && self.game.is_some() && !self.interrupt.is_set() {
            // In the order in which the game renames the file.
            let stage = ["restart", "saving", "saved"].into_iter().find(|file| self.has(file));
            let loss = match stage {
                None => break,
                Some("restart") if !self.has("linked") => "had started no `App`",
                Some("restart") if asked.elapsed() > PATIENCE => "hung",
                _ => {
                    thread::sleep(POLL);
                    continue;
                }
            };
            self.kill();
            self.loss = Some(loss.to_owned());
        }
        Ok(())
    }

    fn kill(&mut self) {
        if let Some(mut game) = self.game.take() {
            _ = game.kill();
            _ = game.wait();
        }
    }

    fn note_end(&mut self, status: ExitStatus) {
        self.game = None;
        if self.has("saved") {
            return;
        }
        self.is_closed = status.success();
        if !self.is_closed {
            progress("Waiting", format_args!("for a change, since the game has failed ({status})"));
            self.loss = Some(format!("failed ({status})"));
        }
    }

    fn spawn(&mut self, project: &Project, program: &Program) -> Result<Child> {
        for file in ["linked", "restart", "saving", "saved"] {
            match fs::remove_file(self.folder.join(file)) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
                _ => {}
            }
        }
        let has_state = fs::metadata(self.folder.join("state.ron")).is_ok_and(|it| it.len() > 0);
        let result = if has_state { "goes back to the last restart" } else { "starts afresh" };
        let note = self.loss.take().map(|it| format!("The last build {it}, so the game {result}."));
        fs::write(self.folder.join("note.txt"), note.as_deref().unwrap_or_default())?;
        note.inspect(|note| eprintln!("warning: {note}"));

        let folder = program.path.parent().expect("a program is in a folder");
        let inherited = env::var_os(LIBRARY_PATH).filter(|paths| !paths.is_empty());
        let libraries = program.library_folders.iter().cloned().chain([folder.join("deps")]);
        let libraries =
            env::join_paths(libraries.chain(inherited.iter().flat_map(env::split_paths)));
        progress("Running", program.path.display());
        let game = command(&program.path)?
            .args(&self.flags)
            .env("MANGLE_WATCH", &self.folder.path)
            // As `cargo run` does. The game finds its assets by this variable.
            .env("CARGO_MANIFEST_DIR", project.folder())
            .envs(libraries.map(|paths| (LIBRARY_PATH, paths)))
            .spawn();
        game.context("can't start the game")
    }
}

/// The game ignores Ctrl+C, and quits when the tool does. So the editor can rescue unsaved edits.
#[cfg(not(windows))]
fn command(program: &Path) -> Result<Command> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", r#"trap '' INT; exec "$0" "$@""#]).arg(program);
    Ok(command)
}

/// As elsewhere, the game ignores Ctrl+C. It runs from a copy, since the linker can't replace a
/// running program.
#[cfg(windows)]
fn command(program: &Path) -> Result<Command> {
    use std::os::windows::process::CommandExt;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    // Windows may hold on to the last copy for a moment after its process has ended.
    let mut copies = (0..8).map(|number| program.with_extension(format!("watch-{number}.exe")));
    let copy = copies.find(|copy| fs::copy(program, copy).is_ok());
    let mut command = Command::new(copy.context("can't copy the program")?);
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    Ok(command)
}

impl Host for Desktop {
    fn show_errors(&mut self, text: &str) -> Result<()> {
        Ok(fs::write(self.folder.join("errors.txt"), text)?)
    }

    fn start(&mut self, project: &Project, program: &Program, _: Changes) -> Result<()> {
        if self.program.as_ref() == Some(program) {
            return Ok(());
        }
        self.stop()?;
        if self.game.is_none() && !self.is_closed && !self.interrupt.is_set() {
            self.game = Some(self.spawn(project, program)?);
            self.program = Some(program.clone());
        }
        Ok(())
    }

    fn is_closed(&mut self) -> Result<bool> {
        if let Some(status) = self.game.as_mut().map(Child::try_wait).transpose()?.flatten() {
            self.note_end(status);
        }
        Ok(self.is_closed)
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        _ = self.folder.lock.unlock();
        let end = Instant::now() + if self.has("linked") { PATIENCE } else { Duration::ZERO };
        while let Some(game) = &mut self.game
            && matches!(game.try_wait(), Ok(None))
            && Instant::now() < end
        {
            thread::sleep(POLL);
        }
        self.kill();
    }
}
