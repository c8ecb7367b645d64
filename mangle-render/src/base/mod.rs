//! The plain values that everything else uses: colours, rectangles, images and errors.

#[macro_use]
mod setters;

pub(crate) mod color;
pub(crate) mod error;
pub(crate) mod geometry;
pub(crate) mod image;
#[cfg(feature = "scene")]
pub(crate) mod serialization;
pub(crate) mod viewport;
