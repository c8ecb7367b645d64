//! Finds a job's fastest way by timing it as the game runs.
//!
//! The engine can't see a system's body, so it can't predict which way is best. In a *trial*, one
//! option is flipped: two slices of the table are timed, one in the best way so far and one in the
//! flipped way. No row runs twice, and a slow way costs only its slice. A *round* tries each option.

use super::way::{THREADS, Way};

/// The runs between rounds. The rows' values change, and with them the cost of a branch.
const REST: u32 = 2000;

/// A table that has grown or shrunk by this factor starts a round at once.
const RESIZE: usize = 4;

/// A flipped way wins if it takes at most this share of the time. The margin keeps noise from
/// deciding, and threads must also be worth the cores that they take from other work.
const MARGIN: f32 = 0.95;
const THREADS_MARGIN: f32 = 0.8;

/// Threads aren't tried if the table takes fewer seconds than this.
const WORTH_WAKING: f32 = 60e-6;

/// The fewest seconds that a vote rests on. A browser's clock ticks only every 100 µs.
const LEAST_TIME: f32 = if cfg!(target_family = "wasm") { 0.03 } else { 0.0 };

/// The runs in a row for which a trial waits while its system is held back.
const PATIENCE: u8 = 60;

#[derive(Default)]
pub(super) struct Tuner {
    pub(super) best: Way,
    /// The options that any round has finished trying.
    pub(super) timed: Way,
    /// The options that this round has yet to try.
    untried: Way,
    /// Whether the last round left the threads untried, for lack of work.
    pub(super) has_little_work: bool,
    /// Whether the last run had nothing to try.
    is_done: bool,
    rest: u32,
    /// The table's length when the round began.
    rows: usize,
    trial: Trial,
}

/// The best of three votes. Each vote is on pairs of runs, in which the ways swap slices.
#[derive(Default)]
struct Trial {
    option: Way,
    is_swapped: bool,
    waited: u8,
    /// Each is for the best way, and then for the flipped way.
    times: [f32; 2],
    votes: [u8; 2],
}

impl Tuner {
    /// Whether this run is between rounds. If not, call [`next`](Self::next).
    #[inline(always)]
    pub(super) fn rests(&mut self, rows: usize) -> bool {
        let rests = self.is_done && !self.is_due(rows);
        self.rest -= u32::from(rests);
        rests
    }

    #[inline(always)]
    fn is_due(&self, rows: usize) -> bool {
        self.rest == 0 || rows / RESIZE >= self.rows || self.rows / RESIZE >= rows
    }

    /// The option to try in this run, if any.
    pub(super) fn next(&mut self, options: Way, rows: usize) -> Option<Way> {
        if self.is_due(rows) {
            (self.untried, self.rest, self.rows) = (Way::MAX, REST, rows);
        }
        // An option stays untried while its system is held back, or its fusion is in use.
        let left = self.untried & options;
        self.is_done = left == 0;
        if self.is_done {
            self.rest -= 1;
            return None;
        }
        if self.trial.option & left == 0 {
            // Systems whose conditions take turns would otherwise cancel each other's trials.
            self.trial.waited += 1;
            if self.trial.option != 0 && self.trial.waited < PATIENCE {
                return None;
            }
            self.trial = Trial { option: left & left.wrapping_neg(), ..Trial::default() };
        }
        self.trial.waited = 0;
        Some(self.trial.option)
    }

    /// Does one run of the trial. `time` runs the next slice in a way, and returns the seconds that
    /// the whole table would take at that rate. It is called at most twice.
    pub(super) fn try_option(&mut self, mut time: impl FnMut(Way) -> f32) {
        let trial = &mut self.trial;
        let (ways, adds_threads) =
            ([self.best, self.best ^ trial.option], trial.option & !self.best == THREADS);
        let first = usize::from(trial.is_swapped);
        trial.times[first] += time(ways[first]);
        if trial.option == THREADS {
            self.has_little_work = adds_threads && first == 0 && trial.times[0] < WORTH_WAKING;
            if self.has_little_work {
                return self.end_trial();
            }
        }
        trial.times[1 - first] += time(ways[1 - first]);
        trial.is_swapped ^= true;
        let [best, flipped] = trial.times;
        if trial.is_swapped || best + flipped < LEAST_TIME {
            return;
        }
        let margin = if adds_threads { THREADS_MARGIN } else { MARGIN };
        let winner = usize::from(flipped < best * margin);
        trial.times = Default::default();
        trial.votes[winner] += 1;
        if trial.votes[winner] == 2 {
            self.best = ways[winner];
            self.end_trial();
        }
    }

    fn end_trial(&mut self) {
        let option = std::mem::take(&mut self.trial).option;
        (self.untried, self.timed) = (self.untried & !option, self.timed | option);
    }
}
