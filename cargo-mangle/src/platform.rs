//! The platforms, their targets, and the tools that a build for each needs.

use std::env::consts::{ARCH, OS};
use std::fmt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use crate::project::Project;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Platform {
    Web,
    Linux,
    Windows,
    Macos,
}

impl Platform {
    /// Also the value of `std::env::consts::OS` on that platform.
    fn name(self) -> &'static str {
        ["web", "linux", "windows", "macos"][self as usize]
    }

    /// The target to build for: `wanted`, or else the best that this machine can build.
    pub(crate) fn target(self, wanted: Option<&str>) -> Result<String> {
        if let Some(target) = wanted {
            let mark = ["wasm32-unknown-unknown", "-linux-", "-windows-", "-darwin"][self as usize];
            ensure!(target.contains(mark), "`{target}` is not a target for {self}");
            return Ok(target.to_owned());
        }
        Ok(match self {
            Self::Web => "wasm32-unknown-unknown".to_owned(),
            _ if self.name() == OS => rustc(&["--print", "host-tuple"])?,
            Self::Windows => "x86_64-pc-windows-gnu".to_owned(),
            Self::Linux => bail!(
                "a build for Linux needs Linux's libraries, and this is {OS}; run `cargo mangle dist \
                 linux` on Linux, or in WSL or a container"
            ),
            Self::Macos => bail!(
                "a build for macOS needs Apple's SDK and `codesign`, and this is {OS} on {ARCH}; on a \
                 Mac, run `xcode-select --install` and then `cargo mangle dist macos`"
            ),
        })
    }

    /// Fails with a list of all that is missing, each with the command that gets it.
    pub(crate) fn check_tools(self, project: &Project, target: &str) -> Result<()> {
        let mut missing = Vec::new();
        if !Path::new(&rustc(&["--print", "target-libdir", "--target", target])?).is_dir() {
            missing.push(format!("Rust's target {target}: rustup target add {target}"));
        }
        let cross_compiler = target.strip_suffix("-pc-windows-gnu").filter(|_| OS != "windows");
        if let Some(compiler) = cross_compiler.map(|arch| format!("{arch}-w64-mingw32-gcc"))
            && !succeeds(&compiler, &["--version"])
        {
            missing.push(format!("{compiler}: {}", install("mingw-w64")));
        }
        if self == Self::Web
            && !succeeds("clang", &["--version"])
            && project.depends_on("ufbx", target)?
        {
            let package = if OS == "linux" { "clang llvm" } else { "llvm" };
            missing.push(format!("clang, for the features `fbx` and `obj`: {}", install(package)));
        }
        if self != Self::Web && project.depends_on("glfw-sys", target)? {
            if !succeeds("cmake", &["--version"]) {
                missing.push(format!("cmake: {}", install("cmake")));
            }
            let headers = ["x11", "xrandr", "xinerama", "xcursor", "xi", "libudev"];
            if self == Self::Linux && !succeeds("pkg-config", &headers) {
                let packages = "pkg-config libx11-dev libxrandr-dev libxinerama-dev libxcursor-dev \
                                libxi-dev libudev-dev";
                missing.push(format!("the X11 and udev headers: {}", install(packages)));
            }
        }
        ensure!(missing.is_empty(), "a build for {self} needs more:\n  {}", missing.join("\n  "));
        Ok(())
    }
}

impl FromStr for Platform {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        let all = [Self::Web, Self::Linux, Self::Windows, Self::Macos];
        let found = all.into_iter().find(|platform| platform.name().eq_ignore_ascii_case(name));
        found.with_context(|| format!("`{name}` is none of web, linux, windows and macos"))
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

fn install(packages: &str) -> String {
    match OS {
        "macos" => format!("brew install {packages}"),
        "windows" => format!("winget install {packages}"),
        _ => format!("sudo apt-get install {packages} (on Debian and Ubuntu)"),
    }
}

fn succeeds(program: &str, arguments: &[&str]) -> bool {
    Command::new(program).args(arguments).output().is_ok_and(|output| output.status.success())
}

fn rustc(arguments: &[&str]) -> Result<String> {
    let mut command = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    let output = command.args(arguments).stderr(Stdio::inherit()).output();
    let output = output.context("can't run rustc; get Rust from https://rustup.rs")?;
    ensure!(output.status.success(), "`rustc {}` failed", arguments.join(" "));
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
