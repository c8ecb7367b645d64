//! A private X server, its keyboard and its screen.
#![allow(dead_code, reason = "the examples' tests use a part")]

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use tempfile::TempDir;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Windows with no frame, and Alt+F4 to close one.
const OPENBOX_CONFIG: &str = r#"<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><animateIconify>no</animateIconify></theme>
  <keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
  <applications><application class="*"><decor>no</decor></application></applications>
</openbox_config>"#;

/// A child process that ends with the test, however that ends.
pub(crate) struct Running(pub(crate) Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) struct Xvfb {
    display: String,
    server: Child,
    manager: Option<Running>,
    folder: TempDir,
}

impl Xvfb {
    pub(crate) fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb")
            .args("-displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset -fbdir".split(' '))
            .arg(folder.path())
            .stdout(Stdio::piped())
            .spawn()
            .expect("can't start Xvfb; install the xvfb package");
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb stopped before it was ready");
        Self { display: format!(":{}", number.trim()), server, manager: None, folder }
    }

    /// Without a window manager nothing can be minimised, closed or made fullscreen.
    pub(crate) fn with_manager(mut self) -> Self {
        fs::write(self.folder().join("rc.xml"), OPENBOX_CONFIG).unwrap();
        let mut command = self.command("openbox");
        command.args(["--sm-disable", "--config-file", "rc.xml", "--startup", "touch ready"]);
        // Openbox works in the home folder.
        command.current_dir(self.folder()).env("HOME", self.folder()).env_remove("XDG_CACHE_HOME");
        let manager = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        self.manager = Some(Running(manager.expect("can't start openbox; install that package")));
        wait_until("the window manager is ready", || self.folder().join("ready").exists());
        self
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display);
        command
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        self.manager = None;
        // Asked rather than killed, it removes its socket.
        let _ = Command::new("sh").arg("-c").arg(format!("kill {}", self.server.id())).status();
        let _ = self.server.wait();
    }
}

/// What a tool that must succeed prints.
#[track_caller]
pub(crate) fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|cause| panic!("can't run {command:?}: {cause}"));
    let Output { status, stdout, stderr } = output;
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8_lossy(&stdout).trim().into()
}

/// The width of the screen, and each pixel as `0xRRGGBB`, from the X window dump that the server
/// keeps in its folder.
pub(crate) fn screen(folder: &Path) -> (usize, Vec<u32>) {
    let dump = fs::read(folder.join("Xvfb_screen0")).unwrap();
    let header = |index: usize| u32::from_be_bytes(dump.as_chunks().0[index]) as usize;
    let (header_size, width, bits_per_pixel, colors) =
        (header(0), header(4), header(11), header(19));
    assert_eq!(bits_per_pixel, 32);
    let pixels = dump[header_size + 12 * colors..].as_chunks().0.iter();
    (width, pixels.map(|&pixel| u32::from_le_bytes(pixel) & 0xff_ffff).collect())
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}
