//! Where each card goes. Lengths are in points from the screen's top left, with y downwards.

use mangle_core::prelude::*;

/// The height of a line of text.
pub(super) const LINE: f32 = 15.0;
/// Between a card's edge and its lines.
pub(super) const PADDING: Vec2 = vec2(7.0, 4.0);
const GAP: f32 = 4.0;
const WIDTH: f32 = 254.0;
const NARROWEST: f32 = 150.0;
/// Under a table's title.
const MOST_LINES: usize = 12;
const FEWEST_LINES: usize = 2;

/// The lines of the first card that are not its graph.
pub(super) const SUMMARY_LINES: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Card {
    pub(super) corner: Vec2,
    pub(super) width: f32,
    pub(super) lines: usize,
}

impl Card {
    pub(super) fn size(&self) -> Vec2 {
        vec2(self.width, self.lines as f32 * LINE + 2.0 * PADDING.y)
    }
}

/// A card is `None` if there is no room for it.
pub(super) struct Plan {
    pub(super) summary: Option<Card>,
    pub(super) tables: [Option<Card>; 3],
    /// As tall as it may become.
    pub(super) notes: Option<Card>,
}

impl Plan {
    /// The fullest that fits: tables are shortened first, and then cards are narrowed. There is
    /// always a place for notes, so that nothing jumps when one is printed.
    pub(super) fn new(screen: Vec2, tables: [usize; 3]) -> Self {
        let share = |columns: f32| ((screen.x - GAP) / columns - GAP).floor().min(WIDTH);
        let most_columns = ((screen.x - GAP) / (NARROWEST + GAP)).floor().max(1.0);
        let wide = (FEWEST_LINES + 2..=MOST_LINES).rev().map(|lines| (share(1.0), lines));
        let narrow = (FEWEST_LINES..=MOST_LINES).rev().map(|lines| (share(most_columns), lines));
        let plan = |(width, lines)| Self::with(screen, width, lines, tables);
        let fitting = wide.chain(narrow).map(plan).find(Self::is_whole);
        fitting.unwrap_or_else(|| plan((share(most_columns), FEWEST_LINES)))
    }

    fn with(screen: Vec2, width: f32, most_lines: usize, tables: [usize; 3]) -> Self {
        let mut flow = Flow { screen, width, corner: Vec2::splat(GAP) };
        let summary = flow.place(SUMMARY_LINES + (most_lines / 3).clamp(2, 4));
        let tables = tables.map(|entries| flow.place(1 + entries.min(most_lines)));
        let mut beside = Flow { corner: flow.next_column(), ..flow };
        let notes = beside.place(FEWEST_LINES).or_else(|| flow.place(FEWEST_LINES));
        let room =
            |card: Card| ((screen.y - GAP - card.corner.y - 2.0 * PADDING.y) / LINE) as usize;
        Self { summary, tables, notes: notes.map(|card| Card { lines: room(card), ..card }) }
    }

    fn is_whole(&self) -> bool {
        self.tables.iter().chain([&self.summary, &self.notes]).all(Option::is_some)
    }
}

/// Fills columns from the top down.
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

    fn place(&mut self, lines: usize) -> Option<Card> {
        let cards = [self.corner, self.next_column()].map(|corner| Card {
            corner,
            width: self.width,
            lines,
        });
        let fits = |card: &Card| (card.corner + card.size() + GAP).cmple(self.screen).all();
        let card = cards.into_iter().find(fits)?;
        self.corner = card.corner + vec2(0.0, card.size().y + GAP);
        Some(card)
    }
}
