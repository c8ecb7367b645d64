//! Transforms inside other transforms.

mod parts;
mod rows;
mod space;
