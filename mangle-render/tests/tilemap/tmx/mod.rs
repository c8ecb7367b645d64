//! Maps from Tiled's files.

mod drawn;
mod edits;
mod flaws;
mod json;
mod mutation;
mod objects;
mod refused;
#[cfg(feature = "hot-reload")]
mod reload;
mod slanted;

use std::fs;
use std::io::Write;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::write::{GzEncoder, ZlibEncoder};
use mangle_render::assets::Source;
use tempfile::TempDir;

use crate::level::*;

const MAP: Asset<Map> = Asset::new("maps/my map.tmx");

/// The attributes and the image of a tileset of `colors.png`, which lies beside the folder `maps`.
const SHEET: &str = r#"name="colors" tilewidth="8" tileheight="8" tilecount="4" columns="2">
<image source="../colors.png" width="16" height="16"/>"#;

/// A map of two by two cells. Its tileset is on lines 2 and 3, and the body starts on line 4.
fn tmx(attributes: &str, body: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8" {attributes}>
<tileset firstgid="1" {SHEET}</tileset>
{body}
</map>"#
    )
}

fn layer(attributes: &str, csv: &str) -> String {
    format!(r#"<layer width="2" height="2" {attributes}><data encoding="csv">{csv}</data></layer>"#)
}

fn packed(compression: &str, cells: &[u32]) -> String {
    let (bytes, mut packed) = (bytemuck::cast_slice(cells), Vec::new());
    let written = match compression {
        "zlib" => ZlibEncoder::new(&mut packed, Default::default()).write_all(bytes),
        "gzip" => GzEncoder::new(&mut packed, Default::default()).write_all(bytes),
        "zstd" => {
            ruzstd::encoding::compress(
                bytes,
                &mut packed,
                ruzstd::encoding::CompressionLevel::Fastest,
            );
            Ok(())
        }
        _ => packed.write_all(bytes),
    };
    written.map(|()| BASE64_STANDARD.encode(packed)).unwrap()
}

fn packed_layer(compression: &str, text: &str) -> String {
    let data = format!(r#"<data encoding="base64" compression="{compression}">{text}</data>"#);
    format!(r#"<layer width="2" height="2">{data}</layer>"#)
}

/// A temporary folder with `colors.png` and a map.
struct Folder(TempDir);

impl Folder {
    fn new(map: impl AsRef<[u8]>) -> Self {
        // Hundreds of maps fail on purpose. With a logger in place, no app turns the log on again.
        let _ = env_logger::try_init();
        log::set_max_level(log::LevelFilter::Off);
        let folder = Self(TempDir::new().unwrap()).with(MAP.path(), map);
        colors().save(folder.0.path().join("colors.png")).unwrap();
        folder
    }

    fn with(self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.save(path, bytes);
        self
    }

    fn with_image(self, path: &str, image: &Image) -> Self {
        image.save(self.0.path().join(path)).unwrap();
        self
    }

    /// Saves by renaming, as many editors do.
    fn save(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path.with_extension("new"), bytes).unwrap();
        fs::rename(path.with_extension("new"), path).unwrap();
    }

    fn game(&self, hot_reload: bool) -> (Registry<Game>, Handle<Level>) {
        let mut registry = Registry::<Game>::default();
        assets(&registry).set_hot_reload(hot_reload);
        assets(&registry).set_source(Source::folder(self.0.path()));
        let level = Level { transform: Transform2d::IDENTITY, tilemap: Tilemap::from_asset(MAP) };
        let level = registry.add(level);
        (registry, level)
    }

    /// On the worker thread, whose stack is the one that nesting must fit.
    fn load(&self) -> Result<Arc<Map>, String> {
        let assets = assets(&self.game(false).0);
        assets.load(&MAP);
        while assets.is_loading() {
            assets.update();
            std::thread::yield_now();
        }
        assets.peek(&MAP).ok_or_else(|| assets.error(&MAP).unwrap().to_string())
    }

    #[track_caller]
    fn picture(&self) -> Image {
        self.load().unwrap();
        frame(&mut start(&mut self.game(false).0))
    }
}
