//! A ruler to scrub the selected row's animation on. That only shows it, and edits nothing.

use egui::{Align2, Color32, FontId, Sense, Ui};
use mangle_core::prelude::AnyHandle;
use mangle_render::Animation;

use super::{offer, selected};
use crate::Editor;

#[derive(Default)]
pub(crate) struct Timeline {
    is_running: bool,
}

/// One round of an animation, in seconds.
struct Track {
    length: f32,
    time: f32,
    /// The labels along it.
    ticks: Vec<(f32, String)>,
    marks: Vec<(f32, String)>,
}

/// The time at which each cell starts to show, and the cell.
fn steps(animation: &Animation) -> Vec<(f32, u32)> {
    const MOST: u32 = 1000;
    let (mut probe, length) = (animation.clone(), animation.duration());
    // The frames of a named clip differ in length, so they are found by sampling.
    let rate = if animation.clip().is_some() { MOST as f32 / length } else { animation.rate };
    let times = (0..MOST.min((length * rate).round() as u32)).map(|step| step as f32 / rate);
    let mut steps = Vec::from_iter(times.map(|time| {
        probe.seek(time);
        (time, probe.cell())
    }));
    steps.dedup_by_key(|(_, cell)| *cell);
    steps
}

impl Timeline {
    pub(crate) fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        if let Some((row, animation)) = selected(editor, Animation::clone) {
            return self.sprite(ui, editor, row, &animation);
        }
        #[cfg(feature = "3d")]
        if let Some((row, animator)) = selected(editor, mangle_render::Animator::clone) {
            return self.model(ui, editor, row, &animator);
        }
        self.is_running = false;
        offer::<Animation>(ui, editor, "an Animation");
        #[cfg(feature = "3d")]
        offer::<mangle_render::Animator>(ui, editor, "an Animator");
    }

    fn sprite(&mut self, ui: &mut Ui, editor: &mut Editor, row: AnyHandle, animation: &Animation) {
        let (length, cell, cells) = (animation.duration(), animation.cell(), steps(animation));
        let label = |&(time, cell): &(f32, u32)| (time, cell.to_string());
        let marks = cells
            .iter()
            .filter(|it| animation.marks.contains(&it.1))
            .map(|it| (it.0, String::new()))
            .collect();
        let track = Track {
            length,
            time: animation.time(),
            ticks: cells.iter().map(label).collect(),
            marks,
        };
        let mut is_marked = animation.marks.contains(&cell);
        let mut clip = animation.clip();
        let time = self.track(ui, &track, |ui| {
            if let Some(name) = &mut clip {
                let label =
                    |name: &str| if name.is_empty() { "all frames" } else { name }.to_owned();
                egui::ComboBox::from_id_salt("clip").selected_text(label(name)).show_ui(ui, |ui| {
                    for it in [""].into_iter().chain(animation.clips()) {
                        ui.selectable_value(name, it, label(it));
                    }
                });
            }
            ui.checkbox(&mut is_marked, format!("Mark cell {cell}"));
        });
        if let Some(clip) = clip.filter(|_| clip != animation.clip()) {
            editor.change(row, |it: &mut Animation| it.play(clip, it.mode));
        }
        if is_marked != animation.marks.contains(&cell) {
            editor.change(row, |it: &mut Animation| match is_marked {
                true => it.marks.push(cell),
                false => it.marks.retain(|&mark| mark != cell),
            });
        }
        time.into_iter().for_each(|time| editor.preview(row, |it: &mut Animation| it.seek(time)));
    }

    #[cfg(feature = "3d")]
    fn model(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        row: AnyHandle,
        animator: &mangle_render::Animator,
    ) {
        use mangle_render::{Animator, ClipMark, Model};
        let file = selected(editor, |model: &Model| model.file.clone()).map(|(_, file)| file);
        let files: Vec<_> = file
            .iter()
            .chain(&animator.libraries)
            .filter_map(|it| editor.assets().get(it))
            .collect();
        let clips = || files.iter().flat_map(|file| file.clips());
        let own_name = animator.clip().rsplit('#').next().unwrap_or_default();
        let length =
            clips().find(|clip| clip.name() == own_name).map_or(0.0, |clip| clip.duration());
        let step = 10_f32.powf((length / 2.0).log10().floor());
        let ticks = (0..=(length / step) as u32)
            .map(|tick| tick as f32 * step)
            .map(|it| (it, format!("{it:.2}")));
        let marks = animator.marks.iter().filter(|mark| *mark.clip == *animator.clip());
        let marks = marks.map(|mark| (mark.time, mark.name.to_string())).collect();
        let track = Track { length, time: animator.time(), ticks: ticks.collect(), marks };
        let (mut clip, mut adds_mark) = (animator.clip(), false);
        let time = self.track(ui, &track, |ui| {
            egui::ComboBox::from_id_salt("clip")
                .selected_text(if clip.is_empty() { "no clip" } else { clip })
                .show_ui(ui, |ui| {
                    clips().for_each(|it| _ = ui.selectable_value(&mut clip, it.name(), it.name()));
                });
            adds_mark = ui.button("Add a mark here").clicked();
        });
        if clip != animator.clip() || adds_mark {
            editor.change(row, |it: &mut Animator| {
                it.marks
                    .extend(adds_mark.then(|| {
                        ClipMark::new(clip, (track.time * 100.0).round() / 100.0, "mark")
                    }));
                it.play(clip, it.mode);
            });
        }
        time.into_iter().for_each(|time| editor.preview(row, |it: &mut Animator| it.seek(time)));
    }

    /// Gives the time to show, if that has changed.
    fn track(&mut self, ui: &mut Ui, track: &Track, controls: impl FnOnce(&mut Ui)) -> Option<f32> {
        ui.horizontal(|ui| {
            ui.toggle_value(&mut self.is_running, "Preview");
            controls(ui);
            ui.weak(format!("{:.2} of {:.2} s", track.time, track.length));
        });
        let (whole, response) =
            ui.allocate_exact_size(egui::vec2(ui.available_width(), 56.0), Sense::DRAG);
        let (painter, visuals, rect) =
            (ui.painter_at(whole), ui.visuals(), whole.shrink2(egui::vec2(8.0, 0.0)));
        painter.rect_filled(whole, 3.0, visuals.extreme_bg_color);
        if !(track.length > 0.0 && track.length.is_finite()) {
            return None;
        }
        let (across, font) = (
            |time: f32| rect.left() + rect.width() * time / track.length,
            FontId::proportional(11.0),
        );
        let every =
            (track.ticks.len() as f32 * 40.0 / rect.width().max(1.0)).ceil().max(1.0) as usize;
        for (time, label) in track.ticks.iter().step_by(every) {
            painter.vline(across(*time), rect.y_range(), visuals.widgets.noninteractive.bg_stroke);
            painter.text(
                egui::pos2(across(*time) + 3.0, rect.top() + 3.0),
                Align2::LEFT_TOP,
                label,
                font.clone(),
                visuals.weak_text_color(),
            );
        }
        for (time, name) in &track.marks {
            let at = egui::pos2(across(*time) - 4.0, rect.bottom() - 6.0);
            painter.text(
                at,
                Align2::LEFT_BOTTOM,
                format!("◆ {name}"),
                font.clone(),
                visuals.warn_fg_color,
            );
        }
        painter.vline(across(track.time.min(track.length)), rect.y_range(), (2.0, Color32::WHITE));
        // The very end is the beginning of the next round.
        let scrubbed = response
            .interact_pointer_pos()
            .map(|at| ((at.x - rect.left()) / rect.width()).clamp(0.0, 0.999) * track.length);
        scrubbed.or(self
            .is_running
            .then(|| (track.time + ui.input(|it| it.unstable_dt)) % track.length))
    }
}
