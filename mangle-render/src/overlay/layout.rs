//! Lays out the overlay's panels. Lengths are in points from the screen's top left, with y
//! downwards.

use mangle_core::prelude::*;

/// The height of a line of text.
pub(super) const LINE_HEIGHT: f32 = 15.0;
/// The space between a panel's edge and its text.
pub(super) const PADDING: Vec2 = vec2(7.0, 4.0);
const GAP: f32 = 4.0;
const MAX_WIDTH: f32 = 254.0;
const MIN_WIDTH: f32 = 150.0;
/// The range of a table's lines, not counting its title.
const MAX_LINES: usize = 12;
const MIN_LINES: usize = 2;

/// The summary panel's lines, not counting its graph.
pub(super) const SUMMARY_LINES: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Panel {
    pub(super) corner: Vec2,
    pub(super) width: f32,
    pub(super) lines: usize,
}

impl Panel {
    pub(super) fn size(&self) -> Vec2 {
        vec2(self.width, self.lines as f32 * LINE_HEIGHT + 2.0 * PADDING.y)
    }
}

/// A panel is `None` if there is no room for it.
pub(super) struct Layout {
    pub(super) summary: Option<Panel>,
    pub(super) tables: [Option<Panel>; 3],
    /// At its maximum height. The panel shrinks to its contents when it is drawn.
    pub(super) messages: Option<Panel>,
}

impl Layout {
    /// The largest layout that fits: tables are shortened first, and then panels are narrowed. Room
    /// for messages is always reserved, so that nothing moves when a message is printed.
    pub(super) fn new(screen: Vec2, tables: [usize; 3]) -> Self {
        let share = |columns: f32| ((screen.x - GAP) / columns - GAP).floor().min(MAX_WIDTH);
        let max_columns = ((screen.x - GAP) / (MIN_WIDTH + GAP)).floor().max(1.0);
        let wide = (MIN_LINES + 2..=MAX_LINES).rev().map(|lines| (share(1.0), lines));
        let narrow = (MIN_LINES..=MAX_LINES).rev().map(|lines| (share(max_columns), lines));
        let layout = |(width, lines)| Self::with(screen, width, lines, tables);
        let fitting = wide.chain(narrow).map(layout).find(Self::fits_all);
        fitting.unwrap_or_else(|| layout((share(max_columns), MIN_LINES)))
    }

    fn with(screen: Vec2, width: f32, max_lines: usize, tables: [usize; 3]) -> Self {
        let mut flow = Flow { screen, width, corner: Vec2::splat(GAP) };
        let summary = flow.place(SUMMARY_LINES + (max_lines / 3).clamp(2, 4));
        let tables = tables.map(|entries| flow.place(1 + entries.min(max_lines)));
        let mut beside = Flow { corner: flow.next_column(), ..flow };
        let messages = beside.place(MIN_LINES).or_else(|| flow.place(MIN_LINES));
        let room = |panel: Panel| {
            ((screen.y - GAP - panel.corner.y - 2.0 * PADDING.y) / LINE_HEIGHT) as usize
        };
        let messages = messages.map(|panel| Panel { lines: room(panel), ..panel });
        Self { summary, tables, messages }
    }

    fn fits_all(&self) -> bool {
        self.tables.iter().chain([&self.summary, &self.messages]).all(Option::is_some)
    }
}

/// Places panels in columns, from the top down.
#[derive(Clone, Copy)]
struct Flow {
    screen: Vec2,
    width: f32,
    corner: Vec2,
}

impl Flow {
    fn next_column(&self) -> Vec2 {
        vec2(self.corner.x + self.width + GAP, GAP)
    }

    fn place(&mut self, lines: usize) -> Option<Panel> {
        let panel_at = |corner| Panel { corner, width: self.width, lines };
        let fits = |panel: &Panel| (panel.corner + panel.size() + GAP).cmple(self.screen).all();
        let panel = [self.corner, self.next_column()].map(panel_at).into_iter().find(fits)?;
        self.corner = panel.corner + vec2(0.0, panel.size().y + GAP);
        Some(panel)
    }
}
