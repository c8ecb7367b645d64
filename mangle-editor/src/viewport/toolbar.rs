//! The tool, the snapping, and what is shown.

use egui::{DragValue, Key, Ui};
use mangle_render::prelude::{AmbientLight2d, Light2d};
use serde::{Deserialize, Serialize};

use super::camera::Camera;
use super::lens::Lens;
use super::motion::Pose;
use crate::{Editor, Mode};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Tool {
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Snapping {
    pub(super) distance: f32,
    pub(super) degrees: f32,
    pub(super) scale: f32,
}

/// Where there are two, the first is for the plane and the second for space.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Options {
    pub(super) tool: Tool,
    snaps: bool,
    steps: [Snapping; 2],
    pub(super) shows_grid: [bool; 2],
    pub(super) shows_markers: bool,
    pub(super) shows_colliders: bool,
    pub(super) shows_screen: bool,
    /// Whether 2D lights and darkness apply to the editor's view.
    pub(super) is_lit: bool,
    /// Whether the game's cameras have the view, with their passes, while the game doesn't run.
    pub(super) shows_game: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
            snaps: false,
            steps: [16.0, 0.5].map(|distance| Snapping { distance, degrees: 15.0, scale: 0.25 }),
            shows_grid: [true, false],
            shows_markers: true,
            shows_colliders: true,
            shows_screen: false,
            is_lit: true,
            shows_game: false,
        }
    }
}

impl Options {
    pub(super) fn steps(&self, lens: &Lens) -> Snapping {
        self.steps[usize::from(!lens.is_flat)]
    }

    /// Ctrl turns it on if it is off, and off if it is on.
    pub(super) fn snapping(&self, lens: &Lens, has_control: bool) -> Option<Snapping> {
        (self.snaps != has_control).then(|| self.steps(lens))
    }

    pub(super) fn toolbar(&mut self, ui: &mut Ui, editor: &Editor, camera: &mut Camera) {
        let is_playing = editor.mode() == Mode::Playing;
        let hears_keys = !is_playing
            && !ui.ctx().text_edit_focused()
            && ui.input(|it| it.modifiers.is_none() && !it.pointer.any_down());
        if is_playing {
            ui.disable();
        }
        ui.horizontal(|ui| {
            for (tool, key) in [(Tool::Move, Key::W), (Tool::Rotate, Key::E), (Tool::Scale, Key::R)]
            {
                ui.selectable_value(&mut self.tool, tool, format!("{tool:?}"))
                    .on_hover_text(key.name());
                if hears_keys && ui.input(|input| input.key_pressed(key)) {
                    self.tool = tool;
                }
            }
            ui.separator();
            let is_3d = usize::from(camera.is_3d);
            let steps = &mut self.steps[is_3d];
            ui.checkbox(&mut self.snaps, "Snap");
            ui.add(match self.tool {
                Tool::Move => DragValue::new(&mut steps.distance).range(0.001..=1e4).speed(0.1),
                Tool::Rotate => DragValue::new(&mut steps.degrees).range(0.1..=180.0).suffix("°"),
                Tool::Scale => DragValue::new(&mut steps.scale).range(0.001..=10.0).speed(0.01),
            });
            ui.checkbox(&mut self.shows_grid[is_3d], "Grid");
            if !camera.is_3d
                && (editor.is_in_schema::<AmbientLight2d>() || editor.is_in_schema::<Light2d>())
            {
                ui.checkbox(&mut self.is_lit, "Lit").on_hover_text("Show 2D lights and darkness");
            }
            ui.checkbox(&mut self.shows_game, "Game view")
                .on_hover_text("Look through the game's cameras, with their passes and scaling");
            if [false, true].into_iter().all(|is_3d| Pose::count(editor, is_3d).is_some()) {
                ui.separator();
                ui.selectable_value(&mut camera.is_3d, false, "2D");
                ui.selectable_value(&mut camera.is_3d, true, "3D");
            }
        });
    }

    pub(super) fn menu(&mut self, ui: &mut Ui) {
        ui.checkbox(&mut self.shows_markers, "Cameras, lights and empty objects");
        if cfg!(any(feature = "physics-2d", feature = "physics-3d")) {
            ui.checkbox(&mut self.shows_colliders, "Colliders");
        }
        ui.checkbox(&mut self.shows_screen, "The screen layer");
    }
}
