//! The macros of Mangle.
