//! The size of a value. rhai's own limits miss nesting, keys, and what closures hold.

use rhai::{Dynamic, FnPtr};

use crate::ScriptLimits;
use crate::convert::{View, not_plain};

pub(super) const IN_USE: &str = "a closure can't use the value that it is called on: copy it first";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Allowed {
    Anything,
    PlainData,
}

struct Scales<'a> {
    limits: &'a ScriptLimits,
    allowed: Allowed,
    items: usize,
    bytes: usize,
}

/// Gives the operations that handling a value counts as, if it is within the limits.
pub(crate) fn weigh(
    value: &Dynamic,
    limits: &ScriptLimits,
    allowed: Allowed,
) -> Result<usize, String> {
    let mut scales = Scales { limits, allowed, items: 0, bytes: 0 };
    scales.add(value, 0).map(|()| scales.operations())
}

/// Likewise for an array of `count` copies of a value, before it is made.
pub(crate) fn weigh_copies(
    value: &Dynamic,
    count: usize,
    limits: &ScriptLimits,
) -> Result<usize, String> {
    let mut scales = Scales { limits, allowed: Allowed::Anything, items: 0, bytes: 0 };
    scales.add(value, 1)?;
    scales.items = (scales.items + 1).saturating_mul(count);
    scales.bytes = scales.bytes.saturating_mul(count);
    if scales.items > limits.items {
        return Err(too_many_items(limits));
    }
    scales.add_text("").map(|()| scales.operations())
}

impl Scales<'_> {
    fn operations(&self) -> usize {
        self.items / 16 + self.bytes / 1024
    }

    fn add(&mut self, value: &Dynamic, depth: usize) -> Result<(), String> {
        if value.is_locked() {
            return Err(IN_USE.to_owned());
        }
        match View::of(value) {
            View::Text(text) => self.add_text(&text),
            View::Array(items) => self.add_all(items.iter(), depth),
            View::Map(map) => {
                map.keys().try_for_each(|key| self.add_text(key))?;
                self.add_all(map.values(), depth)
            }
            View::Other if self.allowed == Allowed::PlainData => Err(not_plain(value)),
            View::Other => match value.read_lock::<FnPtr>() {
                Some(closure) => self.add_all(closure.iter_curry(), depth),
                None => Ok(()),
            },
            _ => Ok(()),
        }
    }

    fn add_text(&mut self, text: &str) -> Result<(), String> {
        self.bytes += text.len();
        if self.bytes > self.limits.string_bytes { Err(too_much_text(self.limits)) } else { Ok(()) }
    }

    fn add_all<'v>(
        &mut self,
        mut items: impl Iterator<Item = &'v Dynamic>,
        depth: usize,
    ) -> Result<(), String> {
        if depth == ScriptLimits::NESTING {
            return Err(format!("a value nests more than {depth} deep"));
        }
        items.try_for_each(|item| {
            self.items += 1;
            if self.items > self.limits.items {
                return Err(too_many_items(self.limits));
            }
            self.add(item, depth + 1)
        })
    }
}

pub(crate) fn too_much_text(limits: &ScriptLimits) -> String {
    format!("a value has more than {} bytes of text", limits.string_bytes)
}

pub(super) fn too_many_items(limits: &ScriptLimits) -> String {
    format!("a value has more than {} items", limits.items)
}
