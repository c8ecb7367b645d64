//! The size of a value. rhai's own limits miss nesting, keys, and what closures hold.

use rhai::{Dynamic, FnPtr};

use crate::ScriptLimits;
use crate::convert::View;
use crate::error::DataError;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Allowed {
    Anything,
    PlainData,
}

struct Totals<'a> {
    limits: &'a ScriptLimits,
    allowed: Allowed,
    items: usize,
    bytes: usize,
}

/// Checks a value against the limits, and returns how many operations handling it costs.
pub(crate) fn weigh(
    value: &Dynamic,
    limits: &ScriptLimits,
    allowed: Allowed,
) -> Result<usize, DataError> {
    let mut totals = Totals { limits, allowed, items: 0, bytes: 0 };
    totals.add(value, 0).map(|()| totals.operations())
}

/// Like [`weigh`], for an array of `count` copies of `value`, without building the array.
pub(crate) fn weigh_copies(
    value: &Dynamic,
    count: usize,
    limits: &ScriptLimits,
) -> Result<usize, DataError> {
    let mut totals = Totals { limits, allowed: Allowed::Anything, items: 0, bytes: 0 };
    totals.add(value, 1)?;
    totals.items = (totals.items + 1).saturating_mul(count);
    totals.bytes = totals.bytes.saturating_mul(count);
    if totals.items > limits.items {
        return Err(DataError::too_many_items(limits));
    }
    totals.add_text("").map(|()| totals.operations())
}

impl Totals<'_> {
    fn operations(&self) -> usize {
        self.items / 16 + self.bytes / 1024
    }

    fn add(&mut self, value: &Dynamic, depth: usize) -> Result<(), DataError> {
        if value.is_locked() {
            return Err(DataError::Locked);
        }
        match View::of(value) {
            View::Text(text) => self.add_text(&text),
            View::Array(items) => self.add_all(items.iter(), depth),
            View::Map(map) => {
                map.keys().try_for_each(|key| self.add_text(key))?;
                self.add_all(map.values(), depth)
            }
            View::Other if self.allowed == Allowed::PlainData => Err(DataError::not_plain(value)),
            View::Other => match value.read_lock::<FnPtr>() {
                Some(closure) => self.add_all(closure.iter_curry(), depth),
                None => Ok(()),
            },
            _ => Ok(()),
        }
    }

    fn add_text(&mut self, text: &str) -> Result<(), DataError> {
        self.bytes += text.len();
        if self.bytes > self.limits.string_bytes {
            Err(DataError::too_much_text(self.limits))
        } else {
            Ok(())
        }
    }

    fn add_all<'v>(
        &mut self,
        mut items: impl Iterator<Item = &'v Dynamic>,
        depth: usize,
    ) -> Result<(), DataError> {
        if depth == ScriptLimits::NESTING {
            return Err(DataError::TooDeep { limit: depth });
        }
        items.try_for_each(|item| {
            self.items += 1;
            if self.items > self.limits.items {
                return Err(DataError::too_many_items(self.limits));
            }
            self.add(item, depth + 1)
        })
    }
}
