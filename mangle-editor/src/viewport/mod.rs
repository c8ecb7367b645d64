//! The view of the world: the editor's own camera, and what the mouse does through it.

mod camera;
mod gizmo;
mod lens;
mod markers;
mod motion;
mod outlines;
mod picking;
mod pointer;
mod toolbar;

use egui::{Response, Sense, Ui};
use mangle_core::prelude::*;
use mangle_render::{Canvas, Scaling, Window};
use serde::{Deserialize, Serialize};

use self::camera::Camera;
pub(crate) use self::lens::Lens;
#[cfg(feature = "3d")]
pub(crate) use self::lens::circle;
use self::pointer::Drag;
use self::toolbar::Options;
use crate::host::from_pos;
use crate::{Editor, Mode};

/// A tool that takes the left button in place of the gizmo.
pub(crate) trait Brush {
    /// Gives `false` if nothing that it works on is selected.
    fn apply(&mut self, ui: &Ui, editor: &mut Editor, lens: &Lens, area: &Response) -> bool;
}

#[derive(Default)]
pub(crate) struct Viewport {
    camera: Camera,
    options: Options,
    drag: Option<Drag>,
    /// The game's own, while the editor's camera has the view.
    scaling: Option<Scaling>,
    /// Framing goes by what was drawn, so it waits for that.
    frames_until_focus: Option<u8>,
    /// As of the last frame.
    selected: Option<AnyHandle>,
    /// Where the menu was opened.
    menu_point: Vec3,
}

/// The part of the viewport that outlasts a restart.
#[derive(Serialize, Deserialize)]
pub(crate) struct ViewportHandover(Camera, Options);

impl Viewport {
    pub(crate) fn hand_over(&self) -> ViewportHandover {
        ViewportHandover(self.camera.clone(), self.options.clone())
    }

    pub(crate) fn take_over(&mut self, handover: ViewportHandover, editor: &mut Editor) {
        ViewportHandover(self.camera, self.options) = handover;
        self.selected = editor.selected();
        // Opening the scene has asked to frame it, which would move the camera.
        editor.take_focus_request();
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        brush: Option<&mut dyn Brush>,
    ) -> Response {
        let toolbar = egui::Panel::top("toolbar").show_separator_line(false);
        toolbar.show(ui, |ui| self.options.toolbar(ui, editor, &mut self.camera));
        let (id, rect) = ui.allocate_space(ui.available_size().max(egui::Vec2::splat(1.0)));
        // The panels' edges are dragged from both sides.
        let inner = rect.shrink(ui.style().interaction.resize_grab_radius_side);
        let area = ui.interact(inner, id, Sense::CLICK | Sense::DRAG);
        ui.set_clip_rect(rect);
        let place = mangle_render::Rect::new(from_pos(rect.min), from_pos(rect.max));
        editor.extra_mut::<Window>().set_game_area(Some(place));
        if editor.mode() == Mode::Playing || self.options.shows_game {
            self.give_view_back(editor);
            return area;
        }
        let selected = editor.selected().filter(|_| self.selected != editor.selected());
        self.selected = editor.selected();
        selected.into_iter().for_each(|row| self.camera.follow(editor, row));
        // The frame under the panels was drawn before the camera moves.
        let lens = self.camera.lens(rect);
        editor.set_spawn_point(motion::tidy(self.camera.target(), lens.unit(self.camera.target())));
        let markers = markers::find(editor, &lens, self.options.shows_markers);
        outlines::paint(ui.painter(), editor, &lens, &self.options);
        markers::paint(ui.painter(), editor, &lens, &markers, area.hover_pos());
        if !brush.is_some_and(|brush| brush.apply(ui, editor, &lens, &area)) {
            self.point(ui, editor, &lens, &area, &markers);
        }
        self.camera.steer(ui, &area, &lens);
        self.focus(editor, rect);
        self.take_view(editor);
        area
    }

    /// The items of the View menu.
    pub(crate) fn options(&mut self, ui: &mut Ui) {
        self.options.menu(ui);
    }

    pub(crate) fn hint(&self, editor: &Editor) -> &'static str {
        match (editor.mode(), self.camera.is_3d) {
            (Mode::Playing, _) => {
                "The game has the keys, and the mouse while that is over it. Ctrl+P stops it."
            }
            _ if self.options.shows_game => {
                "These are the game's cameras. Turn off Game view to select and move objects here."
            }
            (_, false) => {
                "Right button: pan.  Wheel: zoom.  F: frame.  W, E, R: move, rotate, scale.  Ctrl: snap."
            }
            (_, true) => {
                "Right button: orbit.  Middle: pan.  Wheel: zoom.  F: frame.  W, E, R: move, rotate, scale.  Ctrl: snap."
            }
        }
    }

    pub(crate) fn close(&mut self, editor: &mut Editor) {
        self.give_view_back(editor);
        editor.extra_mut::<Window>().set_game_area(None);
    }

    fn focus(&mut self, editor: &mut Editor, rect: egui::Rect) {
        if editor.take_focus_request() {
            let is_whole = editor.selected().is_none();
            if is_whole {
                self.camera.choose_dimension(editor);
            }
            self.frames_until_focus = Some(if is_whole { 2 } else { 0 });
        }
        match &mut self.frames_until_focus {
            Some(frames @ 1..) => *frames -= u8::from(!editor.assets().is_loading()),
            Some(0) => {
                self.camera.frame(editor, rect);
                self.frames_until_focus = None;
            }
            None => {}
        }
    }

    fn take_view(&mut self, editor: &mut Editor) {
        let window = editor.extra_mut::<Window>();
        self.scaling.get_or_insert(window.scaling());
        window.set_scaling(Scaling::Follow);
        self.camera.install(editor, self.options.is_lit);
        let canvas = editor.extra_mut::<Canvas>();
        canvas.set_screen_visible(self.options.shows_screen);
        canvas.set_pickable(true);
    }

    fn give_view_back(&mut self, editor: &mut Editor) {
        self.drag = None;
        let Some(scaling) = self.scaling.take() else { return };
        editor.extra_mut::<Window>().set_scaling(scaling);
        let canvas = editor.extra_mut::<Canvas>();
        canvas.set_free_camera(None);
        #[cfg(feature = "3d")]
        canvas.set_free_camera_3d(None);
        canvas.set_screen_visible(true);
        canvas.set_pickable(false);
    }
}
