//! What the compiler works out: which types a schema has, and which fields each system binds.
//!
//! Nearly everything here is a `const fn` over plain data. The compiler interprets it slowly and
//! gives up after about two million steps, so each system is planned in a constant of its own.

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

pub(crate) mod abilities;
pub(crate) mod bind;
#[cfg(test)]
mod bind_tests;
pub(crate) mod check;
pub(crate) mod compiled;
pub(crate) mod description;
pub(crate) mod exhaustive;
pub(crate) mod extra;
pub(crate) mod extra_source;
pub(crate) mod fusion;
pub(crate) mod graph;
pub(crate) mod label;
pub(crate) mod late;
pub(crate) mod miss;
pub(crate) mod model;
pub(crate) mod names;
pub(crate) mod plan;
pub(crate) mod record;
pub(crate) mod routes;
pub(crate) mod schedule;
pub(crate) mod sentence;
pub(crate) mod shape;
pub(crate) mod want;
