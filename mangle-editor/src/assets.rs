//! What the panels share about the game's files.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Weak};

use egui::{ColorImage, TextureHandle, TextureOptions, Ui};
use mangle_render::prelude::CameraTarget;
use mangle_render::{Asset, Image};

use crate::Editor;

/// The path of a file that is being dragged out of the list of assets.
pub(crate) struct DraggedAsset(pub(crate) String);

/// What a file is, by its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FileKind {
    Scene,
    Image,
    Panorama,
    Map,
    Model,
    Font,
    Sound,
    Script,
    Shader,
    Other,
}

/// Each with the types of asset that are read from it, and its extensions.
const KINDS: [(FileKind, &[&str], &[&str]); 9] = [
    (FileKind::Scene, &["Scene"], &["ron"]),
    (
        FileKind::Image,
        &["Image", "Heightmap"],
        &["png", "jpg", "jpeg", "webp", "gif", "bmp", "tga", "ktx2", "ase", "aseprite"],
    ),
    (FileKind::Panorama, &["Panorama"], &["hdr"]),
    (FileKind::Map, &["Map"], &["tmx", "tmj", "world", "ldtk"]),
    (FileKind::Model, &["Gltf", "Geometry"], &["glb", "gltf", "fbx", "obj"]),
    (FileKind::Font, &["Font"], &["ttf", "otf", "ttc", "fnt", "grid"]),
    (FileKind::Sound, &["Sound"], &["ogg", "wav", "mp3", "flac"]),
    (FileKind::Script, &["ScriptFile"], &["rhai"]),
    (FileKind::Shader, &["ShaderFile"], &["glsl"]),
];

impl FileKind {
    pub(crate) fn of(path: &str) -> Self {
        let extension = path.rsplit_once('.').map_or("", |(_, end)| end).to_lowercase();
        KINDS.iter().find(|(.., known)| known.contains(&&*extension)).map_or(Self::Other, |it| it.0)
    }

    /// Whether a file may be read as this kind. A `.json` may be a sprite sheet, or a map.
    pub(crate) fn accepts(self, path: &str) -> bool {
        let is_json = || path.to_lowercase().ends_with(".json");
        self == Self::Other
            || self == Self::of(path)
            || (self == Self::Panorama && Self::of(path) == Self::Image)
            || (matches!(self, Self::Image | Self::Map) && is_json())
    }

    /// For the name of a type such as `Asset<Image>`.
    pub(crate) fn wanted_by(type_name: &str) -> Option<Self> {
        let asset = type_name.strip_prefix("Asset<")?.strip_suffix('>')?;
        Some(
            KINDS
                .iter()
                .find(|(_, types, _)| types.contains(&asset))
                .map_or(Self::Other, |it| it.0),
        )
    }

    /// The usual one. `Other` has none.
    pub(crate) fn extension(self) -> &'static str {
        KINDS.iter().find(|(kind, ..)| *kind == self).map_or("", |(.., extensions)| extensions[0])
    }

    /// A path as it was typed, with an extension if it has none.
    pub(crate) fn complete(self, typed: &str) -> String {
        let path = typed.trim().replace('\\', "/");
        let has_one = path.rsplit('/').next().is_some_and(|name| name.contains('.'));
        if has_one || self == Self::Other { path } else { format!("{path}.{}", self.extension()) }
    }
}

/// The items of a menu of files. `Other` lists them all.
pub(crate) fn choose_file(ui: &mut Ui, editor: &mut Editor, kind: FileKind) -> Option<String> {
    let files = editor.files();
    let drawn = if kind == FileKind::Image { camera_images(editor) } else { BTreeSet::new() };
    let files = files.iter().filter(|&it| kind.accepts(it) && !drawn.contains(it));
    let fitting: Vec<_> = drawn.iter().chain(files).collect();
    if fitting.is_empty() {
        ui.weak("There is no such file among the assets.");
    }
    let mut chosen = None;
    egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        chosen = fitting.into_iter().filter(|&path| ui.button(path).clicked()).last().cloned();
    });
    chosen
}

/// The names of the images that cameras draw into.
fn camera_images(editor: &mut Editor) -> BTreeSet<String> {
    editor
        .world(|world| world.iter::<&CameraTarget>().map(|it| it.image.path().to_owned()).collect())
}

/// The game's images as egui's textures.
#[derive(Default)]
pub(crate) struct Pictures(HashMap<Asset<Image>, (Weak<Image>, TextureHandle)>);

impl Pictures {
    /// A larger one is thinned out to this, which every GPU takes.
    const LONGEST_SIDE: u32 = 2048;
    const CAPACITY: usize = 256;

    /// With the image's size. It starts to load one that isn't there.
    pub(crate) fn get(
        &mut self,
        ui: &Ui,
        editor: &Editor,
        asset: &Asset<Image>,
    ) -> Option<(egui::TextureId, egui::Vec2)> {
        let image = editor.assets().get(asset)?;
        if self.0.get(asset).is_none_or(|(known, _)| known.as_ptr() != Arc::as_ptr(&image)) {
            if self.0.len() >= Self::CAPACITY {
                self.0.clear();
            }
            let step = image.size().max_element().div_ceil(Self::LONGEST_SIDE);
            let size = (image.size() + step - 1) / step;
            let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x * step, y * step)));
            let bytes: Vec<_> = places.flat_map(|(x, y)| image.pixel(x, y)).collect();
            let pixels =
                ColorImage::from_rgba_unmultiplied([size.x as usize, size.y as usize], &bytes);
            let options = TextureOptions {
                minification: egui::TextureFilter::Linear,
                ..TextureOptions::NEAREST
            };
            let texture = ui.ctx().load_texture(asset.path(), pixels, options);
            self.0.insert(asset.clone(), (Arc::downgrade(&image), texture));
        }
        Some((self.0[asset].1.id(), crate::host::to_pos(image.size().as_vec2()).to_vec2()))
    }
}
