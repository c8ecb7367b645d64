//! Runs one build, and gathers its errors for the game to show.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::SystemTime;
use std::{fs, thread};

use anyhow::{Context, Result};
use cargo_metadata::Message;
use cargo_metadata::diagnostic::DiagnosticLevel;

use crate::arguments::Run;
use crate::compile;
use crate::platform::Platform;
use crate::project::Project;

pub(super) struct Build {
    /// The program, or the text of the errors.
    pub(super) outcome: Result<Program, String>,
    /// The folder of each package that is neither from a registry nor from git.
    pub(super) packages: BTreeSet<PathBuf>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Program {
    pub(super) path: PathBuf,
    /// Tells two builds apart, even if another cargo made the second.
    modified: SystemTime,
    /// The folders in which build scripts have put libraries.
    pub(super) library_folders: BTreeSet<PathBuf>,
}

pub(super) fn run(project: &Project, run: &Run) -> Result<Build> {
    // These are the commands of `cargo run` and of `run --web`, so that all share one build.
    let platform = run.web.then_some(Platform::Web);
    let target = platform.map(|platform| platform.target(None)).transpose()?;
    let (mut cargo, profile) = compile::command(project, platform, target.as_deref(), run.release);
    // The engine has its side of `watch` only with debug assertions, which `dev` has by default.
    cargo.arg(format!("--config=profile.{profile}.package.mangle-render.debug-assertions=true"));
    let has_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    cargo.arg("--message-format=json-diagnostic-rendered-ansi");
    cargo.args(has_colour.then_some("--color=always")).args(compile::rustc_flags(platform));
    let cargo = cargo.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = cargo.spawn().context("can't run cargo")?;

    let reports = BufReader::new(child.stderr.take().expect("the output is piped"));
    let reports = thread::spawn(move || pass_on(reports));
    let messages = BufReader::new(child.stdout.take().expect("the output is piped"));
    let (mut executable, mut errors) = (None, String::new());
    let (mut packages, mut library_folders) = (BTreeSet::new(), BTreeSet::new());
    for message in Message::parse_stream(messages).map_while(Result::ok) {
        let (package, target) = match message {
            Message::CompilerArtifact(artifact) => {
                executable = artifact.executable.map(PathBuf::from).or(executable);
                (artifact.package_id, artifact.target)
            }
            Message::CompilerMessage(report) => {
                let text = report.message.rendered.unwrap_or_default();
                let plain = without_colour(&text);
                eprint!("{}", if has_colour { &text } else { &plain });
                if matches!(report.message.level, DiagnosticLevel::Error | DiagnosticLevel::Ice) {
                    errors += &plain;
                }
                (report.package_id, report.target)
            }
            Message::BuildScriptExecuted(script) => {
                // Each is a path, or a kind and a path such as `native=out`.
                let paths = script.linked_paths.iter().map(|path| path.as_str());
                let paths = paths.map(|it| PathBuf::from(it.split_once('=').map_or(it, |it| it.1)));
                library_folders.extend(paths.filter(|it| it.starts_with(&project.target_folder)));
                continue;
            }
            _ => continue,
        };
        if package.repr.starts_with("path+") {
            let mut folders = target.src_path.ancestors();
            packages.extend(folders.find(|it| it.join("Cargo.toml").is_file()).map(PathBuf::from));
        }
    }
    let (status, own_errors) = (child.wait()?, reports.join().unwrap_or_default());
    let outcome = match executable.filter(|_| status.success()) {
        Some(path) => {
            Ok(Program { modified: fs::metadata(&path)?.modified()?, path, library_folders })
        }
        None if !errors.is_empty() => Err(errors),
        None if !own_errors.is_empty() => Err(own_errors),
        None => Err(format!("error: cargo built no program ({status})")),
    };
    Ok(Build { outcome, packages })
}

/// Prints cargo's own reports, and returns them from the first error on.
fn pass_on(reports: impl BufRead) -> String {
    let mut errors = String::new();
    for line in reports.split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        eprintln!("{line}");
        let plain = without_colour(&line);
        if plain.starts_with("error") || !errors.is_empty() {
            errors += &(plain + "\n");
        }
    }
    errors
}

fn without_colour(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}
