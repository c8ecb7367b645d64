//! Suggests a correction for a misspelt name.

/// The known name that is most like `name`, if any is close.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (name, length) = (name.to_lowercase(), name.chars().count());
    let close = known.into_iter().filter(|known| known.chars().count().abs_diff(length) <= 3);
    let distances = close.map(|known| (strsim::osa_distance(&name, &known.to_lowercase()), known));
    let (distance, best) = distances.min_by_key(|&(distance, _)| distance)?;
    (distance <= (length / 3).max(1)).then_some(best)
}
