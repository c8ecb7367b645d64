//! Tells a system's own lane loop the types of the values that all rows share.
#![expect(unsafe_code, reason = "declares the unsafe entry to a lane loop")]

use std::marker::PhantomData;

use super::bound_loop::Block;

/// A lane loop that has yet to be given the types of its shared values.
///
/// Only through a typed reference does the optimiser know that it may read a value ahead of time. A
/// read that the system makes under an `if` would otherwise keep the loop from vectorising.
pub trait WithShared {
    /// Runs the loop.
    ///
    /// # Safety
    ///
    /// `BoundLoop::run` made the block for this loop, and the types are those of the first member.
    unsafe fn run<A: SharedType, B: SharedType, C: SharedType, D: SharedType>(block: &Block<'_>);
}

/// Says that the parameter at index `ENTRY` is a `&T` that all rows share.
pub struct Shared<T, const ENTRY: usize>(PhantomData<T>);

/// A [`Shared`], or `()` for none.
pub trait SharedType {
    /// The type of the value.
    type Target;
    /// The parameter's index.
    const ENTRY: Option<usize>;
}

impl<T, const ENTRY: usize> SharedType for Shared<T, ENTRY> {
    type Target = T;
    const ENTRY: Option<usize> = Some(ENTRY);
}

impl SharedType for () {
    type Target = ();
    const ENTRY: Option<usize> = None;
}
