//! `scripts/run` on made-up machines, whose cargo, apt-get and the like only say how they were
//! called.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::{assert_fails, output, stdout};

struct Machine(TempDir);

impl Machine {
    /// Debian with everything installed, and no display.
    fn new() -> Self {
        let machine = Self(tempfile::tempdir().unwrap());
        for tool in ["bash", "basename", "dirname", "env", "grep", "mkdir", "readlink", "sed"] {
            let real = ["/usr/bin", "/bin"].map(|folder| Path::new(folder).join(tool));
            let real = real.iter().find(|path| path.exists()).expect(tool);
            symlink(real, machine.0.path().join(tool)).unwrap();
        }
        for tool in ["cargo", "apt-get", "sudo", "cc", "cmake", "make", "pkg-config"] {
            machine.fake(tool, &format!("echo {tool} \"$@\" >&2"));
        }
        machine.fake("rustc", "echo rustc 1.200.0").fake("uname", "echo Linux");
        machine.fake("dpkg-query", "echo installed").fake("id", "echo 1000");
        machine
    }

    /// A child writes the file: one that this process wrote could still be open in another
    /// test's fork, and then could not be run.
    fn fake(&self, tool: &str, script: &str) -> &Self {
        let write = r#"printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1""#;
        stdout(Command::new("sh").args(["-c", write, "sh", tool, script]).current_dir(&self.0));
        self
    }

    fn without(&self, tool: &str) -> &Self {
        fs::remove_file(self.0.path().join(tool)).unwrap();
        self
    }

    fn run(&self, args: &str) -> Command {
        let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/run"));
        command.args(args.split_whitespace()).current_dir(&self.0).env_clear();
        command.envs(["PATH", "HOME", "CARGO_TARGET_DIR"].map(|name| (name, self.0.path())));
        command
    }
}

fn transcript(command: &mut Command) -> String {
    let output = output(command);
    let text = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{text}");
    text
}

#[test]
fn with_no_display_it_plays_headless_and_says_where_the_picture_is() {
    let machine = Machine::new();
    let picture = machine.0.path().join("arena.png").display().to_string();
    let text = transcript(&mut machine.run("--seed 3"));
    assert!(text.contains(&format!("arena -- --seed 3 --headless --screenshot {picture}\n")));
    assert!(text.ends_with(&format!("The last frame is in {picture}\n")), "{text}");

    let text = transcript(&mut machine.run("arena --screenshot=mine.png"));
    assert!(text.ends_with("arena -- --screenshot=mine.png --headless\n"), "{text}");
}

#[test]
fn with_a_display_or_a_text_example_it_adds_no_flags() {
    let machine = Machine::new();
    let text = transcript(machine.run("").env("DISPLAY", ":any"));
    assert!(
        text.ends_with("--features window,sound,built-in-files,scene --bin arena --\n"),
        "{text}"
    );
    assert!(transcript(&mut machine.run("flags")).ends_with("--bin flags --\n"));
}

#[test]
fn a_heavy_plugin_is_built_only_for_an_example_that_uses_it() {
    let machine = Machine::new();
    let text = transcript(machine.run("physics").env("DISPLAY", ":any"));
    assert!(text.ends_with("--features window,sound,physics --bin physics --\n"), "{text}");
    assert!(transcript(&mut machine.run("physics")).contains("--features physics --bin"));
    assert!(transcript(&mut machine.run("viewer")).contains("--features 3d,model-formats --bin"));
}

#[test]
fn the_editor_is_an_example_with_a_flag() {
    let machine = Machine::new();
    let text = transcript(machine.run("editor").env("DISPLAY", ":any"));
    assert!(
        text.ends_with("window,sound,built-in-files,scene,editor --bin arena -- --edit\n"),
        "{text}"
    );
    let text = transcript(machine.run("editor --3d --overlay").env("DISPLAY", ":any"));
    assert!(text.ends_with("3d,physics,editor --bin showcase -- --edit --overlay\n"), "{text}");
}

#[test]
fn for_the_web_it_adds_the_target_and_needs_no_display() {
    let machine = Machine::new();
    machine.fake("rustc", r#"[ "$1" = --version ] && echo rustc 1.200.0 || echo "$HOME/std""#);
    machine.fake("rustup", r#"echo rustup "$@" >&2 && mkdir "$HOME/std""#).without("cmake");
    let text = transcript(&mut machine.run("showcase --web --seed 3"));
    assert!(text.starts_with("rustup target add wasm32-unknown-unknown\ncargo run"), "{text}");
    assert!(text.contains("--package cargo-mangle -- run --web --release"), "{text}");
    assert!(text.ends_with("--features scene,3d,physics --bin showcase -- --seed 3\n"), "{text}");
    assert!(!transcript(&mut machine.run("--web")).contains("rustup"));
    assert_fails(&mut machine.run("flags --web"), 1, "flags only prints text");
}

#[test]
fn macos_is_asked_for_none_of_the_tools_of_linux() {
    let machine = Machine::new();
    machine.fake("uname", "echo Darwin").without("apt-get").without("pkg-config");
    assert!(
        transcript(&mut machine.run(""))
            .ends_with("window,sound,built-in-files,scene --bin arena --\n")
    );
    let mut tests = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/test"));
    tests.env_clear().envs(["PATH", "HOME"].map(|name| (name, machine.0.path())));
    assert_fails(&mut tests, 1, "Missing packages: glslang-tools\n");
    machine.fake("glslangValidator", "");
    let text = transcript(&mut tests);
    assert!(text.contains("cargo test --workspace") && !text.contains("valgrind"), "{text}");
}

#[test]
fn an_unknown_example_lists_the_known_ones() {
    assert_fails(
        &mut Machine::new().run("pong"),
        1,
        "are: arena events explorer flags hello hopper",
    );
}

#[test]
fn missing_packages_are_installed_only_with_consent_or_as_root() {
    let machine = Machine::new();
    machine.fake("dpkg-query", r#"[ "$3" = libegl1 ] || echo installed"#);
    assert_fails(
        &mut machine.run(""),
        1,
        "Missing packages: libegl1\nerror: nothing was installed",
    );

    let text = transcript(machine.run("").env("MANGLE_YES", "1"));
    assert!(text.contains("sudo env DEBIAN_FRONTEND=noninteractive apt-get install"), "{text}");

    let text = transcript(&mut machine.fake("id", "echo 0").run(""));
    assert!(text.contains("--no-install-recommends libegl1\n") && !text.contains("sudo"), "{text}");
}

#[test]
fn elsewhere_it_names_what_to_install() {
    let machine = Machine::new();
    let mut command = machine.without("apt-get").without("cmake").run("");
    assert_fails(command.env("DISPLAY", ":any"), 1, "Missing packages: cmake\nerror: install them");
}

#[test]
fn a_missing_or_old_rust_is_explained() {
    let machine = Machine::new();
    machine.fake("rustc", "echo rustc 1.63.0");
    assert_fails(&mut machine.run(""), 1, "or newer (found: rustc 1.63.0)");
    assert_fails(&mut machine.without("rustc").run(""), 1, "Get Rust from https://rustup.rs");
}
