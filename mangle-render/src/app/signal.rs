//! The one path by which news of the window reaches a game, be it real or simulated.

use mangle_core::prelude::*;

use crate::input::Devices;
use crate::{Canvas, Window};

/// What the system can say of a window, for [`Runner::simulate`](crate::Runner::simulate). Keys,
/// buttons and the wheel are fed to their own devices.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let mut registry = Registry::<RenderPlugin>::default();
/// let mut runner = App::new("Sharp").size(100, 50).headless().start(&mut registry)?;
/// let (size, pixels) = (uvec2(100, 50), uvec2(200, 100));
/// runner.simulate(WindowSignal::Resized { size, pixels, scale: 2.0 });
/// runner.simulate(WindowSignal::CursorMoved(vec2(75.0, 25.0)));
/// runner.next_frame()?;
///
/// assert_eq!(runner.screenshot()?.size(), pixels);
/// assert_eq!(runner.registry().extra_of::<Mouse>().unwrap().position(), vec2(25.0, 0.0));
/// # Ok::<(), mangle_render::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WindowSignal {
    /// It has a new size, or is on a display of another scale. With a side of zero it counts as
    /// minimised.
    Resized {
        /// Its size in the units that the cursor is counted in: points on macOS, and pixels on
        /// Windows and X11.
        size: UVec2,
        /// The size of its framebuffer.
        pixels: UVec2,
        /// How many pixels make a point. What isn't a positive number counts as 1.
        scale: f32,
    },
    /// It was minimised, or restored.
    Minimized(bool),
    /// It gained the focus, or lost it.
    Focused(bool),
    /// The cursor is here, counted from the window's top left.
    CursorMoved(Vec2),
    /// The cursor has left it.
    CursorLeft,
    /// The player wants it closed.
    CloseRequested,
}

impl WindowSignal {
    pub(crate) fn apply(self, game: &mut dyn Extras) {
        let window = game.window();
        match self {
            Self::Resized { size, pixels, scale } => {
                window.resize(size, pixels, scale);
                refit(game);
            }
            Self::Minimized(minimized) => window.iconified = minimized,
            Self::Focused(focused) => {
                window.focused = focused;
                if !focused {
                    game.devices().release_all();
                }
            }
            Self::CursorMoved(point) => {
                window.cursor = Some(point);
                place_cursor(game);
            }
            Self::CursorLeft => {
                window.cursor = None;
                game.devices().mouse.leave();
            }
            Self::CloseRequested => window.close_requested = true,
        }
    }
}

/// Fits the screen to the window.
pub(super) fn refit(game: &mut dyn Extras) {
    let window = game.window();
    let (screen, pixels, has_cursor) = (window.screen(), window.pixels(), window.cursor.is_some());
    let canvas = game.canvas();
    if (canvas.size(), canvas.fit.pixels) != (screen, pixels) {
        canvas.set_fit(screen, pixels);
        if has_cursor {
            // The picture has moved under the cursor, which is no motion of the mouse.
            game.devices().mouse.leave();
            place_cursor(game);
        }
    }
}

fn place_cursor(game: &mut dyn Extras) {
    let window = game.window();
    let Some(cursor) = window.cursor else { return };
    let (units, pixels) = (window.units().as_vec2(), window.pixels().as_vec2());
    let position = game.canvas().pixel_to_screen(cursor * pixels / units);
    let mouse = &mut game.devices().mouse;
    mouse.move_to(position);
    if !(cursor.cmpge(Vec2::ZERO) & cursor.cmplt(units)).all() {
        mouse.leave();
    }
}

/// The plugin's data in a registry of any schema. `App::start` has checked that it is there.
pub(crate) trait Extras {
    fn window(&mut self) -> &mut Window;
    fn devices(&mut self) -> &mut Devices;
    fn canvas(&mut self) -> &mut Canvas;
}

const LISTED: &str = "the schema lists RenderPlugin";

impl<R: Schema> Extras for Registry<R> {
    fn window(&mut self) -> &mut Window {
        self.extra_of_mut().expect(LISTED)
    }

    fn devices(&mut self) -> &mut Devices {
        self.extra_of_mut().expect(LISTED)
    }

    fn canvas(&mut self) -> &mut Canvas {
        self.extra_of_mut().expect(LISTED)
    }
}
