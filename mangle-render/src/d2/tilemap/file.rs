//! Tells which editor made a map's file, and hands the file to that editor's reader.

use mangle_assets::{AssetKind, Loader, decode_text};
use mangle_core::BoxError;

use super::Map;
use crate::base::file_format::{Kind, explain};

/// Formats that aren't read: their extensions, a key of their JSON, and their names.
const OTHER_EDITORS: [(&[&str], Option<&str>, &str); 5] = [
    (&["ogmo", "oel", "oep"], Some("\"ogmoVersion\":"), "a file of Ogmo Editor"),
    (&["tscn", "tres"], None, "a Godot scene"),
    (&["tbin", "tide"], None, "a tIDE map"),
    (&["lua"], None, "a map that was exported as Lua"),
    (&["csv"], None, "a layer that was exported as CSV"),
];

#[derive(Debug, thiserror::Error)]
enum NotRead {
    #[error("it is {0}, which isn't read: load a map that Tiled or LDtk has saved")]
    OtherEditor(&'static str),
    #[error("it is one level of an LDtk project: load the `.ldtk` file, and name the level")]
    LdtkLevel,
    #[error("it is a Tiled project, and not a map: load a `.tmx`, `.tmj` or `.world` file")]
    TiledProject,
    #[cfg(not(all(feature = "ldtk", feature = "tiled")))]
    #[error("it is {0}: turn on the `{1}` feature of mangle-render")]
    FeatureOff(&'static str, &'static str),
}

impl AssetKind for Map {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        let text = decode_text(bytes);
        let whole = text.as_deref().unwrap_or_default();
        let extension = loader.path().rsplit_once('.').map_or("", |it| it.1).to_lowercase();
        let is_markup = whole.trim_start().starts_with(['<', '{']);
        let has_key = |key| whole.trim_start().starts_with('{') && whole.contains(key);
        for (extensions, key, name) in OTHER_EDITORS {
            if extensions.contains(&&*extension) || key.is_some_and(has_key) {
                return Err(NotRead::OtherEditor(name).into());
            }
        }
        // A map with a stray byte gets its reader's error, which has the line.
        let has_root = bytes.windows(5).take(1024).any(|it| it == b"<map ");
        let is_other = !is_markup && !has_root && !bytes.is_empty();
        if is_other && let Some(format) = explain(bytes, "", Kind::Map) {
            return Err(format.into());
        }
        match &*extension {
            "ldtkl" => Err(NotRead::LdtkLevel.into()),
            "tiled-project" => Err(NotRead::TiledProject.into()),
            // Before version 0.5, LDtk's projects were `.json` files.
            _ if extension == "ldtk" || has_key("\"layerInstances\":") => {
                #[cfg(not(feature = "ldtk"))]
                return Err(NotRead::FeatureOff("an LDtk project", "ldtk").into());
                #[cfg(feature = "ldtk")]
                super::ldtk::read(&text?, loader)
            }
            #[cfg(feature = "tiled")]
            "world" => super::tiled::read_world(&text?, loader),
            #[cfg(feature = "tiled")]
            _ => super::tiled::read_map(bytes, loader),
            #[cfg(not(feature = "tiled"))]
            _ => Err(NotRead::FeatureOff("taken for a file of Tiled", "tiled").into()),
        }
    }
}
