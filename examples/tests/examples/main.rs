//! Runs the example programs and the scripts as a user does.

#[cfg(all(target_os = "linux", feature = "window"))]
mod editor;
mod formats;
#[cfg(target_os = "linux")]
mod headless;
#[cfg(target_os = "linux")]
mod physics;
#[cfg(target_os = "linux")]
mod scripted;
#[cfg(target_os = "linux")]
mod scripts;
mod text;
#[cfg(target_os = "linux")]
mod viewer;
#[cfg(all(target_os = "linux", feature = "window"))]
mod window;
#[cfg(all(target_os = "linux", feature = "window"))]
#[path = "../../../mangle-render/tests/window/xvfb.rs"]
mod xvfb;

use std::process::{Command, Output};

#[track_caller]
fn output(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|cause| panic!("can't run {command:?}: {cause}"))
}

/// What a command that must succeed prints.
#[track_caller]
fn stdout(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = output(command);
    assert!(status.success(), "{command:?}: {status}\n{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// Checks that a command exits with `code`, having complained of `cause`.
#[cfg(target_os = "linux")]
#[track_caller]
fn assert_fails(command: &mut Command, code: i32, cause: &str) {
    let Output { status, stderr, .. } = output(command);
    let stderr = String::from_utf8_lossy(&stderr);
    assert!(stderr.contains(cause), "expected {cause:?} in: {stderr}");
    assert_eq!(status.code(), Some(code), "{stderr}");
}
