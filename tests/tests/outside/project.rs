//! A cargo package in a temporary folder.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs, process};

pub(crate) struct Project {
    folder: PathBuf,
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The manifest line that depends on the core under this name.
pub(crate) fn core_as(name: &str) -> String {
    let path = workspace().join("mangle-core");
    format!("{name} = {{ package = \"mangle-core\", path = {path:?} }}\n")
}

/// A project whose only dependency is the core.
pub(crate) fn plain(name: &str) -> Project {
    Project::new(name, &core_as("mangle-core"))
}

impl Project {
    /// All projects share a target folder, so each needs a name of its own.
    pub(crate) fn new(name: &str, dependencies: &str) -> Self {
        let folder = env::temp_dir().join(format!("mangle-{name}-{}", process::id()));
        let project = Self { folder };
        project.write("Cargo.toml", &(manifest(name, dependencies) + "[workspace]\n"));
        fs::copy(workspace().join("Cargo.lock"), project.folder.join("Cargo.lock")).unwrap();
        project
    }

    /// Adds a library that depends on the core, in a subfolder of its name.
    pub(crate) fn library(self, name: &str, source: &str) -> Self {
        self.write(&format!("{name}/Cargo.toml"), &manifest(name, &core_as("mangle-core")));
        self.write(&format!("{name}/src/lib.rs"), source);
        self
    }

    /// Fails unless the program builds and exits with success.
    #[track_caller]
    pub(crate) fn run(self, source: &str) {
        let output = self.cargo_run(source);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// Fails unless the compiler gives each of these messages.
    #[track_caller]
    pub(crate) fn refuse(self, source: &str, messages: &[&str]) {
        let errors = String::from_utf8(self.cargo_run(source).stderr).unwrap();
        for message in messages {
            assert!(errors.contains(message), "no \"{message}\" in:\n{errors}");
        }
    }

    fn cargo_run(&self, source: &str) -> Output {
        self.write("src/main.rs", source);
        Command::new(env!("CARGO"))
            .args(["run", "--offline", "--quiet", "--color=never"])
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside"))
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .output()
            .expect("cargo should start")
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.folder.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

fn manifest(name: &str, dependencies: &str) -> String {
    format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n[dependencies]\n{dependencies}\n")
}

impl Drop for Project {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.folder);
    }
}
