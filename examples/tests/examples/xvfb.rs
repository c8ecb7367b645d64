//! A private X server, its keyboard and its screen.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::stdout;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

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
        Self { display: format!(":{}", number.trim()), server, folder }
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display);
        command
    }

    #[track_caller]
    pub(crate) fn xdotool(&self, words: &str) {
        stdout(self.command("xdotool").args(words.split(' ')));
    }

    /// Reads the file in which the server keeps its screen, an X window dump.
    pub(crate) fn screen(&self) -> Screen {
        let dump = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let header = |index: usize| u32::from_be_bytes(dump.as_chunks().0[index]) as usize;
        let (header_size, width, bits_per_pixel, colors) =
            (header(0), header(4), header(11), header(19));
        assert_eq!(bits_per_pixel, 32);
        Screen { width, bgrx: dump[header_size + 12 * colors..].to_vec() }
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        // Asked rather than killed, it removes its socket.
        let _ = Command::new("sh").arg("-c").arg(format!("kill {}", self.server.id())).status();
        let _ = self.server.wait();
    }
}

#[derive(PartialEq)]
pub(crate) struct Screen {
    width: usize,
    bgrx: Vec<u8>,
}

impl Screen {
    /// The column and row of each pixel that is exactly `0xRRGGBB`.
    pub(crate) fn find(&self, rgb: u32) -> Vec<(usize, usize)> {
        let pixels = self.bgrx.as_chunks().0.iter().enumerate();
        let matches = pixels.filter(|&(_, &pixel)| u32::from_le_bytes(pixel) & 0xff_ffff == rgb);
        matches.map(|(index, _)| (index % self.width, index / self.width)).collect()
    }
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(30));
    }
}
