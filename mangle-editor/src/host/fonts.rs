//! The panels' fonts: DejaVu, and then the game's loaded fonts for the characters that it lacks.

use std::sync::{Arc, Weak};

use egui::{FontData, FontDefinitions, FontFamily};
use mangle_render::{Asset, Assets, Font};

#[derive(Default)]
pub(super) struct GameFonts {
    assets_revision: Option<u64>,
    installed: Vec<Weak<Font>>,
}

impl GameFonts {
    /// Gives egui the game's fonts, if any has been loaded, reloaded or unloaded.
    pub(super) fn follow(&mut self, assets: &Assets, context: &egui::Context) {
        let revision = assets.revision();
        if self.assets_revision.replace(revision) == Some(revision) {
            return;
        }
        let known = assets.known().into_iter();
        let fonts: Vec<_> =
            known.filter_map(|it| assets.peek(&Asset::<Font>::from(it.path))).collect();
        if !fonts.iter().map(Arc::as_ptr).eq(self.installed.iter().map(Weak::as_ptr)) {
            context.set_fonts(definitions(&fonts));
            self.installed = fonts.iter().map(Arc::downgrade).collect();
        }
    }
}

pub(super) fn definitions(fallbacks: &[Arc<Font>]) -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    let faces = [
        (FontFamily::Proportional, dejavu::sans::regular()),
        (FontFamily::Monospace, dejavu::sans_mono::regular()),
    ];
    for (family, bytes) in faces {
        fonts.font_data.insert(family.to_string(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family.clone(), vec![family.to_string()]);
    }
    for (number, bytes) in fallbacks.iter().filter_map(|font| font.open_type_bytes()).enumerate() {
        let name = format!("game {number}");
        fonts.families.values_mut().for_each(|names| names.push(name.clone()));
        fonts.font_data.insert(name, Arc::new(FontData::from_owned(bytes.to_vec())));
    }
    fonts
}
