//! Finds a value that deserializes without an error, but as a different value.
//!
//! A type may reorder a set or normalize its data when it is read, so values aren't compared one by
//! one. The check compares the number and kinds of the values at each path in the type.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem::discriminant;

use super::{Node, Step, ValueError, View};

/// Totals for the values that share a path.
#[derive(Default)]
struct Totals<'a> {
    /// The innermost field on the path, and whether the path ends at that field.
    field: Option<(&'a str, bool)>,
    /// The hash of the path without its last step.
    parent: u64,
    count: usize,
    /// The sum of a hash of each value's kind.
    kinds: u64,
}

/// Keyed by a hash of the path that ignores item indices.
type TotalsByPath<'a> = BTreeMap<u64, Totals<'a>>;

/// Fails if a round trip has changed `value`. `rewritten` is `value` after deserializing and
/// serializing it. `skipped` names the fields that `skip_serializing_if` left out of `value`.
pub(crate) fn check_round_trip(
    value: Node<'_>,
    rewritten: Node<'_>,
    skipped: &[&str],
) -> Result<(), ValueError> {
    let [before, after] = [value, rewritten].map(|node| {
        let mut by_path = TotalsByPath::new();
        count(node, 0, Totals::default(), &mut by_path);
        by_path
    });
    let counts = |path| [&before, &after].map(|it| it.get(&path).map_or(0, |totals| totals.count));
    for (&path, totals) in &after {
        let ([old, new], [old_parents, new_parents]) = (counts(path), counts(totals.parent));
        if let Some((name, true)) = totals.field
            && skipped.contains(&name)
            && new > old
            && old_parents == new_parents
        {
            return Err(ValueError::new(format_args!(
                "`{name}` is left out by `skip_serializing_if`, but its default is another value"
            )));
        } else if old == new && before[&path].kinds != totals.kinds {
            let name = totals.field.map_or("it".to_owned(), |(name, _)| format!("`{name}`"));
            return Err(ValueError::new(format_args!(
                "{name} comes back as another kind of value, as an untagged enum does if an \
                 earlier variant also fits"
            )));
        }
    }
    Ok(())
}

fn count<'a>(node: Node<'a>, path: u64, totals: Totals<'a>, by_path: &mut TotalsByPath<'a>) {
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    let totals = by_path.entry(path).or_insert(totals);
    totals.count += 1;
    let kind = match node.view() {
        View::BigInt(_) => View::Int(0),
        view => view,
    };
    totals.kinds = totals.kinds.wrapping_add(hasher.hash_one(discriminant(&kind)));
    let field = totals.field.map(|(name, _)| (name, false));
    let Ok(()) = node.try_for_each_child::<Infallible>(|step, inner| {
        let (name, field) = match step {
            Step::Field(name) => (name, Some((name, true))),
            Step::Variant(name) => (name, field),
            _ => ("", field),
        };
        let inner_path = hasher.hash_one((path, discriminant(&step), name));
        count(inner, inner_path, Totals { field, parent: path, ..Totals::default() }, by_path);
        Ok(())
    });
}
