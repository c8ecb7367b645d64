//! What clicks, drags and drops do in the viewport.

use std::collections::HashSet;

use egui::{Key, PointerButton, Pos2, Rect, Response, StrokeKind, Ui};
use mangle_core::prelude::*;

use super::gizmo::{Gizmo, Grip};
use super::lens::Lens;
use super::markers::Marker;
use super::motion::{Pose, tidy};
use super::outlines::SELECTED;
use super::{Viewport, picking};
use crate::Editor;
use crate::assets::{DraggedAsset, FileKind};
use crate::hierarchy::{add_menu, dropped, row_menu};

pub(super) enum Drag {
    Grip { gizmo: Gizmo, grip: Grip, from: Pos2, rows: Vec<(AnyHandle, Pose)> },
    Box { from: Pos2 },
}

impl Viewport {
    pub(super) fn point(
        &mut self,
        ui: &Ui,
        editor: &mut Editor,
        lens: &Lens,
        area: &Response,
        markers: &[Marker],
    ) {
        let gizmo = self.gizmo(editor, lens);
        let (modifiers, origin, pointer) =
            ui.input(|it| (it.modifiers, it.pointer.press_origin(), it.pointer.latest_pos()));
        let hovered = gizmo.zip(area.hover_pos()).and_then(|(gizmo, at)| gizmo.grip_at(lens, at));
        if let Some(from) =
            origin.filter(|_| area.drag_started_by(PointerButton::Primary) && !modifiers.alt)
        {
            self.drag = self.begin_drag(editor, lens, from, markers, modifiers.shift);
        }
        let lit = if let Some(Drag::Grip { grip, .. }) = self.drag { Some(grip) } else { hovered };
        gizmo.into_iter().for_each(|gizmo| gizmo.paint(ui.painter(), lens, lit));
        if let Some(to) = pointer {
            self.go_on_dragging(ui, editor, lens, area, to);
            if area.clicked() {
                click(
                    editor,
                    &picking::rows_at(editor, lens, to, markers),
                    modifiers.shift || modifiers.command,
                );
            }
            self.drop_and_menu(editor, lens, area, to, markers);
        }
        if !area.dragged() {
            self.drag = None;
        }
    }

    fn gizmo(&self, editor: &mut Editor, lens: &Lens) -> Option<Gizmo> {
        let row = editor.selected().filter(|&row| !picking::is_on_screen(editor, row))?;
        Some(Gizmo::new(
            &Pose::of_each(editor, !lens.is_flat, &[row]).first()?.1,
            self.options.tool,
        ))
    }

    fn begin_drag(
        &self,
        editor: &mut Editor,
        lens: &Lens,
        from: Pos2,
        markers: &[Marker],
        adds: bool,
    ) -> Option<Drag> {
        let grip = match self.gizmo(editor, lens).and_then(|gizmo| gizmo.grip_at(lens, from)) {
            Some(grip) => grip,
            None => {
                // Ground is everywhere, so a drag on it selects what stands on it.
                let mut hits = picking::rows_at(editor, lens, from, markers);
                hits.retain(|&row| !adds && !picking::is_ground(editor, row));
                let Some(&top) = hits.first() else { return Some(Drag::Box { from }) };
                let selected = selected(editor);
                let is_selected =
                    |row| selected.contains(&row) || selected.contains(&editor.outermost(row));
                if !hits.iter().copied().any(is_selected) {
                    editor.select([editor.outermost(top)]);
                }
                Grip::freely(lens)
            }
        };
        // A child goes along with its parent.
        let selected = selected(editor);
        let mut rows = editor.selection().to_vec();
        rows.retain(|&row| {
            !editor.registry().ancestors(row).any(|above| selected.contains(&above))
        });
        Some(Drag::Grip {
            gizmo: self.gizmo(editor, lens)?,
            grip,
            from,
            rows: Pose::of_each(editor, !lens.is_flat, &rows),
        })
    }

    fn go_on_dragging(
        &mut self,
        ui: &Ui,
        editor: &mut Editor,
        lens: &Lens,
        area: &Response,
        to: Pos2,
    ) {
        let (modifiers, is_cancelled) =
            ui.input(|input| (input.modifiers, input.key_pressed(Key::Escape)));
        match &self.drag {
            Some(_) if is_cancelled => {
                editor.cancel_edit();
                self.drag = None;
            }
            Some(Drag::Grip { gizmo, grip, from, rows }) => {
                let snapping = self.options.snapping(lens, modifiers.command);
                let unit = lens
                    .unit(gizmo.middle)
                    .min(snapping.map_or(f32::MAX, |it| it.distance / 100.0));
                if let Some(motion) = gizmo.motion(lens, *grip, [*from, to], snapping) {
                    rows.iter().for_each(|(row, pose)| pose.apply(editor, *row, motion, unit));
                }
            }
            Some(Drag::Box { from }) => {
                let rect = Rect::from_two_pos(*from, to);
                ui.painter().rect(
                    rect,
                    0.0,
                    SELECTED.gamma_multiply(0.1),
                    (1.0, SELECTED),
                    StrokeKind::Inside,
                );
                if area.drag_stopped() {
                    let kept =
                        if modifiers.shift { editor.selection().to_vec() } else { Vec::new() };
                    let found = picking::rows_in(editor, lens, rect);
                    editor.select(kept.into_iter().chain(found));
                }
            }
            None => {}
        }
    }

    fn drop_and_menu(
        &mut self,
        editor: &mut Editor,
        lens: &Lens,
        area: &Response,
        at: Pos2,
        markers: &[Marker],
    ) {
        let place = |editor: &Editor| {
            let point = picking::surface_at(editor, lens, at).unwrap_or(self.camera.target());
            match self.options.snapping(lens, false) {
                Some(snapping) => (point / snapping.distance).round() * snapping.distance,
                None => tidy(point, lens.unit(point)),
            }
        };
        if let Some(file) =
            dropped::<DraggedAsset>(area, |file| FileKind::of(&file.0) == FileKind::Scene)
        {
            editor.set_spawn_point(place(editor));
            editor.attempt(|editor| editor.add_prefab(&file.0, None));
        }
        if area.secondary_clicked() {
            self.menu_point = place(editor);
            let hits = picking::rows_at(editor, lens, at, markers);
            let selected = selected(editor);
            if !hits.iter().any(|row| selected.contains(row)) {
                editor.select(hits.first().map(|&row| editor.outermost(row)));
            }
        }
        area.context_menu(|ui| {
            editor.set_spawn_point(self.menu_point);
            ui.menu_button("Add here", |ui| add_menu(ui, editor, None));
            if editor.selected().is_some() {
                row_menu(ui, editor);
            }
        });
    }
}

fn selected(editor: &Editor) -> HashSet<AnyHandle> {
    editor.selection().iter().copied().collect()
}

/// Each further click at one place goes on to the next row there: into a prefab, and then behind.
fn click(editor: &mut Editor, hits: &[AnyHandle], toggles: bool) {
    let mut seen = HashSet::new();
    let named = |row| Some(row).filter(|&row| editor.name(row).is_some());
    let mut rows: Vec<_> =
        hits.iter().flat_map(|&row| [Some(editor.outermost(row)), named(row)]).flatten().collect();
    rows.retain(|&row| seen.insert(row));
    match (rows.first(), toggles) {
        (Some(&top), true) => editor.toggle_selected(top),
        (None, true) => {}
        (_, false) => {
            let current = rows.iter().position(|&row| editor.selection() == [row]);
            editor.select(rows.iter().copied().cycle().nth(current.map_or(0, |at| at + 1)));
        }
    }
}
