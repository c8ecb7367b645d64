//! The order in which an animation shows its cells.

use super::LoopMode;
use crate::base::aseprite::Tag;

/// One cycle of an animation, as a number of steps that each show a cell.
#[derive(Clone, Copy)]
pub(super) struct Cycle {
    first: u32,
    /// The number of different cells, less one.
    span: u64,
    is_reversed: bool,
    is_ping_pong: bool,
    pub(super) steps: u64,
}

impl Cycle {
    #[inline]
    pub(super) fn of_cells(cells: &std::ops::Range<u32>, mode: LoopMode) -> Self {
        let (count, is_ping_pong) = (cells.len() as u64, mode == LoopMode::PingPong);
        let span = count.saturating_sub(1);
        let steps = if is_ping_pong && span > 0 { 2 * span } else { count };
        Self { first: cells.start, span, is_reversed: false, is_ping_pong, steps }
    }

    pub(super) fn of_tag(tag: &Tag, mode: LoopMode) -> Self {
        let (first, is_reversed, span) =
            (tag.first, tag.is_reversed, u64::from(tag.last - tag.first));
        let is_ping_pong = span > 0 && (tag.is_ping_pong || mode == LoopMode::PingPong);
        let steps = match (mode, is_ping_pong, u64::from(tag.repeat)) {
            (LoopMode::Once, true, 0) => 2 * span + 1,
            (LoopMode::Once, true, passes) => passes * span + 1,
            (LoopMode::Once, false, passes) => passes.max(1) * (span + 1),
            (_, true, _) => 2 * span,
            (_, false, _) => span + 1,
        };
        Self { first, span, is_reversed, is_ping_pong, steps }
    }

    /// The number of steps after which the cells repeat.
    #[inline]
    pub(super) fn period(&self) -> u64 {
        if self.is_ping_pong { (2 * self.span).max(1) } else { self.span + 1 }
    }

    /// The cell of a step. Steps past the end show the last step's cell.
    #[inline]
    pub(super) fn cell(&self, step: u64) -> u32 {
        let step = step.min(self.steps.saturating_sub(1));
        let step = if step < self.period() { step } else { step % self.period() };
        let offset = if step > self.span { 2 * self.span - step } else { step };
        self.first + if self.is_reversed { self.span - offset } else { offset } as u32
    }
}
