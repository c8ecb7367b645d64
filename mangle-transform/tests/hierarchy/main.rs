//! Transforms inside other transforms.

mod angles;
mod growth;
mod parts;
mod relinked;
mod rows;
mod space;
mod transient;
