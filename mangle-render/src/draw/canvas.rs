//! The list of what to draw this frame.

use mangle_core::prelude::*;

use crate::{Color, Quad};

/// What this frame shows. Systems and receivers draw on it through
/// `#[extra] canvas: &mut Canvas`, and it is emptied in each frame's `First` stage.
///
/// The origin is the centre, x grows to the right and y upwards. Its [`size`](Self::size) never
/// changes during a run: a window of another size scales it to fit, between black bars.
///
/// ```
/// use mangle_core::prelude::Vec2;
/// use mangle_render::{Canvas, Color, Quad};
///
/// let mut canvas = Canvas::default();
/// let top_right = canvas.size() / 2.0;
/// canvas.draw(Quad::new(top_right, Vec2::splat(10.0), Color::WHITE));
/// assert_eq!(canvas.quads()[0].position, Vec2::new(640.0, 360.0));
/// ```
#[derive(Mangle, Debug)]
#[mangle(leaf)]
pub struct Canvas {
    size: UVec2,
    background: Color,
    quads: Vec<Quad>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { size: Self::DEFAULT_SIZE, background: Color::BLACK, quads: Vec::new() }
    }
}

impl Canvas {
    pub(crate) const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

    /// Adds a quad to this frame.
    #[inline]
    pub fn draw(&mut self, quad: Quad) {
        self.quads.push(quad);
    }

    /// This frame's quads, in the order they were drawn.
    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// The width and height set by [`App::size`](crate::App::size).
    pub fn size(&self) -> Vec2 {
        self.size.as_vec2()
    }

    /// The colour behind everything; black at first.
    pub fn background(&self) -> Color {
        self.background
    }

    /// Sets the colour behind everything, for this frame and later ones. Its alpha is ignored.
    pub fn set_background(&mut self, color: Color) {
        self.background = color;
    }

    pub(crate) fn resize(&mut self, size: UVec2) {
        self.size = size;
    }

    pub(crate) fn clear(&mut self) {
        self.quads.clear();
    }
}
