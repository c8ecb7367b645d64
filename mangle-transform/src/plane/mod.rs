//! Transforms in the plane.

mod angle;
#[cfg(feature = "scene")]
mod form;
mod placement;
mod transform;

pub use placement::Placement2d;
pub use transform::Transform2d;
