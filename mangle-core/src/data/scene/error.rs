//! Phrases that several errors share.

use super::token::quote;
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

/// Puts a message of ron's in our voice. Those of serde and of this crate begin in lower case.
pub(super) fn from_ron(message: &str, found: &str) -> String {
    const LONGEST: usize = 600;
    let message = &message[..message.floor_char_boundary(LONGEST)];
    // Commas and brackets have been checked, so ron misses one only where it stopped in a word.
    if ["Expected comma", "Expected closing", "Expected colon", "Non-whitespace trailing"]
        .iter()
        .any(|start| message.starts_with(start))
    {
        let is_fraction = found.trim_matches('`').parse::<f64>().is_ok();
        let help = if is_fraction { ", which takes a whole number" } else { "" };
        return format!("{found} is not a value of the type that belongs here{help}");
    }
    match message.strip_prefix("Expected ") {
        Some(wanted) if wanted.contains(" found ") => format!("expected {wanted}"),
        Some(wanted) => format!("expected {wanted}, but found {found}"),
        None if message.starts_with("Integer is out") => format!("{found} is out of range"),
        None if message.starts_with("Exceeded recursion") => "this is nested too deep".to_owned(),
        None => message.to_owned(),
    }
}
