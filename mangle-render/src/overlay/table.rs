//! A table of named values, of which the overlay shows the largest.

use std::fmt::Write;

use mangle_core::inspect::Ways;

use crate::base::Color;

pub(super) struct Entry {
    /// The name, followed by any `ways` in brackets.
    pub(super) label: String,
    name_len: usize,
    pub(super) color: Color,
    /// For a system that matches rows, how it runs.
    ways: Option<Ways>,
    /// The value on display.
    pub(super) value: f64,
    /// The running sum that the next `value` is computed from.
    pub(super) total: f64,
}

impl Entry {
    pub(super) fn set_ways(&mut self, ways: Option<Ways>) {
        if std::mem::replace(&mut self.ways, ways) != ways {
            self.label.truncate(self.name_len);
            ways.inspect(|ways| _ = write!(self.label, " ({ways:#})"));
        }
    }
}

#[derive(Default)]
pub(super) struct Table {
    pub(super) title: &'static str,
    /// How many decimals the values are shown with.
    pub(super) decimals: usize,
    /// Whether entries are shown in insertion order, rather than largest first.
    keeps_order: bool,
    entries: Vec<Entry>,
    /// Indices of the entries, largest first.
    ranking: Vec<usize>,
}

impl Table {
    pub(super) fn new(title: &'static str, decimals: usize, keeps_order: bool) -> Self {
        Self { title, decimals, keeps_order, ..Self::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Returns an entry, and creates it on first use. Each frame must visit the same indices in
    /// order.
    pub(super) fn entry(
        &mut self,
        index: usize,
        new: impl FnOnce() -> (String, Color),
    ) -> &mut Entry {
        if index == self.entries.len() {
            let (label, color) = new();
            let name_len = label.len();
            self.entries.push(Entry { label, name_len, color, ways: None, value: 0.0, total: 0.0 });
            self.ranking.push(index);
        }
        &mut self.entries[index]
    }

    /// Sets each value to its total divided by `frames`, and ranks the entries.
    pub(super) fn publish(&mut self, frames: u32) {
        self.entries.iter_mut().for_each(|it| it.value = it.total / f64::from(frames));
        // Rank by the rounded value, so that noise doesn't reorder entries that look equal.
        let scale = 10_f64.powi(self.decimals as i32);
        let as_shown = |index: usize| (self.entries[index].value * scale).round() as u64;
        // Inserted one by one, since each kind of sort adds 2 kB to a game's download.
        self.ranking.clear();
        for index in 0..self.entries.len() {
            let place = self.ranking.partition_point(|&other| as_shown(other) >= as_shown(index));
            self.ranking.insert(place, index);
        }
    }

    pub(super) fn restart(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.total = 0.0);
    }

    /// Largest first.
    pub(super) fn ranked(&self) -> impl Iterator<Item = &Entry> {
        self.ranking.iter().map(|&index| &self.entries[index])
    }

    /// The `count` largest entries, in the order that they are shown in.
    pub(super) fn largest(&self, count: usize) -> impl Iterator<Item = &Entry> {
        let ranking = &self.ranking[..count];
        let in_order = (0..self.len()).filter(|index| ranking.contains(index)).zip(ranking);
        in_order.map(|(next, &ranked)| &self.entries[if self.keeps_order { next } else { ranked }])
    }
}
