//! Transforms inside other transforms.

mod growth;
mod parts;
mod relinked;
mod rows;
mod space;
mod transient;
