//! What each system matches, and what it costs.

mod details;
mod matches;

use egui::{Align2, Panel, ScrollArea, Sense, TextEdit, TextStyle, Ui};

pub(crate) use self::matches::show_matches;
use crate::Editor;

const LINE_HEIGHT: f32 = 17.0;
/// Counting can visit every row, and figures that change faster can't be read.
const FRAMES_BETWEEN_COUNTS: u32 = 20;

#[derive(Default)]
pub(crate) struct Systems {
    search: String,
    is_by_cost: bool,
    /// Its place among the registry's systems.
    chosen: Option<usize>,
    lines: Vec<Line>,
    frames: u32,
    is_timing: bool,
}

struct Line {
    name: String,
    when: String,
    /// There is no count for one that runs once.
    matches: Option<usize>,
    microseconds: Option<f32>,
    is_held_back: bool,
}

impl Systems {
    pub(crate) fn choose(&mut self, system: usize) {
        self.chosen = Some(system);
    }

    /// For while it isn't shown.
    pub(crate) fn rest(&mut self, editor: &mut Editor) {
        if std::mem::take(&mut self.is_timing) {
            editor.world(|world| world.set_timed(false));
            self.frames = 0;
        }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        self.measure(editor);
        if let Some(chosen) = self.chosen {
            let panel = Panel::right("system")
                .default_size(ui.available_width() * 0.45)
                .frame(egui::Frame::NONE.inner_margin(4));
            panel.show(ui, |ui| {
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| details::show(ui, editor, chosen))
            });
        }
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut self.search)
                    .hint_text("Find a system")
                    .desired_width(130.0),
            );
            ui.checkbox(&mut self.is_by_cost, "Costliest first");
            let total: f32 = self.lines.iter().filter_map(|line| line.microseconds).sum();
            ui.weak(format!("{:.2} ms", total / 1000.0));
        });
        let search = self.search.to_lowercase();
        let mut order = details::own_first(editor.registry());
        order.retain(|&at| self.lines[at].name.to_lowercase().contains(&search));
        if self.is_by_cost {
            let cost = |at: usize| self.lines[at].microseconds.unwrap_or(-1.0);
            order.sort_by(|&a, &b| cost(b).total_cmp(&cost(a)));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            LINE_HEIGHT,
            order.len(),
            |ui, range| {
                for &system in &order[range] {
                    if self.lines[system].show(ui, self.chosen == Some(system)) {
                        self.chosen = Some(system).filter(|_| self.chosen != Some(system));
                    }
                }
            },
        );
    }

    fn measure(&mut self, editor: &mut Editor) {
        editor.world(|world| world.set_timed(true));
        // Times are those of the frame before, so the first two have none.
        let is_due = !std::mem::replace(&mut self.is_timing, true)
            || self.frames % FRAMES_BETWEEN_COUNTS == 2;
        self.frames = self.frames.wrapping_add(1);
        if is_due {
            self.lines = Vec::from_iter(editor.registry().systems().map(|system| Line {
                name: system.name(),
                when: details::when(&system),
                matches: (!system.runs_once()).then(|| system.count_matches()),
                microseconds: system.time().map(|time| time.as_secs_f32() * 1e6),
                is_held_back: system.is_held_back(),
            }));
        }
    }
}

impl Line {
    /// Gives whether it was clicked.
    fn show(&self, ui: &mut Ui, is_chosen: bool) -> bool {
        let (rect, response) = ui.allocate_exact_size(
            egui::vec2(ui.available_width() - 12.0, LINE_HEIGHT),
            Sense::click(),
        );
        let visuals = ui.visuals();
        if is_chosen || response.hovered() {
            let fill = if is_chosen {
                visuals.selection.bg_fill
            } else {
                visuals.widgets.inactive.weak_bg_fill
            };
            ui.painter().rect_filled(rect, 2.0, fill);
        }
        let is_idle = self.is_held_back || self.matches == Some(0);
        let color = if is_idle { visuals.weak_text_color() } else { visuals.text_color() };
        let matches = self.matches.map_or("once".to_owned(), |count| format!("× {count}"));
        let cost = self.microseconds.map_or(String::new(), |time| format!("{time:.1} µs"));
        let cells = [
            (&self.name, 0.0..0.42),
            (&self.when, 0.44..0.68),
            (&matches, 0.68..0.82),
            (&cost, 0.82..1.0),
        ];
        for (column, (text, share)) in cells.into_iter().enumerate() {
            let [left, right] =
                [share.start, share.end].map(|share| rect.left() + rect.width() * share);
            let cell = egui::Rect::from_x_y_ranges(left..=right, rect.y_range());
            let align = if column < 2 { Align2::LEFT_CENTER } else { Align2::RIGHT_CENTER };
            let font = TextStyle::Body.resolve(ui.style());
            ui.painter_at(cell).text(align.pos_in_rect(&cell), align, text, font, color);
        }
        response.clicked()
    }
}
