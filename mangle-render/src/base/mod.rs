//! The plain values that everything else uses: colours, rectangles, images and errors.

#[macro_use]
mod setters;

pub(crate) mod color;
pub(crate) mod error;
#[cfg(feature = "scene")]
pub(crate) mod forms;
pub(crate) mod geometry;
pub(crate) mod image;
