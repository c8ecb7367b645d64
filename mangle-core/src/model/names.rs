//! Compares the names of entries, fields and types.

/// Whether two names are equal, ignoring leading underscores. A bare `_` never equals anything.
pub(crate) const fn same_name(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (skip_underscores(a.as_bytes()), skip_underscores(b.as_bytes()));
    if a.is_empty() || a.len() != b.len() {
        return false;
    }
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    true
}

/// Whether a field is named like a type, as `max_health` is like `MaxHealth`.
pub(crate) const fn named_like_type(field: &str, type_name: &str) -> bool {
    let (mut a, mut b) = (field.as_bytes(), type_name.as_bytes());
    loop {
        match (skip_underscores(a), skip_underscores(b)) {
            ([], []) => return true,
            ([x, a_rest @ ..], [y, b_rest @ ..]) if x.eq_ignore_ascii_case(y) => {
                (a, b) = (a_rest, b_rest);
            }
            _ => return false,
        }
    }
}

/// Whether `name` spells consecutive words of a type's name, as `speed` does for `AnimationSpeed`.
pub(crate) const fn is_part_of_type_name(name: &str, type_name: &str) -> bool {
    count!(start in 0, type_name.len() => {
        count!(end in start + 1, if is_word_boundary(type_name, start) { type_name.len() + 1 } else { 0 } => {
            if is_word_boundary(type_name, end)
                && named_like_type(name, type_name.split_at(end).0.split_at(start).1)
            {
                return true;
            }
        });
    });
    false
}

/// Strips a `2d` or `3d` suffix, so that `Transform2d` gives `Transform`.
pub(crate) const fn without_dimension(type_name: &str) -> &str {
    match type_name.as_bytes() {
        [stem @ .., b'2' | b'3', b'd' | b'D'] => type_name.split_at(stem.len()).0,
        _ => type_name,
    }
}

/// Whether `name` is `outer` and `inner` joined by an underscore.
pub(crate) const fn is_joined(name: &str, outer: &str, inner: &str) -> bool {
    let Some((start, end)) = name.split_at_checked(name.len().saturating_sub(inner.len())) else {
        return false;
    };
    match start.as_bytes() {
        [stem @ .., b'_'] => {
            same_name(start.split_at(stem.len()).0, outer) && same_name(end, inner)
        }
        _ => false,
    }
}

/// Whether this is a real name, rather than `_` or the index of a tuple struct's field.
pub(crate) const fn is_name(name: &str) -> bool {
    matches!(skip_underscores(name.as_bytes()), [first, ..] if !first.is_ascii_digit())
}

const fn is_word_boundary(camel_case: &str, at: usize) -> bool {
    let bytes = camel_case.as_bytes();
    at == 0 || at == bytes.len() || bytes[at].is_ascii_uppercase() || bytes[at].is_ascii_digit()
}

const fn skip_underscores(mut bytes: &[u8]) -> &[u8] {
    while let [b'_', rest @ ..] = bytes {
        bytes = rest;
    }
    bytes
}
