//! Encodes a table's vacant slots as runs: `5v2 9-7 12v3` is slots 5, 9, 8 and 7 in generation 2,
//! and slot 12 in generation 3.

use std::fmt::Write;

use crate::handle::RawHandle;
use crate::value::ValueError;

/// The most slots in one run. It bounds the memory that a short file can ask for.
const LONGEST_RUN: u32 = 1024;

const LINE_BYTES: usize = 80;

/// Slots of one generation, whose indices go up or down by one.
#[derive(Clone, Copy)]
pub(super) struct Run {
    first: u32,
    last: u32,
    generation: u32,
}

impl From<RawHandle> for Run {
    fn from(handle: RawHandle) -> Self {
        let index = handle.index() as u32;
        Self { first: index, last: index, generation: handle.generation() }
    }
}

impl Run {
    fn len(self) -> usize {
        self.first.abs_diff(self.last) as usize + 1
    }

    /// Appends the slot `next` if it continues this run. Returns whether it did.
    fn extend(&mut self, next: Self) -> bool {
        let span = self.first.abs_diff(next.last);
        let continues = next.generation == self.generation
            && next.last.abs_diff(self.last) == 1
            && span as usize == self.len()
            && span < LONGEST_RUN;
        if continues {
            self.last = next.last;
        }
        continues
    }
}

/// Encodes vacant slots as lines of runs. A run omits its generation if the previous run on the
/// same line has the same one.
pub(super) fn lines(vacant: &[RawHandle]) -> impl Iterator<Item = String> + Clone {
    let mut slots = vacant.iter().map(|&handle| Run::from(handle)).peekable();
    std::iter::from_fn(move || {
        let (mut line, mut generation) = (String::new(), 0);
        while let Some(mut run) = slots.next_if(|_| line.len() < LINE_BYTES) {
            while slots.next_if(|&next| run.extend(next)).is_some() {}
            _ = write!(line, "{}{}", if line.is_empty() { "" } else { " " }, run.first);
            if run.last != run.first {
                _ = write!(line, "-{}", run.last);
            }
            if std::mem::replace(&mut generation, run.generation) != run.generation {
                _ = write!(line, "v{generation}");
            }
        }
        (!line.is_empty()).then_some(line)
    })
}

/// Appends the runs of one line to `runs`.
pub(super) fn parse(line: &str, runs: &mut Vec<Run>) -> Result<(), ValueError> {
    let mut generation = 0;
    let mut run = |word: &str| {
        let (slots, stated) = word.split_once('v').unzip();
        if let Some(number) = stated {
            generation = number.parse().ok()?;
        }
        let slots = slots.unwrap_or(word);
        let (first, last) = slots.split_once('-').unwrap_or((slots, slots));
        let run = Run { first: first.parse().ok()?, last: last.parse().ok()?, generation };
        RawHandle::from_parts(0, 0, generation)?;
        (run.first.abs_diff(run.last) < LONGEST_RUN).then_some(run)
    };
    for word in line.split_whitespace() {
        runs.push(run(word).ok_or_else(|| {
            ValueError::new(format_args!(
                "`{word:.60}` is not a run of at most {LONGEST_RUN} slots, such as `9-7v2`"
            ))
        })?);
    }
    Ok(())
}

/// Expands runs into handles, for a table that also has `other_slots` used or retired slots.
/// Returns `None` before allocating the handles if the runs overlap or pass the table's last slot.
pub(super) fn expand(runs: &[Run], table: usize, other_slots: usize) -> Option<Vec<RawHandle>> {
    let count = runs.iter().try_fold(0_usize, |count, run| count.checked_add(run.len()))?;
    let bounds = runs.iter().map(|run| (run.first.min(run.last), run.first.max(run.last)));
    let mut bounds = Vec::from_iter(bounds);
    bounds.sort_unstable();
    if bounds.windows(2).any(|pair| pair[0].1 >= pair[1].0)
        || bounds.last().is_some_and(|last| last.1 as usize >= count.saturating_add(other_slots))
    {
        return None;
    }
    drop(bounds);
    let mut handles = Vec::new();
    handles.try_reserve_exact(count).ok()?;
    for &run in runs {
        for step in 0..run.len() as u32 {
            let index = if run.first <= run.last { run.first + step } else { run.first - step };
            handles.push(RawHandle::from_parts(table, index, run.generation)?);
        }
    }
    Some(handles)
}
