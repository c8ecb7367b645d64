//! Finds a value that serde reads without an error, but as another value.
//!
//! A type may reorder a set or tidy its data as it is read, so values aren't compared one by one.
//! What is counted is how many values of each kind stand at each place in the type.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem::discriminant;

use super::{Node, Step, ValueError, View};

#[derive(Default)]
struct Place<'a> {
    /// The nearest field that it is in, and whether it is that field itself.
    field: Option<(&'a str, bool)>,
    parent: u64,
    count: usize,
    /// The sum of a hash of each value's kind.
    kinds: u64,
}

/// By a hash of the path, without the indices of items.
type Places<'a> = BTreeMap<u64, Place<'a>>;

/// `again` is `value` once it has been read and written. `skipped` names the fields that
/// `skip_serializing_if` left out of `value`.
pub(crate) fn check_round_trip(
    value: Node<'_>,
    again: Node<'_>,
    skipped: &[&str],
) -> Result<(), ValueError> {
    let [before, after] = [value, again].map(|node| {
        let mut places = Places::new();
        count(node, 0, Place::default(), &mut places);
        places
    });
    let counts = |path| [&before, &after].map(|it| it.get(&path).map_or(0, |place| place.count));
    for (&path, place) in &after {
        let ([old, new], [old_parents, new_parents]) = (counts(path), counts(place.parent));
        if let Some((name, true)) = place.field
            && skipped.contains(&name)
            && new > old
            && old_parents == new_parents
        {
            return Err(ValueError::new(format_args!(
                "`{name}` is left out by `skip_serializing_if`, but its default is another value"
            )));
        } else if old == new && before[&path].kinds != place.kinds {
            let name = place.field.map_or("it".to_owned(), |(name, _)| format!("`{name}`"));
            return Err(ValueError::new(format_args!(
                "{name} comes back as another kind of value, as an untagged enum does if an \
                 earlier variant also fits"
            )));
        }
    }
    Ok(())
}

fn count<'a>(node: Node<'a>, path: u64, place: Place<'a>, places: &mut Places<'a>) {
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    let place = places.entry(path).or_insert(place);
    place.count += 1;
    let kind = match node.view() {
        View::BigInt(_) => View::Int(0),
        view => view,
    };
    place.kinds = place.kinds.wrapping_add(hasher.hash_one(discriminant(&kind)));
    let field = place.field.map(|(name, _)| (name, false));
    let Ok(()) = node.each_inside::<Infallible>(|hop, inner| {
        let (name, field) = match hop {
            Step::Field(name) => (name, Some((name, true))),
            Step::Variant(name) => (name, field),
            _ => ("", field),
        };
        let inner_path = hasher.hash_one((path, discriminant(&hop), name));
        count(inner, inner_path, Place { field, parent: path, ..Place::default() }, places);
        Ok(())
    });
}
