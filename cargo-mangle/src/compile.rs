//! Runs cargo, and notes what it built.

use std::collections::BTreeSet;
use std::env;
use std::io::BufReader;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;

use crate::arguments::Run;
use crate::platform::Platform;
use crate::project::Project;

/// The profile `web`, for a workspace that defines none. It is for a small download.
const WEB_PROFILE: [(&str, &str); 6] = [
    ("inherits", "'release'"),
    ("opt-level", "'s'"),
    ("lto", "true"),
    ("codegen-units", "1"),
    ("debug", "false"),
    ("strip", "'debuginfo'"),
];
/// As much as a desktop's main thread has. The default is 1 MiB.
const WEB_STACK: &str = "-Clink-arg=-zstack-size=8388608";

/// A browser has no C library. These make ufbx do without, and `mangle-render` has what is left.
const WEB_C_FLAGS: &str = "-DUFBX_NO_LIBC -DUFBX_NO_STDIO";

pub(crate) struct Built {
    pub(crate) executable: PathBuf,
    /// The manifest of each package that is part of the executable.
    pub(crate) manifests: BTreeSet<PathBuf>,
}

pub(crate) fn build(
    project: &Project,
    platform: Platform,
    target: &str,
    release: bool,
) -> Result<Built> {
    platform.check_tools(project, target)?;
    let (mut cargo, _) = command(project, Some(platform), Some(target), release);
    cargo.arg("--message-format=json-render-diagnostics").args(rustc_flags(Some(platform)));

    let mut child = cargo.stdout(Stdio::piped()).spawn().context("can't run cargo")?;
    let messages = BufReader::new(child.stdout.take().expect("the output is piped"));
    let (mut executable, mut manifests) = (None, BTreeSet::new());
    for message in Message::parse_stream(messages) {
        let Message::CompilerArtifact(artifact) = message? else { continue };
        // Macros and build scripts are built for the host, outside the target's folder.
        if artifact.filenames.iter().any(|file| file.iter().any(|name| name == target)) {
            manifests.insert(artifact.manifest_path.into());
            executable = artifact.executable.map(Into::into).or(executable);
        }
    }
    ensure!(child.wait()?.success(), "the game didn't build");
    Ok(Built { executable: executable.context("cargo built no program")?, manifests })
}

/// The command that builds the program, and the name of its profile. With no platform, the build
/// is the one that `cargo run` makes. [`rustc_flags`] must end the arguments.
pub(crate) fn command(
    project: &Project,
    platform: Option<Platform>,
    target: Option<&str>,
    release: bool,
) -> (Command, &'static str) {
    let mut cargo = project.cargo(if platform.is_some() { "rustc" } else { "build" });
    let profile = match (platform, release) {
        (_, false) => "dev",
        (Some(Platform::Web), true) => "web",
        (_, true) => "release",
    };
    cargo.args(["--bin", &project.name, "--profile", profile]);
    cargo.args(target.map(|target| format!("--target={target}")));
    if platform == Some(Platform::Web) {
        const VARIABLE: &str = "CFLAGS_wasm32_unknown_unknown";
        cargo.env(VARIABLE, format!("{WEB_C_FLAGS} {}", env::var(VARIABLE).unwrap_or_default()));
    }
    // If the manifest is broken, cargo says how.
    if profile == "web" && !has_web_profile(project).unwrap_or(true) {
        cargo.args(default_web_profile());
    }
    (cargo, profile)
}

pub(crate) fn rustc_flags(platform: Option<Platform>) -> &'static [&'static str] {
    if platform == Some(Platform::Web) { &["--", WEB_STACK] } else { &[] }
}

/// `--config` would override cargo's variables, so it leaves out what a variable sets.
fn default_web_profile() -> impl Iterator<Item = String> {
    let variable =
        |key: &str| format!("CARGO_PROFILE_WEB_{}", key.replace('-', "_").to_uppercase());
    let unset =
        WEB_PROFILE.into_iter().filter(move |(key, _)| env::var_os(variable(key)).is_none());
    unset.map(|(key, value)| format!("--config=profile.web.{key}={value}"))
}

fn has_web_profile(project: &Project) -> Result<bool> {
    let manifest = read_manifest(&project.workspace.join("Cargo.toml"))?;
    Ok(manifest.get("profile").is_some_and(|profiles| profiles.get("web").is_some()))
}

pub(crate) fn read_manifest(path: &std::path::Path) -> Result<toml::Table> {
    let parse = || anyhow::Ok(std::fs::read_to_string(path)?.parse()?);
    parse().with_context(|| format!("can't read {}", path.display()))
}

/// Ends with the game's own status.
pub(crate) fn run_natively(project: &Project, run: &Run) -> Result<ExitCode> {
    let mut cargo = project.cargo("run");
    cargo.args(["--bin", &project.name]).args(run.release.then_some("--release"));
    let status = cargo.arg("--").args(&run.game_flags).status().context("can't run cargo")?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1).into())
}
