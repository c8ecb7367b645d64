//! Keeps the layouts of recent frames, and reuses the memory of older ones.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Layout;

/// A layout is evicted when this many frames haven't used it.
const MAX_AGE: u64 = 4;
/// In bytes of text. Once the cache holds this much, further texts are laid out at each use.
const MAX_WEIGHT: usize = 1 << 20;
/// In bytes of text: the most that evicted entries may hold while they wait to be reused.
const MAX_SPARE_WEIGHT: usize = 1 << 16;

#[derive(Default)]
struct Entry {
    key: Vec<u8>,
    layout: Layout,
    /// The length of text that the buffers have room for: a power of two.
    weight: usize,
    last_used: u64,
}

#[derive(Default)]
pub(super) struct LayoutCache {
    /// By the hash of the key.
    entries: FxHashMap<u64, Entry>,
    weight: usize,
    /// Evicted entries, by the logarithm of their weight.
    spare: [Vec<Entry>; MAX_SPARE_WEIGHT.ilog2() as usize + 1],
    spare_weight: usize,
    /// The last layout that there was no room for.
    overflow: Entry,
    frame: u64,
}

impl LayoutCache {
    /// `length` is the text's length in bytes.
    pub(super) fn get_or_make(
        &mut self,
        key: &[u8],
        length: usize,
        make: impl FnOnce(&mut Layout),
    ) -> &Layout {
        let hash = FxBuildHasher.hash_one(key);
        if self.weight < MAX_WEIGHT && !self.entries.contains_key(&hash) {
            let entry = self.blank_entry(length.max(key.len() / 8), key.len() - length);
            self.weight += entry.weight;
            // A table that is half empty clears its tombstones in place, and doesn't grow.
            self.entries.reserve(if self.entries.is_empty() { 64 } else { 1 });
            self.entries.insert(hash, entry);
        }
        let entry = self.entries.get_mut(&hash).unwrap_or(&mut self.overflow);
        if entry.key != key {
            // The key is written last, so that a panic leaves no half-made layout to be found.
            entry.key.clear();
            make(&mut entry.layout);
            entry.key.extend_from_slice(key);
        }
        entry.last_used = self.frame;
        &entry.layout
    }

    fn blank_entry(&mut self, length: usize, header: usize) -> Entry {
        let weight = length.max(16).next_power_of_two();
        if let Some(entry) = self.spare.get_mut(weight.ilog2() as usize).and_then(Vec::pop) {
            self.spare_weight -= weight;
            return entry;
        }
        let mut entry = Entry { weight, ..Entry::default() };
        if weight <= MAX_SPARE_WEIGHT {
            entry.key.reserve(header + weight);
            entry.layout.glyphs.reserve(weight);
            entry.layout.graphemes.reserve(weight);
        }
        entry
    }

    pub(super) fn begin_frame(&mut self) {
        self.frame += 1;
        let is_old = |entry: &Entry| entry.last_used + MAX_AGE < self.frame;
        for (_, entry) in self.entries.extract_if(|_, entry| is_old(entry)) {
            self.weight -= entry.weight;
            if self.spare_weight + entry.weight <= MAX_SPARE_WEIGHT {
                self.spare_weight += entry.weight;
                self.spare[entry.weight.ilog2() as usize].push(entry);
            }
        }
        if is_old(&self.overflow) {
            self.overflow = Entry::default();
        }
    }
}
