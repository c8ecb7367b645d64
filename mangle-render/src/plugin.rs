//! The schema that joins drawing and input to a game.

use mangle_core::prelude::*;

use crate::input::KeyChange;
use crate::{Canvas, KeyPressed, KeyReleased, Keys};

/// Gives a game the [`Canvas`], the [`Keys`] and the key events: list it in `plugins(..)`.
///
/// It only keeps data, and [`App`](crate::App) alone touches OpenGL. So a test can process the
/// registry by hand, press keys and look at what was drawn:
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::{Canvas, Color, Key, KeyPressed, Quad, RenderData, RenderPlugin};
///
/// #[system]
/// fn flash(#[event] pressed: &KeyPressed, #[extra] canvas: &mut Canvas) {
///     if pressed.key == Key::Space {
///         canvas.draw(Quad::new(Vec2::ZERO, canvas.size(), Color::WHITE));
///     }
/// }
///
/// #[derive(Schema)]
/// #[mangle(systems(flash), plugins(RenderPlugin))]
/// struct Game;
///
/// # fn main() -> Result<(), mangle_core::Error> {
/// let mut registry = Registry::<Game>::default();
/// registry.extra_of_mut::<RenderData>().unwrap().keys.press(Key::Space);
/// registry.process(1.0 / 60.0)?;
/// assert_eq!(registry.extra_of::<RenderData>().unwrap().canvas.quads().len(), 1);
/// # Ok(())
/// # }
/// ```
#[derive(Schema)]
#[mangle(systems(clear_canvas, deliver_keys), extra(RenderData))]
pub struct RenderPlugin;

/// The extra data of [`RenderPlugin`]. A system asks for one field: `#[extra] keys: &Keys`.
#[derive(Mangle, Debug, Default)]
#[non_exhaustive]
pub struct RenderData {
    /// What this frame has drawn so far.
    pub canvas: Canvas,
    /// The keyboard.
    pub keys: Keys,
}

#[system(stage = First)]
fn clear_canvas(#[extra] canvas: &mut Canvas) {
    canvas.clear();
}

#[system(stage = First)]
fn deliver_keys(#[extra] keys: &mut Keys, mut cx: Context<RenderPlugin>) {
    keys.begin_frame(|change| match change {
        KeyChange::Down(key) => cx.post(KeyPressed { key }),
        KeyChange::Up(key) => cx.post(KeyReleased { key }),
    });
}
