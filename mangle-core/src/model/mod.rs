//! Compile-time descriptions of types: their identities, their fields and their shapes.
//!
//! A *member* is a field as the source declares it (`description::Member`). A *field* is what a
//! system sees (`shape::Field`): a `compose` member is replaced by its own fields, and any other
//! member is one field.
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
#[cfg(feature = "scene")]
pub(crate) mod codec;
pub(crate) mod const_string;
pub(crate) mod description;
mod foreign;
pub(crate) mod identity;
pub(crate) mod names;
pub(crate) mod needs_system;
pub(crate) mod provides;
pub(crate) mod shape;
pub(crate) mod structure;
pub(crate) mod type_info;
pub(crate) mod typed_handle;

#[cfg(not(feature = "scene"))]
pub(crate) mod codec {
    /// Without the `scene` feature, every list of codecs is empty.
    pub enum Codec {}

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __codecs(($($ignored:tt)*) => (&[]));
}
