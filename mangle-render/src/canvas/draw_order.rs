//! Records where each quad of a layer belongs, and works out the order from back to front.

use bytemuck::{Pod, Zeroable};

use super::radix_sort::{self, Keyed};

/// A quad's depth, and the low half of its tiebreak.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SortKey {
    pub(super) depth: f32,
    pub(super) low_tiebreak: u32,
}

/// Consecutive quads whose tiebreaks have the same high half, which changes only with the type of
/// the field or the row. Storing that half once halves the size of a [`SortKey`].
#[derive(Clone, Copy)]
pub(super) struct Group {
    /// The index of the group's first quad.
    pub(super) start: usize,
    pub(super) high_tiebreak: u32,
}

/// What orders quads of equal depth, most significant first. Last comes the order of insertion.
#[derive(Clone, Copy)]
enum Criterion {
    HighTiebreak,
    LowTiebreak,
}

/// The keys of a layer's quads, in the order of insertion. Every quad is in a group.
#[derive(Clone, Copy)]
pub(super) struct Keys<'a> {
    pub(super) keys: &'a [SortKey],
    pub(super) groups: &'a [Group],
}

/// Scratch space for sorting.
#[derive(Default)]
pub(super) struct DrawOrder {
    order: Vec<Keyed>,
    spare: Vec<Keyed>,
}

impl DrawOrder {
    /// The quads' indices from back to front, or `None` if the quads are in that order already.
    pub(super) fn of(&mut self, keys: Keys<'_>) -> Option<&[Keyed]> {
        let follows = |a: SortKey, b: SortKey| {
            (a.depth < b.depth) | (a.depth == b.depth) & (a.low_tiebreak <= b.low_tiebreak)
        };
        let follows_group = |a: SortKey, b: SortKey, is_above: bool| {
            a.depth < b.depth || a.depth == b.depth && is_above
        };
        if keys.all_neighbours(follows, follows_group) {
            return None;
        }
        self.order.clear();
        let by_depth = |(index, key): (_, &SortKey)| Keyed::new(ordered_bits(key.depth), index);
        self.order.extend(keys.keys.iter().enumerate().map(by_depth));
        radix_sort::sort(&mut self.order, &mut self.spare);
        // The sort is stable, so quads that came in the order of their tiebreaks are done.
        if !keys.all_neighbours(|a, b| a.low_tiebreak <= b.low_tiebreak, |_, _, above| above) {
            keys.break_ties(&mut self.order, &mut self.spare, Criterion::HighTiebreak);
        }
        Some(&self.order)
    }
}

impl Keys<'_> {
    /// Tests each key and the next: with `within` inside a group, and otherwise with `across`, which
    /// is also told whether the second key's group is the higher.
    #[inline(always)]
    fn all_neighbours(
        self,
        within: impl Fn(SortKey, SortKey) -> bool,
        across: impl Fn(SortKey, SortKey, bool) -> bool,
    ) -> bool {
        /// A block is tested without branches, so that the loop vectorises.
        const BLOCK: usize = 256;
        let (mut end, mut next) = (self.keys.len(), None);
        self.groups.iter().rev().all(|group| {
            let keys = &self.keys[group.start..std::mem::replace(&mut end, group.start)];
            let [first, rest @ ..] = keys else { return true };
            let meets_next =
                next.replace((*first, group.high_tiebreak)).is_none_or(|(key, high)| {
                    across(keys[rest.len()], key, group.high_tiebreak < high)
                });
            let mut blocks = keys.chunks(BLOCK).zip(rest.chunks(BLOCK));
            let failures = |(a, b): (&[SortKey], &[SortKey])| -> u32 {
                a.iter().zip(b).map(|(a, b)| u32::from(!within(*a, *b))).sum()
            };
            meets_next && blocks.all(|block| failures(block) == 0)
        })
    }

    /// Sorts each run of equal keys by `criterion` and the less significant criteria.
    fn break_ties(self, order: &mut [Keyed], spare: &mut Vec<Keyed>, criterion: Criterion) {
        for ties in order.chunk_by_mut(|a, b| a.key() == b.key()).filter(|run| run.len() > 1) {
            match criterion {
                Criterion::HighTiebreak => {
                    self.key_by_group(ties);
                    radix_sort::sort(ties, spare);
                    self.break_ties(ties, spare, Criterion::LowTiebreak);
                }
                Criterion::LowTiebreak => {
                    let low = |index: usize| Keyed::new(self.keys[index].low_tiebreak, index);
                    ties.iter_mut().for_each(|tie| *tie = low(tie.index()));
                    radix_sort::sort(ties, spare);
                }
            }
        }
    }

    /// Replaces each key with the high half of its tiebreak. The indices must ascend.
    fn key_by_group(self, ties: &mut [Keyed]) {
        let (mut high, mut end) = (0, 0);
        for tie in ties {
            if tie.index() >= end {
                let next = self.groups.partition_point(|group| group.start <= tie.index());
                high = self.groups[next - 1].high_tiebreak;
                end = self.groups.get(next).map_or(usize::MAX, |group| group.start);
            }
            *tie = Keyed::new(high, tie.index());
        }
    }
}

/// Maps a depth to an integer with the same ordering. NaN and -0 count as 0.
#[inline(always)]
pub(super) fn ordered_bits(depth: f32) -> u32 {
    let bits = if depth.is_nan() { 0 } else { (depth + 0.0).to_bits() };
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}
