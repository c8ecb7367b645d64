//! The plain values that everything else uses: colours, rectangles, images and errors.

#[macro_use]
mod setters;

pub(crate) mod aseprite;
#[cfg(any(feature = "image-formats", feature = "ktx2", feature = "sound"))]
pub(crate) mod bytes;
mod color;
mod error;
pub(crate) mod file_format;
mod geometry;
mod image;
mod intrinsics;
mod picture;
#[cfg(feature = "scene")]
pub(crate) mod serialization;
mod viewport;

pub use self::color::{Blend, Color};
pub use self::error::Error;
pub(crate) use self::geometry::invert;
pub use self::geometry::{Anchor, Rect, Region};
pub(crate) use self::image::check_parent_exists;
pub use self::image::{Filter, Image};
pub(crate) use self::intrinsics::{prefetch, prefetch_ahead, with_best_vectors};
pub(crate) use self::picture::Picture;
pub(crate) use self::viewport::Viewport;
