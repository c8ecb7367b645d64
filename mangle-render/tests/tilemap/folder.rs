//! Maps in files on disk.
#![allow(dead_code, reason = "each format's tests use a part")]

use std::fs;
use std::sync::Arc;

use mangle_render::assets::Source;
use tempfile::TempDir;

use crate::level::*;

pub(crate) const MAP: Asset<Map> = Asset::new("maps/my map.tmx");

/// A temporary folder with `colors.png` and a map.
pub(crate) struct Folder(pub(crate) TempDir, pub(crate) Asset<Map>);

impl Folder {
    pub(crate) fn new(map: impl AsRef<[u8]>) -> Self {
        Self::named(MAP, map)
    }

    pub(crate) fn named(name: impl Into<Asset<Map>>, map: impl AsRef<[u8]>) -> Self {
        // Hundreds of maps fail on purpose. With a logger in place, no app turns the log on again.
        let _ = env_logger::try_init();
        log::set_max_level(log::LevelFilter::Off);
        let folder = Self(TempDir::new().unwrap(), name.into());
        folder.save(folder.1.path(), map);
        colors().save(folder.0.path().join("colors.png")).unwrap();
        folder
    }

    pub(crate) fn with(self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.save(path, bytes);
        self
    }

    pub(crate) fn with_image(self, path: &str, image: &Image) -> Self {
        image.save(self.0.path().join(path)).unwrap();
        self
    }

    /// Saves by renaming, as many editors do.
    pub(crate) fn save(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path.with_extension("new"), bytes).unwrap();
        fs::rename(path.with_extension("new"), path).unwrap();
    }

    pub(crate) fn game(&self, hot_reload: bool) -> (Registry<Game>, Handle<Level>) {
        let mut registry = Registry::<Game>::default();
        assets(&registry).set_hot_reload(hot_reload);
        assets(&registry).set_source(Source::folder(self.0.path()));
        let level =
            Level { transform: Transform2d::IDENTITY, tilemap: Tilemap::from_asset(&self.1) };
        let level = registry.add(level);
        (registry, level)
    }

    /// On the worker thread, whose stack is the one that nesting must fit.
    pub(crate) fn load(&self) -> Result<Arc<Map>, String> {
        let assets = assets(&self.game(false).0);
        assets.load(&self.1);
        while assets.is_loading() {
            assets.update();
            std::thread::yield_now();
        }
        assets.peek(&self.1).ok_or_else(|| assets.error(&self.1).unwrap().to_string())
    }

    #[track_caller]
    pub(crate) fn picture(&self) -> Image {
        self.load().unwrap();
        frame(&mut start(&mut self.game(false).0))
    }
}
