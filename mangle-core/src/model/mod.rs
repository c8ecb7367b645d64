//! What a type is: its identity, its fields, and the graph of all the types in a schema.
//!
//! Nearly everything here is a `const fn` over plain data.

/// A `for` loop over a range, which a `const fn` can't have yet.
macro_rules! count {
    ($index:ident in $start:expr, $end:expr => $body:block) => {{
        let (mut next, end): (usize, usize) = ($start, $end);
        while next < end {
            let $index = next;
            next += 1;
            $body
        }
    }};
}

pub(crate) mod access;
pub(crate) mod codec;
pub(crate) mod const_string;
pub(crate) mod description;
pub(crate) mod foreign;
pub(crate) mod identity;
pub(crate) mod names;
pub(crate) mod shape;
pub(crate) mod structure;
pub(crate) mod type_info;
pub(crate) mod typed_handle;
