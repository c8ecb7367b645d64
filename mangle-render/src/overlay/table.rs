//! Named figures, of which the largest are shown.

use crate::base::color::Color;

pub(super) struct Entry {
    pub(super) name: String,
    pub(super) color: Color,
    /// What is shown.
    pub(super) value: f64,
    /// What the next value is made from.
    pub(super) total: f64,
}

pub(super) struct Table {
    pub(super) title: &'static str,
    /// How many decimals its values have.
    pub(super) decimals: usize,
    entries: Vec<Entry>,
    /// Indices of the entries, largest first.
    ranking: Vec<usize>,
}

impl Table {
    pub(super) fn new(title: &'static str, decimals: usize) -> Self {
        Self { title, decimals, entries: Vec::new(), ranking: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// The entries must be met in order, and the same ones each frame.
    pub(super) fn entry(
        &mut self,
        index: usize,
        new: impl FnOnce() -> (String, Color),
    ) -> &mut Entry {
        if index == self.entries.len() {
            let (name, color) = new();
            self.entries.push(Entry { name, color, value: 0.0, total: 0.0 });
            self.ranking.push(index);
        }
        &mut self.entries[index]
    }

    /// Shows each total's share of this many frames.
    pub(super) fn publish(&mut self, frames: u32) {
        self.entries.iter_mut().for_each(|it| it.value = it.total / f64::from(frames));
        // Entries that read the same keep their order, rather than shuffle by noise.
        let scale = 10_f64.powi(self.decimals as i32);
        let as_shown = |index: usize| (self.entries[index].value * scale).round() as u64;
        self.ranking.sort_unstable_by_key(|&index| (std::cmp::Reverse(as_shown(index)), index));
    }

    pub(super) fn restart(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.total = 0.0);
    }

    /// Largest first.
    pub(super) fn ranked(&self) -> impl Iterator<Item = &Entry> {
        self.ranking.iter().map(|&index| &self.entries[index])
    }

    /// The largest few, in the order they were met.
    pub(super) fn largest_in_order(&self, count: usize) -> impl Iterator<Item = &Entry> {
        let is_large = move |(index, _): &(usize, _)| self.ranking[..count].contains(index);
        self.entries.iter().enumerate().filter(is_large).map(|(_, entry)| entry)
    }
}
