//! `cargo mangle run --web`: serves a game to the browsers of this machine.

use std::collections::HashMap;
use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, anyhow};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tiny_http::{Header, Request, Response, ResponseBox, Server};

use crate::arguments::Run;
use crate::dist::files_in;
use crate::platform::Platform;
use crate::project::Project;
use crate::{compile, progress, site};

/// A browser keeps saves for each port apart, so the port stays the same while it is free.
const USUAL_PORT: u16 = 8417;

/// A site's files, by name. A request is only ever looked up here, so no path can leave the site.
pub(crate) type Files = HashMap<String, PathBuf>;

pub(crate) fn run(project: &Project, run: &Run) -> Result<()> {
    let built = compile::build(project, Platform::Web, &Platform::Web.target(None)?, run.release)?;
    let folder = project.target_folder.join("mangle-web").join(&project.name);
    let files =
        write_site(&folder, |out| site::write(project, &built.executable, out, run.release))?;
    answer_all(&listen(project, run)?, |request| file(request, &files));
    Ok(())
}

/// Empties a folder, has `write` fill it, and lists the result.
pub(crate) fn write_site(folder: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<Files> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("can't clear {}", folder.display()))?;
    }
    fs::create_dir_all(folder)?;
    write(folder)?;
    Ok(files_in(folder)?.into_iter().collect())
}

/// Listens on the loopback address, and prints the game's URL.
pub(crate) fn listen(project: &Project, run: &Run) -> Result<Server> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match run.port {
        Some(port) => bind(port).with_context(|| format!("can't listen on port {port}"))?,
        None => bind(USUAL_PORT).or_else(|_| bind(0))?,
    };
    let address = listener.local_addr()?;
    let server = Server::from_listener(listener, None).map_err(|cause| anyhow!(cause))?;
    progress("Serving", format_args!("{} until Ctrl+C, at", project.title()));
    println!("http://{address}/{}", query(run));
    Ok(server)
}

/// Answers each request on a thread of its own.
pub(crate) fn answer_all(server: &Server, answer: impl Fn(&mut Request) -> ResponseBox + Sync) {
    thread::scope(|scope| {
        for mut request in server.incoming_requests() {
            scope.spawn(|| {
                let response = match is_for_this_machine(&request) {
                    true => answer(&mut request),
                    false => Response::empty(403).boxed(),
                };
                // A browser may hang up at any time.
                _ = request.respond(response);
            });
        }
    });
}

/// Turns `--seed 7 --overlay` into `?--seed=7&--overlay`.
fn query(run: &Run) -> String {
    let kept = const { &NON_ALPHANUMERIC.remove(b'-').remove(b'=').remove(b'.').remove(b'/') };
    let mut query = String::new();
    for flag in run.game_flags.iter().map(|flag| flag.to_string_lossy()) {
        query += if query.is_empty() {
            "?"
        } else if flag.starts_with("--") {
            "&"
        } else {
            "="
        };
        query.extend(utf8_percent_encode(&flag, kept));
    }
    query
}

pub(crate) fn file(request: &Request, files: &Files) -> ResponseBox {
    let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
    let name =
        percent_decode_str(if path.is_empty() { "index.html" } else { path }).decode_utf8_lossy();
    let header = |name: &str, value: &str| Header::from_bytes(name, value).expect("both are ASCII");
    match files.get(&*name).map(File::open) {
        Some(Ok(file)) => Response::from_file(file)
            .with_header(header("Content-Type", media_type(&name)))
            .with_header(header("Cache-Control", "no-store"))
            .boxed(),
        _ => Response::empty(404).boxed(),
    }
}

/// A website could give its own name the loopback address, and then read the unreleased game.
fn is_for_this_machine(request: &Request) -> bool {
    let host = request.headers().iter().find(|header| header.field.equiv("Host"));
    let name = host.and_then(|host| host.value.as_str().split(':').next());
    matches!(name, Some("127.0.0.1" | "localhost"))
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    }
}
