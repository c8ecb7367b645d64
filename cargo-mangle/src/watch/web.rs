//! Serves the watched game. `web/watch.js` is the page's side.
//!
//! | Request | Does |
//! | --- | --- |
//! | `GET /watch/status/N` | Gives the [`Status`], once its `number` isn't `N`. |
//! | `PUT` and `GET /watch/state/TAB` | Hold a tab's state while the page reloads. |
//! | `PUT /watch/kept` | Stores a state that didn't load. |
//!
//! A browser lets no other site make a `PUT` or read an answer, since no CORS header allows it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};
use std::{fs, io, thread};

use anyhow::Result;
use serde::Serialize;
use tiny_http::{Method, Request, Response, ResponseBox};

use super::build::Program;
use super::sources::Changes;
use super::{Folder, Host};
use crate::arguments::Run;
use crate::platform::Platform;
use crate::project::Project;
use crate::serve::{self, Files};
use crate::{progress, site};

const SCRIPT: &str = include_str!("../../web/watch.js");
/// A request for the status is answered after this long, so that a closed tab frees its thread.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// Stands in for the game until a build has succeeded.
const EMPTY_PAGE: &str = "<!doctype html><meta charset=utf-8><title>Building</title>\
    <link rel=icon href=data:,><body style=background:#000><script type=module>";

#[derive(Clone, Default, Serialize)]
struct Status {
    /// Grows with each change to the rest.
    number: u64,
    /// Names the site that is being served. It is empty until there is one.
    build: String,
    errors: String,
}

#[derive(Default)]
struct Served {
    status: Status,
    files: Arc<Files>,
    states: HashMap<String, Vec<u8>>,
    /// From `--resume`, for each tab that has no state of its own.
    first_state: Vec<u8>,
}

struct Shared {
    served: Mutex<Served>,
    status_changed: Condvar,
    folder: PathBuf,
}

pub(super) struct Web {
    shared: Arc<Shared>,
    folder: Folder,
    is_release: bool,
    program: Option<Program>,
    /// Sites are written into two folders by turns, so the one in use stays whole.
    turn: bool,
}

impl Web {
    pub(super) fn new(
        project: &Project,
        run: &Run,
        folder: Folder,
        state: Option<Vec<u8>>,
    ) -> Result<Self> {
        Platform::Web.check_tools(project, &Platform::Web.target(None)?)?;
        let page = folder.join("empty.html");
        fs::write(&page, format!("{EMPTY_PAGE}{}</script>", script("")))?;
        let files = Arc::new([("index.html".to_owned(), page)].into());
        let served = Served { files, first_state: state.unwrap_or_default(), ..Served::default() };
        let (served, status_changed) = (Mutex::new(served), Condvar::new());
        let shared = Arc::new(Shared { served, status_changed, folder: folder.path.clone() });
        let (server, answerer) = (serve::listen(project, run)?, shared.clone());
        thread::spawn(move || serve::answer_all(&server, |request| answerer.answer(request)));
        Ok(Self { shared, folder, is_release: run.release, program: None, turn: false })
    }
}

fn script(build: &str) -> String {
    // The block keeps the script's names apart from the loader's.
    format!("{{\n{}}}\n", SCRIPT.replace("{{build}}", build))
}

impl Host for Web {
    fn show_errors(&mut self, text: &str) -> Result<()> {
        self.shared.update(|served| text.clone_into(&mut served.status.errors));
        Ok(())
    }

    fn start(&mut self, project: &Project, program: &Program, changes: Changes) -> Result<()> {
        if self.program.as_ref() == Some(program) && !changes.assets {
            return Ok(());
        }
        self.program = None;
        let build = SystemTime::UNIX_EPOCH.elapsed()?.as_micros().to_string();
        let out = self.folder.join(if self.turn { "site-1" } else { "site-0" });
        let files = serve::write_site(&out, |out| {
            site::write_with(project, &program.path, out, self.is_release, &script(&build))
        })?;
        (self.program, self.turn) = (Some(program.clone()), !self.turn);
        self.shared.update(|served| (served.files, served.status.build) = (files.into(), build));
        progress("Running", program.path.display());
        Ok(())
    }

    fn is_closed(&mut self) -> Result<bool> {
        Ok(false)
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Served> {
        self.served.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn update(&self, change: impl FnOnce(&mut Served)) {
        let mut served = self.lock();
        change(&mut served);
        served.status.number += 1;
        self.status_changed.notify_all();
    }

    fn answer(&self, request: &mut Request) -> ResponseBox {
        let Some(path) = request.url().strip_prefix("/watch/").map(str::to_owned) else {
            let files = self.lock().files.clone();
            return serve::file(request, &files);
        };
        let answer = match (request.method(), path.split_once('/').unwrap_or((&path, ""))) {
            (Method::Get, ("status", seen)) => self.status_after(seen.parse().ok()),
            (Method::Get, ("state", tab)) => {
                let served = self.lock();
                Ok(served.states.get(tab).unwrap_or(&served.first_state).clone())
            }
            (Method::Put, ("state", tab)) => body(request).map(|state| {
                self.lock().states.insert(tab.to_owned(), state);
                Vec::new()
            }),
            (Method::Put, ("kept", "")) => body(request).and_then(|state| self.keep(&state)),
            _ => return Response::empty(404).boxed(),
        };
        match answer {
            Ok(bytes) => Response::from_data(bytes).boxed(),
            Err(cause) => Response::from_string(cause.to_string()).with_status_code(500).boxed(),
        }
    }

    fn status_after(&self, seen: Option<u64>) -> io::Result<Vec<u8>> {
        let is_same = |served: &mut Served| Some(served.status.number) == seen;
        let waited = self.status_changed.wait_timeout_while(self.lock(), LONGEST_WAIT, is_same);
        Ok(serde_json::to_vec(&waited.unwrap_or_else(PoisonError::into_inner).0.status)?)
    }

    fn keep(&self, state: &[u8]) -> io::Result<Vec<u8>> {
        // Two tabs may keep their states at once.
        let _turn = self.lock();
        let mut paths = (1u32..).map(|number| self.folder.join(format!("kept-{number}.ron")));
        let path = paths.find(|path| !path.exists()).expect("the numbers have no end");
        fs::write(&path, state)?;
        eprintln!(
            "warning: the state no longer fits, and the page says why. The save is kept. To try it \
             again, give watch `--resume {}`.",
            path.display()
        );
        Ok(Vec::new())
    }
}

fn body(request: &mut Request) -> io::Result<Vec<u8>> {
    let (length, mut bytes) = (request.body_length(), Vec::new());
    request.as_reader().read_to_end(&mut bytes)?;
    let is_whole = length.is_none_or(|length| length == bytes.len());
    if is_whole { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
