//! A kind, a folder and a way to wait, for all the tests.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, thread};

use mangle_assets::*;
use mangle_core::{BoxError, Mangle};
use tempfile::TempDir;

/// The sum of a file's words: numbers, and `+path` for the number in another file.
#[derive(Mangle, Debug)]
pub(crate) struct Sum(pub(crate) i64);

impl AssetKind for Sum {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        let mut sum = 0;
        for word in decode_text(bytes)?.split_whitespace() {
            assert!(word != "panic", "told to {word}");
            sum += match word.strip_prefix('+') {
                Some(path) => decode_text(&loader.read(path)?)?.parse::<i64>()?,
                None => word.parse()?,
            };
        }
        Ok(Self(sum))
    }
}

pub(crate) const A: Asset<Sum> = Asset::new("a.sum");

/// Tries until `done`. The limit only turns a hang into a failure.
#[track_caller]
pub(crate) fn wait_until(mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
        thread::sleep(Duration::from_millis(1));
    }
}

/// Updates until nothing is loading, and returns what happened.
#[track_caller]
pub(crate) fn settle(assets: &Assets) -> Vec<AssetEvent> {
    let mut events = Vec::new();
    wait_until(|| {
        events.extend(assets.update());
        !assets.is_loading()
    });
    events
}

/// A blocking store over `assets` in a temporary folder. Neither that nor any file exists at first.
pub(crate) struct Project {
    pub(crate) assets: Assets,
    home: TempDir,
}

impl Project {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let project = Self { assets: Assets::default(), home: TempDir::new().unwrap() };
        project.assets.set_blocking(true);
        project.assets.set_source(project.source());
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub(crate) fn source(&self) -> Source {
        Source::folder(self.home.path().join("assets"))
    }

    pub(crate) fn place(&self, path: &str) -> PathBuf {
        match path.strip_prefix("../") {
            Some(outside) => self.home.path().join(outside),
            None => self.home.path().join("assets").join(path),
        }
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        let file = self.place(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    pub(crate) fn sum(&self, path: &str) -> Option<i64> {
        self.assets.get(&Asset::<Sum>::from(path.to_owned())).map(|sum| sum.0)
    }

    #[track_caller]
    pub(crate) fn error(&self, path: &str) -> AssetError {
        assert_eq!(self.sum(path), None);
        match self.assets.state(&Asset::<Sum>::from(path.to_owned())) {
            AssetState::Failed(error) => error,
            state => panic!("`{path}` is {state:?}"),
        }
    }
}

#[track_caller]
pub(crate) fn assert_says(error: &AssetError, parts: &[&str]) {
    for part in parts {
        assert!(error.to_string().contains(part), "`{part}` is not in: {error}");
    }
}
