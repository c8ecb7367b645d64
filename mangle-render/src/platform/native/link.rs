//! The link to `cargo mangle watch`, through files in a folder. The tool's `watch/desktop.rs`
//! lists the files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, process, thread};

use mangle_core::file;

use crate::platform::Request;

/// How long a game may take to end by itself, once the tool has gone.
const TIME_TO_QUIT: Duration = Duration::from_secs(10);

pub(crate) struct Link {
    folder: PathBuf,
    /// Only the program's first app gets the last build's state.
    is_first: bool,
    is_tool_gone: Arc<AtomicBool>,
    /// Locked, so that only one app at a time answers the tool.
    _claim: File,
}

impl Link {
    pub(crate) fn connect() -> Option<Self> {
        let folder = PathBuf::from(env::var_os("MANGLE_WATCH")?);
        let is_first = !folder.join("linked").exists();
        let claim = File::create(folder.join("linked")).ok().filter(|it| it.try_lock().is_ok())?;
        let (tool, is_tool_gone) = (File::open(folder.join("lock")).ok()?, Arc::default());
        let link =
            Self { folder, is_first, is_tool_gone: Arc::clone(&is_tool_gone), _claim: claim };
        thread::spawn(move || {
            // The system releases the tool's lock however the tool ends.
            if tool.lock_shared().is_ok() {
                drop(tool);
                is_tool_gone.store(true, Ordering::Relaxed);
                thread::sleep(TIME_TO_QUIT);
                process::exit(1);
            }
        });
        Some(link)
    }

    /// What the tool has to say about the last build's end.
    pub(crate) fn note(&self) -> Option<String> {
        self.read("note.txt")
    }

    pub(crate) fn errors(&self) -> Option<String> {
        self.read("errors.txt")
    }

    pub(crate) fn take_state(&mut self) -> Option<String> {
        std::mem::take(&mut self.is_first).then(|| self.read("state.ron"))?
    }

    pub(crate) fn request(&self) -> Option<Request> {
        if self.is_tool_gone.load(Ordering::Relaxed) {
            return Some(Request::Quit);
        }
        self.rename("restart", "saving").ok().map(|()| Request::Restart)
    }

    /// Stores the state, and ends the program with no shutdown, since the game goes on.
    pub(crate) fn leave(&self, state: &str) -> io::Result<()> {
        let written = file::replace(self.folder.join("state.ron"), state.as_bytes());
        if let Err(cause) = written.and_then(|()| self.rename("saving", "saved")) {
            _ = fs::remove_file(self.folder.join("saving"));
            let folder = self.folder.display();
            return Err(io::Error::other(format!("can't write the state in {folder}: {cause}")));
        }
        _ = io::stdout().flush();
        process::exit(0)
    }

    /// Stores a state that didn't load. Returns a sentence that says where.
    pub(crate) fn keep(&self, state: &str) -> io::Result<String> {
        let mut names = (1u32..).map(|number| self.folder.join(format!("kept-{number}.ron")));
        let path = names.find(|path| !path.exists()).expect("the numbers have no end");
        file::replace(&path, state.as_bytes())?;
        Ok(format!("The save is kept. To try it again, give watch `--resume {}`.", path.display()))
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.folder.join(name)).ok().filter(|text| !text.is_empty())
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(self.folder.join(from), self.folder.join(to))
    }
}
