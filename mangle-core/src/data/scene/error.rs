//! Phrases that several errors share.

use crate::data::scanner::token::quote;
use crate::value::suggest::nearest;

/// Says that `name` is not a known `kind` of thing, and what might have been meant.
pub(super) fn unknown<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    const LISTED: usize = 24;
    let mut known: Vec<_> = known.into_iter().collect();
    known.sort_unstable();
    known.dedup();
    let help = match nearest_name(name, &known) {
        Some(meant) => format!("; did you mean `{meant}`?"),
        None if known.is_empty() || known.len() > LISTED => String::new(),
        None => format!("; expected `{}`", known.join("` or `")),
    };
    format!("there is no {kind} {}{help}", quote(name))
}

/// Comparing names takes the square of their length, so the search is cut short where it is long.
fn nearest_name<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    const STEPS: usize = 50_000_000;
    let affordable = STEPS / name.len().saturating_mul(name.len()).max(1);
    let middle = known.partition_point(|&known| known < name);
    let around = known[middle.saturating_sub(affordable / 2)..].iter().take(affordable);
    nearest(name, around.copied())
}
