//! The two panels that have tabs.

use egui::{Panel, ScrollArea, Ui};

use mangle_render::prelude::*;
use serde::{Deserialize, Serialize};

use super::Shell;
use crate::tools::{Language, Tool};
use crate::{Editor, systems};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Side {
    #[default]
    Inspector,
    Matches,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Drawer {
    Assets,
    Systems,
    Events,
    Tiles,
    #[cfg(feature = "3d")]
    Terrain,
    #[cfg(feature = "3d")]
    Lighting,
    Timeline,
    #[cfg(feature = "script")]
    Script,
    Shader,
}

impl Drawer {
    pub(super) const ALL: &[Self] = &[
        Self::Assets,
        Self::Systems,
        Self::Events,
        Self::Tiles,
        #[cfg(feature = "3d")]
        Self::Terrain,
        #[cfg(feature = "3d")]
        Self::Lighting,
        Self::Timeline,
        #[cfg(feature = "script")]
        Self::Script,
        Self::Shader,
    ];

    pub(super) fn for_language(language: Language) -> Self {
        match language {
            #[cfg(feature = "script")]
            Language::Rhai => Self::Script,
            Language::Glsl => Self::Shader,
        }
    }

    /// Whether the game has anything for it to work on.
    fn is_of_use(self, editor: &Editor) -> bool {
        match self {
            Self::Assets | Self::Systems | Self::Events | Self::Shader => true,
            Self::Tiles => editor.is_in_schema::<Tilemap>(),
            #[cfg(feature = "3d")]
            Self::Terrain => editor.is_in_schema::<Terrain>(),
            #[cfg(feature = "3d")]
            Self::Lighting => editor.is_in_schema::<Transform3d>(),
            #[cfg(feature = "3d")]
            Self::Timeline if editor.is_in_schema::<Animator>() => true,
            Self::Timeline => editor.is_in_schema::<Animation>(),
            #[cfg(feature = "script")]
            Self::Script => editor.registry().extra_of::<mangle_script::Scripts>().is_some(),
        }
    }

    /// What the mouse does in the viewport while it is open.
    pub(super) fn tool(self) -> Option<Tool> {
        match self {
            Self::Tiles => Some(Tool::Tiles),
            #[cfg(feature = "3d")]
            Self::Terrain => Some(Tool::Terrain),
            _ => None,
        }
    }
}

impl Shell {
    pub(super) fn side_panel(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.side, Side::Inspector, "Inspector");
            ui.selectable_value(&mut self.side, Side::Matches, "Matches");
        });
        ui.separator();
        let area = ScrollArea::vertical().id_salt(self.side as u8).auto_shrink(false);
        area.show(ui, |ui| match self.side {
            Side::Inspector => self.inspector.show(ui, editor),
            Side::Matches => {
                if let Some(system) = systems::show_matches(ui, editor) {
                    self.systems.choose(system);
                    self.drawer = Some(Drawer::Systems);
                }
            }
        });
    }

    pub(super) fn drawer_panel(&mut self, ui: &mut Ui, editor: &mut Editor) {
        self.events.follow(editor);
        if self.drawer != Some(Drawer::Systems) {
            self.systems.rest(editor);
        }
        let panel = match self.drawer {
            Some(_) => Panel::bottom("drawer").resizable(true).default_size(200.0).min_size(110.0),
            None => Panel::bottom("shut drawer"),
        };
        let open = self.drawer;
        panel.show(ui, |ui| {
            ui.add_space(2.0);
            ui.horizontal(|ui| {
                for &tab in
                    Drawer::ALL.iter().filter(|&&tab| tab.is_of_use(editor) || open == Some(tab))
                {
                    if ui.selectable_label(open == Some(tab), format!("{tab:?}")).clicked() {
                        self.drawer = Some(tab).filter(|_| open != Some(tab));
                    }
                }
            });
            if let Some(drawer) = open {
                ui.separator();
                // In a child of its own, so that nothing in it makes the panel grow.
                let rect = ui.available_rect_before_wrap();
                let mut inner =
                    ui.new_child(egui::UiBuilder::new().id_salt(drawer as u8).max_rect(rect));
                inner.shrink_clip_rect(rect.expand(2.0));
                self.drawer_contents(drawer, &mut inner, editor);
                ui.advance_cursor_after_rect(rect);
            }
        });
    }

    fn drawer_contents(&mut self, drawer: Drawer, ui: &mut Ui, editor: &mut Editor) {
        let tools = &mut self.tools;
        match drawer {
            Drawer::Assets => tools.assets.show(ui, editor, &mut tools.pictures),
            Drawer::Systems => self.systems.show(ui, editor),
            Drawer::Events => self.events.show(ui, editor),
            Drawer::Tiles => tools.tiles.show(ui, editor, &mut tools.pictures),
            #[cfg(feature = "3d")]
            Drawer::Terrain => tools.terrain.show(ui, editor),
            #[cfg(feature = "3d")]
            Drawer::Lighting => crate::tools::show_lighting(ui, editor, &mut self.inspector),
            Drawer::Timeline => tools.timeline.show(ui, editor),
            #[cfg(feature = "script")]
            Drawer::Script => tools.code.show(ui, editor, Language::Rhai),
            Drawer::Shader => tools.code.show(ui, editor, Language::Glsl),
        }
    }
}
