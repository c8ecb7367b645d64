//! Transforms in space.

#[cfg(feature = "scene")]
mod form;
mod placement;
mod transform;

pub use placement::Placement3d;
pub use transform::Transform3d;
