//! Draw commands as plain data. Nothing here touches OpenGL.

mod canvas;
mod color;
mod quad;

pub use canvas::Canvas;
pub use color::Color;
pub use quad::Quad;
