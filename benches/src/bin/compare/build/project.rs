//! Runs Cargo, and measures what that costs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use wait4::Wait4;

use super::game::Engine;
use crate::Result;

const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// The cost of a command and all its children.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    /// CPU time.
    pub(super) seconds: f64,
    /// The peak memory of the largest process.
    pub(super) megabytes: f64,
}

pub(super) struct Project {
    source: PathBuf,
    target: PathBuf,
}

impl Project {
    /// Mangle's own workspace, with nothing built.
    pub(super) fn of_workspace(target: &Path) -> Result<Self> {
        Self { source: WORKSPACE.into(), target: std::path::absolute(target)? }.cleaned()
    }

    /// A crate outside the workspace, with Cargo's default profiles and its dependencies built.
    pub(super) fn of_game(folder: &Path, engine: Engine) -> Result<Self> {
        let ours = |name| {
            let path = format!("{WORKSPACE}/{name}");
            format!("{name} = {{ path = {path:?}, features = [\"scene\"] }}\n")
        };
        let dependencies = match engine {
            Engine::Mangle => ours("mangle-core") + &ours("mangle-transform"),
            Engine::Bevy => "bevy_ecs = \"0.20\"\n".to_owned(),
        };
        let manifest = format!(
            "[workspace]\n[package]\nname = \"game\"\nedition = \"2024\"\n[dependencies]\n\
             {dependencies}serde = {{ version = \"1\", features = [\"derive\"] }}\n"
        );
        fs::create_dir_all(folder.join("src"))?;
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::copy(format!("{WORKSPACE}/Cargo.lock"), folder.join("Cargo.lock"))?;
        let this =
            Self { source: folder.into(), target: std::path::absolute(folder.join("target"))? };
        this.rebuild("fn main() {}")?;
        Ok(this)
    }

    fn cleaned(self) -> Result<Self> {
        self.cargo("fetch")?;
        self.cargo("clean")?;
        Ok(self)
    }

    /// Builds the program with nothing left of an earlier build but its dependencies.
    pub(super) fn build_afresh(&self, source: &str) -> Result<Cost> {
        self.cargo("clean --package=game")?;
        self.rebuild(source)
    }

    pub(super) fn rebuild(&self, source: &str) -> Result<Cost> {
        fs::write(self.source.join("src/main.rs"), source)?;
        self.cargo("build")
    }

    pub(super) fn cargo(&self, arguments: &str) -> Result<Cost> {
        eprintln!("cargo {arguments}, into {}", self.target.display());
        let mut cargo = Command::new("cargo");
        cargo.args(arguments.split(' ')).arg("--quiet").current_dir(&self.source);
        // The variables that tune a test run would change what is measured.
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("CARGO_PROFILE_")) {
            cargo.env_remove(name);
        }
        cargo.env_remove("CARGO_INCREMENTAL").env("CARGO_TARGET_DIR", &self.target);
        let ended = cargo.spawn()?.wait4()?;
        if !ended.status.success() {
            return Err(format!("`cargo {arguments}` failed in {}", self.source.display()).into());
        }
        let seconds = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
        Ok(Cost { seconds, megabytes: ended.rusage.maxrss as f64 / 1e6 })
    }
}
