//! A *way*: which of the faster options a job uses.

/// A bit set of options. The lower options are tried first: each step's own lane loop by
/// `Step::bit`, then each fused loop by the bit of its first member, and last the threads.
pub(super) type Way = u128;

pub(super) const LANES: Way = u64::MAX as Way;
/// A fusion has two members, so none starts at a group's last bit.
pub(super) const THREADS: Way = 1 << 127;
pub(super) const FUSIONS: Way = !(LANES | THREADS);

/// The option of the fusion that has this set of members.
pub(super) fn fusion(set: u64) -> Way {
    1 << (u64::BITS + set.trailing_zeros())
}
