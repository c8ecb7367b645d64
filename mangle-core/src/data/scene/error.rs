//! Errors about names in a scene, with suggestions for misspelt ones.

use crate::data::scanner::token::quote;
use crate::value::suggest::nearest;

/// A name in a scene doesn't identify exactly one type, object, field or variant.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum NameError {
    #[error("there is no {kind} {}{hint}", quote(.name))]
    Unknown { kind: &'static str, name: String, hint: String },
    #[error(
        "{} could be `{}`; say which, as in `(type: \"{}\", object: (..))`",
        quote(.name), .choices.join("` or `"), .choices[0]
    )]
    AmbiguousType { name: String, choices: Vec<String> },
    #[error("{} is an include; name an object in it{hint}", quote(.name))]
    IsInclude { name: String, hint: String },
}

/// The error for an unknown name. It suggests the nearest `known` name, or lists them if few.
pub(super) fn unknown<'a>(
    kind: &'static str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> NameError {
    const MAX_LISTED: usize = 24;
    let mut known: Vec<_> = known.into_iter().collect();
    known.sort_unstable();
    known.dedup();
    let hint = match nearest_name(name, &known) {
        Some(meant) => format!("; did you mean `{meant}`?"),
        None if known.is_empty() || known.len() > MAX_LISTED => String::new(),
        None => format!("; expected `{}`", known.join("` or `")),
    };
    NameError::Unknown { kind, name: name.to_owned(), hint }
}

/// The name in the sorted list `known` that is most like `name`. Edit distance is quadratic in a
/// name's length, so a long name is compared only with its neighbours in the list.
fn nearest_name<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    const MAX_STEPS: usize = 50_000_000;
    let count = MAX_STEPS / name.len().saturating_mul(name.len()).max(1);
    let middle = known.partition_point(|&known| known < name);
    let neighbours = known[middle.saturating_sub(count / 2)..].iter().take(count);
    nearest(name, neighbours.copied())
}
